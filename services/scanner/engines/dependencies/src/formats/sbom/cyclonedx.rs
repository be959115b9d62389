//! CycloneDX, as JSON or XML.

use serde::Deserialize;
use smith_finding::Scope;

use super::{Bill, BillEntry, spdx};
use crate::formats::document::Text;
use crate::formats::xml::Element;
use crate::formats::{Document, FormatError};
use crate::manifest::{Manifest, ManifestKind};

const OTHER_FORMAT: FormatError = FormatError::Invalid("is neither CycloneDX nor SPDX 2");

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Bom<'t> {
    bom_format: Option<String>,
    spdx_version: Option<String>,
    #[serde(borrow)]
    metadata: Option<Metadata<'t>>,
    components: Option<Vec<Component<'t>>>,
    dependencies: Option<Vec<Needs>>,
}

#[derive(Deserialize)]
struct Metadata<'t> {
    #[serde(borrow)]
    component: Option<Component<'t>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Component<'t> {
    bom_ref: String,
    #[serde(rename = "type")]
    kind: String,
    #[serde(borrow)]
    purl: Option<Text<'t>>,
    version: Option<String>,
    scope: Option<String>,
    components: Option<Vec<Component<'t>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Needs {
    #[serde(rename = "ref")]
    id: String,
    depends_on: Option<Vec<String>>,
}

pub(super) fn read_json(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    // An earlier scan's report would bring back the packages that have been upgraded since.
    if document.path.file_name() == "sbom.cdx.json" && document.beside("result.md").is_some() {
        manifest.kind = ManifestKind::Settings;
        return Ok(());
    }
    let bom: Bom<'_> = document.json()?;
    if bom.spdx_version.is_some() {
        return spdx::read_json(document, manifest);
    }
    if bom.bom_format.is_none() {
        return Err(OTHER_FORMAT);
    }
    let mut bill = Bill::default();
    let subject = bom.metadata.and_then(|metadata| metadata.component);
    bill.subjects.extend(subject.map(|subject| subject.bom_ref).filter(|id| !id.is_empty()));
    let mut pending = bom.components.unwrap_or_default();
    while let Some(component) = pending.pop() {
        pending.extend(component.components.into_iter().flatten());
        if component.kind != "file" {
            bill.entries.push(BillEntry {
                id: component.bom_ref,
                location: document.locate(component.purl.as_deref().unwrap_or_default()),
                purl: component.purl.map(|purl| purl.to_string()),
                version: component.version,
                scope: scope(component.scope.as_deref()),
            });
        }
    }
    for Needs { id, depends_on } in bom.dependencies.into_iter().flatten() {
        bill.edges.extend(depends_on.into_iter().flatten().map(|needed| (id.clone(), needed)));
    }
    bill.add_to(manifest);
    Ok(())
}

pub(super) fn read_xml(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let xml = document.xml()?;
    let root = xml.root();
    match root.name() {
        "bom" => {}
        // Maven builds call the template of their own bill of materials `bom.xml` too.
        "project" | "assembly" => {
            manifest.kind = ManifestKind::Settings;
            return Ok(());
        }
        _ => return Err(OTHER_FORMAT),
    }
    let mut bill = Bill::default();
    let subjects =
        root.children_named("metadata").flat_map(|metadata| metadata.children_named("component"));
    bill.subjects.extend(subjects.filter_map(|subject| subject.field("bom-ref")));
    let mut pending = vec![root];
    while let Some(parent) = pending.pop() {
        for component in
            parent.children_named("components").flat_map(|list| list.children_named("component"))
        {
            pending.push(component);
            let purl = component.children_named("purl").next();
            if component.attribute("type") != Some("file") {
                bill.entries.push(BillEntry {
                    id: component.field("bom-ref").unwrap_or_default(),
                    purl: purl.map(Element::text),
                    version: component.field("version"),
                    scope: scope(component.field("scope").as_deref()),
                    location: document.at(purl.unwrap_or(component).offset()),
                });
            }
        }
    }
    for package in
        root.children_named("dependencies").flat_map(|list| list.children_named("dependency"))
    {
        let needs = package.children_named("dependency");
        bill.edges.extend(needs.filter_map(|need| package.field("ref").zip(need.field("ref"))));
    }
    bill.add_to(manifest);
    Ok(())
}

fn scope(stated: Option<&str>) -> Option<Scope> {
    match stated? {
        "required" => Some(Scope::Production),
        "excluded" => Some(Scope::Development),
        _ => None,
    }
}
