//! The languages that reports are written in, and how untrusted text stays text in each.

pub(crate) mod csv;
pub(crate) mod markdown;
pub(crate) mod terminal;

use smith_finding::SourceLine;

/// How many digits the greatest line number has.
pub(crate) fn gutter_width(lines: &[SourceLine]) -> usize {
    lines.last().map_or(0, |line| line.number.to_string().len())
}
