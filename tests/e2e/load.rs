//! A server that is full, or asked to stop.

use std::process::{Child, Stdio};
use std::time::Duration;

use futures::channel::mpsc;
use smith_kit::{Channel, Credentials, is_busy};
use smith_proto::orchestrator_client::OrchestratorClient;
use smith_proto::workspace_client::WorkspaceClient;
use smith_proto::{ListRequest, OpenRequest, ScanRequest, UploadRequest};
use tonic::transport::Endpoint;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use crate::sandbox::{Sandbox, assert_contains};
use crate::server::{Server, Split};
use crate::serving::{ONLINE_SCAN, stalled};

fn channel(url: &str) -> Channel {
    smith_kit::connect(Endpoint::from_shared(url.to_owned()).unwrap(), Credentials::default())
}

pub(crate) async fn is_serving(url: &str) -> bool {
    let answer = HealthClient::new(channel(url)).check(HealthCheckRequest::default()).await;
    answer.unwrap().into_inner().status() == ServingStatus::Serving
}

async fn until(mut condition: impl AsyncFnMut() -> bool) {
    let waiting = async {
        while !condition().await {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), waiting).await.unwrap();
}

async fn turns_work_away(server: &Server) -> bool {
    let mut client = OrchestratorClient::new(channel(&server.url));
    is_busy(&client.submit(ScanRequest::default()).await.unwrap_err())
}

fn start_scan(sandbox: &Sandbox, server: &Server, arguments: &str) -> Child {
    let mut scan = sandbox.command(&format!("{ONLINE_SCAN} {arguments} --server {}", server.url));
    scan.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_full_server_still_answers_reads_and_a_client_waits_for_room() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "all --max-calls 1 --verbose");
    let mut client = OrchestratorClient::new(channel(&server.url));
    let (unfinished, pieces) = mpsc::unbounded::<UploadRequest>();
    let mut uploader = client.clone();
    client.list(ListRequest::default()).await.unwrap();
    tokio::spawn(async move { uploader.upload(pieces).await });
    until(async || sandbox.path("state/uploads").exists()).await;
    assert!(turns_work_away(&server).await);
    client.list(ListRequest::default()).await.unwrap();

    let mut scan = start_scan(&sandbox, &server, "--offline");
    tokio::time::sleep(Duration::from_millis(600)).await;
    assert_eq!(scan.try_wait().unwrap(), None);
    drop(unfinished);
    sandbox.outcome(scan.wait_with_output().unwrap()).exits_with(0);
}

#[tokio::test]
async fn a_full_queue_turns_scans_away_until_it_moves() {
    let (sandbox, silent) = stalled();
    sandbox.configure(
        "dependencies: {deprecations: false, tools: never}
server: {max_concurrent_scans: 1, max_queued_scans: 1}",
    );
    let server = Server::start(&sandbox, "all");
    let first = start_scan(&sandbox, &server, "");
    let audit = silent.accept().unwrap();
    until(async || !turns_work_away(&server).await).await;
    let second = start_scan(&sandbox, &server, "--checks secrets");
    until(async || turns_work_away(&server).await).await;

    drop((audit, silent));
    first.wait_with_output().unwrap();
    sandbox.outcome(second.wait_with_output().unwrap()).exits_with(0);
    assert!(!turns_work_away(&server).await);
}

#[tokio::test]
async fn a_scanner_that_is_short_of_memory_makes_a_second_scan_wait_for_the_first() {
    let (sandbox, silent) = stalled();
    sandbox.configure(
        "dependencies: {deprecations: false, tools: never}
server: {max_memory_mb: 1}",
    );
    let split = Split::start(&sandbox);
    let first = start_scan(&sandbox, &split.orchestrator, "");
    let audit = silent.accept().unwrap();

    let mut scanner = WorkspaceClient::new(channel(&split.others[0].url));
    let another = OpenRequest { workspace: "another".into(), ..OpenRequest::default() };
    let refusal = scanner.open(another).await.unwrap_err();
    assert!(is_busy(&refusal) && refusal.message().contains("memory"), "{refusal}");
    let second = start_scan(&sandbox, &split.orchestrator, "--checks patterns,flows");

    drop((audit, silent));
    first.wait_with_output().unwrap();
    let outcome = sandbox.outcome(second.wait_with_output().unwrap()).exits_with(0);
    assert_eq!(outcome.places(), ["high app.py:1"]);
}

#[test]
fn source_that_would_not_fit_in_a_scanners_memory_is_a_named_gap() {
    let sandbox = Sandbox::new();
    sandbox.configure("server: {max_memory_mb: 1}");
    sandbox.write("large.py", "total = 1\n".repeat(120_000));
    let server = Server::start(&sandbox, "all");

    let outcome = sandbox.scan(&format!("--checks flows --server {}", server.url)).exits_with(0);

    let account = outcome.json()["account"].to_string();
    assert_contains(&account, "large.py");
    assert_contains(&account, "past the memory budget");
}

#[test]
fn steps_that_a_full_service_turns_away_are_repeated() {
    let sandbox = Sandbox::new().with_variable("AGENTSMITH_MAX_CALLS", 1);
    let split = Split::start(&sandbox);
    let scans = ["--offline"; 3].map(|offline| start_scan(&sandbox, &split.orchestrator, offline));
    for scan in scans {
        sandbox.outcome(scan.wait_with_output().unwrap()).exits_with(0);
    }
}

#[tokio::test]
async fn on_sigterm_a_server_turns_unhealthy_takes_no_new_scan_and_finishes_its_own() {
    let (sandbox, silent) = stalled();
    let server = Server::start(&sandbox, "all --drain-seconds 600");
    let scan = start_scan(&sandbox, &server, "");
    let audit = silent.accept().unwrap();
    assert!(is_serving(&server.url).await && !turns_work_away(&server).await);

    server.ask_to_stop();
    until(async || !is_serving(&server.url).await).await;
    assert!(turns_work_away(&server).await);
    drop((audit, silent));

    let outcome = sandbox.outcome(scan.wait_with_output().unwrap());
    assert_eq!(outcome.places(), ["high app.py:1"]);
    assert!(!server.log_at_exit().contains("unfinished"));
}

#[test]
fn a_scan_that_outlasts_the_drain_is_resumed_by_the_next_server() {
    let (sandbox, silent) = stalled();
    let server = Server::start(&sandbox, "all --drain-seconds 0");
    let scan = start_scan(&sandbox, &server, "");
    let (audit, address) = (silent.accept().unwrap(), server.address());
    server.ask_to_stop();
    assert_contains(server.log_at_exit(), "stopping with work unfinished");
    drop((audit, silent));

    let _next = Server::start_at(&sandbox, "all", &address);
    assert_eq!(sandbox.outcome(scan.wait_with_output().unwrap()).places(), ["high app.py:1"]);
}
