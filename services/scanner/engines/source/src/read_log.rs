//! Learning which files a piece of work reads, so that its result can be kept until one changes.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use smith_cache::Key;
use smith_finding::RepoPath;

use crate::{ReadError, Tree};

/// The files that were read, each with a hash of what the reader got.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Reads(BTreeMap<RepoPath, Key>);

#[derive(Debug, Default)]
pub(crate) struct ReadLog(Mutex<Reads>);

fn hash(outcome: Result<&str, &ReadError>) -> Key {
    match outcome {
        Ok(text) => Key::of(text),
        Err(error) => smith_cache::KeyBuilder::new("unread").add(error.to_string()).finish(),
    }
}

impl ReadLog {
    pub(crate) fn record(&self, path: &RepoPath, outcome: Result<&str, &ReadError>) {
        let seen = hash(outcome);
        let mut reads = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let first = reads.0.entry(path.clone()).or_insert(seen);
        if *first != seen {
            // The file was edited between two reads, so no version of it gives this result again.
            *first = smith_cache::KeyBuilder::new("edited").finish();
        }
    }

    pub(crate) fn take(&self) -> Reads {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Reads {
    /// Whether `tree` gives the same for each of these files.
    pub fn hold_in(&self, tree: &Tree) -> bool {
        self.0.par_iter().all(|(path, seen)| hash(tree.read_text(path).as_deref()) == *seen)
    }

    /// A hash of them all.
    pub fn key(&self) -> Key {
        let mut key = smith_cache::KeyBuilder::new("reads");
        for (path, seen) in &self.0 {
            key.add(path.as_str()).add(seen);
        }
        key.finish()
    }
}
