//! Sentences that several formats share. They are plain text: each format escapes them.
//!
//! Those about a single finding are [`smith_finding::wording`]'s, and can be named from here too.

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use smith_finding::wording::*;
use smith_finding::{
    Check, Coverage, Finding, Secret, Severity, Snapshot, Standing, Verdict, counted,
};
use smith_proto::{Churn, Measures};

use crate::report::{Report, Scan, Triage};
use crate::snapshot::{bands, total};

/// The heading of the account.
pub(crate) const ACCOUNT_HEADING: &str = "What this scan looked for";

/// `HIGH`.
pub(crate) fn label(severity: Severity) -> String {
    severity.to_string().to_uppercase()
}

/// `40 ms` or `1.2 s`.
pub(crate) fn duration(milliseconds: u64) -> String {
    match milliseconds {
        0..1000 => format!("{milliseconds} ms"),
        _ => format!("{:.1} s", milliseconds as f64 / 1000.0),
    }
}

/// `Provider: AWS | Revoke: https://…`, as far as they are known.
pub(crate) fn revocation(secret: &Secret) -> Option<String> {
    let provider = secret.provider.iter().map(|provider| format!("Provider: {provider}"));
    let revoke = secret.revoke_url.iter().map(|url| format!("Revoke: {url}"));
    let parts: Vec<_> = provider.chain(revoke).collect();
    (!parts.is_empty()).then(|| parts.join(" | "))
}

/// What sets a finding apart in a one-line listing: its novelty and any verdict.
pub(crate) fn badges(finding: &Finding) -> Vec<String> {
    let examined = finding.verdict != Verdict::NotExamined;
    let verdict = examined.then(|| verdict_name(&finding.verdict).to_owned());
    finding.novelty.iter().map(ToString::to_string).chain(verdict).collect()
}

/// A step's note, after its standing unless that is satisfied.
pub(crate) fn answer(coverage: &Coverage) -> String {
    match coverage.standing {
        Standing::Satisfied => coverage.note.clone(),
        standing => format!("{standing}: {}", coverage.note),
    }
}

