//! Writing a commit's files to a folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use gix::ObjectId;
use gix::objs::Kind;
use rayon::prelude::*;
use smith_finding::{CommitId, Gap, RepoPath};

use crate::objects::Objects;
use crate::tree_diff::TreeDiff;
use crate::{Error, Files, Repository};

const MAX_EXPORT_BYTES: u64 = 16 << 30;

/// Enough files to repay a thread's setting up of its reader.
pub(crate) const BATCH: usize = 256;

impl Repository {
    /// Writes the regular files of `commit` that `keep` accepts into the empty folder `dest`.
    ///
    /// The bytes are as committed. No link is made, so no path can lead out of `dest`.
    pub fn export(
        &self,
        commit: &CommitId,
        dest: &Path,
        keep: impl Fn(&RepoPath) -> bool,
    ) -> Result<Files, Error> {
        let objects = self.objects();
        let tree = TreeDiff::whole(&objects, commit)?;
        let (wanted, mut gaps) = tree.checked_out(&keep);
        let mut bytes = 0_u64;
        for &(_, blob) in &wanted {
            bytes = bytes.saturating_add(objects.size(blob));
            if bytes > MAX_EXPORT_BYTES {
                return Err(Error::TooLarge("16 GB of files"));
            }
        }
        fs::create_dir_all(dest).map_err(Error::writing(dest))?;
        let outcomes: Vec<Option<Gap>> = (wanted.par_iter().with_min_len(BATCH))
            .map_init(
                || self.objects(),
                |objects, (path, blob)| export_file(objects, *blob, dest, path),
            )
            .collect::<Result<_, _>>()?;
        let mut paths = Vec::new();
        for ((path, _), outcome) in wanted.into_iter().zip(outcomes) {
            match outcome {
                Some(gap) => gaps.push(gap),
                None => paths.push(path),
            }
        }
        gaps.sort();
        Ok(Files { paths, links: tree.readable_links(&objects, keep), gaps })
    }
}

/// A fault of the commit's is a gap; a fault of the disk's is an error.
fn export_file(
    objects: &Objects<'_>,
    blob: ObjectId,
    dest: &Path,
    path: &RepoPath,
) -> Result<Option<Gap>, Error> {
    let bytes = match objects.read(blob, Kind::Blob) {
        Ok(bytes) => bytes,
        Err(unreadable) => return Ok(Some(Gap::unanalysed(path, unreadable))),
    };
    let target = dest.join(path.as_str());
    let Err(error) = write_new(&target, &bytes) else { return Ok(None) };
    match error.kind() {
        ErrorKind::AlreadyExists | ErrorKind::NotADirectory | ErrorKind::IsADirectory => {
            Ok(Some(Gap::new(path, "another file of the commit has the same name")))
        }
        ErrorKind::InvalidFilename => Ok(Some(Gap::new(path, "the name is too long to write"))),
        _ => Err(Error::writing(&target)(error)),
    }
}

fn write_new(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let file = match (File::create_new(target), target.parent()) {
        (Err(error), Some(folder)) if error.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(folder)?;
            File::create_new(target)
        }
        (file, _) => file,
    };
    file?.write_all(bytes)
}
