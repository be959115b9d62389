//! One reader for each kind of manifest, chosen by the file's name.

mod actions;
mod bundler;
mod cargo;
mod composer;
mod conan;
mod conda;
mod dart;
mod document;
mod files;
mod go;
mod jvm;
mod mix;
mod npm;
mod nuget;
mod properties;
mod python;
mod sbom;
mod swift;
mod toml_node;
pub(crate) mod unsupported;
mod xml;

pub(crate) use document::{Document, FormatError};
pub(crate) use files::Files;
pub(crate) use jvm::store::{Coordinates, MAX_POM_BYTES, PomStore};
pub(crate) use python::requirement_name;
pub(crate) use python::script::scripts_in;
use smith_finding::RepoPath;

use crate::Ecosystem;
use crate::manifest::{Manifest, ManifestKind};

type Reader = fn(&Document<'_>, &mut Manifest) -> Result<(), FormatError>;

/// Whether `path` is named as a file that lists packages, whether or not the audit reads its kind.
pub fn is_manifest(path: &RepoPath) -> bool {
    Format::listing_only_packages(path).is_some()
        || unsupported::manager_by_name(path).is_some()
        || is_lockfile(path)
}

/// Whether `path` is named as a file that holds nothing but the versions of packages.
pub fn is_lockfile(path: &RepoPath) -> bool {
    Format::of(path)
        .is_some_and(|format| format.kind == ManifestKind::Lock && !format.is_standalone)
        || matches!(path.extension(), Some("lock" | "sum" | "resolved"))
}

#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub(crate) ecosystem: Ecosystem,
    pub(crate) kind: ManifestKind,
    /// As for a [`Manifest`].
    pub(crate) is_standalone: bool,
    reader: Reader,
}

impl Format {
    pub(crate) const REQUIREMENTS: Self = Self {
        is_standalone: false,
        ..Self::standalone(Ecosystem::PyPi, python::requirements::read)
    };
    pub(crate) const SCRIPT: Self = Self::standalone(Ecosystem::PyPi, python::script::read);

    const fn standalone(ecosystem: Ecosystem, reader: Reader) -> Self {
        Self { ecosystem, kind: ManifestKind::Lock, is_standalone: true, reader }
    }

    pub(crate) fn of(path: &RepoPath) -> Option<Self> {
        if actions::matches_name(path) {
            return Some(Self::standalone(Ecosystem::Actions, actions::read));
        }
        Self::listing_only_packages(path)
    }

    /// Any format but a workflow's, which is a program too.
    fn listing_only_packages(path: &RepoPath) -> Option<Self> {
        Self::of_package_manager(path).or_else(|| Self::of_standalone_file(path))
    }

    fn of_standalone_file(path: &RepoPath) -> Option<Self> {
        use Ecosystem::{Npm, PyPi};
        let name = path.file_name();
        Some(match name {
            "deno.lock" => Self::standalone(Npm, npm::deno::read_lock),
            "deno.json" | "deno.jsonc" => Self::standalone(Npm, npm::deno::read_imports),
            "pixi.lock" => Self::standalone(PyPi, conda::pixi::read_lock),
            "pixi.toml" => Self::standalone(PyPi, conda::pixi::read_manifest),
            _ if name.ends_with(".py.lock") => Self::standalone(PyPi, python::lock::read),
            // A bill of materials has a part for each ecosystem, so any will do for the first.
            _ => {
                Self::standalone(PyPi, conda::reader_for(path).or_else(|| sbom::reader_for(path))?)
            }
        })
    }

