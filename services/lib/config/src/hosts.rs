//! Which hosts are forges, and so may be sent a forge's token.

use strum::VariantArray;
use url::Url;

use crate::{Config, Credential, ForgeKind, RepoSource, Tracker, TrackerKind};

impl Config {
    /// Every address that the configuration says is on a forge.
    pub fn forge_addresses(&self) -> impl Iterator<Item = (ForgeKind, &Url)> {
        let repos = self.projects().flat_map(|project| &project.repos);
        let repos = repos.filter_map(|repo| match &repo.source {
            RepoSource::Remote { url, forge } => Some(((*forge)?, url)),
            RepoSource::Local(_) => None,
        });
        let trackers = self.projects().filter_map(|project| match project.tracker.as_ref()? {
            Tracker { kind: TrackerKind::Forge(kind), url, .. } => Some((*kind, url.as_ref()?)),
            Tracker { kind: TrackerKind::Jira, .. } => None,
        });
        let connections = self.connections.values().map(|found| (found.kind, &found.url));
        repos.chain(trackers).chain(connections)
    }

    /// Records the user's own word, such as `--source-type`, that `url` is on a `kind` of forge.
    pub fn name_forge(&mut self, kind: ForgeKind, url: Url) {
        self.named_forges.push((kind, url));
    }

    /// The forge that `url` is on, by its host alone.
    pub fn forge_at(&self, url: &Url) -> Option<ForgeKind> {
        ForgeKind::hosting(url).or_else(|| {
            let mut kinds = ForgeKind::VARIANTS.iter().copied();
            kinds.find(|&kind| self.homes(kind).any(|home| home.origin() == url.origin()))
        })
    }

    /// The token of a `kind` of forge, if `url` is on the host that it belongs to.
    ///
    /// That is any host that the operator calls such a forge; with none, the vendor's own service.
    pub fn forge_token(&self, kind: ForgeKind, url: &Url) -> Option<Credential> {
        let is_public = |url: &Url| ForgeKind::hosting(url) == Some(kind);
        let is_same =
            |home: Url| home.origin() == url.origin() || (is_public(&home) && is_public(url));
        let mut homes = self.homes(kind).peekable();
        let is_own = if homes.peek().is_none() { is_public(url) } else { homes.any(is_same) };
        self.environment.credential(kind.token_variable()).filter(|_| is_own)
    }

    fn homes(&self, kind: ForgeKind) -> impl Iterator<Item = Url> {
        // Each forge's own CI sets one of these.
        let variables: &[&str] = match kind {
            ForgeKind::GitHub => &["GITHUB_SERVER_URL"],
            ForgeKind::GitLab => &["GITLAB_URL", "CI_SERVER_URL"],
            ForgeKind::AzureDevOps => &["SYSTEM_COLLECTIONURI"],
        };
        let ambient = variables.iter().filter_map(|name| self.environment.get(name)?.parse().ok());
        let named = self.named_forges.iter().map(|(kind, url)| (*kind, url));
        let stated = self.forge_addresses().chain(named).filter(move |(forge, _)| *forge == kind);
        stated.map(|(_, url)| web_form(url)).chain(ambient)
    }
}

/// The web address of a repository, from any address that it is cloned from.
pub fn web_form(url: &Url) -> Url {
    let path = url.path().trim_matches('/').trim_end_matches(".git");
    let host = url.host_str().unwrap_or_default();
    let azure = path.strip_prefix("v3/").and_then(|path| path.rsplit_once('/'));
    let is_azure = host == "ssh.dev.azure.com" || host == "vs-ssh.visualstudio.com";
    let web = match (url.scheme(), azure.filter(|_| is_azure)) {
        ("http" | "https", _) => format!("{}/{path}", url.origin().ascii_serialization()),
        (_, Some((project, name))) => format!("https://dev.azure.com/{project}/_git/{name}"),
        ("ssh" | "git", None) => format!("https://{host}/{path}"),
        _ => return url.clone(),
    };
    web.parse().unwrap_or_else(|_| url.clone())
}
