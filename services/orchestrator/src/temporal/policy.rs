//! How long Temporal waits, how often it retries, and what it takes first.

use std::time::Duration;

use temporalio_client::{Priority, RetryPolicy};
use temporalio_sdk::{ActivityCancellationType, ActivityOptions, WorkflowCancellationToken};

use crate::slots::Urgency;

/// Scans. Each takes one of a replica's `server.max_concurrent_scans` slots.
pub(super) const SCAN_QUEUE: &str = "agent-smith-runs";
/// A sweep waits for its scans, so it must not hold a slot that they need.
pub(super) const SWEEP_QUEUE: &str = "agent-smith-sweeps";
/// The last acts of scans that were cancelled or given up, which must not wait behind other scans.
pub(super) const ENDING_QUEUE: &str = "agent-smith-endings";

/// How often an activity reports that it is alive, which is also how it hears of a cancellation.
pub(super) const HEARTBEAT: Duration = Duration::from_secs(2);

/// An orchestrator that is silent for this long loses its scans to another. The agents drop a
/// silent caller sooner, so that one review does not run twice at once.
const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(20);

/// Only a backstop, since heartbeats tell whether an activity is alive.
const LONGEST_ACTIVITY: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// From this attempt on, about three minutes after the first, a step's failure is its outcome.
pub(super) const LAST_ATTEMPT: u32 = 12;

/// A step that cannot even be journalled gets about an hour, which outlasts a database failover.
const UNJOURNALLED_ATTEMPTS: u32 = 120;

/// Temporal's value for no limit on attempts.
const UNLIMITED_ATTEMPTS: u32 = 0;

/// The options of the activity that runs a scan's steps.
pub(super) fn advancing(urgency: Urgency, has_begun: bool) -> ActivityOptions {
    let mut options = retried(UNJOURNALLED_ATTEMPTS);
    let key = priority_key(urgency, has_begun);
    options.priority = Some(Priority::builder().priority_key(key).build());
    // The account of a cancelled scan is right only once its steps have stopped.
    options.cancellation_type = ActivityCancellationType::WaitCancellationCompleted;
    options
}

/// Temporal's priority, from 1 to 5; the lowest goes first. A scan that has begun holds a workspace,
/// so it goes before those of its kind that have not.
fn priority_key(urgency: Urgency, has_begun: bool) -> u32 {
    match (urgency, has_begun) {
        (Urgency::PullRequest, _) => 1,
        (Urgency::Requested, true) => 2,
        (Urgency::Requested, false) => 3,
        (Urgency::Sweep, true) => 4,
        (Urgency::Sweep, false) => 5,
    }
}

/// The options of the activity that runs a cancelled scan's closing steps.
pub(super) fn winding_up() -> ActivityOptions {
    let mut options = uncancellable(UNJOURNALLED_ATTEMPTS);
    options.task_queue = Some(ENDING_QUEUE.to_owned());
    options
}

/// The options of the activity that fails a run for good.
pub(super) fn abandoning() -> ActivityOptions {
    let mut options = uncancellable(UNLIMITED_ATTEMPTS);
    options.task_queue = Some(ENDING_QUEUE.to_owned());
    options
}

/// The options of a sweep's activity, which reads of a cancellation in the store.
pub(super) fn sweeping() -> ActivityOptions {
    uncancellable(UNLIMITED_ATTEMPTS)
}

fn uncancellable(maximum_attempts: u32) -> ActivityOptions {
    let mut options = retried(maximum_attempts);
    // With no token of its own, an activity is cancelled along with its workflow.
    options.cancellation_token = Some(WorkflowCancellationToken::new());
    options
}

fn retried(maximum_attempts: u32) -> ActivityOptions {
    let retries = RetryPolicy::builder()
        .initial_interval(Duration::from_millis(500))
        .maximum_interval(Duration::from_secs(30))
        .maximum_attempts(maximum_attempts);
    ActivityOptions::with_start_to_close_timeout(LONGEST_ACTIVITY)
        .heartbeat_timeout(HEARTBEAT_TIMEOUT)
        .retry_policy(retries.build())
        .build()
}
