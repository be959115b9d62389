//! The listed tree.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rayon::prelude::*;
use smith_finding::{Gap, RepoPath};

use crate::blobs::{self, Blobs};
use crate::inventory::Inventory;
use crate::read::{Archives, Content, ReadError, START_BYTES, content, read_file, read_start};
use crate::read_log::{ReadLog, Reads};
use crate::walk::{LeftOut, Listing, Walk};

/// A chain of more links than this is taken for a loop.
const MAX_LINKS: usize = 8;

/// What belongs to a tree beyond the defaults.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The files in git's index, which are scanned even where an ignore file matches them.
    pub tracked: Vec<RepoPath>,
    /// Globs in `.gitignore` syntax for paths to leave out, tracked or not.
    pub excludes: Vec<String>,
}

/// Why a tree could not be listed at all.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// The root is missing, unreadable or no folder.
    #[error("cannot list the folder `{}`", root.display())]
    Root {
        /// The folder that was asked for.
        root: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// An exclude is not a glob.
    #[error("an exclude is not in .gitignore syntax")]
    Exclude(#[from] ignore::Error),
}

/// Paths that the user asked to leave out.
#[derive(Clone, Debug)]
pub struct Excludes {
    globs: Vec<String>,
    matcher: Gitignore,
}

impl Excludes {
    /// Compiles globs in `.gitignore` syntax.
    pub fn new(globs: &[String]) -> Result<Self, OpenError> {
        let mut builder = GitignoreBuilder::new(".");
        for glob in globs {
            builder.add_line(None, glob)?;
        }
        Ok(Self { globs: globs.to_vec(), matcher: builder.build()? })
    }

    /// The globs, as they were given.
    pub fn globs(&self) -> &[String] {
        &self.globs
    }

    /// Whether the file at `path`, or a folder above it, is excluded.
    pub fn cover(&self, path: &RepoPath) -> bool {
        self.matcher.matched_path_or_any_parents(path.as_str(), false).is_ignore()
    }

    /// Whether the folder at `path`, or a folder above it, is excluded.
    pub fn cover_folder(&self, path: &RepoPath) -> bool {
        self.matcher.matched_path_or_any_parents(path.as_str(), true).is_ignore()
    }

    pub(crate) fn matches(&self, path: &str, is_folder: bool) -> bool {
        self.matcher.matched(path, is_folder).is_ignore()
    }
}

/// A regular file of the tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceFile {
    /// Where it is.
    pub path: RepoPath,
}

/// A symbolic link of the tree.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    /// Where it is.
    pub path: RepoPath,
    /// What it names, as it is written.
    pub target: String,
}

/// The files under one folder or of one commit, as they were when it was opened.
#[derive(Clone, Debug)]
pub struct Tree {
    root: PathBuf,
    listing: Arc<Listing>,
    /// Holds the files, if the folder does not.
    blobs: Option<Arc<dyn Blobs>>,
    /// Texts that are read in place of what is on disk.
    overlay: Arc<HashMap<RepoPath, String>>,
    read_log: Option<Arc<ReadLog>>,
    pub(crate) inventory: Arc<Inventory>,
}

impl Tree {
    /// Lists the files under `root`.
    pub fn open(root: impl AsRef<Path>, options: Options) -> Result<Self, OpenError> {
        let failed = |source| OpenError::Root { root: root.as_ref().to_owned(), source };
        let root = root.as_ref().canonicalize().map_err(failed)?;
        let Options { mut tracked, excludes } = options;
        tracked.sort_unstable();
        let walk = Walk { root: &root, tracked: &tracked, excludes: &Excludes::new(&excludes)? };
        let mut listing = walk.run().map_err(failed)?;
        listing.left_out.links = listing.links.len();
        listing.files.par_sort_unstable_by(|left, right| left.path.cmp(&right.path));
        listing.gaps.sort();
        listing.links.sort();
        Ok(Self::new(root, listing))
    }

    /// Lists the sorted `paths`, whose contents are in `blobs`. Nothing is read from `root`.
    pub fn of_blobs(
        root: PathBuf,
        paths: Vec<RepoPath>,
        excludes: &Excludes,
        blobs: Arc<dyn Blobs>,
    ) -> Self {
        Self { blobs: Some(blobs), ..Self::new(root, blobs::list(paths, excludes)) }
    }

    fn new(root: PathBuf, listing: Listing) -> Self {
        Self {
            root,
            listing: Arc::new(listing),
            blobs: None,
            overlay: Arc::default(),
            read_log: None,
            inventory: Arc::default(),
        }
    }

    /// A scratch copy in which some files have other `texts`. Nothing is written to disk.
    pub fn with_texts(&self, texts: HashMap<RepoPath, String>) -> Self {
        let inventory = Arc::new(self.inventory.cleared());
        Self { overlay: Arc::new(texts), inventory, ..self.clone() }
    }

    /// Runs `work` on this tree, and says which files it read as text.
    pub fn watching<T>(&self, work: impl FnOnce(&Self) -> T) -> (T, Reads) {
        let read_log = Arc::new(ReadLog::default());
        let result = work(&Self { read_log: Some(Arc::clone(&read_log)), ..self.clone() });
        (result, read_log.take())
    }

