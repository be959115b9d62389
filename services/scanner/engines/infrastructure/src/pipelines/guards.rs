//! Whether a GitHub `if:` lets an outsider through.

use github_actions_expressions::call::Function;
use github_actions_expressions::literal::Literal;
use github_actions_expressions::op::BinOp;
use github_actions_expressions::{Expr, SpannedExpr};
use serde::Deserialize;

use super::expressions::{embedded, name_of, parse};
use super::{Exposure, Trigger, platforms};
use crate::node::Node;
use crate::rules::Pattern;

/// The event of an action or a reusable workflow whose caller is not known.
pub(super) const UNKNOWN_EVENT: &str = "workflow_call";

/// What the names in conditions mean.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GuardPatterns {
    starter: Pattern,
    author: Pattern,
    approval: Pattern,
    outsider: Pattern,
    pub(super) permission_check: Pattern,
}

pub(super) struct Guards<'a> {
    pub(super) event: &'a str,
    pub(super) trigger: &'a Trigger,
}

impl Guards<'_> {
    /// What the `if` of a job or a step leaves open.
    pub(super) fn of(&self, owner: &Node) -> Exposure {
        let Some(condition) = owner.text_at("if") else { return Exposure::Open };
        let inside = match &*embedded(condition) {
            [] => condition,
            [(range, inside)] if range.len() == condition.trim().len() => inside,
            // With any text around an expression, the whole is a string, and so is true.
            _ => return Exposure::Open,
        };
        parse(inside).map_or(Exposure::Open, |expression| self.admits(&expression, true))
    }

    /// Who can make `expression` come out as `wanted`.
    fn admits(&self, expression: &Expr<'_>, wanted: bool) -> Exposure {
        match expression {
            Expr::Literal(Literal::Boolean(truth)) if *truth != wanted => Exposure::Never,
            Expr::UnExpr { expr, .. } => self.admits(expr, !wanted),
            Expr::BinExpr(binary) => {
                let (left, right) = (&*binary.lhs, &*binary.rhs);
                match binary.op {
                    BinOp::And | BinOp::Or => {
                        let (left, right) = (self.admits(left, wanted), self.admits(right, wanted));
                        let needs_both = (binary.op == BinOp::And) == wanted;
                        if needs_both { left.min(right) } else { left.max(right) }
                    }
                    BinOp::Eq | BinOp::Neq => {
                        let must_match = wanted == (binary.op == BinOp::Eq);
                        match &right.inner {
                            Expr::Literal(Literal::Boolean(truth)) => {
                                self.admits(left, must_match == *truth)
                            }
                            _ => self
                                .compares(left, right, must_match)
                                .min(self.compares(right, left, must_match)),
                        }
                    }
                    _ => Exposure::Open,
                }
            }
            Expr::Call(call) => match (&call.func, &*call.args) {
                (Function::FromJSON, [answer]) => self.admits(answer, wanted),
                // A part of an event's name, such as `pull_request`, can match several events.
                (_, [first, ..]) if name_of(first).as_deref() == Some("github.event_name") => {
                    Exposure::Open
                }
                (Function::Contains | Function::StartsWith | Function::EndsWith, [one, other]) => {
                    self.compares(one, other, wanted).min(self.compares(other, one, wanted))
                }
                _ => Exposure::Open,
            },
            _ => match name_of(expression) {
                Some(name) if name.ends_with(".fork") && name.contains(".head") && !wanted => {
                    Exposure::Members
                }
                Some(name) if wanted && platforms().guards.approval.is_match(&name) => {
                    Exposure::Conditional
                }
                _ => Exposure::Open,
            },
        }
    }

    /// Who can make the context `subject` match `other`, or with `must_match` unset differ from it.
    fn compares(
        &self,
        subject: &SpannedExpr<'_>,
        other: &SpannedExpr<'_>,
        must_match: bool,
    ) -> Exposure {
        let Some(name) = name_of(subject) else { return Exposure::Open };
        let patterns = &platforms().guards;
        let other = other.origin.raw.trim().to_lowercase();
        if name == "github.event_name" {
            let is_known = self.event != UNKNOWN_EVENT && other.contains('\'');
            let is_equal = other.split(['\'', '"']).any(|word| word == self.event);
            return if is_equal == must_match || !is_known {
                Exposure::Open
            } else {
                Exposure::Never
            };
        }
        if name == "github.event.workflow_run.event" {
            let is_from_fork = other.contains("pull_request") == must_match;
            return if is_from_fork { Exposure::Open } else { Exposure::Members };
        }
        if patterns.approval.is_match(&name) {
            return if must_match == (other != "'false'") {
                Exposure::Conditional
            } else {
                Exposure::Open
            };
        }
        if !must_match || patterns.outsider.is_match(&other) {
            Exposure::Open
        } else if patterns.starter.is_match(&name) {
            self.trigger.if_started_by_member.unwrap_or(Exposure::Members)
        } else if patterns.author.is_match(&name) {
            Exposure::Members
        } else {
            Exposure::Open
        }
    }
}
