//! What a scan looked for and what it left out, folded under a line that names the first gap.

use maud::{Markup, html};
use smith_finding::{Gap, Standing, counted, truncated};
use smith_html::{Text, Tone, badge, notice};

use crate::notice::Notice;
use crate::report::{Criterion, Report};
use crate::wording::{self, ACCOUNT_HEADING};

/// A criterion with more gaps than this has them folded, so that the others stay in sight.
const GAPS_UNFOLDED: usize = 5;

/// About two lines on a phone.
const FIRST_GAP_CHARACTERS: usize = 100;

pub(super) fn section(report: &Report, caveats: &[Notice]) -> Markup {
    let gaps: Vec<_> = report.account.iter().flat_map(|entry| &entry.coverage.gaps).collect();
    let mut marks: Vec<_> = caveats.iter().map(|caveat| caveat.mark).collect();
    marks.dedup();
    // With no findings, or a failure, the account is what the reader came for.
    let is_open = report.findings.is_empty() || report.failed();
    html! {
        details #account .card.fold open[is_open] {
            summary {
                (first_gap(&gaps)) " "
                span.cluster { @for mark in marks { (badge(Tone::Warning, mark)) " " } }
            }
            .padded.stack {
                @for Notice { mark, text, .. } in caveats {
                    (notice(Tone::Warning, mark, Text(text)))
                }
                @if !gaps.is_empty() { h2 { (ACCOUNT_HEADING) } }
                ul.stack { @for entry in &report.account { (criterion(entry)) } }
                @for line in report.measures.iter().flat_map(wording::measured) {
                    p.aside { (line) }
                }
            }
        }
    }
}

fn first_gap(gaps: &[&Gap]) -> Markup {
    let Some((first, others)) = gaps.split_first() else {
        return html! { strong { (ACCOUNT_HEADING) } };
    };
    html! {
        span {
            strong.toned.(Tone::Warning) { "Not looked at:" } " "
            (Text(truncated(&first.to_string(), FIRST_GAP_CHARACTERS)))
            @if !others.is_empty() { ", and " (counted(others.len(), "more gap")) }
        }
    }
}

fn criterion(Criterion { statement, coverage, .. }: &Criterion) -> Markup {
    let symbol = match coverage.standing {
        Standing::Satisfied => "✓",
        Standing::Skipped => "–",
        Standing::Partial => "!",
        Standing::Outstanding => "✕",
    };
    let is_short = coverage.standing >= Standing::Partial;
    html! {
        li.criterion.(Tone::from(coverage.standing)) {
            span.symbol role="img" aria-label=(coverage.standing) { (symbol) }
            div {
                (Text(statement))
                p.aside.toned[is_short] { (Text(wording::answer(coverage))) }
                @for line in wording::languages(coverage) { p.aside { (Text(line)) } }
                @if !coverage.gaps.is_empty() {
                    details.aside open[coverage.gaps.len() <= GAPS_UNFOLDED] {
                        summary { (counted(coverage.gaps.len(), "gap")) }
                        ul.gaps { @for gap in &coverage.gaps { li { (Text(gap)) } } }
                    }
                }
            }
        }
    }
}
