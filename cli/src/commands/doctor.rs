//! `agent-smith doctor`.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use anstyle::AnsiColor;
use clap::Args;
use smith_catalog::{Catalog, SkillName};
use smith_config::{Agent, AgentChoice, AgentError, Config, ForgeKind, Lookup, TrackerKind};
use smith_dependencies::{ToolPolicy, audit, check_sandbox};
use smith_finding::{Standing, counted, error_chain, printable};
use smith_model::price;
use smith_scanner::audit_settings;
use smith_source::Tree;
use strum::VariantArray;

use super::Global;
use crate::client::Client;
use crate::exit::Exit;
use crate::{rules, terminal};

/// One pinned package each of two ecosystems, to audit as a scan would.
const SAMPLE: [(&str, &str); 2] = [
    ("requirements.txt", "jinja2==2.10\n"),
    (
        "package-lock.json",
        r#"{"lockfileVersion": 3, "packages": {"node_modules/lodash": {"version": "4.17.4"}}}"#,
    ),
];

#[derive(Args)]
pub(super) struct Flags {
    /// Also check that this server can be reached with AGENTSMITH_TOKEN
    #[arg(long, value_name = "URL")]
    server: Option<String>,
    /// Check what an offline scan would use, and download nothing
    #[arg(long)]
    offline: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Health {
    Ok,
    /// Some scans would be affected.
    Warning,
    /// A scan that relies on it would fail.
    Failure,
}

/// What has been checked so far. Each line is printed at once, as the next may wait on a network.
struct Checkup {
    worst: Health,
}

pub(super) async fn run(flags: Flags, global: &Global) -> anyhow::Result<Exit> {
    let mut checkup = Checkup { worst: Health::Ok };
    if let Some(config) = checkup.configuration(global)? {
        checkup.agents(&config)?;
        checkup.tokens(&config)?;
        checkup.record("catalog", catalog(&config, flags.offline).await)?;
        checkup.record("advisories", advisories(&config, flags.offline).await)?;
    }
    checkup.record("state", state_folder(&smith_config::state_dir()))?;
    match check_sandbox().await {
        Ok(()) => checkup.note(Health::Ok, "sandbox", "bubblewrap starts")?,
        Err(reason) => {
            let effect = "dependencies with no lockfile cannot be resolved";
            checkup.note(Health::Warning, "sandbox", format_args!("{effect}: {reason}"))?;
        }
    }
    if let Some(address) = &flags.server {
        let answer = Client::remote(address)?.latest_runs(1).await;
        checkup.record("server", answer.map(|_| format!("{address} lets this client read")))?;
    }
    Ok(if checkup.worst == Health::Failure { Exit::Failed } else { Exit::Done })
}

impl Checkup {
    fn note(&mut self, health: Health, subject: &str, detail: impl Display) -> io::Result<()> {
        self.worst = self.worst.max(health);
        let (label, colour) = match health {
            Health::Ok => ("ok", AnsiColor::Green),
            Health::Warning => ("warn", AnsiColor::Yellow),
            Health::Failure => ("fail", AnsiColor::Red),
        };
        let style = colour.on_default().bold();
        let detail = detail.to_string().lines().map(printable).collect::<Vec<_>>().join("\n");
        terminal::print(format_args!("{style}{label:4}{style:#}  {subject:10}  {detail}\n"))
    }

    fn record(&mut self, subject: &str, outcome: anyhow::Result<String>) -> io::Result<()> {
        match outcome {
            Ok(detail) => self.note(Health::Ok, subject, detail),
            Err(error) => self.note(Health::Failure, subject, error_chain(error.as_ref())),
        }
    }

    /// The configuration, as a scan of the current folder would read it.
    fn configuration(&mut self, global: &Global) -> io::Result<Option<Config>> {
        let (explicit, scanned_tree) = (global.config.clone(), Some(".".into()));
        let config = match Config::load(&Lookup { explicit, scanned_tree, ..Lookup::default() }) {
            Ok(config) => config,
            Err(error) => return self.record("config", Err(error.into())).map(|()| None),
        };
        let source = config.path.as_ref().map(|path| path.display().to_string());
        self.note(
            Health::Ok,
            "config",
            source.as_deref().unwrap_or("no file; the defaults apply"),
        )?;
        for warning in &config.warnings {
            self.note(Health::Warning, "config", warning)?;
        }
        Ok(Some(config))
    }

