//! MSBuild projects, with the properties and central versions that they import.
//!
//! Nothing is run. Conditions are not evaluated, so a reference under any of them is audited.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use smith_finding::{Gap, Location, RepoPath, Scope};

use super::imports;
use super::msbuild::{self, Item, Statement, Versions};
use crate::Ecosystem;
use crate::formats::properties::{self, Setting, exact_interval};
use crate::formats::{Document, Files, FormatError};
use crate::manifest::{Dependency, Manifest, VersionSpec};
use crate::version::Version;

/// How many files one project may import.
const MAX_IMPORTS: usize = 100;
const PROPERTY: (&str, char) = ("$(", ')');

#[derive(Default)]
struct Project {
    /// The values that each may have, by lower-case name. The last is the one that is expanded.
    properties: HashMap<String, Vec<Setting>>,
    /// Each with the number of `versions` that came before it.
    references: Vec<(Item, usize)>,
    versions: Vec<Arc<Versions>>,
    imported: HashSet<RepoPath>,
    /// The project's folder, from the root and starting with `/`.
    folder: String,
    gaps: Vec<Gap>,
}

pub(crate) fn read(document: &Document<'_>, manifest: &mut Manifest) -> Result<(), FormatError> {
    let files = document.files;
    let mut project =
        Project { folder: format!("/{}", document.path.folder()), ..Project::default() };
    // MSBuild's own order: the shared properties, the project, and the shared targets last.
    project.import(files, files.upward(&document.path, "Directory.Build.props").next())?;
    project.import(files, files.upward(&document.path, "Directory.Packages.props").next())?;
    project.evaluate(files, &document.path, &msbuild::statements(document)?)?;
    project.import(files, files.upward(&document.path, "Directory.Build.targets").next())?;
    let is_test = project.references.iter().any(|(item, _)| item.name == "Microsoft.NET.Test.Sdk");
    for (reference, earlier) in &project.references {
        let name = project.expand(&reference.name);
        let scope =
            if is_test || reference.is_tool { Scope::Development } else { Scope::Production };
        let items = project.versioned(&name, reference, *earlier);
        for (version, location) in items.into_iter().flat_map(|item| project.versions_of(item)) {
            let dependency = Dependency::new(&name, spec(&version), location);
            manifest.dependencies.push(dependency.declared(scope));
        }
    }
    manifest.gaps.extend(project.gaps);
    Ok(())
}

/// A bare version is a minimum, but NuGet takes the lowest version that fits.
fn spec(range: &str) -> VersionSpec {
    let version = exact_interval(range).unwrap_or(range);
    if matches!(range, "*" | "*-*") {
        VersionSpec::Wildcard(range.to_owned())
    } else if !range.contains(['*', '$']) && Version::parse(Ecosystem::NuGet, version).is_some() {
        VersionSpec::Pinned(version.to_owned())
    } else {
        VersionSpec::Range(range.to_owned())
    }
}

impl Project {
    fn expand(&self, text: &str) -> String {
        properties::expand(text, PROPERTY, |name| {
            let setting = self.properties.get(&name.to_ascii_lowercase())?.last()?;
            Some(&setting.value)
        })
    }

    /// The same for `text` in the file at `path`, with folders written from the root.
    fn expand_in(&self, path: &RepoPath, text: &str) -> String {
        let text = text.replace("$(MSBuildThisFileDirectory)", &format!("/{}/", path.folder()));
        self.expand(&text.replace("$(MSBuildProjectDirectory)", &self.folder))
    }

    /// The items that may give `reference`, to the package `name`, its version.
    fn versioned<'a>(&'a self, name: &str, reference: &'a Item, earlier: usize) -> Vec<&'a Item> {
        let (name, has_own) = (name.to_ascii_lowercase(), reference.version.is_some());
        let runs = &self.versions[if has_own { earlier } else { 0 }..];
        let others = runs.iter().filter_map(|versions| versions.get(&name)).flatten();
        let mut items = Vec::from_iter(has_own.then_some(reference));
        for item in others.filter(|item| item.is_update || !has_own) {
            if !item.is_conditional {
                items.clear();
            }
            items.push(item);
        }
        if items.is_empty() { vec![reference] } else { items }
    }

    /// Each version that `item` may have, and where it is written, since the fix goes there.
    fn versions_of(&self, item: &Item) -> Vec<(String, Location)> {
        let written = item.version.as_deref().unwrap_or_default();
        let property = properties::sole_property(written, PROPERTY).map(str::to_ascii_lowercase);
        match property.and_then(|name| self.properties.get(&name)) {
            Some(settings) => settings
                .iter()
                .map(|setting| (self.expand(&setting.value), setting.location.clone()))
                .collect(),
            None => vec![(self.expand(written), item.location.clone())],
        }
    }

    fn import(&mut self, files: &Files<'_>, path: Option<RepoPath>) -> Result<(), FormatError> {
        let Some(path) = path.filter(|path| self.imported.insert(path.clone())) else {
            return Ok(());
        };
        if self.imported.len() > MAX_IMPORTS {
            return Err(FormatError::Invalid("imports more than 100 files"));
        }
        let statements = files.inherit(&path, msbuild::statements)?;
        self.evaluate(files, &path, &statements).map_err(|error| error.inherited_from(&path))
    }

    fn evaluate(
        &mut self,
        files: &Files<'_>,
        path: &RepoPath,
        statements: &[Statement],
    ) -> Result<(), FormatError> {
        for statement in statements {
            match statement {
                Statement::Set { name, only_if_unset: true, .. }
                    if self.properties.contains_key(name) => {}
                Statement::Set { name, setting, .. } => {
                    let value = self.expand_in(path, &setting.value);
                    let settings = self.properties.entry(name.clone()).or_default();
                    // Under a condition the earlier values remain possible.
                    if !setting.is_conditional {
                        settings.clear();
                    }
                    settings.push(Setting { value, ..setting.clone() });
                }
                Statement::ImportAbove => {
                    self.import(files, files.upward(path, path.file_name()).nth(1))?;
                }
                Statement::Import { target, is_optional } => {
                    let target = self.expand_in(path, target).replace('\\', "/");
                    let found = imports::files(files, path, &target);
                    if found.is_empty() && !is_optional && imports::may_be_own(&target) {
                        self.gaps.push(Gap::new(path, "imports a file that could not be located"));
                    }
                    for file in found {
                        self.import(files, Some(file))?;
                    }
                }
                Statement::Reference(item) => {
                    self.references.push((item.clone(), self.versions.len()));
                }
                Statement::Remove(name) => {
                    self.references.retain(|(item, _)| !item.name.eq_ignore_ascii_case(name));
                }
                Statement::Versions(versions) => self.versions.push(versions.clone()),
            }
        }
        Ok(())
    }
}
