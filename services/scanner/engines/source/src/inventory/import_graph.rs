//! Which of the files that a convention sets apart are product code after all.
//!
//! A file is, if it holds an entry point or if product code imports it. The search starts at the
//! file that is asked about and goes back through its importers, so that little else is judged.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

use super::convention::{Convention, Strength};
use super::evidence::{has_entry_point, has_tests};
use super::generated::is_minified;
use super::imports::{Import, LanguageFamily, imports, mentions};
use super::language::Language;
use super::modules::{Member, Modules};
use crate::Tree;

/// A test nearly always lies this close, in the order of paths, to the server that it starts.
const NEIGHBOURS: usize = 12;

/// Fewer files than this do not repay starting a thread.
const FILES_PER_THREAD: usize = 128;

/// The imports among the files of one family of languages. Files are their indices in the tree.
#[derive(Debug)]
pub(super) struct ImportGraph {
    family: LanguageFamily,
    modules: Modules,
    conventions: HashMap<usize, Convention>,
    imported: HashMap<usize, Vec<usize>>,
    importers: HashMap<usize, Vec<usize>>,
    memo: Mutex<Memo>,
}

#[derive(Debug, Default)]
struct Memo {
    is_product: HashMap<usize, bool>,
    /// Whether any file in a range holds tests.
    is_suite: HashMap<Range<usize>, bool>,
    /// The test files whose references have been read, and the files that those name.
    read: HashSet<usize>,
    read_suites: HashSet<Range<usize>>,
    used_by_tests: HashSet<usize>,
}

impl ImportGraph {
    /// Reads the imports of every file of `family` that could be product code.
    pub(super) fn new(tree: &Tree, family: LanguageFamily) -> Self {
        let members = members(tree, family);
        let conventions = members.iter().filter_map(|file| Some((file.index, file.convention?)));
        let mut graph = Self {
            family,
            modules: Modules::new(tree, family, &members),
            conventions: conventions.collect(),
            imported: HashMap::new(),
            importers: HashMap::new(),
            memo: Mutex::default(),
        };
        // What only an import can make product code is read once something imports it.
        let mut pending: Vec<usize> = members
            .iter()
            .filter(|file| file.convention.is_none_or(|own| own.strength < Strength::UntilImported))
            .map(|file| file.index)
            .collect();
        let mut seen: HashSet<usize> = pending.iter().copied().collect();
        while !pending.is_empty() {
            for (importer, imported) in graph.read_all(tree, &std::mem::take(&mut pending)) {
                for &file in &imported {
                    graph.importers.entry(file).or_default().push(importer);
                    if seen.insert(file) {
                        pending.push(file);
                    }
                }
                graph.imported.insert(importer, imported);
            }
        }
        graph
    }

