//! Finding a repository, and naming its commits.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::hashtable::HashSet;
use gix::objs::{Kind, compute_stream_hash};
use gix::progress::Discard;
use smith_finding::{CommitId, RepoPath};
use tempfile::TempDir;

use crate::Error;
use crate::names::Names;
use crate::objects::{MAX_ALLOCATION, Objects};
use crate::tree_diff::TreeDiff;

/// A git repository, or one folder of it. Every path is relative to that folder.
pub struct Repository {
    pub(crate) git: gix::ThreadSafeRepository,
    pub(crate) packs: OnceLock<Vec<gix_pack::Bundle>>,
    /// The scanned folder on disk; absent when there is no checkout.
    pub(crate) checkout: Option<PathBuf>,
    pub(crate) subfolder: Option<RepoPath>,
    pub(crate) names: Names,
    pub(crate) origin: Option<String>,
    /// The commits whose parents a shallow clone left out.
    pub(crate) shallow: HashSet,
    /// For an upload that lacks older commits: how many the scanned tip has in the user's clone.
    pub(crate) uploaded_count: Option<usize>,
    /// Holds an upload's objects for as long as they are read.
    pub(crate) _scratch: Option<TempDir>,
}

impl std::fmt::Debug for Repository {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Repository").field(&self.git.git_dir()).finish()
    }
}

/// Options under which nothing in the environment or the repository's own configuration can start
/// a program or swap one object for another. That makes it safe to open whoever owns it.
pub(crate) fn open_options(overrides: &[String]) -> gix::open::Options {
    let always = [
        format!("gitoxide.objects.allocLimit={MAX_ALLOCATION}"),
        "core.useReplaceRefs=false".to_owned(),
        "core.commitGraph=false".to_owned(),
    ];
    gix::open::Options::isolated()
        .with_trust(gix::sec::Trust::Reduced)
        .config_overrides(always.iter().chain(overrides).map(String::as_str))
}

impl Repository {
    /// The repository that `folder` is, or is a tracked part of.
    ///
    /// A damaged repository is an error and not `None`, so that it never reads as having no history.
    pub fn discover(folder: impl AsRef<Path>) -> Result<Option<Self>, Error> {
        let folder = folder.as_ref().canonicalize().map_err(Error::opening(folder.as_ref()))?;
        let dot_git = folder.join(".git");
        let is_empty = dot_git.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        if (dot_git.exists() && !is_empty) || gix::discover::is_git(&folder).is_ok() {
            return Self::open(&folder).map(Some);
        }
        let Some(root) = folder.ancestors().skip(1).find(|above| is_checkout(above)) else {
            return Ok(None);
        };
        let names = folder.components().skip(root.components().count());
        let names: Vec<_> = names.map(|name| name.as_os_str().to_string_lossy()).collect();
        let subfolder = RepoPath::new(&names.join("/")).map_err(Error::opening(&folder))?;
        let repository = Self {
            checkout: Some(folder.clone()),
            subfolder: Some(subfolder),
            ..Self::open(root)?
        };
        Ok(repository.tracks_anything()?.then_some(repository))
    }

    /// Opens the checkout or bare repository at exactly `root`.
    pub(crate) fn open(root: &Path) -> Result<Self, Error> {
        if let Some(error) = permission_error(&root.join(".git")) {
            return Err(Error::opening(root)(error));
        }
        let git = gix::open_opts(root, open_options(&[])).map_err(Error::opening(root))?;
        let origin = git.config_snapshot().string("remote.origin.url");
        let origin = origin.and_then(|url| gix::url::parse(url.as_bstr()).ok());
        let shallow = git.shallow_commits().map_err(Error::reading("the shallow file"))?;
        let mut repository = Self {
            checkout: root.join(".git").exists().then(|| root.to_owned()),
            subfolder: None,
            names: Names::read(&git)?,
            origin: origin.map(|url| without_credentials(url).to_string()),
            shallow: shallow.iter().flat_map(|commits| commits.iter().copied()).collect(),
            packs: OnceLock::new(),
            uploaded_count: None,
            _scratch: None,
            git: git.into_sync(),
        };
        repository.replace_unborn_head()?;
        Ok(repository)
    }

    fn tracks_anything(&self) -> Result<bool, Error> {
        let objects = self.objects();
        let committed = self.names.head.map(|head| objects.commit_tree(head));
        // What cannot be read may well hold the folder.
        Ok(!matches!(committed, None | Some(Ok(None))) || !self.tracked_files()?.paths.is_empty())
    }

    /// The current branch; `None` when HEAD is detached.
    pub fn branch(&self) -> Option<&str> {
        self.names.branch.as_deref()
    }

    /// The current commit, or another branch's if HEAD names none; `None` if there are no commits.
    pub fn head(&self) -> Option<CommitId> {
        self.names.head.map(commit_id)
    }

