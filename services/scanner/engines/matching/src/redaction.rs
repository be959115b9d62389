//! Masking by value: hiding a scan's secrets wherever else they turn up.
//!
//! [`Matcher::mask`](crate::Matcher::mask) goes by one file alone, so that a finding's identity can
//! be made from its result. A [`Redactor`] comes after it, and knows what the whole scan has found.

mod known;
mod literals;
mod scope;
mod tokens;

use std::borrow::Cow;
use std::cell::LazyCell;
use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use smith_finding::{Excerpt, RepoPath};

pub use self::known::KnownSecrets;
use self::known::{LineLiterals, Masking};
use self::scope::{CodeRegions, MaskScope};
use crate::document::Document;
use crate::lines::{byte_offset, range_in};
use crate::mask::Masked;

/// What ends or begins a text that was cut short.
const CUT: char = '…';
/// What is left of a value at a cut is masked from this length.
const MIN_FRAGMENT_BYTES: usize = 4;

/// Masks the values of a [`KnownSecrets`], in one pass over a text.
#[derive(Default)]
pub struct Redactor {
    /// Sorted, and in the order of the automaton's patterns.
    values: Vec<(String, Masking)>,
    automaton: Option<AhoCorasick>,
    /// The values written backwards, and sorted again.
    reversed: OnceLock<Vec<Vec<u8>>>,
    on_lines: LineLiterals,
}

impl Redactor {
    /// A redactor for what is known now.
    pub fn new(secrets: &KnownSecrets) -> Self {
        let values: Vec<_> = secrets.values.clone().into_iter().collect();
        let automaton = (!values.is_empty()).then(|| {
            // A DFA would take longer to build than most scans take to mask.
            let mut builder = AhoCorasick::builder();
            builder.kind(Some(AhoCorasickKind::NoncontiguousNFA));
            let built = builder.build(values.iter().map(|(value, _)| value));
            built.expect("the values are far fewer than an automaton's two billion states")
        });
        Self { values, automaton, reversed: OnceLock::new(), on_lines: secrets.on_lines.clone() }
    }

