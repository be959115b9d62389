//! The file as it is written.
//!
//! These types also give the JSON Schema, and through it the known keys. A section that other
//! pipelines add keys to is open; one marked `deny_unknown_fields` warns of every unknown key.

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Compaction, Credential, Dependencies, ModelCache, Policy, Price, RateLimit, Retry, Scope, Tls,
};

/// This pipeline's name, wherever the file names one.
pub(crate) const PIPELINE: &str = "security-scan";

/// The pipeline that each ticket label starts.
pub(crate) type Labels = BTreeMap<String, String>;

/// Agent Smith's configuration.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, title = "agentsmith.yml")]
#[schemars(extend("patternProperties" = {"^x-": {}}))]
pub(crate) struct File {
    /// Model set-ups, by the name that `--agent` takes.
    pub agents: BTreeMap<String, AgentEntry>,
    /// How much of a review may be delegated.
    pub limits: LimitsEntry,
    /// When a scan stops calling its model.
    pub pipeline_cost_cap: CostCapsEntry,
    /// Repositories, by the name that projects use.
    pub repos: BTreeMap<String, RepoEntry>,
    /// Organisations and groups whose repositories projects name as `connection/Repo`.
    pub connections: BTreeMap<String, ConnectionEntry>,
    /// Ticket systems, by the name that projects use.
    pub trackers: BTreeMap<String, TrackerEntry>,
    /// Groups of repositories, by the name that `--project` takes.
    pub projects: BTreeMap<String, ProjectEntry>,
    /// The pipeline that each ticket label starts, where a project and its tracker do not say.
    pub pipeline_triggers: Labels,
    /// Named credentials; `${NAME}` reads a variable.
    pub secrets: BTreeMap<String, Option<Credential>>,
    /// Credentials for private package feeds.
    pub registries: Vec<RegistryEntry>,
    /// Where the catalog comes from.
    pub skills: SkillsEntry,
    /// Hosts that the master's web tools may reach, besides the advisory sites.
    pub http_allow_list: Vec<String>,
    /// Paths to leave out of every scan, in `.gitignore` syntax.
    pub exclude: Vec<String>,
    /// The organisation's rule settings, which come before a repository's own.
    pub policy: Policy,
    /// How dependencies are audited.
    pub dependencies: Dependencies,
    /// How model answers are kept for reuse.
    pub model_cache: ModelCache,
    /// Settings of `agent-smith serve`.
    pub server: ServerEntry,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub(crate) struct AgentEntry {
    /// `claude`, `bedrock`, `vertex`, `foundry`, `openai`, `azure_openai`, `gemini`, `ollama` or
    /// `openai_compatible`.
    #[serde(rename = "type")]
    pub provider: Option<String>,
    /// The model of every role that `models` leaves out.
    pub model: Option<String>,
    /// The name of the variable that holds the key.
    pub api_key_secret: Option<String>,
    /// The provider's address.
    pub endpoint: Option<String>,
    /// Another name for `endpoint`.
    pub base_url: Option<String>,
    /// Further headers of every request; a value `${NAME}` reads a secret or a variable.
    pub headers: BTreeMap<String, Credential>,
    /// The Bedrock or Vertex region.
    pub region: Option<String>,
    /// The Google Cloud project, for Vertex.
    pub project: Option<String>,
    /// What Azure, Foundry, Bedrock or Vertex calls the model; the default is the model's name.
    pub deployment: Option<String>,
    /// The Azure API version.
    pub api_version: Option<String>,
    /// How long a model may stay silent; the default is 300.
    pub network_timeout_seconds: Option<NonZeroU32>,
    pub retry: Retry,
    /// The provider's prompt cache.
    pub cache: CacheEntry,
    pub compaction: Compaction,
    pub rate_limit: RateLimit,
    pub pricing: PricingEntry,
    /// A model for each role.
    pub models: RolesEntry,
    /// Tool iterations for each sub-agent; the default is 100.
    pub max_sub_agent_loop_iterations: Option<NonZeroU32>,
    /// A review that read fewer source files is driven once more; the default is 6.
    pub scan_min_source_reads: Option<u32>,
    /// Tool iterations a pass; the default is 100.
    pub scan_master_loop_iterations: Option<NonZeroU32>,
    /// The budget for the closing list of findings; the default is 32000.
    pub scan_master_max_output_tokens: Option<NonZeroU32>,
    /// The input window where the role states none; the default is 200000.
    pub scan_context_window_tokens: Option<NonZeroU32>,
}

#[derive(Default, Deserialize, JsonSchema)]
pub(crate) struct CacheEntry {
    /// The default is true.
    pub is_enabled: Option<bool>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub(crate) struct PricingEntry {
    /// Prices by model id, over the built-in ones.
    pub models: BTreeMap<String, Price>,
}

#[derive(Default, Deserialize, JsonSchema)]
pub(crate) struct RolesEntry {
    /// The master and its sub-agents.
    pub primary: Option<RoleEntry>,
    /// The scout.
    pub scout: Option<RoleEntry>,
    /// The refuter.
    pub reasoning: Option<RoleEntry>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(crate) struct RoleEntry {
    /// The model's id.
    pub model: Option<String>,
    /// The longest answer.
    pub max_tokens: Option<NonZeroU32>,
    /// What Azure, Foundry, Bedrock or Vertex calls the model.
    pub deployment: Option<String>,
    /// A provider other than the agent's.
    pub provider_type: Option<String>,
    /// An address other than the agent's.
    pub endpoint: Option<String>,
    /// The model's input window.
    pub context_window_tokens: Option<NonZeroU32>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
pub(crate) struct LimitsEntry {
    /// The default is 20; 0 turns delegation off.
    pub max_sub_agents_per_run: Option<u32>,
    /// The default is 4.
    pub max_concurrent_sub_agents: Option<NonZeroU32>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct CostCapsEntry {
    /// The cap of every pipeline.
    pub default: CostCapEntry,
    /// Its `security-scan` entry overrides `default`.
    pub per_pipeline: BTreeMap<String, CostCapEntry>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(crate) struct CostCapEntry {
    /// US dollars a scan; the default is 5.
    pub usd: Option<f64>,
    /// Tokens a scan.
    pub tokens: Option<NonZeroU64>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct RepoEntry {
    /// `github`, `gitlab`, `azure_devops` or `local`.
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// The address to clone.
    pub url: Option<String>,
    /// The folder of a local repository.
    pub path: Option<PathBuf>,
    /// The Azure DevOps organisation, where there is no `url`.
    pub organization: Option<String>,
    /// The Azure DevOps project, where there is no `url`.
    pub project: Option<String>,
    /// The branch to scan when none is named.
    pub default_branch: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct ConnectionEntry {
    /// `github`, `gitlab` or `azure_devops`.
    #[serde(rename = "type")]
    pub kind: String,
    /// A self-hosted forge's host or address.
    pub host: Option<String>,
    /// The GitHub organisation or user.
    pub owner: Option<String>,
    /// The GitLab group.
    pub group: Option<String>,
    /// The Azure DevOps organisation.
    pub organization: Option<String>,
    /// The Azure DevOps project.
    pub project: Option<String>,
    /// The branch to scan when none is named.
    pub default_branch: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct TrackerEntry {
    /// `github`, `gitlab`, `azure_devops` or `jira`.
    #[serde(rename = "type")]
    pub kind: String,
    /// The repository, project or site that holds the tickets.
    pub url: Option<String>,
    /// The Azure DevOps organisation.
    pub organization: Option<String>,
    /// The Azure DevOps project, GitLab project path or Jira project key.
    pub project: Option<String>,
    /// The pipeline that each ticket label starts.
    #[serde(default)]
    pub pipeline_from_label: Labels,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct ProjectEntry {
    /// An entry of `agents`; with none, no model is used.
    pub agent: Option<String>,
    /// An entry of `trackers`.
    pub tracker: Option<String>,
    /// Entries of `repos`, `connection/Repo`, or globs; `!` excludes.
    pub repos: Vec<RepoItem>,
    /// The `security-scan` entry overrides `agent` and `coding_principles_path`.
    pub pipelines: Vec<PipelineEntry>,
    /// The principles file, from the repository's root.
    pub coding_principles_path: Option<String>,
    /// Whether a repository must have been initialised; the default is true.
    pub require_init: Option<bool>,
    pub github_trigger: TriggerEntry,
    pub gitlab_trigger: TriggerEntry,
    pub azuredevops_trigger: TriggerEntry,
    pub jira_trigger: TriggerEntry,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a repository is a name, or `{repo: NAME, default_branch: BRANCH}`")]
pub(crate) enum RepoItem {
    Name(String),
    OnBranch { repo: String, default_branch: Option<String> },
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct PipelineEntry {
    /// The pipeline.
    pub name: String,
    /// An entry of `agents`.
    pub agent: Option<String>,
    /// The principles file, from the repository's root.
    pub coding_principles_path: Option<String>,
}

/// What starts a scan from a ticket.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct TriggerEntry {
    /// The pipeline that each ticket label starts.
    pub pipeline_from_label: Labels,
    /// The secret that Jira signs its webhooks with.
    pub secret: Option<Credential>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(crate) struct RegistryEntry {
    /// The feed's host; its subdomains match too.
    pub host: String,
    /// The default is `any`.
    pub username: Option<String>,
    /// `${NAME}` reads an entry of `secrets`, or a variable.
    pub token: Option<Credential>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(crate) struct SkillsEntry {
    /// `embedded`, `default` (a release), `path` or `url`; inferred from the other keys.
    pub source: Option<String>,
    /// A release, such as `v4.6.0`.
    pub version: Option<String>,
    /// A folder that holds `skills/`.
    pub path: Option<PathBuf>,
    /// The address of a `.tar.gz`.
    pub url: Option<String>,
    /// The archive's SHA-256.
    pub sha256: Option<String>,
    /// Where a download is unpacked.
    pub cache_dir: Option<PathBuf>,
}

#[derive(Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub(crate) struct ServerEntry {
    /// Hosts that clients may ask the server to clone from, besides its projects' own.
    pub git_hosts: Vec<String>,
    /// The largest upload; the default is 1024.
    pub max_upload_mb: Option<NonZeroU32>,
    /// The memory that a scanner's work may take; the default is its container's or machine's.
    pub max_memory_mb: Option<NonZeroU32>,
    /// Scans at a time; the default is 4.
    pub max_concurrent_scans: Option<NonZeroU32>,
    /// Scans that may wait for their turn before clients are told to retry; the default is 1000.
    pub max_queued_scans: Option<NonZeroU32>,
    /// Days that a finished run is kept; the default is 90.
    pub retention_days: Option<NonZeroU32>,
    /// Who may call the server.
    pub tokens: Vec<TokenEntry>,
    pub tls: Option<Tls>,
    pub web: crate::web::WebEntry,
}

// A misspelt `repositories` would open every repository, so an unknown key is an error here.
#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TokenEntry {
    /// Who holds it.
    pub name: String,
    /// `${NAME}` reads an entry of `secrets`, or a variable.
    pub token: Credential,
    /// What it allows.
    pub scopes: Vec<Scope>,
    /// The repositories that it is limited to, such as `github.com/acme/pay-*`; the default is all.
    #[serde(default, deserialize_with = "crate::access::stated_list")]
    #[schemars(with = "Vec<String>")]
    pub repositories: Option<Vec<String>>,
}

/// A key's text, unless it is absent or blank.
pub(crate) fn stated(value: &Option<String>) -> Option<&str> {
    value.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

/// A positive count, or its default.
pub(crate) fn or(value: Option<NonZeroU32>, default: u32) -> u32 {
    value.map_or(default, NonZeroU32::get)
}
