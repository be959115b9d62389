//! A project: repositories that are scanned alike.

use std::collections::BTreeMap;
use std::path::PathBuf;

use smith_finding::RepoPath;
use url::Url;

use crate::environment::Secrets;
use crate::error::{Problems, choices, web_address};
use crate::file::{File, PIPELINE, ProjectEntry, RepoEntry, RepoItem, stated};
use crate::{AgentChoice, Connection, Credential, ForgeKind, Tracker, TrackerKind};

/// The label that starts a scan of a pull request, and by default of a ticket.
pub const SCAN_LABEL: &str = "security-review";

/// Repositories that are scanned alike.
#[derive(Clone, Debug)]
pub struct Project {
    /// Its name in `projects:`, in lower case.
    pub name: String,
    /// Its agent for this pipeline; `None` for no model.
    pub agent: Option<AgentChoice>,
    /// Where its tickets are.
    pub tracker: Option<Tracker>,
    /// The repositories that it names one by one.
    pub repos: Vec<Repo>,
    /// The repositories that only a forge's listing can name.
    pub globs: Vec<RepoGlobs>,
    /// The principles file that replaces the default ones.
    pub principles_path: Option<RepoPath>,
    /// Whether a repository must have been initialised.
    pub require_init: bool,
    /// The ticket labels that start a scan.
    pub ticket_labels: Vec<String>,
    /// The secret that Jira signs its webhooks with.
    pub jira_secret: Option<Credential>,
}

/// One repository of a project.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repo {
    /// What `--repo` calls it.
    pub name: String,
    /// Where it is.
    pub source: RepoSource,
    /// The branch to scan when none is named.
    pub default_branch: Option<String>,
}

/// Where a repository is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RepoSource {
    /// A folder.
    Local(PathBuf),
    /// An address to clone.
    Remote {
        /// The address.
        url: Url,
        /// Its forge, if the entry or the host says.
        forge: Option<ForgeKind>,
    },
}

/// The repositories of one connection whose names match a glob.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RepoGlobs {
    /// Where to list them.
    pub connection: Connection,
    /// Globs, each with the branch to scan when none is named.
    pub include: Vec<(String, Option<String>)>,
    /// Globs for names to leave out of those.
    pub exclude: Vec<String>,
}

impl Repo {
    pub(crate) fn of_entry(name: &str, entry: &RepoEntry) -> Result<Self, String> {
        let is_local = |kind: &&str| kind.eq_ignore_ascii_case("local");
        let forge = stated(&entry.kind).filter(|kind| !is_local(kind));
        let forge = forge.map(|kind| ForgeKind::named(kind, " or local")).transpose()?;
        let azure = stated(&entry.organization).zip(stated(&entry.project));
        let source = match (&entry.path, stated(&entry.url), azure) {
            (Some(path), None, _) => RepoSource::Local(path.clone()),
            (Some(path), Some(_), _) if forge.is_none() => RepoSource::Local(path.clone()),
            (_, Some(url), _) => {
                let url = clone_address(url)?;
                RepoSource::Remote { forge: forge.or(ForgeKind::hosting(&url)), url }
            }
            (None, None, Some((organization, project))) => {
                let names = [organization, project, "_git", name];
                let url = ForgeKind::AzureDevOps.address(None, &names)?;
                RepoSource::Remote { url, forge: Some(ForgeKind::AzureDevOps) }
            }
            (None, None, None) => return Err("it needs a `url` or a `path`".to_owned()),
        };
        let default_branch = stated(&entry.default_branch).map(str::to_owned);
        Ok(Self { name: name.to_owned(), source, default_branch })
    }

    /// The repository `name` of a connection.
    pub fn in_connection(connection: &Connection, name: &str) -> Self {
        let url = connection.repository_url(name);
        Self {
            name: name.to_owned(),
            source: RepoSource::Remote { url, forge: Some(connection.kind) },
            default_branch: connection.default_branch.clone(),
        }
    }
}

/// Any address that git takes; `git@host:path` is short for `ssh://git@host/path`.
pub fn clone_address(text: &str) -> Result<Url, String> {
    let full = match text.split_once(':') {
        Some((host, path)) if !path.starts_with("//") => format!("ssh://{host}/{path}"),
        _ => text.to_owned(),
    };
    match Url::parse(&full) {
        Ok(url) if matches!(url.scheme(), "ssh" | "git" | "file") && url.password().is_none() => {
            Ok(url)
        }
        _ if text.contains('?') => {
            Err("`url` has a query; pass credentials in a variable".to_owned())
        }
        _ => web_address("url", text),
    }
}

/// What a project can refer to. `None` stands for an entry whose problem is already recorded.
pub(crate) struct Referents<'a> {
    pub(crate) file: &'a File,
    pub(crate) secrets: &'a Secrets<'a>,
    pub(crate) repos: BTreeMap<String, Option<Repo>>,
    pub(crate) connections: BTreeMap<String, Option<Connection>>,
    pub(crate) trackers: BTreeMap<String, Option<Tracker>>,
}

