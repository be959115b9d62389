//! What the summary of a sweep says. Its serde form is `sweep.json`.

use std::cmp::Reverse;

use jiff::Timestamp;
use serde::{Serialize, Serializer};
use smith_finding::{Finding, counted};
use smith_proto::{
    Format, Malformed, Omissions, PolicyEffects, Sweep, SweepOutcome, SweptRepository, from_wire,
};

use super::{Counts, moment, terminal, value_name};
use crate::format::{html, json};
use crate::policy;

/// Writes the summary of a sweep in the console, JSON or HTML format.
pub fn render_sweep(
    sweep: Sweep,
    repositories: Vec<SweptRepository>,
    format: Format,
) -> Result<String, Malformed> {
    Summary::new(sweep, repositories)?.render(format)
}

/// Everything that a summary says.
#[derive(Serialize)]
pub(crate) struct Summary {
    pub(crate) sweep_id: String,
    pub(crate) subject: String,
    pub(crate) state: String,
    pub(crate) started: Timestamp,
    pub(crate) duration_ms: u64,
    pub(crate) failure: String,
    checks_left_out: Vec<String>,
    pub(crate) counts: Counts,
    /// Of the scans whose cost is known.
    cost_usd: f64,
    /// Incomplete scans first, and then the worst.
    pub(crate) repositories: Vec<Row>,
}

/// One repository.
#[derive(Serialize)]
pub(crate) struct Row {
    pub(crate) repository: String,
    #[serde(serialize_with = "serialize_outcome")]
    pub(crate) outcome: SweepOutcome,
    pub(crate) reason: String,
    /// The first things that its scan did not look at.
    pub(crate) gaps: Vec<String>,
    run_id: String,
    /// Absent if nothing was looked at.
    pub(crate) counts: Option<Counts>,
    pub(crate) unchanged: bool,
    triaged: bool,
    cost_usd: Option<f64>,
    excludes: Vec<String>,
    replaced_rules: Vec<String>,
    /// Absent if that is not known.
    dismissed: Option<Counts>,
    /// The worst of them.
    pub(crate) dismissals: Vec<String>,
    #[serde(skip_serializing_if = "policy::had_no_effect")]
    policy: PolicyEffects,
    pub(crate) worst_findings: Vec<Finding>,
}

/// Such as `not scanned`.
pub(crate) fn outcome_name(outcome: SweepOutcome) -> String {
    value_name(outcome.as_str_name())
}

fn serialize_outcome<S: Serializer>(outcome: &SweepOutcome, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&outcome_name(*outcome))
}

impl TryFrom<SweptRepository> for Row {
    type Error = Malformed;

    fn try_from(swept: SweptRepository) -> Result<Self, Malformed> {
        let outcome = swept.outcome();
        let mut counts = swept.findings.map(Counts::from);
        // A scan that failed and found nothing must not read as clean.
        if outcome.is_failure() && counts == Some(Counts::default()) {
            counts = None;
        }
        let Omissions { excludes, replaced_rules, dismissed, dismissals, gaps, policy } =
            swept.omissions.unwrap_or_default();
        Ok(Self {
            repository: swept.repository,
            outcome,
            reason: swept.reason,
            gaps,
            run_id: swept.run_id,
            counts,
            unchanged: swept.unchanged,
            triaged: swept.triaged,
            cost_usd: swept.cost_usd,
            excludes,
            replaced_rules,
            dismissed: dismissed.map(Counts::from),
            dismissals,
            policy: policy.unwrap_or_default(),
            worst_findings: from_wire(swept.worst_findings)?,
        })
    }
}

impl Row {
    /// What its scan was told to leave out, a line for each kind.
    pub(crate) fn omissions(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.excludes.is_empty() {
            lines.push(format!("Excluded: {}", self.excludes.join(", ")));
        }
        if !self.replaced_rules.is_empty() {
            lines.push(format!("Rules replaced: {}", self.replaced_rules.join("; ")));
        }
        for notice in policy::notices(&self.policy) {
            lines.push(format!("Policy: {}", notice.text));
        }
        if let Some(dismissed) = self.dismissed.filter(|_| !self.dismissals.is_empty()) {
            lines.push(format!("Dismissed: {}", dismissed.in_words()));
        }
        lines
    }

