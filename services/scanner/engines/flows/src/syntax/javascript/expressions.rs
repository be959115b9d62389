//! JavaScript's expressions.

use smith_ecmascript::ast::{
    self, Callee, Lit, MemberProp, MethodKind, OptChainBase, Prop, PropName, PropOrSpread,
    SuperProp,
};

use super::patterns::assignment_target;
use super::{bytes, classes, functions, jsx};
use crate::ir::{Argument, Entry, Expr, Kind, Literal, Name};
use crate::syntax::common::{assign_with, binary, number, prefixed};
use crate::syntax::lowering::{Template, call};
use crate::syntax::offsets::TypedLowering;

pub(super) fn expression(cx: &mut TypedLowering, node: &ast::Expr) -> Expr {
    cx.at(bytes(node), |cx| kind_of(cx, node))
}

/// An absent expression is `null`.
pub(super) fn optional(cx: &mut TypedLowering, node: Option<&ast::Expr>) -> Expr {
    match node {
        Some(node) => expression(cx, node),
        None => cx.null(),
    }
}

pub(super) fn name_of(node: &ast::Ident) -> Name {
    node.sym.as_str().into()
}

/// The parser stretches a parameter's name over its type, so its end is found from its length.
pub(super) fn identifier(cx: &TypedLowering, node: &ast::Ident) -> Expr {
    let start = bytes(node).start;
    Kind::Name(name_of(node)).at(cx.span(start..start + node.sym.len()))
}

fn kind_of(cx: &mut TypedLowering, node: &ast::Expr) -> Kind {
    use ast::Expr::*;
    match node {
        Ident(name) if name.sym == "undefined" => Kind::Literal(Literal::Null),
        Ident(name) => Kind::Name(name_of(name)),
        This(_) => Kind::Name("this".into()),
        Lit(node) => literal(cx, node),
        Tpl(node) => template(cx, node),
        Member(node) => member(cx, node),
        SuperProp(node) => super_member(cx, node),
        OptChain(node) => optional_chain(cx, node),
        Call(node) => {
            let callee = callee(cx, &node.callee);
            invocation(cx, callee, &node.args)
        }
        New(node) => {
            let callee = expression(cx, &node.callee);
            call(callee, arguments(cx, node.args.as_deref().unwrap_or_default()), true)
        }
        // A tag gets the fixed text first, apart from the values.
        TaggedTpl(node) => {
            let tag = expression(cx, &node.tag);
            let mut values = vec![cx.here(Kind::text(""))];
            values.extend(node.tpl.exprs.iter().map(|value| expression(cx, value)));
            call(tag, positional(values), false)
        }
        Array(node) => {
            let item = |slot: &Option<ast::ExprOrSpread>| match slot {
                Some(given) => item(cx, given),
                None => cx.null(),
            };
            Kind::List(node.elems.iter().map(item).collect())
        }
        Object(node) => {
            Kind::Record(node.props.iter().map(|property| entry(cx, property)).collect())
        }
        Fn(node) => functions::function_expression(cx, node),
        Arrow(node) => functions::arrow(cx, node),
        Class(node) => classes::class(cx, node.ident.as_ref(), &node.class),
        Unary(node) => {
            let operand = expression(cx, &node.arg);
            prefixed(cx, node.op.as_str(), operand)
        }
        // `i++` and its kin leave some number.
        Update(node) => {
            Kind::assign(expression(cx, &node.arg), cx.here(Kind::Literal(Literal::Other)))
        }
        // Unlike a search of a collection, `in` also finds what an object inherits.
        Bin(node) if node.op == ast::BinaryOp::In => {
            let operands = vec![expression(cx, &node.right), expression(cx, &node.left)];
            call(cx.dotted("Reflect.has"), positional(operands), false)
        }
        Bin(node) => {
            binary(node.op.as_str(), [expression(cx, &node.left), expression(cx, &node.right)])
        }
        Assign(node) => {
            let (target, value) = (assignment_target(cx, &node.left), expression(cx, &node.right));
            assign_with(cx, node.op.as_str(), target, value)
        }
        Cond(node) => {
            Kind::If(Box::new([&node.test, &node.cons, &node.alt].map(|part| expression(cx, part))))
        }
        Seq(node) => Kind::Block(node.exprs.iter().map(|part| expression(cx, part)).collect()),
        Yield(node) => Kind::Yield(Box::new(optional(cx, node.arg.as_deref()))),
        Await(ast::AwaitExpr { arg: expr, .. })
        | Paren(ast::ParenExpr { expr, .. })
        | TsAs(ast::TsAsExpr { expr, .. })
        | TsConstAssertion(ast::TsConstAssertion { expr, .. })
        | TsInstantiation(ast::TsInstantiation { expr, .. })
        | TsNonNull(ast::TsNonNullExpr { expr, .. })
        | TsSatisfies(ast::TsSatisfiesExpr { expr, .. })
        | TsTypeAssertion(ast::TsTypeAssertion { expr, .. }) => {
            let inner = expression(cx, expr);
            cx.stand_for(inner)
        }
        JSXElement(node) => jsx::element(cx, Some(&node.opening), &node.children),
        JSXFragment(node) => jsx::element(cx, None, &node.children),
        JSXMember(_) | JSXNamespacedName(_) | JSXEmpty(_) | MetaProp(_) | PrivateName(_)
        | Invalid(_) => Kind::UNKNOWN,
    }
}

