//! One statement for each advisory against each package.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};
use smith_finding::{Advisory, Finding, Package};

use super::{PROJECT, property};
use crate::report::{Dismissed, DismissedBy, Report};
use crate::wording;

/// `references` has the `bom-ref` of each of the report's packages.
pub(super) fn statements(report: &Report, references: &[String]) -> Vec<Value> {
    let mut by_release = HashMap::new();
    for (package, reference) in report.packages.iter().zip(references) {
        let version = package.version.as_deref().unwrap_or_default();
        by_release.insert(release(&package.ecosystem, &package.name, version), reference.as_str());
    }
    // The first statement stands, so an advisory that is still open in any file is not excused.
    let open = report.findings.iter().map(|finding| (finding, None));
    let excused = report.dismissed.iter().chain(&report.accepted);
    let excused = excused.map(|dismissed| (&dismissed.finding, Some(dismissed)));
    let mut statements = BTreeMap::new();
    for (finding, dismissed) in open.chain(excused) {
        let Some(package) = &finding.package else { continue };
        let key = release(&package.ecosystem, &package.name, &package.version);
        let reference = by_release.get(&key).copied().unwrap_or(PROJECT);
        for advisory in &package.advisories {
            statements.entry((&advisory.id, reference)).or_insert_with(|| {
                let mut statement = statement(advisory, finding, package, reference);
                statement["analysis"] = analysis(dismissed);
                statement
            });
        }
    }
    statements.into_values().collect()
}

/// Files spell one name in several ways, but only where the registry takes them as one.
fn release<'a>(ecosystem: &'a str, name: &str, version: &'a str) -> (&'a str, String, &'a str) {
    let name = match ecosystem {
        "PyPI" => name.to_lowercase().replace(['_', '.'], "-"),
        "NuGet" | "Packagist" | "SwiftURL" | "GitHub Actions" => name.to_lowercase(),
        _ => name.to_owned(),
    };
    (ecosystem, name, version)
}

fn statement(advisory: &Advisory, finding: &Finding, package: &Package, reference: &str) -> Value {
    let source = json!({"name": "OSV"});
    let aliases = advisory.aliases.iter().map(|id| json!({"id": id, "source": source}));
    let mut properties = vec![property("fingerprint", &finding.fingerprint.to_string())];
    properties.extend(
        package.usage.as_ref().map(|usage| property("usage", &wording::package_usage(usage))),
    );
    properties.extend(advisory.exploited.then(|| property("exploited", "true")));
    json!({
        "id": advisory.id,
        "source": source,
        "references": Vec::from_iter(aliases),
        "ratings": [{"severity": advisory.severity}],
        "description": advisory.summary,
        "recommendation": finding.suggestion,
        "affects": [{"ref": reference}],
        "properties": properties,
    })
}

/// A dismissal says that a finding needs no fix. An acceptance only puts the fix off, and a rule
/// that is off says nothing of the package, so neither claims that it is not affected.
fn analysis(dismissed: Option<&Dismissed>) -> Value {
    let Some(Dismissed { by, reason, .. }) = dismissed else {
        return json!({"state": "in_triage"});
    };
    match by {
        DismissedBy::Memory | DismissedBy::Server | DismissedBy::Comment => {
            json!({"state": "not_affected", "detail": reason})
        }
        DismissedBy::Policy => {
            json!({"state": "in_triage", "response": ["will_not_fix"], "detail": reason})
        }
        DismissedBy::Master => json!({"state": "in_triage", "detail": reason}),
    }
}
