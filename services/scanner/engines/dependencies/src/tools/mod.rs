//! The ecosystems' own tools, run in a sandbox.
//!
//! Where there is no lockfile, a tool resolves the versions that would install today. Those are
//! looked up like any others. The tool's own audit adds to that, and never stands in for it.

mod dotnet;
mod npm;
mod pip;
mod sandbox;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use futures::{StreamExt, stream};
use sandbox::Sandbox;
use smith_finding::{Gap, Location, RepoPath};
use smith_source::Tree;
use tokio::sync::OnceCell;

use crate::advisories::Notice;
use crate::ecosystem::Release;
use crate::formats::{Document, Files, Format, PomStore};
use crate::inventory::Inventory;
use crate::manifest::{Dependency, Manifest, ManifestKind, Placement};
use crate::registries::Registries;
use crate::{AuditSettings, Ecosystem, ToolPolicy};

const CONCURRENT_RUNS: usize = 4;
const MAX_MANIFESTS: usize = 100;

#[derive(Clone, Debug, thiserror::Error)]
enum ToolError {
    #[error("{0}")]
    Unavailable(String),
    #[error("{0}")]
    Failed(String),
    #[error("it took longer than {} s", .0.as_secs())]
    TimedOut(Duration),
}

impl From<std::io::Error> for ToolError {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

/// What one tool made of one manifest.
struct ToolOutput {
    /// What would install today, if the manifest left that open.
    resolved: Option<Manifest>,
    reported: Result<Vec<(Release, Notice)>, ToolError>,
}

/// What the tools made of all manifests.
#[derive(Default)]
pub(crate) struct ToolReport {
    pub(crate) notices: Vec<(Release, Notice)>,
    /// Tools that were due and could not be started.
    pub(crate) not_run: Vec<Gap>,
    /// Tools that were started and gave no answer.
    pub(crate) failed: Vec<Gap>,
}

struct Context<'a> {
    tree: &'a Tree,
    registries: Registries<'a>,
    settings: &'a AuditSettings,
    sandbox: OnceCell<Result<Sandbox, ToolError>>,
    pip_audit: OnceCell<Result<PathBuf, ToolError>>,
}

/// Runs the tools that are due, and adds what they resolve to `inventory`.
pub(crate) async fn run(
    tree: &Tree,
    inventory: &mut Inventory,
    settings: &AuditSettings,
) -> ToolReport {
    let context = Context {
        tree,
        registries: Registries::new(&inventory.manifests, settings),
        settings,
        sandbox: OnceCell::new(),
        pip_audit: OnceCell::new(),
    };
    let due = inventory
        .manifests
        .iter()
        .enumerate()
        .filter(|(_, manifest)| should_run(manifest, settings));
    let runs = due.enumerate().map(|(count, (index, manifest))| {
        let context = &context;
        async move { (index, context.run(manifest, count).await) }
    });
    let runs: Vec<_> = runs.collect();
    let outcomes: Vec<_> = stream::iter(runs).buffered(CONCURRENT_RUNS).collect().await;
    let mut report = ToolReport::default();
    for (index, outcome) in outcomes {
        let ToolOutput { resolved, reported } =
            outcome.unwrap_or_else(|error| ToolOutput { resolved: None, reported: Err(error) });
        let manifest = &mut inventory.manifests[index];
        let (path, tool) = (&manifest.path, tool_name(manifest.ecosystem).unwrap_or_default());
        match reported {
            Ok(notices) => report.notices.extend(notices),
            Err(ToolError::Unavailable(why)) => {
                report.not_run.push(Gap::new(path, format_args!("{tool} did not run: {why}")));
            }
            Err(why) => report.failed.push(Gap::new(path, format_args!("{tool} failed: {why}"))),
        }
        if let Some(resolved) = resolved {
            manifest.resolved_by_tool = true;
            inventory.manifests.push(resolved);
        }
    }
    report
}

/// Whether tools can be run here; if not, why.
pub async fn check_sandbox() -> Result<(), String> {
    Sandbox::new(Duration::from_secs(20)).await.map(drop).map_err(|error| error.to_string())
}

fn tool_name(ecosystem: Ecosystem) -> Option<&'static str> {
    match ecosystem {
        Ecosystem::Npm => Some("npm audit"),
        Ecosystem::PyPi => Some("pip-audit"),
        Ecosystem::NuGet => Some("dotnet list package"),
        _ => None,
    }
}

/// Whether only a resolver can say what `manifest` installs.
fn needs_resolving(manifest: &Manifest) -> bool {
    manifest.lacks_lockfile()
        || manifest.kind == ManifestKind::Lock
            && manifest.ecosystem == Ecosystem::PyPi
            && manifest.dependencies.iter().any(Dependency::is_unpinned)
}

