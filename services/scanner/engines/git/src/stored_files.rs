//! The files of a commit or of the index, read straight from git's objects.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use gix::ObjectId;
use gix::objs::Kind;
use rayon::prelude::*;
use smith_cache::{Key, KeyBuilder};
use smith_finding::{CommitId, Gap, RepoPath};
use smith_source::{Blobs, ReadError, SourceFile};

use crate::export::BATCH;
use crate::objects::{Objects, ReadFailure, Unreadable};
use crate::tree_diff::TreeDiff;
use crate::{Error, Files, Repository};

/// Several engines read each file, so this much is kept in memory. The rest is unpacked each time.
const MAX_KEPT_BYTES: usize = 256 << 20;

/// The contents of the files of a commit or of the index.
#[derive(Debug)]
pub struct StoredFiles {
    repository: Arc<Repository>,
    blobs: HashMap<RepoPath, Blob>,
    /// Where Git LFS keeps contents. Only staged files are looked for there: what is committed
    /// would otherwise depend on what this clone happens to have fetched.
    large_files: Option<PathBuf>,
    key: Key,
    kept_bytes: AtomicUsize,
    has_failed: AtomicBool,
}

#[derive(Debug)]
struct Blob {
    id: ObjectId,
    kept: OnceLock<Box<[u8]>>,
}

impl Repository {
    /// The files of `commit`.
    pub fn committed_files(
        self: &Arc<Self>,
        commit: &CommitId,
    ) -> Result<(Files, StoredFiles), Error> {
        let tree = TreeDiff::whole(&self.objects(), commit)?;
        Ok(StoredFiles::of(self, &tree))
    }

    /// The files that the next commit will have.
    pub fn staged_files(self: &Arc<Self>) -> Result<(Files, StoredFiles), Error> {
        let (files, stored) = StoredFiles::of(self, &self.staged_tree()?);
        let large_files = Some(self.git.to_thread_local().common_dir().join("lfs/objects"));
        Ok((files, StoredFiles { large_files, ..stored }))
    }
}

impl StoredFiles {
    fn of(repository: &Arc<Repository>, tree: &TreeDiff) -> (Files, Self) {
        let objects = repository.objects();
        let (mut listed, mut gaps) = tree.checked_out(|_| true);
        listed.retain(|(path, id)| {
            let is_there = objects.has(*id);
            if !is_there {
                gaps.push(Gap::unanalysed(
                    path,
                    Unreadable { id: *id, failure: ReadFailure::Missing },
                ));
            }
            is_there
        });
        listed.dedup_by(|(path, _), (earlier, _)| {
            let is_repeated = path == earlier;
            if is_repeated {
                gaps.push(Gap::new(path, "another file of the commit has the same name"));
            }
            is_repeated
        });
        gaps.sort();

        let links = tree.readable_links(&objects, |_| true);
        let mut key = KeyBuilder::new("files");
        for (path, id) in &listed {
            key.add(path.as_str()).add(id.as_bytes());
        }
        for link in &links {
            key.add("link").add(link.path.as_str()).add(&link.target);
        }
        let paths = listed.iter().map(|(path, _)| path.clone()).collect();
        let blobs = listed.into_iter().map(|(path, id)| (path, Blob { id, kept: OnceLock::new() }));
        let stored = Self {
            repository: Arc::clone(repository),
            blobs: blobs.collect(),
            large_files: None,
            key: key.finish(),
            kept_bytes: AtomicUsize::new(0),
            has_failed: AtomicBool::new(false),
        };
        (Files { paths, links, gaps }, stored)
    }

    /// A hash of every name and content. `None` once a file has proved unreadable, since what is
    /// then made of these files does not follow from their contents.
    pub fn key(&self) -> Option<Key> {
        (!self.has_failed.load(Ordering::Relaxed)).then_some(self.key)
    }

    fn unpack(&self, objects: &Objects<'_>, blob: &Blob) -> Result<Vec<u8>, ReadError> {
        match objects.read(blob.id, Kind::Blob) {
            Ok(bytes) => Ok(self.large_file(&bytes).unwrap_or_else(|| bytes.to_vec())),
            Err(Unreadable { failure: ReadFailure::TooLarge, .. }) => Err(ReadError::TooLarge),
            Err(unreadable) => {
                self.has_failed.store(true, Ordering::Relaxed);
                Err(ReadError::Unreadable(io::Error::other(unreadable)))
            }
        }
    }

    /// The content that a Git LFS `pointer` stands for, if this clone has it.
    fn large_file(&self, pointer: &[u8]) -> Option<Vec<u8>> {
        let hash = smith_source::lfs_object(pointer)?;
        let path = self.large_files.as_ref()?.join(&hash[..2]).join(&hash[2..4]).join(hash);
        let metadata = path.symlink_metadata().ok()?;
        let is_readable = metadata.is_file() && metadata.len() <= smith_source::MAX_FILE_BYTES;
        is_readable.then(|| fs::read(path).ok())?
    }

    fn keep(&self, blob: &Blob, bytes: &[u8]) {
        if self.kept_bytes.fetch_add(bytes.len(), Ordering::Relaxed) + bytes.len() <= MAX_KEPT_BYTES
        {
            blob.kept.get_or_init(|| bytes.into());
        }
    }
}

impl Blobs for StoredFiles {
    fn read(&self, path: &RepoPath, buffer: &mut Vec<u8>) -> Result<(), ReadError> {
        let blob = self.blobs.get(path).ok_or(ReadError::Missing)?;
        match blob.kept.get() {
            Some(bytes) => bytes[..].clone_into(buffer),
            None => {
                *buffer = self.unpack(&self.repository.objects(), blob)?;
                self.keep(blob, buffer);
            }
        }
        Ok(())
    }

    fn size(&self, path: &RepoPath) -> u64 {
        let Some(blob) = self.blobs.get(path) else { return 0 };
        match blob.kept.get() {
            Some(bytes) => bytes.len() as u64,
            None => self.repository.objects().size(blob.id),
        }
    }

    fn prepare(&self, files: &[SourceFile]) {
        let blobs = files.par_iter().with_min_len(BATCH).map(|file| &self.blobs[&file.path]);
        blobs.for_each_init(
            || self.repository.objects(),
            |objects, blob| {
                let has_room = self.kept_bytes.load(Ordering::Relaxed) < MAX_KEPT_BYTES;
                // What cannot be read says so when it is asked for.
                if has_room
                    && blob.kept.get().is_none()
                    && let Ok(bytes) = self.unpack(objects, blob)
                {
                    self.keep(blob, &bytes);
                }
            },
        );
    }
}
