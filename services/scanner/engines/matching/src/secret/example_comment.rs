//! Comments that show what a value looks like, as opposed to code that was commented out.

use super::rescan::MAX_LINES_BELOW;
use super::words::{self, is_listed};
use crate::document::Document;
use crate::lines::{indentation, line_at, lines_above};

const MARKS: [char; 3] = ['#', '/', '*'];
const INTRODUCTIONS: &str = "example examples sample usage looks";
const MAX_LINE_BYTES: usize = 400;

/// Whether the comment at `position` is set off by indentation, is introduced as an example, or
/// shows JSON among code.
pub(super) fn is_at(document: &Document<'_>, position: usize) -> bool {
    if !document.is_comment(position) {
        return false;
    }
    let text = document.text;
    let start = text.floor_char_boundary(position.saturating_sub(MAX_LINE_BYTES));
    let line = text[start..position].rsplit('\n').next().unwrap_or_default();
    let shows_json = ["\":\"", "\": \"", "\" : \""].iter().any(|joint| line.ends_with(joint));
    if shows_json && !document.lowercase_path.contains(".json") {
        return true;
    }
    let Some(lead) = comment_text(line) else { return false };
    let above = lines_above(text, &line_at(text, position)).take(MAX_LINES_BELOW);
    let mut lines = above.map_while(|line| comment_text(&text[line])).chain([lead]);
    indentation(lead) >= 2 || lines.any(introduces_example)
}

fn comment_text(line: &str) -> Option<&str> {
    Some(line.trim_start().strip_prefix(MARKS)?.trim_start_matches(MARKS))
}

fn introduces_example(comment: &str) -> bool {
    comment.contains("e.g.") || words::split(comment).any(|word| is_listed(INTRODUCTIONS, word))
}
