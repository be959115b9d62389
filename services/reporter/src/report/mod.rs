//! What the renderers are given. The serde form of a [`Report`] is `findings.json`.
//!
//! A message that needs no checking, such as [`Usage`], is kept as it came. A type of this module
//! stands for a message that holds a finding, a coverage or a field that may be unset. Those are
//! checked once, here, so that no renderer can fail.

mod account;
mod dismissed;
mod scan;
mod trend;

use std::collections::HashSet;

use serde::Serialize;
use smith_finding::{Component, Finding, Fingerprint, Novelty, Severity, Snapshot, Standing};
use smith_proto::{self as proto, Malformed, Measures, Usage, from_wire};

pub use self::account::{Criterion, Step};
pub use self::dismissed::{Dismissed, DismissedBy};
pub use self::scan::{Gate, GateEntry, Scan, Triage};
pub use self::trend::Trend;

/// Everything known about a scan at the time of rendering. Every text in it is untrusted.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    /// What was scanned, and how it went.
    pub scan: Scan,
    /// What the scan set out to look for, as it stands.
    pub account: Vec<Criterion>,
    /// The delivered findings, worst first.
    pub findings: Vec<Finding>,
    /// The findings that were left out.
    pub dismissed: Vec<Dismissed>,
    /// Every package, if a bill of materials is rendered.
    #[serde(skip)]
    pub packages: Vec<Component>,
    /// For a bill of materials, each advisory that policy took out of a finding that still stands.
    #[serde(skip)]
    pub accepted: Vec<Dismissed>,
    /// This scan against the previous one.
    pub trend: Option<Trend>,
    /// Earlier snapshots and then this scan's.
    #[serde(skip)]
    pub series: Vec<Snapshot>,
    /// The steps that have run.
    #[serde(skip)]
    pub trail: Vec<Step>,
    /// Absent if no master pass ran.
    pub measures: Option<Measures>,
    /// The reasons the master logged that dismissed no finding.
    pub decisions: Vec<String>,
    /// What each model role used.
    pub usage: Vec<Usage>,
    /// The findings that have a comment on their line in the pull request.
    #[serde(skip)]
    pub commented: HashSet<Fingerprint>,
    /// Whether the console shows all of a gate's report.
    #[serde(skip)]
    pub is_verbose: bool,
}

impl TryFrom<proto::RenderRequest> for Report {
    type Error = Malformed;

    fn try_from(request: proto::RenderRequest) -> Result<Self, Malformed> {
        Ok(Self {
            scan: request.scan.ok_or(Malformed("scan"))?.try_into()?,
            account: from_wire(request.account)?,
            findings: from_wire(request.findings)?,
            dismissed: from_wire(request.dismissed)?,
            packages: from_wire(request.packages)?,
            accepted: from_wire(request.accepted)?,
            trend: request.trend.map(TryInto::try_into).transpose()?,
            series: from_wire(request.series)?,
            trail: from_wire(request.trail)?,
            measures: request.measures,
            decisions: request.decisions.into_iter().map(|decision| decision.reason).collect(),
            usage: request.usage,
            is_verbose: request.verbose,
            commented: request.commented.iter().filter_map(|text| text.parse().ok()).collect(),
        })
    }
}

/// Every severity, in the order that reports list them.
pub(crate) const WORST_FIRST: [Severity; 5] =
    [Severity::Critical, Severity::High, Severity::Medium, Severity::Low, Severity::Info];

impl Report {
    /// How many delivered findings `test` holds for.
    pub(crate) fn count(&self, test: impl Fn(&Finding) -> bool) -> usize {
        self.findings.iter().filter(|finding| test(finding)).count()
    }

    /// How many delivered findings there are of each severity, worst first.
    pub(crate) fn severity_counts(&self) -> [(Severity, usize); 5] {
        WORST_FIRST.map(|severity| (severity, self.count(|finding| finding.severity == severity)))
    }

    /// The findings that the baseline lacks (all of them, with no baseline), and those it has.
    pub(crate) fn new_and_existing(&self) -> (Vec<&Finding>, Vec<&Finding>) {
        self.findings.iter().partition(|finding| finding.novelty != Some(Novelty::Existing))
    }

    /// The delivered findings, with the new ones before those that the baseline has.
    pub(crate) fn new_first(&self) -> Vec<&Finding> {
        let (mut findings, existing) = self.new_and_existing();
        findings.extend(existing);
        findings
    }

    /// The criteria that stand as `standing`.
    pub(crate) fn criteria(&self, standing: Standing) -> impl Iterator<Item = &Criterion> {
        self.account.iter().filter(move |criterion| criterion.coverage.standing == standing)
    }

    /// Whether a step left something out.
    pub(crate) fn is_partial(&self) -> bool {
        self.criteria(Standing::Partial).next().is_some()
    }

    /// Whether the run has failed or is bound to: reports are rendered before it ends.
    pub(crate) fn failed(&self) -> bool {
        self.scan.failure.is_some()
            || matches!(self.scan.triage, Triage::Degraded { .. })
            || self.criteria(Standing::Outstanding).next().is_some()
    }

    /// `success` or `failed`.
    pub(crate) fn result(&self) -> &'static str {
        if self.failed() { "failed" } else { "success" }
    }

    /// How the scan went, as a heading says it.
    pub(crate) fn outcome(&self) -> &'static str {
        if self.failed() {
            "failed"
        } else if self.is_partial() {
            "finished with gaps"
        } else {
            "complete"
        }
    }

    /// The cost of the calls whose price is known.
    pub(crate) fn cost_usd(&self) -> f64 {
        // An empty float `sum` is -0.0, which would print with its sign.
        self.usage.iter().filter_map(|usage| usage.cost_usd).fold(0.0, |total, cost| total + cost)
    }
}
