//! The list of runs, and the page of one with its progress and reports.

use std::collections::HashMap;

use axum::http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Redirect};
use futures::TryStreamExt;
use maud::{Markup, html};
use smith_config::Scope;
use smith_finding::Standing;
use smith_html::{Text, Tone, badge, notice, prose, severity_tiles};
use smith_proto::event::Kind;
use smith_proto::{
    Coverage, Event, Format, GetReportRequest, Query, Run, RunRef, RunState, SeverityCounts,
    StepRecord, Triage, WatchRequest,
};
use tonic::Status;

use super::new_scan;
use crate::address;
use crate::layout::{self, Answer, Section};
use crate::parts::{
    self, AFTER, PAGE_SIZE, by_severity, card, count_cells, count_headings, duration, moment,
    repository_link,
};
use crate::visit::Visit;

/// The reports that a run's page offers, by the names of their files.
const REPORTS: [(&str, Format); 6] = [
    ("findings.html", Format::Html),
    ("findings.md", Format::Markdown),
    ("findings.json", Format::Json),
    ("findings.csv", Format::Csv),
    ("findings.sarif", Format::Sarif),
    ("result.md", Format::Result),
];

pub(crate) async fn list(visit: Visit) -> Answer {
    let key = visit.fields.get("key");
    let query = Query {
        repository_key: key.map(str::to_owned),
        limit: PAGE_SIZE,
        page_token: visit.fields.get(AFTER).map(str::to_owned),
        ..Query::default()
    };
    let list = visit.runs(query).await?;
    let is_live = list.runs.iter().any(|run| run.state() == RunState::Running);
    let content = html! {
        .spread {
            div { h1 { "Runs" } @if let Some(key) = key { p.aside { "Of " (repository_link(key)) } } }
            (new_scan::button(&visit))
        }
        .stack data-live=(is_live) {
            .card { (table(&list.runs)) }
            (parts::token_pager(&visit, list.next_page_token.as_deref()))
        }
    };
    layout::page(&visit, Section::Runs, "Runs", content)
}

pub(super) fn table(runs: &[Run]) -> Markup {
    if runs.is_empty() {
        return html! { p.empty { "There is no run." } };
    }
    html! {
        table.cards {
            thead {
                tr {
                    @for name in ["Repository", "Started", "State"] { th scope="col" { (name) } }
                    (count_headings())
                }
            }
            tbody {
                @for run in runs {
                    tr {
                        th scope="row" {
                            a href=(address::run(&run.run_id)) { (Text(parts::name_of(&run.repository))) }
                            @if !run.branch.is_empty() { " " code.aside { (Text(&run.branch)) } }
                        }
                        td { (moment(run.started_ms)) }
                        td data-label="State" { (state(run)) }
                        (count_cells(counts(run)))
                    }
                }
            }
        }
    }
}

fn counts(run: &Run) -> Option<SeverityCounts> {
    parts::known_counts(run.findings, run.state() == RunState::Succeeded)
}

fn state(run: &Run) -> Markup {
    let mut coverages = run.account.iter().flat_map(|criterion| &criterion.coverage);
    let is_partial = coverages.any(|coverage| standing(coverage) == Standing::Partial);
    match run.state() {
        RunState::Running | RunState::Unspecified => badge(Tone::Accent, "running"),
        RunState::Succeeded if is_partial => badge(Tone::Warning, "partial"),
        RunState::Succeeded => badge(Tone::Good, "succeeded"),
        RunState::Failed => badge(Tone::Danger, "failed"),
        RunState::Cancelled => badge(Tone::Neutral, "cancelled"),
    }
}

fn standing(coverage: &Coverage) -> Standing {
    coverage.standing().try_into().unwrap_or(Standing::Outstanding)
}

pub(crate) async fn page(visit: Visit) -> Answer {
    let run_id = visit.fields.required("id")?;
    let run = visit.orchestrator().get(RunRef { run_id: run_id.clone() }).await?.into_inner();
    let so_far = WatchRequest { run_id, after: 0, so_far: true };
    let events: Vec<Event> =
        visit.orchestrator().watch(so_far).await?.into_inner().try_collect().await?;
    let is_running = run.state() == RunState::Running;
    let name = parts::name_of(&run.repository);
    let content = html! {
        .stack data-live=(is_running) {
            .spread {
                div {
                    h1 { "Scan of " (Text(&name)) }
                    p.aside {
                        (state(&run)) " Started " (moment(run.started_ms))
                        @if !run.branch.is_empty() { " on " code { (Text(&run.branch)) } }
                        @if let Some(commit) = run.commit.get(..7) { " at " code { (Text(commit)) } }
                        @if !is_running { ", and took " (duration(run.duration_ms)) }
                        @if let Some(cost) = run.cost_usd.filter(|&cost| cost > 0.0) { " for $" (format!("{cost:.2}")) }
                        "."
                    }
                }
                @if is_running && visit.may_somewhere(Scope::Submit) {
                    form method="post" action="/run/cancel" {
                        (visit.form_fields())
                        input type="hidden" name="id" value=(run.run_id);
                        button { "Cancel the scan" }
                    }
                }
            }
            @if !is_running { (outcome(&run)) }
            @if run.copy_of.is_empty() { (steps(&run, &events)) }
        }
    };
    layout::page(&visit, Section::Runs, &format!("Scan of {name}"), content)
}

