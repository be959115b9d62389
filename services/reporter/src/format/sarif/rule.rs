//! The rule that a result is filed under.

use std::collections::HashSet;

use smith_finding::{Finding, Severity, truncated};

use super::schema::{Configuration, Message, Rule, RuleProperties};

/// Both forges keep this many.
const TAG_LIMIT: usize = 10;
const NAME_LIMIT: usize = 200;

/// An id that depends on `finding` alone, and so is the same in every scan.
///
/// It ends with the severity because GitHub reads severity from the rule, never from the result.
/// It names a vulnerable package because GitLab merges results that share rule, file and lines.
pub(super) fn id(finding: &Finding) -> String {
    let name = match &finding.package {
        Some(package) => format!("{}.{}@{}", finding.rule, package.name, package.version),
        None => finding.rule.to_string(),
    };
    format!("{}.{}", truncated(&name, NAME_LIMIT), finding.severity)
}

/// The rule `id`, described from its findings, of which there is at least one.
pub(super) fn describe(id: String, findings: &[&Finding]) -> Rule {
    let first = findings[0];
    let family = match first.cwe {
        Some(cwe) => format!("{} ({}, {cwe})", first.rule, first.category),
        None => format!("{} ({})", first.rule, first.category),
    };
    let title = shared_text(findings, |finding| &finding.title).unwrap_or(&family);
    let description = shared_text(findings, |finding| &finding.description).unwrap_or(title);
    let help =
        shared_text(findings, |finding| &finding.suggestion).unwrap_or("See the result's message.");
    Rule {
        name: name(&id),
        id,
        short_description: Message::new(title),
        full_description: Message::new(description),
        help: Message::new(help),
        default_configuration: Configuration { level: first.severity.into() },
        properties: RuleProperties { security_severity: score(first.severity), tags: tags(first) },
    }
}

/// The `text` of `findings`, if they all have the same. A forge shows a rule's texts on each of its
/// alerts, so one finding's own words won't do.
fn shared_text<'a>(findings: &[&'a Finding], text: fn(&Finding) -> &str) -> Option<&'a str> {
    let candidate = text(findings.first()?);
    let is_shared = findings.iter().all(|finding| text(finding) == candidate);
    (is_shared && !candidate.trim().is_empty()).then_some(candidate)
}

/// `SqlInjectionHigh` for `sql-injection.high`. Validators want a name that differs from the id.
fn name(id: &str) -> String {
    let mut name = String::new();
    for word in id.split(|character: char| !character.is_alphanumeric()) {
        let mut letters = word.chars();
        name.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        name.extend(letters);
    }
    name
}

/// A score well inside the forges' band for `severity`.
fn score(severity: Severity) -> &'static str {
    match severity {
        Severity::Critical => "9.5",
        Severity::High => "8.0",
        Severity::Medium => "5.5",
        Severity::Low => "2.0",
        Severity::Info => "0.0",
    }
}

/// GitHub reads `security` and `external/cwe/…`; GitLab sorts results by `cwe:…` and `cve:…`.
fn tags(finding: &Finding) -> Vec<String> {
    let mut tags = vec!["security".to_owned(), finding.category.to_string()];
    if let Some(cwe) = finding.cwe {
        tags.extend([format!("external/cwe/cwe-{:03}", cwe.0), format!("cwe:{}", cwe.0)]);
    }
    if finding.secret.is_some() {
        tags.push("cwe:798".to_owned());
    }
    let cves = advisory_ids(finding).filter_map(|id| id.strip_prefix("CVE-"));
    tags.extend(cves.map(|number| format!("cve:{number}")));

    let mut seen = HashSet::new();
    tags.into_iter().filter(|tag| seen.insert(tag.clone())).take(TAG_LIMIT).collect()
}

/// Every id and alias of the advisories behind `finding`, worst first.
pub(super) fn advisory_ids(finding: &Finding) -> impl Iterator<Item = &str> {
    let advisories = finding.package.iter().flat_map(|package| &package.advisories);
    let ids =
        advisories.flat_map(|advisory| std::iter::once(&advisory.id).chain(&advisory.aliases));
    ids.map(String::as_str)
}
