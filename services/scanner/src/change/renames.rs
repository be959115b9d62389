//! Which of a branch's new files are old ones under another name.

use std::cmp::{Ordering, Reverse};
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use rayon::prelude::*;
use smith_finding::RepoPath;
use smith_matching::Outline;
use smith_source::Tree;

/// As in git, a file is renamed if at least this much of it stays.
const MIN_SHARED_PERCENT: usize = 50;
/// A statement or name that more files than this have points to none of them. Passing it over keeps the
/// search linear in the number of files.
const MAX_FILES_WITH_FEATURE: usize = 16;
/// How many of the files that have most in common with a new one are compared with it in full.
const MAX_CANDIDATES: usize = 4;

/// The earlier path of each renamed file, by its path today. No two have the same.
pub(super) type Renames = HashMap<RepoPath, RepoPath>;

pub(super) fn renames(base: &Tree, head: &Tree) -> Renames {
    let (removed, added) = (only_in(base, head), only_in(head, base));
    if removed.is_empty() || added.is_empty() {
        return Renames::new();
    }
    pair(&sketches(base, removed), &sketches(head, added))
}

fn only_in<'t>(tree: &'t Tree, other: &Tree) -> Vec<&'t RepoPath> {
    tree.files().iter().map(|file| &file.path).filter(|path| !other.contains(path)).collect()
}

fn sketches<'t>(tree: &Tree, paths: Vec<&'t RepoPath>) -> Vec<Sketch<'t>> {
    let texts = paths.into_par_iter().filter_map(|path| Some((path, tree.read_text(path).ok()?)));
    texts.map(|(path, text)| Sketch::new(path, &text)).collect()
}

/// What is compared of a file.
struct Sketch<'t> {
    path: &'t RepoPath,
    /// A hash of each statement, which no formatter changes; or one of a text that has none. Sorted.
    statements: Vec<u64>,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl<'t> Sketch<'t> {
    fn new(path: &'t RepoPath, text: &str) -> Self {
        let mut statements: Vec<_> = Outline::new(path, text).statements().map(hash).collect();
        if statements.is_empty() {
            statements.push(hash(text));
        }
        statements.sort_unstable();
        Self { path, statements }
    }

    /// What it may have in common with its other version: each statement, all of them, and each tail
    /// of its path.
    fn features(&self) -> HashSet<u64> {
        let path = self.path.as_str();
        let tails = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]).chain([path]);
        let mut features: HashSet<_> = self.statements.iter().copied().collect();
        features.extend(tails.map(|tail| hash(("path", tail))));
        features.insert(hash(&self.statements));
        features
    }

    /// How much of the two files' statements they have in common. Both lists are sorted, so they are
    /// walked side by side.
    fn shared_percent(&self, other: &Self) -> usize {
        let (mut own, mut theirs, mut shared) = (0, 0, 0);
        while own < self.statements.len() && theirs < other.statements.len() {
            let order = self.statements[own].cmp(&other.statements[theirs]);
            own += usize::from(order != Ordering::Greater);
            theirs += usize::from(order != Ordering::Less);
            shared += usize::from(order == Ordering::Equal);
        }
        shared * 200 / (self.statements.len() + other.statements.len()).max(1)
    }

    /// How many names at the end of the two paths are the same.
    fn shared_names(&self, other: &Self) -> usize {
        let names = self.path.as_str().rsplit('/').zip(other.path.as_str().rsplit('/'));
        names.take_while(|(own, theirs)| own == theirs).count()
    }
}

/// The most similar pairs are made first, so a partial copy does not take the place of a moved file.
fn pair(removed: &[Sketch<'_>], added: &[Sketch<'_>]) -> Renames {
    let mut by_feature: HashMap<u64, Vec<usize>> = HashMap::new();
    for (index, old) in removed.iter().enumerate() {
        for feature in old.features() {
            by_feature.entry(feature).or_default().push(index);
        }
    }
    let scored = added.par_iter().flat_map_iter(|new| {
        candidates(new, &by_feature).into_iter().filter_map(move |index| {
            let old = &removed[index];
            let likeness = (new.shared_percent(old), new.shared_names(old));
            (likeness.0 >= MIN_SHARED_PERCENT).then_some((Reverse(likeness), new.path, old.path))
        })
    });
    let mut scored: Vec<_> = scored.collect();
    scored.sort_unstable();

    let (mut renames, mut taken) = (Renames::new(), HashSet::new());
    for (_, new, old) in scored {
        if !renames.contains_key(new) && taken.insert(old) {
            renames.insert(new.clone(), old.clone());
        }
    }
    renames
}

fn candidates(new: &Sketch<'_>, by_feature: &HashMap<u64, Vec<usize>>) -> Vec<usize> {
    let mut votes: HashMap<usize, usize> = HashMap::new();
    for files in new.features().iter().filter_map(|feature| by_feature.get(feature)) {
        if files.len() <= MAX_FILES_WITH_FEATURE {
            for &index in files {
                *votes.entry(index).or_default() += 1;
            }
        }
    }
    let mut ranked: Vec<_> = votes.into_iter().collect();
    ranked.sort_unstable_by_key(|&(index, votes)| (Reverse(votes), index));
    ranked.into_iter().take(MAX_CANDIDATES).map(|(index, _)| index).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn renamed(removed: &[(String, String)], added: &[(String, String)]) -> Vec<String> {
        let paths = [removed, added].map(|files| {
            Vec::from_iter(files.iter().map(|(path, _)| RepoPath::new(path).unwrap()))
        });
        let [old, new] = [(&paths[0], removed), (&paths[1], added)].map(|(paths, files)| {
            Vec::from_iter(paths.iter().zip(files).map(|(path, (_, text))| Sketch::new(path, text)))
        });
        let mut pairs =
            Vec::from_iter(pair(&old, &new).iter().map(|(to, from)| format!("{from} {to}")));
        pairs.sort();
        pairs
    }

    #[test]
    fn a_moved_file_wins_over_a_partial_copy_and_an_unrelated_file_is_no_rename() {
        let file = |path: &str, text: &str| (path.to_owned(), text.replace(' ', "\n"));
        let removed = [file("shop/a.py", "1 2 3 4"), file("shop/b.py", "5 6 7")];
        let added =
            [file("copy/a.py", "1 2 3"), file("store/c.py", "1 2 3 4"), file("b.py", "8 9")];
        assert_eq!(renamed(&removed, &added), ["shop/a.py store/c.py"]);
    }

    #[test]
    fn files_that_are_all_alike_are_paired_by_their_paths() {
        let folder = |name: &str| {
            Vec::from_iter(
                (0..100).map(|index| (format!("{name}/{index}/views.py"), "same".into())),
            )
        };
        let pairs = renamed(&folder("shop"), &folder("store"));
        assert_eq!(pairs.len(), 100);
        assert!(pairs.contains(&"shop/42/views.py store/42/views.py".to_owned()));
    }
}
