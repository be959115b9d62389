//! `agent-smith report`.

use clap::{Args, ValueEnum};
use smith_proto::{Format, Run};

use crate::client::Client;
use crate::exit::Exit;
use crate::terminal;
use crate::wiring::Wiring;

#[derive(Args)]
pub(super) struct Flags {
    /// The run's id, as `agent-smith runs` lists it
    run: String,
    /// The format, which the scan need not have been asked for
    #[arg(long, value_name = "FORMAT", ignore_case = true, default_value = "console")]
    output: Output,
    /// Ask this orchestrator, which is sent AGENTSMITH_TOKEN, and not this machine's run store
    #[arg(long, value_name = "URL")]
    server: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Output {
    #[value(alias = "text")]
    Console,
    Summary,
    Markdown,
    Sarif,
    Json,
    Html,
    Csv,
    /// Only if the scan wrote one
    Cyclonedx,
    /// The account of the run, `result.md`
    Result,
}

impl From<Output> for Format {
    fn from(output: Output) -> Self {
        match output {
            Output::Console => Self::Console,
            Output::Summary => Self::Summary,
            Output::Markdown => Self::Markdown,
            Output::Sarif => Self::Sarif,
            Output::Json => Self::Json,
            Output::Html => Self::Html,
            Output::Csv => Self::Csv,
            Output::Cyclonedx => Self::Cyclonedx,
            Output::Result => Self::Result,
        }
    }
}

pub(super) async fn run(flags: Flags) -> anyhow::Result<Exit> {
    let client = match &flags.server {
        Some(address) => Client::remote(address)?,
        None => Client::embedded(&Wiring::for_reading()).await?,
    };
    let run: Run = client.run(flags.run.trim()).await?;
    let document = client.report(&run, flags.output.into()).await?;
    terminal::print(String::from_utf8(document)?)?;
    Ok(Exit::Done)
}
