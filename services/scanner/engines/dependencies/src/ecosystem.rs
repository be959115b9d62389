//! The package ecosystems, and when two names mean one package.

use std::collections::BTreeSet;

use strum::{Display, EnumString, VariantArray};

/// A package registry's namespace. It prints as OSV spells it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, VariantArray,
)]
#[strum(ascii_case_insensitive)]
pub enum Ecosystem {
    /// Node.js.
    #[strum(to_string = "npm")]
    Npm,
    /// Python.
    #[strum(to_string = "PyPI")]
    PyPi,
    /// .NET.
    NuGet,
    /// Rust.
    // OSV names this ecosystem after its registry's domain.
    #[strum(to_string = "crates.io", serialize = "cargo")]
    Cargo,
    /// Go.
    Go,
    /// Java and the other JVM languages.
    Maven,
    /// Ruby.
    RubyGems,
    /// PHP.
    Packagist,
    /// Dart and Flutter.
    Pub,
    /// Swift. A package's name is its repository's address, without the scheme and `.git`.
    #[strum(to_string = "SwiftURL", serialize = "swift")]
    Swift,
    /// Elixir and Erlang.
    Hex,
    /// C and C++.
    #[strum(to_string = "ConanCenter", serialize = "conan")]
    Conan,
    /// The actions and reusable workflows of GitHub, by `owner/repository`.
    #[strum(to_string = "GitHub Actions", serialize = "actions")]
    Actions,
    /// The conda packages that are not Python's.
    #[strum(to_string = "conda")]
    Conda,
    /// Deno's registry.
    #[strum(to_string = "JSR")]
    Jsr,
}

impl Ecosystem {
    /// Whether OSV knows it. A query for any other would fail its whole batch.
    pub(crate) fn is_in_osv(self) -> bool {
        !matches!(self, Self::Conda | Self::Jsr)
    }

    /// Whether OSV's API can place a version in a range. If not, it is asked by name alone.
    pub(crate) fn is_ordered_by_osv(self) -> bool {
        !matches!(self, Self::Actions | Self::Conan)
    }

    /// The spelling that all names of one package share.
    pub(crate) fn canonical_name(self, name: &str) -> String {
        match self {
            Self::PyPi => {
                let words: Vec<_> =
                    name.split(['-', '_', '.']).filter(|word| !word.is_empty()).collect();
                words.join("-").to_ascii_lowercase()
            }
            Self::NuGet | Self::Packagist | Self::Swift | Self::Actions => {
                name.to_ascii_lowercase()
            }
            _ => name.to_owned(),
        }
    }
}

/// The name of the Swift package at `address`, such as `github.com/apple/swift-nio`.
pub(crate) fn swift_name(address: &str) -> String {
    let address = address.split_once("://").map_or(address, |(_scheme, rest)| rest);
    let address = address.rsplit_once('@').map_or(address, |(_login, rest)| rest);
    let name = address.trim_end_matches('/').trim_end_matches(".git");
    name.trim_start_matches("www.").replacen(':', "/", 1)
}

/// One version of one package.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Release {
    pub(crate) ecosystem: Ecosystem,
    /// As the registry spells it, as far as the manifest tells.
    pub(crate) name: String,
    pub(crate) version: String,
}

impl Release {
    pub(crate) fn canonical_name(&self) -> String {
        self.ecosystem.canonical_name(&self.name)
    }

    /// What identifies its package, whatever the version and the spelling.
    pub(crate) fn package(&self) -> (Ecosystem, String) {
        (self.ecosystem, self.canonical_name())
    }

    /// The names to ask OSV's API for, which matches them exactly. NuGet takes an id in any letter
    /// case, while advisories have the published one; that is most often one of these.
    pub(crate) fn likely_spellings(&self) -> BTreeSet<String> {
        let canonical = self.canonical_name();
        if matches!(self.ecosystem, Ecosystem::Swift | Ecosystem::Actions) {
            // GitHub too takes any letter case, and advisories have the owner's or lower case.
            return BTreeSet::from([self.name.clone(), canonical]);
        }
        if self.ecosystem != Ecosystem::NuGet {
            return BTreeSet::from([canonical]);
        }
        let mut capitalised = String::new();
        for letter in canonical.chars() {
            let starts_word = capitalised.is_empty() || capitalised.ends_with('.');
            capitalised.push(if starts_word { letter.to_ascii_uppercase() } else { letter });
        }
        BTreeSet::from([self.name.clone(), canonical, capitalised])
    }
}
