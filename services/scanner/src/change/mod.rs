//! What a branch has changed since its merge base, as far as it bears on findings and a review.
//!
//! This only describes. Which findings are new is the orchestrator's policy.

mod calls;
mod describe;
mod diff;
mod edits;
mod file;
mod guards;
mod line_set;
mod lines;
mod renames;

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use smith_finding::{Finding, Identity, Location, RepoPath};
use smith_git::Repository;
use smith_matching::{Outline, RuleSet};
use smith_proto::{BaseComparison, Rename};
use smith_source::Tree;

pub(crate) use self::edits::{CodeMaps, Edits};
use self::file::ChangedFile;
use crate::baseline::Baseline;

/// The files that a branch has renamed, in both directions.
pub(crate) struct RenamedFiles {
    base_paths: renames::Renames,
    head_paths: HashMap<RepoPath, RepoPath>,
}

impl RenamedFiles {
    pub(crate) fn between(base: &Tree, head: &Tree) -> Self {
        let base_paths = renames::renames(base, head);
        let head_paths = base_paths.iter().map(|(now, before)| (before.clone(), now.clone()));
        Self { head_paths: head_paths.collect(), base_paths }
    }

    pub(crate) fn listed(&self) -> Vec<Rename> {
        let pairs = self.base_paths.iter();
        pairs
            .map(|(now, before)| Rename { from: before.to_string(), to: now.to_string() })
            .collect()
    }
}

/// The two trees of a scan with a baseline.
pub(crate) struct Change<'a> {
    pub(crate) baseline: &'a Baseline,
    pub(crate) repository: &'a Repository,
    pub(crate) rules: &'a RuleSet,
    pub(crate) base: &'a Tree,
    pub(crate) head: &'a Tree,
    pub(crate) renamed: &'a RenamedFiles,
}

impl Change<'_> {
    /// Where the base has the file that is now at `path`.
    fn base_path<'p>(&'p self, path: &'p RepoPath) -> Option<&'p RepoPath> {
        if self.base.contains(path) { Some(path) } else { self.renamed.base_paths.get(path) }
    }

    /// Where the base's file at `path` is now.
    fn head_path<'p>(&'p self, path: &'p RepoPath) -> Option<&'p RepoPath> {
        if self.head.contains(path) { Some(path) } else { self.renamed.head_paths.get(path) }
    }

    /// The base's files do not include those of its submodules.
    fn is_in_kept_submodule(&self, path: &RepoPath) -> bool {
        !self.base.contains(path)
            && self.baseline.is_kept_in_submodule(self.repository, self.head, path)
    }

    /// For each of `paths`, whether the branch adds or edits that file.
    pub(crate) fn touches_each(&self, paths: &[RepoPath]) -> Vec<bool> {
        paths.par_iter().map(|path| self.touches(path)).collect()
    }

    /// Whether the branch adds or edits the file at `path`.
    fn touches(&self, path: &RepoPath) -> bool {
        let Some(base_path) = self.base_path(path) else { return !self.is_in_kept_submodule(path) };
        match (self.base.read_text(base_path), self.head.read_text(path)) {
            (Ok(before), Ok(now)) => before.lines().ne(now.lines()),
            _ => self.base.size(base_path) != self.head.size(path),
        }
    }

    /// How the place of each of `findings` relates to the base.
    pub(crate) fn compare(&self, findings: &[Finding], edits: &Edits) -> Vec<BaseComparison> {
        // A finding that cites no file of the tree is not the branch's doing.
        let unplaced = BaseComparison { same_code: true, ..BaseComparison::default() };
        let paths = findings.iter().map(path_in_tree);
        answer_by_file(paths, unplaced, |path, indices| {
            let now = self.head.read_text(path).unwrap_or_default();
            let before = self.base_path(path).and_then(|path| self.base.read_text(path).ok());
            let in_kept_submodule = before.is_none() && self.is_in_kept_submodule(path);
            let before = if in_kept_submodule { &now } else { before.as_deref().unwrap_or("") };
            let file = ChangedFile::new(path, before, &now);
            let mut comparisons = Vec::new();
            for finding in indices.iter().map(|&index| &findings[index]) {
                comparisons.push(BaseComparison {
                    // The branch may have led new data to an old sink.
                    in_kept_submodule: in_kept_submodule
                        && finding.flow.iter().all(|step| self.had_line(&step.location)),
                    lost_guard: finding.location.iter().any(|location| edits.exposes(location)),
                    within_reach: finding.location.iter().any(|location| edits.reach(location)),
                    ..file.compare(finding, &edits.departed)
                });
            }
            comparisons
        })
    }

    /// Whether the base's version of a file has the text of the line at `location`.
    fn had_line(&self, location: &Location) -> bool {
        let (path, Some(region)) = (&location.path, &location.region) else { return false };
        let Some(base_path) = self.base_path(path) else { return self.is_in_kept_submodule(path) };
        let (Ok(before), Ok(now)) = (self.base.read_text(base_path), self.head.read_text(path))
        else {
            return false;
        };
        let line = now.lines().nth(region.start_line.saturating_sub(1) as usize);
        line.is_some_and(|line| before.lines().any(|old| old.trim() == line.trim()))
    }

    /// For each of the base's findings, whether its function is no longer in its file.
    pub(crate) fn vacated(&self, base_findings: &[Finding]) -> Vec<bool> {
        let paths =
            base_findings.iter().map(|finding| finding.anchor.scope.and(finding.source_path()));
        answer_by_file(paths, true, |base_path, indices| {
            let Some(path) = self.head_path(base_path) else { return vec![true; indices.len()] };
            if !self.touches(path) {
                return vec![false; indices.len()];
            }
            let scopes = self.scopes_in(path);
            let scopes_before =
                indices.iter().filter_map(|&index| base_findings[index].anchor.scope);
            scopes_before.map(|scope| !scopes.contains(&scope)).collect()
        })
    }

    fn scopes_in(&self, path: &RepoPath) -> HashSet<Identity> {
        let text = self.head.read_text(path).unwrap_or_default();
        // A finding's scope is hashed from masked text.
        let masked = self.rules.mask(path, &text);
        Outline::new(path, &masked).scopes().collect()
    }
}

/// The file that `finding` cites, unless it is a secret that only history has.
fn path_in_tree(finding: &Finding) -> Option<&RepoPath> {
    let has_left_the_tree = finding.secret.as_ref().is_some_and(|secret| !secret.in_tree);
    if has_left_the_tree { None } else { finding.path() }
}

/// An answer for each of `paths`, in order. `answer` is called once for each file, with the
/// positions that name it. Positions that name none get `otherwise`.
fn answer_by_file<'p, T: Clone + Send>(
    paths: impl ExactSizeIterator<Item = Option<&'p RepoPath>>,
    otherwise: T,
    answer: impl Fn(&RepoPath, &[usize]) -> Vec<T> + Sync,
) -> Vec<T> {
    let mut answers = vec![otherwise; paths.len()];
    let mut by_file: HashMap<&RepoPath, Vec<usize>> = HashMap::new();
    for (index, path) in paths.enumerate() {
        if let Some(path) = path {
            by_file.entry(path).or_default().push(index);
        }
    }
    let answered = by_file.par_iter().map(|(path, indices)| (indices, answer(path, indices)));
    for (indices, for_file) in answered.collect::<Vec<_>>() {
        for (&index, one) in indices.iter().zip(for_file) {
            answers[index] = one;
        }
    }
    answers
}
