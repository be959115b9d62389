//! Reading and writing below a root folder without following links.

use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, OpenOptions};
use smith_finding::{Gap, printable};

/// The folder that holds a repository's own settings.
pub const FOLDER: &str = ".agentsmith";

/// The largest file that people write by hand.
pub(crate) const MAX_NOTE_BYTES: u64 = 1024 * 1024;

/// Why a project's files could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum ProjectError {
    /// A file or folder could not be read.
    #[error("cannot read `{}`", printable(path))]
    Read {
        /// The file or folder.
        path: String,
        /// Why.
        source: io::Error,
    },
    /// A file could not be written.
    #[error("cannot write `{}`", printable(path))]
    Write {
        /// The file.
        path: String,
        /// Why.
        source: io::Error,
    },
    /// `--context` names no folder of `.agentsmith/contexts/`.
    #[error("there is no context `{}` in {FOLDER}/contexts", printable(.0))]
    UnknownContext(String),
    /// What was to be recorded is incomplete or too large.
    #[error("{0}")]
    Refused(&'static str),
}

/// The `.agentsmith/` folder of one repository, whether or not it exists yet.
#[derive(Debug)]
pub struct ProjectFiles {
    root: Dir,
    pub(crate) name: String,
}

impl ProjectFiles {
    /// Opens the repository's `root` folder.
    pub fn open(root: impl AsRef<Path>) -> Result<Self, ProjectError> {
        let path = root.as_ref();
        let failed = |source| ProjectError::Read { path: path.display().to_string(), source };
        let real = path.canonicalize().map_err(failed)?;
        let root = Dir::open_ambient_dir(&real, cap_std::ambient_authority()).map_err(failed)?;
        Ok(Self { root, name: real.file_name().unwrap_or_default().to_string_lossy().into_owned() })
    }

    /// Whether the repository has a `.agentsmith/` folder.
    pub fn exists(&self) -> bool {
        self.folder(FOLDER, false).is_ok()
    }

    /// The lines of `.agentsmith/exclude`, which are globs in `.gitignore` syntax.
    pub fn excludes(&self, gaps: &mut Vec<Gap>) -> Vec<String> {
        let text = self.read(&format!("{FOLDER}/exclude"), MAX_NOTE_BYTES, gaps);
        let lines = text.as_deref().unwrap_or_default().lines();
        let globs = lines.filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
        globs.map(str::to_owned).collect()
    }

    /// A file's text with `\n` line ends. If it is there but cannot be read, `gaps` says why.
    pub(crate) fn read(&self, path: &str, limit: u64, gaps: &mut Vec<Gap>) -> Option<String> {
        gap_unless_missing(path, self.try_read(path, limit), gaps)
    }

    /// The sorted names in a folder; `""` is the root.
    pub(crate) fn list(&self, folder: &str, gaps: &mut Vec<Gap>) -> Vec<String> {
        gap_unless_missing(folder, self.try_list(folder), gaps).unwrap_or_default()
    }

    fn try_list(&self, folder: &str) -> io::Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in self.folder(folder, false)?.entries()? {
            names.push(entry?.file_name().to_string_lossy().into_owned());
        }
        names.sort_unstable();
        Ok(names)
    }

    /// Whether `path` is a regular file.
    pub(crate) fn is_file(&self, path: &str) -> bool {
        let metadata = self.parent(path, false).and_then(|(dir, name)| dir.symlink_metadata(name));
        metadata.is_ok_and(|metadata| metadata.is_file())
    }

    /// Writes a new file. Returns false, and changes nothing, if the name is taken.
    pub(crate) fn create(&self, path: &str, text: &str) -> Result<bool, ProjectError> {
        match self.parent(path, true).and_then(|(folder, name)| write_new(&folder, name, text)) {
            Ok(()) => Ok(true),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
            Err(source) => Err(ProjectError::Write { path: path.to_owned(), source }),
        }
    }

    /// Writes a file whole or not at all. A link of that name is replaced, not followed.
    pub(crate) fn replace(&self, path: &str, text: &str) -> Result<(), ProjectError> {
        static DRAFTS: AtomicU64 = AtomicU64::new(0);
        let draft =
            format!(".{}-{}.tmp", std::process::id(), DRAFTS.fetch_add(1, Ordering::Relaxed));
        let written = self.parent(path, true).and_then(|(folder, name)| {
            write_new(&folder, &draft, text)?;
            folder.rename(&draft, &folder, name).inspect_err(|_| drop(folder.remove_file(&draft)))
        });
        written.map_err(|source| ProjectError::Write { path: path.to_owned(), source })
    }

    pub(crate) fn remove(&self, path: &str) -> Result<(), ProjectError> {
        let removed = self.parent(path, false).and_then(|(folder, name)| folder.remove_file(name));
        removed.map_err(|source| ProjectError::Write { path: path.to_owned(), source })
    }

    pub(crate) fn try_read(&self, path: &str, limit: u64) -> io::Result<String> {
        let (folder, name) = self.parent(path, false)?;
        let mut options = OpenOptions::new();
        // Opening a pipe must not wait for a writer.
        options.read(true).follow(FollowSymlinks::No).nonblock(true);
        let file =
            folder.open_with(name, &options).map_err(|error| explain_link(&folder, name, error))?;
        if !file.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut bytes = Vec::new();
        if file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            return Err(io::Error::other(format!("it is larger than {} KiB", limit / 1024)));
        }
        let text =
            smith_source::decode(&bytes).ok_or_else(|| io::Error::other("it is not text"))?;
        Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
    }

    /// Whether `path` is a folder.
    pub(crate) fn is_folder(&self, path: &str) -> bool {
        self.folder(path, false).is_ok()
    }

    fn parent<'p>(&self, path: &'p str, create: bool) -> io::Result<(Dir, &'p str)> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        Ok((self.folder(folder, create)?, name))
    }

    /// Opens `path` one name at a time, as only a path's last name can be opened without following.
    fn folder(&self, path: &str, create: bool) -> io::Result<Dir> {
        let mut folder = self.root.try_clone()?;
        for name in path.split('/').filter(|name| !name.is_empty()) {
            if create
                && let Err(error) = folder.create_dir(name)
                && error.kind() != ErrorKind::AlreadyExists
            {
                return Err(error);
            }
            folder = folder
                .open_dir_nofollow(name)
                .map_err(|error| explain_link(&folder, name, error))?;
        }
        Ok(folder)
    }
}

fn write_new(folder: &Dir, name: &str, text: &str) -> io::Result<()> {
    let mut file = folder.open_with(name, OpenOptions::new().write(true).create_new(true))?;
    file.write_all(text.as_bytes()).inspect_err(|_| drop(folder.remove_file(name)))
}

/// Says so if `error` came of a link. The system would report a loop, or "not a directory".
fn explain_link(folder: &Dir, name: &str, error: io::Error) -> io::Error {
    match folder.symlink_metadata(name) {
        Ok(metadata) if metadata.is_symlink() => {
            io::Error::other(format!("`{name}` is a symbolic link, which is not followed"))
        }
        _ => error,
    }
}

fn gap_unless_missing<T>(path: &str, outcome: io::Result<T>, gaps: &mut Vec<Gap>) -> Option<T> {
    match outcome {
        Ok(value) => return Some(value),
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => gaps.push(Gap::new(path, error.to_string())),
    }
    None
}
