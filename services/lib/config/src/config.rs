//! The validated configuration.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use url::Url;

use crate::agent::Shared;
use crate::environment::Secrets;
use crate::error::Problems;
use crate::file::{File, LimitsEntry, PIPELINE};
use crate::keys::UnknownKey;
use crate::limits::at_least;
use crate::project::Referents;
use crate::{
    Agent, AgentChoice, AgentError, ConfigError, Connection, CostCap, Dependencies, Environment,
    ForgeKind, Lookup, ModelCache, Policy, Project, Registry, Repo, RepoSource, Server, Skills,
    Tracker, Trust, json_schema, keys, trust,
};

/// The largest file that is read.
const MAX_BYTES: usize = 4 * 1024 * 1024;

/// A validated configuration. The default is what applies with no file.
#[derive(Clone, Debug)]
pub struct Config {
    /// The file that it came from.
    pub path: Option<PathBuf>,
    /// Who wrote that file.
    pub trust: Trust,
    /// Likely mistakes in it, to show the user.
    pub warnings: Vec<String>,
    /// Organisations and groups whose repositories can be listed, by name.
    pub connections: BTreeMap<String, Connection>,
    /// Credentials for private package feeds.
    pub registries: Vec<Registry>,
    /// Where the catalog comes from.
    pub skills: Skills,
    /// Hosts that the master's web tools may reach, besides the advisory sites.
    pub http_allow_list: Vec<String>,
    /// Paths to leave out of every scan, in `.gitignore` syntax.
    pub exclude: Vec<String>,
    /// The organisation's rule settings and deadlines.
    pub policy: Policy,
    /// The policy of the home folder's file, if a discovered file has taken that one's place. It
    /// still comes first, so that a repository cannot shed a lock by bringing a configuration.
    pub home_policy: Policy,
    /// How dependencies are audited.
    pub dependencies: Dependencies,
    /// How model answers are kept for reuse.
    pub model_cache: ModelCache,
    /// Settings of `agent-smith serve`.
    pub server: Server,
    /// The variables that it was resolved against.
    pub environment: Environment,
    agents: BTreeMap<String, Result<Agent, AgentError>>,
    projects: BTreeMap<String, Project>,
    limits: LimitsEntry,
    cost_cap: CostCap,
    /// Forges that the user named outside the file.
    pub(crate) named_forges: Vec<(ForgeKind, Url)>,
}

impl Default for Config {
    fn default() -> Self {
        Self::of_file(&File::default(), &Environment::default(), &mut Problems::default())
    }
}

