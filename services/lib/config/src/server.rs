//! Settings of `agent-smith serve`.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::environment::Secrets;
use crate::file::{ServerEntry, or};
use crate::{Credential, Grant, Repositories, Web};

/// Settings of `agent-smith serve`.
#[derive(Clone, Debug)]
pub struct Server {
    /// Hosts, in lower case, that clients may have cloned, besides the projects' own.
    pub git_hosts: Vec<String>,
    /// The largest upload, in MiB.
    pub max_upload_mb: u32,
    /// The memory that a scanner's work may take, in MiB, if that is less than there is.
    pub max_memory_mb: Option<u32>,
    /// Scans at a time; at least 1.
    pub max_concurrent_scans: u32,
    /// Scans that may wait for their turn; at least 1.
    pub max_queued_scans: u32,
    /// Days that a finished run is kept; at least 1.
    pub retention_days: u32,
    /// Who may call the server.
    pub tokens: Vec<ServerToken>,
    /// The certificate to serve with.
    pub tls: Option<Tls>,
    /// The web console.
    pub web: Web,
}

/// A bearer token that the server accepts.
#[derive(Clone, Debug)]
pub struct ServerToken {
    /// Who holds it.
    pub name: String,
    /// `None` if the variable that it names is unset: the entry then admits nobody.
    pub token: Option<Credential>,
    /// What it allows.
    pub grant: Grant,
}

/// A server's certificate.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Tls {
    /// A PEM file with the certificate chain.
    pub cert: PathBuf,
    /// A PEM file with the private key.
    pub key: PathBuf,
}

impl Server {
    pub(crate) fn of_entry(entry: &ServerEntry, secrets: &Secrets<'_>, web: Web) -> Self {
        let tokens = entry.tokens.iter().map(|token| ServerToken {
            name: token.name.clone(),
            token: secrets.resolve(Some(&token.token)),
            grant: Grant {
                scopes: token.scopes.clone(),
                repositories: Repositories::of_entry(token.repositories.as_deref()),
            },
        });
        Self {
            git_hosts: entry.git_hosts.iter().map(|host| host.trim().to_lowercase()).collect(),
            max_upload_mb: or(entry.max_upload_mb, 1024),
            max_memory_mb: entry.max_memory_mb.map(u32::from),
            max_concurrent_scans: or(entry.max_concurrent_scans, 4),
            max_queued_scans: or(entry.max_queued_scans, 1000),
            retention_days: or(entry.retention_days, 90),
            tokens: tokens.collect(),
            tls: entry.tls.clone(),
            web,
        }
    }
}
