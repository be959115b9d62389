//! The front page.

use maud::{Markup, html};
use smith_finding::counted;
use smith_html::prose;
use smith_proto::{OverviewRequest, Repository, RepositoryQuery, RepositoryView};

use super::{new_scan, repositories, standing};
use crate::address::{self, Fields};
use crate::layout::{self, Answer, Section};
use crate::parts::{card, day, repository_link};
use crate::visit::Visit;

const REPOSITORIES_SHOWN: u32 = 10;

pub(crate) async fn page(visit: Visit) -> Answer {
    let overview = visit.fleet().get_overview(OverviewRequest::default()).await?.into_inner();
    if overview.repositories == 0 {
        return layout::page(&visit, Section::Overview, "Overview", first_steps(&visit));
    }
    let list = |view: RepositoryView| {
        let (view, limit) = (view.into(), REPOSITORIES_SHOWN);
        visit.repositories(RepositoryQuery { view, limit, ..RepositoryQuery::default() })
    };
    let (worst, incomplete, stale) = futures::try_join!(
        list(RepositoryView::Unspecified),
        list(RepositoryView::Incomplete),
        list(RepositoryView::Stale),
    )?;
    let all = Fields::default();
    let see_all = |view| Some(("See all", address::page("/repositories", &[("view", view)])));
    let content = html! {
        .spread {
            div {
                h1 { "Overview" }
                p.aside {
                    "The default branches of " (counted(overview.repositories as usize, "repository"))
                    @if overview.incomplete > 0 {
                        ", " a href="#incomplete" { (overview.incomplete) " of them not scanned in full" }
                    }
                }
            }
            (new_scan::button(&visit))
        }
        (standing::tiles(&overview, &all))
        (standing::charts(&overview))
        .halves {
            (card("Repositories with the worst findings", see_all(""), repositories::table(&worst.repositories, false)))
            (standing::owners(&overview, &all))
        }
        #incomplete {
            (card("Not scanned in full", see_all("incomplete"), shortfalls(&incomplete.repositories)))
        }
        @if !stale.repositories.is_empty() {
            (card("Not scanned for 30 days", see_all("stale"), repositories::table(&stale.repositories, true)))
        }
    };
    layout::page(&visit, Section::Overview, "Overview", content)
}

/// Each repository with the reason why its record is incomplete.
pub(super) fn shortfalls(repositories: &[Repository]) -> Markup {
    if repositories.is_empty() {
        return html! { p.empty { "Every check has looked at everything in each repository." } };
    }
    html! {
        table.cards {
            thead { tr { @for name in ["Repository", "Why", "Last scanned"] { th scope="col" { (name) } } } }
            tbody {
                @for repository in repositories {
                    tr {
                        th.name scope="row" { (repository_link(&repository.key)) }
                        td { (repositories::shortfall(repository)) }
                        td data-label="Last scanned" {
                            @if repository.scan.is_some() { (day(repository.checked_ms)) } @else { "Never" }
                        }
                    }
                }
            }
        }
    }
}

fn first_steps(visit: &Visit) -> Markup {
    html! {
        h1 { "Overview" }
        .card.padded.stack {
            h2 { "No repository that you may see has been scanned yet" }
            p { (prose("A repository appears here once its default branch has been scanned, from this console or with `agent-smith sweep`.")) }
            div { (new_scan::button(visit)) }
        }
    }
}