    /// No model is called and no token fetched, so credentials are only known to be there.
    fn agents(&mut self, config: &Config) -> io::Result<()> {
        for name in config.agent_names() {
            match config.agent(&AgentChoice::Name(name.to_owned())) {
                Ok(agent) => self.agent(&agent)?,
                Err(other @ AgentError::ExternalWorker(_)) => {
                    self.note(Health::Warning, "agent", other)?
                }
                Err(error) => self.note(Health::Failure, "agent", error)?,
            }
        }
        Ok(())
    }

    fn agent(&mut self, agent: &Agent) -> io::Result<()> {
        let (name, primary) = (&agent.name, &agent.primary);
        let access = match (&primary.key, &primary.cloud.identity) {
            (Some(_), _) => "has a key".to_owned(),
            (None, Some(identity)) => format!("signs in with {identity}"),
            (None, None) => "needs no key".to_owned(),
        };
        let model = format!("{}/{}", primary.provider, primary.model);
        self.note(Health::Ok, "agent", format_args!("{name}: {model} {access}"))?;

        let unpriced = agent.roles().into_iter().filter(|role| price(agent, role).is_none());
        for model in unpriced.map(|role| &role.model).collect::<BTreeSet<_>>() {
            let advice = "so the dollar cap is only an estimate: set `pricing`";
            let detail = format!("{name}: {model} has no known price, {advice}");
            self.note(Health::Warning, "agent", detail)?;
        }
        Ok(())
    }

    fn tokens(&mut self, config: &Config) -> io::Result<()> {
        for &forge in ForgeKind::VARIANTS {
            if config.forge_addresses().any(|(kind, _)| kind == forge) {
                let variable = forge.token_variable();
                self.token(variable, config.environment.get(variable).is_some())?;
            }
        }
        let mut trackers = config.projects().filter_map(|project| project.tracker.as_ref());
        if trackers.any(|tracker| tracker.kind == TrackerKind::Jira) {
            self.token("JIRA_TOKEN", config.environment.get("JIRA_TOKEN").is_some())?;
        }
        for registry in &config.registries {
            self.token(&format!("the token of {}", registry.host), registry.token.is_some())?;
        }
        for client in &config.server.tokens {
            self.token(&format!("the server token `{}`", client.name), client.token.is_some())?;
        }
        Ok(())
    }

    fn token(&mut self, name: &str, is_set: bool) -> io::Result<()> {
        if is_set {
            self.note(Health::Ok, "token", format_args!("{name} is set"))
        } else {
            self.note(Health::Warning, "token", format_args!("{name} is not set"))
        }
    }
}

async fn catalog(config: &Config, offline: bool) -> anyhow::Result<String> {
    let catalog = Catalog::reuse(config, offline).await?;
    terminal::warnings(&catalog.warnings);
    if config.agent_names().next().is_some() {
        catalog.skill(SkillName::Master)?;
    }
    let patterns = rules::patterns(catalog.patterns)?;
    Ok(format!("{}, with {}", catalog.origin, counted(patterns.rules().count(), "pattern")))
}

async fn advisories(config: &Config, offline: bool) -> anyhow::Result<String> {
    let folder = tempfile::tempdir()?;
    for (name, text) in SAMPLE {
        fs::write(folder.path().join(name), text)?;
    }
    let mut settings = audit_settings(config, &smith_config::state_dir());
    settings.offline = offline;
    // Only the source of advisories is being checked.
    settings.deprecations = false;
    settings.tools = ToolPolicy::Never;
    let tree = Tree::open(folder.path(), smith_source::Options::default())?;
    let coverage = audit(Arc::new(tree), &settings).await.coverage;
    anyhow::ensure!(coverage.standing != Standing::Outstanding, coverage.note);
    Ok(format!("a sample of {}", coverage.note))
}

fn state_folder(folder: &Path) -> anyhow::Result<String> {
    let written = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    written.map_err(|error| anyhow::anyhow!("cannot write in {}: {error}", folder.display()))?;
    Ok(format!("{} is writable", folder.display()))
}
