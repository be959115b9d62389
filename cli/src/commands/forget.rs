//! `agent-smith forget`.

use std::path::Path;

use clap::Args;
use smith_finding::printable;

use crate::exit::Exit;
use crate::fleet_client::Fleet;
use crate::terminal;
use crate::wiring::Wiring;

#[derive(Args)]
pub(super) struct Flags {
    /// The repository's URL or folder, as `agent-smith findings` lists it
    repository: String,
    /// Ask this orchestrator, which is sent AGENTSMITH_TOKEN, and not this machine's run store
    #[arg(long, value_name = "URL")]
    server: Option<String>,
}

pub(super) async fn run(flags: Flags) -> anyhow::Result<Exit> {
    let fleet = match &flags.server {
        Some(address) => Fleet::remote(address)?,
        None => Fleet::embedded(&Wiring::for_reading()).await?,
    };
    // A folder's record goes by its whole path.
    let folder = Path::new(&flags.repository).canonicalize();
    let name = folder.map_or(flags.repository, |path| path.display().to_string());
    let forgotten = fleet.forget(name).await?;
    terminal::say(format!("Deleted the record of {}.", printable(&forgotten.name)))?;
    Ok(Exit::Done)
}
