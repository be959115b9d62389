//! The strings that an expression can evaluate to: a fallback, a branch, an item of a list, or a
//! literal that is only converted or joined.

use super::literal::{self, QUOTES};
use super::rescan::first_lines;
use super::words::{self, is_listed};
use crate::lines::range_in;

const MAX_EXPRESSION_BYTES: usize = 600;
/// Each name on a line reads what follows it, so that has to be little.
const MAX_MARKS: usize = 20;

/// A call whose name ends so gives back its first argument in another form.
const CONVERSIONS: &str = "decode encode atob bytes byte hex fromhex unhexlify from some string str \
    of list array spec field or else default";

/// One whose name ends so looks its first argument up, and falls back on a later one.
const LOOKUPS: &str = "env getenv environ fetch get config property variable value field coalesce \
    default str string";

/// What may stand before a string that is the value of the whole.
const JOINS: [&str; 9] = ["?", "||", "+", ".", "\\", "?:", " or", " else", "<<"];

/// A bracket that is still open.
struct Bracket<'t> {
    /// What is called or subscripted; empty for a group or a list.
    callee: &'t str,
    is_past_first: bool,
}

impl Bracket<'_> {
    fn returns_its_argument(&self) -> bool {
        let calls = if self.is_past_first { LOOKUPS } else { CONVERSIONS };
        self.callee.is_empty()
            || words::split(self.callee).last().is_some_and(|word| is_listed(calls, word))
    }
}

/// Strings that are written one after another, and make one value.
pub(super) struct Concatenation<'t> {
    /// From the start of the first to the end of the last.
    pub(super) written: &'t str,
    pub(super) value: String,
}

impl<'t> Concatenation<'t> {
    pub(super) fn single(string: &'t str) -> Self {
        Self { written: string, value: string.to_owned() }
    }
}

/// The strings that the expression at the start of `code` can evaluate to.
pub(super) fn strings(code: &str) -> Vec<Concatenation<'_>> {
    let code = &code[..code.floor_char_boundary(MAX_EXPRESSION_BYTES)];
    let mut strings = Vec::new();
    let mut open: Vec<Bracket<'_>> = Vec::new();
    let mut rest = code;
    for _ in 0..MAX_MARKS {
        let Some(offset) = rest.bytes().position(is_mark) else { break };
        let at = &rest[offset..];
        let before = &code[..code.len() - at.len()];
        rest = &at[1..];
        match at.as_bytes()[0] {
            b'"' | b'\'' | b'`' => {
                let Some(at) = first_lines(code).get(before.len()..) else { break };
                let Some((string, after)) = joined(at) else { break };
                if open.iter().all(Bracket::returns_its_argument)
                    && is_result(before, after, open.len())
                {
                    strings.push(string);
                }
                rest = &code[range_in(code, after).start..];
            }
            // A block or a map has names of its own.
            b'{' if !rest.trim_start().starts_with(QUOTES) => break,
            b'{' => open.push(Bracket { callee: "", is_past_first: false }),
            b'(' | b'[' => open.push(Bracket { callee: callee(before), is_past_first: false }),
            b',' => match open.last_mut() {
                Some(bracket) => bracket.is_past_first = true,
                None => break,
            },
            b'\n' if !open.is_empty() || continues(before, rest) => {}
            b')' | b']' | b'}' if open.pop().is_some() => {}
            _ => break,
        }
    }
    strings
}

fn is_mark(byte: u8) -> bool {
    matches!(
        byte,
        b'"' | b'\'' | b'`' | b'(' | b'[' | b'{' | b'}' | b']' | b')' | b',' | b';' | b'\n'
    )
}

/// The string that `code` starts with and those that are added to it, and what follows them.
fn joined(code: &str) -> Option<(Concatenation<'_>, &str)> {
    let (first, mut after) = literal::quoted(code)?;
    let (mut value, mut last) = (first.trim().to_owned(), first.trim());
    // After `"Bearer "` the value starts afresh.
    while !first.ends_with(' ')
        && let Some((next, rest)) =
            literal::quoted(after.trim_start_matches([' ', '\t', '\r', '\n', '+', '.', '\\']))
        && !rest.starts_with(':')
    {
        value.push_str(next);
        (last, after) = (next, rest);
    }
    let written = &code[range_in(code, first.trim()).start..range_in(code, last).end];
    Some((Concatenation { written, value }, after))
}

/// Whether the string between `before` and `after` is a value, and not a key, an operand of a
/// comparison, or something that is given to another name.
fn is_result(before: &str, after: &str, depth: usize) -> bool {
    let prefix = ["r#", "b", "@"].iter().find_map(|prefix| before.strip_suffix(prefix));
    let before = prefix.unwrap_or(before).trim_end();
    let is_branch = before.ends_with('?') || (depth == 0 && before.contains(" ? "));
    if after.trim_start().starts_with([':', '=']) && !is_branch {
        return false;
    }
    match before.strip_suffix([':', '=']) {
        Some(_) if before.ends_with("?:") || (is_branch && before.ends_with(':')) => true,
        Some(name) => is_listed("default fallback defaultvalue", callee(name.trim_end())),
        None => {
            before.is_empty()
                || JOINS.iter().any(|join| before.ends_with(join))
                || (depth > 0 && before.ends_with(['(', '[', '{', ',', '|']))
        }
    }
}

/// The name that `before` ends with. The result of a call or a subscript has none, but is no group.
fn callee(before: &str) -> &str {
    let name = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    if name.len() == before.len() && before.ends_with([')', ']']) {
        return &before[before.len() - 1..];
    }
    &before[name.len()..]
}

/// Whether the expression goes on after the line break between `before` and `below`.
fn continues(before: &str, below: &str) -> bool {
    let before = before.trim_end();
    before.is_empty()
        || before.ends_with(['+', '?', '|', '\\'])
        || below.trim_start().starts_with(['+', '?', '|', ':'])
}
