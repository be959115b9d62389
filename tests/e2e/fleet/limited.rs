//! Tokens that are limited to some repositories, over gRPC, and a console that has no sign-in.

use std::fmt::Debug;

use smith_kit::{Channel, Credentials, gather};
use smith_proto::fleet_client::FleetClient;
use smith_proto::orchestrator_client::OrchestratorClient;
use smith_proto::sessions_client::SessionsClient;
use smith_proto::source::Kind;
use smith_proto::*;
use tonic::transport::Endpoint;
use tonic::{Code, Status};

use super::Organisation;
use crate::sandbox::{Sandbox, UNSAFE_LINE, assert_contains};
use crate::server::Server;

fn channel(server: &Server, token: &str) -> Channel {
    let endpoint = Endpoint::from_shared(server.url.clone()).unwrap();
    smith_kit::connect(endpoint, Credentials::bearer(token).unwrap())
}

#[track_caller]
fn refusal<T: Debug>(outcome: Result<T, Status>) -> Code {
    outcome.unwrap_err().code()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_limited_token_reaches_another_repository_by_no_method() {
    let acme = Organisation::listing(&["api", "api-secrets"]).await;
    for name in ["api", "api-secrets"] {
        acme.push(name, "db.py", UNSAFE_LINE);
        acme.push(name, "requirements.txt", "shop-mail==1.0.0\n");
    }
    acme.sandbox.write("../osv/1.json", super::advisory("OLD-1", "shop-tax"));
    acme.sweep("--org acme --advisories ../osv").exits_with(0);
    acme.configure(&format!(
        "server: {{tokens: [{{name: all, token: all, scopes: [read, submit, triage]}},
           {{name: team, token: team, scopes: [read, submit, triage, admin], repositories: ['{}']}},
           {{name: none, token: none, scopes: [read], repositories: }}]}}",
        acme.url("api")
    ));
    let server = Server::start(&acme.sandbox, "all");
    let [mut all, mut team, mut none] =
        ["all", "team", "none"].map(|token| FleetClient::new(channel(&server, token)));
    let findings = async |client: &mut FleetClient<Channel>, query| {
        gather(client.list_findings(query).await.unwrap().into_inner()).await.unwrap()
    };
    let other = findings(&mut all, Query::default()).await.findings.pop().unwrap();
    let (key, run_id) = (other.repository_key, other.run_id);
    let reference = FindingRef { repository_key: key.clone(), number: 1 };
    let dismissal =
        DismissRequest { findings: vec![reference.clone()], reason: "Ours".into(), until: None };
    let sweeps = all.list_sweeps(ListSweepsRequest {}).await.unwrap().into_inner().sweeps;
    let sweep_id = sweeps[0].sweep_id.clone();

    let visible = findings(&mut team, Query::default()).await;
    assert_eq!((visible.total, visible.repositories), (Some(1), 1));
    assert_eq!(findings(&mut none, Query::default()).await.repositories, 0);
    let by_key = Query { repository_key: Some(key.clone()), ..Query::default() };
    assert_eq!(
        findings(&mut team, by_key.clone()).await,
        FindingList { total: Some(0), ..Default::default() }
    );
    assert!(
        gather(team.list_runs(by_key).await.unwrap().into_inner()).await.unwrap().runs.is_empty()
    );
    let packages = team.list_packages(PackageQuery::default()).await.unwrap().into_inner();
    assert_eq!(gather(packages).await.unwrap().uses.len(), 1);
    let repositories = team.list_repositories(RepositoryQuery::default()).await.unwrap();
    assert_eq!(repositories.into_inner().repositories.len(), 1);
    let overview = team.get_overview(OverviewRequest::default()).await.unwrap().into_inner();
    assert_eq!(overview.days.iter().map(|day| day.found).sum::<u64>(), 1);

    assert_eq!(refusal(team.get_finding(reference.clone()).await), Code::NotFound);
    assert_eq!(refusal(team.dismiss(dismissal.clone()).await), Code::NotFound);
    assert_eq!(all.dismiss(dismissal).await.unwrap().into_inner().count, 1);
    assert_eq!(
        refusal(team.reopen(ReopenRequest { findings: vec![reference] }).await),
        Code::NotFound
    );
    assert!(team.list_audit(AuditQuery::default()).await.unwrap().into_inner().entries.is_empty());
    let forget = ForgetRequest { repository: key };
    assert_eq!(refusal(team.forget(forget.clone()).await), Code::NotFound);
    assert_eq!(refusal(all.forget(forget).await), Code::PermissionDenied);

    let sweep = SweepRef { sweep_id: sweep_id.clone() };
    let summary = GetSweepSummaryRequest { sweep_id: sweep_id.clone(), formats: Vec::new() };
    let about_sweeps = [
        refusal(team.submit_sweep(SweepRequest::default()).await),
        refusal(team.watch_sweep(sweep.clone()).await),
        refusal(team.cancel_sweep(sweep).await),
        refusal(team.list_sweeps(ListSweepsRequest {}).await),
        refusal(team.get_sweep_summary(summary).await),
        refusal(team.list_swept(ListSweptRequest { sweep_id, ..Default::default() }).await),
    ];
    assert_eq!(about_sweeps, [Code::PermissionDenied; 6]);

    let mut team = OrchestratorClient::new(channel(&server, "team"));
    let run = RunRef { run_id: run_id.clone() };
    let report = GetReportRequest { run_id: run_id.clone(), format: Format::Result.into() };
    let about_runs = [
        refusal(team.get(run.clone()).await),
        refusal(team.cancel(run.clone()).await),
        refusal(team.get_findings(run).await),
        refusal(team.get_report(report).await),
        refusal(team.watch(WatchRequest { run_id, ..Default::default() }).await),
    ];
    assert_eq!(about_runs, [Code::NotFound; 5]);
    assert_eq!(team.list(ListRequest::default()).await.unwrap().into_inner().runs.len(), 1);

    let scan_of = |kind| ScanRequest {
        source: Some(Source { kind: Some(kind) }),
        offline: true,
        idempotency_key: "shared".into(),
        ..ScanRequest::default()
    };
    let (own_url, other_url) = (acme.url("api"), acme.url("api-secrets"));
    let upload = UploadedSource { repository: other_url.clone(), ..Default::default() };
    let mut all = OrchestratorClient::new(channel(&server, "all"));
    all.submit(scan_of(Kind::Url(other_url.clone()))).await.unwrap();
    for kind in [
        Kind::Url(other_url),
        Kind::Url(own_url.replace(".git", "/..%2Fapi-secrets")),
        Kind::Upload(upload),
        // Its key is that of the other repository's run.
        Kind::Url(own_url),
    ] {
        assert_eq!(refusal(team.submit(scan_of(kind)).await), Code::PermissionDenied);
    }

    let mut sessions = SessionsClient::new(channel(&server, "all"));
    assert_eq!(refusal(sessions.start(Session::default()).await), Code::Unimplemented);
}

