//! Finding the files that an import names.

use rustc_hash::FxHashMap;
use smith_finding::RepoPath;

use super::convention::Convention;
use super::imports::{Import, LanguageFamily};
use crate::Tree;

/// An import that fits more places than this says nothing about any of them.
const MAX_PLACES: usize = 8;

/// The files of one family of languages, by the names that imports call them.
#[derive(Debug, Default)]
pub(super) struct Modules {
    /// By path, with and without the extension. A package's files are under its folder too.
    by_path: FxHashMap<String, Vec<usize>>,
    /// The keys of `by_path`, by each end of theirs that follows a folder of the product's.
    by_end: FxHashMap<String, Vec<String>>,
    /// The folder of each Go module, by its name.
    go_modules: FxHashMap<String, String>,
}

/// A file of the family.
pub(super) struct Member {
    pub(super) index: usize,
    pub(super) convention: Option<Convention>,
}

impl Modules {
    pub(super) fn new(tree: &Tree, family: LanguageFamily, members: &[Member]) -> Self {
        let mut modules = Self::default();
        for member in members {
            let path = &tree.files()[member.index].path;
            let name = path.file_name();
            let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
            let bare = &path.as_str()[..path.as_str().len() - (name.len() - stem.len())];
            let stands_for_folder =
                matches!(family, LanguageFamily::Go | LanguageFamily::Jvm | LanguageFamily::DotNet)
                    || matches!(stem, "index" | "__init__" | "mod");
            let keys = [path.as_str(), bare].into_iter();
            for key in keys.chain(stands_for_folder.then_some(path.folder())) {
                // An import of product code changes no role. Only a new bundle needs to know of one.
                if member.convention.is_none() && family != LanguageFamily::JavaScript {
                    modules.by_path.entry(key.to_owned()).or_default();
                } else {
                    modules.add(key, member);
                }
            }
        }
        if family == LanguageFamily::Go {
            modules.go_modules = go_modules(tree);
        }
        modules
    }

    fn add(&mut self, key: &str, member: &Member) {
        let files = self.by_path.entry(key.to_owned()).or_default();
        files.push(member.index);
        let Some(convention) = member.convention.filter(|_| files.len() == 1) else { return };
        // `import utils` does not mean `tests/utils.py`: an end must hold what sets the file apart.
        let root_length = match convention.folder_length {
            0 => key.len(),
            length => length - 1,
        };
        let starts = key.match_indices('/').map(|(slash, _)| slash + 1).chain([0]);
        for start in starts.filter(|&start| start < root_length) {
            // One name alone, such as Python's `test`, is too often a library's.
            if key[start..].contains('/') {
                self.by_end.entry(key[start..].to_owned()).or_default().push(key.to_owned());
            }
        }
    }

    /// The files that `import` names when it is written in `importer`, as lists that a package's
    /// importers share.
    pub(super) fn find(&self, importer: &RepoPath, import: &Import) -> Vec<&[usize]> {
        match import {
            Import::Relative(path) => Vec::from_iter(self.below(importer.folder(), path)),
            Import::Rooted(path) => self.below_any_root(importer, path),
            Import::Package(path) => self.package(path),
        }
    }

    fn below(&self, folder: &str, path: &str) -> Option<&[usize]> {
        let mut joined =
            if folder.is_empty() { path.to_owned() } else { [folder, "/", path].concat() };
        if path.is_empty() || path.starts_with('.') || path.ends_with('/') || path.contains("/.") {
            joined = RepoPath::new(&joined).ok()?.to_string();
        }
        match self.by_path.get(&joined) {
            Some(files) => Some(files),
            // TypeScript imports `a.ts` as `a.js`.
            None => self.by_path.get(joined.strip_suffix(".js")?).map(Vec::as_slice),
        }
    }

    /// The nearest folder above the importer that has `path` is its root, or else any other.
    fn below_any_root(&self, importer: &RepoPath, path: &str) -> Vec<&[usize]> {
        let folder = importer.folder();
        let above = folder.rmatch_indices('/').map(|(slash, _)| &folder[..slash]);
        let mut roots = [folder].into_iter().chain(above).chain([""]);
        match roots.find_map(|root| self.below(root, path)) {
            Some(files) => vec![files],
            None => self.ending_with(path.strip_suffix(".js").unwrap_or(path)),
        }
    }

    fn ending_with(&self, path: &str) -> Vec<&[usize]> {
        let keys = self.by_end.get(path).filter(|keys| keys.len() <= MAX_PLACES);
        keys.into_iter().flatten().map(|key| self.by_path[key].as_slice()).collect()
    }

    fn package(&self, path: &str) -> Vec<&[usize]> {
        let mut splits = path.rmatch_indices('/').map(|(at, _)| (&path[..at], &path[at + 1..]));
        let files = if self.go_modules.is_empty() {
            splits.rev().find_map(|(_, rest)| self.below("", rest))
        } else {
            splits.find_map(|(module, rest)| self.below(self.go_modules.get(module)?, rest))
        };
        // With no folder after the module's name, the import is of the module's own folder.
        Vec::from_iter(files.or_else(|| self.below(self.go_modules.get(path)?, ".")))
    }
}

fn go_modules(tree: &Tree) -> FxHashMap<String, String> {
    let paths = tree.files().iter().map(|file| &file.path);
    let named = paths.filter(|path| path.file_name() == "go.mod").filter_map(|path| {
        let text = tree.read_text(path).ok()?;
        let name = text.lines().find_map(|line| line.strip_prefix("module "))?;
        let name = name.split_whitespace().next()?.trim_matches('"');
        Some((name.to_owned(), path.folder().to_owned()))
    });
    named.collect()
}
