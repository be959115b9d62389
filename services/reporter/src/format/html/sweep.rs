//! `sweep.html`: what was not scanned, the repositories from worst to best, and their worst findings.

use std::cmp::Reverse;

use maud::{Markup, html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use smith_finding::{counted, printable};
use smith_html::{Text, Tone, badge, notice, severity_tiles};
use smith_proto::SweepOutcome;

use super::list::{self, Entry, Group};
use super::{document, masthead, minute};
use crate::fleet::summary::{Row, Summary, outcome_name};
use crate::report::WORST_FIRST;
use crate::wording;

/// The rest of each list is folded, so that the findings are never far down the page.
const FAILURES_UNFOLDED: usize = 3;
const RANKS_UNFOLDED: usize = 10;

/// A browser is slow to open a page with many more.
const MAX_FINDINGS: usize = 2000;

pub(crate) fn render(summary: &Summary) -> String {
    let mut ranking = summary.ranking();
    // These have no counts to rank, and stand among the failures.
    ranking.retain(|row| row.counts.is_some() || !row.outcome.is_failure());
    let facts = [
        ("State", summary.state.clone()),
        ("Started", minute(summary.started)),
        ("Took", wording::duration(summary.duration_ms)),
    ];
    let body = html! {
        (masthead("Sweep", html! { (Text(&summary.subject)) }, &facts))
        main.stack {
            (totals(summary))
            (failures(summary))
            (ranking_section(&ranking))
            (findings(summary, &ranking))
        }
    };
    document(&format!("Sweep of {}", summary.subject), &summary.sweep_id, body)
}

fn totals(summary: &Summary) -> Markup {
    let scanned = summary.count(|row| row.counts.is_some());
    let counts = summary.counts.by_severity().map(|(severity, count)| (severity, count.into()));
    html! {
        section #totals .card.padded {
            div {
                h2 {
                    @if scanned == 0 {
                        "No repository was scanned"
                    } @else {
                        "Found " (counted(summary.counts.total(), "issue"))
                    }
                }
                p { (summary.tally()) }
                @for remark in summary.remarks() { p.aside { (Text(remark)) } }
            }
            @if scanned > 0 { (severity_tiles(counts)) }
            @if !summary.failure.is_empty() {
                (notice(Tone::Danger, "SWEEP FAILED", Text(&summary.failure)))
            }
        }
    }
}

fn failures(summary: &Summary) -> Markup {
    let rows: Vec<_> = summary.repositories.iter().filter(|row| row.outcome.is_failure()).collect();
    if rows.is_empty() {
        return Markup::default();
    }
    let (first, rest) = rows.split_at(rows.len().min(FAILURES_UNFOLDED));
    html! {
        section #failures {
            h2 { "Failed or not scanned" }
            .card.rows {
                (failure_list(first))
                @if !rest.is_empty() { (more_repositories(rest.len(), failure_list(rest))) }
            }
        }
    }
}

fn failure_list(rows: &[&Row]) -> Markup {
    html! {
        ul.rows {
            @for row in rows {
                li.failure {
                    span.title { (Text(&row.repository)) } " " (outcome(row))
                    p.aside { (Text(&row.reason)) }
                }
            }
        }
    }
}

fn more_repositories(count: usize, content: Markup) -> Markup {
    html! { details.fold { summary { (counted(count, "more repository")) } (content) } }
}

fn ranking_section(rows: &[&Row]) -> Markup {
    if rows.is_empty() {
        return Markup::default();
    }
    let (first, rest) = rows.split_at(rows.len().min(RANKS_UNFOLDED));
    html! {
        section #ranking {
            h2 { "Repositories, worst first" }
            .card.rows {
                (ranking_table(1, first))
                @if !rest.is_empty() {
                    (more_repositories(rest.len(), ranking_table(first.len() + 1, rest)))
                }
            }
        }
    }
}

fn ranking_table(first_rank: usize, rows: &[&Row]) -> Markup {
    html! {
        table.cards {
            thead {
                tr {
                    th scope="col" { "Repository" }
                    @for severity in WORST_FIRST { th.number scope="col" { (severity) } }
                }
            }
            tbody { @for (rank, row) in (first_rank..).zip(rows) { (ranked(rank, row)) } }
        }
    }
}

fn ranked(rank: usize, row: &Row) -> Markup {
    html! {
        tr {
            td.ranked {
                span.rank.aside { (rank) } " "
                @if row.worst_findings.is_empty() {
                    span.title { (Text(&row.repository)) }
                } @else {
                    a.title href=(link_to_findings(row)) { (Text(&row.repository)) }
                }
                @if row.outcome != SweepOutcome::Complete { " " (outcome(row)) }
                @if row.unchanged { " " (badge(Tone::Neutral, "unchanged")) }
                (left_out(row))
            }
            @for (severity, count) in row.counts.unwrap_or_default().by_severity() {
                td.number data-label=(severity) {
                    @match (row.counts, count) {
                        (None, _) => span.aside { "–" },
                        (_, 0) => span.aside { "0" },
                        _ => b.toned.(Tone::from(severity)) { (count) },
                    }
                }
            }
        }
    }
}

/// The address of this page with its findings filtered to those of `row`.
fn link_to_findings(row: &Row) -> String {
    // The filter's choices are the names as they are shown.
    let name = printable(&row.repository);
    format!("#repository={}", utf8_percent_encode(&name, NON_ALPHANUMERIC))
}

fn outcome(row: &Row) -> Markup {
    let tone = match row.outcome {
        SweepOutcome::Complete => Tone::Good,
        SweepOutcome::Partial => Tone::Warning,
        SweepOutcome::Empty => Tone::Neutral,
        SweepOutcome::Failed | SweepOutcome::NotScanned | SweepOutcome::Unspecified => Tone::Danger,
    };
    badge(tone, outcome_name(row.outcome))
}

/// What a repository's counts do not show.
fn left_out(row: &Row) -> Markup {
    html! {
        @match row.gaps.as_slice() {
            // A sweep by release 0.3.0 or earlier kept only the reason.
            [] => { @if !row.reason.is_empty() { p.aside { (Text(&row.reason)) } } },
            [only] => p.aside { "Not looked at: " (Text(only)) },
            [first, others @ ..] => details.aside {
                summary { "Not looked at: " (Text(first)) }
                ul.gaps { @for gap in others { li { (Text(gap)) } } }
            },
        }
        @for omission in row.omissions() { p.aside { (Text(omission)) } }
        @if !row.dismissals.is_empty() {
            details.aside {
                summary { "Reasons for the dismissals" }
                ul.gaps { @for dismissal in &row.dismissals { li { (Text(dismissal)) } } }
            }
        }
    }
}

fn findings(summary: &Summary, ranking: &[&Row]) -> Markup {
    let mut entries = Vec::new();
    for (rank, row) in (1_usize..).zip(ranking) {
        for finding in &row.worst_findings {
            // Two repositories that hold the same file have the same fingerprints.
            let id = format!("{rank}-{}", finding.fingerprint);
            entries.push(Entry { finding, id, repository: Some(&row.repository) });
        }
    }
    // The sort is stable, so the findings of one severity stay in the order of the ranking.
    entries.sort_by_key(|entry| Reverse(entry.finding.severity));
    entries.truncate(MAX_FINDINGS);

    let total = summary.counts.total();
    let introduction = html! {
        h2 { "Worst findings" }
        @if entries.len() < total {
            p.aside {
                "These are the worst of each repository: " (entries.len()) " of " (total) ". "
                code { "agent-smith findings" } " lists the others."
            }
        }
    };
    list::section(introduction, &[Group { heading: None, entries }])
}
