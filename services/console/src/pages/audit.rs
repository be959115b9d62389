//! The audit trail.

use maud::{Markup, html};
use smith_html::{Text, badge, prose};
use smith_proto::life_event::Cause;
use smith_proto::{AuditEntry, AuditQuery};

use super::history;
use crate::address;
use crate::layout::{self, Answer, Section};
use crate::parts::{self, PAGE_SIZE, moment, repository_link};
use crate::visit::Visit;

pub(crate) async fn page(visit: Visit) -> Answer {
    let (key, offset) = (visit.fields.get("key"), parts::offset(&visit)?);
    let query = AuditQuery { repository_key: key.map(str::to_owned), limit: PAGE_SIZE, offset };
    let list = visit.fleet().list_audit(query).await?.into_inner();
    let content = html! {
        div {
            h1 { "Audit trail" }
            p.aside {
                "What people have dismissed, reopened and deleted through this server"
                @if let Some(key) = key { ", in " (repository_link(key)) }
            }
        }
        .card {
            @if list.entries.is_empty() {
                p.empty { "Nothing yet." }
            } @else {
                table.cards {
                    thead { tr { @for name in ["When", "Who", "What", "Finding", "Why"] { th scope="col" { (name) } } } }
                    tbody { @for entry in &list.entries { (row(entry)) } }
                }
            }
        }
        (parts::numbered_pager(&visit, offset, list.has_more))
    };
    layout::page(&visit, Section::Audit, "Audit trail", content)
}

fn row(entry: &AuditEntry) -> Markup {
    let Some(event) = &entry.event else { return Markup::default() };
    let (action, tone) = history::name(event.action());
    html! {
        tr {
            td data-label="When" { (moment(event.at_ms)) }
            td data-label="Who" { @if let Some(Cause::Actor(actor)) = &event.cause { (prose(actor)) } }
            td data-label="What" { (badge(tone, action)) }
            td {
                @if let Some(finding) = &entry.finding {
                    a href=(address::finding(&entry.repository_key, finding.number)) { (prose(&finding.title)) }
                }
                p.aside {
                    (Text(parts::short_name(&entry.repository_key)))
                    @if let Some(place) = entry.finding.as_ref().and_then(|finding| finding.location.as_ref()) {
                        " · " code { (Text(&place.path)) }
                    }
                }
            }
            td { @if let Some(note) = &event.dismissal { (history::reason_and_end(note)) } }
        }
    }
}
