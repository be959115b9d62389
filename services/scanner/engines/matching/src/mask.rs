//! Replacing secrets in a text.
//!
//! Masking is more generous than reporting. It hides whatever a secret rule matched, however it was
//! ranked, and also values that no rule knows: a credential next to a finding must not be printed
//! because its name gave nothing away.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use memchr::memmem;
use smith_finding::{MASK, RepoPath};

use crate::document::Document;
use crate::lines::{between_quotes, range_in};
use crate::rules::{RuleSet, Selection};
use crate::search::{Hit, Search};
use crate::secret::{encoded, literal, randomness, value, words};

/// A shorter value is too likely to turn up again by chance.
const MIN_REPEATED_BYTES: usize = 8;
/// Each value costs a pass over the text. Those beyond are still masked where a rule matches them.
const MAX_REPEATED_VALUES: usize = 100;
const MIN_TOKEN_BYTES: usize = 16;
const MAX_QUOTED_BYTES: usize = 64;
const MAX_COMMENT_BYTES: usize = 200;

impl RuleSet {
    /// The same as [`Matcher::mask`](crate::Matcher::mask), for a single text.
    pub fn mask<'t>(&self, path: &RepoPath, text: &'t str) -> Cow<'t, str> {
        self.matcher().mask(path, text)
    }

    /// Masks what the secret rules match in a message. Other random-looking words stay, since
    /// messages cite commits, advisories and fingerprints.
    pub fn mask_prose<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let path = RepoPath::new("message.txt").expect("a plain name is a path");
        let hits = Search::new(self).run(&Document::new(&path, text), Selection::Secrets).hits;
        Masked::new(text, matched(text, &hits)).text
    }
}

/// Everything in `document` that may be a secret.
pub(crate) fn suspects(document: &Document<'_>, hits: &[Hit<'_>]) -> Vec<Range<usize>> {
    let text = document.text;
    let mut ranges = matched(text, hits);
    let mut unexplained: Vec<_> = random_tokens(text).collect();
    unexplained.extend(quoted_passwords(text));
    unexplained.extend(hits.iter().flat_map(|hit| commented_passwords(&text[hit.span.end..])));
    if document.is_environment() {
        unexplained.extend(text.lines().filter_map(variable_value));
    }
    // The one part of a suspect that is shown is the vendor's prefix of a known token.
    let mut prefixes: Vec<_> = hits.iter().map(|hit| (hit.span.start, hit.hidden.start)).collect();
    prefixes.retain(|(start, hidden)| start < hidden);
    prefixes.sort_unstable();
    ranges.extend(unexplained.into_iter().map(|suspect| range_in(text, suspect)));
    for range in &mut ranges {
        if let Ok(index) = prefixes.binary_search_by_key(&range.start, |&(start, _)| start)
            && prefixes[index].1 < range.end
        {
            range.start = prefixes[index].1;
        }
    }
    ranges
}

