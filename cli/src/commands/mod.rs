//! The command line. Each subcommand has a module with its flags and its `run`.

mod advisories;
mod dismiss;
mod dismissals;
mod doctor;
mod eval;
mod forget;
mod hook;
mod import;
mod init;
mod migrate;
mod query;
mod report;
mod rules;
mod scan;
mod serve;
mod skills;
mod sweep;
mod trend;

use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use tracing::{Instrument, Level, Span};

use crate::exit::Exit;
use crate::flags::Global;
use crate::telemetry::{self, Telemetry};
use crate::terminal;

/// Scans a repository for secrets, unsafe code and vulnerable dependencies, has a model review it,
/// and accounts for what it did and did not look at.
#[derive(Parser)]
#[command(name = "agent-smith", version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    /// Scan a repository
    SecurityScan(Box<scan::Flags>),
    /// Chart how a repository's findings have changed from scan to scan
    SecurityTrend(trend::Flags),
    /// Scan an organisation, a project or a list of repositories, now or on a schedule
    Sweep(Box<sweep::Flags>),
    /// List scans; a filter on findings gives the latest scans that have one
    Runs(query::Flags),
    /// Search the findings of every repository, by age, owner, deadline, state or package
    Findings(query::Flags),
    /// Print the report of any stored run
    Report(report::Flags),
    /// Delete what is known of a repository that is no longer scanned
    Forget(forget::Flags),
    /// Create the .agentsmith folder, which describes a repository to the scanner
    Init(init::Flags),
    /// Record in .agentsmith/memory/ that findings need no fix
    Dismiss(dismiss::Flags),
    /// Install or remove the git hook that scans each commit
    #[command(subcommand)]
    Hook(hook::Command),
    /// List dismissals, undo them, or prune those that are stale
    Dismissals(dismissals::Flags),
    /// Take over the decisions in .gitleaksignore, .semgrepignore, .trivyignore and osv-scanner.toml
    Import(import::Flags),
    /// Download a catalog of skills and rules
    #[command(subcommand)]
    Skills(skills::Command),
    /// Score a scan against a repository's known weaknesses, to compare models
    Eval(Box<eval::Flags>),
    /// List, explain and check the rules
    #[command(subcommand)]
    Rules(rules::Command),
    /// Keep a local copy of the advisory database
    #[command(subcommand)]
    Advisories(advisories::Command),
    /// Run one service, or all five, as a server
    Serve(Box<serve::Flags>),
    /// Bring a cluster's database up to date
    Migrate(migrate::Flags),
    /// Check the configuration, keys, catalog, advisories and sandbox
    Doctor(doctor::Flags),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: Shell,
    },
    /// Write the man pages into a folder
    Man {
        /// The folder, which must exist
        folder: PathBuf,
    },
}

impl Cli {
    pub(crate) fn is_one_scan(&self) -> bool {
        matches!(self.command, Command::SecurityScan(_))
    }

    pub(crate) fn start_telemetry(&self) -> Telemetry {
        let (service, level) = match &self.command {
            Command::Serve(flags) => (flags.service_name(), Some(Level::INFO)),
            _ => ("agent-smith".to_owned(), None),
        };
        let level = if self.global.verbose { Some(Level::DEBUG) } else { level };
        Telemetry::start(&service, level, self.global.log_format)
    }

    pub(crate) async fn run(self) -> anyhow::Result<Exit> {
        // A server's calls belong to their callers' traces.
        let is_server = matches!(self.command, Command::Serve(_));
        let span = if is_server { Span::none() } else { telemetry::command_span() };
        self.dispatch().instrument(span).await
    }

    async fn dispatch(self) -> anyhow::Result<Exit> {
        let Self { command, global } = self;
        match command {
            Command::SecurityScan(flags) => scan::run(*flags, &global).await,
            Command::SecurityTrend(flags) => trend::run(flags, &global).await,
            Command::Sweep(flags) => sweep::run(*flags, &global).await,
            Command::Runs(flags) => query::runs(flags, &global).await,
            Command::Findings(flags) => query::findings(flags, &global).await,
            Command::Report(flags) => report::run(flags).await,
            Command::Forget(flags) => forget::run(flags).await,
            Command::Init(flags) => init::run(flags, &global),
            Command::Dismiss(flags) => dismiss::run(flags, &global).await,
            Command::Hook(command) => hook::run(command),
            Command::Dismissals(flags) => dismissals::run(flags, &global).await,
            Command::Import(flags) => import::run(flags, &global).await,
            Command::Skills(command) => skills::run(command, &global).await,
            Command::Eval(flags) => eval::run(*flags, &global).await,
            Command::Doctor(flags) => doctor::run(flags, &global).await,
            Command::Rules(command) => rules::run(command, &global).await,
            Command::Advisories(command) => advisories::run(command, &global).await,
            Command::Serve(flags) => serve::run(*flags, global).await,
            Command::Migrate(flags) => migrate::run(flags).await,
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "agent-smith", &mut script);
                terminal::print(String::from_utf8(script)?)?;
                Ok(Exit::Done)
            }
            Command::Man { folder } => {
                fs::create_dir_all(&folder)
                    .and_then(|()| clap_mangen::generate_to(Self::command(), &folder))
                    .with_context(|| {
                        format!("cannot write the man pages into `{}`", folder.display())
                    })?;
                Ok(Exit::Done)
            }
        }
    }
}
