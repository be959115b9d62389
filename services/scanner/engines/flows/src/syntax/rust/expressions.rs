//! Expressions and statements.

use tree_sitter::Node;

use super::paths::{Path, type_arguments};
use super::{Lowering, is_type_name};
use crate::ir::{Argument, Catch, Entry, Expr, Kind, Literal, Operator, SPREAD, Span, Try};
use crate::syntax::common::{binary, push_text};
use crate::syntax::draft::{MAX_NESTED_ARMS, number};
use crate::syntax::node::NodeExt;

/// The functions whose first type argument is the type of their result.
const CONVERSIONS: [&str; 7] =
    ["parse", "from_", "json", "collect", "deserialize", "try_into", "into"];

impl Lowering<'_> {
    pub(super) fn expression(&mut self, node: Node) -> Expr {
        let span = node.span();
        let kind = match node.kind() {
            "identifier" if self.text(node) == "None" => Kind::Literal(Literal::Null),
            "identifier" | "self" => return self.draft.read(self.text(node), span),
            "scoped_identifier" => return self.value_at(&self.path(Some(node)), span),
            "call_expression" => return self.call(node),
            "field_expression" => return self.field(node),
            "macro_invocation" => return self.invocation(node),
            "closure_expression" => return self.closure(node),
            "struct_expression" => return self.structure(node),
            "let_declaration" => return self.declaration_of_variables(node),
            "if_expression" => return self.if_expression(node),
            "match_expression" => return self.scoped(|this| this.match_expression(node)),
            "for_expression" | "while_expression" | "loop_expression" => {
                return self.scoped(|this| this.repetition(node));
            }
            "try_expression" => return self.attempt(node),
            "reference_expression" => return self.lower(node.field("value")),
            "generic_function" => return self.lower(node.field("function")),
            "expression_statement"
            | "parenthesized_expression"
            | "await_expression"
            | "else_clause"
            | "unsafe_block"
            | "async_block"
            | "const_block"
            | "try_block"
            | "gen_block" => return self.lower(node.last()),
            "let_condition" => {
                let value = self.lower(node.field("value"));
                return self.refutable(node.field("pattern").unwrap_or(node), None, value);
            }
            "let_chain" => {
                let tests = self.all(node.parts());
                return Expr::all_combined(tests, Operator::And).unwrap_or(Kind::UNKNOWN.at(span));
            }
            "type_cast_expression" => {
                return self.lower(node.field("value")).typed(self.type_name(node.field("type")));
            }
            "binary_expression" => return self.binary(node),
            "block" | "ERROR" => Kind::Block(self.scoped(|this| this.statements(node))),
            "string_literal" | "raw_string_literal" | "char_literal" => {
                Kind::text(self.literal_text(node))
            }
            "integer_literal" => number(self.text(node)),
            "boolean_literal" => Kind::Literal(Literal::Bool(self.text(node) == "true")),
            "float_literal" | "negative_literal" | "unit_expression" | "range_expression" => {
                Kind::Literal(Literal::Other)
            }
            "array_expression" if node.field("length").is_some() => Kind::Record(Vec::new()),
            "array_expression" | "tuple_expression" => Kind::List(self.all(node.parts())),
            "index_expression" => self.index(node),
            "unary_expression" => {
                let operand = Box::new(self.lower(node.last()));
                match self.text(node.child(0)) {
                    "!" => Kind::Not(operand),
                    "*" => Kind::Pointee(operand),
                    _ => binary("-", [Kind::Literal(Literal::Integer(0)).at(span), *operand]),
                }
            }
            "assignment_expression" => {
                Kind::assign(self.lower(node.field("left")), self.lower(node.field("right")))
            }
            "compound_assignment_expr" => self.compound_assignment(node),
            "return_expression" => Kind::Return(Box::new(throwing(self.lower(node.first())))),
            "break_expression" => Kind::Block(vec![self.lower(node.last()), Kind::Break.at(span)]),
            "continue_expression" => Kind::Continue,
            _ => Kind::UNKNOWN,
        };
        kind.at(span)
    }

    fn all(&mut self, mut nodes: Vec<Node>) -> Vec<Expr> {
        nodes.retain(|node| node.kind() != "attribute_item");
        nodes.into_iter().map(|node| self.lower(node)).collect()
    }

    pub(super) fn literal_text(&self, node: Node) -> String {
        if node.kind() == "raw_string_literal" {
            return self.text(node.first()).to_owned();
        }
        let quoted = self.text(node).trim_start_matches(['b', 'c']);
        let mut text = String::new();
        // A backslash at the end of a line joins the next to it.
        for (index, line) in
            quoted.get(1..quoted.len().max(2) - 1).unwrap_or_default().split("\\\n").enumerate()
        {
            push_text(&mut text, if index == 0 { line } else { line.trim_start() }, false);
        }
        text
    }

    /// `value?`. That an `Option` holds something is a check, as where a table has a key. What a
    /// `Result` holds may be false, and its errors have been thrown already.
    fn attempt(&mut self, node: Node) -> Expr {
        let value = throwing(self.lower(node.first()));
        if !value.last_name().is_some_and(|name| name.starts_with("ok_or")) {
            return value;
        }
        value.combined(Operator::Or, Expr::null(node.span()).wrapped(Kind::Throw))
    }

    fn field(&mut self, node: Node) -> Expr {
        let (owner, name) = (self.lower(node.field("value")), node.field("field"));
        match self.text(name).parse() {
            Ok(index) => owner.item(index),
            Err(_) => owner.member(self.text(name), name.span()),
        }
    }

    fn index(&mut self, node: Node) -> Kind {
        let (owner, key) = (self.lower(node.first()), node.last());
        if key.is_none_or(|key| key.kind() != "range_expression") {
            return Kind::Index(Box::new([owner, self.lower(key)]));
        }
        match self.text(key) {
            ".." => owner.kind,
            _ => Kind::method_call(owner, "substring", self.all(key.parts())),
        }
    }

    fn binary(&mut self, node: Node) -> Expr {
        let (left, right) = (self.lower(node.field("left")), node.field("right"));
        let operator = self.text(node.field("operator"));
        if let ("==" | "!=", Some(right)) =
            (operator, right.filter(|right| right.kind() == "scoped_identifier"))
        {
            let test = self.is_constant(left, right);
            return if operator == "==" { test } else { test.wrapped(Kind::Not) };
        }
        binary(operator, [left, self.lower(right)]).at(node.span())
    }

    fn compound_assignment(&mut self, node: Node) -> Kind {
        let (target, value) = (self.lower(node.field("left")), self.lower(node.field("right")));
        match self.text(node.field("operator")) {
            "+=" => Kind::method_call(target, "add_assign", vec![value]),
            _ => Kind::assign(
                target,
                Kind::Block(vec![value, Kind::Literal(Literal::Other).at(node.span())])
                    .at(node.span()),
            ),
        }
    }

    fn call(&mut self, node: Node) -> Expr {
        let (mut function, span) = (node.field("function"), node.span());
        let mut result_type = None;
        if let Some(generic) = function.filter(|function| function.kind() == "generic_function") {
            result_type = type_arguments(generic).first().copied();
            function = generic.field("function");
        }
        let is_path = function.is_some_and(|function| function.kind().ends_with("identifier"));
        let path = is_path.then(|| self.path(function));
        if let Some(path) = path.filter(|path| is_type_name(path.last())) {
            let values = self.all(node.field("arguments").parts());
            return self.tuple_structure(&path, values, span);
        }
        let callee = self.lower(function);
        let mut values = self.all(node.field("arguments").parts());
        let converts = callee
            .last_name()
            .is_some_and(|name| CONVERSIONS.iter().any(|start| name.starts_with(start)));
        let result_type = self.type_name(result_type.filter(|_| converts));
        // A future's `then` gives its function a value, and a condition's does not.
        if let [Expr { kind: Kind::Function(function), .. }] = values[..]
            && self.draft.module.functions[function].parameters.is_empty()
            && callee.last_name().is_some_and(|name| name == "then")
            && let Kind::Member(condition, _) = callee.kind
        {
            let value = values.swap_remove(0).called(Vec::new(), false, span);
            return condition.choosing(value, Expr::null(span));
        }
        method_of_option(callee, values, span).typed(result_type)
    }

    /// `Name(values)`.
    fn tuple_structure(&mut self, path: &Path, mut values: Vec<Expr>, span: Span) -> Expr {
        if let ([.., "Some" | "Ok"] | [.., "Cow", _], 1) = (&path.names[..], values.len()) {
            return values.swap_remove(0);
        }
        if path.is_variant() && path.last() != "Err" {
            let named = values.into_iter().enumerate();
            let parts = named
                .map(|(index, value)| Argument { name: Some(index.to_string().into()), value });
            return self.variant(path, parts.collect(), span);
        }
        self.value_at(path, span).called(
            values.into_iter().map(Expr::positional).collect(),
            true,
            span,
        )
    }

    /// `Name { parts }`.
    fn structure(&mut self, node: Node) -> Expr {
        let mut parts = Vec::new();
        for part in node.field("body").parts() {
            let (name, value) = match part.kind() {
                "field_initializer" => (self.text(part.field("field")), part.field("value")),
                "base_field_initializer" => (SPREAD, part.last()),
                _ => (self.text(part.last()), part.last()),
            };
            parts.push(Argument { name: Some(name.into()), value: self.lower(value) });
        }
        let path = self.path(node.field("name"));
        if path.is_variant() {
            return self.variant(&path, parts, node.span());
        }
        self.value_at(&path, node.field("name").span()).called(parts, true, node.span())
    }

    /// A variant with data is an object of its enumeration, with those fields.
    fn variant(&mut self, path: &Path, parts: Vec<Argument>, span: Span) -> Expr {
        let owner = Path {
            modules: path.modules.clone(),
            names: path.names[..path.names.len() - 1].to_vec(),
        };
        let entry = |Argument { name, value }| Entry {
            key: name.map(|name| Kind::text(name).at(span)),
            value,
        };
        Kind::Record(parts.into_iter().map(entry).collect())
            .at(span)
            .typed(Some(self.type_at(&owner)))
    }

    fn declaration_of_variables(&mut self, node: Node) -> Expr {
        let (value, declared) =
            (self.lower(node.field("value")), self.type_name(node.field("type")));
        let Some(pattern) = node.field("pattern") else { return value };
        let is_plain_call =
            node.field("value").is_some_and(|call| call.kind() == "call_expression")
                && value.last_name().is_some_and(|name| name != "unwrap" && name != "expect");
        // `let _ = check(name);` drops the error, so the code after it runs either way.
        if self.text(Some(pattern)) == "_" && is_plain_call {
            let nothing = || Kind::NOTHING.at(node.span());
            let catches = vec![Catch { variable: None, caught_type: None, body: nothing() }];
            return Kind::Try(Box::new(Try { body: value, catches, finally: nothing() }))
                .at(node.span());
        }
        let Some(alternative) = node.field("alternative") else {
            return self.irrefutable(pattern, declared, value);
        };
        let otherwise = self.lower(alternative);
        self.refutable(pattern, declared, value).choosing(Kind::NOTHING.at(node.span()), otherwise)
    }

    fn if_expression(&mut self, node: Node) -> Expr {
        let (condition, then) = self.scoped(|this| {
            (this.lower(node.field("condition")), this.lower(node.field("consequence")))
        });
        let otherwise = match node.field("alternative") {
            Some(clause) => self.lower(clause.last()),
            None => Kind::NOTHING.at(then.span),
        };
        condition.choosing(then, otherwise)
    }

    fn match_expression(&mut self, node: Node) -> Expr {
        let (value, span) = (self.lower(node.field("value")), node.span());
        let mut statements = Vec::new();
        let subject = self.draft.reusable(value, "match", &mut statements);
        let written = node.field("body").parts_of("match_arm");
        // Each arm is lowered inside the one before it.
        let levels = written.len().min(MAX_NESTED_ARMS);
        self.depth += levels;
        let mut arms: Vec<_> = written
            .into_iter()
            .map(|arm| {
                self.scoped(|this| (this.arm_test(arm, &subject), this.lower(arm.field("value"))))
            })
            .collect();
        self.depth -= levels;
        // The last arm takes whatever is left, which has passed its test.
        let otherwise = match arms.pop() {
            Some((test, body)) if self.has_standard_test(&test) => {
                test.choosing(body, Kind::NOTHING.at(span))
            }
            Some((test, body)) => Expr::block(vec![test, body], span),
            None => Kind::NOTHING.at(span),
        };
        statements.push(Expr::first_of(arms, otherwise, span));
        Expr::block(statements, span)
    }

    /// Whether `test` asks the catalog about a variant, whose answer may be a check on the value.
    fn has_standard_test(&self, test: &Expr) -> bool {
        let mut asks = false;
        test.walk(&mut |part| asks |= part.last_name().is_some_and(|name| name == "matches"));
        asks
    }

    /// Whether the pattern of `arm` matches `subject`, and any guard holds.
    pub(super) fn arm_test(&mut self, arm: Node, subject: &Expr) -> Expr {
        let guarded = arm.field("pattern").unwrap_or(arm);
        let test = self.refutable(guarded.child(0).unwrap_or(arm), None, subject.clone());
        match guarded.field("condition") {
            Some(guard) => test.combined(Operator::And, self.lower(guard)),
            None => test,
        }
    }

    /// A `loop` is taken to end at any time, as a labelled `break` inside it is not followed.
    fn repetition(&mut self, node: Node) -> Expr {
        let span = node.span();
        let condition = node.field("condition").map(|condition| self.lower(condition));
        let mut round = Vec::new();
        if let Some(pattern) = node.field("pattern") {
            let element = self.lower(node.field("value")).wrapped(Kind::Element);
            round.push(self.irrefutable(pattern, None, element));
        }
        round.push(self.lower(node.field("body")));
        condition.unwrap_or(Kind::UNKNOWN.at(span)).repeating(Expr::block(round, span))
    }
}

