//! Which lines have to be searched again after an edit.

use std::ops::Range;

use memchr::memmem;

use super::{encoded, pem, table};
use crate::lines::{line_at, lines_above, lines_below, lines_from};
use crate::mask::merged;

/// How far below its name a value is looked for.
pub(super) const MAX_LINES_BELOW: usize = 5;

/// The lines of an RSA key of 8,192 bits.
const MAX_KEY_LINES: usize = 100;

/// As much of `text` as a value is looked for in, after a name on its first line.
pub(super) fn first_lines(text: &str) -> &str {
    text.match_indices('\n').nth(MAX_LINES_BELOW).map_or(text, |(end, _)| &text[..end])
}

/// The whole lines, in order, on which a rule can match anew after `changed` was edited.
///
/// A rule sees one line, but a value can be a few below, base64 can wrap, and a key's body runs on
/// from its header. So each edit reaches back to those.
pub(crate) fn lines_to_search(text: &str, changed: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    if changed.is_empty() {
        return ranges;
    }
    // Every row of a table is judged from its header.
    if table::is_header(&text[line_at(text, 0)]) {
        ranges.push(0..text.len());
        return ranges;
    }
    for edit in changed {
        let covered = ranges.last().map_or(0, |last| last.end);
        if covered > edit.end {
            continue;
        }
        let first = line_at(text, edit.start.min(text.len()));
        let last = line_at(text, edit.end.min(text.len()));
        let start = start_of_context(text, &first, covered);
        // A deletion can cut a run of base64 anywhere, and so change what the rest decodes to.
        let end = lines_below(text, &last).next().map_or(last.end, |below| below.end);
        ranges.extend(key_header(text, start..end, covered));
        ranges.push(start..end_of_key_body(text, &last).map_or(end, |body| body.max(end)));
    }
    ranges.extend(manifest_kinds(text));
    merged(ranges)
}

fn has_base64(text: &str, range: Range<usize>) -> bool {
    encoded::runs(text, range).next().is_some()
}

/// Goes up from `line` to where its value's name, or its run of base64, may start. The text before
/// `covered` is searched already.
fn start_of_context(text: &str, line: &Range<usize>, covered: usize) -> usize {
    let mut start = line.start;
    let unseen_above = lines_above(text, line).take_while(|above| above.end >= covered);
    for (above, distance) in unseen_above.zip(1..) {
        start = above.start;
        if distance >= MAX_LINES_BELOW && !has_base64(text, above) {
            break;
        }
    }
    start
}

/// The header of the private key whose body `edit` may be in.
fn key_header(text: &str, edit: Range<usize>, covered: usize) -> Option<Range<usize>> {
    let around = edit.start.saturating_sub(pem::MAX_FIRST_GAP_BYTES)
        ..text.len().min(edit.end + pem::MAX_FIRST_GAP_BYTES);
    if !has_base64(text, around) {
        return None;
    }
    // A key's body ends at the next dashes, so only the nearest can be the header of this one.
    let unseen = covered.min(edit.start);
    let offset = memmem::rfind(&text.as_bytes()[unseen..edit.start], pem::DASHES)?;
    Some(line_at(text, unseen + offset))
}

/// The end of the key's body that starts at or just below `line`. A key that loses its header no
/// longer covers what was pasted into its body, so all of that is searched again.
fn end_of_key_body(text: &str, line: &Range<usize>) -> Option<usize> {
    let starts_body = lines_from(text, line.start)
        .take(MAX_LINES_BELOW)
        .any(|line| line.len() >= pem::MIN_RUN_BYTES && text[line].bytes().all(encoded::is_base64));
    if !starts_body {
        return None;
    }
    let lines = lines_from(text, line.start).take(MAX_KEY_LINES);
    let body = lines.take_while(|line| !text[line.start..].starts_with("-----END"));
    Some(body.last()?.end)
}

/// The lines `kind: Secret`, from which the rule for Kubernetes reads lines that are far away.
fn manifest_kinds(text: &str) -> Vec<Range<usize>> {
    let mut lines: Vec<Range<usize>> = Vec::new();
    for start in memmem::find_iter(text.as_bytes(), "Secret") {
        // One long line may hold many.
        let is_on_new_line = lines.last().is_none_or(|last| start >= last.end);
        let before = text[..start].trim_end_matches(['"', '\'', ' ', '\t', ':']);
        if is_on_new_line && before.ends_with("kind") {
            lines.push(line_at(text, start));
        }
    }
    lines
}
