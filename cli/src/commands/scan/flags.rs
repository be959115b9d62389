//! The flags of `security-scan`, and the request that they come to.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args, Command, ValueEnum};
use smith_config::ForgeKind;
use smith_finding::{Check, Severity};
use smith_git::Depth;
use smith_proto::agent_choice::Choice;
use smith_proto::{self as proto, AgentChoice, Format, ReviewScope, ScanRequest};
use url::Url;

use super::target::Target;
use crate::commands::source_type::SourceType;
use crate::exit::BadUsage;

#[derive(Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    pub(super) source: SourceFlags,
    #[command(flatten)]
    pub(super) checks: CheckFlags,
    #[command(flatten)]
    pub(super) review: ReviewFlags,
    #[command(flatten)]
    pub(super) gate: GateFlags,
    #[command(flatten)]
    pub(super) output: OutputFlags,
    /// Scan on this orchestrator, which is sent AGENTSMITH_TOKEN, and not in this process
    #[arg(long, value_name = "URL", help_heading = "Running")]
    pub(super) server: Option<String>,
    /// Show the steps without running them
    #[arg(long, help_heading = "Running")]
    pub(super) dry_run: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Source")]
pub(super) struct SourceFlags {
    /// The folder to scan, uncommitted work included [default: the current one]
    #[arg(value_name = "PATH", conflicts_with_all = ["source_path", "source_url"])]
    pub(super) path: Option<PathBuf>,
    /// The same as PATH
    #[arg(long, value_name = "PATH", conflicts_with = "source_url")]
    pub(super) source_path: Option<PathBuf>,
    /// The git URL to clone and scan
    #[arg(long, value_name = "URL")]
    pub(super) source_url: Option<String>,
    /// The forge behind --source-url or --pr, whose token variable is then used for it
    #[arg(long, value_name = "TYPE", ignore_case = true)]
    pub(super) source_type: Option<SourceType>,
    /// How to sign in to the forge. The only way is a token, from that forge's own variable
    #[arg(long, hide = true, value_parser = ["token", "pat"], ignore_case = true)]
    pub(super) source_auth: Option<String>,
    /// Scan the repositories of this project in the configuration
    #[arg(long, value_name = "NAME")]
    pub(super) project: Option<String>,
    /// One of the project's repositories; with no project, a folder
    #[arg(long, value_name = "NAME")]
    pub(super) repo: Option<String>,
    /// Scan this branch, tag or commit in full; the checkout is left as it is
    #[arg(long, value_name = "NAME")]
    pub(super) branch: Option<String>,
    /// Scan what is staged for the next commit, against HEAD
    #[arg(long, conflicts_with_all = ["source_url", "branch", "pr", "baseline"])]
    pub(super) staged: bool,
    /// Scan this pull request's head against its base
    #[arg(long, value_name = "N", conflicts_with = "branch", value_parser = clap::value_parser!(u64).range(1..))]
    pub(super) pr: Option<u64>,
    /// Use only this folder of .agentsmith/contexts/
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
    /// Leave out paths that match this glob, in .gitignore syntax; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub(super) exclude: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Checks")]
pub(crate) struct CheckFlags {
    /// The checks to run, separated by commas [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true,
        value_parser = one_of::<Check>(["secrets", "patterns", "flows", "history", "dependencies"]))]
    pub(super) checks: Vec<Check>,
    /// How many commits to look through, or `all` [default: all]
    #[arg(long, value_name = "N|all")]
    pub(super) history_depth: Option<Depth>,
    /// Download no advisories and no catalog; a named agent is still called
    #[arg(long)]
    offline: bool,
    /// A folder or zip of OSV records to audit against
    #[arg(long, value_name = "PATH")]
    pub(super) advisories: Option<PathBuf>,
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
    /// Stop calling models at this many dollars [default: 5]
    #[arg(long, value_name = "USD")]
    pub(super) max_cost: Option<f64>,
    /// Use nothing that an earlier scan worked out, and ask the model again
    #[arg(long, help_heading = "Running")]
    no_cache: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Gate")]
