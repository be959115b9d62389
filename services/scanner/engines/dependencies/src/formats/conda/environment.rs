//! `environment.yml`.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_saphyr::Spanned;
use smith_finding::Gap;

use super::Package;
use crate::formats::python::requirements::{included, option};
use crate::formats::python::{requirement, spec_of_address};
use crate::formats::{Document, FormatError};
use crate::manifest::{Dependency, Manifest, ManifestKind};

#[derive(Deserialize)]
struct Environment {
    channels: Option<Vec<Spanned<String>>>,
    dependencies: Option<Vec<Spanned<Item>>>,
    /// Only an exported environment has one, and that lists all that is installed.
    prefix: Option<String>,
}

enum Item {
    Conda(String),
    Pip(PipList),
}

#[derive(Deserialize)]
struct PipList {
    pip: Option<Vec<Spanned<String>>>,
}

pub(super) fn read(document: &Document<'_>, manifest: &mut Manifest) -> Result<(), FormatError> {
    if !document.text.lines().any(|line| line.starts_with("dependencies:")) {
        // Many other tools have a file of such a name.
        manifest.kind = ManifestKind::Settings;
        return Ok(());
    }
    for environment in document.yaml::<Environment>()? {
        for channel in environment.channels.iter().flatten() {
            manifest.check_download_url(&channel.value, &document.place_of(channel));
        }
        for item in environment.dependencies.iter().flatten() {
            match &item.value {
                Item::Conda(request) => {
                    Package::from_request(request).add_to(manifest, document.place_of(item));
                }
                Item::Pip(list) => {
                    for line in list.pip.iter().flatten() {
                        read_pip_line(document, line, manifest);
                    }
                }
            }
        }
        if environment.prefix.is_none() {
            manifest.note_missing_lockfile();
        }
    }
    Ok(())
}

fn read_pip_line(document: &Document<'_>, line: &Spanned<String>, manifest: &mut Manifest) {
    let location = document.place_of(line);
    let address = match option(&line.value) {
        Some(("-r" | "--requirement", file)) => {
            match included(document, file.trim_start_matches("file:")) {
                Some(path) => manifest.includes.push(path),
                None => manifest
                    .gaps
                    .push(Gap::new(&document.path, "it includes a file outside the repository")),
            }
            return;
        }
        Some(("-e" | "--editable", address)) => address,
        Some((_, value)) => return manifest.check_download_url(value, &location),
        None => match requirement(&line.value, location.clone(), manifest) {
            Some(dependency) => return manifest.dependencies.push(dependency),
            None => &line.value,
        },
    };
    manifest.check_download_url(address, &location);
    manifest.add(Dependency::new("an unnamed package", spec_of_address(address), location));
}

// An untagged enum would be read from a copy, which has lost the lines.
impl<'de> Deserialize<'de> for Item {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ItemVisitor)
    }
}

struct ItemVisitor;

impl<'de> Visitor<'de> for ItemVisitor {
    type Value = Item;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a package, or a `pip` list")
    }

    fn visit_str<E>(self, request: &str) -> Result<Item, E> {
        Ok(Item::Conda(request.to_owned()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Item, A::Error> {
        PipList::deserialize(MapAccessDeserializer::new(map)).map(Item::Pip)
    }
}
