//! What to look for and who reviews it, for `security-scan`, `eval` and `sweep`.

use std::path::{Path, PathBuf};

use clap::Args;
use smith_finding::Check;
use smith_git::Depth;
use smith_proto::agent_choice::Choice;
use smith_proto::{self as proto, AgentChoice, ScanRequest};

use super::{no_effect, one_of};
use crate::exit::BadUsage;

#[derive(Args)]
#[command(next_help_heading = "Checks")]
pub(crate) struct CheckFlags {
    /// The checks to run, separated by commas [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true,
        value_parser = one_of::<Check>(["secrets", "patterns", "flows", "history", "dependencies"]))]
    pub(crate) checks: Vec<Check>,
    /// How many commits to search for secrets, or `all` [default: all]
    #[arg(long, value_name = "N|all")]
    history_depth: Option<Depth>,
    /// Download no advisories and no catalog. A model that you name is still called
    #[arg(long)]
    offline: bool,
    /// Audit dependencies against this folder or zip of OSV records
    #[arg(long, value_name = "PATH")]
    advisories: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Model review")]
pub(crate) struct ReviewFlags {
    /// Review with this entry of the configuration's `agents:` [default: no model]
    #[arg(long, value_name = "NAME", conflicts_with = "model")]
    agent: Option<String>,
    /// Review with this model, which needs no configuration
    #[arg(long, value_name = "PROVIDER/NAME")]
    model: Option<String>,
    /// Stop calling models once a scan has cost this many dollars [default: 5]
    #[arg(long, value_name = "USD")]
    max_cost: Option<f64>,
    /// Reuse no result of an earlier scan, and ask the model again
    #[arg(long, help_heading = "Running")]
    no_cache: bool,
}

impl ReviewFlags {
    pub(crate) fn agent(&self) -> Option<AgentChoice> {
        let choice = self.agent.clone().map(Choice::Name).or(self.model.clone().map(Choice::Model));
        choice.map(|choice| AgentChoice { choice: Some(choice) })
    }

    /// Whether a model may review the scan. A `project` may bring its own agent.
    pub(crate) fn may_review(&self, project: Option<&str>) -> bool {
        project.is_some() || self.agent().is_some()
    }

    /// Refuses `flag`, which the user has given, unless a model may review the scan.
    pub(crate) fn require_model(&self, flag: &str, project: Option<&str>) -> Result<(), BadUsage> {
        if self.may_review(project) {
            return Ok(());
        }
        Err(no_effect(flag, "no model is named: add --model or --agent"))
    }
}

impl CheckFlags {
    /// The part of a request that says what to look for, and who reviews it.
    pub(crate) fn request(&self, review: &ReviewFlags) -> ScanRequest {
        let depth = self.history_depth.unwrap_or_default();
        let history_depth = match depth {
            Depth::Commits(commits) => u32::try_from(commits).unwrap_or(u32::MAX),
            Depth::All => 0,
        };
        ScanRequest {
            checks: self.checks.iter().copied().map(proto::Check::field).collect(),
            history_depth,
            all_history: depth == Depth::All,
            offline: self.offline,
            agent: review.agent(),
            max_cost_usd: review.max_cost,
            no_cache: review.no_cache,
            ..ScanRequest::default()
        }
    }

    /// The path of `--advisories`, once it is known to exist.
    pub(crate) fn existing_advisories(&self) -> Result<Option<&Path>, BadUsage> {
        match self.advisories.as_deref() {
            Some(path) if !path.exists() => Err(BadUsage(format!(
                "there are no advisories at `{}`: name a folder or zip of OSV records",
                path.display()
            ))),
            path => Ok(path),
        }
    }

    /// Refuses those of these flags, and of `review`, that would have no effect.
    pub(crate) fn refuse_ineffective(
        &self,
        review: &ReviewFlags,
        project: Option<&str>,
    ) -> Result<(), BadUsage> {
        // A review reads history whatever the checks, in order to mask its secrets.
        let reads_history = self.runs(Check::History) || review.may_review(project);
        if self.history_depth.is_some() && !reads_history {
            return Err(no_effect("--history-depth", "--checks leaves out `history`"));
        }
        if self.advisories.is_some() && !self.runs(Check::Dependencies) {
            return Err(no_effect("--advisories", "--checks leaves out `dependencies`"));
        }
        if review.max_cost.is_some() {
            review.require_model("--max-cost", project)?;
        }
        Ok(())
    }

    fn runs(&self, check: Check) -> bool {
        self.checks.is_empty() || self.checks.contains(&check)
    }
}
