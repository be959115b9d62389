//! Two replicas of each service, on real PostgreSQL and Temporal. docs/cluster.md says how to run
//! these tests.

mod api;
mod backends;
mod failures;
mod model;
mod queueing;
mod replica;
mod sweeps;

use std::thread::sleep;
use std::time::{Duration, Instant};

use smith_kit::{Channel, is_transient};
use smith_model_mock::BUG_MARK;
use smith_proto::event::Kind;
use smith_proto::orchestrator_client::OrchestratorClient;
use smith_proto::{Event, Run, ScanRequest, WatchRequest};
use tonic::Status;

use self::backends::{Namespace, Postgres};
use self::model::Model;
use self::replica::Pair;
use crate::sandbox::{Sandbox, token};

/// Only a test that has failed waits this long.
const DEADLINE: Duration = Duration::from_secs(600);
const POLL: Duration = Duration::from_millis(50);

#[track_caller]
fn wait_until<T>(what: &str, mut outcome: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(outcome) = outcome() {
            return outcome;
        }
        assert!(started.elapsed() < DEADLINE, "gave up waiting until {what}");
        sleep(POLL);
    }
}

/// The fields are dropped in this order: the services, then what they use.
struct Cluster {
    orchestrators: Pair,
    master_agents: Pair,
    refuters: Pair,
    reporters: Pair,
    scanners: Pair,
    model: Model,
    postgres: Postgres,
    temporal: Namespace,
    sandbox: Sandbox,
}

impl Cluster {
    fn start() -> Self {
        Self::configured("")
    }

    /// `settings` are further lines of the configuration.
    fn configured(settings: &str) -> Self {
        let (model, postgres, temporal) = (Model::start(), Postgres::create(), Namespace::create());
        let sandbox = shop(&model, settings);
        let database = format!("--database {}", postgres.url());
        sandbox.run(&format!("migrate {database}")).exits_with(0);

        let uploads = format!("--uploads file://{}", sandbox.path("uploads").display());
        let scanners = Pair::start(&sandbox, &format!("scanner {uploads}"));
        let shared = format!("{database} --scanner {}", scanners.urls());
        let [master_agents, refuters, reporters] = ["master-agent", "refuter", "reporter"]
            .map(|role| Pair::start(&sandbox, &format!("{role} {shared}")));
        let orchestrator = format!(
            "orchestrator {shared} --master-agent {} --refuter {} --reporter {} \
             --temporal {} --temporal-namespace {}",
            master_agents.urls(),
            refuters.urls(),
            reporters.urls(),
            temporal.address,
            temporal.name,
        );
        let orchestrators = Pair::start(&sandbox, &orchestrator);
        Self {
            orchestrators,
            master_agents,
            refuters,
            reporters,
            scanners,
            model,
            postgres,
            temporal,
            sandbox,
        }
    }

    /// A client of each orchestrator.
    fn clients(&self) -> [Client; 2] {
        self.orchestrators.0.each_ref().map(|replica| Client::new(replica.channel()))
    }
}

type Client = OrchestratorClient<Channel>;

/// A repository with one bug for the model and one secret in its history. The agent makes one call
/// at a time, so that no other is under way while one is held.
fn shop(model: &Model, settings: &str) -> Sandbox {
    let sandbox = Sandbox::new().with_variable("MODEL_KEY", "not-a-real-key");
    sandbox.commit("old.env", format!("A={}\n", token(0)));
    sandbox.write("old.env", "");
    for name in ["cart", "mail", "stock", "tax", "users"] {
        sandbox.write(&format!("{name}.py"), format!("def {name}():\n    return 1\n"));
    }
    sandbox.commit("orders.py", format!("def show(order_id):\n    return {BUG_MARK}(order_id)\n"));
    sandbox.configure(&format!(
        "agents:
  scan: {{type: claude, model: claude-opus-5-6, endpoint: '{}', api_key_secret: MODEL_KEY,
    network_timeout_seconds: 900}}
limits: {{max_concurrent_sub_agents: 1}}
repos: {{shop: {{path: '{}'}}}}
projects:
  reviewed: {{repos: [shop], agent: scan, require_init: false}}
  plain: {{repos: [shop], require_init: false}}
{settings}",
        model.server.url(),
        sandbox.path("repo").display(),
    ));
    sandbox
}

fn request(project: &str, idempotency_key: &str) -> ScanRequest {
    let (project, idempotency_key) = (project.to_owned(), idempotency_key.to_owned());
    ScanRequest { project, idempotency_key, offline: true, ..ScanRequest::default() }
}

async fn submit(client: &Client, request: ScanRequest) -> Run {
    client.clone().submit(request).await.unwrap().into_inner().runs.remove(0)
}

/// Waits until the store says that `step` has begun, and so holds every step before it.
async fn until_started(client: &Client, run_id: &str, step: &str) {
    let request = WatchRequest { run_id: run_id.to_owned(), after: 0, so_far: false };
    let mut events = client.clone().watch(request).await.unwrap().into_inner();
    loop {
        let event = events.message().await.unwrap().expect("the run ended first");
        if matches!(event.kind, Some(Kind::StepStarted(started)) if started.name == step) {
            return;
        }
    }
}

/// All events of a run, from the first of `clients` and, after each lost connection, from the next.
async fn watch(clients: Vec<Client>, run_id: String) -> Vec<Event> {
    let mut events = Vec::new();
    let watching = async {
        for client in clients.iter().cycle() {
            match watch_on(client.clone(), &run_id, &mut events).await {
                Ok(()) => break,
                Err(status) => assert!(is_transient(&status), "{status}"),
            }
            tokio::time::sleep(POLL).await;
        }
    };
    tokio::time::timeout(DEADLINE, watching).await.expect("the run did not end");
    events
}

async fn watch_on(mut client: Client, run_id: &str, events: &mut Vec<Event>) -> Result<(), Status> {
    let after = events.last().map_or(0, |event| event.sequence);
    let request = WatchRequest { run_id: run_id.to_owned(), after, so_far: false };
    let mut stream = client.watch(request).await?.into_inner();
    while let Some(event) = stream.message().await? {
        events.push(event);
    }
    Ok(())
}
