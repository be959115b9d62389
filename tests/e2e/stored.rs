//! What releases have written must stay readable. Each folder of `tests/stored/` is one release's
//! scan of `examples/shop`, and is never written again.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use smith_kit::Credentials;
use smith_proto::orchestrator_client::OrchestratorClient;
use smith_proto::{Format, GetReportRequest, WatchRequest};
use tonic::transport::Endpoint;

use crate::sandbox::{Sandbox, project_path, text};
use crate::server::Server;

fn releases() -> Vec<PathBuf> {
    let folders = fs::read_dir(project_path("tests/stored")).unwrap();
    let releases: Vec<_> = folders.map(|folder| folder.unwrap().path()).collect();
    assert!(!releases.is_empty());
    releases
}

/// Runs `script` in the sandbox, with `argument` as `$0`.
fn shell(sandbox: &Sandbox, script: &str, argument: PathBuf) {
    assert!(sandbox.isolated("sh").args(["-ec", script]).arg(argument).status().unwrap().success());
}

#[tokio::test]
async fn a_stored_run_keeps_its_findings_events_and_report() {
    for release in releases() {
        let sandbox = Sandbox::without_git();
        sandbox.configure("server: {retention_days: 36500}");
        shell(&sandbox, "mkdir ../state; gzip -dc \"$0/runs.db.gz\" >../state/runs.db", release);
        let ask = |query| {
            serde_json::from_str::<Value>(&sandbox.run(query).exits_with(0).stdout).unwrap()
        };
        assert_eq!(ask("findings --output json")["total"], 7);
        let oldest = &ask("findings --output json")["findings"][0];
        assert_eq!(oldest["first_seen"], ask("runs --output json")["runs"][0]["started"]);
        // Only a store that has the packages may say who uses one with no warning.
        let uses = sandbox.run("findings --package express").exits_with(0);
        assert_eq!(uses.stdout.contains("Used in 0"), uses.stderr.contains("no list of packages"));
        let affected = ask("runs --advisory EXAMPLE-0001 --output json");
        let run_id = text(&affected["runs"][0]["run_id"]).to_owned();

        let server = Server::start(&sandbox, "all");
        let endpoint = Endpoint::from_shared(server.url.clone()).unwrap();
        let mut client =
            OrchestratorClient::new(smith_kit::connect(endpoint, Credentials::default()));
        let watch = WatchRequest { run_id: run_id.clone(), ..WatchRequest::default() };
        let mut events = client.watch(watch).await.unwrap().into_inner();
        let mut count = 0;
        while let Some(event) = events.message().await.unwrap() {
            count += usize::from(event.kind.is_some());
        }
        // Twenty steps start and finish, two reports are ready, and the run ends.
        assert_eq!(count, 43);
        let request = GetReportRequest { run_id, format: Format::Json.into() };
        let mut parts = client.get_report(request).await.unwrap().into_inner();
        let report = parts.message().await.unwrap().unwrap().data;
        assert_eq!(
            serde_json::from_slice::<Value>(&report).unwrap()["findings"][6]["severity"],
            "medium"
        );
    }
}

#[test]
fn a_stored_snapshot_and_dismissal_still_name_the_same_findings() {
    for release in releases() {
        let sandbox = Sandbox::without_git();
        shell(
            &sandbox,
            "cp -R \"$0/shop/.\" .; cp -R \"$0/advisories\" ..",
            project_path("examples"),
        );
        shell(
            &sandbox,
            "mkdir .agentsmith; cp -R \"$0/security\" \"$0/memory\" .agentsmith",
            release,
        );

        let report = sandbox.scan("--advisories ../advisories").exits_with(0).json();

        assert_eq!(report["trend"]["churn"]["persisting"], 7);
        assert_eq!(report["dismissed"][0]["reason"], "Only for local development");
    }
}

#[test]
fn a_stored_record_keeps_what_a_narrower_scan_does_not_look_for() {
    for release in releases() {
        let sandbox = Sandbox::new();
        sandbox.configure("server: {retention_days: 36500}");
        shell(&sandbox, "mkdir ../state; gzip -dc \"$0/runs.db.gz\" >../state/runs.db", release);
        shell(&sandbox, "cp -R \"$0/shop/.\" .", project_path("examples"));
        sandbox.commit_all();
        sandbox.git("remote add origin https://git.example/acme/shop.git");

        // The flows are found again under today's fingerprints, and the packages are not audited.
        sandbox.scan("--checks flows").exits_with(0);

        let listing = sandbox.run("findings --output json").exits_with(0).stdout;
        let listing: Value = serde_json::from_str(&listing).unwrap();
        assert_eq!((&listing["total"], &listing["repositories"]), (&7.into(), &1.into()));
        let findings = listing["findings"].as_array().unwrap();
        let run_of =
            |origin| &findings.iter().find(|found| found["origin"] == origin).unwrap()["run_id"];
        assert_ne!(run_of("flow"), run_of("dependency"));
    }
}

#[test]
fn a_stored_record_keeps_its_owners_and_history() {
    let sandbox = Sandbox::without_git();
    let release = project_path("tests/stored/0.4.0");
    shell(&sandbox, "mkdir ../state; gzip -dc \"$0/runs.db.gz\" >../state/runs.db", release);

    let listing = sandbox.run("findings --owner shop --rule path-traversal --output json");

    let listing: Value = serde_json::from_str(&listing.exits_with(0).stdout).unwrap();
    let history = listing["findings"][0]["history"].as_array().unwrap();
    let actions = Vec::from_iter(history.iter().map(|change| text(&change["action"])));
    assert_eq!(actions, ["found", "dismissed", "reopened"]);
    assert_eq!(history[1]["dismissal"]["reason"], "Only staff can reach this page");
}

#[test]
fn a_stored_policy_still_applies() {
    let sandbox = Sandbox::without_git();
    shell(&sandbox, "cp -R \"$0/shop/.\" .; cp -R \"$0/advisories\" ..", project_path("examples"));
    let policy = fs::read(project_path("tests/stored/0.3.0/policy.yml")).unwrap();
    sandbox.write(".agentsmith/policy.yml", policy);

    let outcome = sandbox.scan("--advisories ../advisories").exits_with(0);

    assert!(outcome.places().contains(&"low src/invoices.js:12".to_owned()));
    let report = outcome.json();
    let removed = report["dismissed"].as_array().unwrap();
    assert_eq!(Vec::from_iter(removed.iter().map(|entry| text(&entry["by"]))), ["policy"; 2]);
}
