//! The shape of a file's code, whatever its layout.
//!
//! A finding must stay the same finding when a formatter wraps its call, swaps its quotes or a
//! comment is added to its line. An [`Outline`] therefore sees a file as nested statements, and
//! gives their text in a form that holds none of those things. It knows no grammar, only brackets,
//! indentation and the file's comments and quotes, so it serves every language and never fails.

mod definitions;
mod extents;
mod layout;
mod statements;
mod tokens;

#[cfg(test)]
mod tests;

use smith_finding::{Anchor, Identity, RepoPath};

pub use self::definitions::{Definition, Definitions};
use self::statements::{StatementId, Statements, continues_line};
use self::tokens::{Token, TokenKind};
use crate::document::Document;

/// A larger file is data. It gets no statements, and its findings are known by their lines.
const MAX_BYTES: usize = 8 * 1024 * 1024;
/// A longer statement is a page of markup or a table, in which an edit far from a finding must not
/// change it.
const MAX_STATEMENT_TOKENS: usize = 200;
/// How many enclosing statements are looked at.
const MAX_NESTING: usize = 64;

/// A block that starts with one of these is part of its function, and defines nothing.
#[rustfmt::skip]
const CONTROL_WORDS: &[&str] = &[
    "if", "elif", "elsif", "elseif", "else", "unless", "for", "foreach", "while", "until", "do",
    "loop", "switch", "select", "match", "case", "when", "try", "catch", "except", "finally", "begin",
    "rescue", "ensure", "with", "using", "lock", "synchronized", "defer",
];

/// One file's statements.
pub struct Outline<'t> {
    tokens: Vec<Token<'t>>,
    statements: Statements,
    /// For each token, whether a formatter may add or remove it.
    optional: Vec<bool>,
}

/// The code at one place, in a form that no formatter or comment changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// The expression or statement itself.
    code: String,
    /// The names of the functions and classes around it; `None` at the top level.
    scope: Option<Identity>,
    /// Its whole statement; empty if that is the head of a block, which holds the block's name.
    statement: String,
    /// The statement before that one; empty for the first in its block.
    previous: String,
}

/// How exactly a finding says where it is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Position {
    /// It starts at this byte, on this line.
    Exact { offset: usize, line: u32 },
    /// It is somewhere on this line.
    Line(u32),
}

/// Where a comment stands, by the number of a line of code.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CommentPlace {
    /// Alone on the line before.
    Above(u32),
    /// At the end of the line.
    After(u32),
}

impl Site {
    /// The identity and anchor of a finding of `issue` at `sink`. A flow also has a `source`.
    ///
    /// `by_line` is a hash of the finding's line. It serves as the identity where there is no code.
    pub fn identify(
        issue: &str,
        by_line: Identity,
        source: Option<&Self>,
        sink: Option<&Self>,
    ) -> (Identity, Anchor) {
        let identity = sink.map_or(by_line, |sink| Identity::of(&[issue, &sink.code]));
        let source_statement = source.map_or("", |source| &source.statement);
        let neighbours =
            |sink: &Self| Identity::of(&[&sink.previous, &sink.statement, source_statement]);
        let anchor = Anchor {
            scope: source.or(sink).and_then(|site| site.scope),
            neighbours: sink.map(neighbours),
            line: Some(by_line),
            ..Anchor::default()
        };
        (identity, anchor)
    }
}

impl<'t> Outline<'t> {
    /// The outline of `text`, which is the file at `path`.
    pub fn new(path: &RepoPath, text: &'t str) -> Self {
        Self::of(&Document::new(path, text), text)
    }

    /// The outline of `text`, which is `document`'s or a masked form of it.
    pub(crate) fn of(document: &Document<'_>, text: &'t str) -> Self {
        let is_data = text.len() > MAX_BYTES;
        let tokens = if is_data { Vec::new() } else { tokens::tokens(document, text) };
        let statements = statements::statements(&tokens);
        let optional = layout::optional_tokens(&tokens, &statements);
        Self { tokens, statements, optional }
    }

