//! Branches, loops, pattern matching and exceptions.

use tree_sitter::Node;

use super::expressions::Lowerer;
use super::{is_constant, name};
use crate::ir::{Catch, Expr, Kind, Literal, Name, Operator, Span, Try};
use crate::syntax::lowering::MAX_DEPTH;
use crate::syntax::node::NodeExt;

/// A variable that the source cannot name. It is read before a nested use can assign it again.
const SUBJECT: &str = "case …";

impl<'s> Lowerer<'s> {
    /// `None` if `node` is none of these.
    pub(super) fn control(&mut self, node: Node<'s>, span: Span) -> Option<Kind> {
        let kind = node.kind();
        Some(match kind {
            "if" | "elsif" | "conditional" | "unless" => {
                let condition = self.condition(node, kind == "unless");
                let arms = [self.field(node, "consequence"), self.field(node, "alternative")];
                choice(condition, arms)
            }
            "if_modifier" | "unless_modifier" => {
                let body = self.field(node, "body");
                let condition = self.condition(node, kind == "unless_modifier");
                choice(condition, [body, nil(span)])
            }
            "while" | "while_modifier" | "until" | "until_modifier" => {
                let condition = self.condition(node, kind.starts_with("until"));
                Kind::Loop(Box::new([condition, self.loop_body(node)]))
            }
            "for" => {
                let items = self.lower(node.field("value").first()?);
                let element = Kind::Element(Box::new(items)).at(span);
                let next = Kind::assign(self.target(node.field("pattern")?), element).at(span);
                let round = Kind::Block(vec![next, self.loop_body(node)]).at(span);
                Kind::Loop(Box::new([Kind::UNKNOWN.at(span), round]))
            }
            "case" | "case_match" => self.case(node, span),
            "match_pattern" | "test_pattern" => {
                let subject = Name::new_static(SUBJECT);
                let keep = Kind::assign(name(subject.clone(), span), self.field(node, "value"));
                Kind::Block(vec![keep.at(span), self.pattern(node.field("pattern")?, &subject)])
            }
            "body_statement" | "begin" => self.attempt(node, span),
            "rescue_modifier" => {
                let body = self.field(node, "body");
                let handler = self.field(node, "handler");
                let catches = vec![Catch { variable: None, caught_type: None, body: handler }];
                Kind::Try(Box::new(Try { body, catches, finally: nil(span) }))
            }
            "break" if self.scope.is_in_loop => Kind::Break,
            "next" | "redo" if self.scope.is_in_loop => Kind::Continue,
            "return" | "break" | "next" => {
                let mut value = match node.first().parts()[..] {
                    [] => nil(span),
                    [value] => self.lower(value),
                    _ => self.list(node.first().parts(), span).at(span),
                };
                // In a block, each of these ends the block's function, and `return` its method too.
                let is_in_block = self.scope.method.is_some_and(|method| method != self.function);
                if is_in_block && node.kind() == "return" {
                    self.scope.returns_from_block = true;
                    value = super::tail::keep_for_method(value, span);
                }
                Kind::Return(Box::new(value))
            }
            "retry" => Kind::Throw(Box::new(nil(span))),
            _ => return None,
        })
    }

    fn condition(&mut self, node: Node<'s>, is_negated: bool) -> Expr {
        let condition = self.field(node, "condition");
        if is_negated { negated(condition) } else { condition }
    }

    fn loop_body(&mut self, node: Node<'s>) -> Expr {
        let was_in_loop = std::mem::replace(&mut self.scope.is_in_loop, true);
        let body = self.field(node, "body");
        self.scope.is_in_loop = was_in_loop;
        body
    }

    /// A `when` does more than compare, so a `case` is lowered to a chain of branches.
    fn case(&mut self, node: Node<'s>, span: Span) -> Kind {
        let (mut statements, mut subject) = (Vec::new(), None);
        if let Some(value) = node.field("value") {
            let variable = Name::new_static(SUBJECT);
            statements.push(Kind::assign(name(variable.clone(), span), self.lower(value)).at(span));
            subject = Some(variable);
        }
        let (mut arms, mut otherwise) = (Vec::new(), nil(span));
        for clause in node.parts() {
            let test = match (clause.kind(), &subject) {
                ("when", _) => self.when_test(clause, subject.as_deref()),
                ("in_clause", Some(subject)) => self.in_test(clause, subject),
                ("else", _) => {
                    otherwise = self.lower(clause);
                    continue;
                }
                _ => continue,
            };
            arms.push((test, self.field(clause, "body")));
        }
        if arms.len() > MAX_DEPTH {
            return self.refuse_depth();
        }
        let chain = arms
            .into_iter()
            .rfold(otherwise, |otherwise, (test, body)| choice(test, [body, otherwise]).at(span));
        statements.push(chain);
        Kind::Block(statements)
    }

