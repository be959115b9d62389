//! Asking registries whether a project's direct dependencies are deprecated or yanked.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use futures::{StreamExt, stream};
use reqwest::header::{ACCEPT, ACCEPT_ENCODING, AUTHORIZATION};
use reqwest::{Client, StatusCode};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::OnceCell;
use url::Url;

use super::{Registries, Registry};
use crate::ecosystem::Release;
use crate::manifest::{Deprecation, Manifest, Placement};
use crate::state::{CacheSlot, DAY};
use crate::version::Version;
use crate::web::{self, WebError};
use crate::{AuditSettings, Ecosystem};

const CONCURRENT_REQUESTS: usize = 16;

/// These findings are minor, so a slow registry does not hold up the scan for longer.
const TIME_LIMIT: Duration = Duration::from_secs(6);

#[derive(Default)]
pub(crate) struct Deprecations {
    pub(crate) found: HashMap<Release, Deprecation>,
    /// The id that each NuGet release was published under, which its page also gives.
    pub(crate) published_names: HashMap<Release, String>,
    /// How many packages' registries gave no answer.
    pub(crate) unanswered: usize,
}

pub(crate) async fn look_up_deprecations(
    manifests: &[Manifest],
    settings: &AuditSettings,
) -> Deprecations {
    if settings.offline || !settings.deprecations {
        return Deprecations::default();
    }
    let releases = releases_to_ask_about(manifests, settings);
    let client = RegistryClient {
        settings,
        trusted_client: OnceCell::new(),
        public_client: OnceCell::new(),
        registrations: Default::default(),
    };
    let requests = releases.iter().map(|(release, registry)| async {
        (release.clone(), client.ask(release, registry).await)
    });
    let requests: Vec<_> = requests.collect();
    let answers = stream::iter(requests).buffer_unordered(CONCURRENT_REQUESTS);
    let answers: Vec<_> = answers.take_until(tokio::time::sleep(TIME_LIMIT)).collect().await;
    let mut deprecations = Deprecations { unanswered: releases.len(), ..Deprecations::default() };
    for (release, answer) in answers {
        let Ok(Listing { deprecation, name }) = answer else { continue };
        deprecations.unanswered -= 1;
        deprecations.published_names.extend(name.map(|name| (release.clone(), name)));
        deprecations.found.extend(deprecation.map(|deprecation| (release, deprecation)));
    }
    deprecations
}

/// The project's direct dependencies, each with the registry that may be asked about it.
fn releases_to_ask_about(
    manifests: &[Manifest],
    settings: &AuditSettings,
) -> BTreeMap<Release, Registry> {
    let registries = Registries::new(manifests, settings);
    let mut releases = BTreeMap::new();
    for manifest in manifests {
        let has_api =
            matches!(manifest.ecosystem, Ecosystem::Npm | Ecosystem::PyPi | Ecosystem::NuGet);
        if !has_api || manifest.placement != Placement::Project {
            continue;
        }
        for (dependency, release) in manifest.releases() {
            if dependency.direct != Some(false)
                && let Some(registry) = registries.serving(manifest, dependency)
                && (registry.is_configured || settings.uses_public_hosts())
            {
                releases.insert(release, registry);
            }
        }
    }
    releases
}

/// What a registry says of a release.
#[derive(Default, Serialize, Deserialize)]
struct Listing {
    // The name that answers in the cache have.
    #[serde(rename = "retirement")]
    deprecation: Option<Deprecation>,
    /// The id that a NuGet package was published under.
    name: Option<String>,
}

impl Listing {
    fn unnamed(deprecation: Option<Deprecation>) -> Self {
        Self { deprecation, name: None }
    }
}

struct RegistryClient<'a> {
    settings: &'a AuditSettings,
    /// For the operator's hosts.
    trusted_client: OnceCell<Client>,
    /// For hosts that only the repository names.
    public_client: OnceCell<Client>,
    /// Where each NuGet feed keeps its package pages.
    registrations: tokio::sync::Mutex<HashMap<Url, String>>,
}

type Answer = Result<Option<Deprecation>, WebError>;