    /// Whether there are no files on disk, so that a scan needs [`Self::export`].
    pub fn is_bare(&self) -> bool {
        self.checkout.is_none()
    }

    /// The URL of the `origin` remote, without credentials.
    pub fn origin_url(&self) -> Option<&str> {
        self.origin.as_deref()
    }

    /// Where the scanned folder lies in the repository; `None` at its root.
    pub fn subfolder(&self) -> Option<&RepoPath> {
        self.subfolder.as_ref()
    }

    /// The newest commit that both `one` and `other` descend from.
    pub fn merge_base(&self, one: &CommitId, other: &CommitId) -> Result<CommitId, Error> {
        match self.search_merge_base(object_id(one)?, object_id(other)?)? {
            (Some(base), _) => Ok(commit_id(base)),
            (None, read) if read.iter().any(|id| self.shallow.contains(id)) => {
                Err(Error::ShallowMergeBase(one.clone(), other.clone()))
            }
            (None, _) => Err(Error::Unrelated(one.clone(), other.clone())),
        }
    }

    /// The merge base, and every commit that was read to find it.
    pub(crate) fn search_merge_base(
        &self,
        one: ObjectId,
        other: ObjectId,
    ) -> Result<(Option<ObjectId>, Vec<ObjectId>), Error> {
        let git = self.git.to_thread_local();
        let mut graph = git.revision_graph(None);
        let base = git.merge_base_with_graph(one, other, &mut graph);
        let base = base.map_err(Error::reading("the merge base"))?.map(gix::Id::detach);
        Ok((base, graph.detach().into_keys().collect()))
    }

    /// The text of the file at `path` in `commit`; `None` if there is none, or it is binary.
    pub fn read_text(&self, commit: &CommitId, path: &RepoPath) -> Result<Option<String>, Error> {
        let objects = self.objects();
        let failed = Error::reading(format!("`{path}` at commit {}", commit.short()));
        let Some(blob) = objects.file(object_id(commit)?, path).map_err(&failed)? else {
            return Ok(None);
        };
        let bytes = objects.read(blob, Kind::Blob).map_err(&failed)?;
        Ok(smith_source::decode_file(path, &bytes).map(Cow::into_owned))
    }

    /// The paths of the regular files in `commit`.
    pub fn paths(&self, commit: &CommitId) -> Result<Vec<RepoPath>, Error> {
        let tree = TreeDiff::whole(&self.objects(), commit)?;
        Ok(tree.files.iter().filter_map(|file| file.safe_path()).collect())
    }

    /// Whether `commit` has a file at `path`, text or not.
    pub fn has_file(&self, commit: &CommitId, path: &RepoPath) -> bool {
        object_id(commit).is_ok_and(|id| matches!(self.objects().file(id, path), Ok(Some(_))))
    }

    /// Whether `commit` has at `path` the very bytes of the file `on_disk`, which may be of any size.
    pub fn has_bytes(&self, commit: &CommitId, path: &RepoPath, on_disk: &Path) -> bool {
        let Ok(commit) = object_id(commit) else { return false };
        let Ok(Some(blob)) = self.objects().file(commit, path) else { return false };
        let Ok(mut file) = File::open(on_disk) else { return false };
        let Ok(metadata) = file.metadata() else { return false };
        let (size, never) = (metadata.len(), AtomicBool::new(false));
        compute_stream_hash(blob.kind(), Kind::Blob, &mut file, size, &mut Discard, &never)
            .is_ok_and(|hash| hash == blob)
    }

    /// A reader for one thread.
    pub(crate) fn objects(&self) -> Objects<'_> {
        Objects::new(self)
    }
}

/// A `.git` that cannot be read counts, so that opening it reports why.
fn is_checkout(folder: &Path) -> bool {
    let dot_git = folder.join(".git");
    dot_git.is_file()
        || permission_error(&dot_git).is_some()
        || gix::discover::is_git(&dot_git).is_ok()
}

/// Why `folder` is closed to this user, which gix would report as a missing file.
fn permission_error(folder: &Path) -> Option<io::Error> {
    folder.read_dir().err().filter(|error| error.kind() == ErrorKind::PermissionDenied)
}

/// `url` with no password, and with no user either unless it is the ssh account.
pub(crate) fn without_credentials(mut url: gix::Url) -> gix::Url {
    url.set_password(None);
    if url.scheme != gix::url::Scheme::Ssh {
        url.set_user(None);
    }
    url
}

pub(crate) fn commit_id(id: ObjectId) -> CommitId {
    CommitId::new(id.to_string())
}

pub(crate) fn object_id(commit: &CommitId) -> Result<ObjectId, Error> {
    commit.as_str().parse().map_err(|_| Error::UnknownName(commit.to_string()))
}