fn literal(cx: &TypedLowering, node: &Lit) -> Kind {
    match node {
        Lit::Str(node) => string(cx, node),
        Lit::Num(_) => number(cx.written(bytes(node))),
        Lit::Bool(truth) => Kind::Literal(Literal::Bool(truth.value)),
        Lit::Null(_) => Kind::Literal(Literal::Null),
        Lit::Regex(_) => Kind::Literal(Literal::Regex(cx.written(bytes(node)).into())),
        Lit::BigInt(_) | Lit::JSXText(_) => Kind::Literal(Literal::Other),
    }
}

pub(super) fn string(cx: &TypedLowering, node: &ast::Str) -> Kind {
    let quoted = bytes(node);
    let mut template = Template::default();
    template.push_text(cx.written(quoted.start + 1..quoted.end.saturating_sub(1)), false);
    template.finish(cx)
}

fn template(cx: &mut TypedLowering, node: &ast::Tpl) -> Kind {
    let mut template = Template::default();
    let mut values = node.exprs.iter();
    for text in &node.quasis {
        template.push_text(&text.raw, false);
        if let Some(value) = values.next() {
            let value = expression(cx, value);
            template.push_value(cx, value);
        }
    }
    template.finish(cx)
}

pub(super) fn member(cx: &mut TypedLowering, node: &ast::MemberExpr) -> Kind {
    let object = expression(cx, &node.obj);
    match &node.prop {
        MemberProp::Ident(name) => match &object.kind {
            Kind::Name(owner) if owner == "module" && name.sym == "exports" => {
                Kind::Name("exports".into())
            }
            _ => Kind::Member(Box::new(object), name.sym.as_str().into()),
        },
        MemberProp::PrivateName(name) => Kind::Member(Box::new(object), private_name(name)),
        MemberProp::Computed(key) => subscript(cx, object, &key.expr),
    }
}

pub(super) fn private_name(node: &ast::PrivateName) -> Name {
    ["#", &node.name].into_iter().collect()
}

pub(super) fn super_member(cx: &mut TypedLowering, node: &ast::SuperPropExpr) -> Kind {
    let object = Kind::Name("super".into()).at(cx.span(bytes(&node.obj)));
    match &node.prop {
        SuperProp::Ident(name) => Kind::Member(Box::new(object), name.sym.as_str().into()),
        SuperProp::Computed(key) => subscript(cx, object, &key.expr),
    }
}

fn subscript(cx: &mut TypedLowering, object: Expr, key: &ast::Expr) -> Kind {
    let key = expression(cx, key);
    match key.as_text().filter(|name| name.chars().all(char::is_alphabetic)) {
        Some(name) => Kind::Member(Box::new(object), name.clone()),
        None => Kind::Index(Box::new([object, key])),
    }
}

pub(super) fn optional_chain(cx: &mut TypedLowering, node: &ast::OptChainExpr) -> Kind {
    match &*node.base {
        OptChainBase::Member(node) => member(cx, node),
        OptChainBase::Call(node) => {
            let callee = expression(cx, &node.callee);
            invocation(cx, callee, &node.args)
        }
    }
}

fn callee(cx: &mut TypedLowering, node: &Callee) -> Expr {
    match node {
        Callee::Expr(node) => expression(cx, node),
        Callee::Import(_) => Kind::Name("require".into()).at(cx.span(bytes(node))),
        Callee::Super(_) => cx.dotted("super.constructor"),
    }
}

