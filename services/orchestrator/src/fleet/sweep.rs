//! One sweep, from its time to its end.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use futures::{StreamExt, TryStreamExt, future, stream};
use jiff::Timestamp;
use smith_config::CostCap;
use smith_kit::{describe, is_transient};
use smith_proto::{
    Finding, Job, Run, RunState, SeverityCounts, Shortfall, Standing, Sweep, SweepOutcome,
    SweepPart, SweepRequest, SweepState, SweptRepository, Triage,
};
use tokio_util::sync::CancellationToken;
use tonic::Status;
use tracing::Instrument;

use super::budget::Budget;
use super::unchanged::{self, ReuseDecision};
use super::{SweepId, listing};
use crate::store::Member;
use crate::{OrchestratorService, RunId, submission};

const DEFAULT_CONCURRENCY: u32 = 8;

/// About how many findings a sweep keeps for its summary. Its repositories share them equally, and
/// each keeps one at least.
const FINDINGS_KEPT: usize = 2000;
const MAX_FINDINGS_EACH: usize = 20;
const MAX_ADVISORIES_KEPT: usize = 10;

/// How soon a sweep notices that its time has come, or that any replica was asked to cancel it.
const POLL: Duration = Duration::from_millis(500);

/// About a minute in all, which is time for a database to be restarted.
const RETRIES: ExponentialBuilder = ExponentialBuilder::new().with_max_times(6);

impl OrchestratorService {
    /// Drives a sweep in this process, and then the rest of its schedule.
    pub(crate) fn spawn_sweep(&self, id: SweepId) {
        let service = self.clone();
        tokio::spawn(async move {
            let mut next = Some(id);
            while let Some(id) = next {
                let span = tracing::info_span!("sweep", sweep = %id);
                next = service.sweep_or_give_up(&id).instrument(span).await;
            }
        });
    }

    /// Ends a sweep one way or the other, unless the store fails, and returns the next.
    pub(crate) async fn sweep_or_fail(&self, id: &SweepId) -> Result<Option<SweepId>, Status> {
        match (|| self.sweep(id)).retry(RETRIES).when(is_transient).await {
            Err(status) => self.end_sweep(id, describe(&status)).await,
            ended => ended,
        }
    }

    async fn sweep_or_give_up(&self, id: &SweepId) -> Option<SweepId> {
        self.sweep_or_fail(id).await.unwrap_or_else(|status| {
            tracing::error!(error = describe(&status), "the sweep stopped");
            self.context.store.abandon(id, describe(&status));
            None
        })
    }

    /// Takes a sweep on from wherever it stands, and returns the next of its schedule.
    /// It may be dropped at any point and called again.
    pub(crate) async fn sweep(&self, id: &SweepId) -> Result<Option<SweepId>, Status> {
        let cancellation = CancellationToken::new();
        tokio::select! {
            biased;
            status = self.relay_cancellation(id, &cancellation) => return Err(status),
            done = self.work_through(id, &cancellation) => done?,
        }
        self.end_sweep(id, String::new()).await
    }

    /// Ends only if the store fails.
    async fn relay_cancellation(&self, id: &SweepId, cancellation: &CancellationToken) -> Status {
        loop {
            match self.context.store.is_sweep_cancelled(id).await {
                Ok(true) => cancellation.cancel(),
                Ok(false) => {}
                Err(error) => return error.into(),
            }
            tokio::time::sleep(POLL).await;
        }
    }

    async fn work_through(
        &self,
        id: &SweepId,
        cancellation: &CancellationToken,
    ) -> Result<(), Status> {
        let store = &self.context.store;
        let (request, sweep) = (store.sweep_request(id).await?, store.sweep(id).await?);
        if sweep.has_ended() {
            return Ok(());
        }
        if sweep.state() == SweepState::Waiting {
            let listing = self.list_when_due(id, &request, sweep.start_ms);
            cancellation.run_until_cancelled(listing).await.transpose()?;
        }
        let members = store.members(id).await?;
        let budget = self.budget(&request, &members);
        let concurrency = Some(request.concurrency).filter(|&limit| limit > 0);
        let budget = budget.as_ref();
        let findings_kept = (FINDINGS_KEPT / members.len().max(1)).clamp(1, MAX_FINDINGS_EACH);
        let pending = members.into_iter().enumerate().filter_map(|(position, member)| {
            Some((position, member.job.filter(|_| member.swept.is_none())?))
        });
        let pending: Vec<_> = pending.collect();
        let outcomes = stream::iter(pending).map(|(position, job)| async move {
            let visit = Visit { service: self, sweep: id, position, budget, cancellation };
            if let Some(mut swept) = visit.outcome(job).await? {
                swept.worst_findings = visit.worst_findings(&swept, findings_kept).await?;
                store.record_swept(id, position, &swept).await?;
            }
            Ok::<_, Status>(())
        });
        let outcomes =
            outcomes.buffer_unordered(concurrency.unwrap_or(DEFAULT_CONCURRENCY) as usize);
        outcomes.boxed().try_collect().await
    }

