//! What one MSBuild file says, before any property is expanded.

use std::collections::HashMap;
use std::sync::Arc;

use smith_finding::Location;

use crate::formats::properties::Setting;
use crate::formats::xml::Element;
use crate::formats::{Document, FormatError};

#[derive(Clone)]
pub(super) struct Item {
    pub(super) name: String,
    pub(super) version: Option<String>,
    pub(super) location: Location,
    pub(super) is_tool: bool,
    pub(super) is_conditional: bool,
    /// Whether it changes an earlier reference, even one with a version of its own.
    pub(super) is_update: bool,
}

/// `PackageVersion` items and `PackageReference Update` ones, by lower-case name.
pub(super) type Versions = HashMap<String, Vec<Item>>;

pub(super) enum Statement {
    /// A property, by its lower-case name.
    Set {
        name: String,
        setting: Setting,
        only_if_unset: bool,
    },
    Import {
        target: String,
        /// Whether the build goes on without it.
        is_optional: bool,
    },
    /// Imports the next file of the same name in a folder above.
    ImportAbove,
    Reference(Item),
    /// Takes back the references to a package.
    Remove(String),
    /// A run of versions is one statement, so that a long list costs each project nothing.
    Versions(Arc<Versions>),
}

pub(super) fn statements(document: &Document<'_>) -> Result<Vec<Statement>, FormatError> {
    let mut statements = Vec::new();
    for element in document.xml()?.elements() {
        let parent = element.parent().map(Element::name);
        match element.name().to_ascii_lowercase().as_str() {
            name if parent == Some("PropertyGroup") => {
                statements.push(set(name, element, document))
            }
            "import" => statements.extend(import(element)),
            "packagereference"
                if element.attribute("Remove").is_some() && !is_conditional(element) =>
            {
                statements.extend(element.field("Remove").map(Statement::Remove));
            }
            kind @ ("packagereference" | "globalpackagereference" | "packageversion") => {
                add(&mut statements, kind, element, document.at(element.offset()));
            }
            _ => {}
        }
    }
    Ok(statements)
}

fn is_conditional(element: Element<'_>) -> bool {
    element
        .ancestors()
        .any(|ancestor| ancestor.attribute("Condition").is_some() || ancestor.name() == "Otherwise")
}

fn set(name: &str, element: Element<'_>, document: &Document<'_>) -> Statement {
    let condition = element.attribute("Condition").unwrap_or_default().replace(' ', "");
    let only_if_unset = condition.eq_ignore_ascii_case(&format!("'$({name})'==''"));
    let (value, location) = (element.text(), document.at(element.offset()));
    let setting = Setting { value, location, is_conditional: is_conditional(element) };
    Statement::Set { name: name.to_owned(), setting, only_if_unset }
}

fn import(element: Element<'_>) -> Option<Statement> {
    let target = element.field("Project")?;
    if target.contains("FileAbove") {
        return Some(Statement::ImportAbove);
    }
    Some(Statement::Import { target, is_optional: is_conditional(element) })
}

fn add(statements: &mut Vec<Statement>, kind: &str, element: Element<'_>, location: Location) {
    let included = element.field("Include");
    let is_reference = included.is_some() && kind != "packageversion";
    let names = included.or_else(|| element.field("Update")).unwrap_or_default();
    for name in names.split(';').map(str::trim).filter(|name| !name.is_empty()) {
        let item = Item {
            name: name.to_owned(),
            version: element.field("VersionOverride").or_else(|| element.field("Version")),
            location: location.clone(),
            is_tool: kind == "globalpackagereference"
                || element
                    .field("PrivateAssets")
                    .is_some_and(|assets| assets.eq_ignore_ascii_case("all")),
            is_conditional: is_conditional(element),
            is_update: kind == "packagereference" && !is_reference,
        };
        let key = name.to_ascii_lowercase();
        match statements.last_mut() {
            _ if is_reference => statements.push(Statement::Reference(item)),
            _ if item.version.is_none() => {}
            Some(Statement::Versions(run)) => Arc::make_mut(run).entry(key).or_default().push(item),
            _ => statements.push(Statement::Versions(Arc::new([(key, vec![item])].into()))),
        }
    }
}
