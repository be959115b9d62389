//! Finding where each secret was seen: what is new in each file version, and in each metadata text.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::atomic::AtomicBool;

use gix::ObjectId;
use gix::objs::Kind;
use smith_finding::{Gap, RepoPath};
use smith_matching::{Matcher, Matches, RuleSet, SecretValue, Weight, Weights};
use smith_source::{ArchiveFormat, decode_file, is_source};

use super::changed::changed_ranges;
use super::commit_cache::{SearchOutcome, VersionKey};
use super::metadata::MetadataText;
use super::versions::{Provenance, Relation, SearchList, Version};
use super::{HistoryOptions, run_batches};
use crate::objects::Objects;
use crate::{Error, Repository};

/// One file's versions are deltas on one another, so they stay together up to this many.
const VERSIONS_PER_BATCH: usize = 512;
const METADATA_PER_BATCH: usize = 128;

/// The text that a secret was seen in.
#[derive(Clone, Copy)]
pub(super) enum SearchedText<'a> {
    File(&'a Version),
    Metadata(&'a MetadataText),
}

impl SearchedText<'_> {
    pub(super) fn path(self) -> RepoPath {
        match self {
            Self::File(version) => version.path.clone(),
            Self::Metadata(metadata) => metadata.path(),
        }
    }
}

/// A secret in one text. A password that moves from a test into production code, or loses its
/// ignore comment, gains weight and is seen anew.
#[derive(Clone, Copy)]
pub(super) struct Sighting<'a> {
    pub(super) weight: Weight,
    pub(super) provenance: Provenance,
    pub(super) text: SearchedText<'a>,
}

#[derive(Default)]
pub(super) struct Sightings<'a> {
    /// By value, since two weak passwords can share an identity.
    pub(super) by_value: HashMap<SecretValue, Vec<Sighting<'a>>>,
    pub(super) gaps: Vec<Gap>,
    /// One for each version that was searched. The unclean ones come last.
    pub(super) outcomes: Vec<(VersionKey, SearchOutcome)>,
    /// The objects whose message or file names hold a secret or a gap.
    pub(super) unclean_metadata: HashSet<ObjectId>,
}

enum Batch<'a> {
    Versions(&'a [Version]),
    Metadata(&'a [MetadataText]),
}

/// The listed versions must be sorted by path.
pub(super) fn search<'a>(
    repository: &'a Repository,
    rules: &'a RuleSet,
    list: &'a SearchList,
    options: &HistoryOptions<'a>,
) -> Result<Sightings<'a>, Error> {
    let of_path = list.versions.chunk_by(|a, b| a.path == b.path);
    let mut versions: Vec<_> =
        of_path.flat_map(|versions| versions.chunks(VERSIONS_PER_BATCH)).collect();
    // The long ones go first, so that no worker is left alone with one at the end.
    versions.sort_by_key(|batch| Reverse(batch.len().ilog2()));
    let mut batches: Vec<_> = versions.into_iter().map(Batch::Versions).collect();
    batches.extend(list.metadata.chunks(METADATA_PER_BATCH).map(Batch::Metadata));
    let results = run_batches(
        &batches,
        || Searcher::new(repository, rules, options),
        |searcher, batch| searcher.visit_batch(batch, options.interrupt),
        |searcher| searcher.seen,
    )?;
    let mut all = Sightings::default();
    for seen in results {
        for (value, sightings) in seen.by_value {
            all.by_value.entry(value).or_default().extend(sightings);
        }
        all.gaps.extend(seen.gaps);
        all.outcomes.extend(seen.outcomes);
        all.unclean_metadata.extend(seen.unclean_metadata);
    }
    // Of two versions with one key, an unclean one must come last, so that it is the one kept.
    all.outcomes.sort_by_key(|(_, outcome)| *outcome == SearchOutcome::Unclean);
    Ok(all)
}

/// One thread's reader and matcher.
pub(super) struct Searcher<'a> {
    objects: Objects<'a>,
    matcher: Matcher<'a>,
    seen: Sightings<'a>,
}

impl<'a> Searcher<'a> {
    pub(super) fn new(
        repository: &'a Repository,
        rules: &'a RuleSet,
        options: &HistoryOptions<'a>,
    ) -> Self {
        let matcher = match options.tree {
            Some(tree) => rules.matcher().within(tree),
            None => rules.matcher(),
        };
        Self { objects: repository.objects(), matcher, seen: Sightings::default() }
    }

