//! Findings about how dependencies are declared, whatever is known against them.

use std::collections::{BTreeMap, HashMap, HashSet};

use smith_finding::{Finding, Location, Severity, truncated};

use super::{finding, rules};
use crate::ecosystem::Release;
use crate::manifest::{Address, Dependency, Deprecation, Manifest, Placement, VersionSpec};
use crate::{Ecosystem, web};

pub(crate) fn structural(
    manifests: &[Manifest],
    deprecations: &HashMap<Release, Deprecation>,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut unlocked = BTreeMap::new();
    for manifest in
        manifests.iter().filter(|manifest| manifest.placement != Placement::NeverInstalled)
    {
        findings.extend(insecure_sources(manifest));
        if manifest.placement != Placement::Project {
            continue;
        }
        findings.extend(
            manifest.dependencies.iter().filter_map(|dependency| wildcard(manifest, dependency)),
        );
        findings.extend(deprecated_packages(manifest, deprecations));
        if manifest.lacks_lockfile() {
            // One lockfile would serve a whole workspace, so its root gets the one finding.
            let root = manifest.workspace.as_ref().unwrap_or(&manifest.path);
            unlocked
                .entry((manifest.ecosystem, root.folder()))
                .or_insert_with(|| missing_lockfile(manifest, &Location::line(root.clone(), 1)));
        }
    }
    findings.extend(unlocked.into_values().flatten());
    // Several projects may inherit one line.
    let mut seen = HashSet::new();
    findings.retain(|finding| seen.insert((finding.fingerprint, finding.location.clone())));
    findings
}

fn missing_lockfile(manifest: &Manifest, location: &Location) -> Option<Finding> {
    let floats = manifest.dependencies.iter().any(Dependency::is_unpinned);
    let lockfile = match manifest.ecosystem {
        Ecosystem::Npm => "package-lock.json, yarn.lock or pnpm-lock.yaml",
        Ecosystem::PyPi => "uv.lock, poetry.lock, Pipfile.lock or a compiled requirements.txt",
        Ecosystem::Cargo => "Cargo.lock",
        Ecosystem::RubyGems => "Gemfile.lock",
        Ecosystem::Packagist => "composer.lock",
        Ecosystem::Hex => "mix.lock",
        Ecosystem::NuGet if floats => "packages.lock.json",
        // These resolve the same versions every time without one.
        Ecosystem::NuGet | Ecosystem::Maven | Ecosystem::Go => return None,
        // Their libraries are not meant to commit one, and a manifest does not say that it is one.
        Ecosystem::Pub | Ecosystem::Swift | Ecosystem::Conan => return None,
        Ecosystem::Actions | Ecosystem::Conda | Ecosystem::Jsr => return None,
    };
    let ecosystem = manifest.ecosystem.to_string();
    let title = format!("{} has no lockfile", location.path.file_name());
    Some(Finding {
        description: "Each install may pick other versions, including a release compromised an \
                      hour ago, and nothing records which ones were picked."
            .into(),
        suggestion: format!("Commit {lockfile}, and install from it."),
        ..finding(&rules::MISSING_LOCKFILE, &[&ecosystem], Severity::Medium, title, location)
    })
}

fn wildcard(manifest: &Manifest, dependency: &Dependency) -> Option<Finding> {
    let VersionSpec::Wildcard(range) = &dependency.spec else { return None };
    let name = &dependency.name;
    let (severity, when) = if dependency.locked {
        (Severity::Low, "The lockfile holds it for now, but the next update")
    } else {
        (Severity::High, "Every install")
    };
    let subject = [&manifest.ecosystem.to_string(), name.as_str()];
    let title = format!("Wildcard version range for {name}");
    Some(Finding {
        description: format!(
            "\"{range}\" accepts any version. {when} takes whatever was published last."
        ),
        suggestion: format!("Limit {name} to the major version that the project is tested with."),
        ..finding(&rules::WILDCARD_RANGE, &subject, severity, title, &dependency.location)
    })
}

/// One finding for each host, however many packages come from it.
fn insecure_sources(manifest: &Manifest) -> impl Iterator<Item = Finding> {
    let mut seen = HashSet::new();
    manifest.insecure.iter().filter_map(move |Address { url, location }| {
        let origin = web::origin(url);
        if is_loopback(&origin) || !seen.insert(origin.clone()) {
            return None;
        }
        let title = format!("Insecure package source {origin}");
        Some(Finding {
            description: "Packages are downloaded without encryption, so anyone on the network \
                          path can read the request or answer it with other code."
                .into(),
            suggestion: "Use an https:// or ssh:// address.".into(),
            ..finding(&rules::INSECURE_SOURCE, &[&origin], Severity::High, title, location)
        })
    })
}

fn is_loopback(origin: &str) -> bool {
    let url = url::Url::parse(origin).ok();
    let host =
        url.as_ref().and_then(url::Url::host_str).unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: std::net::IpAddr| address.is_loopback())
}

/// One finding for each deprecated or yanked version that `manifest` asks for by name.
fn deprecated_packages(
    manifest: &Manifest,
    deprecations: &HashMap<Release, Deprecation>,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut seen = HashSet::new();
    for (dependency, release) in manifest.releases() {
        // Only a package that the project chose is the project's to replace.
        if dependency.direct == Some(false) {
            continue;
        }
        let in_lockfile = dependency.deprecated.clone().map(Deprecation::Deprecated);
        let Some(deprecation) = deprecations.get(&release).or(in_lockfile.as_ref()) else {
            continue;
        };
        let finding = deprecated_package(&release, deprecation, &dependency.location);
        if seen.insert(finding.fingerprint) {
            findings.push(finding);
        }
    }
    findings
}

fn deprecated_package(
    release: &Release,
    deprecation: &Deprecation,
    location: &Location,
) -> Finding {
    let Release { ecosystem, name, version } = release;
    let (rule, severity, state, reason) = match deprecation {
        Deprecation::Deprecated(reason) => {
            (&rules::DEPRECATED, Severity::Low, "deprecated", reason)
        }
        Deprecation::Yanked(reason) => (&rules::YANKED, Severity::Medium, "yanked", reason),
    };
    let subject = [&ecosystem.to_string(), name.as_str(), version];
    Finding {
        description: match reason.trim() {
            "" => "Its registry gives no reason.".into(),
            reason => format!("Its registry says: {}", truncated(reason, 300)),
        },
        suggestion: format!("Move to a supported version of {name}, or to its successor."),
        ..finding(rule, &subject, severity, format!("{name} {version} is {state}"), location)
    }
}
