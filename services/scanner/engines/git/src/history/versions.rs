//! Listing the file versions that the commits brought.

use std::collections::HashSet;

use gix::ObjectId;
use gix::hashtable::HashMap;
use smith_finding::{Gap, RepoPath};

use super::commit_cache::{CommitCache, SearchOutcome, VersionKey};
use super::metadata::{MetadataKind, MetadataText};
use super::{HistoryOptions, run_batches};
use crate::objects::{CommitHeader, Objects, Unreadable};
use crate::range::CommitRange;
use crate::tree_diff::TreeDiff;
use crate::{Error, Repository};

/// Neighbouring commits share trees, so a worker takes a run of them.
const BATCH: usize = 64;

/// The content of one file in one commit.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version {
    pub(super) path: RepoPath,
    pub(super) blob: ObjectId,
    /// What the commit's parents have at this path. A secret that one of them has is not new.
    pub(super) previous: Vec<ObjectId>,
    pub(super) provenance: Provenance,
}

/// Where a text was seen. The fields are in the order that sorts a secret's origin first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Provenance {
    /// A cherry-picked secret is reported on the scanned branch.
    pub(super) is_other_branch: bool,
    /// The commit date, raised to follow those of all its parents.
    pub(super) sequence: i64,
    pub(super) relation: Relation,
    /// For what is outside any commit, the object that holds it.
    pub(super) commit: ObjectId,
    pub(super) authored: i64,
}

/// How a text is related to the object that it was seen in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Relation {
    /// The commit has it, and none of its parents does.
    Added,
    /// The commit has it, but so may parents that were not read.
    MaybeInherited,
    /// The object is a tag, a note or a tagged file.
    Annotation,
    /// There is no object: the text is the name of a reference.
    ReferenceName,
}

/// What a scan of history has to search.
#[derive(Default)]
pub(super) struct SearchList {
    pub(super) versions: Vec<Version>,
    /// The commits' messages, and the names of the files that they added.
    pub(super) metadata: Vec<MetadataText>,
    pub(super) gaps: Vec<Gap>,
    /// The versions that need no search, since the cache has their outcome.
    pub(super) cached: std::collections::HashMap<VersionKey, SearchOutcome>,
    /// The commits that were compared with all their parents, with the versions that each brought.
    pub(super) complete_commits: Vec<(ObjectId, Vec<VersionKey>)>,
}

/// Every version once, by path and then newest first, which is the order that packs store them in.
pub(super) fn list(
    repository: &Repository,
    range: &CommitRange,
    commit_cache: &CommitCache,
    options: &HistoryOptions<'_>,
) -> Result<SearchList, Error> {
    let sequences = range.sequences();
    let commits: Vec<_> = range.commits.iter().filter_map(|id| range.header(id)).zip(0..).collect();
    let batches: Vec<_> = commits.chunks(BATCH).collect();
    let start = || Lister {
        objects: repository.objects(),
        is_subfolder: repository.subfolder.is_some(),
        range,
        sequences: &sequences,
        commit_cache,
        options,
        list: SearchList::default(),
    };
    let lists = run_batches(
        &batches,
        start,
        |lister, batch| lister.visit_batch(batch),
        |lister| lister.list,
    )?;
    let mut all = SearchList::default();
    for list in lists {
        all.versions.extend(list.versions);
        all.metadata.extend(list.metadata);
        all.gaps.extend(list.gaps);
        all.cached.extend(list.cached);
        all.complete_commits.extend(list.complete_commits);
    }
    all.versions.sort_unstable();
    all.versions.dedup_by(|a, b| (a.blob, &a.previous, &a.path) == (b.blob, &b.previous, &b.path));
    for of_path in all.versions.chunk_by_mut(|a, b| a.path == b.path) {
        of_path.sort_by_key(|version| std::cmp::Reverse(version.provenance.sequence));
    }
    Ok(all)
}

struct Lister<'a> {
    objects: Objects<'a>,
    is_subfolder: bool,
    range: &'a CommitRange,
    /// Has exactly the commits of the range.
    sequences: &'a HashMap<ObjectId, i64>,
    commit_cache: &'a CommitCache,
    options: &'a HistoryOptions<'a>,
    list: SearchList,
}

