//! Scans that wait for a slot, and scans that an earlier release left in Temporal.

use smith_model_mock::Ask;
use smith_proto::event::Kind;
use smith_proto::fleet_client::FleetClient;
use smith_proto::{ListRequest, Run, RunRef, RunState, SweepRequest};

use super::{Client, Cluster, request, submit, wait_until, watch};
use crate::sandbox::assert_contains;

const ONE_SLOT: &str = "server: {max_concurrent_scans: 1}";

/// Leaves one orchestrator, whose only slot is held by a review, and returns a client of it.
async fn fill(cluster: &Cluster) -> Client {
    let [_, client] = cluster.clients();
    cluster.orchestrators.0[0].stop();
    cluster.model.hold(Ask::FirstPass);
    submit(&client, request("reviewed", "")).await;
    cluster.model.held();
    client
}

async fn ended(client: &Client, run_id: &str) -> Run {
    let last = watch(vec![client.clone()], run_id.to_owned()).await.pop().unwrap();
    let Some(Kind::RunFinished(run)) = last.kind else { panic!("the last event is {last:?}") };
    run
}

#[tokio::test]
async fn a_requested_scan_passes_a_sweep_and_a_waiting_scan_is_cancelled_at_once() {
    let cluster = Cluster::configured(ONE_SLOT);
    let mut client = fill(&cluster).await;
    let sweep = SweepRequest { scan: Some(request("plain", "")), ..SweepRequest::default() };
    FleetClient::new(cluster.orchestrators.0[1].channel()).submit_sweep(sweep).await.unwrap();
    let swept = loop {
        let mut runs = client.list(ListRequest::default()).await.unwrap().into_inner().runs;
        if runs.len() == 2 {
            break runs.remove(0);
        }
        tokio::time::sleep(super::POLL).await;
    };
    until_queued(&cluster, &swept);
    let requested = submit(&client, request("plain", "")).await;
    until_queued(&cluster, &requested);

    let unwanted = submit(&client, request("plain", "")).await;
    let cancelled = client.cancel(RunRef { run_id: unwanted.run_id }).await.unwrap();
    assert_eq!(cancelled.get_ref().state(), RunState::Cancelled);

    cluster.model.release();
    let mut end_times = Vec::new();
    for run in [requested, swept] {
        let run = ended(&client, &run.run_id).await;
        assert_eq!(run.state(), RunState::Succeeded);
        end_times.push(run.started_ms + run.duration_ms as i64);
    }
    assert!(end_times.is_sorted(), "the sweep's scan went first");
}

fn until_queued(cluster: &Cluster, run: &Run) {
    let show = format!("workflow show -w {}", run.run_id);
    wait_until("the scan is queued", || {
        // The run is stored before its workflow starts.
        let listed = cluster.temporal.run("workflow list").contains(&run.run_id);
        (listed && cluster.temporal.run(&show).contains("ActivityTaskScheduled")).then_some(())
    });
}

#[tokio::test]
async fn a_scan_whose_workflow_is_on_the_former_queue_goes_on_from_its_journal() {
    let cluster = Cluster::configured(ONE_SLOT);
    let client = fill(&cluster).await;
    let run_id = submit(&client, request("plain", "key")).await.run_id;
    cluster.temporal.run(&format!(
        "workflow start --type scan --task-queue agent-smith-scans -w {run_id} \
         --id-conflict-policy TerminateExisting"
    ));
    cluster.model.release();

    // A replica does the same for every unfinished run when it starts.
    submit(&client, request("plain", "key")).await;

    assert_eq!(ended(&client, &run_id).await.state(), RunState::Succeeded);
    let workflow = cluster.temporal.run(&format!("workflow describe -w {run_id}"));
    assert_contains(workflow, "agent-smith-runs");
}
