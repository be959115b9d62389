//! The repositories of an organisation, group or project.

use globset::{GlobBuilder, GlobMatcher};
use serde_json::Value;
use smith_config::{Config, Connection, ForgeKind, Project, Repo, RepoGlobs, TrackerKind};
use url::Url;

use crate::ForgeError;
use crate::client::Client;
use crate::json::{items, text};
use crate::services::{at, azure, github, gitlab, names};

/// Every repository of `project`: those that it names, then those that its globs match.
///
/// Archived and disabled repositories match no glob.
pub async fn repositories(config: &Config, project: &Project) -> Result<Vec<Repo>, ForgeError> {
    let mut repos = project.repos.clone();
    for globs in project.globs.iter().filter(|globs| !globs.include.is_empty()) {
        let selection = Selection::new(globs)?;
        let mut listed = list(config, &globs.connection).await?;
        listed.sort();
        let matched = listed.iter().filter_map(|name| selection.repository(name));
        // A repository that the project also names keeps the settings that it has there.
        repos.extend(
            matched.filter(|repo| project.repos.iter().all(|named| named.source != repo.source)),
        );
    }
    Ok(repos)
}

/// A connection's globs, compiled. Forges ignore letter case in names.
pub(crate) struct Selection<'a> {
    globs: &'a RepoGlobs,
    include: Vec<GlobMatcher>,
    exclude: Vec<GlobMatcher>,
}

impl<'a> Selection<'a> {
    pub(crate) fn new(globs: &'a RepoGlobs) -> Result<Self, globset::Error> {
        let include = globs.include.iter().map(|(glob, _)| compile(glob));
        let exclude = globs.exclude.iter().map(|glob| compile(glob)).collect::<Result<_, _>>()?;
        Ok(Self { globs, include: include.collect::<Result<_, _>>()?, exclude })
    }

    /// The connection's repository `name`, if the globs select it.
    pub(crate) fn repository(&self, name: &str) -> Option<Repo> {
        let index = self.include.iter().position(|glob| glob.is_match(name))?;
        let repo = Repo::in_connection(&self.globs.connection, name);
        let default_branch = self.globs.include[index].1.clone().or(repo.default_branch);
        let is_excluded = self.exclude.iter().any(|glob| glob.is_match(name));
        (!is_excluded).then_some(Repo { default_branch, ..repo })
    }
}

fn compile(glob: &str) -> Result<GlobMatcher, globset::Error> {
    Ok(GlobBuilder::new(glob).case_insensitive(true).build()?.compile_matcher())
}

/// The names of a connection's repositories, but for the archived and disabled ones.
pub async fn list(config: &Config, connection: &Connection) -> Result<Vec<String>, ForgeError> {
    let (url, environment) = (&connection.url, &config.environment);
    let client = Client::new(config, TrackerKind::Forge(connection.kind), url)?;
    match connection.kind {
        ForgeKind::GitHub => {
            let (api, owner) =
                (github::api(url, environment), names(url).pop().unwrap_or_default());
            let listing = |kind| at(&api, &[kind, &owner, "repos"], "per_page=100");
            let read = |page: &Value| active(items(page, ""), "/name");
            match client.gather(listing("orgs"), read, |_| None).await {
                Err(ForgeError::Refused { status, .. }) if status.as_u16() == 404 => {
                    let mut repos = client.gather(listing("users"), read, |_| None).await?;
                    repos.extend(private_repositories(&client, &api, &owner).await?);
                    repos.sort();
                    repos.dedup();
                    Ok(repos)
                }
                listed => listed,
            }
        }
        ForgeKind::GitLab => {
            let (api, group) = gitlab::locate(url, environment);
            let query =
                "include_subgroups=true&with_shared=false&order_by=id&sort=asc&per_page=100";
            let listing = at(&api, &["groups", &group, "projects"], query);
            let read = |page: &Value| active(items(page, ""), "/path_with_namespace");
            let paths = client.gather(listing, read, |_| None).await?;
            Ok(paths
                .iter()
                .filter_map(|path| path.get(group.len() + 1..))
                .map(Into::into)
                .collect())
        }
        ForgeKind::AzureDevOps => {
            let listing = at(url, &["_apis", "git", "repositories"], azure::VERSION);
            Ok(active(items(&client.get(&listing).await?, "/value"), "/name"))
        }
    }
}

/// The private repositories of the GitHub user `owner` that the token can read. The user's own
/// listing has only the public ones, whoever asks.
async fn private_repositories(
    client: &Client,
    api: &Url,
    owner: &str,
) -> Result<Vec<String>, ForgeError> {
    if client.is_anonymous() {
        return Ok(Vec::new());
    }
    let owned = |repos: &[Value]| {
        let is_owned = |repo: &&Value| text(repo, "/owner/login").eq_ignore_ascii_case(owner);
        active(repos.iter().filter(is_owned), "/name")
    };
    let query = "visibility=private&affiliation=owner,collaborator&per_page=100";
    let of_user = at(api, &["user", "repos"], query);
    match client.gather(of_user, |page| owned(items(page, "")), |_| None).await {
        // An app's token is no user's.
        Err(error) if error.is_denial() => {
            let of_app = at(api, &["installation", "repositories"], "per_page=100");
            client.gather(of_app, |page| owned(items(page, "/repositories")), |_| None).await
        }
        listed => listed,
    }
}

/// The `field` of each of `repos` that is neither archived nor disabled.
fn active<'a>(repos: impl IntoIterator<Item = &'a Value>, field: &str) -> Vec<String> {
    let active =
        repos.into_iter().filter(|repo| repo["archived"] != true && repo["isDisabled"] != true);
    active.map(|repo| text(repo, field)).collect()
}