/// A call. The methods that ask whether an `Option` or a `Result` holds a value are operators.
fn method_of_option(callee: Expr, mut values: Vec<Expr>, span: Span) -> Expr {
    let callee = match (callee.kind, values.len()) {
        (Kind::Member(owner, name), 0) if name == "is_some" || name == "is_ok" => {
            return owner.not_null();
        }
        (Kind::Member(owner, name), 0) if name == "is_none" || name == "is_err" => {
            return owner.combined(Operator::Equal, Expr::null(span));
        }
        (Kind::Member(owner, name), 1) if name == "unwrap_or" => {
            return owner.combined(Operator::Or, values.swap_remove(0));
        }
        (Kind::Member(owner, name), 1) if name == "then_some" => {
            return owner.choosing(values.swap_remove(0), Expr::null(span));
        }
        (kind, _) => kind.at(callee.span),
    };
    callee.called(values.into_iter().map(Expr::positional).collect(), false, span)
}

/// `result`, in which each `Err` that it can end with is thrown.
pub(super) fn throwing(mut result: Expr) -> Expr {
    throw_errors(&mut result);
    result
}

fn throw_errors(result: &mut Expr) {
    match &mut result.kind {
        Kind::Block(statements) => statements.last_mut().into_iter().for_each(throw_errors),
        Kind::If(parts) => parts[1..].iter_mut().for_each(throw_errors),
        Kind::Call(call) if call.callee.last_name().is_some_and(|name| name == "Err") => {
            if let Some(error) = call.arguments.pop() {
                result.kind = Kind::Throw(Box::new(error.value));
            }
        }
        _ => {}
    }
}
