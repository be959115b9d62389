//! Listing dismissals, and taking them back.

use std::collections::HashSet;

use smith_finding::{Gap, RepoPath};

use crate::memory::{MAX_INDEX_FILE_BYTES, entry_path, index_path, linked_slug};
use crate::{Dismissal, FOLDER, ProjectError, ProjectFiles};

/// How the name of each entry that `dismiss` writes begins.
pub(crate) const PREFIX: &str = "dismissed-";

/// Whether `path` is named as a record that `dismiss` has written.
pub fn is_dismissal(path: &RepoPath) -> bool {
    path.folder().strip_prefix(FOLDER) == Some("/memory") && path.file_name().starts_with(PREFIX)
}

/// A dismissal, and the file that records it.
#[derive(Clone, Debug)]
pub struct Record {
    /// What it says.
    pub dismissal: Dismissal,
    slug: String,
}

impl Record {
    /// Its file.
    pub fn path(&self) -> String {
        entry_path(&self.slug)
    }
}

impl ProjectFiles {
    /// Every ratified dismissal, expired ones included. `gaps` gets the entries that cannot be read.
    pub fn records(&self, gaps: &mut Vec<Gap>) -> Vec<Record> {
        let mut records = Vec::new();
        for slug in self.slugs(gaps) {
            if let Some(dismissal) = self.entry(&slug, gaps).and_then(|entry| entry.dismissal()) {
                records.push(Record { dismissal, slug });
            }
        }
        records
    }

    /// Deletes the files of `records`, and any lines that the index has for them.
    pub fn forget(&self, records: &[&Record]) -> Result<(), ProjectError> {
        for record in records {
            self.remove(&record.path())?;
        }
        let Ok(index) = self.try_read(&index_path(), MAX_INDEX_FILE_BYTES) else { return Ok(()) };
        let slugs: HashSet<_> = records.iter().map(|record| record.slug.as_str()).collect();
        let lines = index.split_inclusive('\n');
        let kept: String = lines
            .filter(|line| linked_slug(line).is_none_or(|slug| !slugs.contains(slug)))
            .collect();
        if kept == index { Ok(()) } else { self.replace(&index_path(), &kept) }
    }
}
