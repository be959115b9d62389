//! Taking out what does not parse, so that the rest of a file does.
//!
//! The parser gives up at the first error. Code is replaced by spaces, byte for byte, so that all
//! else keeps its place. Brackets are counted with no regard to strings: a wrong guess only costs
//! another attempt.

use std::ops::Range;

/// Changes `text` so that the parser may get past `error`, and returns whether it could.
pub(crate) fn repair(text: &mut String, error: usize) -> bool {
    let Some(last) = text.trim_end().len().checked_sub(1) else { return false };
    if error > last && close_brackets(text) {
        return true;
    }
    let line = faulty_line(text, line_at(text, error.min(last)));

    // The braces that join a line to its neighbours are kept at first, and with them the body of
    // a function whose header is at fault.
    let written = text[line.clone()].trim();
    let braces = match (written.starts_with('}'), written.ends_with('{')) {
        (true, true) => "}{",
        (true, false) => "}",
        (false, true) => "{",
        (false, false) => "",
    };
    if written == braces {
        let whole_block = line.start..block_end(text, &line);
        return blank(text, whole_block);
    }
    let start = line.start + indent(&text[line.clone()]);
    blank(text, start..line.end);
    text.replace_range(start..start + braces.len(), braces);
    true
}

/// Drops everything from the line of `error` on.
pub(crate) fn truncate_at(text: &mut String, error: usize) {
    text.truncate(line_at(text, error).start);
    close_brackets(text);
}

/// The line that holds `offset`, without its line feed.
fn line_at(text: &str, offset: usize) -> Range<usize> {
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let start = before.rfind('\n').map_or(0, |end| end + 1);
    start..before.len() + after.find('\n').unwrap_or(after.len())
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// A bracket that is left open is only noticed on the next line, which is then not indented under it.
fn faulty_line(text: &str, line: Range<usize>) -> Range<usize> {
    let previous = line_at(text, text[..line.start].trim_end().len());
    let is_left_open = unclosed(&text[previous.clone()]).first().is_some_and(|last| *last != '}')
        && indent(&text[previous.clone()]) >= indent(&text[line.clone()]);
    if is_left_open { previous } else { line }
}

/// Where the block that `line` opens ends, going by indentation.
fn block_end(text: &str, line: &Range<usize>) -> usize {
    let opening = &text[line.clone()];
    let mut end = line.end;
    if !opening.trim_end().ends_with('{') {
        return end;
    }
    for next in text[line.end..].split_inclusive('\n') {
        if !next.trim().is_empty() && indent(next) <= indent(opening) {
            let closes = next.trim_start().starts_with('}');
            return if closes { end + next.len() } else { end };
        }
        end += next.len();
    }
    end
}

/// The brackets that would close those left open in `code`, innermost first.
fn unclosed(code: &str) -> Vec<char> {
    let mut closers = Vec::new();
    for letter in code.chars() {
        match letter {
            '(' => closers.push(')'),
            '[' => closers.push(']'),
            '{' => closers.push('}'),
            _ if closers.last() == Some(&letter) => _ = closers.pop(),
            _ => {}
        }
    }
    closers.reverse();
    closers
}

/// Returns whether any was open.
fn close_brackets(text: &mut String) -> bool {
    let closers = unclosed(text);
    for closer in &closers {
        text.extend(['\n', *closer]);
    }
    !closers.is_empty()
}

/// Returns whether there was any code in `range`.
fn blank(text: &mut String, range: Range<usize>) -> bool {
    let Some(code) = text.get(range.clone()).filter(|code| !code.trim().is_empty()) else {
        return false;
    };
    let spaces: String = code.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    text.replace_range(range, &spaces);
    true
}
