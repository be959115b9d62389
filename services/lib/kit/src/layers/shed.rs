//! Turning work away while a server is full or draining.

use std::num::NonZeroU16;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use tokio::sync::Semaphore;
use tonic::metadata::MetadataValue;
use tonic::service::Routes;
use tonic::{Code, Status};

/// The calls that take on a job. The rest finish or look at one, and are never turned away.
const WORK: [&str; 14] = [
    "/agentsmith.v1.Orchestrator/Upload",
    "/agentsmith.v1.Orchestrator/Submit",
    "/agentsmith.v1.Fleet/SubmitSweep",
    "/agentsmith.v1.Workspace/Upload",
    "/agentsmith.v1.Workspace/Open",
    "/agentsmith.v1.Scanner/ScanTree",
    "/agentsmith.v1.Scanner/ScanHistory",
    "/agentsmith.v1.Scanner/AuditDependencies",
    "/agentsmith.v1.MasterAgent/Scout",
    "/agentsmith.v1.MasterAgent/Review",
    "/agentsmith.v1.Refuter/Substantiate",
    "/agentsmith.v1.Reporter/Render",
    "/agentsmith.v1.Reporter/RenderLineComments",
    "/agentsmith.v1.Reporter/RenderSweep",
];

/// gRPC's own way to say when to retry, which its standard clients obey.
const PUSHBACK: &str = "grpc-retry-pushback-ms";

/// How long a caller that was turned away waits.
pub const BUSY_DELAY: Duration = Duration::from_millis(250);

/// The answer to a call that was turned away before any of it was done.
pub fn busy(reason: &str) -> Status {
    let mut status = Status::unavailable(format!("{reason}; try again shortly"));
    status.metadata_mut().insert(PUSHBACK, MetadataValue::from(BUSY_DELAY.as_millis() as u64));
    status
}

/// Whether the call was turned away untouched, so that it can be repeated until there is room.
pub fn is_busy(status: &Status) -> bool {
    status.code() == Code::Unavailable && status.metadata().contains_key(PUSHBACK)
}

/// Room for a number of jobs at a time.
#[derive(Clone)]
pub(crate) struct Capacity {
    slots: Arc<Semaphore>,
    size: u16,
}

impl Capacity {
    pub(crate) fn new(size: NonZeroU16) -> Self {
        Self { slots: Arc::new(Semaphore::new(size.get().into())), size: size.get() }
    }

    /// Admits no more jobs, and waits for those under way.
    pub(crate) async fn drain(&self) {
        // The semaphore is fair: while this waits, each slot that falls free comes here.
        let _everything = self.slots.acquire_many(self.size.into()).await;
        self.slots.close();
    }
}

pub(crate) fn around(routes: Routes, capacity: Capacity) -> Routes {
    routes.into_axum_router().layer(from_fn_with_state(capacity, shed)).into()
}

async fn shed(State(capacity): State<Capacity>, mut request: Request, next: Next) -> Response {
    if !WORK.contains(&request.uri().path()) {
        return next.run(request).await;
    }
    let Ok(slot) = capacity.slots.try_acquire_owned().map(Arc::new) else {
        tracing::debug!(method = request.uri().path(), "call shed");
        return busy("the server is full or shutting down").into_http();
    };
    // A handler that works on while it streams its answer keeps the extensions, and so the slot.
    request.extensions_mut().insert(slot.clone());
    next.run(request).await
}
