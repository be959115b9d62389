//! The flags that several commands share.

mod checks;
mod selection;
mod source_type;
mod values;

use std::path::PathBuf;

use clap::Args;

pub(crate) use self::checks::{CheckFlags, ReviewFlags};
pub(crate) use self::selection::{FindingFlags, Selection, SelectionFlags};
pub(crate) use self::source_type::SourceType;
pub(crate) use self::values::{Trimmed, one_of, severity};
use crate::exit::BadUsage;
use crate::telemetry::LogFormat;

/// The flags of every command.
#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub(crate) struct Global {
    /// The configuration file [default: .agentsmith/agentsmith.yml, config/agentsmith.yml, then
    /// ~/.agentsmith/agentsmith.yml]
    #[arg(long, global = true, value_name = "PATH")]
    pub(crate) config: Option<PathBuf>,
    /// Show each step and a gate's whole report, and log what each service does
    #[arg(long, global = true)]
    pub(crate) verbose: bool,
    /// The format of the log that a server or --verbose writes
    #[arg(long, global = true, value_name = "FORMAT", env = "AGENTSMITH_LOG_FORMAT")]
    #[arg(default_value = "text")]
    pub(crate) log_format: LogFormat,
}

/// The refusal of a flag that would do nothing. Ignoring it would mislead its user, who expects an
/// effect.
pub(crate) fn no_effect(flag: &str, reason: &str) -> BadUsage {
    BadUsage(format!("{flag} would have no effect, because {reason}"))
}