    fn when_test(&mut self, clause: Node<'s>, subject: Option<&str>) -> Expr {
        let span = self.span(clause.first().unwrap_or(clause));
        let mut tests = Vec::new();
        for label in clause.fields("pattern").into_iter().filter_map(NodeExt::first) {
            let spread = label.first().filter(|_| label.kind() == "splat_argument");
            let value = self.lower(spread.unwrap_or(label));
            tests.push(match subject.map(|subject| name(subject, span)) {
                None => value,
                Some(subject) if spread.is_some() || label.kind() == "range" => {
                    Kind::method_call(value, "include?", vec![subject]).at(span)
                }
                Some(subject) => case_test(value, subject).at(span),
            });
        }
        any_of(tests, span)
    }

    fn in_test(&mut self, clause: Node<'s>, subject: &str) -> Expr {
        let span = self.span(clause);
        let Some(pattern) = clause.field("pattern") else { return Kind::UNKNOWN.at(span) };
        let test = self.pattern(pattern, subject);
        let Some(guard) = clause.field("guard") else { return test };
        let condition = self.condition(guard, guard.kind() == "unless_guard");
        Kind::Binary(Operator::And, Box::new([test, condition])).at(span)
    }

    /// Whether `subject` fits a pattern. Each variable in the pattern may get any part of it.
    fn pattern(&mut self, pattern: Node<'s>, subject: &str) -> Expr {
        let span = self.span(pattern);
        let is_value = |node: &Node| matches!(node.kind(), "string" | "simple_symbol" | "regex");
        let choices =
            if pattern.kind() == "alternative_pattern" { pattern.parts() } else { vec![pattern] };
        if choices.iter().all(is_value) {
            let labels = self.all(choices).into_iter();
            let tests = labels.map(|label| case_test(label, name(subject, span)).at(span));
            return any_of(tests.collect(), span);
        }
        let (mut statements, mut pending) = (Vec::new(), vec![pattern]);
        while let Some(node) = pending.pop() {
            let variable = match node.kind() {
                "identifier" => self.text(node),
                "keyword_pattern" if node.field("value").is_none() => self.text(node.field("key")),
                "variable_reference_pattern" | "expression_reference_pattern" => continue,
                _ => {
                    pending.extend(node.parts());
                    continue;
                }
            };
            self.scope.declare(&variable.into());
            let part = Kind::Mix(vec![name(subject, span)]).at(span);
            statements.push(Kind::assign(name(variable, span), part).at(span));
        }
        statements.push(Kind::UNKNOWN.at(span));
        Kind::Block(statements).at(span)
    }

    /// A body, with any `rescue`, `else` and `ensure` clauses that follow its statements.
    fn attempt(&mut self, node: Node<'s>, span: Span) -> Kind {
        let (mut statements, mut catches, mut finally) = (Vec::new(), Vec::new(), None);
        for part in node.parts() {
            match part.kind() {
                "rescue" => catches.push(self.rescue(part)),
                "ensure" => finally = Some(self.lower(part)),
                _ => statements.push(self.lower(part)),
            }
        }
        let body = Kind::Block(statements);
        if catches.is_empty() && finally.is_none() {
            return body;
        }
        let finally = finally.unwrap_or_else(|| nil(span));
        Kind::Try(Box::new(Try { body: body.at(span), catches, finally }))
    }

    fn rescue(&mut self, clause: Node<'s>) -> Catch {
        let variable = clause.field("variable").first().map(|variable| self.target(variable));
        let caught = self.text(clause.field("exceptions").first()).replace("::", ".");
        Catch {
            variable: variable.as_ref().and_then(Expr::last_name).cloned(),
            // A bare `rescue` takes the same as this.
            caught_type: (!matches!(&*caught, "" | "StandardError")).then(|| caught.into()),
            body: self.field(clause, "body"),
        }
    }
}

/// `label === subject`, which matches an expression, tests for a class, or else compares.
pub(super) fn case_test(label: Expr, subject: Expr) -> Kind {
    match &label.kind {
        Kind::Literal(Literal::Regex(_)) => Kind::method_call(subject, "match?", vec![label]),
        Kind::Literal(_) => Kind::Binary(Operator::Equal, Box::new([subject, label])),
        Kind::Name(path) if is_constant(path) && names_class(path) => {
            Kind::method_call(subject, "is_a?", vec![label])
        }
        _ => Kind::method_call(subject, "fits_case", vec![label]),
    }
}

fn names_class(path: &str) -> bool {
    path.rsplit("::").next().is_some_and(|last| last.contains(char::is_lowercase))
}

/// Joins `tests` with `or`, as a balanced tree, so that a long list nests no deeper than a short.
fn any_of(mut tests: Vec<Expr>, span: Span) -> Expr {
    if tests.len() <= 1 {
        return tests.pop().unwrap_or_else(|| Kind::UNKNOWN.at(span));
    }
    let later = tests.split_off(tests.len() / 2);
    Kind::Binary(Operator::Or, Box::new([any_of(tests, span), any_of(later, span)])).at(span)
}

fn choice(condition: Expr, [then, otherwise]: [Expr; 2]) -> Kind {
    Kind::If(Box::new([condition, then, otherwise]))
}

fn negated(condition: Expr) -> Expr {
    let span = condition.span;
    Kind::Not(Box::new(condition)).at(span)
}

pub(super) fn nil(span: Span) -> Expr {
    Kind::Literal(Literal::Null).at(span)
}
