//! One file, as the base has it and as it is now.

use std::cell::OnceCell;
use std::collections::HashSet;

use smith_finding::{Finding, IGNORE_MARKER, Identity, InlineIgnore, Origin, Region, RepoPath};
use smith_matching::{Definition, Definitions, Outline};
use smith_proto::BaseComparison;

use super::lines::ChangedLines;

/// How many lines of a finding's region are looked at.
const MAX_CITED_LINES: usize = 500;
/// How many copies of a definition in the base are tried as its earlier version.
const MAX_COPIES: usize = 8;

pub(super) struct ChangedFile<'a> {
    path: &'a RepoPath,
    /// Empty for a new file.
    before: &'a str,
    now: &'a str,
    lines: ChangedLines,
    /// Before and now. Most findings are on lines that did not change, and need neither.
    definitions: OnceCell<[Definitions<'a>; 2]>,
}

impl<'a> ChangedFile<'a> {
    pub(super) fn new(path: &'a RepoPath, before: &'a str, now: &'a str) -> Self {
        let lines = ChangedLines::between(before, now);
        Self { path, before, now, lines, definitions: OnceCell::new() }
    }

    /// How the place of `finding` relates to the base. `departed` are the definitions that the
    /// branch took out of any file.
    pub(super) fn compare(
        &self,
        finding: &Finding,
        departed: &HashSet<Identity>,
    ) -> BaseComparison {
        let region = finding.location.as_ref().and_then(|location| location.region.as_ref());
        let changed = region.map_or(!self.lines.is_empty(), |region| self.lines.touches(region));
        let same_code = match region {
            _ if self.lines.is_empty() => true,
            None => self.has_same_code(),
            Some(region) if finding.origin == Origin::Master => {
                self.has_same_context(region, departed).unwrap_or(!changed)
            }
            Some(region) => !changed || self.was_only_laid_out(region.start_line),
        };
        let base_line = region.and_then(|region| self.lines.line_before(region.start_line));
        BaseComparison {
            changed,
            same_code,
            ignored_in_base: finding
                .inline_ignore
                .as_ref()
                .is_some_and(|comment| self.had_ignore(comment)),
            base_line: base_line.unwrap_or_default(),
            ..BaseComparison::default()
        }
    }

    fn had_ignore(&self, comment: &InlineIgnore) -> bool {
        if self.lines.is_empty() {
            return true;
        }
        self.before.lines().any(|line| {
            (comment.is_foreign || line.contains(IGNORE_MARKER)) && line.contains(&comment.reason)
        })
    }

    fn has_same_code(&self) -> bool {
        Outline::new(self.path, self.before).digest() == Outline::new(self.path, self.now).digest()
    }

    fn definitions(&self) -> &[Definitions<'a>; 2] {
        self.definitions.get_or_init(|| {
            [self.before, self.now].map(|text| Outline::new(self.path, text).definitions())
        })
    }

    /// Whether the function around `line` is one that the file had, and no further copy of one.
    fn was_only_laid_out(&self, line: u32) -> bool {
        let [before, now] = self.definitions();
        now.at(line).is_some_and(|Definition { digest, .. }| {
            now.with_digest(digest).len() <= before.with_digest(digest).len()
        })
    }

    /// Whether each function in `region` is as it was, and has lost nothing that ran before it.
    /// `None` if the region holds no code.
    fn has_same_context(&self, region: &Region, departed: &HashSet<Identity>) -> Option<bool> {
        let [_, now] = self.definitions();
        let lines = (region.start_line..=region.end_line).take(MAX_CITED_LINES);
        let mut cited: Vec<_> = lines.filter_map(|line| Some((line, now.at(line)?))).collect();
        cited.dedup_by_key(|(_, definition)| *definition);
        if cited.is_empty() {
            return None;
        }
        Some(
            cited
                .into_iter()
                .all(|(line, definition)| self.is_as_it_was(line, definition, departed)),
        )
    }

    fn is_as_it_was(
        &self,
        line: u32,
        definition: Definition,
        departed: &HashSet<Identity>,
    ) -> bool {
        let is_added_here = self.lines.line_before(line).is_none() && !self.was_only_laid_out(line);
        if is_added_here {
            // It is old all the same if it was moved here from another file.
            return departed.contains(&definition.digest);
        }
        let [before, now] = self.definitions();
        let preamble = now.preamble(definition);
        let mut earlier_copies = before.with_digest(definition.digest).take(MAX_COPIES);
        earlier_copies.any(|earlier| before.preamble(earlier).is_subset(&preamble))
    }
}
