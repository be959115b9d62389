//! Which commits a history scan covers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::str::FromStr;
use std::sync::atomic::AtomicBool;

use gix::ObjectId;
use gix::hashtable::hash_map::Entry;
use gix::hashtable::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use smith_finding::Gap;

use crate::objects::{CommitHeader, Objects};
use crate::{Error, Repository};

/// The most commits that are read unless a greater number is asked for.
const MAX_COMMITS: usize = 1_000_000;

/// Commits beyond the depth are counted up to this many, so that a short scan stays short.
pub(crate) const MAX_COUNTED: usize = 50_000;

/// How far back history is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    /// This many commits, newest first.
    Commits(usize),
    /// Back to the first commit.
    #[default]
    All,
}

impl Depth {
    fn limit(self) -> usize {
        match self {
            Self::Commits(count) => count,
            Self::All => MAX_COMMITS,
        }
    }

    /// What to admit when the limit left commits out. A depth that the user chose is no gap.
    fn gap_when_cut(self) -> Option<Gap> {
        let reason = "past the limit of 1,000,000: give --history-depth a greater number";
        (self == Self::All).then(|| Gap::new("older commits", reason))
    }
}

/// Text that is not a depth.
#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a history depth: give a number of commits from 1, or `all`")]
pub struct InvalidDepth(String);

impl FromStr for Depth {
    type Err = InvalidDepth;

    fn from_str(text: &str) -> Result<Self, InvalidDepth> {
        match text.parse() {
            Ok(count @ 1..) => Ok(Self::Commits(count)),
            _ if text.eq_ignore_ascii_case("all") => Ok(Self::All),
            _ => Err(InvalidDepth(text.to_owned())),
        }
    }
}

impl fmt::Display for Depth {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Commits(count) => count.fmt(formatter),
            Self::All => formatter.pad("all"),
        }
    }
}

/// Which commits to scan.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
    pub(crate) tip: ObjectId,
    /// Every commit that the tip has and this one lacks is scanned, whatever the depth.
    pub(crate) merge_base: Option<ObjectId>,
    pub(crate) all_branches: bool,
    pub(crate) depth: Depth,
}

/// The commits to scan.
#[derive(Debug, Default)]
pub(crate) struct CommitRange {
    /// The tip's history, newest first, then that of other branches.
    pub(crate) commits: Vec<ObjectId>,
    /// How many of `commits` are the tip's.
    pub(crate) on_tip: usize,
    /// How many of the tip's lie within the depth. The rest lead on to the merge base.
    pub(crate) within_depth: usize,
    /// Every commit that was read, which includes the parents of `commits`. `None` if unreadable.
    pub(crate) headers: HashMap<ObjectId, Option<CommitHeader>>,
    /// Whether the depth left commits out.
    pub(crate) is_cut: bool,
    pub(crate) gaps: Vec<Gap>,
}

impl CommitRange {
    pub(crate) fn header(&self, id: &ObjectId) -> Option<&CommitHeader> {
        self.headers.get(id)?.as_ref()
    }

    pub(crate) fn tip(&self) -> Option<&CommitHeader> {
        self.header(self.commits.first()?)
    }

    /// Each commit's date, raised where needed to follow its parents': clocks can be wrong, and
    /// a rebase makes many commits in one second.
    pub(crate) fn sequences(&self) -> HashMap<ObjectId, i64> {
        let mut unvisited: HashSet = self.commits.iter().copied().collect();
        let mut sequences = HashMap::default();
        // Depth first, with a stack of our own. A commit is pushed again to come after its parents.
        let mut pending: Vec<_> = self.commits.iter().map(|&id| (id, false)).collect();
        while let Some((id, parents_done)) = pending.pop() {
            let Some(commit) = self.header(&id) else { continue };
            if parents_done {
                let parents = commit.parents.iter().filter_map(|parent| sequences.get(parent));
                let after = parents.map(|&sequence: &i64| sequence.saturating_add(1));
                sequences.insert(id, after.fold(commit.committed, i64::max));
            } else if unvisited.remove(&id) {
                pending.push((id, true));
                pending.extend(commit.parents.iter().map(|&parent| (parent, false)));
            }
        }
        sequences
    }
}

