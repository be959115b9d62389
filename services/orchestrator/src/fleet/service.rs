//! The gRPC face of sweeps and queries.

use futures::{StreamExt, TryStreamExt};
use jiff::Timestamp;
use smith_config::{RepositoryKey, Scope};
use smith_kit::{BoxStream, Caller, gather, paged, pages};
use smith_proto::fleet_server::Fleet;
use smith_proto::{
    AuditList, AuditQuery, ChangedFindings, DismissRequest, FindingList, FindingRef, ForgetRequest,
    GetSweepSummaryRequest, ListSweepsRequest, ListSweptRequest, ListedFinding, Malformed,
    Overview, OverviewRequest, PackageList, PackageQuery, Query, RenderResponse,
    RenderSweepRequest, ReopenRequest, Repository, RepositoryList, RepositoryQuery, RunList, Sweep,
    SweepList, SweepOutcome, SweepRef, SweepRequest, SweepState, SweptList, SweptRepository,
};
use tonic::{Request, Response, Status};

use super::{SweepId, listing, triage};
use crate::record::Day;
use crate::scan::plan_of;
use crate::store::{Member, Selection, Triage, Window};
use crate::{OrchestratorService, Store, StoreError, masking};

/// The most rows in an answer that is one message, and in one that is paged.
const MAX_ROWS: u32 = 500;
const MAX_STREAMED_ROWS: u32 = 100_000;

/// Ten years, which keeps the arithmetic of a schedule far from any overflow.
const LONGEST_INTERVAL_SECONDS: u64 = 10 * 365 * 24 * 60 * 60;

#[tonic::async_trait]
impl Fleet for OrchestratorService {
    async fn submit_sweep(
        &self,
        request: Request<SweepRequest>,
    ) -> Result<Response<Sweep>, Status> {
        self.principal(&request)?.require_everywhere(Scope::Submit)?;
        let (context, request) = (&*self.context, request.into_inner());
        let subject = listing::subject(context, &request)?;
        let urls = [request.urls.as_slice(), std::slice::from_ref(&request.organisation)].concat();
        masking::refuse_tokens(&context.peers, &urls).await?;
        if request.every_seconds > LONGEST_INTERVAL_SECONDS
            || Timestamp::from_millisecond(request.start_ms).is_err()
        {
            return Err(Malformed("schedule").into());
        }
        let scan = request.scan.as_ref().ok_or(Malformed("scan"))?;
        if let Some(agent) = scan.agent.clone() {
            context.peers.master_agent().check_agent(agent).await?;
        }
        let left_out = plan_of(scan)?.checks_left_out();
        let sweep = Sweep {
            subject,
            state: SweepState::Waiting.into(),
            start_ms: request.start_ms.max(Timestamp::now().as_millisecond()),
            every_seconds: request.every_seconds,
            checks_left_out: left_out.iter().map(ToString::to_string).collect(),
            ..Sweep::default()
        };
        let resumable = context.caller == Caller::Client;
        let (sweep, is_new) = context.store.create_sweep(&request, sweep, resumable).await?;
        self.engine.start_sweep(self, sweep.sweep_id.clone().into(), is_new).await?;
        Ok(Response::new(sweep))
    }

    async fn watch_sweep(
        &self,
        request: Request<SweepRef>,
    ) -> Result<Response<BoxStream<Sweep>>, Status> {
        self.principal(&request)?.require_everywhere(Scope::Read)?;
        let changes = self.context.store.watch_sweep(request.into_inner().sweep_id.into());
        Ok(Response::new(changes.err_into().boxed()))
    }

    async fn cancel_sweep(&self, request: Request<SweepRef>) -> Result<Response<Sweep>, Status> {
        self.principal(&request)?.require_everywhere(Scope::Submit)?;
        let mut id = SweepId::from(request.into_inner().sweep_id);
        loop {
            let sweep = self.context.store.cancel_sweep(&id).await?;
            if sweep.next_sweep_id.is_empty() {
                self.engine.wake_sweep(&id).await?;
                return Ok(Response::new(sweep));
            }
            id = sweep.next_sweep_id.into();
        }
    }

    async fn list_sweeps(
        &self,
        request: Request<ListSweepsRequest>,
    ) -> Result<Response<SweepList>, Status> {
        self.principal(&request)?.require_everywhere(Scope::Read)?;
        self.context.store.end_orphans().await?;
        Ok(Response::new(SweepList { sweeps: self.context.store.sweeps().await? }))
    }

    async fn get_sweep_summary(
        &self,
        request: Request<GetSweepSummaryRequest>,
    ) -> Result<Response<BoxStream<RenderResponse>>, Status> {
        self.principal(&request)?.require_everywhere(Scope::Read)?;
        let GetSweepSummaryRequest { sweep_id, formats } = request.into_inner();
        let (store, id) = (&self.context.store, SweepId::from(sweep_id));
        let sweep = Some(store.sweep(&id).await?);
        let swept = |Member { job, swept }| {
            swept.unwrap_or_else(|| SweptRepository {
                repository: job.unwrap_or_default().repository,
                outcome: SweepOutcome::NotScanned.into(),
                reason: "the sweep did not get this far".to_owned(),
                cost_usd: Some(0.0),
                ..SweptRepository::default()
            })
        };
        let repositories = store.members(&id).await?.into_iter().map(swept).collect();
        let request = pages(RenderSweepRequest { formats, sweep, repositories });
        let response = self.context.peers.reporter().render_sweep(request).await?;
        Ok(paged(gather(response.into_inner()).await?))
    }

