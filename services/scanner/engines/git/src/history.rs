//! Looking for secrets in history.
//!
//! The scan has four stages:
//!
//! 1. [`crate::range`] picks the commits.
//! 2. [`versions`] lists the file versions that they added, and their [`metadata`].
//! 3. [`sightings`] runs the rules on what is new in each of those.
//! 4. [`findings`] reports each secret once, at the sighting that matters most.
//!
//! The [`commit_cache`] lets the middle two skip what an earlier scan found to be clean.

mod changed;
mod commit_cache;
mod findings;
mod metadata;
mod sightings;
mod versions;

use std::mem::take;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use gix::ObjectId;
use rayon::prelude::*;
use smith_cache::Cache;
use smith_finding::{CommitId, Coverage, Gap, RepoPath, counted};
use smith_matching::{FoundSecret, RuleSet};
use smith_source::{Excludes, Tree};

use self::commit_cache::{CommitCache, SearchOutcome};
use self::metadata::{MetadataKind, MetadataText};
use self::versions::{Provenance, Relation, SearchList};
use crate::range::{CommitRange, MAX_COUNTED, Scope};
use crate::repository::object_id;
use crate::tree_diff::TreeDiff;
use crate::{Depth, Error, Repository};

/// A partial clone lacks nearly every old file, and naming each would bury the report.
const MAX_NAMED_GAPS: usize = 50;

/// Which history to scan.
#[derive(Clone, Copy, Debug)]
pub struct HistoryOptions<'a> {
    /// The newest commit.
    pub tip: &'a CommitId,
    /// Where the tip left its baseline. Every commit since is scanned, whatever the depth.
    pub merge_base: Option<&'a CommitId>,
    /// Whether to include commits that only other branches, tags and stashes have.
    pub all_branches: bool,
    /// How far back to go.
    pub depth: Depth,
    /// Paths to leave out.
    pub excludes: &'a Excludes,
    /// Today's files. A path that is among them ranks its secrets as it does there.
    pub tree: Option<&'a Tree>,
    /// What earlier scans have learnt.
    pub cache: &'a Cache,
    /// Stops the scan when set.
    pub interrupt: &'a AtomicBool,
}

/// Finds each secret that the commits added, once, at the commit that introduced it.
///
/// A secret older than the commits is found too, with no commit, if one of them took it out of its
/// file. Findings have their rule's own severity and `in_tree` unset: only the caller knows the tree.
pub fn scan_history(
    repository: &Repository,
    rules: &RuleSet,
    options: &HistoryOptions<'_>,
) -> Result<(Vec<FoundSecret>, Coverage), Error> {
    let tip = object_id(options.tip)?;
    // Counting begins at once, while the walk of the range leaves the other threads idle.
    let (searched, total) = rayon::join(
        || search(repository, rules, tip, options),
        || match options.depth {
            Depth::All => 0,
            Depth::Commits(_) => {
                repository.uploaded_count.unwrap_or_else(|| repository.count_commits(tip))
            }
        },
    );
    let Searched { range, secrets, mut unread, versions, binary } = searched?;

    let note = note(&range, total, versions, binary);
    let mut gaps = range.gaps;
    gaps.extend(submodule_gaps(repository, options));
    unread.sort();
    unread.dedup();
    gaps.extend(unread);
    if gaps.len() > MAX_NAMED_GAPS {
        let rest = gaps.split_off(MAX_NAMED_GAPS).len();
        gaps.push(Gap::new(counted(rest, "more object"), "not scanned either"));
    }
    Ok((secrets, Coverage::done(note, gaps)))
}

/// A submodule's commits are in a repository of its own, which the scan does not open.
fn submodule_gaps(repository: &Repository, options: &HistoryOptions<'_>) -> Vec<Gap> {
    // Most repositories have no submodule, and this spares them a walk of the whole tree.
    let is_declared =
        RepoPath::new(".gitmodules").is_ok_and(|path| repository.has_file(options.tip, &path));
    if !is_declared {
        return Vec::new();
    }
    // A tree that cannot be read is a gap of the search itself.
    let tree = TreeDiff::whole(&repository.objects(), options.tip).unwrap_or_default();
    let paths = tree.submodules.iter().filter_map(|path| RepoPath::new(path).ok());
    paths
        .filter(|path| !options.excludes.cover_folder(path))
        .map(|path| Gap::new(path, "a submodule's own history was not scanned"))
        .collect()
}

