//! What one `pom.xml` says.

use std::collections::HashMap;

use smith_finding::{Location, RepoPath};

use crate::formats::properties::Setting;
use crate::formats::xml::Element;
use crate::formats::{Document, FormatError};

#[derive(Clone)]
pub(super) struct Artifact {
    /// `group:artifact`, before properties are expanded.
    pub(super) name: String,
    pub(super) version: Option<String>,
    pub(super) scope: Option<String>,
    pub(super) is_optional: bool,
    /// The names that it must not bring with it. Either half may be `*`.
    pub(super) exclusions: Vec<String>,
    pub(super) location: Location,
    pub(super) is_in_profile: bool,
}

#[derive(Default)]
pub(super) struct Pom {
    pub(super) artifact_id: Option<String>,
    pub(super) parent: Option<Artifact>,
    /// Where in the tree its parent may be.
    pub(super) parent_path: Option<RepoPath>,
    /// Each list starts with the project's own value, and goes on with those of its profiles.
    pub(super) properties: HashMap<String, Vec<Setting>>,
    /// The bills of materials that it imports.
    pub(super) imports: Vec<Artifact>,
    pub(super) dependencies: Vec<Artifact>,
    /// By [`index_key`].
    pub(super) managed: HashMap<String, Vec<Artifact>>,
}

impl Artifact {
    fn of(element: Element<'_>, document: &Document<'_>) -> Option<Self> {
        Some(Self {
            name: name_of(element)?,
            is_optional: element.field("optional").as_deref() == Some("true"),
            exclusions: listed(element, "exclusions").filter_map(name_of).collect(),
            version: element.field("version"),
            scope: element.field("scope"),
            location: document.at(element.offset()),
            is_in_profile: is_in_profile(element),
        })
    }
}

impl Pom {
    pub(super) fn read(document: &Document<'_>) -> Result<Self, FormatError> {
        let document = without_entities(document);
        Ok(Self::of(document.xml()?.root(), &document))
    }

    /// A pom from a repository. It has no neighbours, and its profiles are its own build's.
    pub(super) fn published(document: &Document<'_>) -> Result<Self, FormatError> {
        let mut pom = Self::read(document)?;
        pom.parent_path = None;
        pom.dependencies.retain(|artifact| !artifact.is_in_profile);
        pom.imports.retain(|artifact| !artifact.is_in_profile);
        for entries in pom.managed.values_mut() {
            entries.retain(|artifact| !artifact.is_in_profile);
        }
        for settings in pom.properties.values_mut() {
            settings.retain(|setting| !setting.is_conditional);
        }
        Ok(pom)
    }

    pub(super) fn of(project: Element<'_>, document: &Document<'_>) -> Self {
        let mut pom = Self { artifact_id: project.field("artifactId"), ..Self::default() };
        let parent = project.children_named("parent").next();
        for key in ["groupId", "artifactId", "version"] {
            let inherited = parent.and_then(|parent| parent.field(key));
            if let Some(value) = project.field(key).or(inherited.clone()) {
                pom.define(format!("project.{key}"), value, project, document);
            }
            if let Some(value) = inherited {
                pom.define(format!("project.parent.{key}"), value, project, document);
            }
        }
        for property in sections(project).flat_map(|section| listed(section, "properties")) {
            pom.define(property.name().to_owned(), property.text(), property, document);
        }

        for section in sections(project) {
            for element in listed(section, "dependencies") {
                pom.dependencies.extend(Artifact::of(element, document));
            }
            let managed = section
                .children_named("dependencyManagement")
                .flat_map(|management| listed(management, "dependencies"))
                .filter_map(|element| Artifact::of(element, document));
            for artifact in managed {
                if artifact.scope.as_deref() == Some("import") {
                    pom.imports.push(artifact.clone());
                }
                pom.managed.entry(index_key(&artifact.name).to_owned()).or_default().push(artifact);
            }
        }

        if let Some(parent) = parent {
            pom.parent = Artifact::of(parent, document);
            // The path names either the parent's file or its folder.
            let relative = parent.field("relativePath").unwrap_or_else(|| "..".into());
            pom.parent_path = document
                .beside(&relative)
                .or_else(|| document.beside(&format!("{relative}/pom.xml")));
        }
        pom
    }

    fn define(
        &mut self,
        name: String,
        value: String,
        element: Element<'_>,
        document: &Document<'_>,
    ) {
        let location = document.at(element.offset());
        let setting = Setting { value, location, is_conditional: is_in_profile(element) };
        self.properties.entry(name).or_default().push(setting);
    }
}

/// Maven knows HTML's entities, as in a developer's name. None of them is part of a version.
pub(super) fn without_entities<'a>(document: &Document<'a>) -> Document<'a> {
    let text = if document.text.contains("<!ENTITY") {
        document.text.clone()
    } else {
        document.text.replace('&', "_")
    };
    Document::new(document.files, document.path.clone(), text)
}

/// The project itself, then its profiles, any of which may be active.
pub(super) fn sections(project: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    std::iter::once(project).chain(listed(project, "profiles"))
}

fn is_in_profile(element: Element<'_>) -> bool {
    element.ancestors().any(|ancestor| ancestor.name() == "profile")
}

/// The elements inside the child of `parent` called `list`.
pub(super) fn listed<'t>(
    parent: Element<'t>,
    list: &'static str,
) -> impl Iterator<Item = Element<'t>> {
    parent.children_named(list).flat_map(Element::children)
}

/// The artifact id in `name`; empty if it has a property, which each module may set differently.
pub(super) fn index_key(name: &str) -> &str {
    name.rsplit(':').next().filter(|id| !id.contains('$')).unwrap_or_default()
}

fn name_of(element: Element<'_>) -> Option<String> {
    // A parent in the tree is found by its artifact id alone.
    let is_parent = element.name() == "parent";
    let group = element.field("groupId").or(is_parent.then(String::new))?;
    Some(format!("{group}:{}", element.field("artifactId")?))
}
