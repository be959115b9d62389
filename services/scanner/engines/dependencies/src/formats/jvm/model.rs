//! A pom with all that it inherits and imports, from the tree or from a repository.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, Mutex};

use smith_finding::{Location, RepoPath};

use super::pom::{Artifact, Pom, index_key};
use super::store::Coordinates;
use crate::formats::files::lock;
use crate::formats::{Document, Files, FormatError, properties};

/// Also what ends a cycle of parents.
const MAX_ANCESTORS: usize = 32;
/// Spring Boot and Spring Cloud together import about a hundred.
const MAX_BILLS: usize = 500;
const PROPERTY: (&str, char) = ("${", '}');

/// A project and then each of its ancestors. The first that says something wins.
pub(super) struct Model {
    pub(super) lineage: Vec<Arc<Pom>>,
    /// The ancestor that could not be had.
    missing_parent: Option<Coordinates>,
}

/// The poms of the tree, by `group:artifact`.
pub(super) struct Reactor(pub(super) HashMap<String, Arc<Model>>);

/// The published poms that have been parsed; `None` for one that could not be had.
#[derive(Default)]
struct Published(Mutex<HashMap<Coordinates, Option<Arc<Pom>>>>);

/// Whatever sets versions for a project: itself, then each bill of materials, in Maven's order.
pub(super) struct Management {
    models: Vec<Arc<Model>>,
    /// The parents and bills that could not be had.
    pub(super) missing: BTreeSet<Coordinates>,
}

impl Reactor {
    /// A pom that cannot be read is reported as a manifest of its own.
    pub(super) fn gather(files: &Files<'_>) -> Self {
        let paths = files.starting_with("").filter(|path| path.file_name() == "pom.xml");
        let poms = paths.filter_map(|path| files.inherit(path, Pom::read).ok());
        let models = poms.filter_map(|pom| Model::of(pom, files).ok());
        Self(models.map(|model| (model.name(), Arc::new(model))).collect())
    }
}

impl Published {
    fn pom(files: &Files<'_>, coordinates: &Coordinates) -> Option<Arc<Pom>> {
        let published = files.shared::<Self>();

        if let Some(known) = lock(&published.0).get(coordinates) {
            return known.clone();
        }
        let pom = files.poms.text(coordinates).and_then(|text| {
            let path = RepoPath::new(&coordinates.path()?).ok()?;
            Pom::published(&Document::new(files, path, text)).ok().map(Arc::new)
        });
        lock(&published.0).insert(coordinates.clone(), pom.clone());
        pom
    }
}

impl Management {
    pub(super) fn of(project: Arc<Model>, files: &Files<'_>) -> Self {
        let mut management = Self { models: Vec::new(), missing: BTreeSet::new() };
        let mut seen = HashSet::new();
        let mut pending = vec![project];
        while let Some(model) = pending.pop() {
            let mut bills = Vec::new();
            for import in model.lineage.iter().flat_map(|pom| &pom.imports) {
                let coordinates = model.coordinates(import);
                if !seen.insert(coordinates.clone()) {
                    continue;
                }
                let own = files.overview(Reactor::gather).0.get(&coordinates.name).cloned();
                let bill = own.or_else(|| Model::published(&coordinates, files));
                match bill.filter(|_| seen.len() <= MAX_BILLS) {
                    Some(bill) => bills.push(bill),
                    None => {
                        management.missing.insert(coordinates);
                    }
                }
            }
            pending.extend(bills.into_iter().rev());
            management.missing.extend(model.missing_parent.clone());
            management.models.push(model);
        }
        management
    }

    /// The entries that manage the artifact `name`, with the model whose properties they use.
    pub(super) fn entries(&self, name: &str) -> Option<(&Model, Vec<&Artifact>)> {
        let mut managed = self.models.iter().map(|model| (&**model, model.managed(name)));
        managed.find(|(_, entries)| !entries.is_empty())
    }
}