    async fn list_when_due(
        &self,
        id: &SweepId,
        request: &SweepRequest,
        start_ms: i64,
    ) -> Result<(), Status> {
        // The clock is read anew each time, since a sleeping machine's timers stand still.
        while Timestamp::now().as_millisecond() < start_ms {
            tokio::time::sleep(POLL).await;
        }
        self.prune().await?;
        let member = |listed| match listed {
            Ok(job) => Member { job: Some(job), swept: None },
            Err((repository, reason)) => Member {
                job: None,
                swept: Some(without_run(repository, SweepOutcome::Failed, reason)),
            },
        };
        let members: Vec<_> =
            listing::list(&self.context, request).await?.into_iter().map(member).collect();
        Ok(self.context.store.begin_sweep(id, &members).await?)
    }

    /// What is left to spend, if the sweep has a limit and calls a model.
    fn budget(&self, request: &SweepRequest, members: &[Member]) -> Option<Budget> {
        let total_usd = request.max_total_cost_usd?;
        let scan = members.iter().find_map(|member| member.job.as_ref()?.request.as_ref())?;
        let agent = submission::agent_settings(&self.context.config, scan.agent.as_ref()?);
        let configured = agent.map_or(CostCap::default(), |agent| agent.cost_cap);
        let per_scan_usd = scan.max_cost_usd.unwrap_or(configured.usd);
        let ended = members.iter().filter_map(|member| member.swept.as_ref());
        let spent_usd: f64 = ended.map(|swept| swept.cost_usd.unwrap_or(per_scan_usd)).sum();
        Some(Budget::new(total_usd - spent_usd, per_scan_usd))
    }

    /// Ends a sweep, as a failure if there is one. Its schedule goes on unless it was cancelled.
    pub(crate) async fn end_sweep(
        &self,
        id: &SweepId,
        failure: String,
    ) -> Result<Option<SweepId>, Status> {
        let ended = self.context.store.end_sweep(id, failure).await?;
        tracing::info!(repositories = ended.repositories, failed = ended.failed, "sweep ended");
        let Sweep { next_sweep_id, .. } = ended;
        Ok((!next_sweep_id.is_empty()).then(|| next_sweep_id.into()))
    }
}

/// The sweep's work on one repository.
struct Visit<'a> {
    service: &'a OrchestratorService,
    sweep: &'a SweepId,
    position: usize,
    budget: Option<&'a Budget>,
    cancellation: &'a CancellationToken,
}

