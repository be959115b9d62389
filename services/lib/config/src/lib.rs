//! The configuration file, `agentsmith.yml`.
//!
//! [`Config::load`] finds the file and validates it once into domain types: an [`Agent`] for each
//! model set-up, a [`Project`] for each group of repositories, and plain settings. With no file it
//! returns the defaults without parsing anything. A file that a scanned repository supplies has
//! [`Trust::ScannedTree`], and may not say where code or credentials go.

mod access;
mod agent;
mod cloud;
mod config;
mod environment;
mod error;
mod file;
mod forge;
mod headers;
mod hosts;
mod keys;
mod limits;
mod lookup;
mod policy;
mod project;
mod provider;
mod registry;
mod repository_key;
mod role;
mod server;
mod settings;
mod spaces;
mod trust;
mod web;

pub use access::{Grant, Repositories, RepositoryPattern, Scope};
pub use agent::{Agent, AgentChoice, AgentError};
pub use cloud::{Cloud, CloudIdentity};
pub use config::Config;
pub use environment::{Credential, Environment, cache_dir, state_dir};
pub use error::ConfigError;
pub use forge::{Connection, ForgeKind, Tracker, TrackerKind};
pub use hosts::web_form;
pub use keys::{json_schema, nearest_name};
pub use limits::{Compaction, CostCap, Price, RateLimit, Retry, ScanLimits, SubAgentLimits};
pub use lookup::{DISCOVERED_PATHS, Lookup};
pub use policy::{AcceptedAdvisory, Deadlines, Policy, PolicyError, RuleSetting};
pub use project::{Project, Repo, RepoGlobs, RepoSource, SCAN_LABEL, clone_address};
pub use provider::Provider;
pub use registry::Registry;
pub use repository_key::{RepositoryKey, repository_name};
pub use role::ModelRole;
pub use server::{Server, ServerToken, Tls};
pub use settings::{AuditTools, Dependencies, ModelCache, SkillSource, Skills};
pub use spaces::with_plain_spaces;
pub use trust::Trust;
pub use web::{GroupGrant, Oidc, Web, is_loopback, is_private_channel};