impl Project {
    pub(crate) fn of_entry(
        name: &str,
        entry: &ProjectEntry,
        referents: &Referents<'_>,
        problems: &mut Problems,
    ) -> Self {
        let key = format!("projects.{name}");
        let file = referents.file;
        let agents = entry.pipelines.iter().map(|pipeline| &pipeline.agent).chain([&entry.agent]);
        for agent in agents.filter_map(stated) {
            problems.check(&key, find("agents", &file.agents, agent));
        }
        let ours = entry.pipelines.iter().find(|ours| ours.name.eq_ignore_ascii_case(PIPELINE));
        let agent = ours.and_then(|ours| stated(&ours.agent)).or(stated(&entry.agent));
        let principles = ours.and_then(|ours| stated(&ours.coding_principles_path));
        let principles = principles.or(stated(&entry.coding_principles_path)).and_then(|path| {
            let path = RepoPath::new(&path.replace('\\', "/"));
            problems.check(&key, path.map_err(|error| error.to_string()))
        });
        let tracker = stated(&entry.tracker).and_then(|tracker| {
            problems.check(&key, find("trackers", &referents.trackers, tracker))?.clone()
        });
        let mut project = Self {
            name: name.to_lowercase(),
            agent: agent.map(|agent| AgentChoice::Name(agent.to_owned())),
            ticket_labels: tracker
                .iter()
                .flat_map(|tracker| ticket_labels(entry, tracker, file))
                .collect(),
            tracker,
            repos: Vec::new(),
            globs: Vec::new(),
            principles_path: principles,
            require_init: entry.require_init.unwrap_or(true),
            jira_secret: referents.secrets.resolve(entry.jira_trigger.secret.as_ref()),
        };
        if entry.repos.is_empty() {
            problems.0.push(format!("{key}: `repos` is missing or empty"));
        }
        for item in &entry.repos {
            problems.check(&key, project.add(item, referents));
        }
        project
    }

    fn add(&mut self, item: &RepoItem, referents: &Referents<'_>) -> Result<(), String> {
        let (written, branch) = match item {
            RepoItem::Name(name) => (name.trim(), None),
            RepoItem::OnBranch { repo, default_branch } => (repo.trim(), stated(default_branch)),
        };
        let branch = branch.map(str::to_owned);
        let qualified = written.split_once('/').filter(|_| !referents.repos.contains_key(written));
        let Some((connection, name)) = qualified else {
            let repo = find("repos", &referents.repos, written)?.clone();
            self.add_repo(repo, branch);
            return Ok(());
        };
        let is_excluded = connection.starts_with('!') || name.starts_with('!');
        let name = name.trim_start_matches('!');
        let connection = connection.trim_start_matches('!');
        let Some(connection) = find("connections", &referents.connections, connection)? else {
            return Ok(());
        };
        if is_excluded {
            self.globs_of(connection).exclude.push(name.to_owned());
        } else if name.contains(['*', '?']) {
            self.globs_of(connection).include.push((name.to_owned(), branch));
        } else {
            self.add_repo(Some(Repo::in_connection(connection, name)), branch);
        }
        Ok(())
    }

    fn add_repo(&mut self, repo: Option<Repo>, branch: Option<String>) {
        let on_branch =
            |repo: Repo| Repo { default_branch: branch.or(repo.default_branch), ..repo };
        self.repos.extend(repo.map(on_branch).filter(|repo| !self.repos.contains(repo)));
    }

    fn globs_of(&mut self, connection: &Connection) -> &mut RepoGlobs {
        let known = self.globs.iter().position(|globs| globs.connection == *connection);
        let index = known.unwrap_or_else(|| {
            let connection = connection.clone();
            self.globs.push(RepoGlobs { connection, include: Vec::new(), exclude: Vec::new() });
            self.globs.len() - 1
        });
        &mut self.globs[index]
    }
}

/// The labels of the nearest map that has any: the project's, its tracker's, or the file's.
fn ticket_labels(entry: &ProjectEntry, tracker: &Tracker, file: &File) -> Vec<String> {
    let trigger = match tracker.kind {
        TrackerKind::Forge(ForgeKind::GitHub) => &entry.github_trigger,
        TrackerKind::Forge(ForgeKind::GitLab) => &entry.gitlab_trigger,
        TrackerKind::Forge(ForgeKind::AzureDevOps) => &entry.azuredevops_trigger,
        TrackerKind::Jira => &entry.jira_trigger,
    };
    let trackers = stated(&entry.tracker).and_then(|name| file.trackers.get(name));
    let trackers = trackers.map(|tracker| &tracker.pipeline_from_label);
    let maps = [Some(&trigger.pipeline_from_label), trackers, Some(&file.pipeline_triggers)];
    let Some(nearest) = maps.into_iter().flatten().find(|labels| !labels.is_empty()) else {
        return vec![SCAN_LABEL.to_owned()];
    };
    let ours = nearest.iter().filter(|(_, pipeline)| pipeline.eq_ignore_ascii_case(PIPELINE));
    ours.map(|(label, _)| label.clone()).collect()
}

fn find<'a, T>(
    section: &str,
    entries: &'a BTreeMap<String, T>,
    name: &str,
) -> Result<&'a T, String> {
    entries.get(name).ok_or_else(|| {
        let known: Vec<_> = entries.keys().take(20).cloned().collect();
        format!("`{name}` is not defined: {}", choices(section, &known))
    })
}
