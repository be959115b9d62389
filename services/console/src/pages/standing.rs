//! The tiles, charts and owners that say how the fleet or one repository stands.

use maud::{Markup, html};
use smith_html::{Series, Tone, chart, tile};
use smith_proto::{DayCounts, Overview};

use crate::address::Fields;
use crate::parts::{by_severity, card, count_cell, count_cells, count_headings};

const DAYS_IN_A_WEEK: usize = 7;

/// Each tile leads to its findings, among those that `filter` keeps.
pub(super) fn tiles(overview: &Overview, filter: &Fields) -> Markup {
    let week = overview.days.rchunks(DAYS_IN_A_WEEK).next().unwrap_or_default();
    let since = week.first().map_or("", |first| &first.day);
    let findings = |name, value: &str| filter.clone().with(name, value).at("/findings");
    let new = filter.clone().with("since", since).with("state", "all").at("/findings");
    html! {
        .tiles {
            @for (severity, count) in by_severity(overview.open).into_iter().take(4) {
                @let exactly = filter.clone().with("severity", severity).with("at_most", severity);
                (tile(severity.into(), count, format!("open {severity}"), Some(&exactly.at("/findings"))))
            }
            (tile(Tone::Accent, found(week), "new in 7 days", Some(&new)))
            (tile(Tone::Good, fixed(week), "fixed in 7 days", Some(&findings("state", "fixed"))))
            @if overview.has_deadlines {
                (tile(Tone::Danger, overdue(week), "overdue", Some(&findings("overdue", "1"))))
            }
        }
    }
}

pub(super) fn charts(overview: &Overview) -> Markup {
    let weeks: Vec<_> = overview.days.rchunks(DAYS_IN_A_WEEK).rev().collect();
    let last_days = weeks.iter().filter_map(|week| week.last());
    let periods: Vec<_> = last_days.map(|last| last.day.clone()).collect();
    let series = |name, tone, count: fn(&[DayCounts]) -> u64| Series {
        name,
        tone,
        counts: weeks.iter().map(|week| count(week)).collect(),
    };
    let changes = [series("New", Tone::Accent, found), series("Fixed", Tone::Good, fixed)];
    html! {
        .halves {
            .card.padded { (chart("New and fixed each week", &periods, &changes)) }
            .card.padded {
                @if overview.has_deadlines {
                    (chart("Overdue at the end of each week", &periods, &[series("Overdue", Tone::Danger, overdue)]))
                } @else {
                    h2 { "Nothing has a deadline" }
                    p.aside {
                        "Set " code { "policy.deadlines" }
                        " in the server's configuration to see what is overdue."
                    }
                }
            }
        }
    }
}

pub(super) fn owners(overview: &Overview, filter: &Fields) -> Markup {
    card(
        "Owners with the worst findings",
        None,
        html! {
            @if overview.owners.is_empty() {
                p.empty { "No finding is open." }
            } @else {
                table.cards {
                    thead {
                        tr {
                            th scope="col" { "Owner" }
                            (count_headings())
                            th.number scope="col" { "Overdue" }
                        }
                    }
                    tbody {
                        @for owner in &overview.owners {
                            tr {
                                th scope="row" {
                                    a href=(filter.clone().with("owner", &owner.owner).at("/findings")) {
                                        (smith_html::Text(&owner.owner))
                                    }
                                }
                                (count_cells(owner.open))
                                (count_cell("Overdue", Tone::Danger, owner.overdue))
                            }
                        }
                    }
                }
            }
        },
    )
}

fn found(days: &[DayCounts]) -> u64 {
    days.iter().map(|day| day.found).sum()
}

fn fixed(days: &[DayCounts]) -> u64 {
    days.iter().map(|day| day.fixed).sum()
}

fn overdue(days: &[DayCounts]) -> u64 {
    days.last().map_or(0, |day| day.overdue)
}
