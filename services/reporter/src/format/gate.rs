//! The console output of a gate, which says only what its reader has to act on.

use smith_finding::{Standing, counted};

use super::console;
use crate::markup::terminal::{DIM, GREEN, PLAIN, Screen};
use crate::notice::{Mark, Notice, notices};
use crate::report::{Gate, Report};
use crate::wording::{self, cut};

/// A passing gate prints at most 15 lines, and the command has up to five of its own.
const MAX_LINES: usize = 10;

/// How many findings below the gate's severity a passing gate names.
const LESSER_SHOWN: usize = 3;

/// The verdict, the counts, and what qualifies them.
pub(super) fn passed(report: &Report, gate: &Gate) -> String {
    let mut screen = Screen::default();
    let noun = report.scan.finding_noun();
    let verdict = format!("GATE PASSED — no {noun} at {} or above", gate.fail_on);
    screen.line(&[(GREEN.bold(), &verdict)]);

    // The verdict and the counts take a line each. Notices get the rest before findings do.
    let spare_lines = MAX_LINES - 2;
    let notices = one_for_each_mark(report);
    let (notices, more_notices) = cut(&notices, spare_lines);
    let (new, _) = report.new_and_existing();
    let room = spare_lines - notices.len();
    for finding in new.into_iter().take(room.min(LESSER_SHOWN)) {
        console::heading(&mut screen, finding);
    }
    let mut counts = vec![format!("Found {}", counted(report.findings.len(), "issue"))];
    counts.extend(wording::tallies(report));
    if !report.usage.is_empty() {
        counts.push(wording::cost(report));
    }
    counts.extend(more_notices.map(|more| format!("result.md has the notices below, {more}")));
    screen.line(&[(PLAIN, &counts.join(". "))]);
    for notice in notices {
        console::banner(&mut screen, notice);
    }
    screen.finish()
}

/// The notices, with those of one mark joined, and with the first gap of a partial scan.
fn one_for_each_mark(report: &Report) -> Vec<Notice> {
    let mut joined: Vec<Notice> = Vec::new();
    for mut notice in notices(report) {
        if notice.mark == Mark::Partial {
            let partial = report.criteria(Standing::Partial);
            let gaps: Vec<_> = partial.flat_map(|criterion| &criterion.coverage.gaps).collect();
            notice.text += &format!(" ({})", wording::listed(&gaps, 1));
        }
        match joined.iter_mut().find(|earlier| earlier.mark == notice.mark) {
            Some(earlier) => earlier.text += &format!("; {}", notice.text),
            None => joined.push(notice),
        }
    }
    joined
}

/// The verdict and what the change added, and then how to go on.
pub(super) fn tripped(report: &Report) -> String {
    let mut screen = Screen::default();
    let (verdict, others): (Vec<_>, Vec<_>) =
        one_for_each_mark(report).into_iter().partition(|notice| notice.mark == Mark::GateFailed);
    for notice in &verdict {
        console::banner(&mut screen, notice);
    }
    console::new_findings(&mut screen, report);
    console::totals(&mut screen, report);
    screen.line(&[(DIM, console::HOW_TO_DISMISS)]);
    screen.gap();
    for notice in &others {
        console::banner(&mut screen, notice);
    }
    screen.finish()
}
