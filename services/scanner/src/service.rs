//! The open workspaces.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use smith_kit::{blocking, busy};
use smith_proto::scanner_server::ScannerServer;
use smith_proto::workspace_server::WorkspaceServer;
use smith_proto::{Checkout, OpenRequest};
use tokio::sync::OnceCell;
use tonic::service::Routes;
use tonic::{Response, Status};

use crate::checkout;
use crate::host::Host;
use crate::memory::{self, Reservation};
use crate::rules::BUILTIN;
use crate::secrets::WaitFor;
use crate::upload::Received;
use crate::workspace::Workspace;

/// A workspace that has gone unused for longer may have lost its caller, so nothing waits for it.
const IN_USE_FOR: Duration = Duration::from_secs(60);

/// A workspace that is open, or being opened.
#[derive(Default)]
struct Slot {
    workspace: OnceCell<Arc<Workspace>>,
    /// Raised on closing, to stop whatever still works in it.
    interrupt: Arc<AtomicBool>,
    last_used: Mutex<Option<Instant>>,
}

impl Slot {
    fn last_used(&self) -> MutexGuard<'_, Option<Instant>> {
        self.last_used.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_in_use(&self) -> bool {
        self.last_used().is_some_and(|time| time.elapsed() < IN_USE_FOR)
    }

    /// Whether nobody has asked for it within `limit`. A call that is under way holds a clone.
    fn is_idle(self: &Arc<Self>, limit: Duration) -> bool {
        let is_held = Arc::strong_count(self) > 1
            || self.workspace.get().is_some_and(|workspace| Arc::strong_count(workspace) > 1);
        !is_held && self.last_used().get_or_insert_with(Instant::now).elapsed() >= limit
    }
}

/// The `agentsmith.v1.Workspace` and `agentsmith.v1.Scanner` services.
#[derive(Clone)]
pub struct ScannerService {
    pub(crate) host: Arc<Host>,
    slots: Arc<Mutex<HashMap<String, Arc<Slot>>>>,
    #[cfg(feature = "cluster")]
    bucket: Option<crate::Bucket>,
}

impl ScannerService {
    /// A scanner with no workspace open.
    pub fn new(host: Host) -> Self {
        // Every scan needs them, if only for masking, and its first steps leave a core idle.
        rayon::spawn(|| BUILTIN.patterns.prepare());
        Self {
            host: Arc::new(host),
            slots: Arc::default(),
            #[cfg(feature = "cluster")]
            bucket: None,
        }
    }

    /// Has it keep uploads in `bucket`, where the other replicas find them too.
    #[cfg(feature = "cluster")]
    pub fn with_bucket(self, bucket: crate::Bucket) -> Self {
        Self { bucket: Some(bucket), ..self }
    }

    /// Both services.
    pub fn routes(self) -> Routes {
        Routes::new(WorkspaceServer::new(self.clone())).add_service(ScannerServer::new(self))
    }

    fn slots(&self) -> MutexGuard<'_, HashMap<String, Arc<Slot>>> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps an upload for its scan, and returns its id.
    pub(crate) async fn keep_upload(&self, upload: Received) -> Result<String, Status> {
        let id = upload.id();
        #[cfg(feature = "cluster")]
        if let Some(bucket) = &self.bucket {
            return bucket.put(&id, upload).await.map(|()| id);
        }
        let _path = upload.folder.keep();
        Ok(id)
    }

    pub(crate) async fn open_workspace(&self, request: OpenRequest) -> Result<Checkout, Status> {
        let slot = self.slots().entry(request.workspace.clone()).or_default().clone();
        let name = request.workspace.clone();
        let (host, interrupt) = (self.host.clone(), slot.interrupt.clone());
        let open = || async move {
            let reservation = self.admit_checkout()?;
            #[cfg(feature = "cluster")]
            if let Some(bucket) = &self.bucket {
                bucket.fetch_for(&host, &request).await?;
            }
            blocking(move || {
                // Held here, since the checkout goes on if its caller leaves.
                let _memory = reservation;
                checkout::open(host, &request, interrupt).map(Arc::new)
            })
            .await
        };
        let workspace = slot.workspace.get_or_try_init(open).await?;
        *slot.last_used() = Some(Instant::now());
        tracing::debug!(workspace = name, "workspace open");
        Ok(workspace.masker(WaitFor::Nothing).checkout(workspace.checkout.clone()))
    }

    /// Turns a new scan away while memory is short, so that those under way can end.
    fn admit_checkout(&self) -> Result<Reservation, Status> {
        let has_other_scans =
            self.slots().values().any(|slot| slot.workspace.initialized() && slot.is_in_use());
        let reservation = self.host.memory.try_reserve(memory::FILE_BY_FILE, has_other_scans);
        reservation.ok_or_else(|| busy("the scanner's memory is full"))
    }

    pub(crate) async fn close_workspace(&self, name: &str) -> Result<(), Status> {
        let Some(slot) = self.slots().remove(name) else { return Ok(()) };
        slot.interrupt.store(true, Ordering::Relaxed);
        #[cfg(feature = "cluster")]
        if let (Some(bucket), Some(workspace)) = (&self.bucket, slot.workspace.get()) {
            bucket.discard_upload(workspace).await;
        }
        blocking(move || {
            if let Some(workspace) = slot.workspace.get() {
                workspace.caches.save();
                workspace.discard_upload();
            }
            Ok(())
        })
        .await
    }

    /// Returns their names. Their uploads stay, so that their scans can still be resumed.
    pub(crate) fn drop_idle_workspaces(&self, limit: Duration) -> Vec<String> {
        let idle: Vec<_> = self.slots().extract_if(|_, slot| slot.is_idle(limit)).collect();
        idle.into_iter().map(|(name, _)| name).collect()
    }

    /// The workspace `name`, which may still await its rules.
    pub(crate) fn opened(&self, name: &str) -> Result<Arc<Workspace>, Status> {
        let workspace = self.slots().get(name).and_then(|slot| {
            *slot.last_used() = Some(Instant::now());
            slot.workspace.get().cloned()
        });
        workspace.ok_or_else(no_such_workspace)
    }

    /// The workspace `name`, ready for use.
    pub(crate) fn workspace(&self, name: &str) -> Result<Arc<Workspace>, Status> {
        let workspace = self.opened(name)?;
        let is_ready = !workspace.awaits_rules || workspace.custom_rules.get().is_some();
        is_ready.then_some(workspace).ok_or_else(no_such_workspace)
    }

    /// Answers from the workspace `name`, off the async threads.
    pub(crate) async fn within<T: Send + 'static>(
        &self,
        name: String,
        work: impl FnOnce(&Workspace) -> Result<T, Status> + Send + 'static,
    ) -> Result<Response<T>, Status> {
        let workspace = self.workspace(&name)?;
        let answer = blocking(move || {
            // An error may name a path, and a path may hold a secret.
            work(&workspace).map_err(|status| workspace.masker(WaitFor::Nothing).status(&status))
        });
        answer.await.map(Response::new)
    }
}

fn no_such_workspace() -> Status {
    Status::failed_precondition("the scanner has no such workspace")
}
