//! Tokens grouped into statements, which nest by braces or else by indentation.

use super::tokens::{Token, TokenKind};

/// A line that ends in one of these goes on in the next.
const CONTINUED_AFTER: [&str; 14] =
    ["\\", ",", ".", "=", "+=", ".=", "+", "%", "&&", "||", "?", "??", "=>", "->"];
/// A line that starts with one of these goes on from the last.
const CONTINUED_BEFORE: [&str; 12] =
    ["{", ".", "=", "+", "%", "&&", "||", "?", "??", ":", "=>", "->"];
/// Braces that follow one of these hold a value's members, and not a block of code.
const BEFORE_LITERAL: [&str; 7] = ["(", "[", ",", "=", ":", "?", "return"];
/// A line that starts with one of these annotates the definition below it.
const ANNOTATION_STARTS: [&str; 3] = ["@", "[", "#"];

/// An index into [`Statements::all`].
pub(super) type StatementId = usize;

#[derive(Clone, Debug)]
pub(super) struct Statement {
    /// The indices of its own first and last tokens. Braces between them hold other statements.
    pub(super) first: usize,
    pub(super) last: usize,
    /// The index of the last token of all that is nested in it.
    pub(super) end: usize,
    pub(super) parent: Option<StatementId>,
    /// The statement before it that has the same parent.
    pub(super) previous: Option<StatementId>,
    /// Whether it is a member of its parent's object literal.
    pub(super) is_member: bool,
    /// Whether a block of code is nested in it.
    pub(super) has_block: bool,
}

pub(super) struct Statements {
    /// In the order of their first tokens, so parents come before their children.
    pub(super) all: Vec<Statement>,
    /// The statement of each token.
    pub(super) of_token: Vec<StatementId>,
}

/// The top level of the file, or one pair of braces.
#[derive(Default)]
struct Level {
    /// The statement that the braces belong to.
    owner: Option<StatementId>,
    is_literal: bool,
    /// The latest statement on this level.
    current: Option<StatementId>,
    /// Parentheses and square brackets that `current` has left open. No statement ends in them.
    open_brackets: usize,
    /// Whether the line that `current` has reached is an annotation.
    is_annotation: bool,
}

/// Whether the line that `next` starts goes on from the one that `previous` ends.
pub(super) fn continues_line(previous: &Token<'_>, next: &Token<'_>) -> bool {
    CONTINUED_AFTER.contains(&previous.text) || CONTINUED_BEFORE.contains(&next.text)
}

pub(super) fn statements(tokens: &[Token<'_>]) -> Statements {
    let mut builder = Builder { tokens, all: Vec::new(), indented: Vec::new() };
    let mut of_token = Vec::with_capacity(tokens.len());
    let mut level = Level::default();
    let mut outer_levels = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let closes_braces = matches!(token.kind, TokenKind::Close { .. }) && token.text == "}";
        if closes_braces {
            level = outer_levels.pop().unwrap_or_default();
        }
        let current = match level.current {
            Some(current) if closes_braces || !builder.ends_before(index, current, &level) => {
                current
            }
            _ => builder.begin(index, &level),
        };
        let starts_chunk = level.current != Some(current) || token.indentation.is_some();
        if starts_chunk && level.open_brackets == 0 {
            level.is_annotation = ANNOTATION_STARTS.contains(&token.text);
        }
        level.current = Some(current);
        builder.all[current].last = index;
        of_token.push(current);

        match token.kind {
            TokenKind::Open { .. } if token.opens_braces() => {
                let is_literal = index > 0 && BEFORE_LITERAL.contains(&tokens[index - 1].text);
                let inner = Level { owner: Some(current), is_literal, ..Level::default() };
                outer_levels.push(std::mem::replace(&mut level, inner));
            }
            TokenKind::Open { .. } => level.open_brackets += 1,
            TokenKind::Close { .. } if !closes_braces => level.open_brackets -= 1,
            _ => {}
        }
    }
    Statements { all: builder.finish(), of_token }
}

struct Builder<'a, 't> {
    tokens: &'a [Token<'t>],
    all: Vec<Statement>,
    /// Outside all braces: the statements that the next one may be indented under, outermost first.
    indented: Vec<StatementId>,
}

impl Builder<'_, '_> {
    /// Whether `current` is over when the token at `index` comes.
    fn ends_before(&self, index: usize, current: StatementId, level: &Level) -> bool {
        let (previous, next) = (&self.tokens[index - 1], &self.tokens[index]);
        if level.open_brackets > 0 {
            return false;
        }
        let is_in_braces = level.owner.is_some();
        let ends_member = previous.text == "," && level.is_literal;
        let ends_block = previous.text == "}" && next.kind == TokenKind::Word;
        if previous.text == ";" || ends_member || ends_block {
            return true;
        }
        let Some(indentation) = next.indentation else { return false };
        // Where braces do the nesting, a deeper line can only be the rest of a wrapped one.
        let is_wrapped = is_in_braces && indentation > self.indentation_of(current);
        !(continues_line(previous, next) || level.is_annotation || is_wrapped)
    }

    /// One that shares its first line with an earlier statement has none to be deeper than.
    fn indentation_of(&self, statement: StatementId) -> usize {
        self.tokens[self.all[statement].first].indentation.unwrap_or(usize::MAX)
    }

    fn begin(&mut self, index: usize, level: &Level) -> StatementId {
        let id = self.all.len();
        let (parent, previous) = match level.owner {
            Some(owner) => (Some(owner), level.current),
            None => self.place_by_indentation(id, index),
        };
        if let Some(parent) = parent {
            self.all[parent].has_block |= !level.is_literal;
        }
        self.all.push(Statement {
            first: index,
            last: index,
            end: index,
            parent,
            previous,
            is_member: level.is_literal,
            has_block: false,
        });
        id
    }

    /// The parent and the previous sibling of the statement `id`, which starts at token `index`.
    fn place_by_indentation(
        &mut self,
        id: StatementId,
        index: usize,
    ) -> (Option<StatementId>, Option<StatementId>) {
        let indentation = self.tokens[index].indentation;
        let mut previous = None;
        while let Some(&above) = self.indented.last() {
            let is_closed = matches!(self.tokens[self.all[above].last].text, ";" | "}");
            if !is_closed && indentation > Some(self.indentation_of(above)) {
                break;
            }
            previous = self.indented.pop();
            if indentation.is_none() {
                break;
            }
        }
        let parent = self.indented.last().copied();
        self.indented.push(id);
        (parent, previous)
    }

    fn finish(mut self) -> Vec<Statement> {
        for id in (0..self.all.len()).rev() {
            let end = self.all[id].end.max(self.all[id].last);
            self.all[id].end = end;
            if let Some(parent) = self.all[id].parent {
                self.all[parent].end = self.all[parent].end.max(end);
            }
        }
        self.all
    }
}
