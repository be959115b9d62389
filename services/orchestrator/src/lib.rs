//! The orchestrator: it runs the steps of a scan over the other four services, and keeps the result.
//!
//! [`OrchestratorService`] is the public API. It turns a request into one job for each repository
//! (`submission`), and gives each job a [`RunId`] and a [`Plan`] of [`Step`]s.
//!
//! A step (`steps`) reads the `Scan`, calls one of the [`Peers`], and decides what the answer means
//! with the pure functions in `policy`. What it produces is written to the run's journal in the
//! [`Store`], and from there into the scan's `State`. The journal is all that a scan has: the account
//! is read from it, and a restarted server resumes from it.
//!
//! `attempt` makes one attempt at one step. When to do so is up to an `Engine`: the loop in `driver`,
//! or Temporal in a cluster.

mod access;
mod attempt;
mod driver;
mod engine;
mod fleet;
mod masking;
mod metrics;
mod peers;
mod plan;
mod policy;
mod queue;
mod record;
mod reports;
mod run_id;
mod scan;
mod service;
mod sessions;
mod slots;
mod spending;
mod state;
mod steps;
mod store;
mod submission;
#[cfg(feature = "cluster")]
mod temporal;
mod thread;
mod webhooks;

pub use peers::Peers;
pub use plan::{Plan, Step};
pub use policy::dismissal::recorded;
pub use run_id::RunId;
pub use service::OrchestratorService;
pub use store::{Store, StoreError};
#[cfg(feature = "cluster")]
pub use temporal::{Temporal, TemporalError};

use std::sync::Arc;

use smith_config::Config;
use smith_kit::Caller;

/// What every scan of one orchestrator shares.
struct Context {
    config: Arc<Config>,
    caller: Caller,
    store: Store,
    peers: Peers,
}