pub(super) struct GateFlags {
    /// Mark what is new since the merge base with this ref, and take dismissals from it
    #[arg(long, value_name = "REF")]
    pub(super) baseline: Option<String>,
    /// Exit with 3 on a new, undismissed finding of this severity or worse
    #[arg(long, value_name = "SEVERITY", ignore_case = true,
        value_parser = one_of::<Severity>(["critical", "high", "medium", "low", "info"]))]
    fail_on: Option<Severity>,
    /// What a model reviews; the scanners always cover everything [default: changes with --baseline
    /// or --pr, else all]
    #[arg(
        long = "review",
        value_name = "SCOPE",
        ignore_case = true,
        help_heading = "Model review"
    )]
    pub(super) scope: Option<Scope>,
    /// Fail if anything was only partly looked at
    #[arg(long)]
    strict: bool,
    /// Fail if `agent-smith init` was never run in the repository
    #[arg(long)]
    require_init: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Scope {
    Changes,
    All,
}

impl From<Scope> for ReviewScope {
    fn from(scope: Scope) -> Self {
        match scope {
            Scope::Changes => Self::Changes,
            Scope::All => Self::All,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputFlags {
    /// The formats, separated by commas
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true,
        default_value = "console",
        value_parser = Trimmed(FORMATS.map(|(name, _)| name).into()).try_map(format))]
    pub(super) output: Vec<Format>,
    /// The folder for report files and result.md [default: /output if it exists, else
    /// ./agentsmith-output]
    #[arg(long, value_name = "DIR")]
    pub(super) output_dir: Option<PathBuf>,
    /// Post the result on the pull request, in place of an earlier one
    #[arg(long, requires = "pr")]
    comment: bool,
}

const FORMATS: [(&str, Format); 8] = [
    ("console", Format::Console),
    ("summary", Format::Summary),
    ("markdown", Format::Markdown),
    ("sarif", Format::Sarif),
    ("json", Format::Json),
    ("html", Format::Html),
    ("csv", Format::Csv),
    ("cyclonedx", Format::Cyclonedx),
];

fn format(name: String) -> Result<Format, &'static str> {
    let known = FORMATS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(&name));
    known.map(|(_, format)| format).ok_or("unknown format")
}

/// Parses one of `names`, which help and completions then list.
pub(crate) fn one_of<T>(names: [&'static str; 5]) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    Trimmed(names.into()).try_map(|name| name.parse())
}

/// Takes a name with space around it, as in `--output "sarif, html"`.
#[derive(Clone)]
struct Trimmed(PossibleValuesParser);

impl TypedValueParser for Trimmed {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        argument: Option<&Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        self.0.parse_ref(command, argument, value.to_string_lossy().trim().as_ref())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        self.0.possible_values()
    }
}

impl SourceFlags {
    /// The forge that the user says the repository at `address` is on.
    pub(super) fn named_forge(&self, address: &str) -> Option<(ForgeKind, Url)> {
        Some((self.source_type?.forge()?, smith_config::clone_address(address).ok()?))
    }
}

impl ReviewFlags {
    pub(crate) fn agent(&self) -> Option<AgentChoice> {
        let choice = self.agent.clone().map(Choice::Name).or(self.model.clone().map(Choice::Model));
        choice.map(|choice| AgentChoice { choice: Some(choice) })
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

    pub(crate) fn existing_advisories(&self) -> Result<Option<&Path>, BadUsage> {
        match self.advisories.as_deref() {
            Some(path) if !path.exists() => {
                Err(BadUsage(format!("there are no advisories at `{}`", path.display())))
            }
            path => Ok(path),
        }
    }
}

impl Flags {
    /// The request for `target`, but for its source.
    pub(super) fn request(&self, target: &Target) -> ScanRequest {
        let Self { source, checks, review, gate, output, .. } = self;
        ScanRequest {
            branch: source.branch.clone().unwrap_or_default(),
            formats: proto::to_wire(output.output.iter().copied()),
            context: source.context.clone().unwrap_or_default(),
            require_init: gate.require_init,
            strict: gate.strict,
            review: gate.scope.map(ReviewScope::from).unwrap_or_default().into(),
            project: target.project.clone(),
            repo: target.repo.clone(),
            staged: source.staged,
            baseline: target.baseline.clone().unwrap_or_default(),
            fail_on: gate.fail_on.map(proto::Severity::field).unwrap_or_default(),
            excludes: source.exclude.clone(),
            pull_request: source.pr.unwrap_or_default(),
            comment: output.comment,
            own_dismissals: source.staged,
            ..checks.request(review)
        }
    }
}
