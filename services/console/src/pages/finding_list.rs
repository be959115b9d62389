//! A list of findings, with the form that dismisses or reopens several at once.

use maud::{Markup, html};
use smith_config::Scope;
use smith_finding::{Finding, counted, wording};
use smith_html::{Text, Tone, badge, prose, severity_label};
use smith_proto::{DismissedBy, FindingList, FindingState, Life, ListedFinding, Malformed};

use super::triage;
use crate::address;
use crate::parts::{day, owner_link, repository_link};
use crate::visit::Visit;

/// A finding of a record, with its parts checked.
pub(super) struct Shown<'a> {
    pub(super) listed: &'a ListedFinding,
    pub(super) finding: Finding,
    pub(super) life: &'a Life,
}

/// What a triager can do to a finding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Offer {
    Dismiss,
    Reopen,
}

impl<'a> Shown<'a> {
    pub(super) fn of(listed: &'a ListedFinding) -> Result<Self, Malformed> {
        let finding = listed.finding.clone().ok_or(Malformed("finding"))?.try_into()?;
        Ok(Self { listed, finding, life: listed.life.as_ref().ok_or(Malformed("life"))? })
    }

    /// A dismissal in the repository or in policy can only be withdrawn there.
    pub(super) fn offer(&self, visit: &Visit) -> Option<Offer> {
        if !visit.may(Scope::Triage, &self.listed.repository_key) {
            return None;
        }
        match (self.life.state(), &self.life.dismissal) {
            (FindingState::Open, _) => Some(Offer::Dismiss),
            (_, Some(note)) if note.by() == DismissedBy::Server => Some(Offer::Reopen),
            _ => None,
        }
    }

    /// Its state, unless it is open and has no deadline.
    pub(super) fn state_badge(&self) -> Markup {
        match (self.life.state(), &self.listed.due) {
            (FindingState::Fixed, _) => badge(Tone::Good, "fixed"),
            (FindingState::Dismissed, _) => badge(Tone::Neutral, "dismissed"),
            (_, Some(due)) if self.listed.is_overdue => {
                badge(Tone::Danger, format!("overdue since {due}"))
            }
            (_, Some(due)) => badge(Tone::Neutral, format!("due {due}")),
            (_, None) => Markup::default(),
        }
    }

    pub(super) fn form_value(&self) -> String {
        triage::form_value(&self.listed.repository_key, self.life.number)
    }
}

/// `see_all` is the address of the whole list, where this is only its start.
pub(super) fn render(
    visit: &Visit,
    list: &FindingList,
    see_all: Option<String>,
) -> Result<Markup, Malformed> {
    let rows = list.findings.iter().map(Shown::of).collect::<Result<Vec<_>, _>>()?;
    let offers: Vec<_> = rows.iter().filter_map(|row| row.offer(visit)).collect();
    let count = match list.total {
        Some(total) => counted(total as usize, "finding"),
        None if list.next_page_token.is_some() => format!("More than {} findings", rows.len()),
        None => format!("The last {}", counted(rows.len(), "finding")),
    };
    Ok(html! {
        form.stack method="post" action="/dismiss" {
            (visit.form_fields())
            section.card {
                .spread {
                    h2 { (count) }
                    .cluster {
                        @if !offers.is_empty() {
                            label.tick hidden { input type="checkbox" data-select-all; "Select this page" }
                        }
                        @if let Some(address) = see_all { a href=(address) { "Filter and see all" } }
                    }
                }
                @if rows.is_empty() && list.incomplete > 0 {
                    p.empty { "There may be some in what was not scanned." }
                }
                @for row in &rows { (line(visit, row)) }
            }
            @if !offers.is_empty() { (bulk_controls(&offers)) }
        }
    })
}

fn line(visit: &Visit, row: &Shown<'_>) -> Markup {
    let Shown { listed, finding, life } = row;
    let place = wording::place(finding);
    html! {
        .listed {
            @if row.offer(visit).is_some() {
                input type="checkbox" name="finding" value=(row.form_value())
                    aria-label=(Text(format!("Select {} at {place}", finding.title)));
            }
            (severity_label(finding.severity))
            div {
                a.title.quiet href=(address::finding(&listed.repository_key, life.number)) {
                    (prose(&finding.title))
                }
                @if finding.is_refuted() { " " (badge(Tone::Good, "refuted")) }
                p.aside {
                    span { (repository_link(&listed.repository_key)) }
                    code { (Text(place)) }
                    @for owner in &life.owners { span { (owner_link(owner)) } }
                    span { "first seen " (day(life.first_seen_ms)) }
                }
            }
            .cluster { (row.state_badge()) }
        }
    }
}

fn bulk_controls(offers: &[Offer]) -> Markup {
    html! {
        .bulk.card.padded.filters {
            strong.tick data-selected aria-live="polite" {}
            @if offers.contains(&Offer::Dismiss) {
                (triage::reason_and_expiry())
                button.primary { "Dismiss" }
            }
            @if offers.contains(&Offer::Reopen) {
                button formaction="/reopen" formnovalidate { "Reopen" }
            }
        }
    }
}
