//! The marks that every format must carry, decided once so that no two formats disagree.

use std::fmt;

use serde::Serialize;
use smith_finding::{Finding, Standing, counted};

use crate::policy;
use crate::report::{Gate, GateEntry, Report, Scan, Triage};
use crate::wording::listed;

/// `findings.json` lists the rest.
const EXCLUDES_SHOWN: usize = 50;
const NOT_OBEYED_SHOWN: usize = 10;
/// How many of the findings that trip the gate its notice names.
const FAILURES_NAMED: usize = 3;

/// Something to know before trusting the list of findings.
#[derive(Debug, Serialize)]
pub(crate) struct Notice {
    pub(crate) level: Level,
    pub(crate) mark: Mark,
    pub(crate) text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    /// The command will not exit with 0.
    Error,
    /// The scan looked at less than it could have.
    Warning,
}

/// What a notice is about, in fixed words that scripts search for. `docs/reports.md` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(into = "String")]
pub(crate) enum Mark {
    #[strum(to_string = "NOT TRIAGED")]
    NotTriaged,
    #[strum(to_string = "TRIAGE DEGRADED")]
    TriageDegraded,
    #[strum(to_string = "SCAN FAILED")]
    ScanFailed,
    #[strum(to_string = "INCOMPLETE")]
    Incomplete,
    #[strum(to_string = "GATE FAILED")]
    GateFailed,
    #[strum(to_string = "TO PASS")]
    ToPass,
    #[strum(to_string = "CLEARED BY A MODEL")]
    ClearedByAModel,
    #[strum(to_string = "PARTIAL")]
    Partial,
    #[strum(to_string = "FILES NOT USED")]
    FilesNotUsed,
    #[strum(to_string = "CHECKS LEFT OUT")]
    ChecksLeftOut,
    #[strum(to_string = "EXCLUDED")]
    Excluded,
    #[strum(to_string = "RULES REPLACED")]
    RulesReplaced,
    #[strum(to_string = "POLICY")]
    Policy,
    #[strum(to_string = "POLICY EXPIRED")]
    PolicyExpired,
    #[strum(to_string = "POLICY LOCKED")]
    PolicyLocked,
    #[strum(to_string = "NOT OBEYED")]
    NotObeyed,
}

impl From<Mark> for String {
    fn from(mark: Mark) -> Self {
        mark.to_string()
    }
}

impl Notice {
    pub(crate) fn new(mark: Mark, text: impl Into<String>) -> Self {
        let level = match mark {
            Mark::TriageDegraded | Mark::ScanFailed | Mark::Incomplete | Mark::GateFailed => {
                Level::Error
            }
            _ => Level::Warning,
        };
        Self { level, mark, text: text.into() }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} — {}", self.mark, self.text)
    }
}

/// The notices of `report`: triage first, then from worst to mildest.
pub(crate) fn notices(report: &Report) -> Vec<Notice> {
    let scan = &report.scan;
    let mut notices = Vec::from_iter(about_triage(&scan.triage));
    if let Some(failure) = &scan.failure {
        notices.push(Notice::new(Mark::ScanFailed, failure));
    }
    if let Some(steps) = steps_standing(report, Standing::Outstanding) {
        let text = format!("findings may be missing: {steps} did not finish");
        notices.push(Notice::new(Mark::Incomplete, text));
    }
    if let Some(gate) = &scan.gate {
        notices.extend(about_gate(scan, gate, &report.findings));
    }
    if let Some(steps) = steps_standing(report, Standing::Partial) {
        notices.push(Notice::new(Mark::Partial, format!("{steps} did not look at everything")));
    }
    for step in &report.trail {
        // The steps that load the catalog and the project's files answer no criterion.
        if step.name.starts_with("Load") && step.coverage.standing == Standing::Partial {
            notices.push(Notice::new(Mark::FilesNotUsed, &step.coverage.note));
        }
    }
    notices.extend(about_settings(scan));
    notices
}

fn about_triage(triage: &Triage) -> Option<Notice> {
    match triage {
        Triage::Triaged => None,
        Triage::NotTriaged => {
            let text = "no agent was named, so these are the scanners' findings, unreviewed";
            Some(Notice::new(Mark::NotTriaged, text))
        }
        Triage::Degraded { reason } => {
            let mut text = "these findings were NOT triaged by the scan master".to_owned();
            if !reason.is_empty() {
                text = format!("{text} ({reason})");
            }
            Some(Notice::new(Mark::TriageDegraded, text))
        }
    }
}

