//! `agent-smith init`.

use std::path::PathBuf;

use clap::Args;
use smith_project::ProjectFiles;

use crate::exit::{Exit, OrBadUsage};
use crate::flags::{Global, SourceType, no_effect};
use crate::{configuration, project, terminal};

#[derive(Args)]
pub(super) struct Flags {
    /// The repository's folder [default: the current one]
    #[arg(value_name = "PATH", conflicts_with = "source_path")]
    path: Option<PathBuf>,
    /// The same as PATH
    #[arg(long, value_name = "PATH")]
    source_path: Option<PathBuf>,
    /// Initialise the local repositories of this project in the configuration
    #[arg(long, value_name = "NAME")]
    project: Option<String>,
    /// Initialise only this one of the project's repositories
    #[arg(long, value_name = "NAME", requires = "project")]
    repo: Option<String>,
    /// The folder of .agentsmith/contexts/ to fill [default: those that exist, or `default`]
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
    /// Say what is missing, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Where the repository is, which must be `local`
    #[arg(long, hide = true, value_name = "TYPE", ignore_case = true)]
    source_type: Option<SourceType>,
}

pub(super) fn run(flags: Flags, global: &Global) -> anyhow::Result<Exit> {
    if flags.source_type.and_then(SourceType::forge).is_some() {
        return Err(no_effect("--source-type", "`init` writes only into a local checkout").into());
    }
    let folders = match (flags.path.or(flags.source_path), &flags.project) {
        (None, Some(name)) => {
            project::configured_folders(&configuration::load(global)?, name, flags.repo.as_deref())?
        }
        (Some(folder), Some(name)) => {
            // The folder decides, but a mistyped project is still refused.
            configuration::load(global)?.project(name).or_bad_usage()?;
            vec![folder]
        }
        (folder, None) => vec![folder.unwrap_or_else(|| ".".into())],
    };
    let context = flags.context.as_deref();
    for folder in folders {
        let files = ProjectFiles::open(&folder).or_bad_usage()?;
        let (verb, paths) = if flags.dry_run {
            ("Would create", files.missing(context))
        } else {
            ("Created", files.init(context).map_err(project::explain)?)
        };
        if paths.is_empty() {
            terminal::say(format_args!("{} is initialised already", folder.display()))?;
        }
        for path in paths {
            terminal::say(format_args!("{verb} {}", folder.join(path).display()))?;
        }
    }
    Ok(Exit::Done)
}
