//! The list of repositories, and the page of one.

use maud::{Markup, html};
use smith_config::Scope;
use smith_html::{Text, Tone, badge, notice, prose, web_address};
use smith_proto::{OverviewRequest, Query, Repository, RepositoryQuery, RepositoryView};
use tonic::Status;

use super::{finding_list, overview, runs, standing};
use crate::address::{self, Fields};
use crate::layout::{self, Answer, Section};
use crate::parts::{
    self, PAGE_SIZE, card, count_cell, count_cells, count_headings, day, moment, repository_link,
    short_name,
};
use crate::visit::Visit;

const FINDINGS_SHOWN: u32 = 20;
const RUNS_SHOWN: u32 = 5;

const VIEWS: [(&str, &str); 3] = [
    ("", "All, worst first"),
    ("incomplete", "Not scanned in full"),
    ("stale", "Not scanned for 30 days"),
];

pub(crate) async fn list(visit: Visit) -> Answer {
    let view = match visit.fields.get("view") {
        Some("incomplete") => RepositoryView::Incomplete,
        Some("stale") => RepositoryView::Stale,
        _ => RepositoryView::Unspecified,
    };
    let offset = parts::offset(&visit)?;
    let query = RepositoryQuery {
        repository: visit.fields.text("repository"),
        repository_key: None,
        view: view.into(),
        limit: PAGE_SIZE,
        offset,
    };
    let list = visit.repositories(query).await?;
    let content = html! {
        h1 { "Repositories" }
        form.card.padded.filters {
            (parts::filter_box(&visit, "Name", "repository", "acme/pay-*"))
            (parts::filter_choice(&visit, "Show", "view", &VIEWS))
            button.primary { "Filter" }
        }
        .card {
            @if list.repositories.is_empty() { p.empty { "No repository matches." } }
            @else if view == RepositoryView::Incomplete { (overview::shortfalls(&list.repositories)) }
            @else { (table(&list.repositories, true)) }
        }
        (parts::numbered_pager(&visit, offset, list.has_more))
    };
    layout::page(&visit, Section::Repositories, "Repositories", content)
}

pub(crate) async fn page(visit: Visit) -> Answer {
    let key = visit.fields.required("key")?;
    let repository_key = Some(key.clone());
    let query = RepositoryQuery { repository_key: repository_key.clone(), ..Default::default() };
    let Some(repository) = visit.repositories(query).await?.repositories.pop() else {
        return Err(Status::not_found("there is no such repository, or you may not see it").into());
    };
    let query = Query { repository_key: repository_key.clone(), ..Query::default() };
    let mut fleet = visit.fleet();
    let (overview, findings, runs) = futures::try_join!(
        fleet.get_overview(OverviewRequest { repository_key }),
        visit.findings(Query { limit: FINDINGS_SHOWN, ..query.clone() }),
        visit.runs(Query { limit: RUNS_SHOWN, ..query }),
    )?;
    let overview = overview.into_inner();
    let own = Fields::default().with("key", &key);
    let content = html! {
        (heading(&visit, &repository))
        @if repository.shortfall.is_some() {
            (notice(Tone::Warning, "Not scanned in full", shortfall(&repository)))
        }
        (standing::tiles(&overview, &own))
        (finding_list::render(&visit, &findings, Some(own.at("/findings")))?)
        (standing::charts(&overview))
        (standing::owners(&overview, &own))
        (card("Latest runs", Some(("See all", own.at("/runs"))), runs::table(&runs.runs)))
        @if visit.may(Scope::Admin, &key) { (forget_form(&visit, &key)) }
    };
    layout::page(&visit, Section::Repositories, short_name(&key), content)
}

fn heading(visit: &Visit, repository: &Repository) -> Markup {
    let own = Fields::default().with("key", &repository.key);
    let url = web_address(&repository.name);
    html! {
        .spread {
            div {
                h1 { (Text(short_name(&repository.key))) }
                p.aside {
                    @if let Some(url) = &url { a href=(url) rel="noreferrer" { (Text(&repository.name)) } ". " }
                    @match &repository.scan {
                        Some(scan) => {
                            "Checked " (moment(repository.checked_ms))
                            @if !scan.branch.is_empty() { " on " code { (Text(&scan.branch)) } }
                            @if let Some(commit) = scan.commit.get(..7) { " at " code { (Text(commit)) } }
                            "."
                        }
                        None => "It has never been scanned.",
                    }
                }
            }
            .cluster {
                a.button href=(own.at("/packages")) { "Packages" }
                a.button href=(own.at("/audit")) { "Audit trail" }
                @if url.is_some() && visit.may(Scope::Submit, &repository.key) {
                    a.button href=(address::page("/scan", &[("what", &repository.name)])) { "Scan again" }
                }
            }
        }
    }
}

fn forget_form(visit: &Visit, key: &str) -> Markup {
    html! {
        details.card.padded {
            summary { "Forget this repository" }
            form.stack method="post" action="/forget" {
                (visit.form_fields())
                p { "This deletes its findings, their history and their dismissals, and cannot be undone. Its runs and its audit trail stay." }
                input type="hidden" name="key" value=(key);
                div { button { "Delete its record" } }
            }
        }
    }
}

/// Why the record of `repository` is incomplete, with a link to the run that says more.
pub(super) fn shortfall(repository: &Repository) -> Markup {
    html! {
        @if let Some(shortfall) = &repository.shortfall {
            (prose(&shortfall.reason))
            @if let Some(run_id) = &shortfall.run_id { " " a href=(address::run(run_id)) { "See the run" } }
        }
    }
}

pub(super) fn table(repositories: &[Repository], has_dates: bool) -> Markup {
    html! {
        table.cards {
            thead {
                tr {
                    th scope="col" { "Repository" }
                    (count_headings())
                    th.number scope="col" { "Overdue" }
                    @if has_dates { th.number scope="col" { "Last scanned" } }
                }
            }
            tbody {
                @for repository in repositories {
                    @let is_scanned = repository.scan.is_some();
                    tr {
                        th scope="row" {
                            (repository_link(&repository.key))
                            @if !is_scanned { " " (badge(Tone::Danger, "never scanned")) }
                            @else if repository.shortfall.is_some() { " " (badge(Tone::Warning, "incomplete")) }
                        }
                        (count_cells(repository.open.filter(|_| is_scanned)))
                        @if is_scanned { (count_cell("Overdue", Tone::Danger, repository.overdue)) } @else { td {} }
                        @if has_dates {
                            td.number data-label="Last scanned" {
                                @if is_scanned { (day(repository.checked_ms)) } @else { "Never" }
                            }
                        }
                    }
                }
            }
        }
    }
}