    /// Orders rows worst first: one critical finding outweighs any number of high ones, and so on.
    fn rank(&self) -> Reverse<[u32; 5]> {
        Reverse(self.counts.unwrap_or_default().by_severity().map(|(_, count)| count))
    }
}

impl Summary {
    pub(crate) fn new(sweep: Sweep, repositories: Vec<SweptRepository>) -> Result<Self, Malformed> {
        let mut rows: Vec<Row> = from_wire(repositories)?;
        rows.sort_by_key(|row| (row.outcome, row.rank()));
        let mut counts = Counts::default();
        let mut cost_usd = 0.0;
        for row in &rows {
            counts.add(row.counts.unwrap_or_default());
            cost_usd += row.cost_usd.unwrap_or_default();
        }
        Ok(Self {
            state: value_name(sweep.state().as_str_name()),
            sweep_id: sweep.sweep_id,
            subject: sweep.subject,
            started: moment(sweep.start_ms),
            duration_ms: sweep.duration_ms,
            failure: sweep.failure,
            checks_left_out: sweep.checks_left_out,
            counts,
            cost_usd,
            repositories: rows,
        })
    }

    pub(crate) fn render(&self, format: Format) -> Result<String, Malformed> {
        match format {
            Format::Console => Ok(terminal::render(self)),
            Format::Json => Ok(json::pretty(self)),
            Format::Html => Ok(html::sweep::render(self)),
            _ => Err(Malformed("format")),
        }
    }

    /// Every repository, the one with the worst findings first, whatever became of its scan.
    pub(crate) fn ranking(&self) -> Vec<&Row> {
        let mut rows: Vec<_> = self.repositories.iter().collect();
        rows.sort_by_key(|row| row.rank());
        rows
    }

    /// How many repositories `test` holds for.
    pub(crate) fn count(&self, test: impl Fn(&Row) -> bool) -> usize {
        self.repositories.iter().filter(|row| test(row)).count()
    }

    /// Such as `5 repositories: 1 failed, 4 complete; 3 unchanged`.
    pub(crate) fn tally(&self) -> String {
        let mut tally = counted(self.repositories.len(), "repository");
        let by_outcome = self.repositories.chunk_by(|row, next| row.outcome == next.outcome);
        for (index, rows) in by_outcome.enumerate() {
            let joint = if index == 0 { ':' } else { ',' };
            tally += &format!("{joint} {} {}", rows.len(), outcome_name(rows[0].outcome));
        }
        match self.count(|row| row.unchanged) {
            0 => tally,
            unchanged => format!("{tally}; {unchanged} unchanged"),
        }
    }

    /// What qualifies the whole sweep.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        let omitting = self.count(|row| !row.omissions().is_empty());
        if omitting > 0 {
            let repositories = counted(omitting, "repository");
            remarks.push(format!(
                "Paths were excluded, findings dismissed or rules replaced in {repositories}"
            ));
        }
        let untriaged = self.count(|row| row.counts.is_some() && !row.triaged);
        if untriaged > 0 {
            let repositories = counted(untriaged, "repository");
            remarks.push(format!("NOT TRIAGED: no model judged {repositories}"));
        }
        if !self.checks_left_out.is_empty() {
            remarks.push(format!("Checks left out: {}", self.checks_left_out.join(", ")));
        }
        if self.cost_usd > 0.0 {
            remarks.push(format!("Model calls cost ${:.2}", self.cost_usd));
        }
        let unpriced = self.count(|row| row.cost_usd.is_none());
        if unpriced > 0 {
            remarks.push(format!("The cost of {} is not known", counted(unpriced, "scan")));
        }
        remarks
    }
}
