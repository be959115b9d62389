//! Reading commits, trees and blobs on one thread.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use gix::ObjectId;
use gix::objs::tree::EntryMode;
use gix::objs::{
    CommitRefIter, Find, FindHeader, Kind, TagRefIter, TreeRefIter, commit::ref_iter::Token,
};
use smith_finding::{Gap, RepoPath};

use crate::Repository;
use crate::object_cache::{Location, Object};
use crate::unpack::{Unpacker, open_packs};

/// The most memory that unpacking one object may take.
pub(crate) const MAX_ALLOCATION: usize = 512 << 20;

/// The start of a commit that holds its tree, two parents and the word after them, with SHA-1 ids.
const PARENTS_BYTES: usize = 150;

/// Enough of a blob to tell an image, and to hold the header of a tar file.
const BINARY_HEAD_BYTES: usize = 512;

/// Tags of tags are followed this far.
const MAX_TAG_CHAIN: usize = 100;

/// An object that could not be read.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("object {id} {failure}")]
pub(crate) struct Unreadable {
    pub(crate) id: ObjectId,
    pub(crate) failure: ReadFailure,
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum ReadFailure {
    #[error("is missing from this clone")]
    Missing,
    #[error("is damaged")]
    Damaged,
    #[error("is too large to read")]
    TooLarge,
}

impl Unreadable {
    pub(crate) fn gap(self, subject: impl fmt::Display) -> Gap {
        Gap::new(subject, self)
    }

    pub(crate) fn damaged(id: ObjectId) -> Self {
        Self { id, failure: ReadFailure::Damaged }
    }
}

/// What the scan needs of a commit.
#[derive(Clone, Debug)]
pub(crate) struct CommitHeader {
    pub(crate) id: ObjectId,
    pub(crate) root: ObjectId,
    pub(crate) parents: Vec<ObjectId>,
    /// Whether it has parents that a shallow clone left out. `parents` is then empty.
    pub(crate) is_shallow: bool,
    /// Seconds since the epoch.
    pub(crate) authored: i64,
    /// Seconds since the epoch.
    pub(crate) committed: i64,
}

/// What a reference leads to.
pub(crate) struct Peeled {
    /// The annotated tags on the way.
    pub(crate) tags: Vec<ObjectId>,
    pub(crate) target: ObjectId,
    /// An object that cannot be read is taken for a commit, which the walk then reports.
    pub(crate) kind: Kind,
}

/// One thread's reader. Packed objects go through the [`Unpacker`], and the rest through gix.
pub(crate) struct Objects<'a> {
    repository: &'a Repository,
    store: gix::odb::Handle,
    unpacker: RefCell<Unpacker<'a>>,
}

impl<'a> Objects<'a> {
    pub(crate) fn new(repository: &'a Repository) -> Self {
        let store = &repository.git.objects;
        let packs = repository.packs.get_or_init(|| open_packs(store));
        Self { repository, store: store.to_cache(), unpacker: RefCell::new(Unpacker::new(packs)) }
    }

    pub(crate) fn hash(&self) -> gix::hash::Kind {
        self.repository.git.objects.object_hash()
    }

    pub(crate) fn read(&self, id: ObjectId, kind: Kind) -> Result<Rc<Vec<u8>>, Unreadable> {
        let mut unpacker = self.unpacker.borrow_mut();
        let object = match unpacker.unpack(id).or_else(|| unpacker.cache.get(Location::Loose(id))) {
            Some(object) => object,
            None => {
                let object = self.find(id).map_err(|failure| Unreadable { id, failure })?;
                unpacker.cache.insert(Location::Loose(id), object.clone());
                object
            }
        };
        if object.kind == kind { Ok(object.bytes) } else { Err(Unreadable::damaged(id)) }
    }

    fn find(&self, id: ObjectId) -> Result<Object, ReadFailure> {
        let mut bytes = Vec::new();
        let kind = match self.store.try_find(&id, &mut bytes) {
            Ok(Some(found)) => found.kind,
            // Git knows the empty tree without storing it.
            Ok(None) if id.is_empty_tree() => Kind::Tree,
            Ok(None) => return Err(ReadFailure::Missing),
            Err(error) if error.is_resource_exhausted() => return Err(ReadFailure::TooLarge),
            Err(_) => return Err(ReadFailure::Damaged),
        };
        Ok(Object { kind, bytes: Rc::new(bytes) })
    }

    /// Whether the start of a blob shows it to be neither text nor an archive, so that the rest
    /// need not be read.
    pub(crate) fn starts_as_binary(&self, id: ObjectId) -> bool {
        let head = self.unpacker.borrow_mut().head(id, BINARY_HEAD_BYTES, 4 * BINARY_HEAD_BYTES);
        // More bytes can outweigh a few zeros, but not a control character beside a pair of them.
        head.is_some_and(|head| {
            head.as_chunks().0.contains(&[0, 0])
                && head.iter().any(|byte| matches!(byte, 1..=8))
                && smith_source::is_binary(&head)
                && smith_source::ArchiveFormat::of(&head).is_none()
        })
    }

    /// Lets the cache go early, since what is read next has little to do with what is in it.
    pub(crate) fn expect_unrelated_objects(&self) {
        self.unpacker.borrow_mut().cache.start_generation();
    }

