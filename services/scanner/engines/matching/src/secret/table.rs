//! Columns of credentials, in a CSV file or an SQL `INSERT`.

use std::ops::Range;

use super::literal;
use super::name::{CredentialFamily, NameKind};
use super::rescan::first_lines;
use super::{Candidate, Verdict, words};
use crate::lines::lines_below;

const SEPARATORS: [char; 3] = ['\t', ';', ','];
const MAX_HEADER_BYTES: usize = 2000;
const MAX_STATEMENT_BYTES: usize = 4000;
/// The length of MD5 in hexadecimal. Other digests, and salted ones, are longer.
const MIN_DIGEST_BYTES: usize = 32;

/// The credentials under the names in `header`: the head of an `INSERT`, or a file's first line.
pub(super) fn values<'t>(text: &'t str, header: &Range<usize>) -> Vec<Candidate<'t>> {
    let names = &text[header.clone()];
    if let Some((_, names)) = names.strip_suffix(')').and_then(|head| head.split_once('('))
        && words::starts_with_any(&text[header.clone()], "insert")
        && names.len() <= MAX_HEADER_BYTES
    {
        return columns(text, names, ',', inserted_rows(&text[header.end..]));
    }
    match separator(names).filter(|_| header.start == 0) {
        Some(separator) => {
            columns(text, names, separator, lines_below(text, header).map(|row| &text[row]))
        }
        None => Vec::new(),
    }
}

/// Whether `line`, as the first of a file, would name a column of credentials.
pub(super) fn is_header(line: &str) -> bool {
    let Some(separator) = separator(line) else { return false };
    cells(line, separator)
        .any(|name| !name.contains(['=', ':', '{', '/']) && NameKind::of(name).is_some())
}

fn separator(header: &str) -> Option<char> {
    let is_short = header.len() <= MAX_HEADER_BYTES;
    SEPARATORS.into_iter().find(|&separator| is_short && header.contains(separator))
}

fn columns<'t>(
    text: &'t str,
    names: &str,
    separator: char,
    rows: impl Iterator<Item = &'t str>,
) -> Vec<Candidate<'t>> {
    let name_kinds: Vec<_> = cells(names, separator).map(NameKind::of).collect();
    if name_kinds.iter().all(Option::is_none) {
        return Vec::new();
    }
    let mut candidates = Vec::new();
    for row in rows {
        for (name_kind, cell) in name_kinds.iter().zip(cells(row, separator)) {
            let Some(name_kind) = name_kind else { continue };
            // A column of passwords usually holds their hashes.
            let is_digest = name_kind.family() == CredentialFamily::Password
                && cell.len() >= MIN_DIGEST_BYTES
                && words::is_hex(cell);
            let verdict = if is_digest { Verdict::Unlikely } else { name_kind.judge(cell) };
            candidates.push(Candidate::of_slice(text, cell, verdict));
        }
    }
    candidates
}

/// The cells of `row`, without their quotes.
fn cells(row: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut rest = Some(row);
    std::iter::from_fn(move || {
        let cell = rest?.trim_start_matches(' ');
        let quoted = literal::quoted(cell);
        let after_quotes = quoted.map_or(cell, |(_, after)| after);
        let mut parts = after_quotes.splitn(2, separator);
        let bare = parts.next()?;
        rest = parts.next();
        Some(quoted.map_or(bare.trim(), |(inside, _)| inside))
    })
}

/// What is inside each pair of brackets after `VALUES`.
fn inserted_rows(statement: &str) -> impl Iterator<Item = &str> {
    let statement = &statement[..statement.floor_char_boundary(MAX_STATEMENT_BYTES)];
    let statement = first_lines(statement).trim_start();
    let values = statement.split_at_checked("values".len());
    let mut rest =
        values.filter(|(word, _)| word.eq_ignore_ascii_case("values")).map(|(_, rows)| rows);
    std::iter::from_fn(move || {
        let row = rest?.trim_start().strip_prefix('(')?;
        let end = closing_bracket(row)?;
        rest = row[end + 1..].trim_start().strip_prefix(',');
        Some(&row[..end])
    })
}

fn closing_bracket(row: &str) -> Option<usize> {
    let (mut depth, mut is_quoted) = (1, false);
    row.bytes().position(|byte| {
        match byte {
            b'\'' => is_quoted = !is_quoted,
            b'(' if !is_quoted => depth += 1,
            b')' if !is_quoted => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}