    /// All the secrets of a text that has been read before.
    pub(super) fn secrets_in(&mut self, text: SearchedText<'_>) -> Matches {
        let path = text.path();
        match text {
            SearchedText::Metadata(metadata) => {
                self.matcher.secrets_in(&path, &metadata.text(&self.objects).unwrap_or_default())
            }
            SearchedText::File(version) => {
                let bytes = self.objects.read(version.blob, Kind::Blob).unwrap_or_default();
                match decode_file(&path, &bytes) {
                    Some(text) => self.matcher.secrets_in(&path, &text),
                    None => self.matcher.secrets_in_archive(&path, &bytes),
                }
            }
        }
    }

    fn visit_batch(&mut self, batch: &Batch<'a>, interrupt: &AtomicBool) -> Result<(), Error> {
        self.objects.expect_unrelated_objects();
        match *batch {
            Batch::Versions(versions) => {
                for version in versions {
                    Error::check(interrupt)?;
                    let outcome = self.visit_version(version);
                    self.seen.outcomes.push((VersionKey::of(version), outcome));
                }
            }
            Batch::Metadata(texts) => {
                for metadata in texts {
                    self.visit_metadata(metadata);
                }
            }
        }
        Error::check(interrupt)
    }

    fn visit_metadata(&mut self, metadata: &'a MetadataText) {
        let (path, provenance) = (metadata.path(), metadata.provenance);
        let outcome = match metadata.text(&self.objects) {
            Ok(text) => {
                let weights = self.matcher.weigh(&path, &text);
                self.record(weights, provenance, SearchedText::Metadata(metadata))
            }
            Err(unreadable) => {
                self.seen.gaps.push(unreadable.gap(provenance.locate(path.as_str())));
                SearchOutcome::Unclean
            }
        };
        if outcome == SearchOutcome::Unclean {
            self.seen.unclean_metadata.insert(provenance.commit);
        }
    }

    /// Records the secrets of `version` that none of its previous versions has.
    fn visit_version(&mut self, version: &'a Version) -> SearchOutcome {
        let (path, mut provenance) = (&version.path, version.provenance);
        if !is_source(path) && self.objects.starts_as_binary(version.blob) {
            return SearchOutcome::Binary;
        }
        let bytes = match self.objects.read(version.blob, Kind::Blob) {
            Ok(bytes) => bytes,
            Err(unreadable) => {
                self.seen.gaps.push(unreadable.gap(provenance.locate(path.as_str())));
                return SearchOutcome::Unclean;
            }
        };
        let mut new = match decode_file(path, &bytes) {
            Some(text) => self.weigh_changes(path, &text, version.previous.first()),
            None if ArchiveFormat::of(&bytes).is_some() => {
                self.matcher.secrets_in_archive(path, &bytes).into()
            }
            None => return SearchOutcome::Binary,
        };
        for &id in &version.previous {
            if new.by_value.is_empty() {
                break;
            }
            let Ok(old) = self.objects.read(id, Kind::Blob) else {
                provenance.relation = Relation::MaybeInherited;
                continue;
            };
            let previous = match decode_file(path, &old) {
                Some(old) => self.matcher.weigh_again(path, &old, &new),
                None => self.matcher.secrets_in_archive(path, &old).into(),
            };
            new.by_value.retain(|value, weight| {
                previous.by_value.get(value).is_none_or(|old| old < weight)
            });
        }
        self.record(new, provenance, SearchedText::File(version))
    }

    /// A secret that the `old` version lacks depends on some byte that differs from it, so only
    /// the surroundings of those bytes are matched.
    fn weigh_changes(&mut self, path: &RepoPath, text: &str, old: Option<&ObjectId>) -> Weights {
        let old = old.and_then(|&id| self.objects.read(id, Kind::Blob).ok());
        let Some(old) = old.as_ref().and_then(|old| decode_file(path, old)) else {
            return self.matcher.weigh(path, text);
        };
        let changed = changed_ranges(old.as_bytes(), text.as_bytes());
        self.matcher.weigh_near(path, text, &changed)
    }

    fn record(
        &mut self,
        weights: Weights,
        provenance: Provenance,
        text: SearchedText<'a>,
    ) -> SearchOutcome {
        if weights.by_value.is_empty() && weights.gaps.is_empty() {
            return SearchOutcome::Clean;
        }
        self.seen.gaps.extend(weights.gaps.into_iter().map(|gap| provenance.locate_gap(gap)));
        for (value, weight) in weights.by_value {
            self.seen.by_value.entry(value).or_default().push(Sighting {
                weight,
                provenance,
                text,
            });
        }
        SearchOutcome::Unclean
    }
}
