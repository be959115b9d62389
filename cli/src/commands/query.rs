//! `agent-smith runs` and `agent-smith findings`.

use clap::{Args, ValueEnum};
use smith_finding::{Fingerprint, Severity};
use smith_proto::{self as proto, Query};
use smith_reporter::{Layout, list_findings, list_runs};

use crate::exit::Exit;
use crate::flags::one_of;
use crate::fleet_client::Fleet;
use crate::terminal;
use crate::wiring::Wiring;

#[derive(Args)]
pub(super) struct Flags {
    /// Only this repository: its name or URL, or the end of one; * stands for any text
    #[arg(long, value_name = "NAME", alias = "repo")]
    repository: Option<String>,
    /// Only this severity or worse
    #[arg(long, value_name = "SEVERITY", ignore_case = true,
        value_parser = one_of::<Severity>(["critical", "high", "medium", "low", "info"]))]
    severity: Option<Severity>,
    /// Only this rule; * stands for any text
    #[arg(long, value_name = "ID")]
    rule: Option<String>,
    /// Only packages with this advisory, by its id or an alias such as a CVE
    #[arg(long, value_name = "ID")]
    advisory: Option<String>,
    /// Only the leaked secret that has this fingerprint, wherever it appears
    #[arg(long, value_name = "FINGERPRINT")]
    secret: Option<Fingerprint>,
    /// The most to list
    #[arg(long, value_name = "N", default_value_t = 100,
        value_parser = clap::value_parser!(u32).range(1..=100_000))]
    limit: u32,
    /// The format
    #[arg(long, value_name = "FORMAT", ignore_case = true, default_value = "text")]
    output: Output,
    /// Ask this orchestrator, which is sent AGENTSMITH_TOKEN, and not this machine's run store
    #[arg(long, value_name = "URL")]
    server: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Output {
    #[value(alias = "console")]
    Text,
    Json,
}

impl Flags {
    fn query(&self) -> Query {
        Query {
            repository: self.repository.clone().unwrap_or_default(),
            severity: self.severity.map(proto::Severity::field).unwrap_or_default(),
            rule: self.rule.clone().unwrap_or_default(),
            advisory: self.advisory.clone().unwrap_or_default(),
            secret: self.secret.map(String::from).unwrap_or_default(),
            limit: self.limit,
        }
    }

    fn layout(&self) -> Layout {
        match self.output {
            Output::Text => Layout::Text,
            Output::Json => Layout::Json,
        }
    }

    async fn fleet(&self) -> anyhow::Result<Fleet> {
        match &self.server {
            Some(address) => Ok(Fleet::remote(address)?),
            None => Fleet::embedded(&Wiring::for_reading()).await,
        }
    }
}

pub(super) async fn runs(flags: Flags) -> anyhow::Result<Exit> {
    let list = flags.fleet().await?.runs(flags.query()).await?;
    terminal::print(list_runs(&list, flags.layout()))?;
    Ok(Exit::Done)
}

pub(super) async fn findings(flags: Flags) -> anyhow::Result<Exit> {
    let list = flags.fleet().await?.findings(flags.query()).await?;
    terminal::print(list_findings(list, flags.layout())?)?;
    Ok(Exit::Done)
}
