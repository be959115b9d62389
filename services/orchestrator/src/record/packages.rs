//! A repository's packages, vulnerable or not.

use std::collections::HashSet;

use smith_finding::Check;
use smith_proto::{Component, PackageUse};

use super::{Owners, Search};

/// The files that list `package`.
pub(crate) fn paths_of(package: &Component) -> impl Iterator<Item = &str> {
    package.locations.iter().map(|location| location.path.as_str())
}

/// The packages of a record after a scan that `listed` these. What the scan says replaces what the
/// record had, but only in the files that it read as the commit has them.
pub(crate) fn after_scan(
    mut earlier: Vec<PackageUse>,
    listed: &[Component],
    search: &Search,
    owners: &Owners,
) -> Vec<PackageUse> {
    let is_audited = search.checks.contains(&Check::Dependencies);
    let mut listed_again = HashSet::new();
    for package in listed {
        listed_again.extend(paths_of(package).map(|path| (&package.name, &package.version, path)));
    }
    for package in earlier.iter_mut().filter_map(|used| used.package.as_mut()) {
        let Component { name, version, locations, .. } = package;
        locations.retain(|place| {
            let was_read = is_audited && search.has_read(Check::Dependencies, &place.path);
            // A file that was read only in part replaces just those that were found in it.
            let is_replaced = was_read || listed_again.contains(&(name, version, &place.path));
            !is_replaced || search.differing.contains(&place.path)
        });
    }
    earlier.retain(|used| used.package.as_ref().is_some_and(|kept| !kept.locations.is_empty()));

    for package in listed {
        let mut package = Component { needs: Vec::new(), ..package.clone() };
        package.locations.retain(|place| !search.differing.contains(&place.path));
        if !package.locations.is_empty() {
            let owners = owners.of(paths_of(&package));
            earlier.push(PackageUse { package: Some(package), owners, ..PackageUse::default() });
        }
    }
    earlier
}
