//! The body of a private key, after its header.
//!
//! A key in a string is cut up by escapes, quotes and operators, and one in a comment by its marks.
//! So the body is taken to be the long runs of base64 that follow closely on each other.

use std::ops::Range;

use super::encoded::is_base64;
use super::randomness::{has_random_part, is_patterned};
use super::{Candidate, Verdict};

/// The width of a PEM line. Cutting a body to a multiple of it drops the last, short line, so that
/// the key has one identity however it is wrapped.
const LINE_WIDTH: usize = 64;
pub(super) const MIN_RUN_BYTES: usize = 32;
/// Room for headers such as `DEK-Info` before the body.
pub(super) const MAX_FIRST_GAP_BYTES: usize = 300;
const MAX_GAP_BYTES: usize = 200;

/// How a manual marks what it leaves out. None of these can be a part of base64.
const OMISSIONS: [&str; 9] =
    ["...", "…", ". . .", "***", "<snip", "[snip", "truncated]", "omitted]", "redacted]"];

/// What a header and a footer start with.
pub(super) const DASHES: &[u8] = b"----";

/// The key that `header` starts, if a body follows.
pub(super) fn key<'t>(text: &'t str, header: &Range<usize>) -> Option<Candidate<'t>> {
    let mut body = String::new();
    let mut written: Option<Range<usize>> = None;
    let mut position = header.end;
    let mut limit = position + MAX_FIRST_GAP_BYTES;
    // The end of the last run of any length, in case the footer follows.
    let mut tail = position;
    let mut has_footer = false;
    while position < limit.min(text.len()) {
        let rest = &text.as_bytes()[position..];
        if rest.starts_with(DASHES) {
            written = written.map(|written| written.start..tail);
            has_footer = true;
            break;
        }
        let length = run_length(rest);
        let is_header_value = text.as_bytes()[..position].ends_with(b",");
        if length >= MIN_RUN_BYTES && !is_header_value {
            body.extend(text[position..position + length].split('\\'));
            written = Some(written.map_or(position, |written| written.start)..position + length);
            limit = position + length + MAX_GAP_BYTES;
        }
        if length > 1 {
            tail = position + length;
        }
        position +=
            if rest[0] == b'\\' && length == 0 { escape_length(rest) } else { length.max(1) };
    }
    let written = written?;
    let end = text.floor_char_boundary(position.min(text.len()));
    let is_cut_short = body.len() < LINE_WIDTH
        || has_omission(&text[header.end..end], has_footer, written.end - header.end);
    let is_real = !is_cut_short && has_random_part(&body) && !is_patterned(&body);
    body.truncate(body.len() / LINE_WIDTH * LINE_WIDTH);
    Some(Candidate {
        span: header.start..written.end,
        written,
        value: body.into(),
        name: None,
        verdict: if is_real { Verdict::Credential } else { Verdict::Unlikely },
    })
}

/// Whether a part of the key in `block`, whose last run ends at `end`, has been left out.
fn has_omission(block: &str, has_footer: bool, end: usize) -> bool {
    // With no footer, what follows the next line may be about something else.
    let below: usize = block[end..].split_inclusive('\n').take(2).map(str::len).sum();
    let block = if has_footer { block } else { &block[..end + below] };
    let lowercase = block.to_ascii_lowercase();
    OMISSIONS.iter().any(|mark| lowercase.contains(mark))
}

/// The length of the base64 that `bytes` start with, in which JSON may have written `\/`.
fn run_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    while let Some(&byte) = bytes.get(length)
        && (is_base64(byte) || byte == b'=' || bytes[length..].starts_with(b"\\/"))
    {
        length += 1;
    }
    length
}

fn escape_length(bytes: &[u8]) -> usize {
    if matches!(bytes.get(1), Some(b'n' | b'r' | b't')) { 2 } else { 1 }
}
