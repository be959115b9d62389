//! Trees whose files are not on disk, such as those of a commit.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Debug;

use smith_finding::RepoPath;

use crate::read::ReadError;
use crate::tree::{Excludes, SourceFile};
use crate::walk::{Listing, MAX_DEPTH, is_scan_state, too_deep_gap};

/// Where the contents of such a tree come from.
pub trait Blobs: Debug + Send + Sync {
    /// Replaces what `buffer` holds with the bytes of the file at `path`.
    fn read(&self, path: &RepoPath, buffer: &mut Vec<u8>) -> Result<(), ReadError>;

    /// The size of that file in bytes.
    fn size(&self, path: &RepoPath) -> u64;

    /// Says that all of `files` are about to be read, which is quicker done together.
    fn prepare(&self, files: &[SourceFile]);
}

/// What a walk would list of a checkout that holds just `paths`.
pub(crate) fn list(paths: Vec<RepoPath>, excludes: &Excludes) -> Listing {
    let mut listing = Listing::default();
    let mut excluded_folders = HashSet::new();
    let mut too_deep = BTreeSet::new();
    // The paths are sorted, so most are in the same folder as the one before.
    let mut checked_folder = String::new();
    'paths: for path in paths {
        if path.folder() != checked_folder {
            for (depth, (end, _)) in path.as_str().match_indices('/').enumerate() {
                let folder = &path.as_str()[..end];
                if is_scan_state(folder) {
                    continue 'paths;
                }
                if excludes.matches(folder, true) {
                    excluded_folders.insert(folder.to_owned());
                    continue 'paths;
                }
                if depth == MAX_DEPTH {
                    too_deep.insert(format!("{folder}/"));
                    continue 'paths;
                }
            }
            path.folder().clone_into(&mut checked_folder);
        }
        if excludes.matches(path.as_str(), false) {
            listing.left_out.excluded += 1;
        } else {
            listing.files.push(SourceFile { path });
        }
    }
    listing.left_out.excluded += excluded_folders.len();
    listing.gaps = too_deep.iter().map(|folder| too_deep_gap(folder)).collect();
    listing
}