    /// Whether this clone has the object.
    pub(crate) fn has(&self, id: ObjectId) -> bool {
        gix::objs::Exists::exists(&self.store, &id)
    }

    /// An object's size without unpacking it; 0 if it cannot be read.
    pub(crate) fn size(&self, id: ObjectId) -> u64 {
        self.store.try_header(&id).ok().flatten().map_or(0, |header| header.size)
    }

    pub(crate) fn commit(&self, id: ObjectId) -> Result<CommitHeader, Unreadable> {
        let bytes = self.read(id, Kind::Commit)?;
        let mut header = CommitHeader {
            id,
            root: id,
            parents: vec![],
            is_shallow: false,
            authored: 0,
            committed: 0,
        };
        // Old tools wrote signatures that do not parse. Such a commit is still scanned, undated.
        for token in CommitRefIter::from_bytes(&bytes, self.hash()).map_while(Result::ok) {
            match token {
                Token::Tree { id } => header.root = id,
                Token::Parent { id } => header.parents.push(id),
                Token::Author { signature } => header.authored = signature.seconds(),
                Token::Committer { signature } => {
                    header.committed = signature.seconds();
                    break;
                }
                _ => break,
            }
        }
        if self.repository.shallow.contains(&id) {
            header.is_shallow = !std::mem::take(&mut header.parents).is_empty();
        }
        if header.root == id { Err(Unreadable::damaged(id)) } else { Ok(header) }
    }

    /// The parents of a commit, for which it is mostly enough to unpack its start.
    pub(crate) fn parents(&self, id: ObjectId) -> Option<Vec<ObjectId>> {
        let head = self.unpacker.borrow_mut().head(id, PARENTS_BYTES, PARENTS_BYTES);
        let head = head.filter(|_| !self.repository.shallow.contains(&id)).unwrap_or_default();
        let mut parents = Vec::new();
        for line in head.split(|&byte| byte == b'\n').skip(1) {
            if line.starts_with(b"author") {
                return Some(parents);
            }
            match line.strip_prefix(b"parent ").map(ObjectId::from_hex) {
                Some(Ok(parent)) => parents.push(parent),
                _ => break,
            }
        }
        self.commit(id).ok().map(|commit| commit.parents)
    }

    /// Follows `id` through any annotated tags.
    pub(crate) fn peel(&self, id: ObjectId) -> Peeled {
        let mut peeled = Peeled { tags: Vec::new(), target: id, kind: Kind::Commit };
        while peeled.tags.len() < MAX_TAG_CHAIN {
            match self.store.try_header(&peeled.target).ok().flatten().map(|header| header.kind) {
                Some(Kind::Tag) => {}
                kind => return Peeled { kind: kind.unwrap_or(Kind::Commit), ..peeled },
            }
            let Ok(tag) = self.read(peeled.target, Kind::Tag) else { break };
            let Ok(target) = TagRefIter::from_bytes(&tag, self.hash()).target_id() else { break };
            peeled.tags.push(std::mem::replace(&mut peeled.target, target));
        }
        peeled
    }

    /// The scanned folder's tree in `commit`; `None` if the commit has no such folder.
    pub(crate) fn commit_tree(&self, commit: ObjectId) -> Result<Option<ObjectId>, Unreadable> {
        let root = self.commit(commit)?.root;
        self.scanned_tree(root, |_| {})
    }

    /// The scanned folder's tree below `root`. `passing` sees each tree on the way to it.
    pub(crate) fn scanned_tree(
        &self,
        root: ObjectId,
        mut passing: impl FnMut(ObjectId),
    ) -> Result<Option<ObjectId>, Unreadable> {
        let mut tree = root;
        for name in self.repository.subfolder.iter().flat_map(|path| path.as_str().split('/')) {
            passing(tree);
            match self.child(tree, name, EntryMode::is_tree)? {
                Some(child) => tree = child,
                None => return Ok(None),
            }
        }
        Ok(Some(tree))
    }

    /// The regular file at `path` in `commit`.
    pub(crate) fn file(
        &self,
        commit: ObjectId,
        path: &RepoPath,
    ) -> Result<Option<ObjectId>, Unreadable> {
        self.entry(commit, path.as_str(), EntryMode::is_blob)
    }

    /// What `commit` has at `path`, if it `is_of_kind`.
    pub(crate) fn entry(
        &self,
        commit: ObjectId,
        path: &str,
        is_of_kind: fn(&EntryMode) -> bool,
    ) -> Result<Option<ObjectId>, Unreadable> {
        let mut found = self.commit_tree(commit)?;
        let mut names = path.split('/').peekable();
        while let (Some(tree), Some(name)) = (found, names.next()) {
            let is_wanted = if names.peek().is_some() { EntryMode::is_tree } else { is_of_kind };
            found = self.child(tree, name, is_wanted)?;
        }
        Ok(found)
    }

    fn child(
        &self,
        tree: ObjectId,
        name: &str,
        is_wanted: fn(&EntryMode) -> bool,
    ) -> Result<Option<ObjectId>, Unreadable> {
        let bytes = self.read(tree, Kind::Tree)?;
        for entry in TreeRefIter::from_bytes(&bytes, self.hash()) {
            let entry = entry.map_err(|_| Unreadable::damaged(tree))?;
            if entry.filename == name && is_wanted(&entry.mode) {
                return Ok(Some(entry.oid.to_owned()));
            }
        }
        Ok(None)
    }
}
