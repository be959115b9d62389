//! The server's side: an archive that is trusted in nothing.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use flate2::bufread::GzDecoder;
use futures::{Stream, TryStreamExt};
use smith_finding::RepoPath;
use smith_kit::{OrStatus, blocking};
use smith_proto::UploadRequest;
use tar::EntryType;
use tempfile::TempDir;
use tokio::io::AsyncWriteExt;
use tonic::{Code, Status};

use crate::host::Host;
use crate::scratch;

/// Source shrinks to about a fifth; an archive that grows more than this is refused.
const MAX_EXPANSION: u64 = 8;
const MAX_ENTRIES: usize = 2_000_000;
const MAX_NAME_BYTES: u64 = 8192;

/// An upload that has proved sound.
pub(crate) struct Received {
    /// Its files, which are removed unless they are kept.
    pub(crate) folder: TempDir,
    /// The archive as it came.
    #[cfg_attr(not(feature = "cluster"), expect(dead_code, reason = "only a bucket stores it"))]
    pub(crate) archive: File,
}

impl Received {
    pub(crate) fn id(&self) -> String {
        self.folder.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// Unpacks an upload into a folder of its own.
pub(crate) async fn take_in(
    host: &Host,
    mut pieces: impl Stream<Item = Result<UploadRequest, Status>> + Unpin,
) -> Result<Received, Status> {
    let limit_mb = host.config.server.max_upload_mb;
    let limit = u64::from(limit_mb) * 1024 * 1024;
    let folder = scratch::folder(&super::uploads(host))?;
    let archive = tempfile::tempfile_in(folder.path()).or_status(Code::Internal)?;
    let (mut archive, mut received) = (tokio::fs::File::from_std(archive), 0);
    while let Some(UploadRequest { data }) = pieces.try_next().await? {
        received += data.len() as u64;
        if received > limit {
            return Err(Status::resource_exhausted(format!(
                "the upload is larger than the server's `server.max_upload_mb` of {limit_mb}: \
                 raise that, or send less with --exclude or --history-depth"
            )));
        }
        archive.write_all(&data).await.or_status(Code::Internal)?;
    }
    archive.flush().await.or_status(Code::Internal)?;
    let mut archive = archive.into_std().await;
    blocking(move || {
        let unpacked =
            archive.rewind().and_then(|()| unpack(&archive, folder.path(), limit * MAX_EXPANSION));
        unpacked.map_err(|error| {
            Status::invalid_argument(format!("cannot unpack the upload: {error}"))
        })?;
        Ok(Received { folder, archive })
    })
    .await
}

/// Writes only folders and regular files, under relative names, so nothing can lead out of `dest`.
///
/// Entries are read raw, since the library would hold a long name of any size in memory.
fn unpack(compressed: impl Read, dest: &Path, limit: u64) -> io::Result<()> {
    let mut archive = tar::Archive::new(GzDecoder::new(BufReader::new(compressed)));
    let (mut bytes, mut long_name) = (0_u64, None);
    for (count, entry) in archive.entries()?.raw(true).enumerate() {
        let mut entry = entry?;
        bytes = bytes.saturating_add(entry.size());
        if bytes > limit || count >= MAX_ENTRIES {
            return Err(refused("it unpacks to more than the server takes"));
        }
        let kind = entry.header().entry_type();
        if kind == EntryType::GNULongName {
            long_name = Some(io::read_to_string(entry.take(MAX_NAME_BYTES))?);
            continue;
        }
        let name =
            long_name.take().unwrap_or_else(|| String::from_utf8_lossy(&entry.path_bytes()).into());
        let name = RepoPath::new(name.trim_end_matches('\0')).map_err(io::Error::other)?;
        match kind {
            EntryType::Directory => fs::create_dir_all(dest.join(name.as_str()))?,
            EntryType::Regular => {
                fs::create_dir_all(dest.join(name.folder()))?;
                io::copy(&mut entry, &mut File::create(dest.join(name.as_str()))?)?;
            }
            _ => return Err(refused("it may hold only folders and regular files, in GNU format")),
        }
    }
    // Reading to the end checks the checksum, so that a cut archive is not taken for a small one.
    io::copy(&mut archive.into_inner().take(MAX_NAME_BYTES * 8), &mut io::sink()).map(drop)
}

fn refused(reason: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, reason)
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::write::GzEncoder;

    use super::*;

    fn archive(name: &str, kind: EntryType, content: &[u8]) -> Vec<u8> {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(kind);
        header.set_size(content.len() as u64);
        header.set_cksum();
        let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
        builder.append(&header, content).unwrap();
        builder.into_inner().unwrap().finish().unwrap()
    }

    fn is_taken(archive: &[u8]) -> bool {
        let parent = tempfile::tempdir().unwrap();
        let outcome = unpack(archive, &parent.path().join("upload"), 1000);
        assert!(!parent.path().join("outside").exists());
        outcome.is_ok()
    }

    #[test]
    fn only_whole_small_archives_of_plain_files_inside_the_folder_are_taken() {
        let plain = archive("tree/a.py", EntryType::Regular, b"pass");
        assert!(is_taken(&plain));
        assert!(!is_taken(&plain[..plain.len() - 4]));
        assert!(!is_taken(&archive("../outside", EntryType::Regular, b"x")));
        assert!(!is_taken(&archive("tree/link", EntryType::Symlink, b"")));
        assert!(!is_taken(&archive("tree/bomb", EntryType::Regular, &[0; 1001])));
    }
}
