//! The files of a tree that none of its parents has in the same place.

use std::cmp::Ordering;

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::objs::tree::EntryRef;
use gix::objs::{Kind, TreeRefIter};
use smith_finding::{CommitId, Gap, RepoPath};
use smith_source::Link;

use crate::Error;
use crate::index::submodule_gap;
use crate::objects::{Objects, Unreadable};
use crate::repository::object_id;

/// A few small trees that name each other many times can unfold into billions of paths.
const MAX_PATHS: usize = 2_000_000;
const MAX_PATH_BYTES: usize = 256 << 20;

/// A regular file with content that is new at its path.
#[derive(Debug)]
pub(crate) struct Change {
    /// With U+FFFD for bytes that are not UTF-8. In a hostile tree it may hold `..`.
    pub(crate) path: String,
    pub(crate) blob: ObjectId,
    /// What the parents have at that path.
    pub(crate) before: Vec<ObjectId>,
}

#[derive(Debug, Default)]
pub(crate) struct TreeDiff {
    pub(crate) files: Vec<Change>,
    /// Symbolic links, whose content is their target.
    pub(crate) links: Vec<Change>,
    pub(crate) submodules: Vec<String>,
    /// Folders that could not be listed, by path.
    pub(crate) unreadable: Vec<(String, Unreadable)>,
    /// Whether a parent's folder could not be read, so that `files` may hold old ones.
    pub(crate) lacks_a_parent: bool,
}

struct Folder {
    /// Empty, or ending in `/`.
    path: String,
    tree: ObjectId,
    before: Vec<ObjectId>,
}

impl TreeDiff {
    /// Every file of `commit`.
    pub(crate) fn whole(objects: &Objects<'_>, commit: &CommitId) -> Result<Self, Error> {
        let tree = objects.commit_tree(object_id(commit)?);
        match tree.map_err(Error::reading(format!("commit {}", commit.short())))? {
            Some(tree) => Self::between(objects, tree, &[]),
            None => Ok(Self::default()),
        }
    }

    /// Compares `tree` with all of `parents` at once, as `git diff -c` does for a merge.
    ///
    /// An entry is passed over only on finding an equal one in a parent. So a parent that cannot be
    /// read, or a tree that is out of order, adds to the result and hides nothing.
    pub(crate) fn between(
        objects: &Objects<'_>,
        tree: ObjectId,
        parents: &[ObjectId],
    ) -> Result<Self, Error> {
        let mut diff = Self::default();
        let mut pending = Vec::new();
        if !parents.contains(&tree) {
            pending.push(Folder { path: String::new(), tree, before: parents.to_vec() });
        }
        let (mut paths, mut path_bytes) = (0, 0);
        while let Some(folder) = pending.pop() {
            let bytes = match objects.read(folder.tree, Kind::Tree) {
                Ok(bytes) => bytes,
                Err(unreadable) => {
                    diff.unreadable.push((folder.path, unreadable));
                    continue;
                }
            };
            let parents: Vec<_> =
                folder.before.iter().flat_map(|&tree| objects.read(tree, Kind::Tree)).collect();
            let mut parents: Vec<_> = (parents.iter())
                .map(|bytes| TreeRefIter::from_bytes(bytes, objects.hash()))
                .map(|entries| entries.map_while(Result::ok).peekable())
                .collect();
            diff.lacks_a_parent |= parents.len() < folder.before.len();
            let mut before = Vec::new();
            for entry in TreeRefIter::from_bytes(&bytes, objects.hash()) {
                let Ok(entry) = entry else {
                    diff.unreadable.push((folder.path, Unreadable::damaged(folder.tree)));
                    break;
                };
                paths += 1;
                before.clear();
                before.extend(parents.iter_mut().filter_map(|parent| counterpart(parent, &entry)));
                let id = entry.oid.to_owned();
                if before.contains(&id) {
                    continue;
                }
                let mut path = [&folder.path, &*entry.filename.to_str_lossy()].concat();
                path_bytes += path.len();
                if paths > MAX_PATHS || path_bytes > MAX_PATH_BYTES {
                    return Err(Error::TooLarge("2,000,000 paths or 256 MB of path names"));
                }
                if entry.mode.is_tree() {
                    path.push('/');
                    pending.push(Folder { path, tree: id, before: before.clone() });
                } else if entry.mode.is_commit() {
                    diff.submodules.push(path);
                } else if entry.mode.is_link() {
                    diff.links.push(Change { path, blob: id, before: before.clone() });
                } else {
                    diff.files.push(Change { path, blob: id, before: before.clone() });
                }
            }
        }
        Ok(diff)
    }

    /// The regular files that a checkout would have and `keep` accepts, in order of path, and a gap for
    /// each thing that it could not have.
    pub(crate) fn checked_out(
        &self,
        keep: impl Fn(&RepoPath) -> bool,
    ) -> (Vec<(RepoPath, ObjectId)>, Vec<Gap>) {
        let mut gaps: Vec<Gap> = self.gaps().collect();
        for submodule in &self.submodules {
            if RepoPath::new(submodule).is_ok_and(|path| keep(&path)) {
                gaps.push(submodule_gap(submodule));
            }
        }
        let mut files = Vec::new();
        for file in &self.files {
            match file.safe_path() {
                Some(path) if keep(&path) => files.push((path, file.blob)),
                Some(_) => {}
                None => gaps.push(Gap::new(&file.path, "git would not check out such a name")),
            }
        }
        files.sort();
        (files, gaps)
    }

    /// The symbolic links that `keep` accepts.
    pub(crate) fn readable_links(
        &self,
        objects: &Objects<'_>,
        keep: impl Fn(&RepoPath) -> bool,
    ) -> Vec<Link> {
        let mut links = Vec::new();
        for link in &self.links {
            let Some(path) = link.safe_path().filter(&keep) else { continue };
            // A target that cannot be read leads nowhere.
            let target = objects.read(link.blob, Kind::Blob).unwrap_or_default();
            links.push(Link { path, target: String::from_utf8_lossy(&target).into_owned() });
        }
        links
    }

    /// The folders that could not be listed.
    pub(crate) fn gaps(&self) -> impl Iterator<Item = Gap> {
        self.unreadable.iter().map(|(path, unreadable)| unreadable.gap(format!("./{path}")))
    }
}

impl Change {
    /// The path, unless it has a name that git would refuse to check out.
    pub(crate) fn safe_path(&self) -> Option<RepoPath> {
        let options = gix::validate::path::component::Options {
            protect_windows: cfg!(windows),
            protect_hfs: true,
            protect_ntfs: cfg!(windows),
        };
        for name in self.path.split('/') {
            gix::validate::path::component(name.into(), None, options).ok()?;
        }
        RepoPath::new(&self.path).ok()
    }
}

/// Advances `parent` to `entry`'s name, and gives its object there if it is of the same kind.
fn counterpart<'a>(
    parent: &mut std::iter::Peekable<impl Iterator<Item = EntryRef<'a>>>,
    entry: &EntryRef<'_>,
) -> Option<ObjectId> {
    loop {
        match parent.peek()?.cmp(entry) {
            Ordering::Less => drop(parent.next()),
            Ordering::Greater => return None,
            Ordering::Equal => {
                let old = parent.next()?;
                let same_kind =
                    old.mode == entry.mode || old.mode.is_blob() && entry.mode.is_blob();
                return same_kind.then(|| old.oid.to_owned());
            }
        }
    }
}
