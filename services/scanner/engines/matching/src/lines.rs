//! Lines of a text, as byte ranges without their line ends.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2_iter, memrchr};

/// The line that holds the byte at `position`.
pub(crate) fn line_at(text: &str, position: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at(position);
    let start = memrchr(b'\n', before).map_or(0, |end| end + 1);
    let end = memchr(b'\n', after).map_or(text.len(), |length| position + length);
    start..start + text[start..end].trim_end_matches('\r').len()
}

/// The lines before `line`, nearest first.
pub(crate) fn lines_above<'t>(
    text: &'t str,
    line: &Range<usize>,
) -> impl Iterator<Item = Range<usize>> + use<'t> {
    std::iter::successors(previous_line(text, line), |line| previous_line(text, line))
}

fn previous_line(text: &str, line: &Range<usize>) -> Option<Range<usize>> {
    Some(line_at(text, line.start.checked_sub(1)?))
}

/// The lines after `line`.
pub(crate) fn lines_below<'t>(
    text: &'t str,
    line: &Range<usize>,
) -> impl Iterator<Item = Range<usize>> + use<'t> {
    std::iter::successors(next_line(text, line), |line| next_line(text, line))
}

fn next_line(text: &str, line: &Range<usize>) -> Option<Range<usize>> {
    let start = line.end + memchr(b'\n', &text.as_bytes()[line.end..])? + 1;
    (start < text.len()).then(|| line_at(text, start))
}

/// The line that holds `position`, and those after it.
pub(crate) fn lines_from(text: &str, position: usize) -> impl Iterator<Item = Range<usize>> {
    let first = line_at(text, position);
    let rest = lines_below(text, &first);
    std::iter::once(first).chain(rest)
}

/// The parts of `line` between the escapes `\n`, `\r` and `\t`.
pub(crate) fn between_escapes(
    text: &str,
    line: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let bytes = &text.as_bytes()[..line.end];
    let backslashes =
        memchr_iter(b'\\', &bytes[line.start..]).map(move |offset| line.start + offset);
    let escapes =
        backslashes.filter(|&position| matches!(bytes.get(position + 1), Some(b'n' | b'r' | b't')));
    escapes
        .chain([line.end])
        .scan(line.start, |start, end| Some(std::mem::replace(start, end + 2)..end))
}

/// The parts of `text` between its single and double quotes. `str::split` gives the same, but
/// decodes every character.
pub(crate) fn between_quotes(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    memchr2_iter(b'"', b'\'', text.as_bytes()).chain([text.len()]).map(move |end| {
        let part = &text[start..end];
        start = end + 1;
        part
    })
}

/// Where the character at `index` of `line` starts, or the line's length if it has fewer.
pub(crate) fn byte_offset(line: &str, index: u32) -> usize {
    line.char_indices().nth(index as usize).map_or(line.len(), |(offset, _)| offset)
}

/// How many bytes of white space `line` starts with.
pub(crate) fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Where `part`, a slice of `text`, lies in it.
pub(crate) fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// Turns byte positions into lines and columns. Rising positions cost one pass over the text.
#[derive(Clone)]
pub(crate) struct Cursor<'t> {
    text: &'t str,
    position: usize,
    /// From 1.
    pub(crate) line: u32,
    /// In code points, from 1.
    pub(crate) column: u32,
}

impl<'t> Cursor<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        Self { text, position: 0, line: 1, column: 1 }
    }

    /// Moves forward to `position`.
    pub(crate) fn advance(&mut self, position: usize) -> &Self {
        let mut passed = &self.text[self.position..position];
        if let Some((earlier, last)) = passed.rsplit_once('\n') {
            self.line += memchr_iter(b'\n', earlier.as_bytes()).count() as u32 + 1;
            self.column = 1;
            passed = last;
        }
        self.column += passed.chars().count() as u32;
        self.position = position;
        self
    }
}