/// What the rules matched, and wherever else the same values stand.
fn matched(text: &str, hits: &[Hit<'_>]) -> Vec<Range<usize>> {
    let mut ranges: Vec<_> = hits.iter().map(|hit| hit.hidden.clone()).collect();
    let values: BTreeSet<&str> = (ranges.iter().map(|range| &text[range.clone()]))
        .filter(|value| value.len() >= MIN_REPEATED_BYTES && !could_be_code(value))
        .collect();
    for value in values.into_iter().take(MAX_REPEATED_VALUES) {
        let starts = memmem::find_iter(text.as_bytes(), value);
        ranges.extend(starts.map(|start| start..start + value.len()));
    }
    ranges
}

/// Such a value is not masked where it is repeated. Otherwise a file could hide its code from
/// review by also assigning it to a password.
fn could_be_code(value: &str) -> bool {
    words::is_identifier(value) || value.contains(['(', '[', '.', ' ', '=', ';'])
}

/// Long words that look machine-made.
fn random_tokens(text: &str) -> impl Iterator<Item = &str> {
    // This reads all of a minified file, and bytes are several times quicker than characters.
    let words = text.as_bytes().split(|&byte| !encoded::is_base64(byte) && !b"_-".contains(&byte));
    words.filter(|word| word.len() >= MIN_TOKEN_BYTES).filter_map(|word| {
        let token = str::from_utf8(word).ok()?;
        let before = &text[..range_in(text, token).start];
        if !randomness::has_random_part(token) || is_pin(before, token) {
            return None;
        }
        // A URL's path runs on from the end of its host, which a reviewer needs to see.
        match token.split_once('/') {
            Some((domain, path)) if before.ends_with('.') && domain.len() <= 3 => Some(path),
            _ => Some(token),
        }
    })
}

/// Strings that have what a password policy asks for.
fn quoted_passwords(text: &str) -> impl Iterator<Item = &str> {
    between_quotes(text).filter(|part| {
        (value::MIN_STRONG_BYTES..=MAX_QUOTED_BYTES).contains(&part.len())
            && part.contains(['!', '@', '#', '$', '%', '^', '&', '*'])
            && value::looks_like_password(part)
    })
}

/// What may be another password in the comment that ends a secret's line: `# was Harbour@2024`.
fn commented_passwords(after: &str) -> impl Iterator<Item = &str> {
    let near = &after[..after.floor_char_boundary(MAX_COMMENT_BYTES)];
    let line = near.lines().next().unwrap_or_default();
    let rest = line.trim_start_matches(['"', '\'', ')', ',', ';', ' ', '\t']);
    let comment = if rest.starts_with('#') || rest.starts_with("//") { rest } else { "" };
    comment.split_whitespace().filter(|word| {
        word.len() >= MIN_REPEATED_BYTES
            && word.contains(char::is_lowercase)
            && word.contains(char::is_uppercase)
            && word.contains(char::is_numeric)
    })
}

/// Whether `token` pins a commit, an image or a package, which a reviewer needs to see.
fn is_pin(before: &str, token: &str) -> bool {
    (before.ends_with('@') && token.len() == 40)
        || before.ends_with("sha256:")
        || ["sha256-", "sha384-", "sha512-"].iter().any(|name| token.starts_with(name))
}

/// The value of `NAME=value`, unless it is plainly a setting.
fn variable_value(line: &str) -> Option<&str> {
    let (_, rest) = line.split_once('=')?;
    let value = literal::scalar(rest).unwrap_or(rest.trim());
    (!value::is_setting(value)).then_some(value)
}

/// One replacement: where it was in the original text, and where it is in the masked one.
struct Edit {
    original: Range<usize>,
    masked: Range<usize>,
}

/// A masked text, and the way from the original's positions to its own.
pub(crate) struct Masked<'t> {
    pub(crate) text: Cow<'t, str>,
    edits: Vec<Edit>,
}

impl<'t> Masked<'t> {
    pub(crate) fn new(original: &'t str, hidden: Vec<Range<usize>>) -> Self {
        let mut text = String::new();
        let mut edits = Vec::new();
        let mut copied = 0;
        for range in merged(hidden) {
            let parts = original[range].split('\n').map(str::trim);
            for part in parts.filter(|part| !part.is_empty()) {
                let part = range_in(original, part);
                text.push_str(&original[copied..part.start]);
                copied = part.end;
                edits.push(Edit { original: part, masked: text.len()..text.len() + MASK.len() });
                text.push_str(MASK);
            }
        }
        let text =
            if edits.is_empty() { original.into() } else { (text + &original[copied..]).into() };
        Self { text, edits }
    }

    /// Where a range of the original now is. One that reaches into a mask takes in all of it.
    pub(crate) fn locate(&self, original: Range<usize>) -> Range<usize> {
        self.locate_byte(original.start).start..self.locate_byte(original.end).end
    }

    /// Where `position` now is: an empty range, or the whole mask that it falls inside.
    fn locate_byte(&self, position: usize) -> Range<usize> {
        let earlier = self.edits.partition_point(|edit| edit.original.start < position);
        let moved = match self.edits[..earlier].last() {
            Some(edit) if position < edit.original.end => return edit.masked.clone(),
            Some(edit) => edit.masked.end + position - edit.original.end,
            None => position,
        };
        moved..moved
    }
}

/// The same bytes as `ranges`, in order, with no two ranges touching.
pub(crate) fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    ranges
}