fn invocation(cx: &mut TypedLowering, mut callee: Expr, given: &[ast::ExprOrSpread]) -> Kind {
    let mut arguments = arguments(cx, given);
    match (&callee.kind, arguments.first().and_then(|first| first.value.as_text())) {
        (Kind::Name(name), Some(module)) if name == "require" => {
            // No identifier is empty, so this records the dependency and binds nothing.
            cx.import(Some(Name::default()), module.clone(), None);
            return Kind::Import(module.clone());
        }
        // `Array.prototype.slice.call(list, 1)` is `list.slice(1)`.
        (Kind::Member(function, name), None)
            if name == "call"
                && !arguments.is_empty()
                && let Some(method) = borrowed_method(function) =>
        {
            let receiver = Box::new(arguments.remove(0).value);
            callee = Kind::Member(receiver, method).at(callee.span);
        }
        (Kind::Member(function, name), None) if name == "call" && arguments.len() > 1 => {
            callee = cx.copy(function);
            arguments.remove(0);
        }
        (Kind::Member(function, name), None) if name == "apply" && arguments.len() == 2 => {
            callee = cx.copy(function);
            arguments = positional(match arguments.remove(1).value {
                Expr { kind: Kind::List(items), .. } => items,
                list => vec![cx.here(Kind::Element(Box::new(list)))],
            });
        }
        _ => {}
    }
    call(callee, arguments, false)
}

/// The name of the built-in method that `function` is, if it is taken from a prototype or an empty
/// literal. A variable that holds one is known by its name, and only for `hasOwnProperty`.
fn borrowed_method(function: &Expr) -> Option<Name> {
    let name = function.last_name()?;
    let spelling = name.trim_start_matches(['_', '$']).to_ascii_lowercase();
    if spelling == "has" || spelling.starts_with("hasown") || spelling.starts_with("hasprop") {
        return Some("hasOwnProperty".into());
    }
    let Kind::Member(owner, _) = &function.kind else { return None };
    let is_built_in = match &owner.kind {
        Kind::List(_) | Kind::Record(_) => true,
        Kind::Member(class, member) if member == "prototype" => {
            class.last_name().is_some_and(|class| class == "Array" || class == "String")
        }
        _ => false,
    };
    is_built_in.then(|| name.clone())
}

fn arguments(cx: &mut TypedLowering, given: &[ast::ExprOrSpread]) -> Vec<Argument> {
    given.iter().map(|node| Argument { name: None, value: item(cx, node) }).collect()
}

pub(super) fn positional(values: Vec<Expr>) -> Vec<Argument> {
    values.into_iter().map(|value| Argument { name: None, value }).collect()
}

fn item(cx: &mut TypedLowering, node: &ast::ExprOrSpread) -> Expr {
    match node.spread {
        Some(_) => cx.at(bytes(node), |cx| Kind::Mix(vec![expression(cx, &node.expr)])),
        None => expression(cx, &node.expr),
    }
}

fn entry(cx: &mut TypedLowering, node: &PropOrSpread) -> Entry {
    let property = match node {
        PropOrSpread::Spread(spread) => {
            return Entry { key: None, value: expression(cx, &spread.expr) };
        }
        PropOrSpread::Prop(property) => &**property,
    };
    let (name, function, kind) = match property {
        Prop::Shorthand(name) | Prop::Assign(ast::AssignProp { key: name, .. }) => {
            return shorthand(cx, name);
        }
        Prop::KeyValue(pair) => {
            let (key, value) = (key(cx, &pair.key), expression(cx, &pair.value));
            cx.name_function(&value, key.as_text());
            return Entry { key: Some(key), value };
        }
        Prop::Method(method) => (&method.key, &method.function, MethodKind::Method),
        Prop::Getter(getter) => (&getter.key, &getter.function, MethodKind::Getter),
        Prop::Setter(setter) => (&setter.key, &setter.function, MethodKind::Setter),
    };
    let key = key(cx, name);
    let name = functions::Label::of_key(cx, name);
    let value = cx.at(bytes(property), |cx| functions::method(cx, name, function, kind));
    Entry { key: Some(key), value }
}

/// `{ name }`, which stands for `{ name: name }`.
pub(super) fn shorthand(cx: &TypedLowering, name: &ast::Ident) -> Entry {
    let value = identifier(cx, name);
    Entry { key: Some(Kind::text(name_of(name)).at(value.span)), value }
}

pub(super) fn key(cx: &mut TypedLowering, node: &PropName) -> Expr {
    let kind = match node {
        PropName::Computed(key) => return expression(cx, &key.expr),
        PropName::Ident(name) => Kind::text(name.sym.as_str()),
        PropName::Str(name) => string(cx, name),
        PropName::Num(_) | PropName::BigInt(_) => number(cx.written(bytes(node))),
    };
    kind.at(cx.span(bytes(node)))
}
