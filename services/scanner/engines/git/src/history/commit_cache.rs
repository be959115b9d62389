//! What earlier scans learnt of each commit, so that only what is new or holds a secret is read.
//!
//! A commit never changes, and neither does what the rules make of it, but for one thing: a file's
//! role in today's tree bears on what counts as a secret in its old versions. So the cache keeps
//! the roles too, and a file whose role has changed has its versions searched again.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use gix::ObjectId;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use smith_cache::{Key, KeyBuilder};
use smith_matching::RuleSet;
use smith_source::Tree;

use super::HistoryOptions;
use super::sightings::Sightings;
use super::versions::Version;
use crate::Repository;

/// Stands for a version of a file. It only ever tells apart the versions of one commit, and two that
/// share a key are both searched if either needs to be, so the hash can be a quick one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct VersionKey {
    path: u64,
    content: u64,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl VersionKey {
    pub(super) fn of(version: &Version) -> Self {
        Self { path: hash(&version.path), content: hash((version.blob, &version.previous)) }
    }
}

/// What a search made of a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum SearchOutcome {
    /// It brought no secret.
    Clean,
    /// It holds no text.
    Binary,
    /// It brought a secret or a gap. Neither is kept, so it is searched each time.
    Unclean,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct CommitCache {
    /// The commits that were read whole and whose messages hold nothing, with the versions that
    /// each brought.
    commits: HashMap<Vec<u8>, Vec<(VersionKey, SearchOutcome)>>,
    /// The role of each file of the tree, by the hash of its path.
    roles: HashMap<u64, u8>,
    #[serde(skip)]
    key: Option<Key>,
    #[serde(skip)]
    has_changes: bool,
}

impl CommitCache {
    /// The cache for a scan with these rules and options; an empty one if there is no cache.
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
        let mut commit_cache: Self = options.cache.get(&key).unwrap_or_default();
        commit_cache.key = Some(key);
        commit_cache.update_roles(options.tree.map(roles_in).unwrap_or_default());
        commit_cache
    }

    /// Takes on today's `roles`, and forgets the outcomes of each file whose role has changed.
    fn update_roles(&mut self, roles: HashMap<u64, u8>) {
        let paths = roles.keys().chain(self.roles.keys());
        let changed: HashSet<_> =
            paths.filter(|path| roles.get(path) != self.roles.get(path)).copied().collect();
        if changed.is_empty() {
            return;
        }
        for (version_key, outcome) in self.commits.values_mut().flatten() {
            if changed.contains(&version_key.path) {
                *outcome = SearchOutcome::Unclean;
            }
        }
        (self.roles, self.has_changes) = (roles, true);
    }

    /// The versions that `commit` brought, if it has been read before.
    pub(super) fn versions_of(&self, commit: ObjectId) -> Option<&[(VersionKey, SearchOutcome)]> {
        self.commits.get(commit.as_bytes()).map(Vec::as_slice)
    }

    /// Enters the `commits` that have just been read whole, and stores the cache.
    pub(super) fn close(
        mut self,
        commits: Vec<(ObjectId, Vec<VersionKey>)>,
        outcomes: &HashMap<VersionKey, SearchOutcome>,
        seen: &Sightings<'_>,
        options: &HistoryOptions<'_>,
    ) {
        let Some(key) = self.key else { return };
        for (commit, version_keys) in commits {
            if seen.unclean_metadata.contains(&commit) {
                continue;
            }
            let versions: Vec<_> = version_keys
                .into_iter()
                .map(|version_key| (version_key, outcomes[&version_key]))
                .collect();
            if self.versions_of(commit) != Some(&versions) {
                self.commits.insert(commit.as_bytes().to_vec(), versions);
                self.has_changes = true;
            }
        }
        if self.has_changes {
            options.cache.put(&key, &self);
        }
    }
}

fn roles_in(tree: &Tree) -> HashMap<u64, u8> {
    let files = tree.files().par_iter();
    files.map(|file| (hash(&file.path), tree.role(&file.path) as u8)).collect()
}