    /// The code at `position`; `None` if only a comment or nothing is there.
    pub(crate) fn site(&self, position: Position) -> Option<Site> {
        let token = self.token_at(position)?;
        let id = self.statements.of_token[token];
        let statement = self.short_statement(id);
        let code = match (position, &statement) {
            (Position::Line(_), Some(statement)) => statement.clone(),
            _ => self.expression_at(token),
        };
        let own = &self.statements.all[id];
        let previous = own.previous.filter(|&previous| !self.statements.all[previous].has_block);
        Some(Site {
            code,
            scope: self.scope_of(id),
            statement: statement.filter(|_| !own.has_block).unwrap_or_default(),
            previous: previous.and_then(|id| self.short_statement(id)).unwrap_or_default(),
        })
    }

    /// The code of each statement, without what is nested in it.
    pub fn statements(&self) -> impl Iterator<Item = String> {
        let ids = 0..self.statements.all.len();
        ids.map(|id| layout::canonical(self.own_tokens(id).map(|token| &*token.spelling)))
    }

    /// Every [`Anchor::scope`] that a finding in the file can have.
    pub fn scopes(&self) -> impl Iterator<Item = Identity> {
        let definitions = (0..self.statements.all.len()).filter(|&id| self.names_a_scope(id));
        definitions.filter_map(|id| self.scope_of(id))
    }

    /// Where a comment applies to the whole statement at `position`.
    pub(crate) fn comment_places(&self, position: Position) -> Vec<CommentPlace> {
        let Some(token) = self.token_at(position) else { return Vec::new() };
        let mut places = Vec::new();
        for id in self.with_ancestors(self.statements.of_token[token]) {
            let statement = &self.statements.all[id];
            let first_line = self.tokens[statement.first].line;
            places.push(CommentPlace::Above(first_line));
            places.push(CommentPlace::After(self.tokens[statement.last].last_line()));
            // After anything but an opening bracket, the comment is about the element before it.
            let last_on_line = self.tokens.partition_point(|token| token.line <= first_line) - 1;
            if matches!(self.tokens[last_on_line].kind, TokenKind::Open { .. }) {
                places.push(CommentPlace::After(first_line));
            }
            if !statement.is_member {
                break;
            }
        }
        places
    }

    /// The first word or string at `position`, or else the first token.
    fn token_at(&self, position: Position) -> Option<usize> {
        let (first, line) = match position {
            Position::Exact { offset, line } => {
                (self.tokens.partition_point(|token| token.end() <= offset), line)
            }
            Position::Line(line) => {
                let after = self.tokens.partition_point(|token| token.line < line);
                let is_in_string = after > 0 && self.tokens[after - 1].last_line() >= line;
                (after - usize::from(is_in_string), line)
            }
        };
        let mut on_line =
            (first..self.tokens.len()).take_while(|&index| self.tokens[index].line <= line);
        let fallback = on_line.clone().next();
        on_line
            .find(|&index| matches!(self.tokens[index].kind, TokenKind::Word | TokenKind::Text))
            .or(fallback)
    }

