//! The summary of a sweep for a terminal, with the repositories that were not wholly scanned first.

use smith_proto::SweepOutcome;

use super::summary::{Summary, outcome_name};
use crate::markup::terminal::{BOLD, DIM, PLAIN, RED, Screen, YELLOW};
use crate::wording;

/// This many of the repositories that have findings are shown, and of those with omissions.
const REPOSITORIES_SHOWN: usize = 20;

/// Room for the longest outcome, `NOT SCANNED`.
const OUTCOME_WIDTH: usize = 13;

pub(super) fn render(summary: &Summary) -> String {
    let mut screen = Screen::default();
    let title = format!("Sweep of {}", summary.subject);
    screen.line(&[(BOLD, &title), (DIM, &format!("  {}", summary.sweep_id))]);
    if !summary.failure.is_empty() {
        screen.line(&[(RED, "The sweep failed: "), (PLAIN, &summary.failure)]);
    }
    screen.gap();
    incomplete(&mut screen, summary);
    worst(&mut screen, summary);
    omissions(&mut screen, summary);
    for remark in summary.remarks() {
        screen.line(&[(DIM, &remark)]);
    }
    let mut closing = format!("Sweep {}: {}", summary.state, summary.tally());
    if summary.count(|row| row.counts.is_some()) > 0 {
        closing += &format!("; {}", summary.counts.in_words());
    }
    let duration = wording::duration(summary.duration_ms);
    screen.line(&[(BOLD, &format!("{closing} ({duration})"))]);
    screen.finish()
}

fn incomplete(screen: &mut Screen, summary: &Summary) {
    let indent = " ".repeat(OUTCOME_WIDTH);
    for row in summary.repositories.iter().filter(|row| row.outcome < SweepOutcome::Complete) {
        let style = if row.outcome.is_failure() { RED } else { YELLOW };
        let outcome = format!("{:OUTCOME_WIDTH$}", outcome_name(row.outcome).to_uppercase());
        screen.line(&[(style, &outcome), (PLAIN, &row.repository)]);
        screen.line(&[(DIM, &format!("{indent}{}", row.reason))]);
        for gap in &row.gaps {
            screen.line(&[(DIM, &format!("{indent}· {gap}"))]);
        }
    }
    screen.gap();
}

fn worst(screen: &mut Screen, summary: &Summary) {
    let mut rows = summary.ranking();
    rows.retain(|row| row.counts.unwrap_or_default().total() > 0);
    let (shown, more) = wording::cut(&rows, REPOSITORIES_SHOWN);
    let width = shown.iter().map(|row| row.repository.chars().count()).max().unwrap_or(0);
    for row in shown {
        let counts = row.counts.unwrap_or_default().in_words();
        screen.line(&[(PLAIN, &format!("{:width$}  {counts}", row.repository))]);
    }
    if let Some(more) = more {
        screen.line(&[(DIM, &more)]);
    }
    screen.gap();
}

fn omissions(screen: &mut Screen, summary: &Summary) {
    let rows: Vec<_> =
        summary.repositories.iter().filter(|row| !row.omissions().is_empty()).collect();
    let (shown, more) = wording::cut(&rows, REPOSITORIES_SHOWN);
    for row in shown {
        screen.line(&[(PLAIN, &row.repository)]);
        for omission in row.omissions() {
            screen.line(&[(YELLOW, &format!("  {omission}"))]);
        }
    }
    if let Some(more) = more {
        screen.line(&[(DIM, &more)]);
    }
    screen.gap();
}
