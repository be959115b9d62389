//! Untrusted text as Markdown that shows it and does nothing else.

use smith_finding::printable;
use smith_finding::wording::code_spans;

/// `text` on one line. Its own code spans are kept; every other construct is shown as typed.
pub(crate) fn prose(text: &str) -> String {
    let text = printable(text);
    let mut line = Line::default();
    for (index, part) in code_spans(text.trim()).into_iter().enumerate() {
        if index % 2 == 1 {
            line.code += part;
            continue;
        }
        for (position, word) in part.split(' ').enumerate() {
            if position > 0 {
                line.text(" ");
            }
            if is_linked_by_forges(word) {
                line.code += word;
            } else {
                line.text(word);
            }
        }
    }
    line.close_code();
    without_block_marker(line.markdown)
}

/// `text` as a code span.
pub(crate) fn code(text: &str) -> String {
    let text = printable(text);
    let fence = "`".repeat(longest_backtick_run(&text) + 1);
    let padding = if text.is_empty() || text.contains('`') { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// Printable `lines` as a fenced code block.
pub(crate) fn code_block(lines: &[String]) -> String {
    code_block_in("text", lines)
}

/// The same, highlighted as `language`.
pub(crate) fn code_block_in(language: &str, lines: &[String]) -> String {
    let body = lines.join("\n");
    let fence = "`".repeat((longest_backtick_run(&body) + 1).max(3));
    format!("{fence}{language}\n{body}\n{fence}")
}

/// `markdown` for a comment. Bots read its source, where a code span does not hide their name.
pub(crate) fn without_mentions(markdown: &str) -> String {
    markdown.replace('@', "@\u{200b}")
}

/// A line in the making. Code is held back so that neighbouring spans merge: two that touched
/// would read as one longer fence.
#[derive(Default)]
struct Line {
    markdown: String,
    code: String,
}

impl Line {
    fn text(&mut self, word: &str) {
        if word.is_empty() {
            return;
        }
        self.close_code();
        for (index, character) in word.char_indices() {
            match character {
                '<' => self.markdown += "&lt;",
                '&' => self.markdown += "&amp;",
                // An underscore between letters is not emphasis, and names read better bare.
                '_' if is_between_letters(word, index) => self.markdown.push('_'),
                '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '#' | '$' => {
                    self.markdown.extend(['\\', character]);
                }
                _ => self.markdown.push(character),
            }
        }
    }

    fn close_code(&mut self) {
        if !self.code.is_empty() {
            self.markdown += &code(&std::mem::take(&mut self.code));
        }
    }
}

fn is_between_letters(word: &str, underscore: usize) -> bool {
    word[..underscore].ends_with(char::is_alphanumeric)
        && word[underscore + 1..].starts_with(char::is_alphanumeric)
}

/// Whether a forge would make `word` a link, a mention or a cross-reference. Backslashes do not
/// stop that; only a code span does.
fn is_linked_by_forges(word: &str) -> bool {
    let is_address = word.contains("://")
        || word.as_bytes().windows(4).any(|start| start.eq_ignore_ascii_case(b"www."));
    // Such as `#12` for an issue, or `!12` for a merge request.
    let mut after_signs = word.split(['#', '!']).skip(1);
    let is_reference = after_signs.any(|rest| rest.starts_with(|next: char| next.is_ascii_digit()));
    word.contains('@') || is_address || is_reference
}

/// `line`, escaped where its start would open a list, quote or rule, or be a `/command`.
fn without_block_marker(mut line: String) -> String {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let rest = &line[digits..];
    let opens_block = match digits {
        0 => rest.starts_with(['-', '+', '=', '>', '/', ':', '|']),
        _ => matches!(rest.split(' ').next(), Some("." | ")")),
    };
    if opens_block {
        line.insert(digits, '\\');
    }
    line
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}
