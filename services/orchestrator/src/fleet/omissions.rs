//! What a scan left out, in a form small enough for a summary of thousands.

use smith_finding::wording::cut;
use smith_finding::{counted, truncated};
use smith_proto::{DismissedBy, Omissions};

use crate::policy::account;
use crate::policy::counts::severity_counts;
use crate::policy::dismissal::Dismissed;
use crate::scan::Scan;

const MAX_EXCLUDES: usize = 50;
const MAX_DISMISSALS: usize = 20;
const MAX_GAPS_OF_A_STEP: usize = 3;
const MAX_LINE_CHARACTERS: usize = 400;

pub(crate) fn omissions(scan: &Scan) -> Omissions {
    let all_excludes = scan.checkout().map_or(&[][..], |checkout| &checkout.excludes);
    let globs = all_excludes.iter().take(MAX_EXCLUDES);
    let mut excludes: Vec<_> =
        globs.map(|glob| truncated(glob, MAX_LINE_CHARACTERS).into_owned()).collect();
    if all_excludes.len() > MAX_EXCLUDES {
        excludes.push(counted(all_excludes.len() - MAX_EXCLUDES, "more glob"));
    }

    let mut dismissed = scan.state.dismissed().to_vec();
    dismissed.sort_by(|one, other| one.finding.by_urgency(&other.finding));
    let dismissals = dismissed.iter().take(MAX_DISMISSALS).map(line).collect();
    let findings: Vec<_> = dismissed.into_iter().map(|entry| entry.finding).collect();
    Omissions {
        excludes,
        replaced_rules: scan.state.replaced_rules.clone(),
        dismissed: Some(severity_counts(&findings)),
        dismissals,
        gaps: gaps(scan),
        policy: scan.state.policy_effects(),
    }
}

/// The first gaps of each step, and a count of its others.
fn gaps(scan: &Scan) -> Vec<String> {
    let mut lines = Vec::new();
    for criterion in account::account(&scan.plan, &scan.trail) {
        let gaps = criterion.coverage.gaps;
        let (shown, more) = cut(&gaps, MAX_GAPS_OF_A_STEP);
        for gap in shown {
            let line = gap.to_string();
            lines.push(truncated(&line, MAX_LINE_CHARACTERS).into_owned());
        }
        if let Some(more) = more {
            lines.push(format!("{more} in {}", criterion.step.activity()));
        }
    }
    lines
}

/// Such as `high: SQL injection in db.py:4, by an ignore comment: the id is a constant`.
fn line(Dismissed { finding, by, reason }: &Dismissed) -> String {
    let place = finding.location.as_ref().map(|place| format!(" in {place}")).unwrap_or_default();
    let by = match by {
        DismissedBy::Memory => "the project's memory",
        DismissedBy::Comment => "an ignore comment",
        DismissedBy::Server => "a dismissal on the server",
        DismissedBy::Policy => "policy",
        DismissedBy::Master | DismissedBy::Unspecified => "the scan master",
    };
    let line = format!("{}: {}{place}, by {by}: {reason}", finding.severity, finding.title);
    truncated(line.trim_end_matches([':', ' ']), MAX_LINE_CHARACTERS).into_owned()
}
