//! `pip-audit`.
//!
//! pip resolves first, which may run packages' build scripts. pip-audit then gets exact pins in a
//! sandbox of its own, where nothing has run that could alter its answer.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use smith_finding::truncated;
use tokio::process::Command;
use url::Url;

use super::sandbox::{Job, Routes, Sandbox, error_summary};
use super::{Context, ToolError, ToolOutput, needs_resolving, releases_of, resolution_of};
use crate::advisories::{Notice, Range};
use crate::ecosystem::Release;
use crate::formats::requirement_name;
use crate::manifest::{Dependency, Manifest, VersionSpec};
use crate::registries::Registry;
use crate::version::Version;
use crate::{AuditSettings, Ecosystem};

const PIP_AUDIT: &str = "pip-audit==2.10.1";

#[derive(Deserialize)]
struct Installation {
    install: Vec<Installed>,
}

#[derive(Deserialize)]
struct Installed {
    requested: bool,
    metadata: Metadata,
}

#[derive(Deserialize)]
struct Metadata {
    name: String,
    version: String,
    #[serde(default)]
    requires_dist: Vec<String>,
}

#[derive(Deserialize)]
struct Report {
    dependencies: Vec<Audited>,
}

#[derive(Deserialize)]
struct Audited {
    name: String,
    /// Absent if it was skipped.
    vulns: Option<Vec<Vulnerability>>,
}

#[derive(Deserialize)]
struct Vulnerability {
    id: String,
    fix_versions: Vec<String>,
    #[serde(default)]
    aliases: Vec<String>,
    #[serde(default)]
    description: String,
}

pub(super) async fn run(
    manifest: &Manifest,
    sandbox: &Sandbox,
    context: &Context<'_>,
) -> Result<ToolOutput, ToolError> {
    let folder = context.pip_audit.get_or_init(|| install(&sandbox.python, context.settings)).await;
    let folder = folder.as_ref().map_err(Clone::clone)?;
    let mut resolved = None;
    if needs_resolving(manifest) {
        let output = sandbox.run(resolve_job(manifest, job(folder, sandbox), context)).await?;
        let installation = serde_json::from_str(&output.stdout).map_err(|_| output.failure())?;
        resolved = Some(resolution_of(manifest, packages(&installation, manifest)));
    }
    let reported = audit(releases_of(manifest, resolved.as_ref()), folder, sandbox, context).await;
    Ok(ToolOutput { resolved, reported })
}

/// Installs pip-audit, and with it a current pip, once for each Python.
///
/// Nothing of the repository takes part and wheels run no code, so this needs no sandbox and can
/// use the operator's own pip settings.
async fn install(python: &Path, settings: &AuditSettings) -> Result<PathBuf, ToolError> {
    let tools = std::path::absolute(settings.state_dir.join("tools"))?;
    let python_name = python.file_name().unwrap_or_default().display();
    let folder = tools.join(format!("{}-{python_name}", PIP_AUDIT.replace("==", "-")));
    if folder.is_dir() {
        return Ok(folder);
    }
    std::fs::create_dir_all(&tools)?;
    let staging = tempfile::tempdir_in(&tools)?;
    let mut command = Command::new(python);
    command.args([
        "-I",
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-input",
        "--retries=0",
        "--timeout=5",
    ]);
    command.args(["--only-binary=:all:", "--target=packages", PIP_AUDIT]);
    let output = command.current_dir(staging.path()).kill_on_drop(true).output();
    let output = tokio::time::timeout(settings.tool_timeout, output).await;
    let output = output.map_err(|_| ToolError::TimedOut(settings.tool_timeout))??;
    if !output.status.success() {
        let why = error_summary(&String::from_utf8_lossy(&output.stderr));
        return Err(ToolError::Unavailable(format!("it cannot be installed: {why}")));
    }
    match std::fs::rename(staging.path().join("packages"), &folder) {
        // Another scan may have installed it meanwhile, which serves as well.
        Err(error) if !folder.is_dir() => Err(error.into()),
        _ => Ok(folder),
    }
}

fn job(folder: &Path, sandbox: &Sandbox) -> Job {
    Job {
        environment: vec![("PYTHONPATH", folder.into()), ("PYTHON", sandbox.python.clone().into())],
        installation: vec![folder.to_owned()],
        ..Job::default()
    }
}

