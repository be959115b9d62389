//! Dividing a list into runs that stay the same when the list changes a little.
//!
//! Filling one run after another would move every later boundary when one item grows, and with it
//! every later prompt, so a rescan would pay for them all again. Here a boundary depends only on the
//! names beside it: a run that is too large is cut where the folders differ most, and among equal
//! places at the name with the lowest hash. A change then disturbs only the runs around it.

use std::ops::Range;

use smith_finding::Identity;

/// The most that one run may hold. A single item may pass `bytes`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    pub(crate) items: usize,
    pub(crate) bytes: u64,
}

/// Divides items, given as path and size, into consecutive runs within `limit`.
pub(crate) fn runs(items: &[(&str, u64)], limit: Limit) -> Vec<Range<usize>> {
    let mut bytes_before = vec![0];
    for (index, (_, bytes)) in items.iter().enumerate() {
        bytes_before.push(bytes_before[index] + bytes);
    }

    // The cuts are undone from the least natural to the most, wherever the joined run still fits.
    let mut cuts: Vec<usize> = (1..items.len()).collect();
    cuts.sort_by_cached_key(|&cut| {
        let (before, after) = (items[cut - 1].0, items[cut].0);
        std::cmp::Reverse((shared_folders(before, after), Identity::of(&[after])))
    });
    // Each item starts as a run of its own. Only a run's first item has a valid `end_of`, and only
    // its last a valid `start_of`.
    let mut end_of: Vec<usize> = (1..=items.len()).collect();
    let mut start_of: Vec<usize> = (0..items.len()).collect();
    for cut in cuts {
        let (start, end) = (start_of[cut - 1], end_of[cut]);
        if end - start <= limit.items && bytes_before[end] - bytes_before[start] <= limit.bytes {
            (end_of[start], start_of[end - 1]) = (end, start);
        }
    }
    let mut runs = Vec::new();
    let mut start = 0;
    while let Some(&end) = end_of.get(start) {
        runs.push(start..end);
        start = end;
    }
    runs
}

/// How many leading folders two paths have in common.
pub(crate) fn shared_folders(one: &str, other: &str) -> usize {
    let same = one.bytes().zip(other.bytes()).take_while(|(own, theirs)| own == theirs);
    same.filter(|(byte, _)| *byte == b'/').count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const LIMIT: Limit = Limit { items: 20, bytes: 1000 };

    fn divided(paths: &[String], size: impl Fn(usize) -> u64) -> Vec<&[String]> {
        let items: Vec<_> = paths.iter().enumerate().map(|(n, path)| (&**path, size(n))).collect();
        runs(&items, LIMIT).into_iter().map(|run| &paths[run]).collect()
    }

    #[test]
    fn folders_that_fit_are_kept_whole() {
        let paths: Vec<_> = (0..45).map(|n| format!("part{}/file{n:02}", n / 15)).collect();
        assert_eq!(divided(&paths, |_| 1), paths.chunks(15).collect::<Vec<_>>());
    }

    #[test]
    fn a_new_file_disturbs_at_most_a_tenth_of_five_hundred() {
        let paths: Vec<_> = (0..500).map(|n| format!("src/file{n:03}")).collect();
        let before = divided(&paths, |_| 1);
        for place in (0..500).step_by(7) {
            let mut grown = paths.clone();
            grown.insert(place + 1, format!("src/file{place:03}b"));
            let changed = divided(&grown, |_| 1).into_iter().filter(|run| !before.contains(run));
            assert!(changed.flatten().count() <= 50, "after file {place}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            cases: 64,
            ..ProptestConfig::default()
        })]

        #[test]
        fn every_item_is_in_one_run_that_fits(
            files in prop::collection::btree_map("([ab]/){0,3}[a-z]{1,3}", 0..1500u64, 0..80),
        ) {
            let items: Vec<_> = files.iter().map(|(path, size)| (&**path, *size)).collect();
            let runs = runs(&items, LIMIT);
            prop_assert!(runs.iter().cloned().flatten().eq(0..items.len()));
            for run in runs {
                let bytes: u64 = items[run.clone()].iter().map(|item| item.1).sum();
                prop_assert!(run.len() == 1 || (run.len() <= LIMIT.items && bytes <= LIMIT.bytes));
            }
        }
    }
}
