//! What a request's caller may do. Every handler of the public API begins here.

use smith_config::{Repositories, RepositoryKey, Scope};
use smith_kit::{Caller, Principal};
use smith_proto::Job;
use tonic::{Request, Status};

use crate::{OrchestratorService, RunId, StoreError, submission};

impl OrchestratorService {
    /// Who sent `request`. A server refuses a request that its layers have not vouched for.
    pub(crate) fn principal<M>(&self, request: &Request<M>) -> Result<Principal, Status> {
        match (request.extensions().get::<Principal>(), self.context.caller) {
            (Some(principal), _) => Ok(principal.clone()),
            (None, Caller::Owner) => Ok(Principal::local_user()),
            (None, Caller::Client) => Err(Status::unauthenticated("the caller is not known")),
        }
    }

    /// The repositories on which the caller of `request` has `scope`.
    pub(crate) fn allowed<M>(
        &self,
        request: &Request<M>,
        scope: Scope,
    ) -> Result<Repositories, Status> {
        self.principal(request)?.repositories(scope)
    }

    /// The run `id`, if its repository is `allowed`. Any other run is as if it did not exist.
    pub(crate) async fn allowed_run(
        &self,
        allowed: &Repositories,
        id: &str,
    ) -> Result<RunId, Status> {
        let id = RunId::from(id.to_owned());
        if *allowed == Repositories::All {
            return Ok(id);
        }
        match self.context.store.repository_of_run(&id).await? {
            Some(key) if allowed.contain(&key) => Ok(id),
            _ => Err(StoreError::UnknownRun(id).into()),
        }
    }
}

/// Refuses `jobs` unless each one's repository is `allowed`.
pub(crate) fn check_jobs(allowed: &Repositories, jobs: &[Job]) -> Result<(), Status> {
    if *allowed == Repositories::All {
        return Ok(());
    }
    for key in jobs.iter().map(submission::repository_key) {
        if !allowed.contain(&key) || may_lead_elsewhere(&key) {
            return Err(Status::permission_denied(format!("the caller may not scan `{key}`")));
        }
    }
    Ok(())
}

/// Whether a git server might resolve the path of `key` to another repository than it seems to name.
fn may_lead_elsewhere(key: &RepositoryKey) -> bool {
    ["..", "\\", "%2e", "%2f", "%5c", "%25"].iter().any(|sign| key.as_str().contains(sign))
}