fn about_gate(scan: &Scan, gate: &Gate, findings: &[Finding]) -> Vec<Notice> {
    let mut notices = Vec::new();
    if gate.failures > 0 {
        notices.push(Notice::new(Mark::GateFailed, gate_failure(scan, gate)));
        if scan.baseline.is_some() {
            notices.push(Notice::new(Mark::ToPass, way_to_pass(scan, gate, findings)));
        }
    }
    for entry in &gate.cleared {
        let reason = entry.reason.as_deref().unwrap_or_default();
        notices.push(Notice::new(Mark::ClearedByAModel, format!("{}: {reason}", named(entry))));
    }
    notices
}

/// What the scan was told to leave out or to change.
fn about_settings(scan: &Scan) -> Vec<Notice> {
    let mut notices = Vec::new();
    if !scan.checks_left_out.is_empty() {
        notices.push(Notice::new(Mark::ChecksLeftOut, listed(&scan.checks_left_out, usize::MAX)));
    }
    if !scan.excludes.is_empty() {
        notices.push(Notice::new(Mark::Excluded, listed(&scan.excludes, EXCLUDES_SHOWN)));
    }
    if !scan.replaced_rules.is_empty() {
        notices.push(Notice::new(Mark::RulesReplaced, scan.replaced_rules.join("; ")));
    }
    notices.extend(policy::notices(&scan.policy));
    if !scan.not_obeyed.is_empty() {
        let items = listed(&scan.not_obeyed, NOT_OBEYED_SHOWN);
        let text = format!(
            "added by this branch: {items}; a reviewer should read what they excuse, since they \
             count once merged"
        );
        notices.push(Notice::new(Mark::NotObeyed, text));
    }
    notices
}

fn gate_failure(scan: &Scan, gate: &Gate) -> String {
    let failures = counted(gate.failures, scan.finding_noun());
    let mut text = format!("{failures} at {} or above", gate.fail_on);
    let mut names: Vec<_> = gate.tripped_by.iter().take(FAILURES_NAMED).map(named).collect();
    if !names.is_empty() {
        names.extend((gate.failures > names.len()).then(|| "…".to_owned()));
        text += &format!(": {}", names.join("; "));
    }
    text
}

/// Who must do what about a gate that has failed against a baseline.
fn way_to_pass(scan: &Scan, gate: &Gate, findings: &[Finding]) -> String {
    let fingerprints: Vec<_> =
        gate.tripped_by.iter().map(|entry| entry.fingerprint.to_string()).collect();
    let can_name_all = gate.failures <= FAILURES_NAMED && !fingerprints.is_empty();
    let ids = if can_name_all {
        let failing = findings.iter().filter(|finding| {
            gate.tripped_by.iter().any(|entry| entry.fingerprint == finding.fingerprint)
        });
        fingerprints.join(" ") + &crate::wording::advisory_flag(failing)
    } else {
        "FINGERPRINT...".to_owned()
    };
    let command = format!("agent-smith dismiss {ids} --reason TEXT");
    if scan.own_dismissals {
        return format!("fix the code, or run `{command}` and add .agentsmith/ to this commit");
    }
    let branch_dismisses_all = !fingerprints.is_empty()
        && fingerprints.iter().all(|id| scan.not_obeyed.iter().any(|item| item.contains(id)));
    let step = if branch_dismisses_all {
        "merges its new files in .agentsmith/memory/ into the base branch, without the code"
            .to_owned()
    } else {
        format!("runs `{command}` on the base branch and merges that record")
    };
    format!(
        "fix the code. A branch cannot excuse itself, so if no fix is needed, a reviewer {step}, and then runs this check again"
    )
}

fn named(entry: &GateEntry) -> String {
    let place = entry.location.as_ref().map(|location| format!(" at {location}"));
    format!("{}{} ({})", entry.title, place.unwrap_or_default(), entry.severity)
}

fn steps_standing(report: &Report, standing: Standing) -> Option<String> {
    let steps: Vec<_> =
        report.criteria(standing).map(|criterion| criterion.activity.as_str()).collect();
    (!steps.is_empty()).then(|| steps.join(" and "))
}