impl Model {
    pub(super) fn of(project: Arc<Pom>, files: &Files<'_>) -> Result<Self, FormatError> {
        let mut model = Self { lineage: vec![project.clone()], missing_parent: None };
        let mut child = project;
        for _ in 0..MAX_ANCESTORS {
            let Some(parent) = &child.parent else { break };
            let beside = child.parent_path.as_ref().map(|path| files.inherit(path, Pom::read));
            // The pom one folder up may be a mere aggregator, with the real parent in a repository.
            let artifact_id = parent.name.rsplit(':').next();
            let own = beside.transpose()?.filter(|pom| pom.artifact_id.as_deref() == artifact_id);
            let coordinates = model.coordinates(parent);
            let Some(pom) = own.or_else(|| Published::pom(files, &coordinates)) else {
                model.missing_parent = Some(coordinates);
                break;
            };
            model.lineage.push(pom.clone());
            child = pom;
        }
        Ok(model)
    }

    pub(super) fn published(coordinates: &Coordinates, files: &Files<'_>) -> Option<Arc<Self>> {
        Self::of(Published::pom(files, coordinates)?, files).ok().map(Arc::new)
    }

    fn coordinates(&self, artifact: &Artifact) -> Coordinates {
        let version = self.expand(artifact.version.as_deref().unwrap_or_default());
        Coordinates { name: self.expand(&artifact.name), version }
    }

    /// Its dependencies by name, less those of an ancestor that a nearer pom declares too.
    pub(super) fn dependencies(&self) -> Vec<(String, &Artifact)> {
        let mut owners = HashMap::new();
        let mut dependencies = Vec::new();
        for artifact in self.lineage.iter().flat_map(|pom| &pom.dependencies) {
            let (name, file) = (self.expand(&artifact.name), &artifact.location.path);
            if *owners.entry(name.clone()).or_insert(file) == file {
                dependencies.push((name, artifact));
            }
        }
        dependencies
    }

    pub(super) fn name(&self) -> String {
        self.expand("${project.groupId}:${project.artifactId}")
    }

    pub(super) fn expand(&self, text: &str) -> String {
        properties::expand(text, PROPERTY, |name| {
            // Old poms write `${version}` or `${pom.version}` for `${project.version}`.
            self.property(name)
                .or_else(|| self.property(&format!("project.{}", name.trim_start_matches("pom."))))
        })
    }

    fn property(&self, name: &str) -> Option<&String> {
        self.lineage.iter().find_map(|pom| Some(&pom.properties.get(name)?.first()?.value))
    }

    /// Each version that `artifact` may have, and where it is written, since the fix goes there.
    pub(super) fn versions(&self, artifact: &Artifact) -> Vec<(String, Location)> {
        let written = artifact.version.as_deref().unwrap_or_default();
        let property = properties::sole_property(written, PROPERTY)
            .filter(|name| !name.starts_with("project."));
        let mut versions = Vec::new();
        for settings in self.lineage.iter().filter_map(|pom| pom.properties.get(property?)) {
            versions.extend(
                settings
                    .iter()
                    .map(|setting| (self.expand(&setting.value), setting.location.clone())),
            );
            if settings.iter().any(|setting| !setting.is_conditional) {
                break;
            }
        }
        if versions.is_empty() {
            versions.push((self.expand(written), artifact.location.clone()));
        }
        versions
    }

    /// The entry of `dependencyManagement` for the artifact `name`, and those of profiles that
    /// may take its place.
    pub(super) fn managed(&self, name: &str) -> Vec<&Artifact> {
        let mut entries: Vec<&Artifact> = Vec::new();
        for pom in &self.lineage {
            let lists = [index_key(name), ""].into_iter().filter_map(|key| pom.managed.get(key));
            entries.extend(lists.flatten().filter(|artifact| self.expand(&artifact.name) == name));
            if entries.iter().any(|entry| !entry.is_in_profile) {
                break;
            }
        }
        entries
    }
}