    /// The tokens that matter from `first` to `last`, without what braces between them hold.
    fn shallow_tokens(&self, first: usize, last: usize) -> impl Iterator<Item = &Token<'t>> {
        let indices = std::iter::successors(Some(first), |&index| match self.tokens.get(index) {
            Some(Token { kind: TokenKind::Open { closer }, text: "{", .. }) => Some(*closer),
            _ => Some(index + 1),
        });
        let indices = indices.take_while(move |&index| index <= last);
        indices.filter(|&index| !self.optional[index]).map(|index| &self.tokens[index])
    }

    fn own_tokens(&self, id: StatementId) -> impl Iterator<Item = &Token<'t>> {
        let statement = &self.statements.all[id];
        self.shallow_tokens(statement.first, statement.last)
    }

    /// A statement's own text, unless it has too much.
    fn short_statement(&self, id: StatementId) -> Option<String> {
        let tokens: Vec<_> = self.own_tokens(id).take(MAX_STATEMENT_TOKENS + 1).collect();
        if tokens.len() > MAX_STATEMENT_TOKENS {
            return None;
        }
        let mut code = layout::canonical(tokens.iter().map(|token| &*token.spelling));
        // The comma after a member depends on whether another follows it.
        code.truncate(code.trim_end_matches(',').len());
        Some(code)
    }

    /// The argument, element or rest of a statement that starts with the name at `token`.
    fn expression_at(&self, token: usize) -> String {
        let (first, last) = self.expression_span(token);
        let tokens = self.shallow_tokens(first, last).take(MAX_STATEMENT_TOKENS);
        layout::canonical(tokens.map(|token| &*token.spelling))
    }

    /// The first and last tokens of [`Self::expression_at`].
    fn expression_span(&self, token: usize) -> (usize, usize) {
        let first = self.start_of_chain(token);
        let mut last = first;
        while last - first < MAX_STATEMENT_TOKENS {
            if let TokenKind::Open { closer } = self.tokens[last].kind {
                last = closer;
            }
            let Some(next) = self.tokens.get(last + 1) else { break };
            let is_separator = matches!(next.text, "," | ";" | "{");
            let is_next_line =
                next.indentation.is_some() && !continues_line(&self.tokens[last], next);
            if is_separator || is_next_line || matches!(next.kind, TokenKind::Close { .. }) {
                break;
            }
            last += 1;
        }
        (first, last)
    }

    /// Goes back from `execute` to `db` in `db.cursor().execute`, which may be wrapped at any dot.
    fn start_of_chain(&self, token: usize) -> usize {
        let mut first = token;
        while first >= 2 && self.tokens[first - 1].text == "." {
            let mut receiver = first - 2;
            while let TokenKind::Close { opener } = self.tokens[receiver].kind
                && opener > 0
            {
                receiver = opener - 1;
            }
            if self.tokens[receiver].kind != TokenKind::Word
                || token - receiver > MAX_STATEMENT_TOKENS
            {
                break;
            }
            first = receiver;
        }
        first
    }

    /// `id`, then the statements around it from the innermost.
    fn with_ancestors(&self, id: StatementId) -> impl Iterator<Item = StatementId> {
        std::iter::successors(Some(id), |&id| self.statements.all[id].parent).take(MAX_NESTING)
    }

    /// Whether the statement heads a function, a class, a handler or the like.
    fn names_a_scope(&self, id: StatementId) -> bool {
        let statement = &self.statements.all[id];
        statement.has_block && !CONTROL_WORDS.contains(&self.tokens[statement.first].text)
    }

    fn scope_of(&self, id: StatementId) -> Option<Identity> {
        let around = self.with_ancestors(id).filter(|&id| self.names_a_scope(id));
        let names: Vec<_> = around.map(|id| self.name_of(id)).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        (!names.is_empty()).then(|| Identity::of(&names))
    }

    /// What a block is called: the words that are called or assigned in its head, and the first
    /// string there, which is a handler's route. Parameters and their types are no part of it.
    fn name_of(&self, id: StatementId) -> String {
        let head: Vec<_> = self.own_tokens(id).take(MAX_STATEMENT_TOKENS).collect();
        let mut parts = Vec::new();
        let mut depth = 0;
        for (token, next) in head.iter().zip(head.iter().skip(1)) {
            match token.kind {
                TokenKind::Open { .. } => depth += 1,
                TokenKind::Close { .. } => depth -= 1,
                TokenKind::Word if depth == 0 && matches!(next.text, "(" | "=") => {
                    parts.push(token.text);
                }
                _ => {}
            }
        }
        if parts.is_empty() {
            return layout::canonical(head.iter().map(|token| &*token.spelling));
        }
        parts.extend(
            head.iter().find(|token| token.kind == TokenKind::Text).map(|token| &*token.spelling),
        );
        layout::canonical(parts)
    }
}
