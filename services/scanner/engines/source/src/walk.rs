//! The parallel walk that decides which files belong to the tree.

use std::fmt;
use std::fs::{self, FileType};
use std::io;
use std::ops::AddAssign;
use std::path::Path;

use rayon::prelude::*;
use smith_finding::{Gap, RepoPath, counted};

use crate::ignores::{self, IgnoreStack};
use crate::tree::{Excludes, Link, SourceFile};

/// Folders nested deeper than this are a gap.
pub(crate) const MAX_DEPTH: usize = 200;

/// Folders that are left out with no ignore file, unless git tracks something in them.
const ALWAYS_IGNORED: [&str; 2] = ["node_modules", "agentsmith-output"];

/// What was left out on purpose. A folder counts once, whatever it holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LeftOut {
    /// Untracked paths that are ignored, or are installed packages.
    pub ignored: usize,
    /// Paths that the caller excluded.
    pub excluded: usize,
    /// Symbolic links.
    pub links: usize,
    /// Pipes, sockets and devices.
    pub special: usize,
    /// Files that hold no text. The walk opens nothing, so this is for a reader to fill in.
    pub binary: usize,
}

impl AddAssign for LeftOut {
    fn add_assign(&mut self, other: Self) {
        self.ignored += other.ignored;
        self.excluded += other.excluded;
        self.links += other.links;
        self.special += other.special;
        self.binary += other.binary;
    }
}

impl fmt::Display for LeftOut {
    /// A list such as `2 binary files, 1 symbolic link`; empty if nothing was left out.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [
            (self.binary, "binary file"),
            (self.ignored, "ignored path"),
            (self.excluded, "excluded path"),
            (self.links, "symbolic link"),
            (self.special, "special file"),
        ];
        let present = counts.into_iter().filter(|&(count, _)| count > 0);
        let phrases: Vec<_> = present.map(|(count, noun)| counted(count, noun)).collect();
        formatter.write_str(&phrases.join(", "))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Listing {
    pub(crate) files: Vec<SourceFile>,
    pub(crate) links: Vec<Link>,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) left_out: LeftOut,
}

impl Listing {
    fn merge(mut self, other: Self) -> Self {
        self.files.extend(other.files);
        self.links.extend(other.links);
        self.gaps.extend(other.gaps);
        self.left_out += other.left_out;
        self
    }

    fn of_gap(gap: Gap) -> Self {
        Self { gaps: vec![gap], ..Self::default() }
    }
}

struct Folder {
    /// Empty for the root, else ending in `/`.
    prefix: String,
    /// Whether it is entered only for the tracked files in it.
    ignored: bool,
}

pub(crate) struct Walk<'a> {
    pub(crate) root: &'a Path,
    /// Sorted.
    pub(crate) tracked: &'a [RepoPath],
    pub(crate) excludes: &'a Excludes,
}

