//! The comment on a ticket or pull request: the verdict, the account, and as many as fit of the
//! findings that have no comment on their line.

use smith_finding::{counted, truncated};

use super::markdown::{account, bullets, document, listing, quoted_notices, totals};
use crate::markup::markdown::{code, without_mentions};
use crate::report::{Gate, Report};
use crate::wording::{ACCOUNT_HEADING, cut};

/// How much a comment shows of each list and text.
struct Detail {
    findings: usize,
    gaps: usize,
    text: usize,
}

/// From fullest to barest. Findings give way before the account does: a reader who sees a count
/// can fetch the list, but one who sees no gap will not look for it.
const DETAILS: [Detail; 6] = [
    Detail { findings: 50, gaps: 10, text: 500 },
    Detail { findings: 20, gaps: 5, text: 300 },
    Detail { findings: 10, gaps: 3, text: 200 },
    Detail { findings: 3, gaps: 1, text: 200 },
    Detail { findings: 0, gaps: 1, text: 120 },
    Detail { findings: 0, gaps: 0, text: 80 },
];

pub(super) fn render(report: &Report, limit: usize) -> String {
    let mut comment = String::new();
    for detail in &DETAILS {
        comment = compose(report, detail);
        if comment.chars().count() <= limit {
            return comment;
        }
    }
    first_lines(&comment, limit)
}

/// The lines of `comment` that fit in `limit` characters. No line is cut, since half a code span
/// would let its content out.
fn first_lines(comment: &str, limit: usize) -> String {
    let mut fitting = String::new();
    let mut length = 0;
    for line in comment.split_inclusive('\n') {
        length += line.chars().count();
        if length > limit {
            break;
        }
        fitting += line;
    }
    fitting
}

fn compose(report: &Report, detail: &Detail) -> String {
    let mut blocks = vec![format!("## Agent Smith — {}", verdict(report))];
    blocks.extend(quoted_notices(report, detail.text));
    blocks.extend(totals(report));

    let (new, _) = report.new_and_existing();
    let (on_lines, others): (Vec<_>, Vec<_>) =
        new.into_iter().partition(|finding| report.commented.contains(&finding.fingerprint));
    if !on_lines.is_empty() {
        blocks.push(format!(
            "See the comments on lines for {}.",
            counted(on_lines.len(), "new finding")
        ));
    }
    if detail.findings > 0 && !others.is_empty() {
        let heading = match report.scan.baseline {
            None => "Findings",
            Some(_) if on_lines.is_empty() => "New findings",
            Some(_) => "Other new findings",
        };
        let (shown, more) = cut(&others, detail.findings);
        blocks.push(format!("### {heading}"));
        blocks.push(bullets(shown.iter().map(|finding| listing(finding)).chain(more)));
    }

    let account = account(report, detail.gaps, detail.text);
    // A pull request's author wants the verdict, and the notices above name any gap.
    blocks.push(match report.scan.baseline {
        Some(_) => {
            format!("<details><summary>{ACCOUNT_HEADING}</summary>\n\n{account}\n\n</details>")
        }
        None => format!("### {ACCOUNT_HEADING}\n\n{account}"),
    });

    let mut footer = format!("Run {}", code(&report.scan.run_id));
    if !report.scan.commit.is_empty() {
        footer += &format!(" of commit {}", code(&truncated(&report.scan.commit, 64)));
    }
    blocks.push(footer);
    without_mentions(&document(blocks))
}

/// Such as `blocked by 2 new findings at high or above`, or `no new findings`.
fn verdict(report: &Report) -> String {
    if report.failed() {
        return "security scan failed".to_owned();
    }
    let noun = report.scan.finding_noun();
    let (new, _) = report.new_and_existing();
    let mut verdict = match (&report.scan.gate, new.len()) {
        (Some(Gate { fail_on, failures: 0, .. }), _) => {
            format!("passed the gate at {fail_on}")
        }
        (Some(Gate { fail_on, failures, .. }), _) => {
            format!("blocked by {} at {fail_on} or above", counted(*failures, noun))
        }
        (None, 0) => format!("no {noun}s"),
        (None, count) => counted(count, noun),
    };
    if report.is_partial() {
        verdict += ", in a scan with gaps";
    }
    verdict
}
