//! `agent-smith advisories`.

use std::path::PathBuf;

use clap::Subcommand;
use smith_dependencies::{Ecosystem, update_advisories};
use smith_scanner::audit_settings;

use super::Global;
use crate::exit::Exit;
use crate::{configuration, terminal};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Download OSV's advisories, and index them for offline scans
    Update {
        /// A folder or zip of OSV records to use instead of downloading
        #[arg(long, visible_alias = "advisories", value_name = "PATH")]
        from: Option<PathBuf>,
        /// Update only these ecosystems, named as OSV names them [default: all]
        #[arg(long, value_name = "NAME", value_delimiter = ',')]
        ecosystem: Vec<Ecosystem>,
    },
}

pub(super) async fn run(command: Command, global: &Global) -> anyhow::Result<Exit> {
    let Command::Update { from, ecosystem } = command;
    let mut settings = audit_settings(&configuration::load(global)?, &smith_config::state_dir());
    settings.advisories = from.or(settings.advisories);
    let update = update_advisories(&settings, &ecosystem).await?;
    terminal::warnings(&update.gaps);
    terminal::say(&update)?;
    Ok(Exit::Done)
}
