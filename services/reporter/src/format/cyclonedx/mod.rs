//! `sbom.cdx.json`: a CycloneDX 1.6 bill of materials, with the advisories as VEX statements.

mod purl;
mod vex;

use std::collections::HashSet;

use serde_json::{Value, json};
use smith_finding::{Component, Scope};

use super::json::pretty;
use crate::notice::notices;
use crate::report::Report;

/// The `bom-ref` of the scanned repository.
const PROJECT: &str = "project";
/// The schema's limit.
const MAX_VERSION_CHARACTERS: usize = 1024;

pub(super) fn render(report: &Report) -> String {
    let references = references(&report.packages);
    let packages = report.packages.iter().zip(&references);
    let components: Vec<_> =
        packages.map(|(package, reference)| component(package, reference)).collect();
    pretty(&json!({
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "version": 1,
        "metadata": metadata(report),
        "components": components,
        "dependencies": graph(&report.packages, &references),
        "vulnerabilities": vex::statements(report, &references),
    }))
}

/// Each package's `bom-ref`: its package URL, numbered where masking has made two the same.
fn references(packages: &[Component]) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut references = Vec::new();
    for (position, package) in packages.iter().enumerate() {
        let purl = purl::of(package);
        let is_first = taken.insert(purl.clone());
        references.push(if is_first { purl } else { format!("{purl}|{position}") });
    }
    references
}

fn metadata(report: &Report) -> Value {
    let mut project =
        json!({"type": "application", "bom-ref": PROJECT, "name": report.scan.repository});
    if !report.scan.commit.is_empty() {
        project["version"] = report.scan.commit.as_str().into();
    }
    let mut properties = vec![property("result", report.result())];
    for notice in notices(report) {
        properties.push(property("mark", &format!("{}: {}", notice.mark, notice.text)));
    }
    let audits = report.account.iter().filter(|criterion| criterion.step == "DependencyAudit");
    let gaps = audits.flat_map(|criterion| &criterion.coverage.gaps);
    properties.extend(gaps.map(|gap| property("gap", &gap.to_string())));
    let tool =
        json!({"type": "application", "name": "Agent Smith", "version": env!("CARGO_PKG_VERSION")});
    json!({
        "timestamp": report.scan.started.strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
        "tools": {"components": [tool]},
        "component": project,
        "properties": properties,
    })
}

fn property(name: &str, value: &str) -> Value {
    json!({"name": format!("agent-smith:{name}"), "value": value})
}

fn component(package: &Component, reference: &str) -> Value {
    let occurrences = package.locations.iter().map(|location| {
        json!({"location": location.path.as_str(), "line": location.start_line().unwrap_or(1)})
    });
    let mut component = json!({
        "type": "library",
        "bom-ref": reference,
        "name": package.name,
        "purl": purl::of(package),
        "evidence": {"occurrences": Vec::from_iter(occurrences)},
    });
    if let Some(version) = &package.version {
        component["version"] =
            String::from_iter(version.chars().take(MAX_VERSION_CHARACTERS)).into();
    }
    match package.scope {
        Some(Scope::Production) => component["scope"] = "required".into(),
        Some(Scope::Development) => component["scope"] = "excluded".into(),
        None => {}
    }
    component
}

/// An empty entry would say that a package needs nothing, so one with no known needs has none.
fn graph(packages: &[Component], references: &[String]) -> Vec<Value> {
    let needed: HashSet<_> = packages.iter().flat_map(|package| &package.needs).collect();
    let mut roots = Vec::new();
    let mut entries = Vec::new();
    for (position, (package, reference)) in packages.iter().zip(references).enumerate() {
        if package.direct.unwrap_or(!needed.contains(&position)) {
            roots.push(reference);
        }
        let needs: Vec<_> = package.needs.iter().filter_map(|&need| references.get(need)).collect();
        if !needs.is_empty() {
            entries.push(json!({"ref": reference, "dependsOn": needs}));
        }
    }
    if !roots.is_empty() {
        entries.insert(0, json!({"ref": PROJECT, "dependsOn": roots}));
    }
    entries
}
