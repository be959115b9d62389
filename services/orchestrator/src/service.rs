//! The public gRPC API.

use std::sync::Arc;

use futures::{StreamExt, TryStreamExt, future, stream};
use jiff::{SignedDuration, Timestamp};
use smith_config::{Config, Scope};
use smith_kit::{BoxStream, Caller, PAGE_BYTES, paged};
use smith_proto::fleet_server::FleetServer;
use smith_proto::orchestrator_server::{Orchestrator, OrchestratorServer};
use smith_proto::sessions_server::SessionsServer;
use smith_proto::{
    DocumentPart, Event, Findings, GetReportRequest, Job, ListRequest, ListResponse, Malformed,
    Query, Run, RunRef, RunState, ScanRequest, SubmitResponse, UploadRequest, UploadResponse,
    WatchRequest,
};
use tonic::service::Routes;
use tonic::{Request, Response, Status, Streaming};

use crate::driver::Driver;
use crate::engine::Engine;
use crate::record::Deadlines;
use crate::scan::plan_of;
use crate::store::{NewRun, Selection, Window};
#[cfg(feature = "cluster")]
use crate::temporal::{Temporal, Workflows};
use crate::{
    Context, Peers, RunId, Step, Store, StoreError, access, masking, reports, submission, thread,
};

const DEFAULT_PAGE_SIZE: u32 = 50;
const MAX_PAGE_SIZE: u32 = 500;

/// The `agentsmith.v1.Orchestrator` service.
#[derive(Clone)]
pub struct OrchestratorService {
    pub(crate) context: Arc<Context>,
    pub(crate) engine: Engine,
}

impl OrchestratorService {
    /// An orchestrator that keeps its runs in `store` and works through `peers`.
    pub fn new(config: Arc<Config>, caller: Caller, store: Store, peers: Peers) -> Self {
        let context = Arc::new(Context { config, caller, store, peers });
        Self { engine: Engine::Loop(Driver::new(context.clone())), context }
    }

    /// One of several replicas that share `store`, and whose scans `temporal` drives.
    #[cfg(feature = "cluster")]
    pub fn on_temporal(
        config: Arc<Config>,
        store: Store,
        peers: Peers,
        temporal: Temporal,
    ) -> Self {
        let context = Arc::new(Context { config, caller: Caller::Client, store, peers });
        Self { engine: Engine::Temporal(Workflows::new(temporal, context.clone())), context }
    }

    /// Its two APIs, `Orchestrator` and `Fleet`.
    pub fn routes(self) -> Routes {
        Routes::new(OrchestratorServer::new(self.clone())).add_service(FleetServer::new(self))
    }

    /// The same with `Sessions`, for the web console. They check no token, so they must never be put
    /// on a port.
    pub fn console_routes(self) -> Routes {
        let sessions = SessionsServer::new(self.context.store.clone());
        self.routes().add_service(sessions)
    }

    /// Puts the server's deadlines in force, and takes up the runs and sweeps that an earlier server
    /// left unfinished.
    pub async fn resume(&self) -> Result<(), StoreError> {
        self.context.store.adopt_deadlines(&Deadlines::of(&self.context.config)).await?;
        self.engine.resume(self).await
    }

    /// Ends when this process has no more scans to drive.
    pub async fn drain(&self) {
        self.engine.drain().await;
    }

    /// Deletes what is older than the configured retention.
    pub(crate) async fn prune(&self) -> Result<(), StoreError> {
        let days = i64::from(self.context.config.server.retention_days);
        let cutoff = Timestamp::now().checked_sub(SignedDuration::from_hours(days * 24));
        self.context.store.prune(cutoff.unwrap_or(Timestamp::MIN)).await?;
        self.adopt_own_deadlines().await
    }

    /// Puts a command's deadlines in force. One that has none keeps the store's, so that a question
    /// needs no configuration.
    pub(crate) async fn adopt_own_deadlines(&self) -> Result<(), StoreError> {
        let deadlines = Deadlines::of(&self.context.config);
        if self.context.caller == Caller::Client || deadlines == Deadlines::default() {
            return Ok(());
        }
        self.context.store.adopt_deadlines(&deadlines).await
    }

    /// Stops a run, and returns it once it has ended.
    pub(crate) async fn cancel_run(&self, id: &RunId) -> Result<Run, Status> {
        let until_the_end = self.context.store.watch(id.clone(), u64::MAX);
        if self.engine.cancel(id).await? {
            until_the_end.try_for_each(|_| future::ok(())).await?;
        }
        let (_, run) = self.context.store.run(id).await?;
        Ok(run)
    }

    /// Starts the jobs of one request, once nothing is known to be wrong with any.
    pub(crate) async fn start_all(&self, mut jobs: Vec<Job>) -> Result<Vec<Run>, Status> {
        if let Some(agent) = jobs.first().and_then(|job| job.request.as_ref()?.agent.clone()) {
            self.context.peers.master_agent().check_agent(agent).await?;
        }
        for job in &mut jobs {
            thread::aim_at_pull_request(&self.context.config, job).await?;
            masking::job(&self.context.peers, job).await?;
        }
        self.prune().await?;
        let mut runs = Vec::new();
        for (position, job) in jobs.iter().enumerate() {
            runs.push(self.start(job, position).await?);
        }
        Ok(runs)
    }

