//! What a line must have, beyond a literal, for a regex to match it. The build script shares this
//! module.
//!
//! Words such as `token` are on many lines and are the literal of many rules. Testing a line's
//! bytes once spares nearly all of those rules from being run, or even compiled.

use regex_syntax::hir::{Class, Hir, HirKind};
use serde::{Deserialize, Serialize};

const MAX_SETS: usize = 8;

/// A set of bytes. All that are not ASCII share the last bit.
type ByteSet = u128;

const LETTERS: ByteSet = between(b'A', b'Z') | between(b'a', b'z');
/// The bytes that tokens are made of.
const TOKEN: ByteSet =
    LETTERS | between(b'-', b'9') | bit(b'+') | bit(b'=') | bit(b'_') | bit(u8::MAX);

const fn bit(byte: u8) -> ByteSet {
    1 << if byte.is_ascii() { byte } else { 0x7f }
}

const fn between(first: u8, last: u8) -> ByteSet {
    (bit(last) - bit(first)) | bit(last)
}

/// What a line has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineSummary {
    bytes: ByteSet,
    longest_token: usize,
}

impl LineSummary {
    pub(crate) fn of(line: &[u8]) -> Self {
        /// Each byte's bit, and all ones if it is part of a token.
        static TABLE: [(ByteSet, usize); 256] = {
            let mut table = [(0, 0); 256];
            let mut byte = 0;
            while byte < table.len() {
                let bit = bit(byte as u8);
                table[byte] = (bit, if bit & TOKEN == 0 { 0 } else { usize::MAX });
                byte += 1;
            }
            table
        };
        let mut contents = Self { bytes: 0, longest_token: 0 };
        let mut token = 0;
        for &byte in line {
            let (bit, in_token) = TABLE[usize::from(byte)];
            token = (token + 1) & in_token;
            contents.bytes |= bit;
            contents.longest_token = contents.longest_token.max(token);
        }
        contents
    }
}

/// What every match of a regex has.
#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Requirements {
    /// A byte of each of these sets.
    one_of_each: Vec<ByteSet>,
    /// This many token bytes in a row.
    token_length: usize,
}

impl Requirements {
    pub(crate) fn of(hir: &Hir) -> Self {
        Self { one_of_each: required_sets(hir), token_length: token_run(hir).longest }
    }

    pub(crate) fn are_met_by(&self, line: LineSummary) -> bool {
        line.longest_token >= self.token_length
            && self.one_of_each.iter().all(|set| set & line.bytes != 0)
    }
}

/// The rarest sets of which every match has a byte, rarest first.
fn required_sets(hir: &Hir) -> Vec<ByteSet> {
    let mut sets = match hir.kind() {
        HirKind::Literal(literal) => literal.0.iter().copied().map(bit).collect(),
        HirKind::Class(class) => vec![class_set(class)],
        HirKind::Repetition(repetition) if repetition.min == 0 => Vec::new(),
        HirKind::Alternation(branches) => {
            let rarest = branches.iter().map(|branch| required_sets(branch).first().copied());
            Vec::from_iter(rarest.reduce(|all, one| Some(all? | one?)).flatten())
        }
        other => other.subs().iter().flat_map(required_sets).collect(),
    };
    let common = between(b'a', b'z') | bit(b' ');
    sets.sort_unstable_by_key(|set| (set.count_ones() + 4 * (set & common).count_ones(), *set));
    sets.dedup();
    sets.truncate(MAX_SETS);
    sets
}

fn class_set(class: &Class) -> ByteSet {
    let Class::Unicode(class) = class else { return ByteSet::MAX };
    class.iter().fold(0, |set, range| set | between(byte_of(range.start()), byte_of(range.end())))
}

fn byte_of(character: char) -> u8 {
    u8::try_from(character).unwrap_or(u8::MAX)
}

/// Lower bounds on the token bytes in a row that a match has.
#[derive(Clone, Copy)]
struct TokenRun {
    longest: usize,
    /// Whether a match has no other bytes.
    is_unbroken: bool,
}

impl TokenRun {
    /// For a match of `length` bytes, each of them from `set`.
    fn of(length: usize, set: ByteSet) -> Self {
        let is_unbroken = set & !TOKEN == 0;
        Self { longest: if is_unbroken { length } else { 0 }, is_unbroken }
    }
}

fn token_run(hir: &Hir) -> TokenRun {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => TokenRun::of(0, 0),
        HirKind::Literal(literal) => {
            TokenRun::of(literal.0.len(), literal.0.iter().fold(0, |set, &byte| set | bit(byte)))
        }
        HirKind::Class(class) => TokenRun::of(1, class_set(class)),
        HirKind::Capture(group) => token_run(&group.sub),
        HirKind::Repetition(repetition) => {
            let once = token_run(&repetition.sub);
            let times = if once.is_unbroken { repetition.min } else { repetition.min.min(1) };
            TokenRun { longest: once.longest.saturating_mul(times as usize), ..once }
        }
        HirKind::Alternation(branches) => {
            let runs: Vec<_> = branches.iter().map(token_run).collect();
            TokenRun {
                longest: runs.iter().map(|run| run.longest).min().unwrap_or(0),
                is_unbroken: runs.iter().all(|run| run.is_unbroken),
            }
        }
        HirKind::Concat(parts) => {
            let runs: Vec<_> = parts.iter().map(token_run).collect();
            let joined = runs.chunk_by(|left, right| left.is_unbroken && right.is_unbroken);
            let sums = joined
                .map(|runs| runs.iter().map(|run| run.longest).fold(0, usize::saturating_add));
            TokenRun {
                longest: sums.max().unwrap_or(0),
                is_unbroken: runs.iter().all(|run| run.is_unbroken),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_without_the_punctuation_or_a_long_enough_token_is_ruled_out() {
        let requirements = Requirements::of(
            &regex_syntax::parse(r"(?i)token\s*[:=]\s*[a-f0-9]{8}-\w{4}").unwrap(),
        );
        let is_met_by = |line: &str| requirements.are_met_by(LineSummary::of(line.as_bytes()));
        assert!(is_met_by("token = 0123abcd-wxyz"));
        assert!(!is_met_by("token = 0123abcd-wxy"));
        assert!(!is_met_by("token 0123abcd-wxyz"));
    }
}
