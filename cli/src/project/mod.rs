//! A checkout's `.agentsmith/` folder, for the commands that read and write it themselves.

pub(crate) mod dismissal;
pub(crate) mod survey;

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use smith_config::{Config, RepoSource};
use smith_git::Repository;
use smith_project::{ProjectError, ProjectFiles};

use crate::exit::{BadUsage, OrBadUsage};

/// Dismissals and accepted advisories are dated in UTC.
pub(crate) fn today() -> Date {
    Offset::UTC.to_datetime(Timestamp::now()).date()
}

/// The folder whose `.agentsmith/` is meant from `path`: its own, or else its checkout's.
pub(crate) fn folder(path: &Path) -> Result<PathBuf, BadUsage> {
    Ok(scanned_folders(path)?.pop().unwrap_or_default())
}

/// The folders that a scan from `path` may have been of: `path`, and then the root of its checkout.
pub(crate) fn scanned_folders(path: &Path) -> Result<Vec<PathBuf>, BadUsage> {
    let is_project = ProjectFiles::open(path).or_bad_usage()?.exists();
    let folder = path.canonicalize().or_bad_usage()?;
    if is_project {
        return Ok(vec![folder]);
    }
    let Some(repository) = Repository::discover(&folder).or_bad_usage()? else {
        return Err(BadUsage(format!(
            "`{}` is in no git repository and has no `.agentsmith/`: run this in the checkout that \
             was scanned, or run `agent-smith init` first",
            folder.display()
        )));
    };
    let depth = repository.subfolder().map(|subfolder| subfolder.as_str().split('/').count());
    let root = depth.and_then(|depth| folder.ancestors().nth(depth)).map(Path::to_owned);
    Ok([folder].into_iter().chain(root).collect())
}

/// The folders of the local repositories of a configured `project`, or of its one `repo`.
pub(crate) fn configured_folders(
    config: &Config,
    project: &str,
    repo: Option<&str>,
) -> Result<Vec<PathBuf>, BadUsage> {
    let mut folders = Vec::new();
    for listed in &config.project(project).or_bad_usage()?.repos {
        if repo.is_some_and(|name| !listed.name.eq_ignore_ascii_case(name)) {
            continue;
        }
        let RepoSource::Local(folder) = &listed.source else {
            return Err(BadUsage(format!(
                "`{}` is not a local repository: run this command in a checkout of it",
                listed.name
            )));
        };
        folders.push(folder.clone());
    }
    if folders.is_empty() {
        return Err(BadUsage(format!("the project `{project}` has no such local repository")));
    }
    Ok(folders)
}

/// What the project's files refuse to record is the user's mistake. Anything else is a failure.
pub(crate) fn explain(error: ProjectError) -> anyhow::Error {
    match error {
        ProjectError::Refused(reason) => BadUsage(reason.to_owned()).into(),
        failure => failure.into(),
    }
}
