//! Whether product code uses a vulnerable package.
//!
//! It goes by names, with no types and no call graph. So it orders and explains findings, and
//! never lowers one. Nothing is read for an ecosystem that has no vulnerable package.

mod imports;
mod names;

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;
use smith_finding::{Location, RepoPath, Usage, UsageState};
use smith_source::{Role, Tree};

use self::imports::Import;
use self::names::PackageModules;
use crate::Ecosystem;
use crate::advisories::{Notice, Symbol};
use crate::ecosystem::Release;
use crate::manifest::{Manifest, folders_upward};

/// A larger source file is a bundle or data.
const MAX_SOURCE_BYTES: usize = 2 * 1024 * 1024;

/// The imports of a tree's product code.
pub(crate) struct ProductCode<'t> {
    tree: &'t Tree,
    languages: HashMap<Ecosystem, Sources<'t>>,
}

#[derive(Default)]
struct Sources<'t> {
    /// Sorted.
    files: Vec<&'t RepoPath>,
    /// Where each module is imported.
    imports: HashMap<String, Vec<(&'t RepoPath, Import)>>,
}

impl<'t> ProductCode<'t> {
    pub(crate) fn read(tree: &'t Tree, ecosystems: &BTreeSet<Ecosystem>) -> Self {
        let files = tree.files().par_iter().map_init(Vec::new, |buffer, file| {
            let ecosystem =
                imports::ecosystem_of(&file.path).filter(|own| ecosystems.contains(own))?;
            if tree.role(&file.path) != Role::Product {
                return None;
            }
            let text =
                tree.read_into(file, buffer).ok().filter(|text| text.len() <= MAX_SOURCE_BYTES)?;
            Some((ecosystem, &file.path, imports::all_in(ecosystem, &text)))
        });
        let mut languages: HashMap<_, Sources<'_>> = HashMap::new();
        for (ecosystem, path, imports) in files.flatten().collect::<Vec<_>>() {
            let sources = languages.entry(ecosystem).or_default();
            sources.files.push(path);
            for (module, import) in imports {
                sources.imports.entry(module).or_default().push((path, import));
            }
        }
        Self { tree, languages }
    }

    /// What the code that `manifest` serves does with `release`; `None` if that cannot be told.
    pub(crate) fn usage(
        &self,
        manifest: &Manifest,
        release: &Release,
        notices: &[Notice],
    ) -> Option<Usage> {
        let sources = self.languages.get(&release.ecosystem)?;
        let folder = sources.folder_served_by(manifest)?;
        let symbols: Vec<_> = notices.iter().flat_map(|notice| &notice.symbols).collect();
        let names = PackageModules::of(release, &symbols);
        let mut uses = Vec::new();
        for (module, places) in sources.imports.iter().filter(|(module, _)| names.cover(module)) {
            let served = places.iter().filter(|(path, _)| path.as_str().starts_with(&folder));
            uses.extend(served.map(|(path, import)| (*path, module.as_str(), import)));
        }
        uses.sort_by_key(|&(path, module, import)| (path, import.line, module));
        let Some(&(path, _, import)) = uses.first() else {
            let unseen = Usage { state: UsageState::NoImportFound, location: None, function: None };
            return names.are_reliable().then_some(unseen);
        };
        if !symbols.is_empty() {
            let mut files = uses.chunk_by(|one, other| one.0 == other.0);
            if let Some(call) =
                files.find_map(|file| self.call_in(file, &symbols, release.ecosystem))
            {
                return Some(call);
            }
        }
        // An advisory that names no function may be about any.
        let all_name_functions = notices.iter().all(|notice| names_a_function(notice, notices));
        let state = if all_name_functions { UsageState::NoCallFound } else { UsageState::Imported };
        Some(Usage {
            state,
            location: Some(Location::line(path.clone(), import.line)),
            function: None,
        })
    }

    /// The first call of one of `symbols` in the file that has these imports of the package.
    fn call_in(
        &self,
        uses: &[(&RepoPath, &str, &Import)],
        symbols: &[&Symbol],
        ecosystem: Ecosystem,
    ) -> Option<Usage> {
        let path = uses.first()?.0;
        let text = self.tree.read_text(path).ok()?;
        let calls = symbols.iter().filter_map(|symbol| {
            // A Go module has many packages, each with its own functions.
            let relevant = uses
                .iter()
                .filter(|(_, module, _)| ecosystem != Ecosystem::Go || *module == symbol.module);
            let imported_names: Vec<_> =
                relevant.flat_map(|(.., import)| &import.words).map(String::as_str).collect();
            if imported_names.is_empty() {
                return None;
            }
            Some((line_of_call(&text, symbol, &imported_names)?, &symbol.name))
        });
        let (line, name) = calls.min()?;
        let location = Some(Location::line(path.clone(), line));
        Some(Usage { state: UsageState::Called, location, function: Some(name.clone()) })
    }
}

impl Sources<'_> {
    /// The nearest folder around `manifest` that has source files, as a prefix of their paths.
    fn folder_served_by(&self, manifest: &Manifest) -> Option<String> {
        let folders = folders_upward(manifest.path.folder());
        let mut prefixes = folders
            .map(|folder| if folder.is_empty() { String::new() } else { format!("{folder}/") });
        prefixes.find(|prefix| {
            let first = self.files.partition_point(|path| path.as_str() < prefix.as_str());
            self.files.get(first).is_some_and(|path| path.as_str().starts_with(prefix))
        })
    }
}

/// Whether `notice`, or an alias of it among `all`, names the functions at fault.
fn names_a_function(notice: &Notice, all: &[Notice]) -> bool {
    all.iter()
        .filter(|other| other.id == notice.id || other.aliases.contains(&notice.id))
        .any(|alias| !alias.symbols.is_empty())
}

/// The first line that calls `symbol`. `imported_names` are the words of the file's imports of the package.
fn line_of_call(text: &str, symbol: &Symbol, imported_names: &[&str]) -> Option<u32> {
    let (function, _) = symbol.function_and_type();
    let opening = format!("{function}(");
    for (number, line) in imports::code_lines(text) {
        if line
            .match_indices(&opening)
            .any(|(start, _)| is_call(&line[..start], symbol, imported_names))
        {
            return Some(number);
        }
    }
    None
}

/// Whether the name of `symbol` means that function where it follows the text `before`.
///
/// A function counts if it or its qualifier is `imported_names`. Types are not known, so a method counts on
/// any receiver.
fn is_call(before: &str, symbol: &Symbol, imported_names: &[&str]) -> bool {
    let (function, owner) = symbol.function_and_type();
    let Some(qualified) = before.strip_suffix('.').or(before.strip_suffix("::")) else {
        return !before.ends_with(imports::is_in_word) && imported_names.contains(&function);
    };
    let qualifier =
        qualified.rsplit(|letter| !imports::is_in_word(letter)).next().unwrap_or_default();
    match owner {
        Some(owner) => before.ends_with('.') || qualifier == owner,
        None => imported_names.contains(&qualifier),
    }
}
