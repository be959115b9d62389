//! What the source flags point at.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use smith_config::ForgeKind;
use smith_finding::mask_address;
use smith_git::{Credentials, Repository};
use smith_proto::ScanRequest;
use url::Url;

use super::flags::Flags;
use crate::exit::{BadUsage, OrBadUsage};

/// The source that the command line names.
pub(super) enum Place {
    /// An absolute path.
    Folder(PathBuf),
    /// An address without its login, if it had one.
    Url(String, Option<Credentials>),
    /// Wherever the project's configuration says.
    Configured,
}

/// What to scan.
pub(super) struct Target {
    pub(super) place: Place,
    /// The ref that findings are compared with.
    pub(super) baseline: Option<String>,
}

impl Target {
    /// Checks what can be checked of the source before any work.
    pub(super) fn of(flags: &Flags) -> Result<Self, BadUsage> {
        let source = &flags.source;
        let mut place = if let Some(path) = source.path.as_ref().or(source.source_path.as_ref()) {
            folder(path)?
        } else if let Some(url) = &source.source_url {
            without_login(url)
        } else if source.project.is_some() {
            Place::Configured
        } else {
            folder(Path::new(source.repo.as_deref().unwrap_or(".")))?
        };
        let mut baseline = flags.gate.baseline.clone();
        if let Place::Folder(folder) = &place {
            if let Some(branch) = &source.branch {
                check_branch(folder, branch)?;
            }
            if source.staged {
                baseline = last_commit(folder)?;
            }
            if source.pr.is_some() {
                place = origin(folder)?;
            }
        }
        Ok(Self { place, baseline })
    }

    /// The request that `flags` come to, but for its source.
    pub(super) fn request(&self, flags: &Flags) -> ScanRequest {
        ScanRequest { baseline: self.baseline.clone().unwrap_or_default(), ..flags.request() }
    }

    pub(super) fn folder(&self) -> Option<&Path> {
        match &self.place {
            Place::Folder(folder) => Some(folder),
            _ => None,
        }
    }
}

fn folder(path: &Path) -> Result<Place, BadUsage> {
    let problem = match path.canonicalize() {
        Ok(folder) if folder.is_dir() => return Ok(Place::Folder(folder)),
        Ok(_) => "it is a file; name its folder".to_owned(),
        Err(error) => error.to_string(),
    };
    // A URL that was given in place of a folder may hold a token.
    Err(BadUsage(format!("cannot scan `{}`: {problem}", mask_address(&path.to_string_lossy()))))
}

fn check_branch(folder: &Path, branch: &str) -> Result<(), BadUsage> {
    let Some(repository) = Repository::discover(folder).or_bad_usage()? else {
        let folder = folder.display();
        return Err(BadUsage(format!("--branch needs a git repository, and `{folder}` is none")));
    };
    repository.resolve(branch).or_bad_usage()?;
    Ok(())
}

/// What staged files are compared with; `None` before the first commit.
fn last_commit(folder: &Path) -> Result<Option<String>, BadUsage> {
    let repository = Repository::discover(folder).or_bad_usage()?;
    let Some(checkout) = repository.filter(|repository| !repository.is_bare()) else {
        let folder = folder.display();
        return Err(BadUsage(format!("--staged needs a git checkout, and `{folder}` is none")));
    };
    Ok(checkout.head().map(|_| "HEAD".to_owned()))
}

/// A pull request is fetched from the forge, so that the checkout stays as it is.
fn origin(folder: &Path) -> Result<Place, BadUsage> {
    let repository = Repository::discover(folder).or_bad_usage()?;
    let whole = repository.as_ref().filter(|repository| repository.subfolder().is_none());
    let url = whole.and_then(Repository::origin_url).ok_or_else(|| {
        BadUsage("--pr needs --source-url, or the root of a checkout that has an `origin`".into())
    })?;
    let url = smith_config::clone_address(url).map_err(BadUsage)?;
    Ok(Place::Url(url.into(), None))
}

fn without_login(address: &str) -> Place {
    let web = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let Some(mut url) = web.filter(|url| !url.username().is_empty() || url.password().is_some())
    else {
        return Place::Url(address.to_owned(), None);
    };
    let login = Credentials {
        username: decoded(url.username()),
        token: decoded(url.password().unwrap_or_default()),
    };
    // The clone addresses that Azure DevOps offers have the organisation there, and no token.
    let is_organisation = url.password().is_none()
        && ForgeKind::hosting(&url) == Some(ForgeKind::AzureDevOps)
        && url.path_segments().and_then(|mut names| names.next()) == Some(url.username());
    // Both fail only for a URL with no host, which a web address always has.
    let _ = (url.set_username(""), url.set_password(None));
    Place::Url(url.into(), (!is_organisation).then_some(login))
}

fn decoded(part: &str) -> String {
    percent_decode_str(part).decode_utf8_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_azure_organisation_in_the_address_is_not_taken_for_a_token() {
        let has_login = |address| matches!(without_login(address), Place::Url(_, Some(_)));
        assert!(!has_login("https://acme@dev.azure.com/acme/retail/_git/shop"));
        assert!(has_login("https://token@dev.azure.com/acme/retail/_git/shop"));
    }
}
