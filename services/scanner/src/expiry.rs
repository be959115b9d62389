//! Clearing up after callers that died.

use std::time::Duration;

use smith_kit::blocking;

use crate::{ScannerService, scratch};

/// A scan that does come back after this long opens its workspace again.
const IDLE_LIMIT: Duration = Duration::from_secs(60 * 60);
const PERIOD: Duration = Duration::from_secs(5 * 60);

impl ScannerService {
    /// Removes the workspaces and uploads that nobody closes, for as long as it is polled.
    pub async fn expire_forever(self) {
        loop {
            let service = self.clone();
            let expire = blocking(move || {
                service.expire(IDLE_LIMIT);
                Ok(())
            });
            // Only a panic is an error, and the next round may fare better.
            let _ = expire.await;
            tokio::time::sleep(PERIOD).await;
        }
    }

    fn expire(&self, idle_limit: Duration) {
        for name in self.drop_idle_workspaces(idle_limit) {
            tracing::info!(workspace = name, "removed a workspace that nobody closed");
        }
        for folder in ["workspaces", "uploads"] {
            scratch::remove_abandoned(&self.host.state_dir.join(folder));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use smith_kit::Caller;
    use smith_proto::source::Kind;
    use smith_proto::{OpenRequest, Source};

    use super::*;
    use crate::{Host, MemoryBudget};

    #[tokio::test]
    async fn a_workspace_goes_once_it_is_idle_and_not_while_it_is_worked_in() {
        let folder = tempfile::tempdir().unwrap();
        let service = ScannerService::new(Host {
            config: Arc::default(),
            caller: Caller::Owner,
            state_dir: folder.path().join("state"),
            clone_login: None,
            memory: MemoryBudget::unlimited(),
        });
        let kind = Some(Kind::LocalPath(folder.path().display().to_string()));
        let source = Some(Source { kind });
        let request = OpenRequest { workspace: "w".into(), source, ..OpenRequest::default() };
        service.open_workspace(request).await.unwrap();

        service.expire(IDLE_LIMIT);
        let in_use = service.workspace("w").unwrap();
        service.expire(Duration::ZERO);
        drop(in_use);
        assert!(service.workspace("w").is_ok());

        service.expire(Duration::ZERO);
        assert!(service.workspace("w").is_err());
    }
}
