//! Small parts that several pages have.

use jiff::Timestamp;
use maud::{Markup, html};
use smith_config::RepositoryKey;
use smith_finding::Severity;
use smith_html::{Text, Tone};
use smith_proto::SeverityCounts;
use tonic::Status;

use crate::address;
use crate::visit::Visit;

/// How many rows a page of a list has.
pub(crate) const PAGE_SIZE: u32 = 50;

/// The fields that say where in a list a page is.
pub(crate) const AFTER: &str = "after";
const PAGE: &str = "page";

fn time(milliseconds: i64, format: &str) -> Markup {
    let moment = Timestamp::from_millisecond(milliseconds).unwrap_or_default();
    html! { time datetime=(moment) { (moment.strftime(format)) } }
}

pub(crate) fn day(milliseconds: i64) -> Markup {
    time(milliseconds, "%Y-%m-%d")
}

pub(crate) fn moment(milliseconds: i64) -> Markup {
    time(milliseconds, "%Y-%m-%d %H:%M UTC")
}

/// Such as `0.4 s` or `12 min`.
pub(crate) fn duration(milliseconds: u64) -> String {
    match milliseconds {
        0..1000 => format!("{milliseconds} ms"),
        1000..120_000 => format!("{:.1} s", milliseconds as f64 / 1000.0),
        _ => format!("{} min", milliseconds / 60_000),
    }
}

/// A repository's key without its host, which is the same for most of a fleet.
pub(crate) fn short_name(key: &str) -> &str {
    match key.split_once('/') {
        Some((host, path)) if !host.is_empty() => path,
        _ => key,
    }
}

/// The same of a repository's URL, folder or name.
pub(crate) fn name_of(address: &str) -> String {
    let key = RepositoryKey::of(address);
    if key.as_str() == address { key.into() } else { short_name(key.as_str()).to_owned() }
}

pub(crate) fn repository_link(key: &str) -> Markup {
    html! { a.quiet href=(address::repository(key)) title=(Text(key)) { (Text(short_name(key))) } }
}

pub(crate) fn owner_link(owner: &str) -> Markup {
    html! { a.quiet href=(address::page("/findings", &[("owner", owner)])) { (Text(owner)) } }
}

/// The count of each severity, worst first.
pub(crate) fn by_severity(counts: Option<SeverityCounts>) -> [(Severity, u64); 5] {
    let SeverityCounts { critical, high, medium, low, info } = counts.unwrap_or_default();
    [
        (Severity::Critical, critical.into()),
        (Severity::High, high.into()),
        (Severity::Medium, medium.into()),
        (Severity::Low, low.into()),
        (Severity::Info, info.into()),
    ]
}

/// A scan that failed has no counts to show, unless it found something on the way.
pub(crate) fn known_counts(
    counts: Option<SeverityCounts>,
    has_succeeded: bool,
) -> Option<SeverityCounts> {
    counts.filter(|&counts| has_succeeded || counts != SeverityCounts::default())
}

const COUNT_COLUMNS: [&str; 4] = ["Critical", "High", "Medium", "Low"];

/// The headings of [`count_cells`].
pub(crate) fn count_headings() -> Markup {
    html! { @for name in COUNT_COLUMNS { th.number scope="col" { (name) } } }
}

pub(crate) fn count_cells(counts: Option<SeverityCounts>) -> Markup {
    html! {
        @for (name, (severity, count)) in COUNT_COLUMNS.into_iter().zip(by_severity(counts)) {
            // Counts that are not known must not look like none.
            @if counts.is_some() { (count_cell(name, severity.into(), count)) } @else { td {} }
        }
    }
}

pub(crate) fn count_cell(name: &str, tone: Tone, count: u64) -> Markup {
    html! {
        td.number data-label=(name) {
            @if count == 0 { span.aside { "0" } } @else { span.toned.(tone) { (count) } }
        }
    }
}

/// A card with a heading, perhaps a link beside it, and `content` below.
pub(crate) fn card(heading: &str, more: Option<(&str, String)>, content: Markup) -> Markup {
    html! {
        section.card {
            .spread {
                h2 { (heading) }
                @if let Some((text, address)) = more { a href=(address) { (text) } }
            }
            (content)
        }
    }
}

/// A text box of a form that filters this page.
pub(crate) fn filter_box(visit: &Visit, label: &str, name: &str, example: &str) -> Markup {
    html! {
        label.field {
            (label)
            input name=(name) value=(visit.fields.text(name)) placeholder=(example);
        }
    }
}

/// A choice among values, each with its label.
pub(crate) fn filter_choice(
    visit: &Visit,
    label: &str,
    name: &str,
    options: &[(&str, &str)],
) -> Markup {
    let chosen = visit.fields.text(name);
    html! {
        label.field {
            (label)
            select name=(name) {
                @for (value, text) in options {
                    option value=(value) selected[chosen.eq_ignore_ascii_case(value)] { (text) }
                }
            }
        }
    }
}

/// The links under a list whose pages have tokens.
pub(crate) fn token_pager(visit: &Visit, next_token: Option<&str>) -> Markup {
    let first = visit.fields.get(AFTER).map(|_| visit.query().without(AFTER).at(&visit.path));
    let next = next_token.map(|token| visit.query().with(AFTER, token).at(&visit.path));
    pager("First page", first, next)
}

/// How many rows come before this page of a list with numbered pages.
pub(crate) fn offset(visit: &Visit) -> Result<u32, Status> {
    let page: u32 = visit.fields.parsed(PAGE)?.unwrap_or(1);
    Ok(page.saturating_sub(1).saturating_mul(PAGE_SIZE))
}

/// The links under a list with numbered pages.
pub(crate) fn numbered_pager(visit: &Visit, offset: u32, has_more: bool) -> Markup {
    let page = offset / PAGE_SIZE + 1;
    let previous = (page > 1).then(|| visit.query().with(PAGE, page - 1).at(&visit.path));
    let next = has_more.then(|| visit.query().with(PAGE, page + 1).at(&visit.path));
    pager("Previous page", previous, next)
}

fn pager(back_label: &str, back: Option<String>, next: Option<String>) -> Markup {
    html! {
        @if back.is_some() || next.is_some() {
            nav.cluster aria-label="Pages" {
                @if let Some(address) = back { a.button href=(address) { (back_label) } }
                @if let Some(address) = next { a.button href=(address) rel="next" { "Next page" } }
            }
        }
    }
}
