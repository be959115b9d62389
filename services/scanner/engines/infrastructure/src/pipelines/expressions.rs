//! GitHub's `${{ expressions }}`, and which of them give something untrusted.

use std::ops::Range;

use github_actions_expressions::call::Function;
use github_actions_expressions::op::BinOp;
use github_actions_expressions::{Expr, SpannedExpr};

use super::{Interpolation, Taint, Taints, Trigger};
use crate::node::Node;

/// GitHub refuses a longer expression.
const MAX_EXPRESSION_BYTES: usize = 21_000;

/// Each `${{ … }}` in `text`, with what is between its braces.
pub(super) fn embedded(text: &str) -> Vec<(Range<usize>, &str)> {
    let mut found = Vec::new();
    let mut from = 0;
    while let Some(start) = text[from..].find("${{").map(|offset| from + offset) {
        let inside = &text[start + 3..];
        let mut is_quoted = false;
        let end = inside.char_indices().find(|&(offset, character)| {
            is_quoted ^= character == '\'';
            !is_quoted && inside[offset..].starts_with("}}")
        });
        let Some((length, _)) = end else { break };
        from = start + 3 + length + 2;
        found.push((start..from, &inside[..length]));
    }
    found
}

pub(super) fn parse(expression: &str) -> Option<SpannedExpr<'_>> {
    if expression.len() > MAX_EXPRESSION_BYTES {
        return None;
    }
    Expr::parse(expression.trim()).ok()
}

/// The dotted name of a context, in lower case. A computed index is `*`.
pub(super) fn name_of(expression: &Expr<'_>) -> Option<String> {
    match expression {
        Expr::Context(context) => Some(context.as_pattern()?.to_lowercase()),
        _ => None,
    }
}

/// The values that expressions can name at one point of a run.
#[derive(Clone)]
pub(super) struct Contexts {
    pub(super) trigger: &'static Trigger,
    pub(super) taints: Taints,
}

impl Contexts {
    pub(super) fn interpolations(&self, text: &str) -> Vec<Interpolation> {
        let interpolations = embedded(text).into_iter().filter_map(|(range, inside)| {
            Some(Interpolation { range, taint: self.taint(&parse(inside)?.inner, false)? })
        });
        interpolations.collect()
    }

    /// The worst that any text in `node` gives.
    pub(super) fn taint_of(&self, node: &Node) -> Option<Taint> {
        let own = self
            .interpolations(node.as_text().unwrap_or_default())
            .into_iter()
            .map(|interpolation| interpolation.taint);
        Taint::worst(own.chain(node.children().filter_map(|child| self.taint_of(child))))
    }

    /// The untrusted value that chooses a secret in `text`, as in `secrets[github.head_ref]`.
    pub(super) fn secret_chooser(&self, text: &str) -> Option<Taint> {
        if !text.contains("secrets[") {
            return None;
        }
        let expressions = embedded(text).into_iter().filter_map(|(_, inside)| parse(inside));
        Taint::worst(expressions.filter_map(|expression| {
            let indices = expression.computed_indices().into_iter();
            Taint::worst(indices.filter_map(|index| self.taint(index, false)))
        }))
    }

    /// With `is_whole`, an object counts if anything inside it is untrusted.
    fn taint(&self, expression: &Expr<'_>, is_whole: bool) -> Option<Taint> {
        match expression {
            Expr::Context(context) => match name_of(expression) {
                Some(name) => self.named(&name, is_whole),
                // Such as `fromJSON(…).title`, where the part that is taken may be harmless.
                None => Some(Taint {
                    is_filtered: true,
                    ..self.taint(context.parts.first()?, is_whole)?
                }),
            },
            Expr::Index(inner) => self.taint(inner, is_whole),
            // `a && b` gives `a` only if that is empty or false.
            Expr::BinExpr(binary) if binary.op == BinOp::And => self.taint(&binary.rhs, is_whole),
            Expr::BinExpr(binary) if binary.op == BinOp::Or => {
                self.worst_of([&*binary.lhs, &*binary.rhs], is_whole)
            }
            Expr::Call(call) => match call.func {
                Function::ToJSON => Some(Taint {
                    is_json: true,
                    is_multiline: false,
                    ..self.worst_of(&call.args, true)?
                }),
                Function::Format | Function::Join | Function::FromJSON | Function::Case => {
                    self.worst_of(&call.args, is_whole)
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn worst_of<'e>(
        &self,
        parts: impl IntoIterator<Item = &'e SpannedExpr<'e>>,
        is_whole: bool,
    ) -> Option<Taint> {
        Taint::worst(parts.into_iter().filter_map(|part| self.taint(part, is_whole)))
    }

    fn named(&self, name: &str, is_whole: bool) -> Option<Taint> {
        let inside = format!("{name}.");
        let held_inside =
            self.taints.under(&inside).filter(|_| is_whole).map(|(_, taint)| taint.clone());
        // A computed matrix, or a script's result, is untrusted in all its parts.
        let in_all_parts =
            name.rsplit_once('.').and_then(|(parent, _)| self.taints.get(&format!("{parent}.*")));
        let direct = [self.taints.get(name), self.trigger.taint(name, is_whole), in_all_parts];
        Taint::worst(direct.into_iter().flatten().chain(held_inside))
    }
}
