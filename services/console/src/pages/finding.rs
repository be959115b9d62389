//! The page of one finding.

use maud::{Markup, html};
use smith_finding::{Location, Origin, Package};
use smith_html::{Text, Tone, badge, finding_body, notice, prose, severity_label};
use smith_proto::{FindingList, FindingRef, FindingState, Malformed, Query, to_wire};
use tonic::Status;

use super::finding_list::{Offer, Shown};
use super::{history, triage};
use crate::layout::{self, Answer, Section};
use crate::parts::{day, owner_link, repository_link};
use crate::visit::Visit;
use crate::{address, forge_link};

const COPIES_SHOWN: u32 = 20;

pub(crate) async fn page(visit: Visit) -> Answer {
    let repository_key = visit.fields.required("key")?;
    let number = visit.fields.parsed("number")?.unwrap_or_default();
    let listed =
        visit.fleet().get_finding(FindingRef { repository_key, number }).await?.into_inner();
    let shown = Shown::of(&listed)?;
    let Shown { finding, life, .. } = &shown;
    let copies = match finding.secret {
        Some(_) => Some(copies_of_secret(&visit, &shown).await?),
        None => None,
    };

    // A secret that has left the tree can only be seen in the commit that added it.
    let old_commit = finding.secret.as_ref().and_then(|secret| secret.commit.as_ref());
    let old_commit = old_commit.filter(|_| finding.origin == Origin::History);
    let commit = old_commit.map_or(life.commit.as_str(), |commit| commit.id.as_str());
    let link = |location: &Location| {
        forge_link::to_line(&visit.console.config, &listed.repository, commit, location)
    };
    let content = html! {
        div {
            p.aside { (repository_link(&listed.repository_key)) " · finding " (life.number) }
            h1 { (prose(&finding.title)) }
        }
        .cluster {
            (severity_label(finding.severity))
            @if life.state() == FindingState::Open { (badge(Tone::Accent, "open")) }
            (shown.state_badge())
        }
        @if let Some(note) = &life.dismissal { (notice(Tone::Neutral, "Dismissed", history::dismissal(note))) }
        @if let Some(fixed_ms) = life.fixed_ms {
            (notice(Tone::Good, "Fixed", html! {
                "A scan on " (day(fixed_ms)) " no longer found it. This page shows it as it was last seen."
            }))
        }
        .with-side {
            .stack {
                .card.padded { (finding_body(finding, Some(&link), Markup::default())) }
                @if let Some(copies) = &copies { (other_places(&shown, copies)?) }
                @if let Some(package) = &finding.package { (package_links(package)) }
            }
            .stack {
                (facts(&shown))
                (actions(&visit, &shown))
                section.card.padded.stack { h2 { "History" } (history::list(&life.history)) }
            }
        }
    };
    layout::page(&visit, Section::Findings, &finding.title, content)
}

async fn copies_of_secret(visit: &Visit, shown: &Shown<'_>) -> Result<FindingList, Status> {
    let query = Query {
        secret: shown.finding.fingerprint.to_string(),
        states: to_wire([FindingState::Open, FindingState::Dismissed, FindingState::Fixed]),
        limit: COPIES_SHOWN,
        ..Query::default()
    };
    visit.findings(query).await
}

fn facts(Shown { listed, finding, life }: &Shown<'_>) -> Markup {
    html! {
        dl.card.padded.facts {
            dt { "Owners" }
            dd {
                @for owner in &life.owners { p { (owner_link(owner)) } }
                @if life.owners.is_empty() { "CODEOWNERS names nobody" }
            }
            dt { "First seen" } dd { (day(life.first_seen_ms)) }
            dt { "Last seen" } dd { a href=(address::run(&life.run_id)) { (day(life.last_seen_ms)) } }
            @if let Some(due) = &listed.due { dt { "Due" } dd { (Text(due)) } }
            dt { "Rule" }
            dd { a href=(address::page("/findings", &[("rule", finding.rule.as_str())])) { (Text(&finding.rule)) } }
            dt { "Fingerprint" } dd { code { (finding.fingerprint) } }
        }
    }
}

fn actions(visit: &Visit, shown: &Shown<'_>) -> Markup {
    let Some(offer) = shown.offer(visit) else { return Markup::default() };
    let action = if offer == Offer::Dismiss { "/dismiss" } else { "/reopen" };
    html! {
        form.card.padded.stack method="post" action=(action) {
            (visit.form_fields())
            input type="hidden" name="finding" value=(shown.form_value());
            @if offer == Offer::Dismiss {
                h2 { "Dismiss" }
                p.aside { "It then leaves the reports and the gate of every scan through this server." }
                (triage::reason_and_expiry())
                div { button.primary { "Dismiss" } }
            } @else {
                div { button { "Reopen" } }
            }
        }
    }
}

fn other_places(shown: &Shown<'_>, copies: &FindingList) -> Result<Markup, Malformed> {
    let mut others = copies.findings.iter().map(Shown::of).collect::<Result<Vec<_>, _>>()?;
    others.retain(|other| other.form_value() != shown.form_value());
    let secret = shown.finding.fingerprint.to_string();
    Ok(html! {
        section.card.padded.stack {
            h2 { "Other places with the same secret" }
            @if others.is_empty() { p.aside { "There are none in the repositories that you may see." } }
            @for other in &others {
                p {
                    (repository_link(&other.listed.repository_key)) " · "
                    a href=(address::finding(&other.listed.repository_key, other.life.number)) {
                        code { (Text(smith_finding::wording::place(&other.finding))) }
                    }
                    " " (other.state_badge())
                }
            }
            @if copies.next_page_token.is_some() {
                a href=(address::page("/findings", &[("secret", &secret), ("state", "all")])) { "See all" }
            }
        }
    })
}

fn package_links(package: &Package) -> Markup {
    html! {
        section.card.padded.stack {
            h2 { "Elsewhere in the fleet" }
            .cluster {
                a.button href=(address::package(&package.name)) { "Who uses " (Text(&package.name)) }
                @for advisory in &package.advisories {
                    a.button href=(address::advisory(&advisory.id)) { (Text(&advisory.id)) }
                }
            }
        }
    }
}
