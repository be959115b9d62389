//! A text cut into words, strings and punctuation, with its brackets paired.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memchr_iter;

use super::layout::string_spelling;
use crate::comments::{comments, string_length};
use crate::document::Document;
use crate::notation::Syntax;

/// Brackets that are nested deeper than this count as plain punctuation.
const MAX_BRACKET_DEPTH: usize = 64;

const OPERATOR_CHARACTERS: &[u8] = b"+-*/%=<>!&|^~?:";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// A name, a keyword or a number.
    Word,
    /// A string, with its quotes.
    Text,
    /// An opening bracket, with the index of the token that closes it.
    Open { closer: usize },
    /// A closing bracket, with the index of the token that opened it.
    Close { opener: usize },
    /// Anything else, a bracket with no partner included.
    Punctuation,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'t> {
    pub(super) kind: TokenKind,
    pub(super) text: &'t str,
    /// Its text in canonical code.
    pub(super) spelling: Cow<'t, str>,
    /// Where it starts in the file, in bytes.
    pub(super) start: usize,
    /// From 1.
    pub(super) line: u32,
    /// How far it is indented, if it is the first token on its line.
    pub(super) indentation: Option<usize>,
}

impl Token<'_> {
    pub(super) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub(super) fn last_line(&self) -> u32 {
        self.line + count_line_ends(self.text)
    }

    pub(super) fn opens_braces(&self) -> bool {
        matches!(self.kind, TokenKind::Open { .. }) && self.text == "{"
    }
}

/// The tokens of `text`, which is `document`'s or a masked form of it. Comments give none.
pub(super) fn tokens<'t>(document: &Document<'_>, text: &'t str) -> Vec<Token<'t>> {
    let quotes = document.notation.quotes;
    let mut comments = comments(text, &document.notation).into_iter().peekable();
    let mut tokens: Vec<Token<'t>> = Vec::new();
    let (mut position, mut line) = (0, 1);
    // Where the previous token ended, and so where the line ends that precede this one begin.
    let mut counted = 0;
    while let Some(next) = text[position..].chars().next() {
        if let Some(comment) = comments.next_if(|comment| comment.start <= position) {
            position = position.max(comment.end);
            continue;
        }
        if next.is_whitespace() {
            position += next.len_utf8();
            continue;
        }
        let code_end = comments.peek().map_or(text.len(), |comment: &Range<usize>| comment.start);
        let (kind, length) = first_token(&text[position..code_end], quotes);
        let skipped = &text[counted..position];
        line += count_line_ends(skipped);
        let indentation = match skipped.rsplit_once('\n') {
            Some((_, lead)) => Some(lead.len()),
            None => tokens.is_empty().then_some(skipped.len()),
        };
        let own = &text[position..position + length];
        let mut spelling = spelling(own, kind, document);
        // In a shell, a space is what ends an argument.
        if document.notation.syntax == Syntax::Shell && !skipped.is_empty() {
            spelling = format!(" {spelling}").into();
        }
        tokens.push(Token { kind, text: own, spelling, start: position, line, indentation });
        line += count_line_ends(own);
        position += length;
        counted = position;
    }
    pair_brackets(&mut tokens);
    tokens
}

fn spelling<'t>(text: &'t str, kind: TokenKind, document: &Document<'_>) -> Cow<'t, str> {
    let quote = document.notation.quotes.iter().find(|quote| text.starts_with(**quote));
    match quote.filter(|_| kind == TokenKind::Text) {
        Some(quote) => string_spelling(text, quote, document.language),
        // Markup has no strings, and either quote serves for an attribute.
        None if text == "'" => "\"".into(),
        None => text.into(),
    }
}

fn count_line_ends(text: &str) -> u32 {
    memchr_iter(b'\n', text.as_bytes()).count() as u32
}

/// The kind and length of the token that `code` starts with.
fn first_token(code: &str, quotes: &[&str]) -> (TokenKind, usize) {
    if let Some(quote) = quotes.iter().find(|quote| code.starts_with(**quote)) {
        let length = string_length(code.as_bytes(), quote);
        // A quote that its line does not close is an apostrophe, a lifetime or part of a regex.
        if length >= 2 * quote.len() && code[..length].ends_with(quote) {
            return (TokenKind::Text, length);
        }
    }
    let word_length =
        code.find(|c: char| !c.is_alphanumeric() && !"_$".contains(c)).unwrap_or(code.len());
    if word_length > 0 {
        return (TokenKind::Word, word_length);
    }
    let operator_length =
        code.bytes().take_while(|byte| OPERATOR_CHARACTERS.contains(byte)).count();
    let first_length = code.chars().next().map_or(0, char::len_utf8);
    (TokenKind::Punctuation, operator_length.max(first_length))
}

/// A closing brace also ends the other brackets that were left open inside it, so that a stray one
/// in a regex or a template spoils no more than its own block.
fn pair_brackets(tokens: &mut [Token<'_>]) {
    let mut open: Vec<usize> = Vec::new();
    let mut too_deep = 0;
    for index in 0..tokens.len() {
        let wanted = match tokens[index].text {
            "(" | "[" | "{" if open.len() == MAX_BRACKET_DEPTH => {
                too_deep += 1;
                continue;
            }
            "(" | "[" | "{" => {
                open.push(index);
                continue;
            }
            ")" | "]" | "}" if too_deep > 0 => {
                too_deep -= 1;
                continue;
            }
            ")" => "(",
            "]" => "[",
            "}" => "{",
            _ => continue,
        };
        let found = open.iter().rposition(|&opener| [wanted, "{"].contains(&tokens[opener].text));
        let Some(depth) = found.filter(|&depth| tokens[open[depth]].text == wanted) else {
            continue;
        };
        let opener = open[depth];
        open.truncate(depth);
        tokens[opener].kind = TokenKind::Open { closer: index };
        tokens[index].kind = TokenKind::Close { opener };
    }
}
