//! Where a literal ends, in the ways that code and configuration write one.

use super::randomness::is_random;
use super::words;

pub(super) const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Calls that only change a literal's type.
const CONVERSIONS: [&str; 11] = [
    "[]byte(",
    "Some(",
    "String::from(",
    "new String(",
    "SecretStr(",
    "Secret(",
    "Buffer.from(",
    "aws.String(",
    "Encoding.UTF8.GetBytes(",
    "Encoding.ASCII.GetBytes(",
    "(",
];

/// What is inside the quotes that `text` starts with, and what follows them.
pub(super) fn quoted(text: &str) -> Option<(&str, &str)> {
    let quotes = ["\"\"\"", "'''", "\\\"", "\"", "'", "`"];
    let quote = quotes.into_iter().find(|quote| text.starts_with(quote))?;
    let inside = &text[quote.len()..];
    let (end, _) = inside.match_indices(quote).find(|&(end, _)| !ends_in_escape(&inside[..end]))?;
    Some((&inside[..end], &inside[end + quote.len()..]))
}

fn ends_in_escape(text: &str) -> bool {
    text.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}

/// The text of the string that `code` starts with, unless it only starts an expression.
pub(super) fn string(code: &str) -> Option<&str> {
    let converted = CONVERSIONS.iter().find_map(|call| code.strip_prefix(call)).unwrap_or(code);
    let unprefixed =
        converted.strip_prefix(['b', 'r', 'u', 'f', 'L', 'N', '@']).unwrap_or(converted);
    let (inside, after) = quoted(unprefixed)?;
    let continues = after.trim_start().starts_with(['+', '%'])
        || [" in ", " . ", ".$"].iter().any(|operator| after.starts_with(operator));
    let is_fragment = continues && !is_random(inside);
    (!is_fragment).then_some(inside)
}

/// A value that runs to the end of its line, less its quotes or its comment.
pub(crate) fn scalar(rest: &str) -> Option<&str> {
    let rest = rest.trim();
    if rest.starts_with(QUOTES) {
        return quoted(rest).map(|(inside, _)| inside);
    }
    let value = rest.split(" #").next()?.split("\t#").next()?.trim_end();
    (!value.starts_with("# ") && !is_expression(value)).then_some(value)
}

/// The bare word that `text` starts with, in a command, a URL or a sentence.
pub(super) fn word(text: &str) -> Option<&str> {
    let word = text.split(|c: char| c.is_whitespace() || "\"'`&;,<\\".contains(c)).next()?;
    let closes_nothing = !word.contains(['(', '[', '{']) && !word.ends_with("...");
    let word = if closes_nothing { word.trim_end_matches([')', ']', '}', '.']) } else { word };
    (!is_expression(word)).then_some(word)
}

/// Whether a bare value is a call, a subscript or a member of something.
fn is_expression(value: &str) -> bool {
    match value.split_once(['(', '[']) {
        Some((callee, _)) if is_callee(callee) => {
            value.ends_with(['(', '[', ')', ']', ',', ';'])
                || value.contains(QUOTES)
                || (callee.contains(['.', '_']) && !is_random(callee))
                || callee == "function"
        }
        _ => {
            let members =
                value.trim_end_matches([',', ';', ')']).replace("::", ".").replace("->", ".");
            members.contains('.') && words::is_identifier(&members)
        }
    }
}

fn is_callee(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.$:->".contains(&byte))
}
