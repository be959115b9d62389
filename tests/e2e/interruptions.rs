//! Servers that are down or restarted, and commands that are killed.

use std::net::TcpListener;
use std::process::Stdio;

use serde_json::Value;
use smith_kit::Credentials;
use smith_proto::orchestrator_client::OrchestratorClient;
use smith_proto::{RunState, ScanRequest, WatchRequest, event};
use tonic::transport::Endpoint;

use crate::sandbox::{Outcome, Sandbox, assert_contains};
use crate::server::Server;
use crate::serving::{ONLINE_SCAN, stalled};

/// Every format of [`Sandbox::scan`] is there, and says that the scan failed.
#[track_caller]
pub(crate) fn assert_marked_failed(outcome: &Outcome) {
    for name in ["findings.md", "findings.html", "result.md"] {
        assert_contains(outcome.file(name), "SCAN FAILED");
    }
    assert!(outcome.json()["scan"]["failure"].is_string());
    let sarif: Value = serde_json::from_str(outcome.file("findings.sarif")).unwrap();
    assert_eq!(sarif["runs"][0]["invocations"][0]["executionSuccessful"], false);
}

fn closed_address() -> String {
    format!("http://{}", TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap())
}

#[test]
fn an_early_failure_replaces_the_last_clean_reports_with_failed_ones() {
    let sandbox = Sandbox::new();
    let server_down = format!("--server {}", closed_address());
    for (arguments, code) in [(&*server_down, 1), ("--branch nowhere", 2), ("--config none.yml", 2)]
    {
        sandbox.scan("").exits_with(0);
        assert_marked_failed(&sandbox.scan(arguments).exits_with(code));
    }
}

#[test]
fn a_project_that_cannot_be_scanned_keeps_no_repositorys_earlier_reports() {
    let sandbox = Sandbox::new();
    let path = sandbox.path("repo").display().to_string();
    sandbox.configure(&format!(
        "repos: {{api: {{path: {path}}}, web: {{path: {path}}}}}\n\
         projects: {{shop: {{repos: [api, web], require_init: false}}}}"
    ));
    sandbox.scan("--project shop").exits_with(0);
    sandbox.write("../out/notes/findings.md", "Not a scan's\n");

    sandbox.scan(&format!("--project shop --server {}", closed_address())).exits_with(1);

    assert!(!sandbox.path("out/api/findings.sarif").exists());
    assert!(sandbox.path("out/notes/findings.md").exists());
}

#[test]
fn a_sweep_that_cannot_begin_replaces_the_last_summary() {
    let sandbox = Sandbox::new();
    let url = format!("file://{}", sandbox.path("repo").display());
    let sweep = format!("sweep --offline --output-dir ../out {url}");
    sandbox.run(&sweep).exits_with(0);
    let outcome = sandbox.run(&format!("{sweep} --server {}", closed_address())).exits_with(1);
    assert_contains(outcome.file("sweep.html"), "SWEEP FAILED");
    assert_contains(outcome.file("sweep.json"), "\"state\": \"failed\"");
}

#[test]
fn a_killed_scan_is_ended_and_a_live_one_is_left_alone() {
    let (sandbox, silent) = stalled();
    let server = Server::start(&sandbox, "all");
    for asked in [String::new(), format!("--server {}", server.url)] {
        let newest = || {
            let runs = sandbox.run(&format!("runs --output json {asked}")).exits_with(0).stdout;
            serde_json::from_str::<Value>(&runs).unwrap()["runs"][0].clone()
        };
        let mut scan = sandbox.command(ONLINE_SCAN).stderr(Stdio::null()).spawn().unwrap();
        let _audit = silent.accept().unwrap();
        assert_eq!(newest()["state"], "running");

        scan.kill().unwrap();
        scan.wait().unwrap();

        assert_eq!(newest()["state"], "failed");
        assert_eq!(newest()["failure"], "the command that ran it was killed");
    }
}

#[test]
fn a_killed_sweep_is_ended_with_its_schedule() {
    let (sandbox, silent) = stalled();
    sandbox.commit_all();
    let url = format!("file://{}", sandbox.path("repo").display());
    let mut sweep = sandbox.command(&format!("sweep --every 1h --output-dir ../out {url}"));
    let mut sweep = sweep.stderr(Stdio::null()).spawn().unwrap();
    let _audit = silent.accept().unwrap();
    sweep.kill().unwrap();
    sweep.wait().unwrap();

    let listing = sandbox.run("sweep --list").exits_with(0).stdout;

    assert_contains(&listing, "  failed ");
    assert_contains(&listing, "1 sweep\n");
}

#[test]
fn a_second_server_on_one_state_folder_is_refused() {
    let sandbox = Sandbox::new();
    let first = Server::start(&sandbox, "all");
    let second = sandbox.run("serve all --listen 127.0.0.1:0").exits_with(1);
    assert_contains(second.stderr, "another server is using the state folder");
    sandbox.scan(&format!("--server {}", first.url)).exits_with(0);
}

#[tokio::test]
async fn restarts_do_not_count_against_a_run_that_waits_in_the_queue() {
    let (sandbox, silent) = stalled();
    let path = sandbox.path("repo").display().to_string();
    sandbox.configure(&format!(
        "dependencies: {{deprecations: false, tools: never}}\nserver: {{max_concurrent_scans: 1}}\n\
         repos: {{shop: {{path: {path}}}}}\nprojects: {{shop: {{repos: [shop], require_init: false}}}}"
    ));
    let client = |server: &Server| {
        let endpoint = Endpoint::from_shared(server.url.clone()).unwrap();
        OrchestratorClient::new(smith_kit::connect(endpoint, Credentials::default()))
    };
    let mut server = Server::start(&sandbox, "all");
    let stalling = ScanRequest { project: "shop".into(), ..ScanRequest::default() };
    let quick =
        ScanRequest { checks: vec![smith_proto::Check::Secrets.into()], ..stalling.clone() };
    client(&server).submit(stalling).await.unwrap();
    let mut audit = Some(silent.accept().unwrap());
    let run_id = client(&server).submit(quick).await.unwrap().into_inner().runs.remove(0).run_id;

    for restart in 1..=4 {
        drop((server, audit));
        server = Server::start(&sandbox, "all");
        audit = (restart < 4).then(|| silent.accept().unwrap());
    }

    let watch = WatchRequest { run_id, after: 0, so_far: false };
    let mut events = client(&server).watch(watch).await.unwrap().into_inner();
    let ended = loop {
        if let Some(event::Kind::RunFinished(run)) = events.message().await.unwrap().unwrap().kind {
            break run;
        }
    };
    assert_eq!(ended.state(), RunState::Succeeded);
}
