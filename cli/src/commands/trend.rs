//! `agent-smith security-trend`.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use clap::Args;
use smith_kit::{describe, pages, serve_in_memory};
use smith_project::{FOLDER, ProjectFiles};
use smith_proto::reporter_client::ReporterClient;
use smith_proto::{DrawTrendRequest, to_wire};

use super::Global;
use crate::exit::{Exit, OrBadUsage};
use crate::{configuration, project, terminal, wiring};

const MAX_SNAPSHOTS: usize = 1000;

#[derive(Args)]
pub(super) struct Flags {
    /// The repository's folder [default: the current one]
    #[arg(value_name = "PATH", conflicts_with = "project")]
    path: Option<PathBuf>,
    /// Chart the local repositories of this project in the configuration. If there is no such project,
    /// NAME is taken as a folder
    #[arg(long, value_name = "NAME")]
    project: Option<String>,
    /// Chart only this one of the project's repositories
    #[arg(long, value_name = "NAME", requires = "project")]
    repo: Option<String>,
    /// Say what would be read, and stop
    #[arg(long)]
    dry_run: bool,
}

pub(super) async fn run(flags: Flags, global: &Global) -> anyhow::Result<Exit> {
    let repositories = match &flags.project {
        None => vec![flags.path.unwrap_or_else(|| ".".into())],
        Some(name) => {
            let config = configuration::load(global)?;
            match config.project(name) {
                Ok(_) => project::configured_folders(&config, name, flags.repo.as_deref())?,
                Err(_) => vec![name.into()],
            }
        }
    };
    for repository in &repositories {
        if repositories.len() > 1 {
            terminal::say(format_args!("== {} ==", repository.display()))?;
        }
        draw(repository, flags.dry_run).await?;
    }
    Ok(Exit::Done)
}

async fn draw(repository: &Path, is_dry_run: bool) -> anyhow::Result<()> {
    let folder = repository.join(FOLDER).join("security");
    if is_dry_run {
        terminal::say(format_args!("Would draw the snapshots in {}", folder.display()))?;
        return Ok(());
    }
    let snapshots = ProjectFiles::open(repository).or_bad_usage()?.snapshots(MAX_SNAPSHOTS);
    terminal::warnings(&snapshots.gaps);
    if snapshots.found.is_empty() {
        bail!(
            "there are no snapshots in `{}`: run `agent-smith init` there, and then a full scan",
            folder.display()
        );
    }
    let request = DrawTrendRequest { series: to_wire(snapshots.found) };
    let mut reporter = ReporterClient::new(serve_in_memory(wiring::reporter()));
    let drawing =
        reporter.draw_trend(pages(request)).await.map_err(|status| anyhow!(describe(&status)))?;
    terminal::print(drawing.into_inner().text)?;
    Ok(())
}
