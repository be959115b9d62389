//! OSV's API: batched queries for ids, then each record, from the cache where it has not changed.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use futures::{StreamExt, TryStreamExt, stream};
use reqwest::Client;
use serde::Deserialize;
use serde_json::{Value, json};

use super::notice::Notice;
use super::record::Record;
use crate::ecosystem::Release;
use crate::state::CacheSlot;
use crate::web::{self, WebError};
use crate::{AuditSettings, Ecosystem};

/// The most queries that OSV takes in one request.
const BATCH_SIZE: usize = 1000;
/// A server that still pages after this many rounds is going in circles.
const MAX_PAGES: usize = 100;
/// A cached [`Record`] has only the fields that were read, so this rises when one is added.
const RECORD_LAYOUT: u32 = 2;
const CONCURRENT_BATCHES: usize = 4;
const CONCURRENT_RECORDS: usize = 16;

#[derive(Deserialize)]
struct Batch {
    results: Vec<Page>,
}

#[derive(Deserialize)]
struct Page {
    vulns: Option<Vec<Hit>>,
    next_page_token: Option<String>,
}

#[derive(Deserialize)]
struct Hit {
    id: String,
    modified: Option<String>,
}

struct Api<'a> {
    client: Client,
    settings: &'a AuditSettings,
}

/// The notices that affect each of `releases`, in their order. Where OSV cannot order the versions,
/// they are all those about the package.
pub(crate) async fn look_up(
    releases: &[Release],
    settings: &AuditSettings,
) -> Result<Vec<Vec<Notice>>, WebError> {
    let api = Api { client: web::client()?, settings };
    // The API matches names exactly, so one release may take several queries.
    let mut queries = Vec::new();
    let mut release_of_query = Vec::new();
    for (index, release) in releases.iter().enumerate() {
        for name in release.likely_spellings() {
            queries.push(Release { name, ..release.clone() });
            release_of_query.push(index);
        }
    }
    let batches: Vec<_> = queries.chunks(BATCH_SIZE).map(|batch| api.hits(batch)).collect();
    let answers: Vec<_> = stream::iter(batches).buffered(CONCURRENT_BATCHES).try_concat().await?;
    let mut hits: Vec<Vec<Hit>> = releases.iter().map(|_| Vec::new()).collect();
    for (index, mut answer) in release_of_query.into_iter().zip(answers) {
        answer.retain(|hit| hits[index].iter().all(|known| known.id != hit.id));
        hits[index].extend(answer);
    }
    let distinct: BTreeMap<_, _> = hits.iter().flatten().map(|hit| (&hit.id, hit)).collect();
    let fetches: Vec<_> = distinct.into_values().map(|hit| api.record(hit)).collect();
    let records: HashMap<_, _> =
        stream::iter(fetches).buffer_unordered(CONCURRENT_RECORDS).try_collect().await?;
    let notices = releases.iter().zip(&hits).map(|(release, hits)| {
        let package = release.package();
        let current =
            hits.iter().map(|hit| &records[&hit.id]).filter(|record| !record.is_withdrawn());
        current.map(|record| record.notice(&package)).collect()
    });
    Ok(notices.collect())
}

impl Api<'_> {
    async fn hits(&self, releases: &[Release]) -> Result<Vec<Vec<Hit>>, WebError> {
        let address = format!("{}/v1/querybatch", self.settings.api_address());
        let mut hits: Vec<_> = releases.iter().map(|_| Vec::new()).collect();
        let mut unfinished: Vec<(usize, Value)> = releases.iter().map(query).enumerate().collect();
        for _ in 0..MAX_PAGES {
            let body =
                json!({"queries": unfinished.iter().map(|(_, query)| query).collect::<Vec<_>>()});
            let batch: Batch =
                web::retrying(|| web::json(self.client.post(&address).json(&body))).await?;
            if batch.results.len() != unfinished.len() {
                let problem =
                    format!("{} results for {} queries", batch.results.len(), unfinished.len());
                return Err(WebError::Unexpected(problem));
            }
            for ((index, mut query), page) in
                std::mem::take(&mut unfinished).into_iter().zip(batch.results)
            {
                hits[index].extend(page.vulns.into_iter().flatten());
                if let Some(token) = page.next_page_token.filter(|token| !token.is_empty()) {
                    query["page_token"] = token.into();
                    unfinished.push((index, query));
                }
            }
            if unfinished.is_empty() {
                return Ok(hits);
            }
        }
        Err(WebError::Unexpected(format!("more than {MAX_PAGES} pages")))
    }

    async fn record(&self, hit: &Hit) -> Result<(String, Record), WebError> {
        let id: String = url::form_urlencoded::byte_serialize(hit.id.as_bytes()).collect();
        let address = format!("{}/v1/vulns/{id}", self.settings.api_address());
        let slot = CacheSlot::new(&self.settings.state_dir, &format!("{RECORD_LAYOUT} {address}"));
        let cached = slot.read::<(Option<String>, Record)>(Duration::MAX);
        if let Some((_, record)) = cached.filter(|(at, _)| at.is_some() && *at == hit.modified) {
            return Ok((hit.id.clone(), record));
        }
        let mut record: Record = web::retrying(|| web::json(self.client.get(&address))).await?;
        record.id.clone_from(&hit.id);
        slot.write(&(&hit.modified, &record));
        Ok((hit.id.clone(), record))
    }
}

fn query(release: &Release) -> Value {
    let version = match release.ecosystem {
        Ecosystem::PyPi => release.version.split('+').next().unwrap_or_default(),
        Ecosystem::Go => release.version.trim_start_matches('v'),
        _ => release.version.as_str(),
    };
    let package = json!({"ecosystem": release.ecosystem.to_string(), "name": release.name});
    if release.ecosystem.is_ordered_by_osv() {
        json!({"package": package, "version": version})
    } else {
        json!({"package": package})
    }
}