struct Searched {
    range: CommitRange,
    secrets: Vec<FoundSecret>,
    /// The objects that could not be searched, in no order and perhaps repeated.
    unread: Vec<Gap>,
    /// How many file versions there were, and how many of them were binary.
    versions: usize,
    binary: usize,
}

fn search(
    repository: &Repository,
    rules: &RuleSet,
    tip: ObjectId,
    options: &HistoryOptions<'_>,
) -> Result<Searched, Error> {
    let (range, commit_cache) = rayon::join(
        || commit_range(repository, tip, options),
        || CommitCache::open(repository, rules, options),
    );
    let range = range?;
    let mut list = search_list(repository, &range, &commit_cache, options)?;
    let complete_commits = take(&mut list.complete_commits);
    let mut outcomes = take(&mut list.cached);

    let mut seen = sightings::search(repository, rules, &list, options)?;
    outcomes.extend(take(&mut seen.outcomes));
    commit_cache.close(complete_commits, &outcomes, &seen, options);

    let found = findings::make(repository, rules, seen.by_value, options)?;
    Ok(Searched {
        range,
        secrets: found.secrets,
        unread: [list.gaps.as_slice(), &seen.gaps, &found.gaps].concat(),
        versions: outcomes.len(),
        binary: outcomes.values().filter(|&&outcome| outcome == SearchOutcome::Binary).count(),
    })
}

fn commit_range(
    repository: &Repository,
    tip: ObjectId,
    options: &HistoryOptions<'_>,
) -> Result<CommitRange, Error> {
    let &HistoryOptions { all_branches, depth, interrupt, .. } = options;
    let merge_base = options.merge_base.map(object_id).transpose()?;
    repository.commit_range(Scope { tip, merge_base, all_branches, depth }, interrupt)
}

/// All the text that the commits and their annotations add, less what `commit_cache` knows is clean.
fn search_list(
    repository: &Repository,
    range: &CommitRange,
    commit_cache: &CommitCache,
    options: &HistoryOptions<'_>,
) -> Result<SearchList, Error> {
    let &HistoryOptions { all_branches, interrupt, .. } = options;
    let mut list = versions::list(repository, range, commit_cache, options)?;
    let (references, _) = repository.references()?;
    let annotations = repository.annotations(&references, range, all_branches, interrupt)?;
    list.metadata.extend(metadata::of_annotations(&annotations));
    list.gaps.extend(annotations.gaps);
    if all_branches && repository.subfolder.is_none() {
        let names = references.into_keys().collect::<Vec<_>>().join("\n");
        let provenance = Provenance::outside(object_id(options.tip)?, Relation::ReferenceName);
        list.metadata.push(MetadataText { kind: MetadataKind::ReferenceNames(names), provenance });
    }
    Ok(list)
}

/// `total` is the number of the tip's commits, if a depth was chosen.
fn note(range: &CommitRange, total: usize, versions: usize, binary: usize) -> String {
    let scanned = with_commas(range.on_tip);
    let mut note = if range.is_cut && total > MAX_COUNTED {
        format!(
            "the last {scanned} of more than {} commits",
            with_commas(MAX_COUNTED.max(range.on_tip))
        )
    } else if total > range.on_tip {
        format!("the last {scanned} of {} commits", with_commas(total))
    } else if range.on_tip == 1 {
        "1 commit".to_owned()
    } else {
        format!("{scanned} commits")
    };
    if range.commits.len() > range.on_tip {
        note += &format!(" and {} on other branches", range.commits.len() - range.on_tip);
    }
    note += &format!(", {}", counted(versions, "file version"));
    if binary > 0 {
        note += &format!(" ({binary} binary, left out)");
    }
    note
}

fn with_commas(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}

/// Hands `batches` out in order to one worker for each thread, and returns what each made.
///
/// Rayon's own splitting would start many more workers, each with cold caches.
fn run_batches<Batch: Sync, Worker, Output: Send>(
    batches: &[Batch],
    start: impl Fn() -> Worker + Sync,
    work: impl Fn(&mut Worker, &Batch) -> Result<(), Error> + Sync,
    finish: impl Fn(Worker) -> Output + Sync,
) -> Result<Vec<Output>, Error> {
    let next = AtomicUsize::new(0);
    let threads = (0..rayon::current_num_threads().min(batches.len())).into_par_iter();
    let outputs = threads.map(|_| {
        let mut worker = start();
        while let Some(batch) = batches.get(next.fetch_add(1, Ordering::Relaxed)) {
            work(&mut worker, batch)?;
        }
        Ok(finish(worker))
    });
    outputs.collect()
}
