//! A finding as it is put to a refuter.

use std::collections::HashMap;

use serde_json::json;
use smith_agent::quoted;
use smith_finding::{Finding, printable};

use crate::evidence::Evidence;

/// `findings` in their order, with those about one version of one package together.
pub(crate) fn groups(findings: &[Finding]) -> Vec<Vec<&Finding>> {
    let mut groups: Vec<Vec<_>> = Vec::new();
    let mut by_package = HashMap::new();
    for finding in findings {
        let package = finding.package.as_ref().filter(|package| !package.advisories.is_empty());
        let index = package.map_or(groups.len(), |package| {
            let key = (&package.ecosystem, &package.name, &package.version, &finding.rule);
            *by_package.entry(key).or_insert(groups.len())
        });
        match groups.get_mut(index) {
            Some(group) => group.push(finding),
            None => groups.push(vec![finding]),
        }
    }
    groups
}

/// What the account calls `finding`.
pub(crate) fn subject(finding: &Finding) -> String {
    match &finding.location {
        Some(location) => format!("{} at {location}", finding.title),
        None => finding.title.clone(),
    }
}

/// The message that puts `finding` to a refuter. It depends on nothing else in the scan, so a
/// rescan finds its answer in the cache.
pub(crate) fn statement(finding: &Finding, evidence: &[Evidence]) -> String {
    let package = finding
        .package
        .as_ref()
        .map(|package| format!("{} {} {}", package.ecosystem, package.name, package.version));
    let flow: Vec<_> =
        finding.flow.iter().map(|step| format!("{}: {}", step.location, step.note)).collect();
    let mut claim = json!({
        "title": finding.title,
        "severity": finding.severity,
        "cwe": finding.cwe,
        "location": finding.location.as_ref().map(ToString::to_string),
        "description": finding.description,
        "details": finding.details,
        "flow": flow,
        "package": package,
        "committed_in": finding.secret.as_ref().and_then(|secret| Some(secret.commit.as_ref()?.id.short())),
    });
    if let Some(fields) = claim.as_object_mut() {
        fields.retain(|_, value| !value.is_null() && *value != "" && *value != json!([]));
    }
    let mut text = quoted("finding", &format!("{claim:#}"));
    for piece in evidence {
        text += &match piece {
            Evidence::Source(passage) | Evidence::Excerpt(passage) => {
                quoted("evidence", &format!("{}\n{}", printable(&passage.path), passage.numbered()))
            }
            Evidence::Advisories(advisories) => quoted("evidence", advisories),
            Evidence::Routes(routes) => quoted("routes", routes),
        };
    }
    text + r#"Try to refute this finding. Answer with {"refuted": true or false, "quote": "...", "reason": "..."}, and a lower "severity" if it is true but overrated."#
}
