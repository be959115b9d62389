//! Making the indexed local copy.

use std::fmt;
use std::path::PathBuf;

use smith_finding::{Gap, counted, error_chain};
use strum::VariantArray;

use super::AdvisoryError;
use super::files::RecordSet;
use super::index::{self, Index};
use super::kev::KevCatalog;
use crate::blocking::blocking;
use crate::web::{self, WebError};
use crate::{AuditSettings, Ecosystem};

/// Several times the largest dump.
const MAX_DUMP_BYTES: usize = 2000 * 1024 * 1024;

/// What an update stored. It prints as one sentence.
#[derive(Debug)]
pub struct Update {
    /// Where the copy is.
    pub folder: PathBuf,
    /// How many advisories each ecosystem now has.
    pub ecosystems: Vec<(Ecosystem, usize)>,
    /// What could not be stored.
    pub gaps: Vec<Gap>,
}

impl fmt::Display for Update {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = counted(self.ecosystems.iter().map(|(_, count)| count).sum(), "advisory");
        let each = self.ecosystems.iter().map(|(ecosystem, count)| format!("{ecosystem} {count}"));
        let each = each.collect::<Vec<_>>().join(", ");
        write!(formatter, "Indexed {total} ({each}) in {}", self.folder.display())
    }
}

/// Rebuilds the indexed copy for `ecosystems`, or for all of them if none is named.
///
/// The records come from [`AuditSettings::advisories`] if that is set, else from OSV's dumps. Each
/// ecosystem's file is replaced in one step, so scans may run meanwhile.
pub async fn update_advisories(
    settings: &AuditSettings,
    ecosystems: &[Ecosystem],
) -> Result<Update, AdvisoryError> {
    let is_named = !ecosystems.is_empty();
    let all = Ecosystem::VARIANTS.iter().copied().filter(|ecosystem| ecosystem.is_in_osv());
    let ecosystems = &if is_named { ecosystems.to_vec() } else { all.collect() };
    let mut update = Update { folder: index::folder(settings), ecosystems: vec![], gaps: vec![] };
    let mut kev_catalog = None;
    if let Some(path) = settings.advisories.clone() {
        let source = path.clone();
        let mut record_set = blocking(move || RecordSet::read(&source, &|_| true)).await?;
        kev_catalog = record_set.kev_catalog.take();
        if !update.store(record_set, ecosystems, settings)? {
            return Err(AdvisoryError::Empty(path.display().to_string()));
        }
    } else if settings.offline {
        return Err(AdvisoryError::Offline);
    } else {
        for &ecosystem in ecosystems {
            let record_set = match download(ecosystem, settings).await {
                Err(error) if !is_named && is_unpublished(ecosystem, &error) => {
                    let reason = "the source has no such dump";
                    update.gaps.push(Gap::new(format_args!("{ecosystem} advisories"), reason));
                    continue;
                }
                outcome => outcome?,
            };
            if !update.store(record_set, &[ecosystem], settings)? {
                return Err(AdvisoryError::Empty(format!("the {ecosystem} dump")));
            }
        }
    }
    if let (None, Some(address)) = (&kev_catalog, settings.kev_address()) {
        match KevCatalog::download(address).await {
            Ok(catalog) => kev_catalog = Some(catalog),
            Err(error) => update.gaps.push(Gap::new("CISA's catalog", error_chain(&error))),
        }
    }
    if let Some(catalog) = kev_catalog {
        catalog
            .save(settings)
            .map_err(|source| AdvisoryError::Write { path: update.folder.clone(), source })?;
    }
    Ok(update)
}

/// OSV has no dump for an ecosystem without records, and a mirror may hold only the large ones.
fn is_unpublished(ecosystem: Ecosystem, error: &AdvisoryError) -> bool {
    use Ecosystem::{Actions, Conan, Hex, Pub, Swift};
    let AdvisoryError::Unreachable { source: WebError::Status { status, .. }, .. } = error else {
        return false;
    };
    *status == reqwest::StatusCode::NOT_FOUND
        && matches!(ecosystem, Pub | Swift | Hex | Conan | Actions)
}

async fn download(
    ecosystem: Ecosystem,
    settings: &AuditSettings,
) -> Result<RecordSet, AdvisoryError> {
    let address = format!("{}/{ecosystem}/all.zip", settings.dumps_address());
    let failed = |source| AdvisoryError::Unreachable { origin: web::origin(&address), source };
    let client = web::client().map_err(failed)?;
    let attempt = || async {
        let response = web::send(client.get(&address)).await?;
        Ok(smith_http::bounded_body(response, MAX_DUMP_BYTES).await?)
    };
    let bytes = web::retrying(attempt).await.map_err(failed)?;
    let read = blocking(move || RecordSet::read_zip(&bytes, &|(of, _)| *of == ecosystem)).await;
    read.map_err(|error| failed(WebError::Unexpected(format!("the {ecosystem} dump: {error}"))))
}

impl Update {
    /// Whether there was anything to store. An ecosystem with no records keeps its old file.
    fn store(
        &mut self,
        record_set: RecordSet,
        ecosystems: &[Ecosystem],
        settings: &AuditSettings,
    ) -> Result<bool, AdvisoryError> {
        let before = self.ecosystems.len();
        for &ecosystem in ecosystems {
            let own = record_set.notices.iter().filter(|((of, _), _)| *of == ecosystem);
            let notices: Vec<_> = own.map(|((_, name), notice)| (name.as_str(), notice)).collect();
            if !notices.is_empty() {
                let path = index::path(settings, ecosystem);
                Index::write(&path, &notices, record_set.newest.clone())
                    .map_err(|source| AdvisoryError::Write { path, source })?;
                self.ecosystems.push((ecosystem, notices.len()));
            }
        }
        self.gaps.extend(record_set.unreadable);
        Ok(self.ecosystems.len() > before)
    }
}
