//! Asking for an audit's advisories again, without its tree.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use smith_finding::{Finding, Gap, Location, RepoPath, Scope};

use crate::advisories::{self, AdvisoryError, Lookup};
use crate::blocking::blocking;
use crate::manifest::{Dependency, Manifest, ManifestKind, VersionSpec};
use crate::{AuditSettings, findings};

/// The package versions that an audit looked up. It holds no address, and so no credential.
#[derive(Debug, Deserialize, Serialize)]
pub struct Pins {
    files: Vec<PinnedFile>,
    reach: LookupCoverage,
}

#[derive(Debug, Deserialize, Serialize)]
struct PinnedFile {
    path: RepoPath,
    ecosystem: String,
    packages: Vec<Pin>,
}

#[derive(Debug, Deserialize, Serialize)]
struct Pin {
    name: String,
    /// Absent if it was not looked up. It keeps its place, which `parent` counts on.
    version: Option<String>,
    location: Location,
    direct: Option<bool>,
    scope: Option<Scope>,
    parent: Option<usize>,
}

/// How much the source could answer. While that stays the same, so does the audit's coverage.
#[derive(Debug, PartialEq, Deserialize, Serialize)]
struct LookupCoverage {
    answered: usize,
    gaps: Vec<Gap>,
}

impl LookupCoverage {
    fn of(lookup: &Lookup) -> Self {
        let mut gaps = lookup.gaps.clone();
        gaps.sort();
        Self { answered: lookup.notices.len(), gaps }
    }
}

/// Why only a new audit will do.
#[derive(Debug, thiserror::Error)]
pub enum RecheckError {
    /// There are no advisories to be had.
    #[error(transparent)]
    Advisories(#[from] AdvisoryError),
    /// The earlier audit's account no longer holds.
    #[error("the advisories no longer cover what they did")]
    OtherReach,
    /// The pins are not as an audit leaves them.
    #[error("the pins are damaged")]
    Damaged,
}

impl Pins {
    pub(crate) fn of(manifests: Vec<Manifest>, lookup: &Lookup) -> Self {
        Self {
            files: manifests.into_iter().map(PinnedFile::of).collect(),
            reach: LookupCoverage::of(lookup),
        }
    }

    /// The vulnerable packages by today's advisories. The findings have no excerpts.
    pub async fn recheck(self, settings: &AuditSettings) -> Result<Vec<Finding>, RecheckError> {
        let manifests = self.files.into_iter().map(PinnedFile::into_manifest);
        let manifests: Vec<_> = manifests.collect::<Option<_>>().ok_or(RecheckError::Damaged)?;
        let mut lookup = advisories::look_up(&manifests, settings).await?;
        if LookupCoverage::of(&lookup) != self.reach {
            return Err(RecheckError::OtherReach);
        }
        lookup.load_kev_catalog(settings).await;
        Ok(blocking(move || findings::vulnerable(&manifests, &lookup, None)).await)
    }
}

impl PinnedFile {
    fn of(manifest: Manifest) -> Self {
        let parents: HashSet<_> =
            manifest.dependencies.iter().filter_map(|dependency| dependency.parent).collect();
        let mut packages = Vec::new();
        for (index, dependency) in manifest.dependencies.into_iter().enumerate() {
            let Dependency { name, spec, location, direct, scope, parent, locked, .. } = dependency;
            let version = match spec {
                VersionSpec::Pinned(version) if !locked => Some(version),
                _ => None,
            };
            let is_needed = version.is_some() || parents.contains(&index);
            let name = if is_needed { name } else { String::new() };
            packages.push(Pin { name, version, location, direct, scope, parent });
        }
        Self { path: manifest.path, ecosystem: manifest.ecosystem.to_string(), packages }
    }

    /// `None` if the stored form is damaged.
    fn into_manifest(self) -> Option<Manifest> {
        let count = self.packages.len();
        let mut manifest =
            Manifest::new(self.path, self.ecosystem.parse().ok()?, ManifestKind::Lock);
        for Pin { name, version, location, direct, scope, parent } in self.packages {
            if parent.is_some_and(|index| index >= count) {
                return None;
            }
            let spec = version.map_or(VersionSpec::Local, VersionSpec::Pinned);
            let dependency = Dependency::new(name, spec, location);
            manifest.add(Dependency { direct, scope, parent, ..dependency });
        }
        Some(manifest)
    }
}