impl RegistryClient<'_> {
    async fn ask(&self, release: &Release, registry: &Registry) -> Result<Listing, WebError> {
        let key = format!("listing {} {} {}", registry.url, release.name, release.version);
        let slot = CacheSlot::new(&self.settings.state_dir, &key);
        if let Some(answer) = slot.read(DAY) {
            return Ok(answer);
        }

        let answer = match release.ecosystem {
            Ecosystem::Npm => self.npm(release, registry).await.map(Listing::unnamed),
            Ecosystem::PyPi => self.python(release, registry).await.map(Listing::unnamed),
            _ => self.nuget(release, registry).await,
        };
        match answer {
            // A private package is unknown to the public registry.
            Err(WebError::Status { status: StatusCode::NOT_FOUND, .. }) => {
                let is_nuget = release.ecosystem == Ecosystem::NuGet;
                Ok(Listing { deprecation: None, name: is_nuget.then(|| release.name.clone()) })
            }
            other => other.inspect(|answer| slot.write(answer)),
        }
    }

    async fn get(
        &self,
        registry: &Registry,
        address: &str,
        accept: &str,
    ) -> Result<Value, WebError> {
        let url = Url::parse(address).map_err(|error| WebError::Unexpected(error.to_string()))?;
        // A registry's pages may link anywhere, and neither its trust nor its login goes along.
        let is_own = url.origin() == registry.url.origin();
        let trusted = is_own && registry.is_configured;
        if !trusted && url.domain().is_none() {
            return Err(WebError::Unexpected("not a public host".into()));
        }
        let client = if trusted {
            self.trusted_client.get_or_try_init(|| async { web::client() }).await?
        } else {
            self.public_client.get_or_try_init(|| async { web::public_client() }).await?
        };
        let mut request = client.get(url).header(ACCEPT, accept).header(ACCEPT_ENCODING, "gzip");
        if let Some(login) = registry.login.as_ref().filter(|_| is_own) {
            request = request.header(AUTHORIZATION, login.header.clone());
        }
        web::json(request).await
    }

    async fn npm(&self, release: &Release, registry: &Registry) -> Answer {
        let address = page(registry.url.as_str(), &release.name);
        let package = self.get(registry, &address, "application/vnd.npm.install-v1+json").await?;
        let notice = package["versions"][&release.version]["deprecated"].as_str();
        Ok(notice
            .filter(|text| !text.is_empty())
            .map(|text| Deprecation::Deprecated(text.to_owned())))
    }

    async fn python(&self, release: &Release, registry: &Registry) -> Answer {
        let name = release.canonical_name();
        let address = page(registry.url.as_str(), &name) + "/";
        let project = self.get(registry, &address, "application/vnd.pypi.simple.v1+json").await?;
        let own = items(&project["files"]).filter(|file| {
            let file_name = file["filename"].as_str().unwrap_or_default();
            let stem = file_name.trim_end_matches(".tar.gz").trim_end_matches(".zip");
            // Wheels escape the hyphens in a name, and old source archives do not.
            let mut pieces = stem.split('-');
            let version = if stem.ends_with(".whl") { pieces.nth(1) } else { pieces.next_back() };
            is_version_of(release, version)
        });
        let marks: Vec<_> = own.map(|file| &file["yanked"]).collect();
        if !marks.is_empty() && marks.iter().all(|mark| mark.is_string() || **mark == true) {
            return Ok(Some(Deprecation::Yanked(marks[0].as_str().unwrap_or_default().to_owned())));
        }
        let status = project["project-status"]["status"].as_str();
        let status =
            status.filter(|status| matches!(*status, "archived" | "deprecated" | "quarantined"));
        Ok(status.map(|status| Deprecation::Deprecated(format!("the project is {status}"))))
    }

    async fn nuget(&self, release: &Release, registry: &Registry) -> Result<Listing, WebError> {
        let address =
            page(&self.registrations(registry).await?, &release.canonical_name()) + "/index.json";
        let index = self.get(registry, &address, "application/json").await?;
        let Some(mut page) = items(&index["items"]).find(|page| covers(page, release)).cloned()
        else {
            return Ok(Listing::default());
        };
        if let (None, Some(address)) = (page.get("items"), page["@id"].as_str()) {
            page = self.get(registry, address, "application/json").await?;
        }
        let mut entries = items(&page["items"]).map(|item| &item["catalogEntry"]);
        let Some(entry) = entries.find(|entry| is_version_of(release, entry["version"].as_str()))
        else {
            return Ok(Listing::default());
        };
        let name = entry["id"].as_str().filter(|id| id.eq_ignore_ascii_case(&release.name));
        let deprecation = if let Some(deprecation) = entry.get("deprecation") {
            let reasons: Vec<_> =
                items(&deprecation["reasons"]).filter_map(Value::as_str).collect();
            let notice = deprecation["message"].as_str().map_or(reasons.join(", "), str::to_owned);
            Some(Deprecation::Deprecated(notice))
        } else {
            (entry["listed"] == false).then(|| Deprecation::Yanked("it is unlisted".into()))
        };
        Ok(Listing { deprecation, name: name.map(str::to_owned) })
    }

    async fn registrations(&self, registry: &Registry) -> Result<String, WebError> {
        let mut known = self.registrations.lock().await;
        if let Some(address) = known.get(&registry.url) {
            return Ok(address.clone());
        }
        let index = self.get(registry, registry.url.as_str(), "application/json").await?;
        let mut resources = items(&index["resources"]);
        let address = resources
            .find(|resource| resource["@type"] == "RegistrationsBaseUrl/3.6.0")
            .and_then(|resource| resource["@id"].as_str());
        let address = address.ok_or_else(|| WebError::Unexpected("no registrations".into()))?;
        known.insert(registry.url.clone(), address.to_owned());
        Ok(address.to_owned())
    }
}

/// The address of `name` under `base`, as one path segment whatever the name holds.
fn page(base: &str, name: &str) -> String {
    let segment: String = url::form_urlencoded::byte_serialize(name.as_bytes()).collect();
    format!("{}/{}", base.trim_end_matches('/'), segment.replace("%40", "@"))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Whether a page of a NuGet registration is for a range of versions that holds `release`.
fn covers(page: &Value, release: &Release) -> bool {
    let [lower, version, upper] =
        [page["lower"].as_str(), Some(&release.version), page["upper"].as_str()]
            .map(|text| Version::parse(Ecosystem::NuGet, text?));
    lower <= version && version <= upper
}

fn is_version_of(release: &Release, text: Option<&str>) -> bool {
    let version = text.and_then(|text| Version::parse(release.ecosystem, text));
    version.is_some() && version == Version::parse(release.ecosystem, &release.version)
}
