//! Reaching a source: a folder, a URL or an upload.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use smith_config::{Config, ForgeKind, RepoSource};
use smith_finding::{Gap, RepoPath, error_chain, mask_address};
use smith_git::{CloneOptions, Credentials, Reference, Repository};
use smith_kit::{Caller, OrStatus};
use smith_proto::source::Kind;
use smith_proto::{Malformed, OpenRequest, UploadedSource, non_empty};
use tempfile::TempDir;
use tonic::{Code, Status};
use url::Url;

use crate::files::{FileSource, StagedError};
use crate::host::Host;
use crate::rules::BUILTIN;
use crate::{scratch, upload};

/// A source that has been reached, before it is decided which of its files to scan.
pub(crate) struct OpenedSource {
    /// What identifies the repository from scan to scan.
    pub(crate) name: String,
    /// The error says why a repository that is there cannot be opened.
    pub(crate) repository: Result<Option<Arc<Repository>>, String>,
    pub(crate) working_tree: Option<FileSource>,
    pub(crate) upload: Option<PathBuf>,
    pub(crate) clone: Option<TempDir>,
}

impl OpenedSource {
    pub(crate) fn reach(
        host: &Host,
        request: &OpenRequest,
        interrupt: &AtomicBool,
    ) -> Result<Self, Status> {
        let source = request.source_kind().ok_or(Malformed("source"))?;
        admit(host, source)?;
        match source {
            Kind::LocalPath(path) => Self::local(Path::new(path)).or_status(Code::NotFound),
            Kind::Url(url) => Self::remote(host, url, request, interrupt),
            Kind::Upload(source) => Self::uploaded(host, source),
        }
    }

    pub(crate) fn local(folder: &Path) -> Result<Self, MissingFolder> {
        let root =
            folder.canonicalize().map_err(|error| MissingFolder(folder.to_owned(), error))?;
        let (repository, tracked) = match discover(&root) {
            Ok((repository, tracked)) => (Ok(repository), tracked),
            Err(error) => (Err(error_chain(&error)), smith_git::Files::default()),
        };
        let opened = repository.as_ref().ok().and_then(Option::as_deref);
        let name = match opened.and_then(|opened| Some((opened.origin_url()?, opened.subfolder())))
        {
            Some((url, Some(subfolder))) => format!("{}/{subfolder}", without_credentials(url)),
            Some((url, None)) => without_credentials(url),
            None => root.display().to_string(),
        };
        let is_bare = opened.is_some_and(Repository::is_bare);
        let working_tree =
            (!is_bare).then_some(FileSource { root, tracked, ..FileSource::default() });
        Ok(Self { name, repository, working_tree, upload: None, clone: None })
    }

    /// Takes the files of the index in place of those of the working tree.
    pub(crate) fn take_staged(&mut self) -> Result<(), StagedError> {
        let (Ok(Some(repository)), Some(_)) = (&self.repository, &self.working_tree) else {
            return Err(StagedError::NoCheckout);
        };
        self.working_tree = Some(FileSource::staged(repository)?);
        Ok(())
    }

    fn remote(
        host: &Host,
        url: &str,
        request: &OpenRequest,
        interrupt: &AtomicBool,
    ) -> Result<Self, Status> {
        let reference = match request.branch() {
            None => Reference::DefaultBranch,
            Some(name) if name.starts_with("refs/") => Reference::Ref(name.to_owned()),
            Some(branch) => Reference::Branch(branch.to_owned()),
        };
        let options = CloneOptions {
            reference,
            extra_refs: vec![request.baseline.clone()],
            credentials: host.clone_login.clone().or_else(|| credentials(&host.config, url)),
            interrupt,
        };
        let clone = scratch::folder(&host.state_dir.join("workspaces"))?;
        let repository = smith_git::clone(url, clone.path(), &options).or_status(Code::NotFound)?;
        Ok(Self {
            name: repository.origin_url().unwrap_or_default().to_owned(),
            repository: Ok(Some(Arc::new(repository))),
            working_tree: None,
            upload: None,
            clone: Some(clone),
        })
    }

    fn uploaded(host: &Host, source: &UploadedSource) -> Result<Self, Status> {
        let folder = upload::folder(host, &source.upload_id)?;
        let history = folder.join(upload::HISTORY);
        let repository = if let Some(reason) = non_empty(&source.unreadable_history) {
            Err(reason.to_owned())
        } else if history.is_dir() {
            let opened = Repository::open_packed(&history, RepoPath::new(&source.subfolder).ok());
            opened.map(|opened| Some(Arc::new(opened))).map_err(|error| error_chain(&error))
        } else {
            Ok(None)
        };
        let root = folder.join(upload::TREE);
        let tracked = smith_git::Files {
            paths: upload::tracked(&folder),
            links: upload::links(&folder),
            gaps: source.gaps.iter().cloned().map(Gap::from).collect(),
        };
        let left_out = upload::left_out(source.left_out.unwrap_or_default());
        Ok(Self {
            name: source.repository.clone(),
            repository,
            working_tree: root.is_dir().then_some(FileSource {
                root,
                tracked,
                left_out,
                ..FileSource::default()
            }),
            upload: Some(folder),
            clone: None,
        })
    }
}

/// The repository that `folder` is in, if any, and the files that it tracks there.
fn discover(
    folder: &Path,
) -> Result<(Option<Arc<Repository>>, smith_git::Files), smith_git::Error> {
    let Some(repository) = Repository::discover(folder)? else { return Ok(Default::default()) };
    let tracked = repository.tracked_files()?;
    Ok((Some(Arc::new(repository)), tracked))
}

/// The address of `origin` as a name, which an upload carries too. A token changes from job to job,
/// and the name must not.
fn without_credentials(url: &str) -> String {
    let masked = mask_address(url);
    let place = masked.split(['?', '#']).next().unwrap_or_default();
    BUILTIN.patterns.mask_tokens(place).into_owned()
}

/// A folder that cannot be reached.
#[derive(Debug, thiserror::Error)]
#[error("cannot open the folder `{}`", .0.display())]
pub struct MissingFolder(PathBuf, #[source] std::io::Error);

/// Keeps a server's clients from its files.
pub(crate) fn admit(host: &Host, source: &Kind) -> Result<(), Status> {
    if host.caller == Caller::Client && is_own_disk(source) && !is_configured(&host.config, source)
    {
        return Err(Status::permission_denied(
            "a server scans no folder that a client names: upload it",
        ));
    }
    Ok(())
}

fn is_own_disk(source: &Kind) -> bool {
    match source {
        Kind::LocalPath(_) => true,
        Kind::Url(url) => {
            !Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "https" | "http" | "ssh"))
        }
        Kind::Upload(_) => false,
    }
}

fn is_configured(config: &Config, source: &Kind) -> bool {
    let mut repos = config.projects().flat_map(|project| &project.repos);
    repos.any(|repo| match (&repo.source, source) {
        (RepoSource::Local(known), Kind::LocalPath(path)) => known == Path::new(path),
        (RepoSource::Remote { url: known, .. }, Kind::Url(url)) => known.as_str() == url,
        _ => false,
    })
}

/// The token of the forge that `url` is on.
pub(crate) fn credentials(config: &Config, url: &str) -> Option<Credentials> {
    let url = Url::parse(url).ok()?;
    let forge = config.forge_at(&url)?;
    let username = if forge == ForgeKind::GitLab { "oauth2" } else { "x-access-token" };
    let token = config.forge_token(forge, &url)?.expose().to_owned();
    Some(Credentials { username: username.to_owned(), token })
}
