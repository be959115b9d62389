//! SPDX 2, as JSON or as tags and values.

use serde::Deserialize;

use super::{Bill, BillEntry};
use crate::formats::document::Text;
use crate::formats::{Document, FormatError};
use crate::manifest::Manifest;

const OTHER_FORMAT: FormatError = FormatError::Invalid("is not SPDX 2");

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spdx<'t> {
    spdx_version: Option<String>,
    document_describes: Option<Vec<String>>,
    #[serde(borrow)]
    packages: Option<Vec<Package<'t>>>,
    relationships: Option<Vec<Relationship>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Package<'t> {
    #[serde(rename = "SPDXID")]
    id: String,
    version_info: Option<String>,
    #[serde(borrow)]
    external_refs: Option<Vec<Reference<'t>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reference<'t> {
    #[serde(borrow)]
    reference_locator: Text<'t>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Relationship {
    spdx_element_id: String,
    relationship_type: String,
    related_spdx_element: String,
}

pub(super) fn read_json(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let spdx: Spdx<'_> = document.json()?;
    if spdx.spdx_version.is_none() {
        return Err(OTHER_FORMAT);
    }
    let mut bill = Bill::default();
    bill.subjects.extend(spdx.document_describes.into_iter().flatten());
    for package in spdx.packages.into_iter().flatten() {
        let references = package.external_refs.iter().flatten();
        let mut locators = references.map(|reference| &*reference.reference_locator);
        let purl = locators.find(|locator| locator.starts_with("pkg:"));
        bill.entries.push(BillEntry {
            id: package.id,
            purl: purl.map(str::to_owned),
            version: package.version_info,
            scope: None,
            location: document.locate(purl.unwrap_or_default()),
        });
    }
    for link in spdx.relationships.iter().flatten() {
        relate(
            &mut bill,
            &link.spdx_element_id,
            &link.relationship_type,
            &link.related_spdx_element,
        );
    }
    bill.add_to(manifest);
    Ok(())
}

pub(super) fn read_tags(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    if !document.text.contains("SPDXVersion:") {
        return Err(OTHER_FORMAT);
    }
    let mut bill = Bill::default();
    let mut is_in_text = false;
    for line in document.text.lines() {
        let is_quoted = is_in_text;
        is_in_text = (is_in_text || line.contains("<text>")) && !line.contains("</text>");
        let Some((tag, value)) = line.split_once(':').filter(|_| !is_quoted) else { continue };
        let words: Vec<_> = value.split_whitespace().collect();
        match (tag.trim(), words.as_slice(), bill.entries.last_mut()) {
            ("PackageName", ..) => {
                let (id, location) = (String::new(), document.locate(line));
                bill.entries.push(BillEntry {
                    id,
                    purl: None,
                    version: None,
                    scope: None,
                    location,
                });
            }
            // A later id is that of one of the package's files.
            ("SPDXID", &[id], Some(package)) if package.id.is_empty() => package.id = id.to_owned(),
            ("PackageVersion", &[version], Some(package)) => {
                package.version = Some(version.to_owned())
            }
            ("ExternalRef", &[_, "purl", purl], Some(package)) => {
                package.purl = Some(purl.to_owned())
            }
            ("Relationship", &[from, kind, to], _) => relate(&mut bill, from, kind, to),
            _ => {}
        }
    }
    bill.add_to(manifest);
    Ok(())
}

fn relate(bill: &mut Bill, from: &str, kind: &str, to: &str) {
    if kind == "DESCRIBES" {
        bill.subjects.insert(to.to_owned());
    } else if kind == "DEPENDS_ON" {
        bill.edges.push((from.to_owned(), to.to_owned()));
    } else if kind.ends_with("DEPENDENCY_OF") {
        bill.edges.push((to.to_owned(), from.to_owned()));
    }
}