#[test]
fn a_misspelt_limit_is_an_error() {
    let sandbox = Sandbox::without_git();
    sandbox.configure("server: {tokens: [{name: a, token: b, scopes: [read], repos: [x]}]}");
    assert_contains(sandbox.run("serve all --listen 127.0.0.1:0").exits_with(2).stderr, "repos");
}

#[tokio::test]
async fn a_console_with_no_sign_in_is_for_this_machine_alone() {
    let sandbox = Sandbox::without_git();
    let exposed = sandbox.run("serve all --listen 127.0.0.1:0 --web 0.0.0.0:0").exits_with(2);
    assert_contains(exposed.stderr, "listens only on loopback");

    let server = Server::start(&sandbox, "all --web 127.0.0.1:0");
    let (_, rest) = server.greeting.split_once("The console is at ").unwrap();
    let url = rest.split_whitespace().next().unwrap();
    let client = smith_http::client_builder().build().unwrap();
    assert_eq!(client.get(url).send().await.unwrap().status(), 200);
    let rebound = client.get(url).header("host", "other.example");
    assert_eq!(rebound.send().await.unwrap().status(), 403);
    let unsigned = client.post(format!("{url}/forget")).body("key=any");
    assert_eq!(unsigned.send().await.unwrap().status(), 403);
}
