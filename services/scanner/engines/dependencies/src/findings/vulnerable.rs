//! One finding for each vulnerable package version in each file.

use std::collections::BTreeMap;

use rayon::prelude::*;
use smith_finding::{Finding, Package, Scope, Severity, Usage};
use smith_source::Tree;

use super::vulnerability::{Vulnerability, best_upgrade};
use super::{finding, rules};
use crate::advisories::{KevCatalog, Lookup};
use crate::ecosystem::Release;
use crate::manifest::{Dependency, Manifest, Placement};
use crate::usage::ProductCode;

/// With a `tree`, each finding also says whether its product code uses the package.
pub(crate) fn vulnerable(
    manifests: &[Manifest],
    lookup: &Lookup,
    tree: Option<&Tree>,
) -> Vec<Finding> {
    let (notices, kev_catalog) = (&lookup.notices, lookup.kev_catalog.as_ref());
    let mut copies: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for manifest in manifests {
        for (dependency, release) in manifest.releases() {
            if let Some(notices) = notices.get(&release).filter(|notices| !notices.is_empty()) {
                let key = (
                    &dependency.location.path,
                    release.ecosystem,
                    release.canonical_name(),
                    release.version.clone(),
                );
                copies.entry(key).or_default().push((manifest, dependency, release, notices));
            }
        }
    }
    let ecosystems = copies.keys().map(|&(_, ecosystem, ..)| ecosystem).collect();
    let code = tree.map(|tree| ProductCode::read(tree, &ecosystems));
    let findings = copies.into_par_iter().filter_map(|(_, copies)| {
        // A lockfile may install one version in several places. The finding describes the
        // copy that matters most: production before development, direct before transitive.
        let (manifest, dependency, release, notices) =
            copies.iter().min_by_key(|(_, copy, ..)| {
                (copy.scope == Some(Scope::Development), copy.direct != Some(true))
            })?;
        let usage = code.as_ref().and_then(|code| code.usage(manifest, release, notices));
        let vulnerabilities = Vulnerability::merge(notices);
        Some(describe(manifest, dependency, release, &vulnerabilities, kev_catalog, usage))
    });
    findings.collect()
}

fn describe(
    manifest: &Manifest,
    dependency: &Dependency,
    release: &Release,
    vulnerabilities: &[Vulnerability<'_>],
    kev_catalog: Option<&KevCatalog>,
    usage: Option<Usage>,
) -> Finding {
    let mut advisories: Vec<_> =
        vulnerabilities.iter().map(|vulnerability| vulnerability.advisory(kev_catalog)).collect();
    advisories.sort_by_key(|advisory| {
        (std::cmp::Reverse((advisory.severity, advisory.exploited)), advisory.id.clone())
    });
    let upgrade = best_upgrade(release, vulnerabilities);
    let package = Package {
        ecosystem: release.ecosystem.to_string(),
        name: release.name.clone(),
        version: release.version.clone(),
        fixed_in: upgrade.filter(|&(_, fixed)| fixed == advisories.len()).map(|(to, _)| to.into()),
        direct: dependency.direct,
        via: manifest.via(dependency),
        scope: dependency.scope,
        advisories,
        usage,
        also_in: Vec::new(),
    };
    let Package { name, version, advisories, .. } = &package;
    let malware = vulnerabilities.iter().any(Vulnerability::is_malware);
    let (rule, title) = if malware {
        (&rules::MALICIOUS, format!("{name} {version} is malware"))
    } else {
        (&rules::VULNERABLE, package.title())
    };
    let is_never_installed = manifest.placement == Placement::NeverInstalled && !malware;
    let severity = if is_never_installed { Severity::Low } else { advisories[0].severity };
    let canonical_name = release.canonical_name();
    let subject = [&package.ecosystem, &canonical_name, version].map(String::as_str);
    let mut description = package.description();
    if is_never_installed {
        description.push_str(" Rated low because the file is a fixture, a template or vendored.");
    }
    Finding {
        description,
        details: package.details(),
        suggestion: suggestion(&package, upgrade, malware),
        package: Some(package.clone()),
        ..finding(rule, &subject, severity, title, &dependency.location)
    }
}

fn suggestion(package: &Package, upgrade: Option<(&str, usize)>, malware: bool) -> String {
    let (name, total) = (&package.name, package.advisories.len());
    let remedy = match upgrade {
        _ if malware => {
            format!("Remove {name}, and rotate the credentials of every machine that installed it.")
        }
        Some((version, fixed)) if fixed == total => format!("Upgrade {name} to {version}."),
        Some((version, fixed)) => {
            format!(
                "Upgrade {name} to {version}, which fixes {fixed} of {total}; no version fixes all."
            )
        }
        None => {
            format!("No fixed version is recorded. Replace {name}, or avoid the affected code.")
        }
    };
    match package.via.first() {
        Some(direct) => format!("{remedy} It comes in through {direct}."),
        None => remedy,
    }
}
