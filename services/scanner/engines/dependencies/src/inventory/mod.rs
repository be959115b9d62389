//! Every dependency that a tree declares or locks.

mod components;
mod graph;
mod linking;

use std::collections::BTreeSet;

pub(crate) use components::components;
pub(crate) use graph::trace;

use rayon::prelude::*;
use smith_finding::{Gap, RepoPath};
use smith_source::{Link, Tree};

use crate::Ecosystem;
use crate::formats::{Files, Format, FormatError, PomStore, scripts_in, unsupported};
use crate::manifest::{Manifest, ManifestKind, Placement};

/// A manifest that could not be read.
#[derive(Debug)]
pub(crate) struct UnreadableManifest {
    pub(crate) path: RepoPath,
    pub(crate) ecosystem: Ecosystem,
    pub(crate) kind: ManifestKind,
    pub(crate) is_standalone: bool,
    pub(crate) error: FormatError,
}

#[derive(Debug, Default)]
pub(crate) struct Inventory {
    /// Sorted by path.
    pub(crate) manifests: Vec<Manifest>,
    pub(crate) unreadable: Vec<UnreadableManifest>,
    /// Files of package managers that the audit cannot read.
    pub(crate) unsupported: Vec<Gap>,
    /// Manifests that are links, and folders that could not be listed.
    pub(crate) gaps: Vec<Gap>,
}

impl Inventory {
    /// Reads the manifests of `tree` and joins each declaration to its lockfile.
    pub(crate) fn of(tree: &Tree, poms: &PomStore) -> Self {
        let scripts = scripts_in(tree).into_iter().map(|path| (path, Format::SCRIPT));
        let listed = named_manifests(tree).chain(scripts).collect();
        let mut inventory = Self::read_files(&Files::new(tree, poms), listed);
        linking::link(&mut inventory.manifests, &inventory.unreadable);
        inventory.unsupported = inventory.unsupported_files(tree);
        inventory.gaps.extend(tree.links().iter().filter_map(|link| link_gap(tree, link)));
        inventory.gaps.extend_from_slice(tree.gaps());
        inventory
    }

    fn unsupported_files(&self, tree: &Tree) -> Vec<Gap> {
        let mut gaps = Vec::new();
        for path in tree.files().iter().map(|file| &file.path) {
            let Some(manager) = unsupported::manager_by_name(path) else { continue };
            // A requirements file may include one of any name.
            let was_read = Format::of(path).is_some()
                || self.manifests.binary_search_by(|manifest| manifest.path.cmp(path)).is_ok();
            let is_never_installed = Placement::of(path) == Placement::NeverInstalled;
            if !was_read && !is_never_installed && unsupported::hides_packages(tree, path) {
                let reason = format!(
                    "its packages were not audited: this {manager} format is not supported"
                );
                gaps.push(Gap::new(path, reason));
            }
        }
        gaps
    }

    /// Reads the files whose format is `wanted`, and those that they include.
    pub(crate) fn read(tree: &Tree, poms: &PomStore, wanted: impl Fn(&Format) -> bool) -> Self {
        let listed = named_manifests(tree).filter(|(_, format)| wanted(format)).collect();
        Self::read_files(&Files::new(tree, poms), listed)
    }

    fn read_files(files: &Files<'_>, mut pending: Vec<(RepoPath, Format)>) -> Self {
        let mut seen: BTreeSet<_> = pending.iter().map(|(path, _)| path.clone()).collect();
        let mut inventory = Self::default();
        while !pending.is_empty() {
            let batch = std::mem::take(&mut pending).into_par_iter();
            let read: Vec<_> =
                batch.map(|(path, format)| (format.read(files, &path), path, format)).collect();
            for (outcome, path, Format { ecosystem, kind, is_standalone, .. }) in read {
                match outcome {
                    Ok(mut manifest) => {
                        let new =
                            manifest.includes.iter().filter(|&path| seen.insert(path.clone()));
                        pending.extend(new.map(|path| (path.clone(), Format::REQUIREMENTS)));
                        inventory.manifests.append(&mut manifest.parts);
                        inventory.manifests.push(manifest);
                    }
                    Err(error) => {
                        let file =
                            UnreadableManifest { path, ecosystem, kind, is_standalone, error };
                        inventory.unreadable.push(file);
                    }
                }
            }
        }
        inventory.manifests.sort_by(|left, right| left.path.cmp(&right.path));
        inventory
    }
}

fn named_manifests(tree: &Tree) -> impl Iterator<Item = (RepoPath, Format)> {
    let paths = tree.files().iter().map(|file| &file.path);
    paths.filter_map(|path| Format::of(path).map(|format| (path.clone(), format)))
}

/// The gap that `link` leaves if it is named like a manifest.
fn link_gap(tree: &Tree, link: &Link) -> Option<Gap> {
    const REASON: &str = "a symbolic link is not followed";
    // A link to a manifest of the tree is audited where it leads.
    let leads_to_manifest = tree.target(link).is_some_and(|target| Format::of(&target).is_some());
    if leads_to_manifest || Placement::of(&link.path) == Placement::NeverInstalled {
        return None;
    }
    match Format::of(&link.path) {
        Some(format) => {
            (format.kind != ManifestKind::Settings).then(|| Gap::unanalysed(&link.path, REASON))
        }
        None => unsupported::manager_by_name(&link.path).map(|_| Gap::new(&link.path, REASON)),
    }
}
