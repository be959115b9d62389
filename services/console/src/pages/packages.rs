//! Who uses a package, and whom an advisory affects.

use maud::{Markup, html};
use smith_html::{Text, Tone, badge, notice, prose, severity_label};
use smith_proto::{Advisory, FindingList, PackageQuery, PackageUse, Query};
use tonic::Status;

use super::{finding_list, findings};
use crate::address;
use crate::layout::{self, Answer, Section};
use crate::parts::{self, PAGE_SIZE, card, owner_link, repository_link};
use crate::visit::Visit;

const FINDINGS_SHOWN: u32 = 20;

pub(crate) async fn page(visit: Visit) -> Answer {
    let (package, key) = (visit.fields.get("package"), visit.fields.get("key"));
    let (repository_key, offset) = (key.map(str::to_owned), parts::offset(&visit)?);
    let query = PackageQuery {
        package: package.map(str::to_owned),
        repository_key: repository_key.clone(),
        limit: PAGE_SIZE,
        offset,
        ..PackageQuery::default()
    };
    let list = visit.packages(query).await?;
    let mut vulnerable = None;
    if let Some(package) = package {
        let (package, limit) = (package.to_owned(), FINDINGS_SHOWN);
        let query = Query { package, repository_key, limit, ..Query::default() };
        vulnerable = Some(visit.findings(query).await?);
    }
    let title = package.unwrap_or("Packages");
    let content = html! {
        div {
            h1 { (Text(title)) }
            p.aside {
                "Every version in use, vulnerable or not"
                @if let Some(key) = key { ", in " (repository_link(key)) }
            }
        }
        form.card.padded.filters role="search" {
            (parts::filter_box(&visit, "Package", "package", "name, name@version, or a start and *"))
            @if let Some(key) = key { input type="hidden" name="key" value=(key); }
            button.primary { "Search" }
        }
        @if list.lacks_repositories {
            (notice(Tone::Warning, "Uses may be missing", "Some repositories were last audited by a release that kept no list of packages. Scan them again."))
        }
        @if let Some(findings) = &vulnerable {
            @if findings.incomplete > 0 {
                (notice(Tone::Warning, "Not everything was scanned", html! {
                    "It may also be in the " a href="/repositories?view=incomplete" { "incomplete repositories" } "."
                }))
            }
            @if !findings.findings.is_empty() {
                (finding_list::render(&visit, findings, Some(visit.query().at("/findings")))?)
            }
        }
        (card("In use", None, uses(&list.uses)))
        (parts::numbered_pager(&visit, offset, list.has_more))
    };
    layout::page(&visit, Section::Packages, title, content)
}

fn uses(uses: &[PackageUse]) -> Markup {
    if uses.is_empty() {
        return html! { p.empty { "No scanned repository lists such a package." } };
    }
    html! {
        table.cards {
            thead {
                tr { @for name in ["Package", "Version", "Repository", "Listed in", "Owners"] { th scope="col" { (name) } } }
            }
            tbody { @for used in uses { (use_row(used)) } }
        }
    }
}

fn use_row(used: &PackageUse) -> Markup {
    let Some(package) = &used.package else { return Markup::default() };
    html! {
        tr {
            th scope="row" {
                a href=(address::package(&package.name)) { (Text(&package.name)) }
                " " span.aside { (Text(&package.ecosystem)) }
                @if package.direct == Some(true) { " " (badge(Tone::Accent, "direct")) }
                @if package.development == Some(true) { " " (badge(Tone::Neutral, "development")) }
            }
            td data-label="Version" { (Text(package.version.as_deref().unwrap_or("not pinned"))) }
            td data-label="Repository" { (repository_link(&used.repository_key)) }
            td data-label="Listed in" { @for place in &package.locations { p { code { (Text(&place.path)) } } } }
            td data-label="Owners" { @for owner in &used.owners { p { (owner_link(owner)) } } }
        }
    }
}

pub(crate) async fn advisory(visit: Visit) -> Answer {
    let id = visit.fields.required("advisory")?;
    let list = visit.findings(findings::query(&visit.fields)?).await?;
    let content = html! {
        h1 { (Text(&id)) }
        @match described(&list, &id) {
            Some(advisory) => (summary(advisory)?),
            None => p { "No open finding in the repositories that you may see has this advisory." },
        }
        (finding_list::render(&visit, &list, Some(visit.query().at("/findings")))?)
        (parts::token_pager(&visit, list.next_page_token.as_deref()))
    };
    layout::page(&visit, Section::Packages, &id, content)
}

/// The advisory `id` as the findings have it.
fn described<'a>(list: &'a FindingList, id: &str) -> Option<&'a Advisory> {
    let findings = list.findings.iter().flat_map(|listed| &listed.finding);
    let packages = findings.flat_map(|finding| &finding.package);
    packages.flat_map(|package| &package.advisories).find(|advisory| {
        advisory.aliases.iter().chain([&advisory.id]).any(|name| name.eq_ignore_ascii_case(id))
    })
}

fn summary(advisory: &Advisory) -> Result<Markup, Status> {
    let mut at_osv = url::Url::parse("https://osv.dev/vulnerability/").expect("it is a URL");
    at_osv.set_path(&format!("vulnerability/{}", advisory.id));
    Ok(html! {
        .card.padded.stack {
            .cluster {
                (severity_label(advisory.severity().try_into()?))
                @if advisory.exploited { (badge(Tone::Critical, "known to be exploited")) }
            }
            p { (prose(&advisory.summary)) }
            p.aside {
                @for name in [&advisory.id].into_iter().chain(&advisory.aliases) { (Text(name)) " · " }
                a href=(at_osv) rel="noreferrer" { "Read it at OSV" }
            }
        }
    })
}
