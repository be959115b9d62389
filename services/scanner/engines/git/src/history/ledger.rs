//! What earlier scans learnt of each commit, so that only what is new or holds a secret is read.
//!
//! A commit never changes, and neither does what the rules make of it, but for one thing: a file's
//! role in today's tree bears on what counts as a secret in its old versions. So the ledger keeps
//! the roles too, and a file whose role has changed has its versions searched again.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use gix::ObjectId;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use smith_cache::{Key, KeyBuilder};
use smith_matching::RuleSet;
use smith_source::{SourceFile, Tree};

use super::HistoryOptions;
use super::sightings::Sightings;
use super::versions::Version;
use crate::Repository;

/// Stands for a version of a file. It only ever tells apart the versions of one commit, and two that
/// share a mark are both searched if either needs to be, so the hash can be a quick one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Mark {
    path: u64,
    content: u64,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Mark {
    pub(super) fn of(version: &Version) -> Self {
        Self { path: hash(&version.path), content: hash((version.blob, &version.known)) }
    }
}

/// What a search made of a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Verdict {
    /// It brought no secret.
    Clean,
    /// It holds no text.
    Binary,
    /// It brought a secret or a gap. Neither is kept, so it is searched each time.
    Notable,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    /// The commits that were read whole and whose messages hold nothing, with the versions that
    /// each brought.
    commits: HashMap<Vec<u8>, Vec<(Mark, Verdict)>>,
    /// The role of each file of the tree, by the hash of its path.
    roles: HashMap<u64, u8>,
    #[serde(skip)]
    key: Option<Key>,
    #[serde(skip)]
    has_news: bool,
}

impl Ledger {
    /// The ledger for a scan with these rules and options; an empty one if none is kept.
    pub(super) fn open(
        repository: &Repository,
        rules: &RuleSet,
        options: &HistoryOptions<'_>,
    ) -> Self {
        // A scan of a few commits would spend longer on the cache than it could save.
        if !options.cache.is_on() || options.depth != crate::Depth::All {
            return Self::default();
        }
        let mut key = KeyBuilder::new("history");
        key.add(rules.digest());
        key.add(repository.subfolder.as_ref().map_or("", |folder| folder.as_str()));
        for glob in options.excludes.globs() {
            key.add(glob);
        }
        let key = key.finish();
        let mut ledger: Self = options.cache.get(&key).unwrap_or_default();
        ledger.key = Some(key);
        ledger.adopt(options.tree.map(roles_in).unwrap_or_default());
        ledger
    }

    fn adopt(&mut self, roles: HashMap<u64, u8>) {
        let paths = roles.keys().chain(self.roles.keys());
        let changed: HashSet<_> =
            paths.filter(|path| roles.get(path) != self.roles.get(path)).copied().collect();
        if changed.is_empty() {
            return;
        }
        for (mark, verdict) in self.commits.values_mut().flatten() {
            if changed.contains(&mark.path) {
                *verdict = Verdict::Notable;
            }
        }
        (self.roles, self.has_news) = (roles, true);
    }

    /// The versions that `commit` brought, if it has been read before.
    pub(super) fn versions_of(&self, commit: ObjectId) -> Option<&[(Mark, Verdict)]> {
        self.commits.get(commit.as_bytes()).map(Vec::as_slice)
    }

    /// Enters the `commits` that have just been read whole, and stores the ledger.
    pub(super) fn close(
        mut self,
        commits: Vec<(ObjectId, Vec<Mark>)>,
        verdicts: &HashMap<Mark, Verdict>,
        seen: &Sightings<'_>,
        options: &HistoryOptions<'_>,
    ) {
        let Some(key) = self.key else { return };
        for (commit, marks) in commits {
            if seen.notable_passages.contains(&commit) {
                continue;
            }
            let versions: Vec<_> = marks.into_iter().map(|mark| (mark, verdicts[&mark])).collect();
            if self.versions_of(commit) != Some(&versions) {
                self.commits.insert(commit.as_bytes().to_vec(), versions);
                self.has_news = true;
            }
        }
        if self.has_news {
            options.cache.put(&key, &self);
        }
    }
}

fn roles_in(tree: &Tree) -> HashMap<u64, u8> {
    let role = |SourceFile { path, .. }: &SourceFile| (hash(path), tree.role(path) as u8);
    tree.files().par_iter().map(role).collect()
}
