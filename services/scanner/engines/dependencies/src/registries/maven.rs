//! Downloading published poms from the operator's repository. A scanned pom never names the host.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, stream};
use reqwest::Client;
use reqwest::header::AUTHORIZATION;
use sha2::{Digest, Sha256};
use smith_source::Tree;

use super::{Registries, Registry};
use crate::blocking::blocking;
use crate::formats::{Coordinates, MAX_POM_BYTES, PomStore};
use crate::inventory::Inventory;
use crate::{AuditSettings, Ecosystem, state, web};

const MAX_DOWNLOADS: usize = 10_000;
const MAX_TIME: Duration = Duration::from_secs(120);
const CONCURRENT_DOWNLOADS: usize = 16;

/// The poms that `tree` needs, as far as they can be had. Its readers name any that are lacking.
pub(crate) async fn pom_store(tree: &Arc<Tree>, settings: &AuditSettings) -> Arc<PomStore> {
    let local = settings.maven_local_repository.clone().filter(|folder| folder.is_dir());
    let Some(registry) = Registries::new(&[], settings).configured(Ecosystem::Maven) else {
        return Arc::new(PomStore::new(Vec::from_iter(local)));
    };
    // A released pom never changes, so the copies are kept for good.
    let cache = settings
        .state_dir
        .join("poms")
        .join(hex::encode(&Sha256::digest(registry.url.as_str())[..8]));
    let store = Arc::new(PomStore::new(local.into_iter().chain([cache.clone()]).collect()));
    if !settings.offline {
        let _ = tokio::time::timeout(MAX_TIME, fill(tree, &store, &registry, &cache)).await;
    }
    store
}

/// Only a pom says which others it needs, so the projects are read again after each round.
async fn fill(tree: &Arc<Tree>, store: &Arc<PomStore>, registry: &Registry, cache: &Path) {
    let mut tried = BTreeSet::new();
    let mut client = None;
    loop {
        let (listed, poms) = (tree.clone(), store.clone());
        blocking(move || {
            Inventory::read(&listed, &poms, |format| format.ecosystem == Ecosystem::Maven)
        })
        .await;
        let mut wanted = Vec::from_iter(store.take_missed());
        wanted.retain(|pom| tried.len() < MAX_DOWNLOADS && tried.insert(pom.clone()));
        if wanted.is_empty() {
            return;
        }
        client = client.or_else(|| web::client().ok());
        let Some(client) = &client else { return };
        let downloads: Vec<_> =
            wanted.iter().map(|pom| download(client, registry, pom, cache)).collect();
        stream::iter(downloads).buffer_unordered(CONCURRENT_DOWNLOADS).count().await;
    }
}

async fn download(
    client: &Client,
    registry: &Registry,
    pom: &Coordinates,
    cache: &Path,
) -> Option<()> {
    let path = pom.path()?;
    let address = format!("{}/{path}", registry.url.as_str().trim_end_matches('/'));
    let attempt = || async {
        let mut request = client.get(&address);
        if let Some(login) = &registry.login {
            request = request.header(AUTHORIZATION, login.header.clone());
        }
        Ok(smith_http::bounded_body(web::send(request).await?, MAX_POM_BYTES).await?)
    };
    let bytes = web::retrying(attempt).await.ok()?;
    // A proxy's login page would otherwise stay in the pom's place.
    memchr::memmem::find(&bytes, b"</project>")?;
    state::write_atomically(&cache.join(path), &bytes).ok()
}
