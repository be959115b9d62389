//! The API from either replica, and what Temporal gets to see.

use smith_model_mock::Ask;
use smith_proto::{ListRequest, RunRef, RunState};
use tonic::Code;

use super::backends::Postgres;
use super::{Cluster, request, submit, watch};
use crate::sandbox::{Sandbox, assert_contains};

#[tokio::test]
async fn a_key_submitted_to_both_replicas_gives_one_run_that_either_can_cancel() {
    let cluster = Cluster::start();
    let [mut one, mut other] = cluster.clients();
    cluster.model.hold(Ask::FirstPass);
    let (run, again) = tokio::join!(
        submit(&one, request("reviewed", "key")),
        submit(&other, request("reviewed", "key")),
    );
    assert_eq!(run.run_id, again.run_id);
    cluster.model.held();

    let named = RunRef { run_id: run.run_id.clone() };
    let (first, second) = tokio::join!(one.cancel(named.clone()), other.cancel(named.clone()));
    let cancelled = first.unwrap().into_inner();
    assert_eq!(cancelled.state(), RunState::Cancelled);
    assert_eq!(second.unwrap().into_inner(), cancelled);
    assert_eq!(one.cancel(named).await.unwrap().into_inner(), cancelled);
    assert_eq!(submit(&other, request("reviewed", "key")).await, cancelled);
    assert_eq!(one.list(ListRequest::default()).await.unwrap().into_inner().runs, [cancelled]);

    let unknown = other.cancel(RunRef { run_id: "none".into() }).await;
    assert_eq!(unknown.unwrap_err().code(), Code::NotFound);
    let unstorable = other.submit(request("plain", "zero \0 byte")).await;
    assert_eq!(unstorable.unwrap_err().code(), Code::InvalidArgument);
}

#[tokio::test]
async fn temporal_learns_the_run_but_nothing_of_the_repository() {
    let cluster = Cluster::start();
    let [client, _] = cluster.clients();
    let run_id = submit(&client, request("reviewed", "")).await.run_id;
    watch(vec![client], run_id.clone()).await;

    let history = cluster.temporal.run(&format!("workflow show --detailed -w {run_id}"));
    assert_contains(&history, &run_id);
    for private in ["shop", "orders.py", "old.env"] {
        assert!(!history.contains(private), "{private} in:\n{history}");
    }
}

#[test]
fn servers_refuse_a_database_until_it_is_migrated() {
    let (postgres, sandbox) = (Postgres::create(), Sandbox::without_git());
    let sandbox = sandbox.with_variable("AGENTSMITH_DATABASE_URL", postgres.url());
    for role in ["refuter", "orchestrator --temporal 127.0.0.1:0"] {
        let refused = sandbox.run(&format!("serve {role} --listen 127.0.0.1:0")).exits_with(1);
        assert_contains(refused.stderr, "`agent-smith migrate`");
    }
    let half = sandbox.run("serve orchestrator --listen 127.0.0.1:0").exits_with(2);
    assert_contains(half.stderr, "both --database and --temporal");
    for _ in 0..2 {
        assert_contains(sandbox.run("migrate").exits_with(0).stdout, "up to date");
    }
}
