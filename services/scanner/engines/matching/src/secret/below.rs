//! Values that stand on the lines below their name.

use std::ops::Range;

use super::literal::{self, QUOTES};
use super::rescan::{MAX_LINES_BELOW, first_lines};
use super::words::{self, is_listed};
use crate::document::Document;
use crate::lines::{indentation, lines_below};
use crate::notation::Syntax;

/// The keys under which a variable, a parameter or a header has its value.
const VALUE_KEYS: &str = "value default defaultvalue parametervalue";
const MAX_CALL_BYTES: usize = 600;
const VALUE_ELEMENTS: [&str; 3] = ["<value>", "<Value>", "<string>"];

/// The `value` or `default` of the entry that `line` names or opens.
pub(super) fn value<'t>(document: &Document<'t>, line: &Range<usize>) -> Option<&'t str> {
    let text = document.text;
    let head = &text[line.clone()];
    let lines = || lines_below(text, line).take(MAX_LINES_BELOW).map(|line| &text[line]);
    let first = lines().next()?;
    if let Some(element) = VALUE_ELEMENTS.iter().find_map(|tag| first.trim().strip_prefix(tag)) {
        return element.split_once("</").map(|(value, _)| value);
    }
    if let Some(result) = first.trim().strip_prefix("return ") {
        return literal::string(result).filter(|_| head.contains("()"));
    }
    if head.trim_end().ends_with('>') {
        let is_closed = !head.contains("</") && lines().nth(1)?.trim_start().starts_with("</");
        return Some(first.trim()).filter(|value| is_closed && !value.contains('<'));
    }
    let level = indentation(first);
    if level < indentation(head) {
        return None;
    }
    let entries = lines().take_while(|line| {
        indentation(line) >= level && !line.trim_start().starts_with(['-', '}', '<', '['])
    });
    let mut pairs = entries.filter(|line| indentation(line) == level).map_while(pair);
    // Another `name` starts the next entry, so this one has no value.
    let (key, rest) =
        pairs.find(|(key, _)| is_listed(VALUE_KEYS, key) || is_listed("name key", key))?;
    let is_literal = document.notation.syntax != Syntax::Code || rest.trim().starts_with(QUOTES);
    literal::scalar(rest).filter(|_| is_listed(VALUE_KEYS, key) && is_literal)
}

fn pair(line: &str) -> Option<(&str, &str)> {
    let start = if line.trim_start().starts_with("android:") { line.find(':')? + 1 } else { 0 };
    let (key, rest) = line[start..].split_once([':', '='])?;
    Some((key.trim().trim_matches(QUOTES), rest))
}

/// The string that is the second of the `arguments` of a call, if it is on a later line.
pub(super) fn second_argument(arguments: &str) -> Option<&str> {
    let arguments = first_lines(&arguments[..arguments.floor_char_boundary(MAX_CALL_BYTES)]);
    let end_of_first = end_of_argument(arguments)?;
    let second = arguments[end_of_first..].strip_prefix(',')?.trim_start();
    let is_below = arguments[..arguments.len() - second.len()].contains('\n');
    literal::string(second.strip_prefix("key=").unwrap_or(second)).filter(|_| is_below)
}

/// Where the comma or the closing bracket after the first of `arguments` is.
fn end_of_argument(arguments: &str) -> Option<usize> {
    let mut depth = 0;
    for (offset, byte) in arguments.bytes().enumerate() {
        match byte {
            b',' | b')' | b']' | b'}' if depth == 0 => return Some(offset),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Whether the line below is indented further than `line`.
pub(super) fn is_nested(text: &str, line: &Range<usize>) -> bool {
    let below = lines_below(text, line).next();
    below.is_some_and(|below| indentation(&text[below]) > indentation(&text[line.clone()]))
}

/// The scalars of the YAML list below `line`, or the one scalar that stands there alone.
pub(super) fn scalars<'t>(text: &'t str, line: &Range<usize>) -> Vec<&'t str> {
    let lines = || lines_below(text, line).take(MAX_LINES_BELOW).map(|line| text[line].trim());
    let mut items: Vec<_> = lines().map_while(|line| line.strip_prefix("- ")).collect();
    if items.is_empty() && is_nested(text, line) {
        items.extend(lines().next());
    }
    items.retain(|item| !item.contains([':', '=']) || item.ends_with(['=', '"', '\'']));
    items
        .into_iter()
        .filter_map(literal::scalar)
        .filter(|item| !words::is_identifier(item))
        .collect()
}
