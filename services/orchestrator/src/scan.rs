//! One run in progress: its job, and what follows from its journal so far.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use prost::Message;
use smith_finding::{Check, Finding, Standing};
use smith_kit::OrStatus;
use smith_proto::{
    self as proto, Checkout, Job, Malformed, Outputs, ScanRequest, StepRecord, Triage,
    WorkspaceRef, from_wire,
};
use tonic::{Code, Status};
use tracing::Span;

use crate::policy::account::{self, Trail};
use crate::policy::dismissal::Dismissals;
use crate::policy::effects::Effects;
use crate::policy::{facts, refutation};
use crate::spending::Spending;
use crate::state::{Review, State};
use crate::store::Entry;
use crate::{Context, Peers, Plan, RunId, Step};

/// One run in progress.
pub(crate) struct Scan {
    pub(crate) context: Arc<Context>,
    pub(crate) id: RunId,
    /// The other services, with the scanner narrowed to the replica that holds the workspace.
    pub(crate) peers: Peers,
    pub(crate) started: Timestamp,
    /// The job, whose request has been moved to `request`.
    pub(crate) job: Job,
    pub(crate) request: ScanRequest,
    pub(crate) plan: Plan,
    /// How much each settled step looked at.
    pub(crate) trail: Trail,
    /// The same steps as reports show them, with their durations.
    pub(crate) records: BTreeMap<Step, StepRecord>,
    pub(crate) state: State,
    pub(crate) spending: Spending,
    pub(crate) is_cancelled: bool,
}

/// The plan that `request` asks for.
pub(crate) fn plan_of(request: &ScanRequest) -> Result<Plan, Malformed> {
    let checks: Vec<Check> = from_wire(request.checks())?;
    Ok(Plan::new(&checks, request.agent.is_some()))
}

impl Scan {
    /// The run `id` as its journal leaves it.
    pub(crate) async fn load(context: Arc<Context>, id: RunId) -> Result<Self, Status> {
        let (mut job, run) = context.store.run(&id).await?;
        let request = job.request.take().ok_or(Malformed("request"))?;
        let entries = context.store.journal(&id).await?;
        let mut scan = Self {
            started: Timestamp::from_millisecond(run.started_ms).or_status(Code::Internal)?,
            plan: plan_of(&request)?,
            trail: Trail::new(),
            records: BTreeMap::new(),
            state: State::default(),
            spending: Spending::default(),
            is_cancelled: false,
            peers: context.peers.for_workspace(id.as_str()),
            context,
            id,
            job,
            request,
        };
        for entry in entries {
            scan.absorb(entry)?;
        }
        if scan.plan.has_agent() {
            let stored = scan.context.store.spending(&scan.id).await?;
            for usage in scan.state.journalled_usage.drain(..).chain(stored) {
                scan.spending.add(usage);
            }
        }
        Ok(scan)
    }

    /// Takes in a settled step.
    pub(crate) fn absorb(&mut self, Entry { record, outputs }: Entry) -> Result<(), Status> {
        let step = Step::with_number(record.number).ok_or(Malformed("step"))?;
        self.state.absorb(Outputs::decode(outputs.as_slice()).or_status(Code::Internal)?)?;
        self.trail.insert(step, proto::Coverage::required(record.coverage.clone())?);
        self.records.insert(step, record);
        Ok(())
    }

    /// Whether `step` has yet to run, and still should.
    pub(crate) fn is_due(&self, step: Step) -> bool {
        let has_stopped = self.is_cancelled || account::essential_failure(&self.trail).is_some();
        !self.trail.contains_key(&step) && (step.is_closing() || !has_stopped)
    }

    /// A span for one part of the run, in the trace that it was submitted in.
    pub(crate) fn span(&self, step: impl Display) -> Span {
        let span = tracing::info_span!("attempt", run = %self.id, %step);
        smith_kit::trace::adopt(&span, &self.job.trace_parent);
        smith_kit::trace::rename(&span, step.to_string());
        span
    }

    pub(crate) fn peers(&self) -> &Peers {
        &self.peers
    }

    /// The name of its workspace at the scanner.
    pub(crate) fn workspace(&self) -> String {
        self.id.to_string()
    }

    pub(crate) fn workspace_ref(&self) -> WorkspaceRef {
        WorkspaceRef { workspace: self.workspace() }
    }

    pub(crate) fn checkout(&self) -> Result<&Checkout, Malformed> {
        self.state.checkout()
    }

    pub(crate) fn has_baseline(&self) -> bool {
        self.request.baseline().is_some()
    }

    pub(crate) fn elapsed_ms(&self) -> u64 {
        u64::try_from(Timestamp::now().duration_since(self.started).as_millis()).unwrap_or(0)
    }

    /// The day on which it began, by which dismissals and accepted advisories expire.
    pub(crate) fn day(&self) -> Date {
        self.started.to_zoned_datetime(TimeZone::UTC).date()
    }

    /// The scanners' findings as policy rates them. Those that it removes are still among them.
    pub(crate) fn facts(&self) -> Vec<Finding> {
        let (facts, _) = self.facts_and_effects();
        facts
    }

    /// [`Self::facts`], and what policy does to them.
    pub(crate) fn facts_and_effects(&self) -> (Vec<Finding>, Effects) {
        let mut facts = facts::join_tree_and_history(self.state.scanned.clone());
        let mut effects = Effects::default();
        effects.apply(&self.state.policies, &mut facts, self.day());
        (facts, effects)
    }

    /// Those of `findings` that people have dismissed.
    pub(crate) fn dismissals_of<'f>(
        &self,
        findings: impl IntoIterator<Item = &'f Finding>,
    ) -> Dismissals {
        let findings: Vec<&Finding> = findings.into_iter().collect();
        Dismissals::of(&findings, &self.state.dismissals, self.day())
    }

    /// The findings that go to the user, with the refuter's verdicts, worst first.
    pub(crate) fn delivered(&self) -> Vec<Finding> {
        let Some(delivery) = &self.state.delivery else { return Vec::new() };
        let mut findings = refutation::apply(delivery.findings.clone(), &self.state.examinations);
        findings.sort_by(Finding::by_urgency);
        findings
    }

    /// Whether a model judged the findings.
    pub(crate) fn triage(&self) -> Triage {
        match self.state.review {
            Review::Answered(_) => Triage::Triaged,
            _ if self.plan.has_agent() => Triage::Degraded,
            _ => Triage::NotTriaged,
        }
    }

    /// How `step` ended; `None` if it has not.
    pub(crate) fn standing(&self, step: Step) -> Option<Standing> {
        self.trail.get(&step).map(|coverage| coverage.standing)
    }

    /// Whether `step` ran and answered its question, in part at least.
    pub(crate) fn has_answered(&self, step: Step) -> bool {
        self.standing(step).is_some_and(|standing| standing < Standing::Outstanding)
    }

    /// Why `trail` makes the run a failure, if it does.
    pub(crate) fn failure(&self, trail: &Trail) -> Option<String> {
        if self.is_cancelled {
            return Some("the scan was cancelled".to_owned());
        }
        account::failure(&self.plan, trail, self.request.strict)
    }
}
