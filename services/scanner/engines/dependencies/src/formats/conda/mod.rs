//! conda and pixi.
//!
//! OSV has no advisories for conda. A package that installs a Python distribution is audited under
//! its name on PyPI, and every other is listed and named in a gap.

mod environment;
mod lock;
pub(super) mod pixi;

use smith_finding::{Location, RepoPath};

use super::Reader;
use crate::Ecosystem;
use crate::manifest::{Dependency, Manifest, VersionSpec};

/// Well-known distributions that conda's channels call otherwise. Only `pixi.lock` records this.
const PYPI_NAMES: [(&str, &str); 12] = [
    ("dask-core", "dask"),
    ("docker-py", "docker"),
    ("matplotlib-base", "matplotlib"),
    ("msgpack-python", "msgpack"),
    ("py-opencv", "opencv-python"),
    ("pytables", "tables"),
    ("python-duckdb", "duckdb"),
    ("python-graphviz", "graphviz"),
    ("python-kubernetes", "kubernetes"),
    ("pytorch", "torch"),
    ("ray-core", "ray"),
    ("redis-py", "redis"),
];

/// The reader for a file that is named as conda's are.
pub(super) fn reader_for(path: &RepoPath) -> Option<Reader> {
    let (stem, extension) = path.file_name().rsplit_once('.')?;
    match extension {
        "yml" | "yaml" if stem.contains("conda-lock") => Some(lock::read_unified),
        "yml" | "yaml" if stem.starts_with("conda") || stem.contains("environment") => {
            Some(environment::read)
        }
        "lock" if stem.starts_with("conda") => Some(lock::read_explicit),
        "txt" if stem == "spec-file" => Some(lock::read_explicit),
        _ => None,
    }
}

/// A package of a conda channel.
struct Package<'t> {
    name: &'t str,
    spec: VersionSpec,
    /// Such as `py311h38be061_0`.
    build: Option<&'t str>,
}

impl<'t> Package<'t> {
    /// From an address that ends in `name-version-build.conda`.
    fn from_url(address: &'t str) -> Option<Self> {
        let file = address.split('#').next()?.rsplit('/').next()?;
        let stem = file.strip_suffix(".conda").or(file.strip_suffix(".tar.bz2"))?;
        let (rest, build) = stem.rsplit_once('-')?;
        let (name, version) = rest.rsplit_once('-')?;
        let spec = VersionSpec::Pinned(version.replace("%21", "!").replace("%2B", "+"));
        Some(Self { name, spec, build: Some(build) })
    }

    /// From a request such as `channel::name=1.2.3=build`, `name 1.2.*` or `name>=1`.
    fn from_request(request: &'t str) -> Self {
        let request = request.rsplit("::").next().unwrap_or(request).trim();
        let name_end = request.find(|letter| " =<>!~[".contains(letter)).unwrap_or(request.len());
        let (name, constraint) = request.split_at(name_end);
        Self::constrained(name, constraint.trim())
    }

    fn constrained(name: &'t str, constraint: &'t str) -> Self {
        let mut fields = constraint.split(['=', ' ']).filter(|field| !field.is_empty());
        let (version, build) = (fields.next().unwrap_or_default(), fields.next());
        let is_plain = version.starts_with(|letter: char| letter.is_ascii_digit())
            && !version.contains(['*', ',', '|']);
        // `=1.2` stands for any 1.2.x, and few packages have a fourth number.
        let is_whole =
            constraint.starts_with("==") || build.is_some() || version.split('.').count() > 2;
        if is_plain && is_whole {
            let build = build.filter(|build| !build.contains('*'));
            return Self { name, spec: VersionSpec::Pinned(version.to_owned()), build };
        }
        Self { name, spec: VersionSpec::Range(constraint.to_owned()), build: None }
    }

    /// Its name on PyPI, as far as its own name and its build tell.
    fn pypi_name(&self) -> Option<&'t str> {
        if matches!(self.name, "python" | "python_abi") {
            return None;
        }
        let is_python = match self.build {
            Some(build) => build.contains("py"),
            None => !["r-", "bioconductor-", "perl-", "_"]
                .iter()
                .any(|start| self.name.starts_with(start)),
        };
        is_python.then(|| distribution_name(self.name))
    }

    fn add_to(self, manifest: &mut Manifest, location: Location) -> &mut Dependency {
        let pypi_name = self.pypi_name();
        self.add_as(pypi_name, manifest, location)
    }

    fn add_as<'m>(
        self,
        pypi_name: Option<&str>,
        manifest: &'m mut Manifest,
        location: Location,
    ) -> &'m mut Dependency {
        let part =
            manifest.part(if pypi_name.is_some() { Ecosystem::PyPi } else { Ecosystem::Conda });
        let name = pypi_name.unwrap_or(self.name);
        let index = part.add(Dependency::new(name, self.spec, location));
        &mut part.dependencies[index]
    }
}

fn distribution_name(conda_name: &str) -> &str {
    let renamed = PYPI_NAMES.iter().find(|(known, _)| *known == conda_name);
    renamed.map_or(conda_name, |(_, pypi_name)| pypi_name)
}
