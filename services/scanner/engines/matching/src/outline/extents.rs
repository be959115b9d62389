//! The stretches of code that another scanner's comment can apply to.

use std::ops::RangeInclusive;

use super::tokens::TokenKind;
use super::{MAX_STATEMENT_TOKENS, Outline, Position};

impl Outline<'_> {
    /// The lines of the call that starts at `position`, and of the one whose argument that is.
    pub(crate) fn call_lines(&self, position: Position) -> Option<RangeInclusive<u32>> {
        let token = self.token_at(position)?;
        let (mut first, mut last) = self.expression_span(token);
        // A block that the call is given, or that follows it, is other code.
        let body = (first..=last).take(MAX_STATEMENT_TOKENS).find(|&index| {
            self.tokens[index].opens_braces()
                && self.statements.all[self.statements.of_token[index]].has_block
        });
        last = body.unwrap_or(last);

        let start = self.statements.all[self.statements.of_token[token]].first;
        let mut earlier = (start..first).rev().take(MAX_STATEMENT_TOKENS);
        let enclosing = earlier.find_map(|index| match self.tokens[index].kind {
            TokenKind::Open { closer } if closer > last => Some((index, closer)),
            _ => None,
        });
        if let Some((opener, closer)) =
            enclosing.filter(|&(opener, _)| self.tokens[opener].text == "(")
        {
            (first, last) = (opener, if body.is_some() { last } else { closer });
        }
        Some(self.tokens[first].line..=self.tokens[last].last_line())
    }

    /// The first line after `line` on which code starts.
    pub(crate) fn code_line_after(&self, line: u32) -> Option<u32> {
        Some(self.tokens.get(self.tokens.partition_point(|token| token.line <= line))?.line)
    }

    /// The lines of each pair of braces that is in no other, in order.
    pub(crate) fn blocks(&self) -> Vec<RangeInclusive<u32>> {
        let mut blocks = Vec::new();
        let mut index = 0;
        while let Some(token) = self.tokens.get(index) {
            if let TokenKind::Open { closer } = token.kind
                && token.opens_braces()
            {
                blocks.push(token.line..=self.tokens[closer].line);
                index = closer;
            }
            index += 1;
        }
        blocks
    }
}