    async fn list_swept(
        &self,
        request: Request<ListSweptRequest>,
    ) -> Result<Response<SweptList>, Status> {
        self.principal(&request)?.require_everywhere(Scope::Read)?;
        let ListSweptRequest { sweep_id, limit, offset } = request.into_inner();
        let window = Window::new(limit, offset, MAX_ROWS);
        Ok(Response::new(self.context.store.swept(&sweep_id.into(), window).await?))
    }

    async fn list_runs(
        &self,
        request: Request<Query>,
    ) -> Result<Response<BoxStream<RunList>>, Status> {
        let (visible, query) = (self.allowed(&request, Scope::Read)?, request.into_inner());
        let selection = Selection::new(visible, query.repository_key.clone(), &query.repository);
        let window = Window::new(query.limit, 0, MAX_STREAMED_ROWS);
        let store = self.up_to_date_store().await?;
        store.end_orphans().await?;
        Ok(paged(store.matching_runs(&selection, &query, window).await?))
    }

    async fn list_findings(
        &self,
        request: Request<Query>,
    ) -> Result<Response<BoxStream<FindingList>>, Status> {
        let (visible, query) = (self.allowed(&request, Scope::Read)?, request.into_inner());
        let selection = Selection::new(visible, query.repository_key.clone(), &query.repository);
        let window = Window::new(query.limit, 0, MAX_STREAMED_ROWS);
        let store = self.up_to_date_store().await?;
        Ok(paged(store.matching_findings(&selection, &query, window).await?))
    }

    async fn get_finding(
        &self,
        request: Request<FindingRef>,
    ) -> Result<Response<ListedFinding>, Status> {
        let visible = self.allowed(&request, Scope::Read)?;
        let FindingRef { repository_key, number } = request.into_inner();
        let key = RepositoryKey::from(repository_key);
        if !visible.contain(&key) {
            return Err(StoreError::UnknownFinding.into());
        }
        Ok(Response::new(self.up_to_date_store().await?.finding(&key, number).await?))
    }

    async fn get_overview(
        &self,
        request: Request<OverviewRequest>,
    ) -> Result<Response<Overview>, Status> {
        let visible = self.allowed(&request, Scope::Read)?;
        let selection = Selection::new(visible, request.into_inner().repository_key, "");
        Ok(Response::new(self.up_to_date_store().await?.overview(&selection).await?))
    }

    async fn list_repositories(
        &self,
        request: Request<RepositoryQuery>,
    ) -> Result<Response<RepositoryList>, Status> {
        let (visible, query) = (self.allowed(&request, Scope::Read)?, request.into_inner());
        let (view, window) = (query.view(), Window::new(query.limit, query.offset, MAX_ROWS));
        let selection = Selection::new(visible, query.repository_key, &query.repository);
        let store = self.up_to_date_store().await?;
        Ok(Response::new(store.repositories(&selection, view, window).await?))
    }

    async fn list_packages(
        &self,
        request: Request<PackageQuery>,
    ) -> Result<Response<BoxStream<PackageList>>, Status> {
        let (visible, query) = (self.allowed(&request, Scope::Read)?, request.into_inner());
        let selection = Selection::new(visible, query.repository_key, &query.repository);
        let window = Window::new(query.limit, query.offset, MAX_STREAMED_ROWS);
        Ok(paged(self.context.store.packages(&selection, query.package.as_deref(), window).await?))
    }

    async fn dismiss(
        &self,
        request: Request<DismissRequest>,
    ) -> Result<Response<ChangedFindings>, Status> {
        let (principal, request) = (self.principal(&request)?, request.into_inner());
        let findings = triage::chosen(&principal, &request.findings)?;
        let note = triage::note(&self.context.peers, &principal, &request).await?;
        let count =
            self.up_to_date_store().await?.triage(&findings, &Triage::Dismiss(note)).await?;
        Ok(Response::new(ChangedFindings { count }))
    }

    async fn reopen(
        &self,
        request: Request<ReopenRequest>,
    ) -> Result<Response<ChangedFindings>, Status> {
        let principal = self.principal(&request)?;
        let findings = triage::chosen(&principal, &request.get_ref().findings)?;
        let (actor, at_ms) = (principal.name().to_owned(), Timestamp::now().as_millisecond());
        let count = self.context.store.triage(&findings, &Triage::Reopen { actor, at_ms }).await?;
        Ok(Response::new(ChangedFindings { count }))
    }

    async fn forget(
        &self,
        request: Request<ForgetRequest>,
    ) -> Result<Response<Repository>, Status> {
        let principal = self.principal(&request)?;
        let key = RepositoryKey::typed(&request.get_ref().repository);
        if !principal.repositories(Scope::Admin)?.contain(&key) {
            return Err(StoreError::UnknownRepository(key).into());
        }
        let now_ms = Timestamp::now().as_millisecond();
        Ok(Response::new(self.context.store.forget(&key, principal.name(), now_ms).await?))
    }

    async fn list_audit(
        &self,
        request: Request<AuditQuery>,
    ) -> Result<Response<AuditList>, Status> {
        let (visible, query) = (self.allowed(&request, Scope::Read)?, request.into_inner());
        let selection = Selection::new(visible, query.repository_key, "");
        let window = Window::new(query.limit, query.offset, MAX_ROWS);
        Ok(Response::new(self.context.store.audit(&selection, window).await?))
    }
}

impl OrchestratorService {
    /// The store, once it has caught up with what changes without a scan.
    async fn up_to_date_store(&self) -> Result<&Store, StoreError> {
        self.adopt_own_deadlines().await?;
        self.context.store.expire_dismissals(Day::today()).await?;
        Ok(&self.context.store)
    }
}
