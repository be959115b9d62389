//! The review's account of itself.

use smith_agent::Halt;
use smith_finding::{Coverage, Gap, Standing, counted, printable};
use smith_proto::MappedFile;

use crate::area::Plan;
use crate::outcome::Outcome;

const UNREAD_NAMED: usize = 20;

/// What was reviewed, out of what, and what was not.
///
/// A master with the whole repository before it chooses what to read: once it has met `read_floor`,
/// the note names what it passed over. An area's files are assigned, so each unread one is a gap.
pub(crate) fn coverage(plan: &Plan<'_>, outcome: &Outcome, read_floor: usize) -> Coverage {
    let (read, unread): (Vec<_>, Vec<_>) =
        plan.files().partition(|file| outcome.read.contains(&file.path));
    let mut note = format!(
        "reviewed {} of {} and {} of {}",
        read.len(),
        counted(read.len() + unread.len(), "source file"),
        entry_points(&read),
        counted(entry_points(&read) + entry_points(&unread), "entry point"),
    );
    if plan.is_divided() {
        note += &format!(" in {}", counted(plan.areas.len(), "area"));
    }
    if !plan.set_aside.is_empty() {
        note += &format!("; {} set aside", counted(plan.set_aside.len(), "test or vendored file"));
    }

    let mut gaps = Vec::new();
    if plan.is_divided() || outcome.read.len() < read_floor {
        gaps.extend(unread.iter().map(|file| unread_file(file)));
    } else if !unread.is_empty() {
        let named: Vec<_> =
            unread.iter().take(UNREAD_NAMED).map(|file| printable(&file.path)).collect();
        note += &format!("; not read: {}", named.join(", "));
        if unread.len() > named.len() {
            note += &format!(" and {} more", unread.len() - named.len());
        }
    }
    with_faults(note, gaps, outcome)
}

/// The coverage of a review that left `unread` out, given all that went wrong in it.
pub(crate) fn with_faults(mut note: String, unread: Vec<Gap>, outcome: &Outcome) -> Coverage {
    if !outcome.answered
        && let Some(cause) = outcome.halts.first()
    {
        return Coverage { gaps: outcome.gaps.clone(), ..Coverage::outstanding(cause.to_string()) };
    }
    if outcome.recovered {
        note += "; the triage was recovered from a truncated answer";
    }
    let gaps = [outcome.gaps.clone(), unread].concat();
    let mut coverage = Halt::coverage(note, gaps, &outcome.halts);
    if outcome.unanswered > 0 && coverage.standing != Standing::Outstanding {
        let parts = counted(outcome.unanswered, "part");
        coverage = Coverage::outstanding(format!("no findings list for {parts} of the review"))
            .and(coverage);
    }
    coverage
}

fn entry_points(files: &[&MappedFile]) -> usize {
    files.iter().map(|file| file.entry_points.len()).sum()
}

fn unread_file(file: &MappedFile) -> Gap {
    match file.entry_points.len() {
        0 => Gap::new(&file.path, "not read"),
        count => Gap::new(&file.path, format!("not read, with {}", counted(count, "entry point"))),
    }
}
