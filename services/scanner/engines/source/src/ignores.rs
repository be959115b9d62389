//! The ignore files in force in one folder.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use smith_finding::RepoPath;

use crate::read::{Archives, read_file};

/// One ignore file and those that it overrides.
pub(crate) struct IgnoreStack<'outer> {
    pub(crate) own: Gitignore,
    pub(crate) outer: Option<&'outer IgnoreStack<'outer>>,
}

impl IgnoreStack<'_> {
    /// As in git, the innermost file that mentions `path` decides.
    pub(crate) fn is_ignored(&self, path: &Path, is_folder: bool) -> bool {
        let verdict = self.own.matched(path, is_folder);
        if verdict.is_none() {
            return self.outer.is_some_and(|outer| outer.is_ignored(path, is_folder));
        }
        verdict.is_ignore()
    }
}

/// The rules in `file`, relative to `folder`. What cannot be read or parsed hides nothing.
pub(crate) fn load(folder: &Path, file: &str) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    for line in read_text(folder, file).unwrap_or_default().lines() {
        builder.add_line(None, line).ok();
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

fn read_text(folder: &Path, file: &str) -> Option<String> {
    let mut bytes = Vec::new();
    read_file(folder, &RepoPath::new(file).ok()?, &mut bytes, Archives::Skip).ok()?;
    Some(crate::decode(&bytes)?.into_owned())
}

/// The rules that the repository around `root` applies from outside it, outermost first.
pub(crate) fn inherited(root: &Path) -> Vec<Gitignore> {
    let Some(top) = root.ancestors().find(|folder| folder.join(".git").exists()) else {
        return Vec::new();
    };
    let above = root.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
    let mut rules: Vec<_> = above.map(|folder| load(folder, ".gitignore")).collect();
    rules.push(load(top, ".git/info/exclude"));
    rules.reverse();
    rules
}

/// Calls `then` with `rules`, outermost first, stacked on `outer`.
pub(crate) fn stacked<T>(
    mut rules: std::vec::IntoIter<Gitignore>,
    outer: Option<&IgnoreStack<'_>>,
    then: impl FnOnce(Option<&IgnoreStack<'_>>) -> T,
) -> T {
    match rules.next() {
        Some(own) => stacked(rules, Some(&IgnoreStack { own, outer }), then),
        None => then(outer),
    }
}
