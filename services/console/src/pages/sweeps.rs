//! The list of sweeps, and the page of one with its progress.

use axum::response::{IntoResponse, Redirect};
use maud::{Markup, html};
use smith_config::Scope;
use smith_html::{Text, Tone, badge, notice, prose};
use smith_proto::{
    ListSweepsRequest, ListSweptRequest, Malformed, Sweep, SweepOutcome, SweepRef, SweepState,
    SweptRepository,
};

use super::new_scan;
use crate::address;
use crate::layout::{self, Answer, Section};
use crate::parts::{self, PAGE_SIZE, card, count_cells, count_headings, duration, moment};
use crate::visit::Visit;

pub(crate) async fn list(visit: Visit) -> Answer {
    let sweeps = visit.fleet().list_sweeps(ListSweepsRequest {}).await?.into_inner().sweeps;
    let content = html! {
        .spread { h1 { "Sweeps" } (new_scan::button(&visit)) }
        .card data-live=(sweeps.iter().any(is_under_way)) {
            @if sweeps.is_empty() {
                p.empty { "There is no sweep." }
            } @else {
                table.cards {
                    thead { tr { @for name in ["Of", "Starts", "State", "Progress"] { th scope="col" { (name) } } } }
                    tbody {
                        @for sweep in &sweeps {
                            tr {
                                th scope="row" { a href=(address::sweep(&sweep.sweep_id)) { (Text(&sweep.subject)) } }
                                td data-label="Starts" { (moment(sweep.start_ms)) (schedule(sweep)) }
                                td data-label="State" { (state(sweep)) }
                                td { (progress(sweep)) }
                            }
                        }
                    }
                }
            }
        }
    };
    layout::page(&visit, Section::Sweeps, "Sweeps", content)
}

pub(crate) async fn page(visit: Visit) -> Answer {
    let offset = parts::offset(&visit)?;
    let request =
        ListSweptRequest { sweep_id: visit.fields.required("id")?, limit: PAGE_SIZE, offset };
    let list = visit.fleet().list_swept(request).await?.into_inner();
    let sweep = list.sweep.as_ref().ok_or(Malformed("sweep"))?;
    let title = format!("Sweep of {}", sweep.subject);
    let content = html! {
        .stack data-live=(is_under_way(sweep)) {
            .spread {
                div {
                    h1 { (Text(&title)) }
                    p.aside {
                        (state(sweep)) " " (moment(sweep.start_ms)) (schedule(sweep))
                        @if sweep.has_ended() { ". It took " (duration(sweep.duration_ms)) }
                        "."
                        @if !sweep.next_sweep_id.is_empty() {
                            " " a href=(address::sweep(&sweep.next_sweep_id)) { "See the next one" }
                        }
                    }
                }
                @if !sweep.has_ended() && visit.may_everywhere(Scope::Submit) {
                    form method="post" action="/sweep/cancel" {
                        (visit.form_fields())
                        input type="hidden" name="id" value=(sweep.sweep_id);
                        button { @if sweep.every_seconds > 0 { "Cancel it and its schedule" } @else { "Cancel the sweep" } }
                    }
                }
            }
            @if !sweep.failure.is_empty() { (notice(Tone::Danger, "The sweep failed", prose(&sweep.failure))) }
            @if !sweep.checks_left_out.is_empty() {
                (notice(Tone::Warning, "Checks left out", Text(sweep.checks_left_out.join(", "))))
            }
            @if sweep.repositories > 0 {
                @if !sweep.has_ended() {
                    progress value=(sweep.ended) max=(sweep.repositories) aria-label="Repositories that are done" {}
                }
                (card(&progress(sweep), None, outcomes(&list.repositories)))
                (parts::numbered_pager(&visit, offset, list.has_more))
            }
        }
    };
    layout::page(&visit, Section::Sweeps, &title, content)
}

pub(crate) async fn cancel(visit: Visit) -> Answer {
    let request = SweepRef { sweep_id: visit.fields.required("id")? };
    let sweep = visit.fleet().cancel_sweep(request).await?.into_inner();
    Ok(Redirect::to(&address::sweep(&sweep.sweep_id)).into_response())
}

/// A sweep that waits for a later time needs no watching.
fn is_under_way(sweep: &Sweep) -> bool {
    !sweep.has_ended() && sweep.start_ms <= jiff::Timestamp::now().as_millisecond()
}

fn state(sweep: &Sweep) -> Markup {
    match sweep.state() {
        SweepState::Waiting | SweepState::Unspecified => badge(Tone::Neutral, "waiting"),
        SweepState::Running => badge(Tone::Accent, "running"),
        SweepState::Finished if sweep.failed > 0 => badge(Tone::Warning, "finished"),
        SweepState::Finished => badge(Tone::Good, "finished"),
        SweepState::Failed => badge(Tone::Danger, "failed"),
        SweepState::Cancelled => badge(Tone::Neutral, "cancelled"),
    }
}

fn schedule(sweep: &Sweep) -> String {
    match sweep.every_seconds {
        0 => String::new(),
        seconds => format!(", every {:#}", jiff::SignedDuration::from_secs(seconds as i64)),
    }
}

fn progress(Sweep { repositories, ended, failed, .. }: &Sweep) -> String {
    match (repositories, failed) {
        (0, _) => String::new(),
        (_, 0) => format!("{ended} of {repositories} done"),
        _ => format!("{ended} of {repositories} done, {failed} failed or not scanned"),
    }
}

fn outcomes(repositories: &[SweptRepository]) -> Markup {
    html! {
        @if !repositories.is_empty() {
            table.cards {
                thead { tr { th scope="col" { "Repository" } th scope="col" { "Outcome" } (count_headings()) } }
                tbody { @for swept in repositories { (outcome_row(swept)) } }
            }
        }
    }
}

fn outcome_row(swept: &SweptRepository) -> Markup {
    let (tone, outcome) = match swept.outcome() {
        SweepOutcome::Failed | SweepOutcome::Unspecified => (Tone::Danger, "failed"),
        SweepOutcome::NotScanned => (Tone::Danger, "not scanned"),
        SweepOutcome::Partial => (Tone::Warning, "partial"),
        SweepOutcome::Complete => (Tone::Good, "complete"),
        SweepOutcome::Empty => (Tone::Neutral, "empty"),
    };
    let name = Text(parts::name_of(&swept.repository));
    html! {
        tr {
            th.name scope="row" {
                @if swept.run_id.is_empty() { (name) } @else { a href=(address::run(&swept.run_id)) { (name) } }
            }
            td {
                (badge(tone, outcome))
                @if swept.unchanged { " " (badge(Tone::Neutral, "unchanged")) }
                " " span.aside { (prose(&swept.reason)) }
            }
            (count_cells(parts::known_counts(swept.findings, !swept.outcome().is_failure())))
        }
    }
}