/// `shop · main · a1b2c3d`, as far as they are known.
pub(crate) fn subject(scan: &Scan) -> String {
    let commit = scan.commit.get(..7).unwrap_or(&scan.commit);
    let parts = [scan.repository.as_str(), &scan.branch, commit];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

/// `1 critical, 4 high, 6 medium, 3 low, 0 info`.
pub(crate) fn severities(report: &Report) -> String {
    report.severity_counts().map(|(severity, count)| format!("{count} {severity}")).join(", ")
}

/// The lines under the total, each where it applies: baseline, verdicts, dismissals and trend.
pub(crate) fn tallies(report: &Report) -> Vec<String> {
    let mut lines = tallies_of_this_scan(report);
    lines.extend(report.trend.as_ref().and_then(|trend| trend.churn).map(churn));
    lines
}

/// The same without the trend.
pub(crate) fn tallies_of_this_scan(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(baseline) = &report.scan.baseline {
        let (new, existing) = report.new_and_existing();
        lines.push(format!("Against {baseline}: {} new, {} existing", new.len(), existing.len()));
    }
    if report.scan.triage != Triage::NotTriaged && !report.findings.is_empty() {
        lines.push(verdicts(report));
    }
    if !report.dismissed.is_empty() {
        let dismissed = counted(report.dismissed.len(), "finding");
        let by_policy = match report.scan.policy.removed {
            0 => String::new(),
            count => format!(" ({count} by policy)"),
        };
        lines.push(format!("Dismissed: {dismissed}{by_policy}, listed in result.md"));
    }
    lines
}

/// `Verdicts: 3 upheld, 1 refuted, 2 not examined`.
fn verdicts(report: &Report) -> String {
    let (mut upheld, mut refuted, mut unexamined, mut overrated) = (0, 0, 0, 0);
    for finding in &report.findings {
        match finding.verdict {
            Verdict::Upheld { .. } => upheld += 1,
            Verdict::Refuted { .. } => refuted += 1,
            Verdict::NotExamined => unexamined += 1,
            Verdict::Overrated { .. } => overrated += 1,
        }
    }
    let line = format!("Verdicts: {upheld} upheld, {refuted} refuted, {unexamined} not examined");
    if overrated == 0 { line } else { format!("{line}, {overrated} overrated") }
}

/// `Since the last scan: 2 new, 1 fixed, 5 persisting`.
pub(crate) fn churn(Churn { new, fixed, persisting, unknown }: Churn) -> String {
    let known = format!("Since the last scan: {new} new, {fixed} fixed, {persisting} persisting");
    match unknown {
        0 => known,
        _ => format!("{known}, {unknown} unknown (their check did not run whole)"),
    }
}

/// A scan's date, branch and counts.
pub(crate) fn snapshot(snapshot: &Snapshot) -> String {
    let [critical, high, medium, _] = bands(snapshot);
    let branch = match snapshot.branch.as_str() {
        "" => String::new(),
        branch => format!(" on {branch}"),
    };
    format!(
        "{}{branch}, {} ({critical} critical, {high} high, {medium} medium)",
        day(snapshot.date),
        counted(total(snapshot) as usize, "finding"),
    )
}

/// `Cost: $0.1234`, saying so if that leaves out calls with no known price.
pub(crate) fn cost(report: &Report) -> String {
    let unpriced = report.usage.iter().any(|usage| usage.calls > 0 && usage.cost_usd.is_none());
    let caveat = if unpriced {
        ", plus calls to a model with no known price, which may pass the dollar cap: set `pricing`"
    } else {
        ""
    };
    format!("Cost: ${:.4}{caveat}", report.cost_usd())
}

/// The two measured lines that describe the master's pass.
pub(crate) fn measured(measures: &Measures) -> [String; 2] {
    [
        format!(
            "System prompt: {} characters; review prompt: {} characters (conversation {}, \
             scanner findings {}, OpenAPI document {}, surface difference {})",
            measures.system_prompt,
            measures.review_prompt,
            measures.conversation,
            measures.scanner_findings,
            measures.openapi_document,
            measures.surface_difference,
        ),
        format!(
            "Turns: {} of {}, in a window of {} tokens; {} read",
            measures.turns,
            measures.turn_ceiling,
            measures.context_window_tokens,
            counted(measures.files_read as usize, "distinct source file"),
        ),
    ]
}

/// One line for each set of checks, with the languages that just those looked at:
/// `secrets, patterns, flows: Python (120 files, flows in 80), Go (3 files)`.
pub(crate) fn languages(coverage: &Coverage) -> Vec<String> {
    let mut by_checks: BTreeMap<Vec<Check>, Vec<String>> = BTreeMap::new();
    for language in &coverage.languages {
        let mut checks = Vec::new();
        let mut counts = vec![counted(language.files, "file")];
        for (&check, &files) in language.looked_at.iter().filter(|(_, files)| **files > 0) {
            checks.push(check);
            if files < language.files {
                counts.push(format!("{check} in {files}"));
            }
        }
        let entry = format!("{} ({})", language.language, counts.join(", "));
        by_checks.entry(checks).or_default().push(entry);
    }
    let mut lines = Vec::new();
    // In reverse, the languages that no check looked at come last.
    for (checks, languages) in by_checks.into_iter().rev() {
        let languages = languages.join(", ");
        lines.push(match checks.as_slice() {
            [] => format!("Not checked: {languages}"),
            checks => format!("Checked for {}: {languages}", listed(checks, usize::MAX)),
        });
    }
    lines
}

/// The flag with which `dismiss` learns the advisories of those of `findings` that are packages, after
/// a space; empty if there are none. The machine that runs the command may not have the advisories.
pub(crate) fn advisory_flag<'f>(findings: impl IntoIterator<Item = &'f Finding>) -> String {
    let packages = findings.into_iter().flat_map(|finding| &finding.package);
    let advisories = packages.flat_map(|package| &package.advisories);
    let mut ids: BTreeSet<&str> = advisories.map(|advisory| advisory.id.as_str()).collect();
    // The command is pasted into a shell, and an id comes from outside.
    ids.retain(|id| id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:".contains(&byte)));
    if ids.is_empty() {
        return String::new();
    }
    format!(" --advisory {}", Vec::from_iter(ids).join(","))
}
