//! Bills of materials, read as lists of packages. Only a package URL says which package is meant.

mod cyclonedx;
mod purl;
mod spdx;

use std::collections::{BTreeSet, HashMap};

use smith_finding::{Gap, Location, RepoPath, Scope, counted};

use super::Reader;
use crate::manifest::{Dependency, Manifest, VersionSpec};

/// The reader for a file that is named as a bill of materials.
pub(super) fn reader_for(path: &RepoPath) -> Option<Reader> {
    let (stem, extension) = path.file_name().rsplit_once('.')?;
    if extension == "spdx" {
        return Some(spdx::read_tags);
    }
    if !matches!(extension, "json" | "xml") {
        return None;
    }
    let is_cyclonedx = stem == "bom"
        || stem.starts_with("sbom")
        || [".cdx", "cyclonedx", ".sbom", "-sbom"].iter().any(|end| stem.ends_with(end));
    match (extension, stem.ends_with(".spdx")) {
        ("json", true) => Some(spdx::read_json),
        ("json", false) if is_cyclonedx => Some(cyclonedx::read_json),
        ("xml", false) if is_cyclonedx => Some(cyclonedx::read_xml),
        _ => None,
    }
}

/// What the formats have in common.
#[derive(Default)]
struct Bill {
    entries: Vec<BillEntry>,
    /// The ids of what the bill describes: the project itself.
    subjects: BTreeSet<String>,
    /// From the id of a package to that of one it needs.
    edges: Vec<(String, String)>,
}

struct BillEntry {
    id: String,
    purl: Option<String>,
    /// For a package URL that has none.
    version: Option<String>,
    scope: Option<Scope>,
    location: Location,
}

impl Bill {
    fn add_to(self, manifest: &mut Manifest) {
        let mut places = HashMap::new();
        let mut unknown = 0;
        for entry in self.entries {
            let Some((ecosystem, name, version)) = entry.purl.as_deref().and_then(purl::parse)
            else {
                unknown += usize::from(!self.subjects.contains(&entry.id));
                continue;
            };
            let version = version.or(entry.version).unwrap_or_default();
            // Some generators give a manifest's range as the version.
            let is_range = version.is_empty() || version.contains(['^', '~', '<', '>', '*', ' ']);
            let spec =
                if is_range { VersionSpec::Range(version) } else { VersionSpec::Pinned(version) };
            let dependency = Dependency::new(name, spec, entry.location);
            let index =
                manifest.part(ecosystem).add(Dependency { scope: entry.scope, ..dependency });
            places.insert(entry.id, (ecosystem, index));
        }
        for (from, to) in &self.edges {
            let Some(&(ecosystem, needed)) = places.get(to) else { continue };
            let packages = &mut manifest.part(ecosystem).dependencies;
            if self.subjects.contains(from) {
                packages[needed].direct = Some(true);
            } else if let Some(&(_, index)) = places.get(from).filter(|(own, _)| *own == ecosystem)
            {
                packages[index].needs.push(needed);
            }
        }
        if unknown > 0 {
            let components = counted(unknown, "component");
            let reason =
                format!("{components} with no package URL of a known ecosystem not audited");
            manifest.gaps.push(Gap::new(&manifest.path, reason));
        }
    }
}
