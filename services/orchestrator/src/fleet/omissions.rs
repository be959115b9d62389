//! What a scan left out, in a form small enough for a summary of thousands.

use smith_finding::wording::cut;
use smith_finding::{Finding, counted, truncated};
use smith_proto::{DismissedBy, Gap, Malformed, Omissions};

use crate::scan::Scan;
use crate::steps::severity_counts;

const MAX_EXCLUDES: usize = 50;
const MAX_DISMISSALS: usize = 20;
const MAX_GAPS_OF_A_STEP: usize = 3;
const MAX_LINE_CHARACTERS: usize = 400;

pub(crate) fn omissions(scan: &Scan) -> Result<Omissions, Malformed> {
    let all_excludes = scan.checkout().map_or(&[][..], |checkout| &checkout.excludes);
    let globs = all_excludes.iter().take(MAX_EXCLUDES);
    let mut excludes: Vec<_> =
        globs.map(|glob| truncated(glob, MAX_LINE_CHARACTERS).into_owned()).collect();
    if all_excludes.len() > MAX_EXCLUDES {
        excludes.push(counted(all_excludes.len() - MAX_EXCLUDES, "more glob"));
    }

    let mut dismissed = Vec::new();
    for entry in scan.outputs.delivery.iter().flat_map(|delivery| &delivery.dismissed) {
        let finding = entry.finding.clone().ok_or(Malformed("dismissed finding"))?;
        dismissed.push((Finding::try_from(finding)?, entry));
    }
    dismissed.sort_by(|(one, _), (other, _)| one.by_urgency(other));
    let worst = dismissed.iter().take(MAX_DISMISSALS);
    let dismissals =
        worst.map(|(finding, entry)| line(finding, entry.by(), &entry.reason)).collect();
    let findings: Vec<_> = dismissed.into_iter().map(|(finding, _)| finding).collect();
    Ok(Omissions {
        excludes,
        replaced_rules: scan.outputs.replaced_rules.clone(),
        dismissed: Some(severity_counts(&findings)),
        dismissals,
        gaps: gaps(scan),
        policy: scan.outputs.delivery.as_ref().and_then(|delivery| delivery.policy.clone()),
    })
}

/// The first gaps of each step, and a count of its others.
fn gaps(scan: &Scan) -> Vec<String> {
    let mut lines = Vec::new();
    for criterion in scan.account(&scan.trail) {
        let gaps = criterion.coverage.unwrap_or_default().gaps;
        let (shown, more) = cut(&gaps, MAX_GAPS_OF_A_STEP);
        for Gap { subject, reason, .. } in shown {
            let line = format!("{subject}: {reason}");
            lines.push(truncated(&line, MAX_LINE_CHARACTERS).into_owned());
        }
        if let Some(more) = more {
            lines.push(format!("{more} in {}", criterion.activity));
        }
    }
    lines
}

/// Such as `high: SQL injection in db.py:4, by an ignore comment: the id is a constant`.
fn line(finding: &Finding, by: DismissedBy, reason: &str) -> String {
    let place = finding.location.as_ref().map(|place| format!(" in {place}")).unwrap_or_default();
    let by = match by {
        DismissedBy::Memory => "the project's memory",
        DismissedBy::Comment => "an ignore comment",
        DismissedBy::Policy => "policy",
        DismissedBy::Master | DismissedBy::Unspecified => "the scan master",
    };
    let line = format!("{}: {}{place}, by {by}: {reason}", finding.severity, finding.title);
    truncated(line.trim_end_matches([':', ' ']), MAX_LINE_CHARACTERS).into_owned()
}