impl Visit<'_> {
    /// `None` if the sweep was cancelled first. An error is the store's, never the repository's.
    async fn outcome(&self, mut job: Job) -> Result<Option<SweptRepository>, Status> {
        let context = &self.service.context;
        let key = self.sweep.to_string();
        if let Some((job, run)) = context.store.run_by_key(&key, self.position).await? {
            let cap = job.request.and_then(|request| request.max_cost_usd);
            let cap = self.budget.zip(cap).map(|(budget, cap)| budget.hold(cap));
            return self.see_through(run, cap).await.map(Some);
        }
        let asking = unchanged::decide(context, &job);
        let Some(decision) = self.cancellation.run_until_cancelled(asking).await else {
            return Ok(None);
        };
        let reuse_key = match decision? {
            ReuseDecision::Empty => {
                return Ok(Some(without_run(job.repository, SweepOutcome::Empty, String::new())));
            }
            ReuseDecision::Unchanged(run) => {
                let earlier = of_run(*run);
                let repository = job.repository;
                let cost_usd = Some(0.0);
                return Ok(Some(SweptRepository {
                    repository,
                    unchanged: true,
                    cost_usd,
                    ..earlier
                }));
            }
            ReuseDecision::ToScan { reuse_key } => reuse_key,
        };
        let mut cap = None;
        if let Some(budget) = self.budget {
            match self.cancellation.run_until_cancelled(budget.reserve()).await {
                Some(Some(reserved)) => cap = Some(reserved),
                Some(None) => {
                    let reason = "the sweep's total cost is used up".to_owned();
                    let shortfall = Shortfall {
                        reason: format!("It has changed, but {reason}."),
                        run_id: None,
                    };
                    let address = submission::address(&job);
                    context.store.mark_unscanned(&address, &job.repository, shortfall).await?;
                    return Ok(Some(without_run(job.repository, SweepOutcome::NotScanned, reason)));
                }
                None => return Ok(None),
            }
        }
        job.sweep = Some(SweepPart { sweep_id: key.clone(), reuse_key });
        let request = job.request.get_or_insert_default();
        request.idempotency_key = key;
        request.max_cost_usd = cap.or(request.max_cost_usd);
        let run = self.service.start(&job, self.position).await?;
        self.see_through(run, cap).await.map(Some)
    }

    /// The worst `limit` findings of the run behind `swept`.
    async fn worst_findings(
        &self,
        swept: &SweptRepository,
        limit: usize,
    ) -> Result<Vec<Finding>, Status> {
        if swept.findings.unwrap_or_default() == SeverityCounts::default() {
            return Ok(Vec::new());
        }
        let run = RunId::from(swept.run_id.clone());
        let stored = self.service.context.store.findings(&run).await?;
        // A run's findings are stored worst first.
        let mut findings = stored.unwrap_or_default().findings;
        findings.truncate(limit);
        for finding in &mut findings {
            // One package can have hundreds of advisories, and its details list them all again.
            if let Some(package) = &mut finding.package {
                package.advisories.truncate(MAX_ADVISORIES_KEPT);
                finding.details.clear();
            }
        }
        Ok(findings)
    }

    /// Waits for the end of a run, and gives back what it left of its `cap`.
    async fn see_through(&self, run: Run, cap: Option<f64>) -> Result<SweptRepository, Status> {
        let (store, id) = (&self.service.context.store, RunId::from(run.run_id.clone()));
        let until_the_end = store.watch(id.clone(), u64::MAX).try_for_each(|_| future::ok(()));
        let swept = match self.cancellation.run_until_cancelled(until_the_end).await {
            Some(Ok(())) => of_run(store.run(&id).await?.1),
            Some(Err(error)) => match Status::from(error) {
                status if is_transient(&status) => return Err(status),
                status => SweptRepository {
                    cost_usd: None,
                    ..without_run(run.repository, SweepOutcome::Failed, describe(&status))
                },
            },
            None => of_run(self.service.cancel_run(&id).await?),
        };
        if let Some((budget, cap)) = self.budget.zip(cap) {
            budget.settle(cap, swept.cost_usd);
        }
        Ok(swept)
    }
}

fn without_run(repository: String, outcome: SweepOutcome, reason: String) -> SweptRepository {
    let (outcome, cost_usd) = (outcome.into(), Some(0.0));
    SweptRepository { repository, outcome, reason, cost_usd, ..SweptRepository::default() }
}

fn of_run(run: Run) -> SweptRepository {
    let mut partial_steps = Vec::new();
    for criterion in &run.account {
        let standing = criterion.coverage.as_ref().map(|coverage| coverage.standing());
        if standing == Some(Standing::Partial) {
            partial_steps.push(criterion.activity.as_str());
        }
    }
    let (outcome, reason) = match run.state() {
        RunState::Succeeded if partial_steps.is_empty() => (SweepOutcome::Complete, String::new()),
        RunState::Succeeded => {
            let steps = partial_steps.join(" and ");
            (SweepOutcome::Partial, format!("{steps} did not look at everything"))
        }
        RunState::Failed => (SweepOutcome::Failed, run.failure.clone()),
        _ => (SweepOutcome::NotScanned, "the scan was cancelled".to_owned()),
    };
    SweptRepository {
        triaged: run.triage() == Triage::Triaged,
        repository: run.repository,
        outcome: outcome.into(),
        reason,
        run_id: run.run_id,
        findings: run.findings,
        unchanged: false,
        cost_usd: run.cost_usd,
        omissions: run.omissions,
        worst_findings: Vec::new(),
    }
}
