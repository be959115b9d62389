//! `findings.html`. It leads with what the scan found, and folds what qualifies that into one line.

use maud::{Markup, html};
use smith_finding::{Snapshot, counted};
use smith_html::{
    Series, Text, Tone, badge, chart, finding_heading, notice, prose, severity_tiles,
};

use super::list::{self, Entry, Group};
use super::{account, document, masthead, minute};
use crate::notice::{Level, Mark, Notice, notices};
use crate::report::{Dismissed, Report, WORST_FIRST};
use crate::snapshot::{BANDS, bands, latest};
use crate::wording;

const SCANS_SHOWN: usize = 24;
const BAND_NAMES: [&str; 4] = ["Critical", "High", "Medium", "Low and info"];

pub(crate) fn render(report: &Report) -> String {
    let (urgent, caveats): (Vec<_>, Vec<_>) = notices(report).into_iter().partition(is_urgent);
    let body = html! {
        (header(report))
        main.stack {
            (totals(report, &urgent))
            (account::section(report, &caveats))
            // The reader of a change's report came for the change, not for the history.
            @if report.scan.baseline.is_none() { (trend(report)) }
            (link_answers(report))
            (findings(report))
            @if report.scan.baseline.is_some() { (trend(report)) }
            (dismissed(&report.dismissed))
        }
    };
    let title = format!("Security review {}", wording::subject(&report.scan));
    document(&title, &report.scan.run_id, body)
}

/// Whether the reader has to act on it, so that it must not be folded away.
fn is_urgent(notice: &Notice) -> bool {
    notice.level == Level::Error || notice.mark == Mark::ToPass
}

fn header(report: &Report) -> Markup {
    let scan = &report.scan;
    let mut names = scan.repository.rsplit(['/', '\\']);
    let name = names.find(|name| !name.is_empty()).unwrap_or_default();
    let tone = if report.failed() {
        Tone::Danger
    } else if report.is_partial() {
        Tone::Warning
    } else {
        Tone::Good
    };
    let heading = html! { (Text(name)) " " (badge(tone, format!("Scan {}", report.outcome()))) };
    let facts = [
        ("Source", scan.repository.clone()),
        ("Branch", scan.branch.clone()),
        ("Commit", scan.commit.chars().take(12).collect()),
        ("Ticket", scan.ticket.clone()),
        ("Started", minute(scan.started)),
        ("Took", wording::duration(scan.duration_ms)),
    ];
    masthead("Security Review", heading, &facts)
}

/// What the change added or, with no baseline, all that the scan found.
fn totals(report: &Report, urgent: &[Notice]) -> Markup {
    let (new, _) = report.new_and_existing();
    let headline = match (&report.scan.baseline, new.len()) {
        // No count may stand for a result that the scan did not reach.
        (_, 0) if report.failed() => "The scan failed, so findings may be missing".to_owned(),
        (Some(_), 0) => "No new findings in this change".to_owned(),
        (Some(_), count) => format!("This change adds {}", counted(count, "finding")),
        (None, count) => format!("Found {}", counted(count, "issue")),
    };
    let counts = WORST_FIRST.map(|severity| {
        (severity, new.iter().filter(|finding| finding.severity == severity).count() as u64)
    });
    html! {
        section #totals .card.padded {
            div {
                h2 { (headline) }
                @for tally in wording::tallies_of_this_scan(report) { p.aside { (Text(tally)) } }
                @if !report.usage.is_empty() { p.aside { (wording::cost(report)) } }
            }
            @if !new.is_empty() { (severity_tiles(counts)) }
            @for Notice { level, mark, text } in urgent {
                @if *level == Level::Error {
                    (notice(Tone::Danger, mark, Text(text)))
                } @else {
                    details.advice { summary { (mark) } p { (prose(text)) } }
                }
            }
        }
    }
}

/// The chart of recent scans, folded. One scan alone has no trend.
fn trend(report: &Report) -> Markup {
    let shown = latest(&report.series, SCANS_SHOWN);
    if shown.len() < 2 {
        return Markup::default();
    }
    let periods: Vec<_> = shown.iter().map(period).collect();
    let mut series = Vec::new();
    for (band, (name, severity)) in BAND_NAMES.into_iter().zip(BANDS).enumerate() {
        let counts = shown.iter().map(|snapshot| bands(snapshot)[band]).collect();
        series.push(Series { name, tone: severity.into(), counts });
    }
    let churn = report.trend.as_ref().and_then(|trend| trend.churn);
    html! {
        details #trend .card.fold {
            summary {
                strong { "Trend" } " "
                @if let Some(churn) = churn { span.aside { (wording::churn(churn)) } }
            }
            .padded { (chart("Raw findings by scan", &periods, &series)) }
        }
    }
}

fn period(snapshot: &Snapshot) -> String {
    match snapshot.branch.as_str() {
        "" => wording::day(snapshot.date),
        branch => format!("{} on {branch}", wording::day(snapshot.date)),
    }
}

/// What the script may say about a link to a finding that is not in the list.
fn link_answers(report: &Report) -> Markup {
    let fixed = report.trend.iter().flat_map(|trend| &trend.fixed);
    let fixed: Vec<_> = fixed.map(ToString::to_string).collect();
    let missing = if report.failed() || report.is_partial() {
        "It may have been fixed, or be in a part that this scan did not look at."
    } else {
        "It may have been fixed, left out by this scan's settings, or found in another repository."
    };
    html! {
        #link-answers role="status" {
            #link-fixed hidden data-fingerprints=(fixed.join(" ")) {
                (notice(Tone::Good, "Fixed", "The previous scan reported the finding that this \
                    link names, and this scan no longer finds it."))
            }
            #link-dismissed hidden {
                (notice(Tone::Neutral, "Dismissed", "The finding that this link names was \
                    dismissed, for the reason below."))
            }
            #link-moved hidden {
                (notice(Tone::Accent, "Moved", "The finding that this link names is no longer at \
                    its place. The one below is the same problem at another."))
            }
            #link-missing hidden {
                (notice(Tone::Warning, "Not in this report", html! {
                    "This scan has no finding with the fingerprint in this link. " (missing)
                }))
            }
        }
    }
}

fn findings(report: &Report) -> Markup {
    let (new, existing) = report.new_and_existing();
    let new_heading = report.scan.baseline.as_ref().map(|_| "New in this change");
    let groups = [(new_heading, new), (Some("Already in the baseline"), existing)];
    let groups = groups.map(|(heading, findings)| Group {
        heading,
        entries: findings.into_iter().map(Entry::of_scan).collect(),
    });
    list::section(html! { h2.unseen { "Findings" } }, &groups)
}

/// The findings that were left out, each with who dismissed it and why.
fn dismissed(dismissed: &[Dismissed]) -> Markup {
    if dismissed.is_empty() {
        return Markup::default();
    }
    html! {
        details #dismissed .card.fold {
            summary { strong { "Dismissed (" (dismissed.len()) ")" } }
            ul.rows {
                @for Dismissed { by, reason, finding } in dismissed {
                    li.dismissal id=(finding.fingerprint) data-also=[list::other_ids(finding)] {
                        .heading { (finding_heading(finding)) }
                        p.aside { "Dismissed by " (by) ": " (Text(reason)) }
                    }
                }
            }
        }
    }
}