fn should_run(manifest: &Manifest, settings: &AuditSettings) -> bool {
    let has_tool = tool_name(manifest.ecosystem).is_some() && !manifest.is_standalone;
    if !has_tool || manifest.placement != Placement::Project {
        return false;
    }
    match settings.tools {
        ToolPolicy::Never => false,
        ToolPolicy::Always => needs_resolving(manifest) || has_packages(manifest),
        ToolPolicy::Auto => {
            let has_registry = settings.default_registries.contains_key(&manifest.ecosystem);
            needs_resolving(manifest)
                && !settings.offline
                && (has_registry || settings.uses_public_hosts())
        }
    }
}

fn has_packages(manifest: &Manifest) -> bool {
    match manifest.ecosystem {
        // `dotnet` takes a project file, never its lockfile.
        Ecosystem::NuGet => {
            manifest.kind == ManifestKind::Declaration && !manifest.dependencies.is_empty()
        }
        _ => manifest.releases().next().is_some(),
    }
}

impl Context<'_> {
    async fn run(&self, manifest: &Manifest, earlier_runs: usize) -> Result<ToolOutput, ToolError> {
        if self.settings.offline {
            return Err(ToolError::Unavailable("the scan is offline".into()));
        }
        if earlier_runs >= MAX_MANIFESTS {
            return Err(ToolError::Unavailable(format!(
                "tools run for {MAX_MANIFESTS} manifests at most"
            )));
        }
        let sandbox = self.sandbox.get_or_init(|| Sandbox::new(self.settings.tool_timeout)).await;
        let sandbox = sandbox.as_ref().map_err(Clone::clone)?;
        match manifest.ecosystem {
            Ecosystem::Npm => npm::run(manifest, sandbox, self).await,
            Ecosystem::PyPi => pip::run(manifest, sandbox, self).await,
            _ => dotnet::run(manifest, sandbox, self).await,
        }
    }

    /// Reads `text`, which a tool wrote, as the lockfile called `name`.
    fn read_lock(&self, name: &str, text: String) -> Result<Manifest, ToolError> {
        let unreadable =
            |why: &dyn std::fmt::Display| ToolError::Failed(format!("its {name}: {why}"));
        let path = RepoPath::new(name).map_err(|error| unreadable(&error))?;
        let format = Format::of(&path).ok_or_else(|| unreadable(&"not a lockfile"))?;
        let poms = PomStore::default();
        let files = Files::new(self.tree, &poms);
        format.parse(&Document::new(&files, path, text)).map_err(|error| unreadable(&error))
    }
}

/// A lockfile that exists only in memory. Each package is placed at the line of `declaration`
/// that brings it in.
fn resolution_of(declaration: &Manifest, mut packages: Vec<Dependency>) -> Manifest {
    let ecosystem = declaration.ecosystem;
    let declared: HashMap<String, &Dependency> = declaration
        .dependencies
        .iter()
        .map(|dependency| (ecosystem.canonical_name(&dependency.name), dependency))
        .collect();
    for package in packages.iter_mut().filter(|package| package.is_direct()) {
        if let Some(dependency) = declared.get(&ecosystem.canonical_name(&package.name)) {
            package.scope = package.scope.or(dependency.scope);
        }
    }
    crate::inventory::trace(&mut packages);

    for index in 0..packages.len() {
        let mut root = &packages[index];
        while let Some(parent) = root.parent {
            root = &packages[parent];
        }
        packages[index].location = match declared.get(&ecosystem.canonical_name(&root.name)) {
            Some(dependency) => dependency.location.clone(),
            None => Location::line(declaration.path.clone(), 1),
        };
    }
    let empty = Manifest::new(declaration.path.clone(), ecosystem, ManifestKind::Lock);
    Manifest { dependencies: packages, ..empty }
}

/// The distinct releases of `manifest`, or of its resolution if it has one.
fn releases_of(manifest: &Manifest, resolved: Option<&Manifest>) -> Vec<Release> {
    let releases = resolved.unwrap_or(manifest).releases().map(|(_, release)| release);
    releases.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// A tool's finding, known by its advisory's page, whose address ends in the id.
fn notice_from(release: &Release, address: &str, severity: &str) -> Notice {
    Notice {
        id: address.trim_end_matches('/').rsplit('/').next().unwrap_or(address).to_owned(),
        severity: crate::advisories::severity_named(severity),
        versions: vec![release.version.clone()],
        ..Notice::default()
    }
}