    /// The whole `text` of a file, with the same lines. Its code stays readable even if a password
    /// spells it.
    pub fn source<'t>(&self, path: &RepoPath, text: &'t str) -> Cow<'t, str> {
        Masked::new(text, self.in_source(path, text, 1, MaskScope::Anywhere)).text
    }

    /// Masks a few lines of the file `path`, and moves the mark on `marked_line` along.
    pub fn excerpt(&self, path: &RepoPath, excerpt: &mut Excerpt, marked_line: Option<u32>) {
        let text = excerpt.lines.join("\n");
        // The lines may begin inside a string or comment, so what looks like code may be none.
        let mut hidden = self.in_source(path, &text, excerpt.first_line, MaskScope::OutsideCode);
        for line in text.split('\n') {
            hidden.extend(self.at_cuts(line).map(|fragment| range_in(&text, fragment)));
        }
        if hidden.is_empty() {
            return;
        }
        let masked = Masked::new(&text, hidden);
        excerpt.mark = excerpt.mark.take().zip(marked_line).and_then(|(mark, line)| {
            moved_mark(&text, &masked, line.saturating_sub(excerpt.first_line) as usize, mark)
        });
        excerpt.lines = masked.text.split('\n').map(str::to_owned).collect();
    }

    /// A message, or what a model or a person wrote.
    pub fn prose<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let mut hidden =
            self.occurrences(text, |known, range| known.scope.covers_in_prose(text, range));
        hidden.extend(self.at_cuts(text).map(|fragment| range_in(text, fragment)));
        Masked::new(text, hidden).text
    }

    /// The name of a file, branch or function, or a sentence of our own that holds one.
    pub fn name<'t>(&self, text: &'t str) -> Cow<'t, str> {
        Masked::new(text, self.occurrences(text, |known, _| known.is_masked_in_names)).text
    }

    /// What to hide in source that starts at `first_line`. Values with a scope of `in_code` or wider
    /// are hidden outside strings and comments too.
    fn in_source(
        &self,
        path: &RepoPath,
        text: &str,
        first_line: u32,
        in_code: MaskScope,
    ) -> Vec<Range<usize>> {
        let code_regions = LazyCell::new(|| CodeRegions::of(&Document::new(path, text)));
        let holds = |scope: MaskScope, range: &Range<usize>| {
            scope >= in_code || scope.covers_in_source(text, range, &code_regions)
        };
        let mut hidden = self.occurrences(text, |known, range| holds(known.scope, range));
        hidden.extend(literals::password_shaped(text).map(|literal| range_in(text, literal)));
        let Some(lines) = self.on_lines.get(path) else { return hidden };
        for (number, line) in (first_line..).zip(text.split('\n')) {
            for literal in lines.get(&number).into_iter().flatten() {
                let places = line.matches(literal.as_str()).map(|found| range_in(text, found));
                // A number is a literal with no quotes around it.
                let scope =
                    if literals::is_pin(literal) { MaskScope::Anywhere } else { MaskScope::Word };
                hidden.extend(places.filter(|range| holds(scope, range)));
            }
        }
        hidden
    }

    /// Overlaps count, since a value that is not hidden at its place may contain one that is.
    fn occurrences(
        &self,
        text: &str,
        is_hidden: impl Fn(&Masking, &Range<usize>) -> bool,
    ) -> Vec<Range<usize>> {
        let Some(automaton) = &self.automaton else { return Vec::new() };
        let found = automaton.find_overlapping_iter(text);
        let hidden =
            found.filter(|found| is_hidden(&self.values[found.pattern()].1, &found.range()));
        hidden.map(|found| found.range()).collect()
    }

    /// The start of a value before the cut that ends `text`, and the end of one after the cut that
    /// begins it.
    fn at_cuts<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let start = text.strip_suffix(CUT).and_then(|text| {
            let tails = text.char_indices().rev().take(known::MAX_VALUE_BYTES);
            let tails = tails.map(|(offset, _)| &text[offset..]);
            tails.filter(|tail| self.starts_a_value(tail)).last()
        });
        let end = text.strip_prefix(CUT).and_then(|text| {
            let heads = text.char_indices().take(known::MAX_VALUE_BYTES);
            let heads = heads.map(|(offset, last)| &text[..offset + last.len_utf8()]);
            heads.filter(|head| self.ends_a_value(head)).last()
        });
        start.into_iter().chain(end)
    }

    fn starts_a_value(&self, fragment: &str) -> bool {
        let next = self.values.partition_point(|(value, _)| value.as_str() < fragment);
        fragment.len() >= MIN_FRAGMENT_BYTES
            && self.values.get(next).is_some_and(|(value, _)| value.starts_with(fragment))
    }

    fn ends_a_value(&self, fragment: &str) -> bool {
        let reversed = self.reversed.get_or_init(|| {
            let mut reversed: Vec<_> =
                self.values.iter().map(|(value, _)| backwards(value)).collect();
            reversed.sort_unstable();
            reversed
        });
        let fragment = backwards(fragment);
        let next = reversed.partition_point(|value| *value < fragment);
        fragment.len() >= MIN_FRAGMENT_BYTES
            && reversed.get(next).is_some_and(|value| value.starts_with(&fragment))
    }
}

/// Where the characters `mark` of the line at `index` of `original` are after masking.
fn moved_mark(
    original: &str,
    masked: &Masked<'_>,
    index: usize,
    mark: Range<u32>,
) -> Option<Range<u32>> {
    let line = original.split('\n').nth(index)?;
    let start = range_in(original, line).start;
    let moved =
        masked.locate(start + byte_offset(line, mark.start)..start + byte_offset(line, mark.end));
    let line_start = range_in(&masked.text, masked.text.split('\n').nth(index)?).start;
    let column = |offset: usize| Some(masked.text.get(line_start..offset)?.chars().count() as u32);
    Some(column(moved.start)?..column(moved.end)?)
}

fn backwards(text: &str) -> Vec<u8> {
    text.bytes().rev().collect()
}
