//! OSV records in a folder or a zip.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use smith_finding::Gap;
use zip::ZipArchive;

use super::AdvisoryError;
use super::kev::{self, KevCatalog};
use super::notice::Notice;
use super::record::Record;
use crate::Ecosystem;

/// The largest real records are about 2 MiB.
const MAX_RECORD_BYTES: u64 = 32 * 1024 * 1024;

/// Says whether the notices about a package, given by canonical name, are worth keeping.
pub(crate) type PackageFilter<'a> = &'a (dyn Fn(&(Ecosystem, String)) -> bool + Sync);

/// What a set of files holds.
#[derive(Default)]
pub(crate) struct RecordSet {
    pub(crate) notices: Vec<((Ecosystem, String), Notice)>,
    /// The ecosystems that have any record, wanted or not.
    pub(crate) ecosystems: BTreeSet<Ecosystem>,
    pub(crate) records: usize,
    /// The latest `modified` time of a record.
    pub(crate) newest: Option<String>,
    pub(crate) kev_catalog: Option<KevCatalog>,
    pub(crate) unreadable: Vec<Gap>,
}

impl RecordSet {
    /// Reads `path`: one record, a zip of them, or a folder of either at any depth.
    pub(crate) fn read(path: &Path, wanted: PackageFilter<'_>) -> Result<Self, AdvisoryError> {
        let failed = |source| AdvisoryError::Read { path: path.to_owned(), source };
        if !path.is_dir() {
            return Self::read_file(path, wanted).map_err(failed);
        }
        let mut files = Vec::new();
        list(path, &mut files).map_err(failed)?;
        let parts = files.par_iter().map(|file| {
            let name = file.strip_prefix(path).unwrap_or(file).to_string_lossy();
            Self::read_file(file, wanted).unwrap_or_else(|error| Self::gap(&name, error))
        });
        Ok(parts.reduce(Self::default, Self::merge))
    }

    fn read_file(path: &Path, wanted: PackageFilter<'_>) -> io::Result<Self> {
        let name = path.to_string_lossy();
        if is_record_file(&name) {
            return Self::read_record(&name, File::open(path)?, wanted);
        }
        Self::read_zip(&std::fs::read(path)?, wanted)
    }

    pub(crate) fn read_zip(bytes: &[u8], wanted: PackageFilter<'_>) -> io::Result<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes))?;
        let parts = (0..archive.len()).into_par_iter().map_init(
            || archive.clone(),
            |archive, index| {
                let entry = archive.by_index(index)?;
                let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
                if !is_record_file(&name) || name.split('/').any(is_hidden) {
                    return Ok(Self::default());
                }
                Ok(Self::read_record(&name, entry, wanted)
                    .unwrap_or_else(|error| Self::gap(&name, error)))
            },
        );
        parts.try_reduce(Self::default, |left, right| Ok(left.merge(right)))
    }

    fn read_record(name: &str, file: impl Read, wanted: PackageFilter<'_>) -> io::Result<Self> {
        let mut bytes = Vec::with_capacity(8 * 1024);
        if file.take(MAX_RECORD_BYTES).read_to_end(&mut bytes)? as u64 == MAX_RECORD_BYTES {
            return Err(io::Error::other("larger than 32 MiB"));
        }
        let text = smith_source::decode(&bytes).ok_or_else(|| io::Error::other("not text"))?;
        if name.ends_with(kev::FILE_NAME) {
            return Ok(Self { kev_catalog: Some(serde_json::from_str(&text)?), ..Self::default() });
        }
        let record: Record = if name.ends_with(".json") {
            serde_json::from_str(&text)?
        } else {
            let options = serde_saphyr::options! { with_snippet: false };
            serde_saphyr::from_str_with_options(&text, options).map_err(io::Error::other)?
        };
        if record.id.is_empty() || record.is_withdrawn() {
            return Ok(Self::default());
        }
        let packages = record.packages();
        let ecosystems = packages.iter().map(|(ecosystem, _)| *ecosystem).collect();
        let notices = packages.into_iter().filter(|package| wanted(package)).map(|package| {
            let notice = record.notice(&package);
            (package, notice)
        });
        let notices = notices.collect();
        Ok(Self { notices, ecosystems, records: 1, newest: record.modified, ..Self::default() })
    }

    fn gap(name: &str, error: io::Error) -> Self {
        let gap = Gap::new(name, format_args!("not a readable OSV record: {error}"));
        Self { unreadable: vec![gap], ..Self::default() }
    }

    fn merge(mut self, mut other: Self) -> Self {
        self.notices.append(&mut other.notices);
        self.ecosystems.extend(other.ecosystems);
        self.records += other.records;
        self.newest = self.newest.max(other.newest);
        self.kev_catalog = self.kev_catalog.or(other.kev_catalog);
        self.unreadable.append(&mut other.unreadable);
        self
    }
}

fn is_record_file(name: &str) -> bool {
    [".json", ".yaml", ".yml"].iter().any(|extension| name.ends_with(extension))
}

/// A clone's `.git` and `.github`, and the `._*` files that macOS adds to a zip.
fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && name != "."
}

fn list(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if is_hidden(&name) {
            continue;
        }
        if entry.file_type()?.is_dir() {
            list(&entry.path(), files)?;
        } else if is_record_file(&name) || name.ends_with(".zip") {
            files.push(entry.path());
        }
    }
    Ok(())
}