    pub(crate) async fn start(&self, job: &Job, position: usize) -> Result<Run, Status> {
        let plan = plan_of(job.request.as_ref().ok_or(Malformed("request"))?)?;
        let run = Run {
            repository: job.repository.clone(),
            state: RunState::Running.into(),
            steps: plan.steps().iter().map(Step::to_string).collect(),
            ..Run::default()
        };
        let in_trace = tracing::debug_span!("scan").in_scope(smith_kit::trace::current);
        let job = &Job { trace_parent: in_trace.unwrap_or_default(), ..job.clone() };
        let resumable = self.context.caller == Caller::Client;
        let (run, is_new) =
            self.context.store.create(NewRun { job, run, resumable, position }).await?;
        self.engine.start(run.run_id.clone().into(), is_new).await?;
        Ok(run)
    }
}

#[tonic::async_trait]
impl Orchestrator for OrchestratorService {
    async fn upload(
        &self,
        request: Request<Streaming<UploadRequest>>,
    ) -> Result<Response<UploadResponse>, Status> {
        self.allowed(&request, Scope::Submit)?;
        // A broken stream ends early, and the scanner refuses the archive as cut short.
        let pieces = request.into_inner().scan((), |(), piece| future::ready(piece.ok()));
        let received = self.context.peers.workspace().upload(pieces).await?;
        Ok(Response::new(received.into_inner()))
    }

    async fn submit(
        &self,
        request: Request<ScanRequest>,
    ) -> Result<Response<SubmitResponse>, Status> {
        let allowed = self.allowed(&request, Scope::Submit)?;
        self.check_queue().await?;
        let (Context { config, caller, .. }, request) = (&*self.context, request.into_inner());
        let repos = submission::repositories(config, &request).await?;
        let jobs = submission::jobs(config, *caller, request, &repos)?;
        access::check_jobs(&allowed, &jobs)?;
        let runs = self.start_all(jobs).await?;
        // An idempotency key that someone else has used gives their runs.
        for run in &runs {
            let taken = |_| Status::permission_denied("the idempotency key is another caller's");
            self.allowed_run(&allowed, &run.run_id).await.map_err(taken)?;
        }
        Ok(Response::new(SubmitResponse { runs }))
    }

    async fn watch(
        &self,
        request: Request<WatchRequest>,
    ) -> Result<Response<BoxStream<Event>>, Status> {
        let visible = self.allowed(&request, Scope::Read)?;
        let WatchRequest { run_id, after, so_far } = request.into_inner();
        let (store, id) = (&self.context.store, self.allowed_run(&visible, &run_id).await?);
        if so_far {
            let events = store.events(&id, after).await?;
            return Ok(Response::new(stream::iter(events).map(Ok).boxed()));
        }
        Ok(Response::new(store.watch(id, after).err_into().boxed()))
    }

    async fn get(&self, request: Request<RunRef>) -> Result<Response<Run>, Status> {
        let visible = self.allowed(&request, Scope::Read)?;
        let id = self.allowed_run(&visible, &request.get_ref().run_id).await?;
        let (_, run) = self.context.store.run(&id).await?;
        Ok(Response::new(run))
    }

    async fn list(&self, request: Request<ListRequest>) -> Result<Response<ListResponse>, Status> {
        let selection = Selection::new(self.allowed(&request, Scope::Read)?, None, "");
        let ListRequest { page_size, page_token } = request.into_inner();
        let size = if page_size == 0 { DEFAULT_PAGE_SIZE } else { page_size };
        let page_token = Some(page_token).filter(|token| !token.is_empty());
        let query = Query { page_token, skip_counting: true, ..Query::default() };
        let store = &self.context.store;
        store.end_orphans().await?;
        let list =
            store.matching_runs(&selection, &query, Window::new(size, 0, MAX_PAGE_SIZE)).await?;
        let next_page_token = list.next_page_token.unwrap_or_default();
        Ok(Response::new(ListResponse { runs: list.runs, next_page_token }))
    }

    async fn cancel(&self, request: Request<RunRef>) -> Result<Response<Run>, Status> {
        let allowed = self.allowed(&request, Scope::Submit)?;
        let id = self.allowed_run(&allowed, &request.get_ref().run_id).await?;
        self.cancel_run(&id).await.map(Response::new)
    }

    async fn get_report(
        &self,
        request: Request<GetReportRequest>,
    ) -> Result<Response<BoxStream<DocumentPart>>, Status> {
        let visible = self.allowed(&request, Scope::Read)?;
        let id = self.allowed_run(&visible, &request.get_ref().run_id).await?;
        let format = request.get_ref().format();
        let document = reports::report(&self.context, &id, format).await?;
        let pieces = document.chunks(PAGE_BYTES);
        let parts: Vec<_> = pieces
            .map(|data| DocumentPart { format: format.into(), data: data.to_vec() })
            .collect();
        Ok(Response::new(stream::iter(parts).map(Ok).boxed()))
    }

    async fn get_findings(
        &self,
        request: Request<RunRef>,
    ) -> Result<Response<BoxStream<Findings>>, Status> {
        let visible = self.allowed(&request, Scope::Read)?;
        let id = self.allowed_run(&visible, &request.get_ref().run_id).await?;
        let findings = self.context.store.findings(&id).await?;
        Ok(paged(findings.ok_or_else(|| Status::failed_precondition("the run has not ended"))?))
    }
}
