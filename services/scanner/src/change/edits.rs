//! What a branch has done to the code as a whole. Only a model needs this: a scanner's findings are
//! held against its findings in the base.

use std::collections::HashSet;

use rayon::prelude::*;
use smith_dependencies::{is_lockfile, is_manifest};
use smith_finding::{Identity, Location, RepoPath};
use smith_flows::{CodeMap, Definition};
use smith_matching::{Definitions, Outline};
use smith_project::is_hidden;
use smith_source::{Language, LanguageKind, Role};

use super::Change;
use super::areas::Areas;
use super::calls::CallGraph;
use super::guards::{self, LostGuard};

/// A branch's changes to the product's code and configuration, and what they can affect.
#[derive(Default)]
pub(crate) struct Edits {
    /// In path order.
    pub(super) files: Vec<EditedFile>,
    /// How many other files differ.
    pub(super) passed_over: usize,
    /// The definitions that have left their file, and so may have moved to another.
    pub(super) departed: HashSet<Identity>,
    pub(super) lost_guards: Vec<LostGuard>,
    /// The handlers behind the lost guards.
    exposed: Areas,
    /// The code that calls, is called by or is guarded by what changed.
    reach: Areas,
    /// Something was edited whose effect the code map does not show, such as a setting.
    reaches_everything: bool,
}

pub(super) struct EditedFile {
    pub(super) path: RepoPath,
    /// Where the base has it; `None` for a new file.
    pub(super) base_path: Option<RepoPath>,
    /// Each is empty if the file is not there.
    pub(super) before: String,
    pub(super) now: String,
    /// Sentences on what its changed functions can affect.
    pub(super) affects: Vec<String>,
}

impl Edits {
    pub(super) fn of(change: &Change<'_>) -> Self {
        change.base.prepare_to_read();
        let mut files = differing_files(change);
        let differing = files.len();
        files.retain(|file| file.changes_the_product(change));
        files.sort_by(|one, other| one.path.cmp(&other.path));
        let mut edits = Self { passed_over: differing - files.len(), ..Self::default() };
        if files.is_empty() {
            return edits;
        }

        let versions: Vec<_> = files.par_iter().map(EditedFile::versions).collect();
        for [before, now] in &versions {
            let has_departed = |&digest: &Identity| {
                now.with_digest(digest).len() < before.with_digest(digest).len()
            };
            edits.departed.extend(before.digests().filter(has_departed));
        }
        let map = change.workspace.code_map();
        let graph = CallGraph::new(map);
        edits.lost_guards = guards::lost(change, &change.workspace.map_code_of(change.base), map);
        for lost in &edits.lost_guards {
            graph.add_handler(&lost.path, &lost.entry, &mut edits.exposed);
        }
        let traced = files
            .iter()
            .zip(versions)
            .map(|(file, versions)| edits.trace(file, &versions, map, &graph));
        let affects: Vec<_> = traced.collect();
        edits.files = files
            .into_iter()
            .zip(affects)
            .map(|(file, affects)| EditedFile { affects, ..file })
            .collect();
        edits
    }

    /// Adds what the edits to `file` can affect to the reach, and describes it.
    fn trace(
        &mut self,
        file: &EditedFile,
        [before, now]: &[Definitions<'_>; 2],
        map: &CodeMap,
        graph: &CallGraph<'_>,
    ) -> Vec<String> {
        let mapped = graph.file(&file.path).filter(|mapped| mapped.language.is_some());
        let Some(mapped) = mapped else {
            // What is only added to such a file is cited there, and a package's version sets nothing.
            let has_lost_code = before.digests().any(|digest| now.with_digest(digest).len() == 0);
            self.reaches_everything |=
                has_lost_code && !file.now.is_empty() && !is_manifest(&file.path);
            return Vec::new();
        };
        if !before.settings().is_subset(&now.settings()) {
            let importers = map.files.iter().filter(|other| other.imports.contains(&file.path));
            importers.chain([mapped]).for_each(|user| self.reach.add(&user.path, 1..=user.lines));
        }
        let is_changed = |function: &&Definition| {
            now.at(function.line).is_some_and(|own| {
                before.with_digest(own.digest).len() == 0 && !self.departed.contains(&own.digest)
            })
        };
        let changed: Vec<_> = mapped.definitions.iter().filter(is_changed).collect();
        // A class changes with each of its methods.
        let holds_another = |(index, outer): &(usize, &&Definition)| {
            changed.get(index + 1).is_some_and(|next| outer.lines.contains(&next.line))
        };
        let innermost = changed.iter().enumerate().filter(|indexed| !holds_another(indexed));
        innermost
            .filter_map(|(_, function)| graph.trace(mapped, function, &mut self.reach))
            .collect()
    }

    /// Whether `location` is in a handler that has lost its guard.
    pub(super) fn exposes(&self, location: &Location) -> bool {
        self.exposed.hold(location)
    }

    /// Whether the edits can affect the code at `location`.
    pub(super) fn reach(&self, location: &Location) -> bool {
        self.reaches_everything || self.reach.hold(location)
    }
}

/// Every text file that the branch adds, edits, moves or removes.
fn differing_files(change: &Change<'_>) -> Vec<EditedFile> {
    let current =
        change.head.files().par_iter().map(|file| (&file.path, change.base_path(&file.path)));
    let removed =
        change.base.files().par_iter().filter(|file| change.head_path(&file.path).is_none());
    let files = current.chain(removed.map(|file| (&file.path, Some(&file.path))));
    let read = |(path, base_path): (&RepoPath, Option<&RepoPath>)| {
        let now = change.head.read_text(path).unwrap_or_default();
        let before =
            base_path.and_then(|path| change.base.read_text(path).ok()).unwrap_or_default();
        let is_same = before.lines().eq(now.lines()) && base_path.is_none_or(|base| base == path);
        if is_same || is_hidden(path) || change.is_in_kept_submodule(path) {
            return None;
        }
        Some(EditedFile {
            path: path.clone(),
            base_path: base_path.cloned(),
            before,
            now,
            affects: Vec::new(),
        })
    };
    files.filter_map(read).collect()
}

impl EditedFile {
    /// Whether more than layout and comments changed, in code or configuration that people keep.
    fn changes_the_product(&self, change: &Change<'_>) -> bool {
        let (tree, text) = match change.head.contains(&self.path) {
            true => (change.head, &self.now),
            false => (change.base, &self.before),
        };
        let is_inert = Language::of(&self.path, text).is_some_and(|language| {
            language.kind() == LanguageKind::Prose
                || matches!(language, Language::Css | Language::Sass)
        });
        let role = tree.role(&self.path);
        let is_set_aside = role > Role::Example || tree.is_generated(&self.path, text);
        if is_inert || is_set_aside || is_lockfile(&self.path) {
            return false;
        }
        let digest = |text| Outline::new(&self.path, text).digest();
        let role_before = self.base_path.as_ref().map(|path| change.base.role(path));
        digest(&self.before) != digest(&self.now)
            || role_before.is_some_and(|before| before != role)
    }

    /// Its definitions before and now.
    fn versions(&self) -> [Definitions<'_>; 2] {
        [&self.before, &self.now].map(|text| Outline::new(&self.path, text).definitions())
    }
}
