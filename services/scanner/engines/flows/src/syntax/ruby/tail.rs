//! The expressions whose value is that of a whole body.

use super::control::nil;
use super::{name, take};
use crate::ir::{Expr, Kind, Span};

/// The variables that hold what a block returns from its method, and what the method ends with.
const FROM_BLOCK: &str = "returned …";
const AT_END: &str = "last …";

/// Visits each expression that `body` can end with.
pub(super) fn each_tail(body: &mut Expr, visit: &mut impl FnMut(&mut Expr)) {
    match &mut body.kind {
        Kind::Block(statements) if !statements.is_empty() => {
            statements.last_mut().into_iter().for_each(|last| each_tail(last, visit));
        }
        Kind::If(parts) => parts[1..].iter_mut().for_each(|arm| each_tail(arm, visit)),
        Kind::Try(block) => {
            each_tail(&mut block.body, visit);
            block.catches.iter_mut().for_each(|catch| each_tail(&mut catch.body, visit));
        }
        _ => visit(body),
    }
}

/// Makes `body` return what it ends with.
pub(super) fn return_value(body: &mut Expr) {
    each_tail(body, &mut |last| {
        let has_value = !matches!(
            last.kind,
            Kind::Return(_) | Kind::Throw(_) | Kind::Break | Kind::Continue | Kind::Loop(_)
        );
        if has_value {
            last.kind = Kind::Return(Box::new(take(last)));
        }
    });
}

/// Makes `body` run on into what is put after it.
pub(super) fn drop_value(body: &mut Expr) {
    each_tail(body, &mut |last| {
        if let Kind::Return(value) = &mut last.kind {
            *last = take(value);
        }
    });
}

/// `value`, which is also kept for [`also_return_kept`].
pub(super) fn keep_for_method(value: Expr, span: Span) -> Expr {
    let keep = Kind::assign(name(FROM_BLOCK, span), value).at(span);
    Kind::Block(vec![keep, name(FROM_BLOCK, span)]).at(span)
}

/// Makes a method's `body` return either what it ends with, or what one of its blocks has returned.
pub(super) fn also_return_kept(body: &mut Expr, span: Span) {
    each_tail(body, &mut |last| {
        if let Kind::Return(value) = &mut last.kind {
            let keep = Kind::assign(name(AT_END, span), take(value)).at(span);
            let either = [Kind::UNKNOWN.at(span), name(FROM_BLOCK, span), name(AT_END, span)];
            value.kind = Kind::Block(vec![keep, Kind::If(Box::new(either)).at(span)]);
        }
    });
    let declare = Kind::assign(name(FROM_BLOCK, span), nil(span)).at(span);
    body.kind = Kind::Block(vec![declare, take(body)]);
}
