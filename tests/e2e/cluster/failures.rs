//! Losing any part of the cluster in mid-scan.

use std::collections::HashSet;
use std::fs;
use std::process::Stdio;

use smith_model_mock::{Ask, Request};
use smith_proto::event::Kind;
use smith_proto::{Event, ListRequest};
use tokio::runtime::Runtime;

use super::{Cluster, until_started, wait_until, watch};

const REVIEW_STARTED: [&str; 2] = ["step started", "AgenticMaster"];

/// What becomes of the model call that is held during a disturbance.
#[derive(PartialEq)]
enum HeldCall {
    /// It is answered, and must not be made again.
    Finishes,
    /// Its caller is lost, so it is the one call that is made again.
    IsLost,
}

/// Holds a scan at the model's answer to `ask`, lets `disturb` at the cluster, and checks that the
/// scan ends as one on a single machine does.
fn survives(ask: Ask, disturb: impl FnOnce(&Cluster) -> HeldCall) {
    let (cluster, runtime) = (Cluster::start(), Runtime::new().unwrap());
    let Cluster { sandbox, model, orchestrators, .. } = &cluster;
    let undisturbed = sandbox.scan("--agent scan").exits_with(0);
    assert_eq!(undisturbed.places(), ["critical old.env:1", "high orders.py:2"]);
    let needed_calls = model.server.take_requests().len();
    fs::remove_dir_all(sandbox.path("out")).unwrap();

    model.hold(ask);
    let mut scan = sandbox.scan_command(&format!("--agent scan --server {}", orchestrators.urls()));
    let scan = scan.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let held = model.held();
    let [mut one, other] = runtime.block_on(async { cluster.clients() });
    let run =
        runtime.block_on(one.list(ListRequest::default())).unwrap().into_inner().runs.remove(0);
    let held_step = if ask == Ask::Refutation { "SubstantiateFindings" } else { "AgenticMaster" };
    runtime.block_on(until_started(&one, &run.run_id, held_step));
    let watchers = [vec![one.clone(), other.clone()], vec![other, one]]
        .map(|clients| runtime.spawn(watch(clients, run.run_id.clone())));
    let held_call = disturb(&cluster);

    let [events, others] = watchers.map(|watcher| runtime.block_on(watcher).unwrap());
    assert_eq!(events, others);
    assert!(events.iter().map(|event| event.sequence).eq(1..=events.len() as u64));
    assert_eq!(finished_steps(&events), Vec::from_iter(1..=22));

    let outcome = sandbox.outcome(scan.wait_with_output().unwrap()).exits_with(0);
    assert_eq!(outcome.findings(), undisturbed.findings());
    assert_eq!(outcome.json()["account"], undisturbed.json()["account"]);

    let calls = model.server.take_requests();
    let expected = Vec::from_iter((held_call == HeldCall::IsLost).then(|| held.body.to_string()));
    assert_eq!(repeated(&calls), expected);
    assert_eq!(calls.len(), needed_calls + expected.len());
    assert_eq!(fs::read_dir(sandbox.path("uploads")).unwrap().count(), 0);
}

fn finished_steps(events: &[Event]) -> Vec<u32> {
    let number = |event: &Event| match &event.kind {
        Some(Kind::StepFinished(step)) => Some(step.number),
        _ => None,
    };
    let mut numbers: Vec<_> = events.iter().filter_map(number).collect();
    numbers.sort();
    numbers
}

fn repeated(calls: &[Request]) -> Vec<String> {
    let mut seen = HashSet::new();
    calls
        .iter()
        .map(|call| call.body.to_string())
        .filter(|body| !seen.insert(body.clone()))
        .collect()
}

#[test]
fn a_scan_survives_a_killed_orchestrator() {
    survives(Ask::FirstPass, |cluster| {
        cluster.orchestrators.that_logged(REVIEW_STARTED).signal("KILL");
        HeldCall::IsLost
    });
}

#[test]
fn a_scan_survives_an_orchestrator_that_freezes_and_comes_back() {
    survives(Ask::FirstPass, |Cluster { orchestrators, .. }| {
        let frozen = orchestrators.that_logged(REVIEW_STARTED);
        let other = orchestrators.other_than(frozen);
        frozen.signal("STOP");
        wait_until("the other takes over", || other.has_logged(REVIEW_STARTED).then_some(()));
        frozen.signal("CONT");
        HeldCall::IsLost
    });
}

#[test]
fn a_stopped_orchestrator_hands_its_scan_on() {
    survives(Ask::FirstPass, |cluster| {
        cluster.orchestrators.that_logged(REVIEW_STARTED).signal("TERM");
        HeldCall::IsLost
    });
}

#[test]
fn a_review_and_a_refutation_survive_a_killed_scanner() {
    for ask in [Ask::FirstPass, Ask::Refutation] {
        survives(ask, |cluster| {
            cluster.scanners.that_logged(["workspace open", "workspace="]).signal("KILL");
            cluster.model.release();
            HeldCall::Finishes
        });
    }
}

#[test]
fn a_scan_survives_a_killed_master_agent() {
    survives(Ask::FirstPass, |cluster| {
        cluster.master_agents.that_logged(["model step", "role=master"]).signal("KILL");
        HeldCall::IsLost
    });
}

#[test]
fn a_scan_survives_a_killed_refuter() {
    survives(Ask::Refutation, |cluster| {
        cluster.refuters.that_logged(["model step", "role=refuter"]).signal("KILL");
        HeldCall::IsLost
    });
}

#[test]
fn a_scan_survives_a_killed_reporter() {
    survives(Ask::Refutation, |Cluster { reporters, orchestrators, model, .. }| {
        reporters.0.iter().for_each(|reporter| reporter.signal("STOP"));
        model.release();
        wait_until("the reports are due", || {
            let is_delivering = ["step started", "DeliverFindings"];
            orchestrators.0.iter().find(|replica| replica.has_logged(is_delivering))
        });
        reporters.0[0].signal("KILL");
        reporters.0[1].signal("CONT");
        HeldCall::Finishes
    });
}

#[test]
fn a_scan_survives_a_crash_of_postgresql() {
    survives(Ask::FirstPass, |cluster| {
        cluster.postgres.crash();
        cluster.model.release();
        cluster.postgres.start();
        HeldCall::Finishes
    });
}
