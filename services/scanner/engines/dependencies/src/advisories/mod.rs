//! What is known against each package version, from whichever source the settings allow.

mod api;
mod files;
mod index;
mod kev;
mod notice;
mod nuget_names;
mod record;
mod severity;
mod symbol;
mod update;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use files::RecordSet;
use index::Index;
use jiff::Timestamp;
pub(crate) use kev::KevCatalog;
pub(crate) use notice::{Notice, Range};
pub(crate) use nuget_names::ask_by_published_names;
pub(crate) use severity::severity_named;
use smith_finding::{Gap, counted};
pub(crate) use symbol::Symbol;
pub use update::{Update, update_advisories};

use crate::blocking::blocking;
use crate::ecosystem::Release;
use crate::manifest::Manifest;
use crate::state::DAY;
use crate::version::Version;
use crate::web::{self, WebError};
use crate::{AuditSettings, Ecosystem};

/// An indexed copy older than this leaves the audit partial.
const STALE_AFTER: Duration = DAY.saturating_mul(30);

/// Why advisories could not be had or kept.
#[derive(Debug, thiserror::Error)]
pub enum AdvisoryError {
    /// A folder, zip or index file could not be read.
    #[error("cannot read the advisories in `{}`", path.display())]
    Read {
        /// What was to be read.
        path: PathBuf,
        /// Why it could not be.
        source: io::Error,
    },
    /// The indexed copy could not be written.
    #[error("cannot write `{}`", path.display())]
    Write {
        /// What was to be written.
        path: PathBuf,
        /// Why it could not be.
        source: io::Error,
    },
    /// A source holds no records.
    #[error("{0} is empty: it holds no advisories")]
    Empty(String),
    /// A service gave no usable answer.
    #[error("cannot get advisories from {origin}")]
    Unreachable {
        /// The service's scheme and host.
        origin: String,
        /// What went wrong.
        source: WebError,
    },
    /// Only the network could have helped.
    #[error(
        "offline, with no advisories at hand: pass --advisories, or run `advisories update` while online"
    )]
    Offline,
}

/// What an advisory source answered for the releases of an audit.
#[derive(Default)]
pub(crate) struct Lookup {
    /// The source, as the account names it.
    pub(crate) source: String,
    /// Every release that the source could answer for, with the notices that affect it.
    pub(crate) notices: HashMap<Release, Vec<Notice>>,
    /// Whether the source knows a package only by the name that it was published under.
    pub(crate) needs_exact_names: bool,
    pub(crate) kev_catalog: Option<KevCatalog>,
    pub(crate) gaps: Vec<Gap>,
}

impl Lookup {
    /// Whether there are notices to rank, and no catalog to say which of them are exploited.
    pub(crate) fn lacks_kev_catalog(&self) -> bool {
        self.kev_catalog.is_none() && self.notices.values().any(|notices| !notices.is_empty())
    }

    /// Adds CISA's catalog. An audit that found nothing saves itself the download.
    pub(crate) async fn load_kev_catalog(&mut self, settings: &AuditSettings) {
        if self.lacks_kev_catalog() {
            self.kev_catalog = KevCatalog::load(settings).await;
        }
    }

    /// Keeps those of a package's `notices` that affect `release`.
    fn add_affecting(&mut self, release: Release, mut notices: Vec<Notice>) {
        let Release { ecosystem, name, version } = &release;
        // Many actions are used at a branch or a commit, which matters only if one has advisories.
        if *ecosystem == Ecosystem::Actions
            && !notices.is_empty()
            && Version::parse(*ecosystem, version).is_none()
        {
            let reason = "it has advisories, and this reference names no version to compare";
            self.gaps.push(Gap::new(format_args!("{name}@{version}"), reason));
        }
        notices.retain(|notice| notice.affects(*ecosystem, version));
        self.notices.insert(release, notices);
    }

    fn of_api(origin: &str, releases: &[Release], notices: Vec<Vec<Notice>>) -> Self {
        let source = format!("OSV at {origin}");
        let mut lookup = Self { source, needs_exact_names: true, ..Self::default() };
        for (release, notices) in releases.iter().cloned().zip(notices) {
            if release.ecosystem.is_ordered_by_osv() {
                lookup.notices.insert(release, notices);
            } else {
                lookup.add_affecting(release, notices);
            }
        }
        if releases.iter().any(|release| release.ecosystem == Ecosystem::Conan) {
            let reason = "OSV imports no database for them, so finding none says little";
            lookup.gaps.push(Gap::new("Conan packages", reason));
        }
        lookup
    }
}

