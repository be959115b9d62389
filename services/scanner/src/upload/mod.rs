//! A client's tree on its way to a server, as one gzipped tar archive. This is its format, and the
//! server's side. `crate::pack` is the client's.

#[cfg(feature = "cluster")]
mod bucket;
mod gzip;
mod unpack;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use smith_finding::RepoPath;
use smith_source::{LeftOut, Link};
use tonic::Status;

#[cfg(feature = "cluster")]
pub use bucket::{Bucket, BucketError};
pub(crate) use gzip::Gzip;
pub(crate) use unpack::{Received, take_in};

use crate::host::Host;

/// The files of a working tree.
pub(crate) const TREE: &str = "tree";
/// The paths in the tree that are scanned even if an ignore file matches them.
pub(crate) const TRACKED: &str = "tracked";
/// The paths in the tree that are in a submodule, and are as its recorded commit has them.
pub(crate) const UNEDITED_IN_SUBMODULES: &str = "unedited-in-submodules";
/// The path and the target of each symbolic link, none of which is in the tree.
pub(crate) const LINKS: &str = "links";
/// The packed commits.
pub(crate) const HISTORY: &str = "git";
/// A folder or zip of OSV records.
pub(crate) const ADVISORIES: &str = "advisories";

fn uploads(host: &Host) -> PathBuf {
    host.state_dir.join("uploads")
}

/// Where the upload `id` was unpacked.
pub(crate) fn folder(host: &Host, id: &str) -> Result<PathBuf, Status> {
    let folder = is_id(id).then(|| uploads(host).join(id)).filter(|folder| folder.is_dir());
    folder.ok_or_else(no_such_upload)
}

fn is_id(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn no_such_upload() -> Status {
    Status::not_found("there is no such upload: an upload serves one scan")
}

/// The paths that the upload in `folder` lists as tracked.
pub(crate) fn tracked(folder: &Path) -> Vec<RepoPath> {
    listed_paths(&folder.join(TRACKED))
}

/// The files of submodules that the upload in `folder` lists as unedited.
pub(crate) fn unedited_in_submodules(folder: &Path) -> HashSet<RepoPath> {
    listed_paths(&folder.join(UNEDITED_IN_SUBMODULES)).into_iter().collect()
}

fn listed_paths(file: &Path) -> Vec<RepoPath> {
    let list = std::fs::read_to_string(file).unwrap_or_default();
    list.split_terminator('\0').filter_map(|path| RepoPath::new(path).ok()).collect()
}

/// The symbolic links that the upload in `folder` lists.
pub(crate) fn links(folder: &Path) -> Vec<Link> {
    let list = std::fs::read_to_string(folder.join(LINKS)).unwrap_or_default();
    let fields: Vec<&str> = list.split_terminator('\0').collect();
    let links = fields.as_chunks().0.iter().filter_map(|&[path, target]| {
        Some(Link { path: RepoPath::new(path).ok()?, target: target.to_owned() })
    });
    links.collect()
}

/// What a client says that it left out.
pub(crate) fn left_out(counts: smith_proto::LeftOut) -> LeftOut {
    let smith_proto::LeftOut { ignored, excluded, links, special } = counts;
    let [ignored, excluded, links, special] =
        [ignored, excluded, links, special].map(|count| count as usize);
    LeftOut { ignored, excluded, links, special, binary: 0 }
}
