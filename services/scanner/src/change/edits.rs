//! What a branch has done to the code as a whole. Only a model needs this: a scanner's findings are
//! compared with its findings in the base.

use std::collections::HashSet;

use rayon::prelude::*;
use smith_dependencies::{is_lockfile, is_manifest};
use smith_finding::{Identity, Location, RepoPath};
use smith_flows::{CodeMap, Definition};
use smith_matching::{Definitions, Outline};
use smith_project::is_hidden;
use smith_source::{Language, LanguageKind, Role};

use super::Change;
use super::calls::CallGraph;
use super::guards::{self, LostGuard};
use super::line_set::LineSet;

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
    exposed: LineSet,
    /// The code that calls, is called by or is guarded by what changed.
    reach: LineSet,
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

/// The structure of the code, before and after a change.
pub(crate) struct CodeMaps<'a> {
    pub(crate) head: &'a CodeMap,
    pub(crate) base: CodeMap,
}

impl Edits {
    /// `code_maps` parses both trees, so it is called only if the product's code has changed.
    pub(crate) fn of<'m>(change: &Change<'_>, code_maps: impl FnOnce() -> CodeMaps<'m>) -> Self {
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
            for digest in before.digests() {
                if now.with_digest(digest).len() < before.with_digest(digest).len() {
                    edits.departed.insert(digest);
                }
            }
        }
        let CodeMaps { head: map, base: base_map } = code_maps();
        let graph = CallGraph::new(map);
        edits.lost_guards = guards::lost(change, &base_map, map);
        for lost in &edits.lost_guards {
            graph.add_handler(&lost.path, &lost.entry, &mut edits.exposed);
        }
        let mut affects = Vec::new();
        for (file, versions) in files.iter().zip(versions) {
            affects.push(edits.trace(file, &versions, map, &graph));
        }
        for (file, affects) in files.into_iter().zip(affects) {
            edits.files.push(EditedFile { affects, ..file });
        }
        edits
    }

    /// How many files of code or configuration differ.
    pub(crate) fn file_count(&self) -> usize {
        self.files.len()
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
            for user in importers.chain([mapped]) {
                self.reach.add(&user.path, 1..=user.lines);
            }
        }
        let mut changed: Vec<&Definition> = mapped.definitions.iter().collect();
        changed.retain(|function| {
            let Some(own) = now.at(function.line) else { return false };
            before.with_digest(own.digest).len() == 0 && !self.departed.contains(&own.digest)
        });
        let mut sentences = Vec::new();
        for (index, function) in changed.iter().enumerate() {
            // A class changes with each of its methods, so only the innermost definition is traced.
            let holds_another =
                changed.get(index + 1).is_some_and(|next| function.lines.contains(&next.line));
            if !holds_another {
                sentences.extend(graph.trace(mapped, function, &mut self.reach));
            }
        }
        sentences
    }

    /// Whether `location` is in a handler that has lost its guard.
    pub(super) fn exposes(&self, location: &Location) -> bool {
        self.exposed.overlaps(location)
    }

    /// Whether the edits can affect the code at `location`.
    pub(super) fn reach(&self, location: &Location) -> bool {
        self.reaches_everything || self.reach.overlaps(location)
    }
}

/// Every text file that the branch adds, edits, moves or removes.
fn differing_files(change: &Change<'_>) -> Vec<EditedFile> {
    let current =
        change.head.files().par_iter().map(|file| (&file.path, change.base_path(&file.path)));
    let removed =
        change.base.files().par_iter().filter(|file| change.head_path(&file.path).is_none());
    let files = current.chain(removed.map(|file| (&file.path, Some(&file.path))));
    files.filter_map(|(path, base_path)| if_differing(change, path, base_path)).collect()
}

fn if_differing(
    change: &Change<'_>,
    path: &RepoPath,
    base_path: Option<&RepoPath>,
) -> Option<EditedFile> {
    let now = change.head.read_text(path).unwrap_or_default();
    let before = base_path.and_then(|path| change.base.read_text(path).ok()).unwrap_or_default();
    let is_same = before.lines().eq(now.lines()) && base_path.is_none_or(|base| base == path);
    if is_same || is_hidden(path) || change.is_in_kept_submodule(path) {
        return None;
    }
    let (path, base_path) = (path.clone(), base_path.cloned());
    Some(EditedFile { path, base_path, before, now, affects: Vec::new() })
}

impl EditedFile {
    /// Whether more than layout and comments changed, in code or configuration that people keep.
    fn changes_the_product(&self, change: &Change<'_>) -> bool {
        let is_removed = !change.head.contains(&self.path);
        let (tree, text) =
            if is_removed { (change.base, &self.before) } else { (change.head, &self.now) };
        let is_inert = Language::of(&self.path, text).is_some_and(|language| {
            language.kind() == LanguageKind::Prose
                || matches!(language, Language::Css | Language::Sass)
        });
        let role = tree.role(&self.path);
        let is_set_aside = role > Role::Example || tree.is_generated(&self.path, text);
        if is_inert || is_set_aside || is_lockfile(&self.path) {
            return false;
        }
        let role_before = self.base_path.as_ref().map(|path| change.base.role(path));
        Outline::new(&self.path, &self.before).digest()
            != Outline::new(&self.path, &self.now).digest()
            || role_before.is_some_and(|before| before != role)
    }

    /// Its definitions before and now.
    fn versions(&self) -> [Definitions<'_>; 2] {
        [&self.before, &self.now].map(|text| Outline::new(&self.path, text).definitions())
    }
}
