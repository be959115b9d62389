//! The `agent-smith` binary: a gRPC client of the orchestrator, and `serve` for each service.
//!
//! Each subcommand has a module in `commands`, and returns an `Exit`. A command that scans talks to a
//! `Client`, which is either connected to a server or to five services that `Wiring` has started in
//! this process. What several commands share is outside `commands`: their common flags in `flags`,
//! and their work on a checkout's `.agentsmith/` in `project`.

mod access;
mod client;
mod cluster;
mod commands;
mod configuration;
mod exit;
mod flags;
mod fleet_client;
mod project;
mod report_files;
mod rules;
mod signals;
mod telemetry;
mod terminal;
mod wiring;

use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;

use crate::commands::Cli;
use crate::exit::Exit;

/// How long cancelled work gets to notice, and to remove its scratch folders.
const WIND_DOWN: Duration = Duration::from_secs(3);

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return refuse(&error).into(),
    };
    run(cli).unwrap_or_else(|error| exit::report(&error)).into()
}

/// The parser repeats the argument that it refuses, and that may be a URL with a token in it.
fn refuse(error: &clap::Error) -> Exit {
    let message = error.to_string();
    let masked = terminal::masked(&message);
    if !error.use_stderr() || masked == message {
        error.exit();
    }
    terminal::remark(masked.trim_end());
    Exit::BadUsage
}

fn run(cli: Cli) -> anyhow::Result<Exit> {
    let is_one_scan = cli.is_one_scan();
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    if is_one_scan {
        // The services only hand work to other threads. If they share one thread, a call from one
        // to another does not have to wake a second.
        runtime.worker_threads(1);
    }
    let runtime = runtime.enable_all().build()?;
    // An exporter that speaks gRPC needs the runtime, from its start to its last flush.
    let outcome = runtime.block_on(async {
        let _telemetry = cli.start_telemetry();
        cli.run().await
    });
    if is_one_scan && outcome.as_ref().is_ok_and(|exit| *exit != Exit::Interrupted) {
        // All is committed and cleaned up. Closing the store would only wait for the disk.
        std::mem::forget(runtime);
    } else {
        runtime.shutdown_timeout(WIND_DOWN);
    }
    outcome
}
