//! Package registries: which ones serve a manifest, how far they are trusted, and their logins.

mod deprecation;
mod login;
mod maven;
mod staging;

use std::collections::HashMap;

pub(crate) use deprecation::look_up_deprecations;
pub(crate) use login::Login;
pub(crate) use maven::pom_store;
pub use staging::stage_registries;
use url::Url;

use crate::manifest::{Dependency, Feed, Manifest, folders_upward};
use crate::{AuditSettings, Ecosystem};

#[derive(Clone)]
pub(crate) struct Registry {
    pub(crate) url: Url,
    /// Whether the operator named its host. One that only the repository names must be public.
    pub(crate) is_configured: bool,
    pub(crate) login: Option<Login>,
    /// As for a [`Feed`].
    pub(crate) scope: Option<String>,
    pub(crate) extra: bool,
}

impl Registry {
    /// An address of the operator's that needs no login.
    pub(crate) fn configured(url: Url) -> Self {
        Self { url, is_configured: true, login: None, scope: None, extra: false }
    }
}

/// The feeds that a tree names, by folder, and those of the settings.
pub(crate) struct Registries<'a> {
    feeds: HashMap<(Ecosystem, &'a str), Vec<&'a Feed>>,
    settings: &'a AuditSettings,
}

impl<'a> Registries<'a> {
    pub(crate) fn new(manifests: &'a [Manifest], settings: &'a AuditSettings) -> Self {
        let mut feeds: HashMap<_, Vec<_>> = HashMap::new();
        for manifest in manifests {
            feeds
                .entry((manifest.ecosystem, manifest.path.folder()))
                .or_default()
                .extend(&manifest.feeds);
        }
        Self { feeds, settings }
    }

    /// The registries that serve `manifest`: the nearest first, and the operator's default last.
    pub(crate) fn of(&self, manifest: &Manifest) -> Vec<Registry> {
        let ecosystem = manifest.ecosystem;
        let folders = folders_upward(manifest.path.folder());
        let feeds = folders.filter_map(|folder| self.feeds.get(&(ecosystem, folder))).flatten();
        let named = feeds.filter_map(|feed| {
            let registry = self.at(&feed.address.url, ecosystem)?;
            Some(Registry { scope: feed.scope.clone(), extra: feed.extra, ..registry })
        });
        named.chain(self.configured(ecosystem)).collect()
    }

    /// The operator's default registry.
    pub(crate) fn configured(&self, ecosystem: Ecosystem) -> Option<Registry> {
        self.at(self.settings.default_registries.get(&ecosystem)?.as_str(), ecosystem)
    }

    /// The one registry that `dependency` comes from, if that is known.
    fn serving(&self, manifest: &Manifest, dependency: &Dependency) -> Option<Registry> {
        if let Some(address) = &dependency.registry {
            return self.at(address, manifest.ecosystem);
        }
        let scope = dependency.name.split_once('/').map(|(scope, _)| scope);
        let mut registries = self.of(manifest);
        registries
            .retain(|registry| registry.scope.is_none() || registry.scope.as_deref() == scope);
        registries.into_iter().min_by_key(|registry| (registry.scope.is_none(), registry.extra))
    }

    /// `None` for an address that is neither the operator's nor HTTPS.
    fn at(&self, address: &str, ecosystem: Ecosystem) -> Option<Registry> {
        let mut url = Url::parse(address).ok()?;
        // A login that was committed to the repository is not ours to use.
        url.set_password(None).and(url.set_username("")).ok()?;
        let login = login::credential_for(&url, self.settings)
            .and_then(|credential| Login::new(credential, ecosystem));
        let mut defaults = self.settings.default_registries.values();
        let is_configured =
            login.is_some() || defaults.any(|default| default.origin() == url.origin());
        let usable = is_configured || url.scheme() == "https";
        usable.then(|| Registry { is_configured, login, ..Registry::configured(url) })
    }
}