impl Config {
    /// Finds, reads and validates the configuration.
    pub fn load(lookup: &Lookup) -> Result<Self, ConfigError> {
        let Some((path, trust)) = lookup.find() else {
            return Ok(Self { environment: lookup.environment.clone(), ..Self::default() });
        };
        let mut bytes = Vec::new();
        std::fs::File::open(&path)
            .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|source| ConfigError::Unreadable { path: path.clone(), source })?;
        let config = Self::parse(&bytes, &path, trust, &lookup.environment)?;
        // `--project` can reach the folder that a discovered file is in through the file itself.
        let scans_itself = lookup.explicit.is_none()
            && config.projects().flat_map(|project| &project.repos).any(|repo| {
                matches!(&repo.source, RepoSource::Local(tree) if lookup.supplies(tree, &path))
            });
        if scans_itself && trust == Trust::Operator {
            return Self::parse(&bytes, &path, Trust::ScannedTree, &lookup.environment);
        }
        Ok(config)
    }

    /// Validates a file's `content`. `path` only names it in messages.
    pub fn parse(
        content: impl AsRef<[u8]>,
        path: impl AsRef<Path>,
        trust: Trust,
        environment: &Environment,
    ) -> Result<Self, ConfigError> {
        let (content, path) = (content.as_ref(), path.as_ref().to_owned());
        let invalid = |problems| ConfigError::Invalid { path: path.clone(), problems };
        if content.len() > MAX_BYTES {
            return Err(invalid(vec!["it is larger than 4 MiB".to_owned()]));
        }
        let text = crate::spaces::with_plain_spaces(&encoding_rs::UTF_8.decode(content).0);
        let file: File = yaml(&text).map_err(|problem| invalid(vec![problem]))?;
        let document = yaml(&text).map_err(|problem| invalid(vec![problem]))?;
        let (refused, ignored): (Vec<_>, Vec<_>) = keys::unknown_keys(&document, &json_schema())
            .into_iter()
            .partition(|key| key.path.starts_with("policy."));
        let warnings: Vec<_> = ignored.iter().map(UnknownKey::warning).collect();

        // A misspelt lock or path would change which findings count, so there it is an error.
        let mut problems = Problems(refused.iter().map(UnknownKey::error).collect());
        if refused.is_empty() {
            problems.0.extend(file.policy.problems().iter().map(|text| format!("policy.{text}")));
        }
        let config = Self::of_file(&file, environment, &mut problems);
        if !problems.0.is_empty() {
            // A misspelt key is often the cause.
            return Err(invalid([problems.0, warnings].concat()));
        }
        let keys = trust::operator_keys(&file, &config);
        if trust == Trust::ScannedTree && !keys.is_empty() {
            return Err(ConfigError::Untrusted { path, keys });
        }
        Ok(Self { path: Some(path), trust, warnings, ..config })
    }

    /// Its layers of policy, in order, each with what messages call it.
    pub fn policies(&self) -> impl Iterator<Item = (&'static str, &Policy)> {
        let layers = [
            ("the home folder's configuration", &self.home_policy),
            ("the configuration", &self.policy),
        ];
        layers.into_iter().filter(|(_, policy)| **policy != Policy::default())
    }

    /// The chosen agent, with its keys.
    pub fn agent(&self, choice: &AgentChoice) -> Result<Agent, AgentError> {
        self.agent_settings(choice)?.callable()
    }

    /// The chosen agent, whether or not this process holds its keys.
    pub fn agent_settings(&self, choice: &AgentChoice) -> Result<Agent, AgentError> {
        match choice {
            AgentChoice::Name(name) => self.agents.get(name).cloned().unwrap_or_else(|| {
                let known = self.agent_names().map(str::to_owned).collect();
                Err(AgentError::Unknown { name: name.clone(), known })
            }),
            AgentChoice::Model(model) => {
                let Self { limits, cost_cap, environment, .. } = self;
                let secrets = &Secrets { named: &BTreeMap::new(), environment };
                Agent::of_model(model, &Shared { limits, cost_cap: *cost_cap, secrets })
            }
        }
    }

    /// The names in `agents:`.
    pub fn agent_names(&self) -> impl Iterator<Item = &str> {
        self.agents.keys().map(String::as_str)
    }

    /// The project `name`, in any letter case.
    pub fn project(&self, name: &str) -> Result<&Project, ConfigError> {
        self.projects.get(&name.to_lowercase()).ok_or_else(|| ConfigError::UnknownProject {
            name: name.to_owned(),
            known: self.projects.keys().cloned().collect(),
        })
    }

    /// Every project.
    pub fn projects(&self) -> impl Iterator<Item = &Project> {
        self.projects.values()
    }

    fn of_file(file: &File, environment: &Environment, problems: &mut Problems) -> Self {
        let secrets = Secrets { named: &file.secrets, environment };
        let cost_cap = problems.check("pipeline_cost_cap", cost_cap(file)).unwrap_or_default();
        let shared = Shared { limits: &file.limits, cost_cap, secrets: &secrets };
        let mut agents = BTreeMap::new();
        for (name, entry) in &file.agents {
            let agent = Agent::of_entry(name, entry, &shared);
            if let Err(AgentError::Invalid { reason, .. }) = &agent {
                problems.0.push(format!("agents.{name}: {reason}"));
            }
            agents.insert(name.clone(), agent);
        }

        let referents = Referents {
            file,
            secrets: &secrets,
            repos: problems.check_each("repos", &file.repos, Repo::of_entry),
            connections: problems.check_each("connections", &file.connections, |name, entry| {
                Connection::of_entry(name, entry, environment)
            }),
            trackers: problems.check_each("trackers", &file.trackers, |_, entry| {
                Tracker::of_entry(entry, environment)
            }),
        };
        let mut projects = BTreeMap::new();
        for (name, entry) in &file.projects {
            let project = Project::of_entry(name, entry, &referents, problems);
            if projects.insert(project.name.clone(), project).is_some() {
                problems.0.push(format!("projects.{name}: another differs only in letter case"));
            }
        }

        let connections = referents.connections.into_iter();
        let registries = file.registries.iter().map(|entry| Registry::of_entry(entry, &secrets));
        let web = problems.check("server.web", crate::Web::of_entry(&file.server.web, &secrets));
        Self {
            path: None,
            trust: Trust::Operator,
            warnings: Vec::new(),
            connections: connections.filter_map(|(name, valid)| Some((name, valid?))).collect(),
            registries: registries
                .filter_map(|registry| problems.check("registries", registry))
                .collect(),
            skills: problems.check("skills", Skills::of_entry(&file.skills)).unwrap_or_default(),
            http_allow_list: file.http_allow_list.clone(),
            exclude: file.exclude.clone(),
            policy: file.policy.clone(),
            home_policy: Policy::default(),
            dependencies: file.dependencies.clone(),
            model_cache: file.model_cache,
            server: Server::of_entry(&file.server, &secrets, web.unwrap_or_default()),
            environment: environment.clone(),
            agents,
            projects,
            limits: file.limits,
            cost_cap,
            named_forges: Vec::new(),
        }
    }
}

fn cost_cap(file: &File) -> Result<CostCap, String> {
    let caps = &file.pipeline_cost_cap;
    let ours = caps.per_pipeline.get(PIPELINE).copied().unwrap_or_default();
    let usd = ours.usd.or(caps.default.usd).unwrap_or(CostCap::default().usd);
    let tokens = ours.tokens.or(caps.default.tokens).map(u64::from);
    Ok(CostCap { usd: at_least("usd", usd, 0.0)?, tokens })
}

pub(crate) fn yaml<T: DeserializeOwned + Default>(text: &str) -> Result<T, String> {
    let options = serde_saphyr::options! {
        // The quoted lines could hold a credential.
        with_snippet: false,
        // A section with nothing under it is empty.
        null_as_string: true,
        coerce_quoted_scalars: true,
    };
    let document = serde_saphyr::from_str_with_options::<Option<T>>(text, options);
    document.map(Option::unwrap_or_default).map_err(|error| error.to_string())
}
