//! What one file says about dependencies, whatever its format.

mod placement;

pub(crate) use placement::Placement;
use serde::{Deserialize, Serialize};
use smith_finding::{Gap, Location, RepoPath, Scope};

use crate::ecosystem::{Ecosystem, Release};

pub(crate) const NO_LOCKFILE: &str = "no lockfile, so transitive packages were not audited";

/// What a file says about dependencies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ManifestKind {
    /// It lists everything that is installed.
    Lock,
    /// It lists what the project asks for by name.
    Declaration,
    /// It only says where packages come from, or where members are.
    Settings,
}

/// Which version of a package a dependency asks for, and from where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum VersionSpec {
    /// One version from a registry.
    Pinned(String),
    /// Whichever version from a registry fits at install time.
    Range(String),
    /// Any version at all, asked for in so many words.
    Wildcard(String),
    /// Nothing to download: a workspace member, a path, or a name that another package provides.
    Local,
    /// A git repository, branch or archive, which no registry version describes.
    External,
}

/// A registry's advice against a version, with the reason that it gives.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) enum Deprecation {
    Deprecated(String),
    Yanked(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Dependency {
    /// Its name in the registry, never an alias.
    pub(crate) name: String,
    pub(crate) spec: VersionSpec,
    pub(crate) location: Location,
    pub(crate) direct: Option<bool>,
    pub(crate) scope: Option<Scope>,
    /// What it depends on, as indexes into its manifest's dependencies.
    pub(crate) needs: Vec<usize>,
    /// The dependency before it on a shortest path from the project.
    pub(crate) parent: Option<usize>,
    /// The declared ranges that resolve to it, where a lockfile is keyed by them.
    pub(crate) requested_ranges: Vec<String>,
    /// The registry that it was resolved from.
    pub(crate) registry: Option<String>,
    /// The registry's notice, where a lockfile keeps it.
    pub(crate) deprecated: Option<String>,
    /// A Python requirement as pip takes it, with its extras and markers.
    pub(crate) requirement: Option<String>,
    /// Whether another file, such as its lockfile, accounts for it.
    pub(crate) locked: bool,
}

impl Dependency {
    pub(crate) fn new(name: impl Into<String>, spec: VersionSpec, location: Location) -> Self {
        Self {
            name: name.into(),
            spec,
            location,
            direct: None,
            scope: None,
            needs: Vec::new(),
            parent: None,
            requested_ranges: Vec::new(),
            registry: None,
            deprecated: None,
            requirement: None,
            locked: false,
        }
    }

    /// The same dependency, asked for by the project itself.
    pub(crate) fn declared(self, scope: Scope) -> Self {
        Self { direct: Some(true), scope: Some(scope), ..self }
    }

    /// Notes that the project asks for it. Production outweighs development.
    pub(crate) fn mark_direct(&mut self, scope: Scope) {
        self.direct = Some(true);
        if self.scope != Some(Scope::Production) {
            self.scope = Some(scope);
        }
    }

    /// Whether the project is known to ask for it by name.
    pub(crate) fn is_direct(&self) -> bool {
        self.direct == Some(true)
    }

    /// Whether a registry serves it, at whatever version.
    pub(crate) fn is_from_registry(&self) -> bool {
        !matches!(self.spec, VersionSpec::Local | VersionSpec::External)
    }

    pub(crate) fn is_unpinned(&self) -> bool {
        !self.locked && matches!(self.spec, VersionSpec::Range(_) | VersionSpec::Wildcard(_))
    }
}

/// An address that packages are downloaded from.
#[derive(Clone, Debug)]
pub(crate) struct Address {
    pub(crate) url: String,
    pub(crate) location: Location,
}

/// A registry that the project names.
#[derive(Clone, Debug)]
pub(crate) struct Feed {
    pub(crate) address: Address,
    /// The npm scope, such as `@acme`, that it alone serves.
    pub(crate) scope: Option<String>,
    /// Whether it is searched beside the default registry, not in its place.
    pub(crate) extra: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Manifest {
    pub(crate) path: RepoPath,
    pub(crate) ecosystem: Ecosystem,
    pub(crate) kind: ManifestKind,
    pub(crate) placement: Placement,
    /// The name of the package that it describes.
    pub(crate) name: Option<String>,
    /// That package's version, where a request for another one goes to a registry.
    pub(crate) version: Option<String>,
    pub(crate) dependencies: Vec<Dependency>,
    /// The packages whose versions it forces, whatever a declaration asks for.
    pub(crate) overrides: Vec<String>,
    /// Globs, from its own folder, for the folders of its workspace's members.
    pub(crate) members: Vec<String>,
    pub(crate) feeds: Vec<Feed>,
    /// The addresses in it that are fetched without encryption.
    pub(crate) insecure: Vec<Address>,
    /// Requirements files that it includes.
    pub(crate) includes: Vec<RepoPath>,
    /// What in it could not be followed.
    pub(crate) gaps: Vec<Gap>,
    /// For a declaration: whether a lockfile belongs to it.
    pub(crate) has_lock: bool,
    /// Whether it locks no declaration, and means nothing to its ecosystem's own tool. A lockfile
    /// of build plugins and a bill of materials are such files.
    pub(crate) is_standalone: bool,
    /// What the same file says of other ecosystems, until the inventory takes them in.
    pub(crate) parts: Vec<Manifest>,
    /// Whether a tool has worked out what it installs.
    pub(crate) resolved_by_tool: bool,
    /// For a declaration: the root of the workspace that it is a member of.
    pub(crate) workspace: Option<RepoPath>,
}

impl Manifest {
    pub(crate) fn new(path: RepoPath, ecosystem: Ecosystem, kind: ManifestKind) -> Self {
        Self {
            placement: Placement::of(&path),
            path,
            ecosystem,
            kind,
            name: None,
            version: None,
            dependencies: Vec::new(),
            overrides: Vec::new(),
            members: Vec::new(),
            feeds: Vec::new(),
            insecure: Vec::new(),
            includes: Vec::new(),
            gaps: Vec::new(),
            has_lock: false,
            is_standalone: false,
            parts: Vec::new(),
            resolved_by_tool: false,
            workspace: None,
        }
    }

    /// The part of this file that lists the packages of `ecosystem`.
    pub(crate) fn part(&mut self, ecosystem: Ecosystem) -> &mut Self {
        if ecosystem == self.ecosystem {
            return self;
        }
        let known = self.parts.iter().position(|part| part.ecosystem == ecosystem);
        let position = known.unwrap_or_else(|| {
            let part = Self::new(self.path.clone(), ecosystem, self.kind);
            self.parts.push(Self { is_standalone: true, ..part });
            self.parts.len() - 1
        });
        &mut self.parts[position]
    }

    /// Adds `dependency`, and returns its index.
    pub(crate) fn add(&mut self, dependency: Dependency) -> usize {
        self.dependencies.push(dependency);
        self.dependencies.len() - 1
    }

    /// Notes that a file which stands alone lists only what the project asks for by name.
    pub(crate) fn note_missing_lockfile(&mut self) {
        // The gap for unpinned packages says as much.
        if self.releases().next().is_some()
            && !self.dependencies.iter().any(Dependency::is_unpinned)
        {
            self.gaps.push(Gap::new(&self.path, NO_LOCKFILE));
        }
    }

    /// Records `url` as insecure if code is downloaded from it without encryption. It may carry a
    /// prefix such as `git+`, and text that is no URL is ignored.
    pub(crate) fn check_download_url(&mut self, url: &str, location: &Location) {
        let Some((prefix, rest)) = url.trim().split_once("://") else { return };
        let scheme = prefix.rsplit(['+', '@', ' ']).next().unwrap_or(prefix);
        if ["http", "git", "ftp", "svn"].iter().any(|plain| scheme.eq_ignore_ascii_case(plain)) {
            let url = format!("{}://{rest}", scheme.to_ascii_lowercase());
            self.insecure.push(Address { url, location: location.clone() });
        }
    }

    pub(crate) fn add_feed(&mut self, feed: Feed) {
        self.check_download_url(&feed.address.url, &feed.address.location);
        self.feeds.push(feed);
    }

    /// The registry versions that this manifest, and no lockfile of its, stands for.
    pub(crate) fn releases(&self) -> impl Iterator<Item = (&Dependency, Release)> {
        let open = self.dependencies.iter().filter(|dependency| !dependency.locked);
        open.filter(|_| self.ecosystem.is_in_osv()).filter_map(|dependency| {
            let VersionSpec::Pinned(version) = &dependency.spec else { return None };
            let (name, version) = (dependency.name.clone(), version.clone());
            Some((dependency, Release { ecosystem: self.ecosystem, name, version }))
        })
    }

    /// Whether it asks for registry packages and nothing records what they bring with them.
    pub(crate) fn lacks_lockfile(&self) -> bool {
        self.kind == ManifestKind::Declaration
            && !self.has_lock
            && self.dependencies.iter().any(Dependency::is_from_registry)
    }

    /// The packages through which `dependency` arrives, starting at a direct one.
    pub(crate) fn via(&self, dependency: &Dependency) -> Vec<String> {
        let mut names = Vec::new();
        let mut parent = dependency.parent;
        while let Some(index) = parent {
            names.push(self.dependencies[index].name.clone());
            parent = self.dependencies[index].parent;
        }
        names.reverse();
        names
    }

    /// Marks as transitive every dependency that is not known to be direct.
    pub(crate) fn mark_rest_transitive(&mut self) {
        for dependency in &mut self.dependencies {
            dependency.direct.get_or_insert(false);
        }
    }
}

impl Feed {
    /// A feed that takes the default registry's place.
    pub(crate) fn new(url: impl Into<String>, location: Location) -> Self {
        Self { address: Address { url: url.into(), location }, scope: None, extra: false }
    }
}

/// `folder` and each folder above it, ending with the root.
pub(crate) fn folders_upward(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| {
        (!folder.is_empty()).then(|| folder.rsplit_once('/').map_or("", |(parent, _)| parent))
    })
}
