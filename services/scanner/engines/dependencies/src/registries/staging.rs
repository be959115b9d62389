//! Saying which of a repository's feeds have a login.

use std::collections::BTreeSet;

use smith_finding::{Coverage, Gap, counted};
use smith_source::Tree;
use url::Url;

use super::login::credential_for;
use crate::formats::PomStore;
use crate::inventory::Inventory;
use crate::manifest::ManifestKind;
use crate::{AuditSettings, Ecosystem, web};

/// Matches the feeds that `tree` names with the configured logins, and says how that went.
///
/// Nothing is written: the audit adds a login to each request that it makes or relays to its host.
pub fn stage_registries(tree: &Tree, settings: &AuditSettings) -> Coverage {
    if settings.credentials.is_empty() {
        return Coverage::skipped("no registry credentials are configured");
    }
    let inventory = Inventory::read(tree, &PomStore::default(), |format| {
        format.kind == ManifestKind::Settings || format.ecosystem == Ecosystem::PyPi
    });
    let feeds = inventory.manifests.iter().flat_map(|manifest| &manifest.feeds);
    let named = feeds.filter_map(|feed| Url::parse(&feed.address.url).ok());
    let mut staged = BTreeSet::new();
    let mut gaps = BTreeSet::new();
    for url in named.chain(settings.default_registries.values().cloned()) {
        let origin = web::origin(url.as_str());
        if credential_for(&url, settings).is_some() {
            staged.insert(origin);
        } else if settings.credentials.iter().any(|credential| credential.names_host_of(&url)) {
            let reason = match url.scheme() {
                "https" => "its configured token is empty",
                _ => "credentials are sent over HTTPS only",
            };
            gaps.insert(Gap::new(origin, reason));
        }
    }
    let note = match Vec::from_iter(staged).as_slice() {
        [] => "no feed of this repository gets credentials".to_owned(),
        all => format!("credentials staged for {}: {}", counted(all.len(), "feed"), all.join(", ")),
    };
    Coverage::done(note, gaps.into_iter().collect())
}