impl Repository {
    /// The newest `depth` commits of the tip, merged branches included. With `all_branches`, also up
    /// to `depth` commits from the same period that only other references have.
    ///
    /// Keeping to that period spares a walk back to the oldest tag just to learn that it is merged.
    pub(crate) fn commit_range(
        &self,
        Scope { tip, merge_base, all_branches, depth }: Scope,
        interrupt: &AtomicBool,
    ) -> Result<CommitRange, Error> {
        let mut walk = Walk::new(self, interrupt);
        walk.objects.commit(tip).map_err(Error::reading("the commit to scan"))?;
        walk.enqueue(tip);
        let mut commits = walk.take(depth.limit(), i64::MIN)?;
        let within_depth = commits.len();
        let mut is_cut = !walk.queue.is_empty();
        let mut gaps = std::mem::take(&mut walk.range.gaps);
        let mut headers = HashMap::default();
        if let Some(merge_base) = merge_base.filter(|_| is_cut) {
            let mut branch = Walk::new(self, interrupt);
            let taken: HashSet = commits.iter().copied().collect();
            let own = branch.take_until(tip, merge_base)?;
            commits.extend(own.into_iter().filter(|id| !taken.contains(id)));
            headers = branch.range.headers;
            branch.range.gaps.retain(|gap| !gaps.contains(gap));
            gaps.append(&mut branch.range.gaps);
        }
        let on_tip = commits.len();
        if all_branches {
            let dates = commits.iter().filter_map(|id| Some(walk.range.header(id)?.committed));
            let since = dates.min().filter(|_| is_cut).unwrap_or(i64::MIN);
            // The tip's further commits of that period must not pass for another branch's.
            walk.take(usize::MAX, since)?;
            walk.queue.clear();
            let (tips, unreadable) = self.branch_tips()?;
            walk.range.gaps = unreadable;
            for tip in tips {
                walk.enqueue(tip);
            }
            commits.extend(walk.take(depth.limit(), since)?);
            is_cut |= !walk.queue.is_empty();
            gaps.append(&mut walk.range.gaps);
        }
        walk.range.headers.extend(headers);
        if commits.iter().filter_map(|id| walk.range.header(id)).any(|commit| commit.is_shallow) {
            let reason =
                "missing from this shallow clone: run `git fetch --unshallow` to scan them";
            gaps.insert(0, Gap::new("older commits", reason));
        } else if is_cut {
            gaps.splice(..0, depth.gap_when_cut());
        }
        let headers = walk.range.headers;
        Ok(CommitRange { commits, on_tip, within_depth, is_cut, gaps, headers })
    }

    /// How many commits `tip` has, counted to one more than [`MAX_COUNTED`].
    pub(crate) fn count_commits(&self, tip: ObjectId) -> usize {
        let objects = self.objects();
        let (mut pending, mut seen) = (vec![tip], HashSet::default());
        let mut count = 0;
        while count <= MAX_COUNTED
            && let Some(id) = pending.pop()
        {
            let Some(parents) = objects.parents(id) else { continue };
            count += 1;
            pending.extend(parents.into_iter().filter(|&parent| seen.insert(parent)));
        }
        count
    }

    /// Every commit that `tips` have.
    pub(crate) fn ancestry(
        &self,
        tips: &[ObjectId],
        interrupt: &AtomicBool,
    ) -> Result<CommitRange, Error> {
        let mut walk = Walk::new(self, interrupt);
        for &tip in tips {
            walk.enqueue(tip);
        }
        let commits = walk.take(usize::MAX, i64::MIN)?;
        Ok(CommitRange { commits, ..walk.range })
    }
}

/// Visits commits in the order of `git log`: by commit date, then in the order they were met.
struct Walk<'a> {
    objects: Objects<'a>,
    interrupt: &'a AtomicBool,
    queue: BinaryHeap<(i64, Reverse<usize>, ObjectId)>,
    range: CommitRange,
}

impl<'a> Walk<'a> {
    fn new(repository: &'a Repository, interrupt: &'a AtomicBool) -> Self {
        Self {
            objects: repository.objects(),
            interrupt,
            queue: BinaryHeap::new(),
            range: CommitRange::default(),
        }
    }

    /// The commits of `tip` that `base` lacks.
    ///
    /// One is left out only on reaching it from `base`. So a wrong clock can add a commit that
    /// `base` has too, but cannot hide one.
    fn take_until(&mut self, tip: ObjectId, base: ObjectId) -> Result<Vec<ObjectId>, Error> {
        let mut of_base = HashSet::from_iter([base]);
        self.enqueue(base);
        self.enqueue(tip);
        let mut own = Vec::new();
        while self.queue.iter().any(|(_, _, id)| !of_base.contains(id)) {
            for id in self.take(1, i64::MIN)? {
                match self.range.header(&id) {
                    Some(commit) if of_base.contains(&id) => of_base.extend(&commit.parents),
                    _ => own.push(id),
                }
            }
        }
        own.retain(|id| !of_base.contains(id));
        Ok(own)
    }

    fn enqueue(&mut self, id: ObjectId) {
        let order = Reverse(self.range.headers.len());
        let Entry::Vacant(entry) = self.range.headers.entry(id) else { return };
        match self.objects.commit(id) {
            Ok(header) => {
                self.queue.push((header.committed, order, id));
                entry.insert(Some(header));
            }
            Err(unreadable) => {
                let subject = format!("commit {} and those before it", id.to_hex_with_len(7));
                self.range.gaps.push(unreadable.gap(subject));
                entry.insert(None);
            }
        }
    }

    /// The next commits, up to `limit` of them and none older than `since`.
    fn take(&mut self, limit: usize, since: i64) -> Result<Vec<ObjectId>, Error> {
        let mut taken = Vec::new();
        while let Some(&(date, _, id)) = self.queue.peek() {
            if taken.len() == limit || date < since {
                break;
            }
            Error::check(self.interrupt)?;
            self.queue.pop();
            taken.push(id);
            let parents = self.range.header(&id).map(|header| header.parents.clone());
            for parent in parents.unwrap_or_default() {
                self.enqueue(parent);
            }
        }
        Ok(taken)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_default_limit_is_a_gap() {
        assert!(Depth::default().gap_when_cut().is_some());
        assert!(Depth::Commits(500).gap_when_cut().is_none());
    }
}
