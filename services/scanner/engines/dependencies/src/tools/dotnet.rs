//! `dotnet list package --vulnerable`. The restore before it runs the repository's MSBuild logic.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::sandbox::{Job, Routes, Sandbox, find_program};
use super::{Context, ToolError, ToolOutput, needs_resolving, notice_from, resolution_of};
use crate::Ecosystem;
use crate::advisories::Notice;
use crate::ecosystem::Release;
use crate::manifest::{Manifest, VersionSpec};

/// Each project of a restore writes the lockfile under this name, beside itself.
const SCRIPT: &str = r#""$DOTNET" restore "$1" --use-lock-file --lock-file-path audit.lock.json \
    --disable-build-servers -p:NuGetAudit=false \
    -p:EnableWindowsTargeting=true -p:DisableTransitiveFrameworkReferenceDownloads=true \
    -p:RestoreLockedMode=false >&2 || exit
cat "$(dirname "$1")/audit.lock.json"
"$DOTNET" list "$1" package --vulnerable --include-transitive --format json"#;

/// Not the whole folder: as `~/.dotnet` it also holds the user's certificates.
const SDK_PARTS: [&str; 6] = ["dotnet", "host", "packs", "sdk", "sdk-manifests", "shared"];

#[derive(Deserialize)]
struct Report {
    #[serde(default)]
    problems: Vec<Problem>,
    projects: Vec<Project>,
}

#[derive(Deserialize)]
struct Problem {
    level: String,
    text: String,
}

#[derive(Deserialize)]
struct Project {
    #[serde(default)]
    frameworks: Vec<Framework>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Framework {
    top_level_packages: Vec<Package>,
    transitive_packages: Vec<Package>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Package {
    id: String,
    resolved_version: String,
    #[serde(default)]
    vulnerabilities: Vec<Vulnerability>,
}

#[derive(Deserialize)]
struct Vulnerability {
    severity: String,
    advisoryurl: String,
}

pub(super) async fn run(
    manifest: &Manifest,
    sandbox: &Sandbox,
    context: &Context<'_>,
) -> Result<ToolOutput, ToolError> {
    let output = sandbox.run(job(manifest, context)?).await?;
    let mut documents = serde_json::Deserializer::from_str(&output.stdout).into_iter::<&RawValue>();
    let mut next = || documents.next().and_then(Result::ok).ok_or_else(|| output.failure());
    let mut lock = context.read_lock("packages.lock.json", next()?.get().to_owned())?;
    // What a referenced project brings in is reported at that project.
    for dependency in &mut lock.dependencies {
        if dependency.spec == VersionSpec::Local {
            dependency.needs.clear();
        }
    }
    let resolved = needs_resolving(manifest).then(|| {
        let mut resolved = resolution_of(manifest, lock.dependencies);
        for package in &mut resolved.dependencies {
            let is_reached = package.is_direct() || package.parent.is_some();
            package.locked |= !is_reached;
        }
        resolved
    });
    let report =
        next().and_then(|json| serde_json::from_str(json.get()).map_err(|_| output.failure()));
    Ok(ToolOutput { resolved, reported: report.and_then(notices) })
}

fn job(manifest: &Manifest, context: &Context<'_>) -> Result<Job, ToolError> {
    let program = find_program("dotnet")?.canonicalize()?;

    let paths = context.tree.files().iter().map(|file| &file.path);
    let copies = paths
        .filter(|path| {
            matches!(path.extension(), Some("csproj" | "fsproj" | "vbproj" | "props" | "targets"))
        })
        .filter_map(|path| Some((format!("source/{path}"), context.tree.read_text(path).ok()?)));
    let mut routes = Routes::default();
    let registries = context.registries.of(manifest);
    let clear = if registries.iter().all(|registry| registry.extra) { "" } else { "<clear/>" };
    let sources = registries.iter().enumerate().map(|(number, registry)| {
        let address = routes.address_of(registry).replace('&', "&amp;").replace('"', "&quot;");
        format!(r#"<add key="feed{number}" value="{address}" allowInsecureConnections="true"/>"#)
    });
    let sources: String = sources.collect();
    let settings =
        format!("<configuration><packageSources>{clear}{sources}</packageSources></configuration>");
    let switches =
        ["DOTNET_CLI_TELEMETRY_OPTOUT", "DOTNET_NOLOGO", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT"];
    let mut environment = Vec::from(switches.map(|name| (name, "1".into())));
    environment.push(("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "true".into()));
    environment.push(("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false".into()));
    environment.push(("DOTNET", program.clone().into()));
    environment.push(("NUGET_CERT_REVOCATION_MODE", "offline".into()));
    environment.push(("NUGET_ENHANCED_MAX_NETWORK_TRY_COUNT", "1".into()));
    Ok(Job {
        files: copies.chain([("nuget.config".into(), settings)]).collect(),
        script: SCRIPT,
        arguments: vec![format!("source/{}", manifest.path)],
        environment,
        installation: SDK_PARTS.map(|part| program.with_file_name(part)).into(),
        routes,
    })
}

fn notices(report: Report) -> Result<Vec<(Release, Notice)>, ToolError> {
    if let Some(problem) = report.problems.iter().find(|problem| problem.level == "error") {
        return Err(ToolError::Failed(super::sandbox::error_summary(&problem.text)));
    }
    let frameworks = report.projects.into_iter().flat_map(|project| project.frameworks);
    let mut notices = Vec::new();
    for package in frameworks.flat_map(|framework| {
        framework.top_level_packages.into_iter().chain(framework.transitive_packages)
    }) {
        let release = Release {
            ecosystem: Ecosystem::NuGet,
            name: package.id,
            version: package.resolved_version,
        };
        for Vulnerability { severity, advisoryurl } in &package.vulnerabilities {
            notices.push((release.clone(), notice_from(&release, advisoryurl, severity)));
        }
    }
    Ok(notices)
}