    /// Counts in what was left out when this folder was copied from the user's.
    pub fn with_left_out(mut self, left_out: LeftOut) -> Self {
        Arc::make_mut(&mut self.listing).left_out += left_out;
        self
    }

    /// Lists the `links` of the original that this folder is a copy of. No copy has any itself.
    pub fn with_links(mut self, links: Vec<Link>) -> Self {
        let listing = Arc::make_mut(&mut self.listing);
        listing.links.extend(links);
        listing.links.sort();
        // An upload may have counted them already.
        listing.left_out.links = listing.left_out.links.max(listing.links.len());
        self
    }

    /// The folder, as an absolute path with no links in it. Only a working tree has its files there.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Every file, binary ones included, sorted by path.
    pub fn files(&self) -> &[SourceFile] {
        &self.listing.files
    }

    /// Whether `path` is one of the files.
    pub fn contains(&self, path: &RepoPath) -> bool {
        self.position(path).is_some()
    }

    pub(crate) fn position(&self, path: &RepoPath) -> Option<usize> {
        self.files().binary_search_by(|file| file.path.cmp(path)).ok()
    }

    /// The positions of the files whose paths start with `prefix`.
    pub(crate) fn range_under(&self, prefix: &str) -> Range<usize> {
        let start = self.files().partition_point(|file| file.path.as_str() < prefix);
        let rest = &self.files()[start..];
        start..start + rest.partition_point(|file| file.path.as_str().starts_with(prefix))
    }

    /// What should have been listed and could not be.
    pub fn gaps(&self) -> &[Gap] {
        &self.listing.gaps
    }

    /// The symbolic links, which are not followed.
    pub fn links(&self) -> &[Link] {
        &self.listing.links
    }

    /// The one of the files that `link` leads to, if any. It is worked out from names alone, so
    /// that a copy of the tree gives the same answer.
    pub fn target(&self, link: &Link) -> Option<RepoPath> {
        let mut target = link.path.sibling(&link.target).ok()?;
        for _ in 0..MAX_LINKS {
            match self.links().binary_search_by(|other| other.path.cmp(&target)) {
                Ok(next) => target = target.sibling(&self.links()[next].target).ok()?,
                Err(_) => break,
            }
        }
        self.contains(&target).then_some(target)
    }

    /// What was left out on purpose.
    pub fn left_out(&self) -> LeftOut {
        self.listing.left_out
    }

    /// The text of a listed file.
    pub fn read_text(&self, path: &RepoPath) -> Result<String, ReadError> {
        let file = &self.files()[self.position(path).ok_or(ReadError::Missing)?];
        self.read_into(file, &mut Vec::new()).map(Cow::into_owned)
    }

    /// The text of one of [`Self::files`], held in a `buffer` that serves many reads.
    pub fn read_into<'b>(
        &self,
        file: &SourceFile,
        buffer: &'b mut Vec<u8>,
    ) -> Result<Cow<'b, str>, ReadError> {
        let text = match self.read(&file.path, buffer, Archives::Skip) {
            Ok(Content::Text(text)) => Ok(text),
            Ok(Content::Archive(_)) => Err(ReadError::Binary),
            Err(error) => Err(error),
        };
        if let Some(read_log) = &self.read_log {
            read_log.record(&file.path, text.as_deref());
        }
        text
    }

    /// The same as [`Self::read_into`], but an archive is read too.
    pub fn read_content<'b>(
        &self,
        file: &SourceFile,
        buffer: &'b mut Vec<u8>,
    ) -> Result<Content<'b>, ReadError> {
        self.read(&file.path, buffer, Archives::Read)
    }

    fn read<'b>(
        &self,
        path: &RepoPath,
        buffer: &'b mut Vec<u8>,
        archives: Archives,
    ) -> Result<Content<'b>, ReadError> {
        if let Some(text) = self.overlay.get(path) {
            return Ok(Content::Text(text.clone().into()));
        }
        match &self.blobs {
            Some(blobs) => blobs.read(path, buffer)?,
            None => read_file(&self.root, path, buffer, archives)?,
        }
        content(path, buffer, archives)
    }

    /// The first bytes of a listed file, if they are text.
    pub(crate) fn start_of(&self, path: &RepoPath) -> Option<String> {
        let mut start = Vec::new();
        match &self.blobs {
            Some(blobs) => blobs.read(path, &mut start).ok()?,
            None => read_start(&self.root, path, &mut start).ok()?,
        }
        start.truncate(START_BYTES);
        crate::decode(&start).map(Cow::into_owned)
    }

    /// The size of a listed file in bytes; 0 if it has gone.
    pub fn size(&self, path: &RepoPath) -> u64 {
        match &self.blobs {
            Some(blobs) => blobs.size(path),
            None => self.root.join(path.as_str()).symlink_metadata().map_or(0, |file| file.len()),
        }
    }

    /// Unpacks a commit's files ahead of a scan that reads them all. A folder needs nothing.
    pub fn prepare_to_read(&self) {
        if let Some(blobs) = &self.blobs {
            blobs.prepare(self.files());
        }
    }
}