    /// Each of `importers` with the files that it imports.
    ///
    /// The threads are its own. A worker of the shared pool takes on other work while it waits, and
    /// that work could ask for this very answer.
    fn read_all(&self, tree: &Tree, importers: &[usize]) -> Vec<(usize, Vec<usize>)> {
        if importers.len() <= FILES_PER_THREAD {
            return self.read_batch(tree, importers);
        }
        let per_thread = importers.len().div_ceil(rayon::current_num_threads());
        thread::scope(|scope| {
            let mut threads = Vec::new();
            for batch in importers.chunks(per_thread.max(FILES_PER_THREAD)) {
                threads.push(scope.spawn(|| self.read_batch(tree, batch)));
            }
            let mut all = Vec::new();
            for thread in threads {
                all.extend(thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
            }
            all
        })
    }

    fn read_batch(&self, tree: &Tree, importers: &[usize]) -> Vec<(usize, Vec<usize>)> {
        let mut buffer = Vec::new();
        importers.iter().map(|&file| (file, self.read_imports(tree, file, &mut buffer))).collect()
    }

    fn read_imports(&self, tree: &Tree, importer: usize, buffer: &mut Vec<u8>) -> Vec<usize> {
        let file = &tree.files()[importer];
        let language = Language::by_name(&file.path);
        if language == Some(Language::Json) {
            return Vec::new();
        }
        let Ok(text) = tree.read_into(file, buffer) else { return Vec::new() };
        // The chunks of a bundle import one another, which says nothing about who wrote them.
        if is_minified(language, &text) {
            return Vec::new();
        }
        let stem = file.path.file_name().split('.').next().unwrap_or_default();
        self.resolve(tree, importer, imports(self.family, stem, &text))
    }

    fn resolve(&self, tree: &Tree, importer: usize, mut imports: Vec<Import>) -> Vec<usize> {
        let path = &tree.files()[importer].path;
        imports.sort_unstable();
        imports.dedup();
        let lists = imports.iter().flat_map(|import| self.modules.find(path, import));
        let mut files: Vec<usize> = lists.flatten().copied().collect();
        files.retain(|&file| file != importer);
        files.sort_unstable();
        files.dedup();
        files
    }

    /// Whether product code imports the file.
    pub(super) fn is_imported(&self, tree: &Tree, file: usize) -> bool {
        self.importers.get(&file).into_iter().flatten().any(|&other| self.is_product(tree, other))
    }

    /// Whether the file is product code, by its path or by evidence.
    pub(super) fn is_product(&self, tree: &Tree, file: usize) -> bool {
        let memo = &mut *self.memo.lock().unwrap_or_else(PoisonError::into_inner);
        let mut visited = HashSet::from([file]);
        let mut pending = vec![file];
        while let Some(candidate) = pending.pop() {
            match memo.is_product.get(&candidate).copied() {
                Some(false) => continue,
                Some(true) => return true,
                None if self.is_product_by_itself(tree, candidate, memo) => {
                    self.mark_product_from(candidate, memo);
                    return true;
                }
                None => {}
            }
            if self.conventions[&candidate].is_overruled_by_import() {
                let importers = self.importers.get(&candidate).into_iter().flatten();
                pending.extend(importers.filter(|&&importer| visited.insert(importer)));
            }
        }
        // Each of these was followed back to its end.
        memo.is_product.extend(visited.into_iter().map(|file| (file, false)));
        false
    }

    /// Marks all that `start` imports, so that no chain of imports is walked twice.
    fn mark_product_from(&self, start: usize, memo: &mut Memo) {
        let mut pending = vec![start];
        while let Some(file) = pending.pop() {
            if memo.is_product.insert(file, true).is_some() {
                continue;
            }
            for imported in self.imported.get(&file).into_iter().flatten() {
                if self.conventions.get(imported).is_some_and(|own| own.is_overruled_by_import()) {
                    pending.push(*imported);
                }
            }
        }
    }

    fn is_product_by_itself(&self, tree: &Tree, file: usize, memo: &mut Memo) -> bool {
        let Some(&convention) = self.conventions.get(&file) else { return true };
        if convention.strength >= Strength::UntilImported {
            return false;
        }
        let path = &tree.files()[file].path;
        let Ok(text) = tree.read_text(path) else { return false };
        if !is_product_by_text(convention, Language::of(path, &text), &text) {
            return false;
        }
        let is_in_test_folder = convention.role.serves_tests() && convention.folder_length > 0;
        !(is_in_test_folder && self.is_used_by_its_suite(tree, file, convention, memo))
    }

    /// A suite has servers of its own, which its tests import or name.
    fn is_used_by_its_suite(
        &self,
        tree: &Tree,
        file: usize,
        convention: Convention,
        memo: &mut Memo,
    ) -> bool {
        let suite = tree.range_under(&tree.files()[file].path.as_str()[..convention.folder_length]);
        let is_suite = *memo.is_suite.entry(suite.clone()).or_insert_with(|| {
            let mut texts = suite.clone().filter_map(|other| self.text_of_member(tree, other));
            texts.any(|text| has_tests(&text))
        });
        if !is_suite {
            return false;
        }
        // The nearest files nearly always settle it, which spares reading the whole suite.
        let near =
            file.saturating_sub(NEIGHBOURS).max(suite.start)..suite.end.min(file + NEIGHBOURS);
        self.read_uses(tree, near, memo);
        if !memo.used_by_tests.contains(&file) && memo.read_suites.insert(suite.clone()) {
            self.read_uses(tree, suite, memo);
        }
        memo.used_by_tests.contains(&file)
    }

    fn read_uses(&self, tree: &Tree, files: Range<usize>, memo: &mut Memo) {
        for user in files.filter(|&user| memo.read.insert(user)) {
            let Some(text) = self.text_of_member(tree, user) else { continue };
            let mut named = imports(self.family, "mod", &text);
            named.extend(mentions(&text));
            // Only uses inside one suite count, so the answer does not depend on what was read before.
            let suite = self.suite_of(tree, user);
            let used = self.resolve(tree, user, named).into_iter();
            memo.used_by_tests.extend(used.filter(|&file| self.suite_of(tree, file) == suite));
        }
    }

    fn suite_of<'t>(&self, tree: &'t Tree, file: usize) -> Option<&'t str> {
        let convention = self.conventions.get(&file)?;
        Some(&tree.files()[file].path.as_str()[..convention.folder_length])
    }

    fn text_of_member(&self, tree: &Tree, file: usize) -> Option<String> {
        let path = &tree.files()[file].path;
        let language = Language::by_name(path).filter(|&language| language != Language::Json)?;
        if LanguageFamily::of(language) != Some(self.family) {
            return None;
        }
        tree.read_text(path).ok()
    }
}

/// Whether the file's own text overturns what its path says.
pub(super) fn is_product_by_text(
    convention: Convention,
    language: Option<Language>,
    text: &str,
) -> bool {
    if convention.strength == Strength::NeedsTests {
        return !has_tests(text);
    }
    convention.is_overruled_by_entry_point() && has_entry_point(language, text) && !has_tests(text)
}

fn members(tree: &Tree, family: LanguageFamily) -> Vec<Member> {
    let mut members = Vec::new();
    for (index, file) in tree.files().iter().enumerate() {
        // A script that is known by its shebang imports too.
        let language = match file.path.extension() {
            Some(_) => Language::by_name(&file.path),
            None => tree.language(&file.path),
        };
        if language.and_then(LanguageFamily::of) != Some(family) {
            continue;
        }
        let convention = tree.convention(&file.path, language);
        if convention.is_none_or(|convention| convention.strength != Strength::Final) {
            members.push(Member { index, convention });
        }
    }
    members
}