fn resolve_job(manifest: &Manifest, job: Job, context: &Context<'_>) -> Job {
    let mut routes = Routes::default();
    let mut arguments = Vec::new();
    let mut has_main_index = false;
    for registry in context.registries.of(manifest) {
        let is_main = !registry.extra && !std::mem::replace(&mut has_main_index, true);
        let option = if is_main { "--index-url" } else { "--extra-index-url" };
        arguments.push(format!("{option}={}", routes.address_of(&registry)));
    }
    let from_registry =
        manifest.dependencies.iter().filter(|dependency| dependency.is_from_registry());
    let requirements = from_registry.map(|dependency| {
        let pin = match &dependency.spec {
            VersionSpec::Pinned(version) => format!("=={version}"),
            VersionSpec::Range(range) if range != "*" => range.clone(),
            _ => String::new(),
        };
        dependency.requirement.clone().unwrap_or_else(|| format!("{}{pin}", dependency.name))
    });
    arguments.extend(["--".to_owned()].into_iter().chain(requirements));
    let script = r#""$PYTHON" -m pip install --dry-run --ignore-installed --target=unused --quiet \
        --no-input --disable-pip-version-check --retries=0 --prefer-binary --report=- "$@""#;
    Job { script, arguments, routes, ..job }
}

fn packages(Installation { install }: &Installation, manifest: &Manifest) -> Vec<Dependency> {
    let indexes: HashMap<_, _> = install
        .iter()
        .map(|package| Ecosystem::PyPi.canonical_name(&package.metadata.name))
        .zip(0..)
        .collect();
    let packages = install.iter().map(|Installed { requested, metadata }| {
        let needs = metadata
            .requires_dist
            .iter()
            .map(|need| Ecosystem::PyPi.canonical_name(requirement_name(need)));
        let location = smith_finding::Location::line(manifest.path.clone(), 1);
        Dependency {
            direct: Some(*requested),
            needs: needs.filter_map(|name| indexes.get(&name).copied()).collect(),
            ..Dependency::new(
                &metadata.name,
                VersionSpec::Pinned(metadata.version.clone()),
                location,
            )
        }
    });
    packages.collect()
}

async fn audit(
    mut pending: Vec<Release>,
    folder: &Path,
    sandbox: &Sandbox,
    context: &Context<'_>,
) -> Result<Vec<(Release, Notice)>, ToolError> {
    let service = context.settings.osv_url.as_deref().map(Url::parse).transpose();
    let service = service.map_err(|error| ToolError::Failed(format!("OSV's address: {error}")))?;
    let mut notices = Vec::new();
    let mut skipped_all = !pending.is_empty();
    while !pending.is_empty() {
        // pip-audit takes one version of a package at a time.
        let mut round = BTreeMap::new();
        pending = pending
            .into_iter()
            .filter_map(|release| round.insert(release.canonical_name(), release))
            .collect();
        let output = sandbox.run(audit_job(&round, job(folder, sandbox), service.as_ref())).await?;
        let report: Report = serde_json::from_str(&output.stdout).map_err(|_| output.failure())?;
        for Audited { name, vulns } in report.dependencies {
            let (Some(release), Some(vulnerabilities)) = (round.get(&name), vulns) else {
                continue;
            };
            skipped_all = false;
            notices.extend(
                vulnerabilities
                    .into_iter()
                    .map(|vulnerability| (release.clone(), notice(release, vulnerability))),
            );
        }
    }
    if skipped_all {
        Err(ToolError::Failed("it skipped every package".into()))
    } else {
        Ok(notices)
    }
}

fn audit_job(releases: &BTreeMap<String, Release>, job: Job, osv: Option<&Url>) -> Job {
    let pins = releases.iter().map(|(name, release)| format!("{name}=={}\n", release.version));
    let mut routes = Routes::default();
    let arguments = osv.into_iter().flat_map(|url| {
        let address = routes.address_of(&Registry::configured(url.clone()));
        [
            "--vulnerability-service=osv".to_owned(),
            format!("--osv-url={}/v1/query", address.trim_end_matches('/')),
        ]
    });
    let arguments = arguments.collect();
    let script = r#""$PYTHON" -m pip_audit --requirement=pins.txt --no-deps --disable-pip \
        --format=json --progress-spinner=off "$@""#;
    Job { files: vec![("pins.txt".into(), pins.collect())], script, arguments, routes, ..job }
}

fn notice(release: &Release, vulnerability: Vulnerability) -> Notice {
    // A vulnerability may be fixed on several release lines, of which the next one up matters.
    let installed = Version::parse(Ecosystem::PyPi, &release.version);
    let next_fix = vulnerability
        .fix_versions
        .iter()
        .map(|text| (Version::parse(Ecosystem::PyPi, text), text))
        .filter(|(version, _)| *version > installed)
        .min();
    Notice {
        ranges: Vec::from_iter(next_fix.map(|(_, text)| Range::below(text))),
        summary: truncated(&vulnerability.description, 200).into_owned(),
        versions: vec![release.version.clone()],
        id: vulnerability.id,
        aliases: vulnerability.aliases,
        ..Notice::default()
    }
}