/// Looks up every release of `manifests`.
///
/// The source is `--advisories` if given; else the indexed copy if it is a day old at most; else
/// the API, with an older copy to fall back on.
pub(crate) async fn look_up(
    manifests: &[Manifest],
    settings: &AuditSettings,
) -> Result<Lookup, AdvisoryError> {
    let distinct: BTreeSet<Release> =
        manifests.iter().flat_map(Manifest::releases).map(|(_, release)| release).collect();
    let releases = Vec::from_iter(distinct);
    if releases.is_empty() {
        return Ok(Lookup::default());
    }
    if let Some(path) = settings.advisories.clone() {
        return blocking(move || from_files(&path, releases)).await;
    }

    let ecosystems: BTreeSet<_> = releases.iter().map(|release| release.ecosystem).collect();
    let copy = LocalCopy::open(&ecosystems, settings);
    let is_current =
        copy.as_ref().is_ok_and(|copy| copy.indexes.len() == ecosystems.len() && copy.age() <= DAY);
    if !settings.offline && !is_current {
        let origin = web::origin(settings.api_address());
        match api::look_up(&releases, settings).await {
            Ok(notices) => return Ok(Lookup::of_api(&origin, &releases, notices)),
            Err(source) if copy.is_err() => {
                return Err(AdvisoryError::Unreachable { origin, source });
            }
            // The older copy answers instead, and the account states its age.
            Err(_) => {}
        }
    }
    let copy = copy?;
    blocking(move || copy.answer(releases)).await
}

fn from_files(path: &Path, releases: Vec<Release>) -> Result<Lookup, AdvisoryError> {
    let wanted: HashSet<_> = releases.iter().map(Release::package).collect();
    let record_set = RecordSet::read(path, &|package| wanted.contains(package))?;
    if record_set.records == 0 && record_set.unreadable.is_empty() {
        return Err(AdvisoryError::Empty(format!("the advisory database `{}`", path.display())));
    }
    let mut by_package: HashMap<_, Vec<_>> = HashMap::new();
    for (package, notice) in record_set.notices {
        by_package.entry(package).or_default().push(notice);
    }
    let covered =
        releases.into_iter().filter(|release| record_set.ecosystems.contains(&release.ecosystem));
    let mut lookup = Lookup {
        source: counted(record_set.records, "local advisory"),
        kev_catalog: record_set.kev_catalog,
        gaps: record_set.unreadable,
        ..Lookup::default()
    };
    for release in covered {
        let notices = by_package.get(&release.package()).cloned().unwrap_or_default();
        lookup.add_affecting(release, notices);
    }
    Ok(lookup)
}

/// The indexes of the ecosystems in use. There is at least one.
struct LocalCopy {
    folder: PathBuf,
    indexes: BTreeMap<Ecosystem, Index>,
}

impl LocalCopy {
    fn open(
        ecosystems: &BTreeSet<Ecosystem>,
        settings: &AuditSettings,
    ) -> Result<Self, AdvisoryError> {
        let mut indexes = BTreeMap::new();
        for &ecosystem in ecosystems {
            let path = index::path(settings, ecosystem);
            let index =
                Index::open(&path).map_err(|source| AdvisoryError::Read { path, source })?;
            indexes.extend(index.map(|index| (ecosystem, index)));
        }
        if indexes.is_empty() {
            return Err(AdvisoryError::Offline);
        }
        Ok(Self { folder: index::folder(settings), indexes })
    }

    fn age(&self) -> Duration {
        let updated = self.indexes.values().map(|index| index.header.updated).min();
        let age = Timestamp::now().duration_since(updated.unwrap_or_default());
        age.try_into().unwrap_or_default()
    }

    fn answer(mut self, releases: Vec<Release>) -> Result<Lookup, AdvisoryError> {
        let age = match self.age().as_secs() as usize / 3600 {
            0 => "under an hour".to_owned(),
            hours @ 1..48 => counted(hours, "hour"),
            hours => counted(hours / 24, "day"),
        };
        let newest =
            self.indexes.values().filter_map(|index| index.header.newest.as_ref()?.get(..10)).min();
        let newest = newest.map(|date| format!(", newest record {date}")).unwrap_or_default();
        let mut lookup =
            Lookup { source: format!("the indexed copy ({age} old{newest})"), ..Lookup::default() };
        if self.age() > STALE_AFTER {
            let reason = format!("the indexed copy is {age} old; run `advisories update`");
            lookup.gaps.push(Gap::new("recent advisories", reason));
        }
        for release in releases {
            let Some(index) = self.indexes.get_mut(&release.ecosystem) else { continue };
            let notices = index
                .notices(&release.canonical_name())
                .map_err(|source| AdvisoryError::Read { path: self.folder.clone(), source })?;
            lookup.add_affecting(release, notices);
        }
        Ok(lookup)
    }
}
