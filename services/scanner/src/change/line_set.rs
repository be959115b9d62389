//! A set of lines in several files.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use smith_finding::{Location, RepoPath};

#[derive(Default)]
pub(super) struct LineSet(HashMap<RepoPath, Vec<RangeInclusive<u32>>>);

impl LineSet {
    pub(super) fn add(&mut self, path: &RepoPath, lines: RangeInclusive<u32>) {
        self.0.entry(path.clone()).or_default().push(lines);
    }

    /// Whether any line of `location` is in the set.
    pub(super) fn overlaps(&self, location: &Location) -> bool {
        let Some(ranges) = self.0.get(&location.path) else { return false };
        let Some(region) = &location.region else { return true };
        ranges
            .iter()
            .any(|lines| *lines.start() <= region.end_line && region.start_line <= *lines.end())
    }
}
