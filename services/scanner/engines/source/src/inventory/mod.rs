//! What a file is: its language, its role, and whether a tool wrote it.
//!
//! A role is decided in two steps. First the file's path is matched against the conventions of
//! ecosystems (`folders`, `names`), which gives a `Convention`. Then evidence may overrule that: a
//! file that has an entry point (`evidence`), or that product code imports (`import_graph`), is
//! product code. Nothing is parsed for this, and a language's imports are only read once the role
//! of one of its files is in doubt.

mod baseline;
mod convention;
mod evidence;
mod folders;
mod generated;
mod import_graph;
mod imports;
mod language;
mod modules;
mod names;
mod role;

use std::sync::{Arc, OnceLock};

use smith_finding::RepoPath;
use strum::EnumCount;

pub use self::baseline::BaseFiles;
use self::baseline::{Baseline, BaselineState};
use self::convention::{Convention, Strength, is_kind};
pub use self::folders::is_in_installed_package;
use self::import_graph::{ImportGraph, is_product_by_text};
use self::imports::LanguageFamily;
pub(crate) use self::language::is_media;
pub use self::language::{Language, LanguageKind};
pub use self::role::Role;
use crate::Tree;

/// What has been learnt about a tree's files.
#[derive(Debug, Default)]
pub(crate) struct Inventory {
    import_graphs: [OnceLock<ImportGraph>; LanguageFamily::COUNT],
    baseline: Option<Arc<Baseline>>,
}

impl Inventory {
    /// An inventory with the same baseline, which has learnt nothing yet.
    pub(crate) fn cleared(&self) -> Self {
        Self { baseline: self.baseline.clone(), ..Self::default() }
    }
}

/// Whether `word`, in any letter case, is one of `list`.
fn is_listed(list: &[&str], word: &str) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

impl Role {
    /// The role of a file that is in no tree, such as one in history, by its path and its text.
    pub fn of(path: &RepoPath, text: &str) -> Self {
        let language = Language::of(path, text);
        let Some(convention) = Convention::of(path, language) else { return Self::Product };
        // With no tree to show Composer's loader, the layout has to do.
        let is_installed = language == Some(Language::Php) && is_in_installed_package(path);
        if !is_installed && is_product_by_text(convention, language, text) {
            return Self::Product;
        }
        convention.role
    }
}

impl Tree {
    /// Holds the tree against a baseline, so that a branch cannot excuse its code as generated.
    pub fn with_baseline(mut self, baseline: Box<dyn BaseFiles>) -> Self {
        let baseline = Some(Arc::new(Baseline::new(baseline)));
        self.inventory = Arc::new(Inventory { baseline, ..Inventory::default() });
        self
    }

    /// The language of a listed file. It is opened only if its name does not tell.
    pub fn language(&self, path: &RepoPath) -> Option<Language> {
        if let Some(language) = Language::by_name(path) {
            return Some(language);
        }
        if is_media(path) || !self.contains(path) {
            return None;
        }
        Language::by_start(path, &self.start_of(path)?)
    }

    /// The role of the file at `path`. For one that the tree does not list, the path alone decides.
    pub fn role(&self, path: &RepoPath) -> Role {
        let language = self.language(path);
        match self.convention(path, language) {
            Some(convention) if !self.overrules(convention, path, language) => convention.role,
            _ => Role::Product,
        }
    }

    /// Whether evidence shows the file to be product code, in spite of `convention`.
    fn overrules(
        &self,
        convention: Convention,
        path: &RepoPath,
        language: Option<Language>,
    ) -> bool {
        if convention.strength == Strength::Final {
            return false;
        }
        // The import graph trusts a shebang only in a file with no extension.
        let is_in_graph = Language::by_name(path).is_some() || path.extension().is_none();
        if is_in_graph
            && let Some(family) = language.and_then(LanguageFamily::of)
            && let Some(file) = self.position(path)
        {
            return self.import_graph(family).is_product(self, file);
        }
        is_kind(language, LanguageKind::Program)
            && self
                .read_text(path)
                .is_ok_and(|text| is_product_by_text(convention, language, &text))
    }

    /// Whether a tool wrote `text`, the content of the listed file at `path`.
    ///
    /// Against a baseline, a mark or a banner counts only if the file had it there.
    pub fn is_generated(&self, path: &RepoPath, text: &str) -> bool {
        if generated::is_inert(path) {
            return true;
        }
        if !generated::looks_generated(path, text) {
            return false;
        }
        let Some(baseline) = &self.inventory.baseline else { return true };
        match baseline.state_of(self, path, text) {
            BaselineState::Generated => true,
            BaselineState::Written => false,
            BaselineState::Absent => self.is_browser_bundle(path, text),
        }
    }

    /// Whether a file that a branch adds is a minified bundle that no server runs. Its banner is
    /// not trusted, since the branch wrote that too.
    fn is_browser_bundle(&self, path: &RepoPath, text: &str) -> bool {
        let language = Language::by_name(path);
        generated::is_minified(language, text)
            && !evidence::has_entry_point(language, text)
            && self.position(path).is_some_and(|file| {
                !self.import_graph(LanguageFamily::JavaScript).is_imported(self, file)
            })
    }

    fn import_graph(&self, family: LanguageFamily) -> &ImportGraph {
        self.inventory.import_graphs[family as usize].get_or_init(|| ImportGraph::new(self, family))
    }

    fn convention(&self, path: &RepoPath, language: Option<Language>) -> Option<Convention> {
        let convention = Convention::of(path, language)?;
        if language == Some(Language::Php) && self.is_installed_by_composer(path) {
            return Some(Convention { strength: Strength::Final, ..convention });
        }
        let may_be_vendored =
            convention.role == Role::Vendored && convention.strength == Strength::Weak;
        if may_be_vendored && self.is_project(&path.as_str()[..convention.folder_length]) {
            return None;
        }
        Some(convention)
    }

    /// A folder of vendored code has no manifest of its own, so `apps/vendor/` with one is an
    /// application.
    fn is_project(&self, folder: &str) -> bool {
        let manifests = ["package.json", "pyproject.toml", "go.mod", "composer.json", "pom.xml"];
        folder.ends_with("vendor/")
            && manifests.iter().any(|name| {
                RepoPath::new(&[folder, name].concat()).is_ok_and(|path| self.contains(&path))
            })
    }

    /// Composer's `vendor` is told from a folder of the product's by the loader that it writes.
    fn is_installed_by_composer(&self, path: &RepoPath) -> bool {
        path.as_str().match_indices("vendor/").any(|(start, name)| {
            let loader =
                [&path.as_str()[..start + name.len()], "composer/ClassLoader.php"].concat();
            RepoPath::new(&loader).is_ok_and(|loader| self.contains(&loader))
        })
    }
}
