//! Where a file's comments are.
//!
//! This is a lexer for comments and strings alone. Where it is unsure it says "code": an ordinary
//! string ends with its line, so a stray quote cannot hide or invent comments further on.

use std::ops::Range;

use smith_finding::RepoPath;
use smith_source::Language;

use crate::notation::{Notation, Syntax};

const DOCUMENTATION_NAMES: [&str; 6] =
    ["__doc__", "DOCUMENTATION", "EXAMPLES", "\nRETURN", "USAGE", "HELP"];

/// How far along its line the end of a comment that touches a name is looked for.
const WILDCARD_REACH_BYTES: usize = 200;

/// `text` with a space for each byte of its comments. A document is all comment.
pub fn blank_comments(path: &RepoPath, text: &str) -> String {
    let notation = Notation::of(Language::of(path, text));
    if notation.syntax == Syntax::Prose {
        return " ".repeat(text.len());
    }
    let mut code = text.to_owned();
    for comment in comments(text, &notation) {
        code.replace_range(comment.clone(), &" ".repeat(comment.len()));
    }
    code
}

/// The comments of `text`, in order. A triple-quoted string that documents counts as one.
pub(crate) fn comments(text: &str, notation: &Notation) -> Vec<Range<usize>> {
    let mut may_open = [false; 256];
    let blocks = notation.block_comments.iter().map(|(opener, _)| opener);
    for opener in blocks.chain(notation.line_comments).chain(notation.quotes) {
        may_open[usize::from(opener.as_bytes()[0])] = true;
    }
    may_open[usize::from(b'?')] |= notation.is_embedded_in_html;
    let mut comments = Vec::new();
    // Text with no `<?` at all is a piece of code that has been cut from its file.
    let mut position = if notation.is_embedded_in_html { text.find("<?").unwrap_or(0) } else { 0 };
    // Once a block's closer is missing it stays missing, and looking again would be quadratic.
    let mut unclosed = Vec::new();
    while let Some(skipped) =
        text.as_bytes()[position..].iter().position(|&byte| may_open[usize::from(byte)])
    {
        let start = position + skipped;
        let (before, rest) = text.split_at(start);
        let block = notation.block_comments.iter().find(|(opener, _)| rest.starts_with(opener));
        position = start + 1;
        if before.ends_with('\\') {
            continue;
        }
        if notation.is_embedded_in_html && rest.starts_with("?>") {
            position = start + rest.find("<?").unwrap_or(rest.len());
        } else if let Some((opener, closer)) = block.filter(|block| !unclosed.contains(block)) {
            if is_wildcard(before, rest) {
                continue;
            }
            match rest[opener.len()..].find(closer) {
                Some(length) => {
                    position = start + opener.len() + length + closer.len();
                    comments.push(start..position);
                }
                None => unclosed.extend(block),
            }
        } else if opens_line_comment(before, rest, notation) {
            let line = rest.split('\n').next().unwrap_or(rest);
            let page = line.find("?>").filter(|_| notation.is_embedded_in_html);
            position = start + page.unwrap_or(line.len());
            comments.push(start..position);
        } else if let Some(quote) = notation.quotes.iter().find(|quote| rest.starts_with(*quote)) {
            position = start + string_length(rest.as_bytes(), quote);
            if quote.len() == 3 && is_documentation(before) {
                comments.push(start..position);
            }
        }
    }
    comments
}

/// Whether the `/*` that starts `rest` ends a media type or a path, as in `image/*` and `src/**`.
/// Such text stands outside any string that this lexer knows: in markup, or in a here-document.
fn is_wildcard(before: &str, rest: &str) -> bool {
    let follows_name = before.ends_with(|end: char| end.is_ascii_alphanumeric() || end == '*');
    let line = rest.bytes().take(WILDCARD_REACH_BYTES).take_while(|&byte| byte != b'\n').count();
    let is_closed_on_line = rest.as_bytes()[..line].windows(2).skip(2).any(|pair| pair == b"*/");
    rest.starts_with("/*") && follows_name && (!is_closed_on_line || rest.starts_with("/**/"))
}

fn opens_line_comment(before: &str, rest: &str, notation: &Notation) -> bool {
    let after_space = before.is_empty() || before.ends_with(char::is_whitespace);
    let mut openers = notation.line_comments.iter().filter(|opener| rest.starts_with(**opener));
    openers.any(|&opener| match opener {
        // In `https://` it is part of a URL.
        "//" => !before.ends_with(':'),
        // PHP's attributes, Ruby's interpolation, and a shell's `$#`.
        "#" if rest.starts_with("#[") || rest.starts_with("#{") => false,
        _ => after_space || (notation.syntax == Syntax::Code && !before.ends_with('$')),
    })
}

/// The length of the string that `rest` starts with, including its quotes.
pub(crate) fn string_length(rest: &[u8], quote: &str) -> usize {
    let spans_lines = quote.len() == 3 || quote == "`";
    let mut position = quote.len();
    let quote = quote.as_bytes();
    while let Some(&byte) = rest.get(position) {
        match byte {
            b'\\' if rest.get(position + 1).is_some_and(u8::is_ascii) => position += 2,
            b'\n' if !spans_lines => break,
            _ if byte == quote[0] && rest[position..].starts_with(quote) => {
                return position + quote.len();
            }
            _ => position += 1,
        }
    }
    position
}

/// Whether a string after `before` is a statement of its own, or is given a name such as `USAGE`.
fn is_documentation(before: &str) -> bool {
    let before = before.strip_suffix(['r', 'u']).unwrap_or(before).trim_end_matches([' ', '\t']);
    if let Some(name) = before.strip_suffix('=').map(str::trim_end) {
        return DOCUMENTATION_NAMES.iter().any(|known| name.ends_with(known));
    }
    let continues = before.trim_end().ends_with(['(', '[', ',', '=', '+', '%', '\\']);
    (before.is_empty() || before.ends_with('\n')) && !continues
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'t>(name: &str, text: &'t str) -> Vec<&'t str> {
        let notation = Notation::of(Language::by_name(&RepoPath::new(name).unwrap()));
        comments(text, &notation).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn an_opener_inside_a_string_or_a_regex_opens_nothing() {
        let text = "get('/*', `\n//`); /a\\/*/.test(b); // one\n/* two\n */ \"\\\"//\"";
        assert_eq!(found("a.js", text), ["// one", "/* two\n */"]);
    }

    #[test]
    fn a_media_type_in_a_page_opens_nothing() {
        let page = "<p>It's <input accept=\"image/*\"> #1 <?php /* a */ run(); // b ?> // c";
        assert_eq!(found("a.php", page), ["/* a */", "// b "]);
        let heredoc = "<?php echo <<<X\nAccept: */*\nX;\nrun(a/*b*/); /* c */";
        assert_eq!(found("a.php", heredoc), ["/*b*/", "/* c */"]);
        assert_eq!(found("a.jsx", "<p>Only image/* files</p>;\nrun(); /* a */"), ["/* a */"]);
    }

    #[test]
    fn a_docstring_is_a_comment_and_a_query_is_not() {
        let text = "def f():\n    '''doc'''\n    run(\n        '''select # x'''\n    ) # end";
        assert_eq!(found("a.py", text), ["'''doc'''", "# end"]);
    }

    #[test]
    fn a_hash_inside_a_bare_value_opens_nothing() {
        assert_eq!(found("a.yml", "url: a#b # c\nname: it's\n# d"), ["# c", "# d"]);
    }
}
