//! Settings of the web console.

use schemars::JsonSchema;
use serde::Deserialize;
use url::{Host, Url};

use crate::environment::Secrets;
use crate::error::web_address;
use crate::{Credential, Grant, Repositories, Scope};

/// Settings of the web console.
#[derive(Clone, Debug, Default)]
pub struct Web {
    /// The address at which browsers reach it, if that is not the one it listens on.
    pub url: Option<Url>,
    /// Sign-in with OpenID Connect.
    pub oidc: Option<Oidc>,
}

/// An OpenID provider, and what its users may do.
#[derive(Clone, Debug)]
pub struct Oidc {
    /// The provider's identifier, exactly as its tokens have it.
    pub issuer: String,
    /// What the provider calls the console.
    pub client_id: String,
    /// `None` if the variable that it names is unset.
    pub client_secret: Option<Credential>,
    /// The scopes to ask for, besides `openid`.
    pub scopes: Vec<String>,
    /// The claim that lists a person's groups.
    pub groups_claim: String,
    /// What the members of each group may do.
    pub groups: Vec<GroupGrant>,
}

/// What the members of one group may do.
#[derive(Clone, Debug)]
pub struct GroupGrant {
    /// The group, as the provider names it.
    pub group: String,
    /// What they may do.
    pub grant: Grant,
}

#[derive(Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub(crate) struct WebEntry {
    /// The address at which browsers reach the console. Sign-in with OpenID Connect needs it.
    url: Option<String>,
    oidc: Option<OidcEntry>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
struct OidcEntry {
    /// The provider's identifier, exactly as its tokens have it.
    issuer: String,
    /// What the provider calls the console.
    client_id: String,
    /// `${NAME}` reads an entry of `secrets`, or a variable.
    client_secret: Credential,
    /// The scopes to ask for, besides `openid`; the default is `profile` and `email`.
    scopes: Option<Vec<String>>,
    /// The claim that lists a person's groups; the default is `groups`.
    groups_claim: Option<String>,
    /// What the members of each group may do. Nobody else can sign in.
    groups: Vec<GroupEntry>,
}

// A misspelt `repositories` would open every repository, so an unknown key is an error here.
#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GroupEntry {
    /// The group, as the provider names it.
    name: String,
    role: Role,
    /// The repositories that the role holds for, such as `github.com/acme/pay-*`; the default is all.
    #[serde(default, deserialize_with = "crate::access::stated_list")]
    #[schemars(with = "Vec<String>")]
    repositories: Option<Vec<String>>,
}

/// What the members of a group may do.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Role {
    /// Read findings, runs and reports.
    Viewer,
    /// Also dismiss findings.
    Triager,
    /// Also start and cancel scans, and delete a repository's record.
    Administrator,
}

impl Role {
    fn scopes(self) -> Vec<Scope> {
        match self {
            Self::Viewer => vec![Scope::Read],
            Self::Triager => vec![Scope::Read, Scope::Triage],
            Self::Administrator => Grant::everything().scopes,
        }
    }
}

impl Web {
    pub(crate) fn of_entry(entry: &WebEntry, secrets: &Secrets<'_>) -> Result<Self, String> {
        let url = entry.url.as_deref().map(|text| web_address("url", text)).transpose()?;
        if url.as_ref().is_some_and(|url| url.path() != "/") {
            return Err("`url` has a path, but the console needs a host or port of its own".into());
        }
        if entry.oidc.is_some() && url.is_none() {
            return Err("`oidc` needs `url`, to which the provider sends people back".into());
        }
        let oidc = entry.oidc.as_ref().map(|oidc| Oidc::of_entry(oidc, secrets)).transpose()?;
        Ok(Self { url, oidc })
    }
}

impl Oidc {
    fn of_entry(entry: &OidcEntry, secrets: &Secrets<'_>) -> Result<Self, String> {
        if !is_private_channel(&web_address("oidc.issuer", &entry.issuer)?) {
            return Err("`oidc.issuer` must be an https:// address".into());
        }
        let groups = entry.groups.iter().map(|group| GroupGrant {
            group: group.name.clone(),
            grant: Grant {
                scopes: group.role.scopes(),
                repositories: Repositories::of_entry(group.repositories.as_deref()),
            },
        });
        Ok(Self {
            issuer: entry.issuer.trim().to_owned(),
            client_id: entry.client_id.clone(),
            client_secret: secrets.resolve(Some(&entry.client_secret)),
            scopes: entry.scopes.clone().unwrap_or(vec!["profile".into(), "email".into()]),
            groups_claim: entry.groups_claim.clone().unwrap_or("groups".into()),
            groups: groups.collect(),
        })
    }

    /// What a member of `groups` may do.
    pub fn grants(&self, groups: &[String]) -> Vec<Grant> {
        let applying = self.groups.iter().filter(|entry| groups.contains(&entry.group));
        applying.map(|entry| entry.grant.clone()).collect()
    }
}

/// Whether nobody can listen in on a request to `url`: it has TLS, or stays on this machine.
pub fn is_private_channel(url: &Url) -> bool {
    url.scheme() == "https" || is_loopback(url)
}

/// Whether `url` names this machine in a way that no DNS record can change.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
