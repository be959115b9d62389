//! The role that an ecosystem's conventions give a path, and what evidence can overturn it.

use smith_finding::RepoPath;

use super::language::{Language, LanguageKind};
use super::role::Role;
use super::{folders, is_listed, names};

/// How hard a convention is to overrule, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    /// The name is also an ordinary phrase, such as `ab_test.py`. It counts only if the file holds
    /// tests and the product does not import it.
    NeedsTests,
    /// Either an import by the product or an entry point overrules it.
    Weak,
    /// Only an entry point does. The product imports its translations, and they stay translations.
    UntilEntryPoint,
    /// Only an import does, since an entry point is to be expected in such a place.
    UntilImported,
    /// Nothing does, since a build tool or a package manager enforces it.
    Final,
}

/// What a path says about its file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Convention {
    pub(super) role: Role,
    pub(super) strength: Strength,
    /// The length of the outermost folder's path that gave the role, with its `/`; 0 for a name.
    pub(super) folder_length: usize,
}

impl Convention {
    pub(super) const fn new(role: Role, strength: Strength) -> Self {
        Self { role, strength, folder_length: 0 }
    }

    /// `None` for a path that no convention sets apart from the product.
    pub(super) fn of(path: &RepoPath, language: Option<Language>) -> Option<Self> {
        let mut conventions = folders::conventions(path, language);
        conventions.extend(names::convention(path, language));
        // `max_by_key` takes the last of equals, and the outermost folder must win a tie.
        let mut chosen = *conventions.iter().rev().max_by_key(|convention| convention.role)?;
        let about_tests =
            conventions.iter().filter(|convention| convention.role.serves_tests()).count();
        if about_tests > 1 {
            // Conventions that agree, as in `tests/test_api.py`, are no accident of naming.
            chosen.strength = chosen.strength.max(Strength::UntilImported);
        }
        if conventions.iter().any(|convention| convention.strength == Strength::Final) {
            chosen.strength = Strength::Final;
        }
        if chosen.strength == Strength::NeedsTests && conventions.len() > 1 {
            // With no tests in it, `vendor/ab_test.py` would still be vendored.
            chosen.strength = Strength::Weak;
        }
        Some(chosen)
    }

    pub(super) fn is_overruled_by_import(self) -> bool {
        matches!(self.strength, Strength::NeedsTests | Strength::Weak | Strength::UntilImported)
    }

    pub(super) fn is_overruled_by_entry_point(self) -> bool {
        matches!(self.strength, Strength::Weak | Strength::UntilEntryPoint)
    }
}

pub(super) fn is_kind(language: Option<Language>, kind: LanguageKind) -> bool {
    language.is_some_and(|language| language.kind() == kind)
}

/// Whether `name` has the shape of a locale's code, such as `de`, `pt-BR` or `zh_Hans`.
pub(super) fn is_locale(name: &str) -> bool {
    let (language, region) = name.split_once(['-', '_']).unwrap_or((name, ""));
    language.len() == 2
        && language.bytes().all(|letter| letter.is_ascii_lowercase())
        && !is_listed(&["db", "io", "js", "ui"], language)
        && region.len() <= 7
}