impl Walk<'_> {
    pub(crate) fn run(&self) -> io::Result<Listing> {
        // A folder of which its repository tracks nothing is scanned as if it stood alone.
        let inherited = if self.tracks_under("") { ignores::inherited(self.root) } else { vec![] };
        let root = Folder { prefix: String::new(), ignored: false };
        ignores::stacked(inherited.into_iter(), None, |outer| self.list(&root, outer))
    }

    /// Lists `folder` and all below it. `outer` holds the ignore files of the folders above.
    fn list(&self, folder: &Folder, outer: Option<&IgnoreStack<'_>>) -> io::Result<Listing> {
        let on_disk = self.root.join(&folder.prefix);
        let mut listing = Listing::default();
        let entries = read_entries(&on_disk, folder, &mut listing.gaps)?;

        let is_root = folder.prefix.is_empty();
        let is_virtual_environment = !is_root && has_entry(&entries, "pyvenv.cfg");
        if is_virtual_environment && !self.tracks_under(&folder.prefix) {
            listing.left_out.ignored += 1;
            return Ok(listing);
        }
        let own = has_entry(&entries, ".gitignore")
            .then(|| IgnoreStack { own: ignores::load(&on_disk, ".gitignore"), outer })
            .filter(|own| !(is_root && self.would_hide_everything(own)));
        let ignores = own.as_ref().or(outer);
        let is_ignored = |name: &str, is_folder| {
            folder.ignored
                || ignores.is_some_and(|stack| stack.is_ignored(&on_disk.join(name), is_folder))
        };

        let mut subfolders = Vec::new();
        for (name, kind) in &entries {
            let relative = [folder.prefix.as_str(), name].concat();
            if name == ".git" || is_scan_state(&relative) {
                continue;
            }
            if self.excludes.matches(&relative, kind.is_dir()) {
                listing.left_out.excluded += 1;
            } else if kind.is_dir() {
                let ignored = ALWAYS_IGNORED.contains(&name.as_str()) || is_ignored(name, true);
                let prefix = relative + "/";
                if ignored && !self.tracks_under(&prefix) {
                    listing.left_out.ignored += 1;
                } else {
                    subfolders.push(Folder { prefix, ignored });
                }
            } else if kind.is_symlink() {
                let target = fs::read_link(on_disk.join(name)).unwrap_or_default();
                let target = target.to_string_lossy().into_owned();
                listing.links.extend(RepoPath::new(&relative).map(|path| Link { path, target }));
            } else if !kind.is_file() {
                listing.left_out.special += 1;
            } else if let Ok(path) = RepoPath::new(&relative) {
                let is_tracked = self.tracked.binary_search(&path).is_ok();
                if !is_tracked && is_ignored(name, false) {
                    listing.left_out.ignored += 1;
                } else {
                    listing.files.push(SourceFile { path });
                }
            }
        }
        let below = subfolders.par_iter().map(|subfolder| self.descend(subfolder, ignores));
        Ok(below.reduce(Listing::default, Listing::merge).merge(listing))
    }

    /// A subfolder that cannot be listed is a gap, where the root would be an error.
    fn descend(&self, folder: &Folder, ignores: Option<&IgnoreStack<'_>>) -> Listing {
        if folder.prefix.matches('/').count() > MAX_DEPTH {
            return Listing::of_gap(too_deep_gap(&folder.prefix));
        }
        self.list(folder, ignores).unwrap_or_else(|error| {
            Listing::of_gap(Gap::new(&folder.prefix, format_args!("cannot be listed: {error}")))
        })
    }

    fn tracks_under(&self, prefix: &str) -> bool {
        let first = self.tracked.partition_point(|path| path.as_str() < prefix);
        self.tracked.get(first).is_some_and(|path| path.as_str().starts_with(prefix))
    }

    /// A source archive may ship a `.gitignore` of `/*`, written for a repository that overrides it
    /// by tracking files. With nothing tracked, obeying it would scan nothing.
    fn would_hide_everything(&self, ignores: &IgnoreStack<'_>) -> bool {
        self.tracked.is_empty() && ignores.own.matched("any-name-at-all", false).is_ignore()
    }
}

/// What earlier scans wrote. Reading it would make one scan's input depend on the last.
pub(crate) fn is_scan_state(path: &str) -> bool {
    matches!(path, ".agentsmith/security" | ".agentsmith/runs")
}

pub(crate) fn too_deep_gap(folder: &str) -> Gap {
    Gap::new(folder, format_args!("over {MAX_DEPTH} folders deep"))
}

/// The name and type of each entry of `folder`. A name that is not UTF-8 goes to `gaps`.
fn read_entries(
    on_disk: &Path,
    folder: &Folder,
    gaps: &mut Vec<Gap>,
) -> io::Result<Vec<(String, FileType)>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(on_disk)? {
        let entry = entry?;
        match entry.file_name().into_string() {
            Ok(name) => entries.push((name, entry.file_type()?)),
            Err(name) => {
                let path = format!("{}{}", folder.prefix, name.display());
                gaps.push(Gap::new(path, "its name is not UTF-8"));
            }
        }
    }
    Ok(entries)
}

fn has_entry(entries: &[(String, FileType)], wanted: &str) -> bool {
    entries.iter().any(|(name, _)| name == wanted)
}