fn outcome(run: &Run) -> Markup {
    html! {
        @if !run.failure.is_empty() { (notice(Tone::Danger, "The scan failed", prose(&run.failure))) }
        @if !run.copy_of.is_empty() {
            (notice(Tone::Neutral, "Unchanged", html! {
                "A sweep checked " a href=(address::run(&run.copy_of)) { "an earlier scan" } " against new advisories."
            }))
        }
        @if let Some(counts) = counts(run) { (severity_tiles(by_severity(Some(counts)))) }
        .halves {
            section.card.padded.stack {
                h2 { "What this scan looked for" }
                @for criterion in &run.account {
                    @if let Some(coverage) = &criterion.coverage {
                        div {
                            p { (badge(standing(coverage).into(), standing(coverage))) " " (Text(&criterion.statement)) }
                            p.aside { (prose(&coverage.note)) }
                        }
                    }
                }
                @for gap in run.omissions.iter().flat_map(|omissions| &omissions.gaps) {
                    (notice(Tone::Warning, "Not looked at", prose(gap)))
                }
                @if run.triage() == Triage::NotTriaged { p.aside { "No model reviewed the findings." } }
            }
            section.card.padded.stack {
                h2 { "Reports" }
                .cluster {
                    @for (file, _) in REPORTS {
                        a.button href=(address::page("/run/report", &[("id", &run.run_id), ("file", file)])) { (file) }
                    }
                }
                @if let Some(key) = &run.repository_key {
                    p { "The record of " (repository_link(key)) " has what is open on its default branch today." }
                }
            }
        }
    }
}

fn steps(run: &Run, events: &[Event]) -> Markup {
    // A step that has only started has no coverage yet.
    let mut latest: HashMap<&str, &StepRecord> = HashMap::new();
    for event in events {
        if let Some(Kind::StepStarted(record) | Kind::StepFinished(record)) = &event.kind {
            latest.insert(&record.name, record);
        }
    }
    let is_running = run.state() == RunState::Running;
    let finished = latest.values().filter(|record| record.coverage.is_some()).count();
    html! {
        @if is_running { progress value=(finished) max=(run.steps.len()) aria-label="Steps that are done" {} }
        (card("Steps", None, html! {
            table.cards {
                tbody {
                    @for name in &run.steps {
                        @let record = latest.get(name.as_str());
                        tr {
                            th.name scope="row" { (Text(name)) }
                            @match record.and_then(|record| Some((record.coverage.as_ref()?, record.duration_ms))) {
                                Some((coverage, duration_ms)) => {
                                    td { (badge(standing(coverage).into(), standing(coverage))) " " (prose(&coverage.note)) }
                                    td.number.aside { (duration(duration_ms)) }
                                }
                                None if !is_running => { td.aside { "Not run" } td {} }
                                None if record.is_some() => { td { (badge(Tone::Accent, "running")) } td {} }
                                None => { td.aside { "Waiting" } td {} }
                            }
                        }
                    }
                }
            }
        }))
    }
}

/// A report is saved, and never shown as a page of the console.
pub(crate) async fn report(visit: Visit) -> Answer {
    let wanted = visit.fields.text("file");
    let known = REPORTS.into_iter().find(|(file, _)| *file == wanted);
    let (file, format) = known.ok_or_else(|| Status::not_found("there is no such report"))?;
    let request = GetReportRequest { run_id: visit.fields.required("id")?, format: format.into() };
    let parts = visit.orchestrator().get_report(request).await?.into_inner();
    let document: Vec<u8> = parts.map_ok(|part| part.data).try_concat().await?;
    let headers = [
        (CONTENT_TYPE, "application/octet-stream".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{file}\"")),
        (CONTENT_SECURITY_POLICY, "default-src 'none'; sandbox".to_owned()),
    ];
    Ok((headers, document).into_response())
}

pub(crate) async fn cancel(visit: Visit) -> Answer {
    let run_id = visit.fields.required("id")?;
    visit.orchestrator().cancel(RunRef { run_id: run_id.clone() }).await?;
    Ok(Redirect::to(&address::run(&run_id)).into_response())
}
