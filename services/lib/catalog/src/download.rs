//! Fetching and verifying a catalog's archive.

use std::path::PathBuf;
use std::time::Duration;

use sha2::{Digest, Sha256};
use smith_config::{Config, Environment, SkillSource, Skills};
use smith_finding::error_chain;
use url::Url;

use crate::CatalogError;

const RELEASES: &str = "https://github.com/holgerleichsenring/agent-smith-skills";
const RELEASES_VARIABLE: &str = "AGENTSMITH_SKILLS_REPOSITORY_URL";

const MAX_ARCHIVE_BYTES: usize = 64 * 1024 * 1024;
const TIMEOUT: Duration = Duration::from_secs(120);

/// The folder that the configuration's downloads are unpacked in.
pub fn cache_folder(config: &Config) -> PathBuf {
    match &config.skills.cache_dir {
        Some(configured) => configured.clone(),
        None => smith_config::cache_dir(&config.environment).join("skills"),
    }
}

/// A catalog's archive, somewhere on the web.
#[derive(Clone, Debug)]
pub struct Download {
    url: Url,
    pub(crate) version: Option<String>,
    /// In lower-case hexadecimal.
    pub(crate) pinned: Option<String>,
}

impl Download {
    /// The archive that `skills` names; `None` for a catalog that needs no download.
    pub fn of(skills: &Skills, environment: &Environment) -> Result<Option<Self>, CatalogError> {
        let (url, version) = match &skills.source {
            SkillSource::Embedded | SkillSource::Path(_) => return Ok(None),
            SkillSource::Url(url) => (url.clone(), None),
            SkillSource::Release(name) => (release_url(name, environment)?, Some(name.clone())),
        };
        Ok(Some(Self { url, version, pinned: skills.sha256.as_deref().map(checksum).transpose()? }))
    }

    /// Its version, or else its address without the parts that may hold a credential.
    pub fn name(&self) -> String {
        self.version.clone().unwrap_or_else(|| self.address())
    }

    /// What tells it from any other archive in the cache.
    pub(crate) fn mark(&self) -> String {
        self.version
            .clone()
            .unwrap_or_else(|| format!("url:{}", sha256(self.url.as_str().as_ref())))
    }

    /// The archive's bytes, checked against the pinned checksum.
    pub(crate) async fn fetch(&self) -> Result<Vec<u8>, CatalogError> {
        let archive = self.get().await;
        let archive =
            archive.map_err(|reason| CatalogError::Download { address: self.address(), reason })?;
        match (&self.pinned, sha256(&archive)) {
            (Some(pinned), actual) if *pinned != actual => {
                Err(CatalogError::Checksum { pinned: pinned.clone(), actual })
            }
            _ => Ok(archive),
        }
    }

    /// The error is the reason, without the address, which may hold a credential.
    async fn get(&self) -> Result<Vec<u8>, String> {
        let client = smith_http::client_builder().timeout(TIMEOUT);
        // A redirect must not take an `https` download to plain HTTP.
        let client = client.https_only(self.url.scheme() == "https").build().map_err(reason)?;
        let response = client.get(self.url.clone()).send().await;
        let response = response.and_then(reqwest::Response::error_for_status).map_err(reason)?;
        let archive = smith_http::bounded_body(response, MAX_ARCHIVE_BYTES).await;
        archive.map_err(|error| error_chain(&error))
    }

    fn address(&self) -> String {
        format!("{}{}", self.url.origin().ascii_serialization(), self.url.path())
    }
}

fn reason(error: reqwest::Error) -> String {
    error_chain(&error.without_url())
}

fn release_url(version: &str, environment: &Environment) -> Result<Url, CatalogError> {
    let is_plain =
        version.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_+".contains(&byte));
    if !is_plain || version.starts_with('.') {
        return Err(CatalogError::Setting("a catalog's version looks like `v4.6.0`".to_owned()));
    }
    let base = environment.get(RELEASES_VARIABLE).unwrap_or_else(|| RELEASES.to_owned());
    let base = base.trim_end_matches('/');
    Url::parse(&format!("{base}/releases/download/{version}/agentsmith-skills-{version}.tar.gz"))
        .map_err(|_| CatalogError::Setting(format!("{RELEASES_VARIABLE} is not an address")))
}

/// The digest in `written`, which may be a whole line of `sha256sum`.
fn checksum(written: &str) -> Result<String, CatalogError> {
    let digest = written.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
    let digest = digest.strip_prefix("sha256:").unwrap_or(&digest);
    hex::decode_to_slice(digest, &mut [0; 32]).map_err(|_| {
        CatalogError::Setting("a catalog's `sha256` is 64 hexadecimal digits".to_owned())
    })?;
    Ok(digest.to_owned())
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
