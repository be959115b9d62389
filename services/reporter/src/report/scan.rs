//! What was scanned, and what the gate made of it.

use jiff::Timestamp;
use serde::Serialize;
use smith_finding::{Check, Fingerprint, Location, Severity};
use smith_proto::{self as proto, Malformed, PolicyEffects, from_wire};

/// What was scanned, and how it went. A text that is not known is empty.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Scan {
    /// The run's id.
    pub run_id: String,
    /// When it began.
    pub started: Timestamp,
    /// How long it has taken.
    pub duration_ms: u64,
    /// The repository's name, URL or folder.
    pub repository: String,
    /// The scanned branch.
    pub branch: String,
    /// The scanned commit.
    pub commit: String,
    /// The ticket or pull request that started the scan.
    pub ticket: String,
    /// Whether a model judged the findings.
    pub triage: Triage,
    /// The checks that were not asked for.
    pub checks_left_out: Vec<Check>,
    /// The globs that leave paths out.
    pub excludes: Vec<String>,
    /// Phrases that say which built-in rules custom ones replace.
    pub replaced_rules: Vec<String>,
    /// Why the run failed.
    pub failure: Option<String>,
    /// The ref that findings are new or existing against.
    pub baseline: Option<String>,
    /// Dismissals, excludes and project files that the branch adds.
    pub not_obeyed: Vec<String>,
    /// Whether the scanned tree's own dismissals were obeyed in spite of the baseline.
    #[serde(skip)]
    pub own_dismissals: bool,
    /// What policy did to the findings.
    #[serde(skip_serializing_if = "crate::policy::had_no_effect")]
    pub policy: PolicyEffects,
    /// Present with `--fail-on`.
    pub gate: Option<Gate>,
}

/// Whether a model judged the findings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Triage {
    /// No agent was named.
    #[default]
    NotTriaged,
    /// The master curated them.
    Triaged,
    /// An agent was named and gave no findings list.
    Degraded {
        /// What went wrong.
        reason: String,
    },
}

/// The `--fail-on` gate.
#[derive(Clone, Debug, Serialize)]
pub struct Gate {
    /// The least severity that trips it.
    pub fail_on: Severity,
    /// How many findings trip it.
    pub failures: usize,
    /// The first 100 of them.
    pub tripped_by: Vec<GateEntry>,
    /// The first 100 findings that would trip it, had a model not cleared them.
    pub cleared: Vec<GateEntry>,
}

/// A finding as the gate sees it.
#[derive(Clone, Debug, Serialize)]
pub struct GateEntry {
    /// Its id.
    pub fingerprint: Fingerprint,
    /// The scanner's severity, whatever a model made of it.
    pub severity: Severity,
    /// A short name for the problem.
    pub title: String,
    /// Where it is.
    pub location: Option<Location>,
    /// The model's reason, if it cleared the finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Scan {
    /// What the gate and the verdict count: with a baseline, only new findings.
    pub(crate) fn finding_noun(&self) -> &'static str {
        if self.baseline.is_some() { "new finding" } else { "finding" }
    }
}

impl TryFrom<proto::ScanSummary> for Scan {
    type Error = Malformed;

    fn try_from(scan: proto::ScanSummary) -> Result<Self, Malformed> {
        let gate = match scan.fail_on().try_into() {
            Ok(fail_on) => Some(Gate {
                fail_on,
                failures: scan.gate_failures as usize,
                tripped_by: from_wire(scan.gate_tripped_by.clone())?,
                cleared: from_wire(scan.gate_cleared.clone())?,
            }),
            // The scan has no `--fail-on`.
            Err(_) => None,
        };
        Ok(Self {
            checks_left_out: from_wire(scan.checks_left_out())?,
            gate,
            triage: match scan.triage() {
                proto::Triage::Triaged => Triage::Triaged,
                proto::Triage::Degraded => Triage::Degraded { reason: scan.triage_reason },
                proto::Triage::NotTriaged | proto::Triage::Unspecified => Triage::NotTriaged,
            },
            run_id: scan.run_id,
            started: Timestamp::from_millisecond(scan.started_ms).or(Err(Malformed("start")))?,
            duration_ms: scan.duration_ms,
            repository: scan.repository,
            branch: scan.branch,
            commit: scan.commit,
            ticket: scan.ticket,
            failure: unless_empty(scan.failure),
            baseline: unless_empty(scan.baseline),
            excludes: scan.excludes,
            replaced_rules: scan.replaced_rules,
            not_obeyed: scan.not_obeyed,
            own_dismissals: scan.own_dismissals,
            policy: scan.policy.unwrap_or_default(),
        })
    }
}

impl TryFrom<proto::GateEntry> for GateEntry {
    type Error = Malformed;

    fn try_from(entry: proto::GateEntry) -> Result<Self, Malformed> {
        Ok(Self {
            fingerprint: entry.fingerprint.parse().map_err(|_| Malformed("fingerprint"))?,
            severity: entry.severity().try_into()?,
            title: entry.title,
            location: entry.location.map(TryInto::try_into).transpose()?,
            reason: unless_empty(entry.reason),
        })
    }
}

fn unless_empty(text: String) -> Option<String> {
    (!text.is_empty()).then_some(text)
}