impl Lister<'_> {
    fn visit_batch(&mut self, commits: &[(&CommitHeader, usize)]) -> Result<(), Error> {
        self.objects.expect_unrelated_objects();
        for &(commit, index) in commits {
            self.visit(commit, index)?;
        }
        Ok(())
    }

    /// `index` is the commit's place in the range.
    fn visit(&mut self, commit: &CommitHeader, index: usize) -> Result<(), Error> {
        Error::check(self.options.interrupt)?;
        let added = Provenance {
            is_other_branch: index >= self.range.on_tip,
            sequence: self.sequences[&commit.id],
            relation: Relation::Added,
            commit: commit.id,
            authored: commit.authored,
        };
        let parents: Option<Vec<_>> =
            commit.parents.iter().map(|id| self.range.header(id)).collect();
        let parents = parents.filter(|_| !commit.is_shallow);
        match &parents {
            Some(parents) => self.list_additions(commit, parents, added)?,
            None => self.list_message(commit, &[], added),
        }
        // Where history goes out of sight, what the tip still has is left to the scan of the tree.
        let is_oldest = commit.parents.iter().any(|id| !self.sequences.contains_key(id));
        if parents.is_none() || (is_oldest && index < self.range.within_depth) {
            let inherited = Provenance { relation: Relation::MaybeInherited, ..added };
            self.compare(commit, self.range.tip().as_slice(), inherited)?;
        }
        Ok(())
    }

    /// Lists what `commit` adds to its `parents`, less what the cache knows is clean.
    fn list_additions(
        &mut self,
        commit: &CommitHeader,
        parents: &[&CommitHeader],
        provenance: Provenance,
    ) -> Result<(), Error> {
        let previous = self.commit_cache.versions_of(commit.id);
        let cached = previous
            .into_iter()
            .flatten()
            .filter(|(_, outcome)| *outcome != SearchOutcome::Unclean);
        let cached: Vec<_> = cached.copied().collect();
        self.list.cached.extend(cached.iter().copied());
        if previous.is_some_and(|all| all.len() == cached.len()) {
            return Ok(());
        }

        let (first_version, gaps_before) = (self.list.versions.len(), self.list.gaps.len());
        let relation = self.compare(commit, parents, provenance)?;
        self.list_message(commit, parents, provenance);
        let brought = self.list.versions.split_off(first_version);
        let version_keys: Vec<_> = brought.iter().map(VersionKey::of).collect();
        let cached: HashSet<_> = cached.into_iter().map(|(version_key, _)| version_key).collect();
        for (version, version_key) in brought.into_iter().zip(&version_keys) {
            if !cached.contains(version_key) {
                self.list.versions.push(version);
            }
        }
        if relation == Relation::Added && self.list.gaps.len() == gaps_before {
            self.list.complete_commits.push((commit.id, version_keys));
        }
        Ok(())
    }

    fn list_message(
        &mut self,
        commit: &CommitHeader,
        parents: &[&CommitHeader],
        provenance: Provenance,
    ) {
        if self.concerns_scanned_folder(commit, parents) {
            self.list.metadata.push(MetadataText { kind: MetadataKind::Commit, provenance });
        }
    }

    fn concerns_scanned_folder(&self, commit: &CommitHeader, parents: &[&CommitHeader]) -> bool {
        if !self.is_subfolder {
            return true;
        }
        let own = self.tree_of(commit).ok().flatten();
        if parents.is_empty() {
            return own.is_some();
        }
        parents.iter().all(|parent| self.tree_of(parent).ok().flatten() != own)
    }

    /// The scanned folder's tree in `commit`, if it has that folder.
    fn tree_of(&self, commit: &CommitHeader) -> Result<Option<ObjectId>, Unreadable> {
        self.objects.scanned_tree(commit.root, |_| {})
    }

    /// Lists the files of `commit` that none of `others` has, and returns their relation.
    fn compare(
        &mut self,
        commit: &CommitHeader,
        others: &[&CommitHeader],
        mut provenance: Provenance,
    ) -> Result<Relation, Error> {
        let own = match self.tree_of(commit) {
            Ok(Some(own)) => own,
            Ok(None) => return Ok(provenance.relation),
            Err(unreadable) => {
                self.list.gaps.push(unreadable.gap(provenance.locate("./")));
                return Ok(provenance.relation);
            }
        };
        let others: Vec<_> = others.iter().map(|other| self.tree_of(other)).collect();
        let trees: Vec<_> = others.iter().flatten().flatten().copied().collect();
        let diff = TreeDiff::between(&self.objects, own, &trees)?;
        if diff.lacks_a_parent || others.iter().any(Result::is_err) {
            provenance.relation = Relation::MaybeInherited;
        }
        for (folder, unreadable) in diff.unreadable {
            self.list.gaps.push(unreadable.gap(provenance.locate(&format!("./{folder}"))));
        }
        let mut new_names = String::new();
        for file in diff.files.into_iter().chain(diff.links) {
            match RepoPath::new(&file.path) {
                Ok(path) if self.options.excludes.cover(&path) => {}
                Ok(path) => {
                    if file.before.is_empty() {
                        new_names.extend([path.as_str(), "\n"]);
                    }
                    let version =
                        Version { path, blob: file.blob, previous: file.before, provenance };
                    self.list.versions.push(version);
                }
                Err(error) => self.list.gaps.push(Gap::new(provenance.locate(&file.path), error)),
            }
        }
        if !new_names.is_empty() {
            self.list
                .metadata
                .push(MetadataText { kind: MetadataKind::FileNames(new_names), provenance });
        }
        Ok(provenance.relation)
    }
}

impl Provenance {
    /// The provenance of text that no commit holds. Any commit that has the same secret comes first.
    pub(super) fn outside(object: ObjectId, relation: Relation) -> Self {
        Self { is_other_branch: true, sequence: i64::MAX, relation, commit: object, authored: 0 }
    }

    /// `gap`, which is about a path, in this version of it.
    pub(super) fn locate_gap(&self, gap: Gap) -> Gap {
        Gap::new(self.locate(&gap.subject), gap.reason)
    }

    pub(super) fn locate(&self, path: &str) -> String {
        let text = if self.relation == Relation::Annotation { "object" } else { "commit" };
        format!("{path} in {text} {}", self.commit.to_hex_with_len(7))
    }
}
