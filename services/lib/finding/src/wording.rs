//! The phrases that describe a finding, shared so that every report and page says the same.
//!
//! They are plain text with untrusted parts, so whoever shows one must escape it.

use std::fmt::Display;

use jiff::Timestamp;

use crate::{
    Advisory, Commit, EvidenceMode, Finding, Fix, FixCheck, Package, Scope, Usage, UsageState,
    Verdict,
};

/// The first `limit` items, and `and 3 more` if there are others.
pub fn cut<T>(items: &[T], limit: usize) -> (&[T], Option<String>) {
    let (shown, rest) = items.split_at(limit.min(items.len()));
    (shown, (!rest.is_empty()).then(|| format!("and {} more", rest.len())))
}

/// At most `limit` items with commas between them, then a count of the rest.
pub fn listed(items: &[impl Display], limit: usize) -> String {
    let (shown, more) = cut(items, limit);
    shown.iter().map(ToString::to_string).chain(more).collect::<Vec<_>>().join(", ")
}

/// `2025-11-03`, in UTC.
pub fn day(moment: Timestamp) -> String {
    moment.strftime("%Y-%m-%d").to_string()
}

/// `file:line`, or `General`.
pub fn place(finding: &Finding) -> String {
    finding.location.as_ref().map_or_else(|| "General".to_owned(), ToString::to_string)
}

/// `commit a1b2c3d, 2025-11-03`, for a secret that was committed.
pub fn commit(finding: &Finding) -> Option<String> {
    let Commit { id, date } = finding.secret.as_ref()?.commit.as_ref()?;
    Some(format!("commit {}, {}", id.short(), day(*date)))
}

/// The description, unless it only repeats the title.
pub fn description(finding: &Finding) -> &str {
    if finding.description == finding.title { "" } else { &finding.description }
}

/// `lodash 4.17.4 (npm), via a > b, development only, fixed in 4.17.21`.
pub fn package(package: &Package) -> String {
    let mut parts = vec![format!("{} {} ({})", package.name, package.version, package.ecosystem)];
    match package.direct {
        Some(true) => parts.push("direct".to_owned()),
        _ if !package.via.is_empty() => parts.push(format!("via {}", package.via.join(" > "))),
        Some(false) => parts.push("transitive".to_owned()),
        None => {}
    }
    if package.scope == Some(Scope::Development) {
        parts.push("development only".to_owned());
    }
    parts.extend(package.fixed_in.iter().map(|version| format!("fixed in {version}")));
    parts.extend(package.usage.as_ref().map(package_usage));
    if !package.also_in.is_empty() {
        let places: Vec<_> = package.also_in.iter().map(|place| &place.location).collect();
        parts.push(format!("also in {}", listed(&places, 5)));
    }
    parts.join(", ")
}

/// `imported at shop/app.py:3`.
pub fn package_usage(usage: &Usage) -> String {
    let place = usage.location.as_ref().map(ToString::to_string).unwrap_or_default();
    let function = usage.function.as_deref().unwrap_or_default();
    match usage.state {
        UsageState::Called => format!("its affected function {function} is called at {place}"),
        UsageState::Imported => format!("imported at {place}"),
        UsageState::NoCallFound => {
            format!("imported at {place} (no call of an affected function found)")
        }
        UsageState::NoImportFound => "no import found in product code".to_owned(),
    }
}

/// `GHSA-… (CVE-…), high, known to be exploited: summary`.
pub fn advisory(advisory: &Advisory) -> String {
    let mut text = advisory.id.clone();
    if !advisory.aliases.is_empty() {
        text += &format!(" ({})", listed(&advisory.aliases, 3));
    }
    text += &format!(", {}", advisory.severity);
    if advisory.exploited {
        text += ", known to be exploited";
    }
    if !advisory.summary.is_empty() {
        text += &format!(": {}", advisory.summary);
    }
    text
}

/// `upheld`, `overrated`, `refuted` or `not examined`.
pub fn verdict_name(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::NotExamined => "not examined",
        Verdict::Upheld { .. } => "upheld",
        Verdict::Overrated { .. } => "overrated",
        Verdict::Refuted { .. } => "refuted",
    }
}

/// The verdict with the refuter's reason.
pub fn verdict(verdict: &Verdict) -> String {
    let name = verdict_name(verdict);
    match verdict {
        Verdict::Refuted { reason, severity_before, .. }
        | Verdict::Overrated { reason, severity_before, .. } => {
            format!("{name} (was {severity_before}): {reason}")
        }
        Verdict::Upheld { reason } if !reason.is_empty() => format!("{name}: {reason}"),
        _ => name.to_owned(),
    }
}

/// What the scanner has established about `fix`, and what it has not.
pub fn fix_check(fix: &Fix) -> &'static str {
    match fix.check {
        FixCheck::FlowGone => {
            "A model wrote this change. With it the file parses, the traced flow is gone and no \
             finding is added. It has not been run."
        }
        FixCheck::NoFlow => {
            "A model wrote this change. With it the file parses and no finding is added. There was \
             no flow to check. It has not been run."
        }
        FixCheck::Unchecked => "A model wrote this change. It has not been checked.",
    }
}

/// What a finding rests on.
pub fn evidence(mode: EvidenceMode) -> &'static str {
    match mode {
        EvidenceMode::Potential => "potential",
        EvidenceMode::AnalyzedFromSource => "analyzed from source",
        EvidenceMode::Confirmed => "confirmed",
    }
}

/// `potential, confidence 70%`.
pub fn grounds(finding: &Finding) -> String {
    format!("{}, confidence {}%", evidence(finding.evidence_mode), finding.confidence.get())
}

/// `sql-injection · CWE-89`.
pub fn rule(finding: &Finding) -> String {
    match finding.cwe {
        Some(cwe) => format!("{} · {cwe}", finding.rule),
        None => finding.rule.to_string(),
    }
}

/// `text` as prose and `code` by turns, starting with prose. Backticks that do not pair are prose.
pub fn code_spans(text: &str) -> Vec<&str> {
    let parts: Vec<&str> = text.split('`').collect();
    if parts.len() % 2 == 1 && !text.contains("``") { parts } else { vec![text] }
}
