//! Many repositories at once: sweeps, and questions across them.
//!
//! A sweep is a list of ordinary jobs in the store, and `sweep` works through those that have no
//! outcome yet, so a restarted server takes it up where it stopped. A schedule is no more than a
//! sweep that stores its successor when it ends.

mod budget;
mod listing;
mod omissions;
mod service;
mod sweep;
mod triage;
mod unchanged;

pub(crate) use omissions::omissions;
pub(crate) use unchanged::reusable;

/// A sweep's id, such as `sweep-2027-03-01T09-30-00-1a2b`.
pub(crate) type SweepId = crate::RunId;
