//! One finding: the line that lists it, and all that is known about it.

use maud::{Markup, Render, html};
use smith_finding::{
    Downgrade, Finding, Fix, FlowStep, Location, Novelty, Package, Secret, SourceLine, Verdict,
    wording,
};

use crate::text::paragraphs;
use crate::{Text, Tone, badge, prose, severity_label, web_address};

/// Gives the address at which a forge shows a file and line, if it has one.
pub type SourceLink<'a> = &'a dyn Fn(&Location) -> Option<String>;

/// A finding's severity, title and place. It belongs in an element of class `heading`, and holds no
/// link, so that element can be a link or a `summary`.
pub fn finding_heading(finding: &Finding) -> Markup {
    let verdict_tone = if finding.is_refuted() { Tone::Good } else { Tone::Neutral };
    html! {
        (severity_label(finding.severity)) " "
        span.title {
            span.name { (prose(&finding.title)) }
            @if finding.novelty == Some(Novelty::New) { " " (badge(Tone::Accent, Novelty::New)) }
            @if finding.verdict != Verdict::NotExamined {
                " " (badge(verdict_tone, wording::verdict_name(&finding.verdict)))
            }
        }
        " " code.place { (Text(wording::place(finding))) } " "
    }
}

/// Everything else about a finding, and then the caller's `actions`. With a `link`, each place in
/// the source leads to the forge.
pub fn finding_body(finding: &Finding, link: Option<SourceLink<'_>>, actions: Markup) -> Markup {
    html! {
        .finding-body.(Tone::from(finding.severity)) {
            (paragraphs(wording::description(finding)))
            (paragraphs(details(finding)))
            @if let (Some(location), Some(_)) = (&finding.location, link) {
                p { (place(location, link)) }
            }
            (excerpt(&finding.source_lines()))
            dl.facts {
                @if let Some(commit) = wording::commit(finding) {
                    (fact("Introduced", Text(commit)))
                }
                @if let Some(secret) = &finding.secret { (secret_facts(secret)) }
                @if let Some(package) = &finding.package { (package_facts(package)) }
                @if !finding.flow.is_empty() { (fact("Flow", flow(&finding.flow, link))) }
                @if !finding.suggestion.is_empty() {
                    (fact("Fix", paragraphs(&finding.suggestion)))
                }
                @if let Some(fix) = finding.checked_fix() { (fact("Change", change(fix, link))) }
                (fact("Verdict", verdict(&finding.verdict)))
                (fact("Rule", Text(wording::rule(finding))))
                (fact("Evidence", wording::grounds(finding)))
            }
            (actions)
        }
    }
}

/// The details, without a package's list of advisories, which has a place of its own.
fn details(finding: &Finding) -> &str {
    let advisories = finding.package.as_ref().map(Package::details).unwrap_or_default();
    finding.details.strip_prefix(&advisories).unwrap_or(&finding.details)
}

fn fact(name: &str, value: impl Render) -> Markup {
    html! { dt { (name) } dd { (value) } }
}

fn place(location: &Location, link: Option<SourceLink<'_>>) -> Markup {
    let address = link.and_then(|link| link(location));
    let text = html! { code.location { (Text(location)) } };
    match address.as_deref().and_then(web_address) {
        Some(url) => html! { a href=(url) rel="noreferrer" { (text) } },
        None => text,
    }
}

fn excerpt(lines: &[SourceLine]) -> Markup {
    if lines.is_empty() {
        return Markup::default();
    }
    html! {
        pre.excerpt {
            @for line in lines {
                span.cited[line.cited] data-line=(line.number) {
                    (line.before)
                    @if !line.marked.is_empty() { mark { (line.marked) } }
                    (line.after) "\n"
                }
            }
        }
    }
}

fn flow(steps: &[FlowStep], link: Option<SourceLink<'_>>) -> Markup {
    html! {
        ol.flow {
            @for step in steps {
                li {
                    p { (place(&step.location, link)) " " (prose(&step.note)) }
                    (excerpt(&step.source_lines()))
                }
            }
        }
    }
}

fn change(fix: &Fix, link: Option<SourceLink<'_>>) -> Markup {
    html! {
        p { (place(&fix.location(), link)) " " (wording::fix_check(fix)) }
        pre.diff {
            @for line in fix.replaced.lines() { del.(Tone::Danger) { (code_line(line)) } }
            @for line in fix.replacement.lines() { ins.(Tone::Good) { (code_line(line)) } }
        }
    }
}

fn code_line(line: &str) -> Markup {
    html! { (Text(line.replace('\t', "    "))) "\n" }
}

fn secret_facts(secret: &Secret) -> Markup {
    html! {
        @if let Some(provider) = &secret.provider { (fact("Provider", Text(provider))) }
        @if let Some(address) = &secret.revoke_url {
            (fact("Revoke", html! {
                @match web_address(address) {
                    Some(url) => a href=(url) rel="noreferrer" { (url) },
                    None => (Text(address)),
                }
            }))
        }
    }
}

fn package_facts(package: &Package) -> Markup {
    html! {
        (fact("Package", Text(wording::package(package))))
        (fact("Advisories", html! {
            @for advisory in &package.advisories { p { (Text(wording::advisory(advisory))) } }
        }))
    }
}

fn verdict(verdict: &Verdict) -> Markup {
    html! {
        (prose(&wording::verdict(verdict)))
        @if let Some(Downgrade { quote, .. }) = verdict.downgrade() {
            pre.quote { @for line in quote.lines() { (code_line(line)) } }
        }
    }
}
