//! Which occurrences of a known secret are masked.
//!
//! Masking `admin` everywhere would blank half a program. So the more a value looks like ordinary
//! text, the fewer places it is masked in.

use std::ops::Range;

use super::literals::{self, QUOTES};
use crate::document::Document;
use crate::mask::merged;
use crate::secret::words::{self, has_byte};

const MIN_DISTINCTIVE_BYTES: usize = 8;
const MIN_WORD_BYTES: usize = 6;
/// So many letters in a row are seldom one word of a program.
const LONG_WORD_BYTES: usize = 12;

/// What joins names into an expression.
const CODE_PUNCTUATION: [char; 7] = ['(', '[', '.', ' ', '=', ';', ','];

/// Where a value is masked. Each scope includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MaskScope {
    /// Where prose quotes it: a word that only stands beside a credential, such as `root`.
    Prose,
    /// Where it is all of a literal or of a setting's value: a plain word, such as `admin`.
    Value,
    /// Where it is a whole word, but not in a program's code: `admin123`.
    Word,
    /// Anywhere but in a program's code. Otherwise a file could hide `os.system(a1)` from the
    /// review by also assigning it to a password.
    OutsideCode,
    Anywhere,
}

impl MaskScope {
    pub(super) fn of(value: &str) -> Self {
        let is_decorated = (has_byte(value, u8::is_ascii_uppercase)
            && has_byte(value, u8::is_ascii_digit))
            || has_byte(value, |byte| b"!@#$%^&*".contains(byte));
        let is_distinctive = value.len() >= MIN_DISTINCTIVE_BYTES
            && !words::is_identifier(value)
            && (is_decorated || !words::is_dictionary(value));
        if is_distinctive {
            return if value.contains(CODE_PUNCTUATION) {
                Self::OutsideCode
            } else {
                Self::Anywhere
            };
        }
        let is_mixed = has_byte(value, u8::is_ascii_alphabetic)
            && has_byte(value, |byte| !byte.is_ascii_alphabetic());
        if value.len() >= LONG_WORD_BYTES || (value.len() >= MIN_WORD_BYTES && is_mixed) {
            return Self::Word;
        }
        Self::Value
    }

    pub(super) fn covers_in_prose(self, text: &str, range: &Range<usize>) -> bool {
        let value = &text[range.clone()];
        match self {
            Self::Anywhere | Self::OutsideCode => true,
            Self::Word => is_whole_word(text, range),
            Self::Prose | Self::Value if is_literal(text, range) => true,
            Self::Prose | Self::Value => {
                // No word of a sentence has a digit among its letters, however short it is.
                let is_mixed =
                    value.contains(char::is_alphabetic) && value.contains(char::is_numeric);
                let is_unusual =
                    is_mixed || (value.len() >= MIN_WORD_BYTES && !words::is_dictionary(value));
                (is_unusual && is_whole_word(text, range)) || is_url_password(text, range)
            }
        }
    }

    pub(super) fn covers_in_source(
        self,
        text: &str,
        range: &Range<usize>,
        code_regions: &CodeRegions,
    ) -> bool {
        match self {
            Self::Anywhere => true,
            Self::Prose => false,
            _ if is_literal(text, range) => !literals::is_key(text, range),
            _ if code_regions.is_code(range) => false,
            Self::OutsideCode => true,
            Self::Word => is_whole_word(text, range),
            Self::Value => is_url_password(text, range) || is_assigned(text, range),
        }
    }
}

/// Which parts of a text are a program's code.
pub(super) enum CodeRegions {
    /// All but these sorted ranges, which are its strings and comments.
    Program(Vec<Range<usize>>),
    /// None: it is configuration, a script of bare words, markup or a document.
    Data,
}

impl CodeRegions {
    pub(super) fn of(document: &Document<'_>) -> Self {
        if !literals::is_program(document) {
            return Self::Data;
        }
        let (strings, comments) = literals::strings_and_comments(document);
        Self::Program(merged([strings, comments].concat()))
    }

    pub(super) fn is_code(&self, range: &Range<usize>) -> bool {
        let Self::Program(texts) = self else { return false };
        let next = texts.get(texts.partition_point(|text| text.end < range.end));
        next.is_none_or(|text| text.start > range.start)
    }
}

fn is_literal(text: &str, range: &Range<usize>) -> bool {
    let after = &text[range.end..];
    let opener = text[..range.start].chars().next_back().filter(|quote| QUOTES.contains(quote));
    opener.is_some_and(|quote| after.strip_prefix('\\').unwrap_or(after).starts_with(quote))
}

fn is_whole_word(text: &str, range: &Range<usize>) -> bool {
    let (before, value, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
    // MySQL's clients take the password joined to its flag.
    let runs_on_from = before.ends_with(char::is_alphanumeric)
        && value.starts_with(char::is_alphanumeric)
        && !before.ends_with(" -p");
    let runs_on =
        value.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
    !runs_on_from && !runs_on
}

fn is_url_password(text: &str, range: &Range<usize>) -> bool {
    text[..range.start].ends_with(':') && text[range.end..].starts_with('@')
}

/// As in `name=VALUE;`, `name: VALUE` and `<name>VALUE</name>`.
fn is_assigned(text: &str, range: &Range<usize>) -> bool {
    let before = text[..range.start].trim_end_matches(' ');
    let after = text[range.end..].trim_start_matches([' ', '\t']);
    let ends = after.is_empty() || after.starts_with(['\r', '\n', ';', '&', '#', '<', '"', '\'']);
    before.ends_with(['=', ':', '>']) && ends
}
