//! Reading one file as text.

use std::borrow::Cow;
use std::fs::{File, OpenOptions};
use std::io::{self, Read};
use std::path::Path;

use smith_finding::RepoPath;

use crate::ArchiveFormat;
use crate::inventory::is_media;
use crate::text::{HEAD_BYTES, decode_file, is_binary, is_source};

/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 100 * 1024 * 1024;

/// A file up to this size is read whole before its head is looked at, which saves a system call.
const SMALL_FILE_BYTES: u64 = 256 * 1024;

/// Enough for a shebang.
pub(crate) const START_BYTES: usize = 256;

/// Git LFS leaves a file of under 1,024 bytes that starts so, in place of one that was not fetched.
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/v1";
const MAX_LFS_POINTER_BYTES: usize = 1024;

/// Why a file gave no text. The messages read on from the file's name.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The tree does not list it, or it has gone since.
    #[error("no such file in the scanned tree")]
    Missing,
    /// It does not hold text.
    #[error("a binary file")]
    Binary,
    /// It is over [`MAX_FILE_BYTES`].
    #[error("larger than 100 MB")]
    TooLarge,
    /// Its content is kept elsewhere.
    #[error("a Git LFS pointer, whose content was not fetched (run `git lfs pull`)")]
    LfsPointer,
    /// The system refused.
    #[error("cannot be read: {0}")]
    Unreadable(io::Error),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing,
            _ => Self::Unreadable(error),
        }
    }
}

/// What a search for secrets can look into.
#[derive(Debug)]
pub enum Content<'b> {
    /// A text file, decoded.
    Text(Cow<'b, str>),
    /// An archive, still packed.
    Archive(&'b [u8]),
}

/// Whether an archive is read, or is a binary file like any other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Archives {
    Read,
    Skip,
}

impl Archives {
    fn include(self, bytes: &[u8]) -> bool {
        self == Self::Read && ArchiveFormat::of(bytes).is_some()
    }
}

/// Reads the regular file at `path` under `root` into `buffer`, unless its start or its size already
/// shows that there is no use for it.
pub(crate) fn read_file(
    root: &Path,
    path: &RepoPath,
    buffer: &mut Vec<u8>,
    archives: Archives,
) -> Result<(), ReadError> {
    let file = open(root, path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(ReadError::Missing);
    }
    let size = metadata.len();
    buffer.clear();
    if size > SMALL_FILE_BYTES && !is_source(path) {
        append(&file, HEAD_BYTES as u64, buffer)?;
        if is_binary(buffer) && !archives.include(buffer) {
            return Err(ReadError::Binary);
        }
    }
    if size > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge);
    }
    append(&file, size.saturating_sub(buffer.len() as u64), buffer)?;
    Ok(())
}

/// What the `bytes` of the file at `path` are.
pub(crate) fn content<'b>(
    path: &RepoPath,
    bytes: &'b [u8],
    archives: Archives,
) -> Result<Content<'b>, ReadError> {
    if is_lfs_pointer(bytes) {
        return Err(if is_media(path) { ReadError::Binary } else { ReadError::LfsPointer });
    }
    let content = match decode_file(path, bytes) {
        Some(text) => Content::Text(text),
        None if archives.include(bytes) => Content::Archive(bytes),
        None => return Err(ReadError::Binary),
    };
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge);
    }
    Ok(content)
}

fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.len() < MAX_LFS_POINTER_BYTES && bytes.starts_with(LFS_POINTER)
}

/// The SHA-256 in hexadecimal of the file that `bytes` stand for, if they are a Git LFS pointer.
pub fn lfs_object(bytes: &[u8]) -> Option<&str> {
    if !is_lfs_pointer(bytes) {
        return None;
    }
    let hash =
        str::from_utf8(bytes).ok()?.lines().find_map(|line| line.strip_prefix("oid sha256:"));
    hash.filter(|hash| hash.len() == 64 && hash.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

/// Puts the first bytes of the file at `path` under `root` in `start`.
pub(crate) fn read_start(root: &Path, path: &RepoPath, start: &mut Vec<u8>) -> io::Result<()> {
    append(&open(root, path)?, START_BYTES as u64, start)
}

/// Reads up to `bytes` more of `file` onto the end of `buffer`.
fn append(file: &File, bytes: u64, buffer: &mut Vec<u8>) -> io::Result<()> {
    buffer.reserve_exact(bytes as usize);
    file.take(bytes).read_to_end(buffer)?;
    Ok(())
}

/// Neither follows a link nor waits on a pipe, should one have replaced the file since the walk.
fn open(root: &Path, path: &RepoPath) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NOFOLLOW | libc::O_NONBLOCK,
    );
    options.read(true).open(root.join(path.as_str()))
}
