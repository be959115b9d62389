//! A list of findings, and the controls that filter it. `page.js` brings them to life.

use std::collections::HashMap;

use maud::{Markup, html};
use smith_finding::{Finding, Origin};
use smith_html::{Text, finding_body, finding_heading};

use crate::wording;

/// One row of the list.
pub(super) struct Entry<'a> {
    pub(super) finding: &'a Finding,
    /// What a link to it has after the `#`.
    pub(super) id: String,
    /// Present in a list of several repositories' findings.
    pub(super) repository: Option<&'a str>,
}

impl<'a> Entry<'a> {
    pub(super) fn of_scan(finding: &'a Finding) -> Self {
        Self { finding, id: finding.fingerprint.to_string(), repository: None }
    }
}

/// Rows that belong together.
pub(super) struct Group<'a> {
    pub(super) heading: Option<&'static str>,
    pub(super) entries: Vec<Entry<'a>>,
}

/// A property to filter by. The script pairs each control with the rows' `data-` attribute of the
/// same name.
struct Facet {
    name: &'static str,
    unfiltered: &'static str,
    value: fn(&Entry<'_>) -> Option<String>,
}

const FACETS: [Facet; 6] = [
    Facet {
        name: "repository",
        unfiltered: "Any repository",
        value: |entry| entry.repository.map(str::to_owned),
    },
    Facet {
        name: "severity",
        unfiltered: "Any severity",
        value: |entry| Some(entry.finding.severity.to_string()),
    },
    Facet {
        name: "category",
        unfiltered: "Any category",
        value: |entry| Some(entry.finding.category.to_string()),
    },
    Facet {
        name: "origin",
        unfiltered: "Any origin",
        value: |entry| Some(entry.finding.origin.to_string()),
    },
    Facet {
        name: "verdict",
        unfiltered: "Any verdict",
        value: |entry| Some(wording::verdict_name(&entry.finding.verdict).to_owned()),
    },
    Facet {
        name: "novelty",
        unfiltered: "New and existing",
        value: |entry| Some(entry.finding.novelty?.to_string()),
    },
];

/// The `groups` under an `introduction`, or nothing if they are all empty.
pub(super) fn section(introduction: Markup, groups: &[Group<'_>]) -> Markup {
    let entries: Vec<_> = groups.iter().flat_map(|group| &group.entries).collect();
    if entries.is_empty() {
        return Markup::default();
    }
    html! {
        section #findings {
            (introduction)
            form #filters role="search" autocomplete="off" {
                input type="search" name="words" aria-label="Search"
                    placeholder="Search titles, paths, rules, code";
                .choices { @for facet in &FACETS { (control(facet, &entries)) } }
                output #count .aside {}
            }
            @for group in groups.iter().filter(|group| !group.entries.is_empty()) {
                .group {
                    @if let Some(heading) = group.heading { h3 { (heading) } }
                    .rows.card { @for entry in &group.entries { (row(entry)) } }
                }
            }
            p #nothing .card.padded.aside hidden { "No finding matches these filters." }
            button #more type="button" hidden { "Show more" }
        }
    }
}

/// A choice among the values that occur, or nothing if it would not narrow the list.
fn control(facet: &Facet, entries: &[&Entry<'_>]) -> Markup {
    // In the order of their first rows, which lists severities worst first.
    let mut values = Vec::new();
    let mut counts: HashMap<String, usize> = HashMap::new();
    for value in entries.iter().filter_map(|entry| (facet.value)(entry)) {
        if !counts.contains_key(&value) {
            values.push(value.clone());
        }
        *counts.entry(value).or_default() += 1;
    }
    if values.len() < 2 {
        return Markup::default();
    }
    html! {
        select name=(facet.name) aria-label=(facet.name) {
            option value="" { (facet.unfiltered) }
            @for value in &values {
                option value=(Text(value)) { (Text(value)) " (" (counts[value]) ")" }
            }
        }
    }
}

fn row(entry: &Entry<'_>) -> Markup {
    let Entry { finding, id, .. } = entry;
    let [repository, severity, category, origin, verdict, novelty] =
        FACETS.map(|facet| (facet.value)(entry).map(Text));
    let actions = html! {
        dl.facts {
            dt { "Dismiss" }
            dd {
                code.command { "agent-smith dismiss " (finding.fingerprint) (wording::advisory_flag([*finding])) " --reason TEXT" }
            }
            dt { "Link" }
            dd { a href={ "#" (id) } { "This finding" } }
        }
    };
    html! {
        details.finding id=(id) data-repository=[&repository] data-severity=[severity]
            data-category=[category] data-origin=[origin] data-verdict=[verdict]
            data-novelty=[novelty] data-also=[other_ids(finding)]
            data-terms=(Text(search_terms(finding)))
        {
            summary.heading {
                (finding_heading(finding))
                @if let Some(name) = &repository { span.repository.aside { (name) } }
            }
            (finding_body(finding, None, actions))
        }
    }
}

/// The fingerprints that a package has in the other files that list it. Their links lead here too.
pub(super) fn other_ids(finding: &Finding) -> Option<String> {
    let places = &finding.package.as_ref()?.also_in;
    let ids: Vec<_> = places.iter().map(|place| place.fingerprint.to_string()).collect();
    (!ids.is_empty()).then(|| ids.join(" "))
}

/// What a search matches beside the title, places and code, which the script reads from the row.
/// A rule's description and advice are left out: they are the same for all its findings.
fn search_terms(finding: &Finding) -> String {
    let mut terms = vec![finding.fingerprint.to_string(), wording::rule(finding)];
    if let Some(secret) = &finding.secret {
        terms.extend(secret.provider.clone());
    }
    if let Some(package) = &finding.package {
        terms.push(package.name.clone());
        terms.extend(package.also_in.iter().map(|place| place.location.to_string()));
        for advisory in &package.advisories {
            terms.extend([advisory.id.clone(), advisory.summary.clone()]);
            terms.extend(advisory.aliases.iter().cloned());
        }
    }
    if finding.origin == Origin::Master {
        terms.push(finding.description.clone());
    }
    terms.join(" ")
}
