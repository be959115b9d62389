//! `npm audit`.
//!
//! npm is given files written here, never the repository's, so no `.npmrc`, script or git
//! dependency can run code or silence the audit.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use smith_finding::Scope;

use super::sandbox::{Job, Routes, Sandbox, installation_of, interpreter};
use super::{
    Context, ToolError, ToolOutput, needs_resolving, notice_from, releases_of, resolution_of,
};
use crate::Ecosystem;
use crate::advisories::{Notice, Range};
use crate::ecosystem::Release;
use crate::manifest::{Manifest, VersionSpec};

const SETTINGS: &str = "ignore-scripts=true\nlegacy-peer-deps=true\nfetch-retries=0\n\
                        update-notifier=false\ngit=/bin/false\ncafile=/etc/ssl/certs/ca-certificates.crt\n";

#[derive(Deserialize)]
struct Report {
    /// A failed audit prints JSON and exits with 1 too. Only this key tells the two apart.
    #[serde(rename = "auditReportVersion")]
    _version: u32,
    vulnerabilities: BTreeMap<String, Vulnerable>,
}

#[derive(Deserialize)]
struct Vulnerable {
    /// Advisories, and the names of vulnerable packages that it depends on.
    via: Vec<Value>,
}

pub(super) async fn run(
    manifest: &Manifest,
    sandbox: &Sandbox,
    context: &Context<'_>,
) -> Result<ToolOutput, ToolError> {
    let node = interpreter("node", ["-p", "process.execPath"]).await?;
    super::sandbox::find_program("npm")?;
    let installation = installation_of(&node);
    let mut resolved = None;
    if needs_resolving(manifest) {
        let output = sandbox.run(resolve_job(manifest, installation.clone(), context)).await?;
        if !output.succeeded {
            return Err(output.failure());
        }
        let lock = context.read_lock("package-lock.json", output.stdout)?;
        resolved = Some(resolution_of(manifest, lock.dependencies));
    }
    let releases = releases_of(manifest, resolved.as_ref());
    let reported =
        sandbox.run(audit_job(&releases, installation, context)).await.and_then(|output| {
            let report = serde_json::from_str(&output.stdout).map_err(|_| output.failure())?;
            Ok(notices(&report, &releases))
        });
    Ok(ToolOutput { resolved, reported })
}

fn resolve_job(manifest: &Manifest, installation: Vec<PathBuf>, context: &Context<'_>) -> Job {
    let mut package = json!({"dependencies": {}, "devDependencies": {}});
    let mut taken = std::collections::HashSet::new();
    for (number, dependency) in manifest.dependencies.iter().enumerate() {
        let (VersionSpec::Pinned(range) | VersionSpec::Range(range) | VersionSpec::Wildcard(range)) =
            &dependency.spec
        else {
            continue;
        };
        let name = &dependency.name;
        let table = if dependency.scope == Some(Scope::Development) {
            "devDependencies"
        } else {
            "dependencies"
        };
        if taken.insert(name) {
            package[table][name] = range.as_str().into();
        } else {
            package[table][format!("alias-{number}")] = format!("npm:{name}@{range}").into();
        }
    }
    let original = context.tree.read_text(&manifest.path).unwrap_or_default();
    let original: Value = serde_json::from_str(&original).unwrap_or_default();
    if original["overrides"].is_object() {
        package["overrides"] = original["overrides"].clone();
    }
    let mut routes = Routes::default();
    let mut settings = SETTINGS.to_owned();
    // In an .npmrc the last line wins.
    for registry in context.registries.of(manifest).iter().rev() {
        let scope = registry.scope.as_ref().map(|scope| format!("{scope}:")).unwrap_or_default();
        settings.push_str(&format!("{scope}registry={}\n", routes.address_of(registry)));
    }
    Job {
        files: vec![("package.json".into(), package.to_string()), (".npmrc".into(), settings)],
        script: "npm install --package-lock-only --no-audit >&2 && cat package-lock.json",
        installation,
        routes,
        ..Job::default()
    }
}

/// Every release becomes an aliased direct dependency, so any kind of lockfile can be audited.
fn audit_job(releases: &[Release], installation: Vec<PathBuf>, context: &Context<'_>) -> Job {
    let mut dependencies = Map::new();
    let mut packages = Map::new();
    for (number, Release { name, version, .. }) in releases.iter().enumerate() {
        dependencies.insert(format!("p{number}"), format!("npm:{name}@{version}").into());
        packages
            .insert(format!("node_modules/p{number}"), json!({"name": name, "version": version}));
    }
    let package = json!({"dependencies": dependencies});
    packages.insert(String::new(), package.clone());
    let lock = json!({"lockfileVersion": 3, "packages": packages});
    let mut routes = Routes::default();
    let registry = context.registries.configured(Ecosystem::Npm);
    let registry = registry.map(|registry| format!("registry={}\n", routes.address_of(&registry)));
    Job {
        files: vec![
            ("package.json".into(), package.to_string()),
            ("package-lock.json".into(), lock.to_string()),
            (".npmrc".into(), [SETTINGS, &registry.unwrap_or_default()].concat()),
        ],
        script: "npm audit --package-lock-only --json",
        installation,
        routes,
        ..Job::default()
    }
}

/// The report does not say which version an advisory is about, so its range is matched here.
fn notices(report: &Report, releases: &[Release]) -> Vec<(Release, Notice)> {
    let mut notices = Vec::new();
    for release in releases {
        let Ok(version) = nodejs_semver::Version::parse(&release.version) else { continue };
        let advisories =
            report.vulnerabilities.get(&release.name).into_iter().flat_map(|package| &package.via);
        for advisory in advisories.filter(|advisory| advisory.is_object()) {
            let text = |key: &str| advisory[key].as_str().unwrap_or_default();
            let range = nodejs_semver::Range::parse(text("range"));
            if range.is_ok_and(|range| !range.satisfies_with_prerelease(&version, true)) {
                continue;
            }
            let end = text("range").rsplit_once('<').map(|(_, end)| end.trim());
            let notice = Notice {
                summary: text("title").to_owned(),
                ranges: end
                    .filter(|end| !end.starts_with('='))
                    .map(Range::below)
                    .into_iter()
                    .collect(),
                ..notice_from(release, text("url"), text("severity"))
            };
            notices.push((release.clone(), notice));
        }
    }
    notices
}
