//! CISA's catalog of Known Exploited Vulnerabilities.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::state::{CacheSlot, DAY};
use crate::web::{self, WebError};
use crate::{AuditSettings, state};

/// The name under which CISA publishes it, and under which it is found among OSV records.
pub(crate) const FILE_NAME: &str = "known_exploited_vulnerabilities.json";

#[derive(Debug, Default, Deserialize, Serialize)]
pub(crate) struct KevCatalog {
    vulnerabilities: BTreeSet<KevEntry>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
struct KevEntry {
    #[serde(rename = "cveID")]
    id: String,
}

impl KevCatalog {
    pub(crate) fn lists(&self, id: &str) -> bool {
        self.vulnerabilities.contains(&KevEntry { id: id.to_owned() })
    }

    /// Today's catalog if it can be had, else the one kept with the indexed copy.
    pub(crate) async fn load(settings: &AuditSettings) -> Option<Self> {
        if let Some(address) = settings.kev_address() {
            let slot = CacheSlot::new(&settings.state_dir, address);
            if let Some(cached) = slot.read(DAY) {
                return Some(cached);
            }
            if let Ok(catalog) = Self::download(address).await {
                slot.write(&catalog);
                return Some(catalog);
            }
        }
        serde_json::from_slice(&std::fs::read(saved_path(settings)).ok()?).ok()
    }

    pub(crate) async fn download(address: &str) -> Result<Self, WebError> {
        let client = web::client()?;
        web::retrying(|| web::json(client.get(address))).await
    }

    pub(crate) fn save(&self, settings: &AuditSettings) -> std::io::Result<()> {
        state::write_atomically(&saved_path(settings), &serde_json::to_vec(self)?)
    }
}

fn saved_path(settings: &AuditSettings) -> PathBuf {
    super::index::folder(settings).join(FILE_NAME)
}
