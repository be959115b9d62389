//! Findings across the fleet. Every filter is in the address.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use maud::{Markup, html};
use smith_finding::{Severity, counted};
use smith_html::{Text, Tone, notice};
use smith_kit::OrStatus;
use smith_proto::{FindingState, Query, to_wire};
use tonic::{Code, Status};

use super::finding_list;
use crate::address::Fields;
use crate::layout::{self, Answer, Section};
use crate::parts::{self, AFTER, PAGE_SIZE, filter_box, filter_choice};
use crate::visit::Visit;

const STATES: [(&str, &str); 4] =
    [("", "Open"), ("dismissed", "Dismissed"), ("fixed", "Fixed"), ("all", "Any")];

const SEVERITIES: [(&str, &str); 5] = [
    ("", "Any"),
    ("critical", "Critical"),
    ("high", "High or worse"),
    ("medium", "Medium or worse"),
    ("low", "Low or worse"),
];

/// The filters that only links set, each with the words that name it.
const LINKED_FILTERS: [(&str, &str); 4] = [
    ("key", "In"),
    ("at_most", "No worse than"),
    ("secret", "The same secret as"),
    ("before", "First seen before"),
];

pub(crate) async fn page(visit: Visit) -> Answer {
    let list = visit.findings(query(&visit.fields)?).await?;
    let content = html! {
        h1 { "Findings" }
        (filters(&visit))
        @if list.incomplete > 0 {
            (notice(Tone::Warning, "Not everything was scanned", html! {
                "There may be more in " a href="/repositories?view=incomplete" {
                    (list.incomplete) " of " (counted(list.repositories as usize, "repository"))
                } "."
            }))
        }
        (finding_list::render(&visit, &list, None)?)
        (parts::token_pager(&visit, list.next_page_token.as_deref()))
    };
    layout::page(&visit, Section::Findings, "Findings", content)
}

/// The question that an address asks.
pub(super) fn query(fields: &Fields) -> Result<Query, Status> {
    let states = match fields.get("state") {
        None | Some("open") => vec![FindingState::Open],
        Some("dismissed") => vec![FindingState::Dismissed],
        Some("fixed") => vec![FindingState::Fixed],
        Some("all") => vec![FindingState::Open, FindingState::Dismissed, FindingState::Fixed],
        Some(_) => {
            return Err(Status::invalid_argument("the state is open, dismissed, fixed or all"));
        }
    };
    let severity: Option<Severity> = fields.parsed("severity")?;
    let at_most: Option<Severity> = fields.parsed("at_most")?;
    Ok(Query {
        repository: fields.text("repository"),
        repository_key: fields.get("key").map(str::to_owned),
        severity: severity.map(smith_proto::Severity::field).unwrap_or_default(),
        at_most: at_most.map(smith_proto::Severity::field).unwrap_or_default(),
        rule: fields.text("rule"),
        advisory: fields.text("advisory"),
        secret: fields.text("secret"),
        package: fields.text("package"),
        owner: fields.text("owner"),
        states: to_wire(states),
        since_ms: fields.parsed("since")?.map(start_ms).transpose()?,
        before_ms: fields.parsed("before")?.map(start_ms).transpose()?,
        overdue: fields.get("overdue").is_some(),
        limit: PAGE_SIZE,
        page_token: fields.get(AFTER).map(str::to_owned),
        skip_counting: true,
    })
}

fn start_ms(day: Date) -> Result<i64, Status> {
    let start = day.to_zoned_datetime(TimeZone::UTC).or_status(Code::InvalidArgument)?;
    Ok(start.timestamp().as_millisecond())
}

fn filters(visit: &Visit) -> Markup {
    let fields = &visit.fields;
    html! {
        form.card.padded.stack role="search" {
            .filters {
                (filter_choice(visit, "State", "state", &STATES))
                (filter_choice(visit, "Severity", "severity", &SEVERITIES))
                (filter_box(visit, "Repository", "repository", "acme/pay-*"))
                (filter_box(visit, "Owner", "owner", "@acme/team"))
                (filter_box(visit, "Rule", "rule", "sql-*"))
                (filter_box(visit, "Package", "package", "name@version"))
                (filter_box(visit, "Advisory", "advisory", "CVE or other id"))
                label.field {
                    "First seen since"
                    input type="date" name="since" value=(fields.text("since"));
                }
            }
            .spread {
                .cluster {
                    label.tick {
                        input type="checkbox" name="overdue" value="1" checked[fields.get("overdue").is_some()];
                        "Only overdue"
                    }
                    @for (name, words) in LINKED_FILTERS {
                        @if let Some(value) = fields.get(name) {
                            label.tick {
                                input type="checkbox" name=(name) value=(value) checked;
                                (words) " " code { (Text(value)) }
                            }
                        }
                    }
                }
                .cluster { a href="/findings" { "Clear" } button.primary { "Filter" } }
            }
        }
    }
}
