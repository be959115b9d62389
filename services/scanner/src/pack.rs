//! The client's side of an upload: packing what a scan will read.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;
use std::thread;

use rayon::prelude::*;
use smith_finding::{Check, Gap, RepoPath};
use smith_git::{Depth, Repository};
use smith_project::FOLDER;
use smith_proto::{ScanRequest, UploadedSource, to_wire};
use smith_source::{Content, LeftOut, OpenError, ReadError, Tree};
use tempfile::TempDir;

use crate::files::{Files, StagedError};
use crate::secrets::depth_of;
use crate::source::{MissingFolder, OpenedSource};
use crate::submodules::Submodules;
use crate::upload::{ADVISORIES, Gzip, HISTORY, LINKS, TRACKED, TREE, UNEDITED_IN_SUBMODULES};

/// Stands in for a binary file other than an archive, of which a scan learns only that it is one.
const BINARY: &[u8] = &[0; 4];

/// Why an upload could not be packed.
#[derive(Debug, thiserror::Error)]
pub enum PackError {
    /// The folder is not there.
    #[error(transparent)]
    Folder(#[from] MissingFolder),
    /// What it has staged could not be read.
    #[error(transparent)]
    Staged(#[from] StagedError),
    /// Its files could not be listed.
    #[error(transparent)]
    Tree(#[from] OpenError),
    /// Its history could not be packed.
    #[error(transparent)]
    History(#[from] smith_git::Error),
    /// The archive could not be written.
    #[error("cannot pack the upload")]
    Archive(#[from] io::Error),
}

/// An archive for `Orchestrator.Upload`, in a temporary file.
pub struct Upload(tar::Builder<BufWriter<Gzip<File>>>);

impl Upload {
    fn new() -> io::Result<Self> {
        let compressed = Gzip::new(tempfile::tempfile()?);
        Ok(Self(tar::Builder::new(BufWriter::with_capacity(256 * 1024, compressed))))
    }

    /// Packs a folder or zip of OSV records.
    pub fn of_advisories(path: &Path) -> Result<File, PackError> {
        let mut upload = Self::new()?;
        if path.is_dir() {
            upload.add_folder(path, Path::new(ADVISORIES))?;
        } else {
            upload.0.append_path_with_name(path, ADVISORIES)?;
        }
        Ok(upload.finish()?)
    }

    /// Packs the files and commits of `folder` that `request` will scan. The source that comes back
    /// lacks only the id that the server gives the upload.
    pub fn of_source(
        folder: &Path,
        request: &ScanRequest,
    ) -> Result<(File, UploadedSource), PackError> {
        let mut opened = OpenedSource::local(folder)?;
        if request.staged {
            opened.take_staged()?;
        }
        let OpenedSource { name, repository, working_tree, .. } = opened;
        let mut source = UploadedSource { repository: name, ..UploadedSource::default() };
        let repository = repository.unwrap_or_else(|reason| {
            source.unreadable_history = reason;
            None
        });
        let repository = repository
            .filter(|repository| repository.head().is_some() || request.branch().is_some());
        if let Some(subfolder) = repository.as_ref().and_then(|repository| repository.subfolder()) {
            source.subfolder = subfolder.to_string();
        }

        let mut upload = Self::new()?;
        // The commits are packed while the files are compressed.
        let history = thread::scope(|scope| {
            let packing = repository
                .as_deref()
                .map(|repository| scope.spawn(move || pack_history(repository, request)));
            if let Some(working_tree) = working_tree.filter(|_| request.branch().is_none()) {
                let excludes = [&request.excludes[..], &request.own_files].concat();
                let own_paths = working_tree.tracked.paths.iter().cloned().collect();
                let files = working_tree.list(&excludes)?;
                upload.add_tree(&files, &mut source)?;
                if let Some(repository) = &repository {
                    upload.add_unedited_in_submodules(repository, &files.tree, &own_paths)?;
                }
            }
            packing.map(|packing| packing.join().expect("packing does not panic")).transpose()
        })?;
        if let Some(history) = history {
            upload.add_history(history.path())?;
        }
        Ok((upload.finish()?, source))
    }

    /// Adds the files, and says in `source` which it did not.
    fn add_tree(&mut self, files: &Files, source: &mut UploadedSource) -> Result<(), PackError> {
        let (tree, mut gaps) = (&files.tree, files.gaps.clone());
        tree.prepare_to_read();
        gaps.extend_from_slice(tree.gaps());
        self.0.append_dir(TREE, tree.root())?;
        let (mut buffer, mut tracked) = (Vec::new(), String::new());
        for file in tree.files() {
            let name = Path::new(TREE).join(file.path.as_str());
            match tree.read_content(file, &mut buffer) {
                Ok(Content::Text(text)) => self.add_file(&name, text.as_bytes())?,
                Ok(Content::Archive(bytes)) => self.add_file(&name, bytes)?,
                Err(ReadError::Binary) => self.add_file(&name, BINARY)?,
                Err(ReadError::LfsPointer) => self.add_file(&name, &buffer)?,
                Err(error) => gaps.push(Gap::unanalysed(&file.path, error)),
            }
            tracked.extend([file.path.as_str(), "\0"]);
        }
        self.add_file(Path::new(TRACKED), tracked.as_bytes())?;
        let links = tree.links().iter().map(|link| format!("{}\0{}\0", link.path, link.target));
        self.add_file(Path::new(LINKS), links.collect::<String>().as_bytes())?;
        // The project's own files count even where they are ignored, and so not listed.
        let project = tree.root().join(FOLDER);
        if project.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
            self.add_folder(&project, &Path::new(TREE).join(FOLDER))?;
        }
        let LeftOut { ignored, excluded, links, special, .. } = tree.left_out();
        let [ignored, excluded, links, special] =
            [ignored, excluded, links, special].map(|count| count as u32);
        source.left_out = Some(smith_proto::LeftOut { ignored, excluded, links, special });
        source.gaps = to_wire(gaps);
        Ok(())
    }

    /// Names the files of submodules that nobody has edited, which a server has no commits to tell by.
    /// `own_paths` are in the repository's own index, and so in no submodule.
    fn add_unedited_in_submodules(
        &mut self,
        repository: &Repository,
        tree: &Tree,
        own_paths: &HashSet<RepoPath>,
    ) -> io::Result<()> {
        let Some(head) = repository.head() else { return Ok(()) };
        let submodules = Submodules::default();
        let list: String = (tree.files().par_iter().map(|file| &file.path))
            .filter(|path| !own_paths.contains(*path))
            .filter(|path| submodules.is_unedited(repository, &head, tree, path))
            .map(|path| [path.as_str(), "\0"].concat())
            .collect();
        self.add_file(Path::new(UNEDITED_IN_SUBMODULES), list.as_bytes())
    }

    /// It must be added last, since nothing after it is compressed.
    fn add_history(&mut self, packed: &Path) -> io::Result<()> {
        let buffered = self.0.get_mut();
        buffered.flush()?;
        buffered.get_mut().stop_compressing()?;
        self.add_folder(packed, Path::new(HISTORY))
    }

    fn add_file(&mut self, name: &Path, content: &[u8]) -> io::Result<()> {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        self.0.append_data(&mut header, name, content)
    }

    /// Adds the regular files below `folder`, following no link.
    fn add_folder(&mut self, folder: &Path, name: &Path) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let (kind, name) = (entry.file_type()?, name.join(entry.file_name()));
            if kind.is_dir() && entry.file_name() != ".git" {
                self.add_folder(&entry.path(), &name)?;
            } else if kind.is_file() {
                self.0.append_path_with_name(entry.path(), name)?;
            }
        }
        Ok(())
    }

    fn finish(self) -> io::Result<File> {
        let mut file = self.0.into_inner()?.into_inner()?.finish()?;
        file.rewind()?;
        Ok(file)
    }
}

/// Writes the commits that `request` will read into a temporary folder.
fn pack_history(repository: &Repository, request: &ScanRequest) -> Result<TempDir, PackError> {
    let mut tips = vec![request.branch().unwrap_or("HEAD")];
    tips.extend(request.baseline());
    // A review is masked with history's secrets, reported or not.
    let reads_history = request.checks.is_empty()
        || request.agent.is_some()
        || request.checks.contains(&smith_proto::Check::field(Check::History));
    let depth = if reads_history { depth_of(request.history_limit()) } else { Depth::Commits(1) };
    let all_branches = reads_history && tips == ["HEAD"];
    let packed = tempfile::tempdir()?;
    repository.pack_history(&tips, all_branches, depth, packed.path())?;
    Ok(packed)
}
