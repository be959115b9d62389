//! The flags of `security-scan`, and the request that they come to.

use std::path::PathBuf;

use clap::builder::TypedValueParser;
use clap::{Args, ValueEnum};
use smith_config::ForgeKind;
use smith_finding::Severity;
use smith_proto::{self as proto, Format, ReviewScope, ScanRequest};
use url::Url;

use crate::exit::BadUsage;
use crate::flags::{self, CheckFlags, ReviewFlags, SourceType, Trimmed, no_effect};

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
    /// Scan on this server instead of in this process. The token is read from AGENTSMITH_TOKEN
    #[arg(long, value_name = "URL", help_heading = "Running")]
    pub(super) server: Option<String>,
    /// Show the steps and what a model's review would cost, and scan nothing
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
    /// The kind of forge that --source-url or --pr is on. Its token variable is then used there
    #[arg(long, value_name = "TYPE", ignore_case = true)]
    pub(super) source_type: Option<SourceType>,
    /// How to sign in to the forge. The only way is a token, from that forge's own variable
    #[arg(long, hide = true, value_parser = ["token", "pat"], ignore_case = true)]
    pub(super) source_auth: Option<String>,
    /// Scan the repositories of this project in the configuration
    #[arg(long, value_name = "NAME")]
    pub(super) project: Option<String>,
    /// Scan only this one of the project's repositories. Without --project, NAME is a folder
    #[arg(long, value_name = "NAME")]
    pub(super) repo: Option<String>,
    /// Scan this branch, tag or commit in full. Your checkout is left as it is
    #[arg(long, value_name = "NAME")]
    pub(super) branch: Option<String>,
    /// Scan what is staged for the next commit, against HEAD
    #[arg(long, conflicts_with_all = ["source_url", "branch", "pr", "baseline"])]
    pub(super) staged: bool,
    /// Scan this pull request's head against its base
    #[arg(long, value_name = "N", conflicts_with = "branch", value_parser = clap::value_parser!(u64).range(1..))]
    pub(super) pr: Option<u64>,
    /// Give the model only this folder of .agentsmith/contexts/
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
    /// Leave out paths that match this glob, in .gitignore syntax. May be repeated
    #[arg(long, value_name = "GLOB")]
    pub(super) exclude: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Gate")]
pub(super) struct GateFlags {
    /// Mark what is new since the merge base with this ref. Dismissals and policy are read from it too
    #[arg(long, value_name = "REF")]
    pub(super) baseline: Option<String>,
    /// Exit with 3 if a finding of this severity or worse is new and not dismissed
    #[arg(long, value_name = "SEVERITY", ignore_case = true,
        value_parser = flags::severity())]
    fail_on: Option<Severity>,
    /// What a model reviews. The scanners always cover everything [default: changes with --baseline
    /// or --pr, else all]
    #[arg(
        long = "review",
        value_name = "SCOPE",
        ignore_case = true,
        help_heading = "Model review"
    )]
    pub(super) scope: Option<Scope>,
    /// Fail if any part of the repository could not be scanned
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
    /// The report formats, separated by commas
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true,
        default_value = "console",
        value_parser = Trimmed(FORMATS.map(|(name, _)| name).into()).try_map(format))]
    pub(super) output: Vec<Format>,
    /// The folder for report files and result.md [default: /output if it exists, else
    /// ./agentsmith-output]
    #[arg(long, value_name = "DIR")]
    pub(super) output_dir: Option<PathBuf>,
    /// Post the result on the pull request, replacing an earlier comment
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

impl SourceFlags {
    /// Refuses those of these flags that would have no effect.
    fn refuse_ineffective(&self, has_server: bool) -> Result<(), BadUsage> {
        let has_project = self.project.is_some();
        let has_folder = self.path.is_some() || self.source_path.is_some();
        let has_url = self.source_url.is_some();
        if self.repo.is_some() && (has_folder || has_url) && !has_project {
            return Err(no_effect("--repo", "the source is already named, and no --project is"));
        }
        if self.staged && has_project && !has_folder {
            return Err(no_effect("--staged", "--project names no checkout: add its folder"));
        }
        let is_cloned = has_url || self.pr.is_some();
        let against_source_type = match self.source_type {
            None => None,
            Some(SourceType::Local) => has_url.then_some("the source is a URL"),
            Some(_) if !is_cloned => Some("there is no --source-url or --pr for it to describe"),
            Some(_) => has_server.then_some("a server knows its forges from its own configuration"),
        };
        if let Some(reason) = against_source_type {
            return Err(no_effect("--source-type", reason));
        }
        if self.source_auth.is_some() && !is_cloned {
            return Err(no_effect("--source-auth", "nothing is cloned"));
        }
        Ok(())
    }

    /// The forge that the user says the repository at `address` is on.
    pub(super) fn named_forge(&self, address: &str) -> Option<(ForgeKind, Url)> {
        Some((self.source_type?.forge()?, smith_config::clone_address(address).ok()?))
    }
}

impl Flags {
    /// Refuses the flags that would have no effect.
    pub(super) fn refuse_ineffective(&self) -> Result<(), BadUsage> {
        let project = self.source.project.as_deref();
        self.checks.refuse_ineffective(&self.review, project)?;
        if self.gate.scope.is_some() {
            self.review.require_model("--review", project)?;
        }
        self.source.refuse_ineffective(self.server.is_some())
    }

    /// The request, but for its source and its baseline, which the `Target` decides.
    pub(super) fn request(&self) -> ScanRequest {
        let Self { source, checks, review, gate, output, .. } = self;
        // With no project, --repo names a folder.
        let repo = source.project.as_ref().and(source.repo.clone());
        ScanRequest {
            branch: source.branch.clone().unwrap_or_default(),
            formats: proto::to_wire(output.output.iter().copied()),
            context: source.context.clone().unwrap_or_default(),
            require_init: gate.require_init,
            strict: gate.strict,
            review: gate.scope.map(ReviewScope::from).unwrap_or_default().into(),
            project: source.project.clone().unwrap_or_default(),
            repo: repo.unwrap_or_default(),
            staged: source.staged,
            fail_on: gate.fail_on.map(proto::Severity::field).unwrap_or_default(),
            excludes: source.exclude.clone(),
            pull_request: source.pr.unwrap_or_default(),
            comment: output.comment,
            own_dismissals: source.staged,
            ..checks.request(review)
        }
    }
}