    fn of_package_manager(path: &RepoPath) -> Option<Self> {
        use Ecosystem::*;
        use ManifestKind::*;
        let name = path.file_name();
        let (ecosystem, kind, reader): (_, _, Reader) = match (name, path.extension()) {
            ("package.json", _) => (Npm, Declaration, npm::package_json::read),
            ("package-lock.json" | "npm-shrinkwrap.json", _) => {
                (Npm, Lock, npm::package_lock::read)
            }
            ("yarn.lock", _) => (Npm, Lock, npm::yarn::read),
            ("pnpm-lock.yaml", _) => (Npm, Lock, npm::pnpm::read),
            ("pnpm-workspace.yaml", _) => (Npm, Settings, npm::pnpm::read_workspace),
            ("bun.lock", _) => (Npm, Lock, npm::bun::read),
            (".npmrc", _) => (Npm, Settings, npm::npmrc::read),
            ("pyproject.toml", _) => (PyPi, Declaration, python::pyproject::read),
            ("setup.py" | "setup.cfg", _) => (PyPi, Declaration, python::setuptools::read),
            ("Pipfile", _) => (PyPi, Declaration, python::pipenv::read_pipfile),
            ("Pipfile.lock", _) => (PyPi, Lock, python::pipenv::read_lock),
            ("poetry.lock" | "uv.lock" | "pdm.lock", _) => (PyPi, Lock, python::lock::read),
            (_, Some("toml")) if name.starts_with("pylock.") => (PyPi, Lock, python::lock::read),
            ("packages.config", _) => (NuGet, Lock, nuget::config::read_packages),
            (_, Some("json")) if nuget::lock::matches_name(name) => {
                (NuGet, Lock, nuget::lock::read)
            }
            (_, Some("csproj" | "fsproj" | "vbproj")) => (NuGet, Declaration, nuget::project::read),
            _ if name.eq_ignore_ascii_case("nuget.config") => {
                (NuGet, Settings, nuget::config::read_sources)
            }
            ("Cargo.toml", _) => (Cargo, Declaration, cargo::read_manifest),
            ("Cargo.lock", _) => (Cargo, Lock, cargo::read_lock),
            ("go.mod", _) => (Go, Lock, go::read),
            ("pom.xml", _) => (Maven, Declaration, jvm::maven::read),
            ("build.gradle" | "build.gradle.kts", _) => {
                (Maven, Declaration, jvm::gradle::read_script)
            }
            (_, Some("toml")) if name.ends_with(".versions.toml") => {
                (Maven, Declaration, jvm::gradle::read_catalog)
            }
            _ if jvm::gradle::is_lockfile(path) => (Maven, Lock, jvm::gradle::read_lock),
            ("Gemfile" | "gems.rb", _) => (RubyGems, Declaration, bundler::read_gemfile),
            ("gems.locked", _) => (RubyGems, Lock, bundler::read_lock),
            (_, Some("lock")) if name.to_ascii_lowercase().contains("gemfile") => {
                (RubyGems, Lock, bundler::read_lock)
            }
            ("pubspec.yaml", _) => (Pub, Declaration, dart::read_pubspec),
            ("pubspec.lock", _) => (Pub, Lock, dart::read_lock),
            ("Package.swift", _) => (Swift, Declaration, swift::read_manifest),
            ("Package.resolved", _) => (Swift, Lock, swift::read_resolved),
            ("mix.exs", _) => (Hex, Declaration, mix::read_project),
            ("mix.lock", _) => (Hex, Lock, mix::read_lock),
            ("conanfile.txt", _) => (Conan, Declaration, conan::read_list),
            ("conanfile.py", _) => (Conan, Declaration, conan::read_recipe),
            ("conan.lock", _) => (Conan, Lock, conan::read_lock),
            ("composer.json", _) => (Packagist, Declaration, composer::read_manifest),
            ("composer.lock", _) => (Packagist, Lock, composer::read_lock),
            (_, Some("in")) if python::requirements::matches_name(path) => {
                (PyPi, Declaration, python::requirements::read)
            }
            _ if python::requirements::matches_name(path) => return Some(Self::REQUIREMENTS),
            _ => return None,
        };
        Some(Self { ecosystem, kind, is_standalone: false, reader })
    }

    pub(crate) fn read(self, files: &Files<'_>, path: &RepoPath) -> Result<Manifest, FormatError> {
        self.parse(&Document::open(files, path)?)
    }

    pub(crate) fn parse(self, document: &Document<'_>) -> Result<Manifest, FormatError> {
        let mut manifest = Manifest::new(document.path.clone(), self.ecosystem, self.kind);
        manifest.is_standalone = self.is_standalone;
        (self.reader)(document, &mut manifest)?;
        Ok(manifest)
    }
}
