//! What a function's way of ending tells its caller.
//!
//! A function that returns true, or no error, only after checking its argument is a validator. So
//! each returned value carries what had been checked on the way to it, as its verdict.

use crate::ir::{Expr, Function, Kind, Literal, Operator};
use crate::taint::Analysis;
use crate::taint::value::{Making, Test, Value};

impl Analysis<'_> {
    /// `value`, which `expr` is about to return, with its verdict.
    pub(super) fn with_verdicts(&self, value: Value, expr: &Expr) -> Value {
        // Of several results, the last says how the call went.
        if let Kind::Results(exprs) = &expr.kind
            && let Some((status, others)) = value.items().split_last()
            && value.making == Making::Results
        {
            let status_expr = &exprs[others.len()];
            let is_error = self.is_error(status, status_expr, true);
            let status = self.as_verdict(status.clone(), is_error);
            return value.with_items([others, &[status]].concat());
        }
        let returns_error = self.function().returns.as_deref() == Some("error");
        let is_error = self.is_error(&value, expr, returns_error);
        self.as_verdict(self.with_flags_as_verdicts(value, expr), is_error)
    }

    fn as_verdict(&self, value: Value, is_error: bool) -> Value {
        let test = if is_error { Test::constant(true) } else { value.as_flag() };
        let test = test.given(&self.frame.state.facts);
        let is_decided = test.when_true.is_none() || test.when_false.is_none();
        if is_decided || test.has_facts() { value.with_verdict(test) } else { value }
    }

    /// A validator may return its verdict beside a reason, as in `{ ok: true }` or `True, None`.
    fn with_flags_as_verdicts(&self, value: Value, expr: &Expr) -> Value {
        let is_written_out = matches!(expr.kind, Kind::Record(_) | Kind::List(_));
        if !is_written_out || self.frame.state.facts.is_empty() {
            return value;
        }
        value.with(|data| {
            data.change_parts(|part| match part.literal() {
                Some(Literal::Bool(_) | Literal::Null) => self.as_verdict(part.clone(), false),
                _ => part.clone(),
            });
        })
    }

    /// Whether `expr` is sure to be an error. With `is_status`, it stands where one is returned.
    fn is_error(&self, value: &Value, expr: &Expr, is_status: bool) -> bool {
        let Some(guard) = self.frame.guards.last() else { return false };
        rules_out_null(guard, expr) || (is_status && value.test.is_none() && spells_error(expr))
    }
}

/// Whether `guard` is `variable != null`.
fn rules_out_null(guard: &Expr, variable: &Expr) -> bool {
    let Kind::Not(comparison) = &guard.kind else { return false };
    let Kind::Binary(Operator::Equal, sides) = &comparison.kind else { return false };
    match (&sides[0].kind, &sides[1].kind, &variable.kind) {
        (Kind::Name(tested), Kind::Literal(Literal::Null), Kind::Name(name)) => tested == name,
        _ => false,
    }
}

/// Whether `expr` names an error, as `os.ErrPermission` does, or makes one from a message. Each
/// program has its own functions for that, so no catalog could list them.
fn spells_error(expr: &Expr) -> bool {
    let mut spells = false;
    expr.walk(&mut |part| {
        spells |= match &part.kind {
            Kind::Literal(Literal::Text(text)) => text.contains(' '),
            Kind::Name(name) | Kind::Member(_, name) => {
                name.starts_with("Err") && name != "Err" && name != "Error"
            }
            _ => false,
        };
    });
    spells
}

/// Whether `function`, which was seen not to return, is there to refuse a request. One that only
/// says that a subclass must replace it is not.
pub(super) fn is_refusal(function: &Function) -> bool {
    let mut last = function.body.as_ref();
    while let Some(Kind::Block(statements)) = last.map(|expr| &expr.kind) {
        last = statements.last();
    }
    let Some(last) = last.filter(|last| matches!(last.kind, Kind::Throw(_) | Kind::Call(_))) else {
        return false;
    };
    let mut words = String::new();
    last.write_words(&mut words);
    words.make_ascii_lowercase();
    !["implement", "unsupported", "todo"].iter().any(|word| words.contains(word))
}
