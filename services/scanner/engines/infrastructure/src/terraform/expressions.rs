//! Expressions. What cannot be worked out from the files is unknown, and never an error.

use std::sync::Arc;

use hcl_edit::Span;
use hcl_edit::expr::{
    BinaryOp, BinaryOperator, Expression, ForExpr, Object, ObjectKey, Traversal, TraversalOperator,
    UnaryOperator,
};
use hcl_edit::template::{Element, Template};

use super::instance::Instance;
use super::is_json;
use crate::node::{Field, MAX_DEPTH, Node, UNKNOWN_PART, Value};
use crate::place::{File, Place};
use crate::yaml;

/// How many expressions may wait for each other, through locals, variables and outputs.
const MAX_EVALUATION_DEPTH: usize = 500;
/// A larger value has been made by doubling another, over and over.
const MAX_VALUE_NODES: usize = 200_000;

/// Where an expression is evaluated.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub(super) instance: &'a Instance<'a>,
    pub(super) file: &'a Arc<File>,
    innermost: Option<&'a Binding<'a>>,
}

/// A name that a loop gives, such as `each`.
pub(super) struct Binding<'a> {
    name: &'a str,
    value: Node,
    outer: Option<&'a Binding<'a>>,
}

impl<'a> Binding<'a> {
    pub(super) fn new(scope: Scope<'a>, name: &'a str, value: Node) -> Self {
        Self { name, value, outer: scope.innermost }
    }
}

/// The keys and values that a loop over `collection` sees. An unknown one gives one unknown pair.
pub(super) fn elements(collection: &Node) -> Vec<(Node, Node)> {
    let place = &collection.place;
    match &collection.value {
        Value::Null => Vec::new(),
        Value::List(items) => {
            let indexed = items.iter().enumerate();
            indexed
                .map(|(index, item)| (Node::text(&index.to_string(), place), item.clone()))
                .collect()
        }
        Value::Map(fields) => fields
            .iter()
            .map(|field| (Node::text(&field.key, &field.place), field.node.clone()))
            .collect(),
        Value::Either(choices) => choices.iter().flat_map(elements).collect(),
        Value::Unknown | Value::Text(_) => vec![(Node::unknown(place), Node::unknown(place))],
    }
}

/// `collection[key]`. What is not there is null, which `try` and `lookup` pass over.
pub(super) fn index(collection: &Node, key: Option<&str>, place: &Place) -> Node {
    let found = match (&collection.value, key) {
        (Value::Null, _) => None,
        (Value::Map(_), Some(key)) => collection.get(key),
        (Value::List(items), Some(key)) => {
            key.parse().ok().and_then(|position: usize| items.get(position))
        }
        (Value::Either(choices), _) => {
            return Node::either(choices.iter().map(|choice| index(choice, key, place)), place);
        }
        // Such as settings by environment, where the environment is chosen at deployment.
        (Value::Map(_) | Value::List(_), None) => {
            return Node::either(collection.children().cloned(), place);
        }
        (Value::Unknown | Value::Text(_), _) => return Node::unknown(place),
    };
    found.cloned().unwrap_or_else(|| Node::null(place))
}

impl<'a> Scope<'a> {
    pub(super) fn new(instance: &'a Instance<'a>, file: &'a Arc<File>) -> Self {
        Self { instance, file, innermost: None }
    }

    pub(super) fn with(self, binding: &'a Binding<'a>) -> Self {
        Self { innermost: Some(binding), ..self }
    }

    pub(super) fn place(self, syntax: &impl Span) -> Place {
        self.file.place(syntax.span().unwrap_or_default())
    }

    pub(super) fn spend(self, work: usize) -> bool {
        self.instance.run.reader.spend(work)
    }

    pub(super) fn evaluate(self, expression: &Expression) -> Node {
        let run = self.instance.run;
        let place = self.place(expression);
        if run.depth.get() < MAX_EVALUATION_DEPTH && self.spend(1) {
            run.depth.set(run.depth.get() + 1);
            let value = self.compute(expression, &place);
            run.depth.set(run.depth.get() - 1);
            if value.weight <= MAX_VALUE_NODES && value.depth <= MAX_DEPTH {
                return value;
            }
        }
        run.reader.note_limit_reached();
        Node::unknown(&place)
    }

    fn compute(self, expression: &Expression, place: &Place) -> Node {
        match expression {
            Expression::Null(_) => Node::null(place),
            Expression::Bool(truth) => Node::truth(Some(*truth.value()), place),
            Expression::Number(number) => Node::text(&number.value().to_string(), place),
            Expression::String(text) => text_or_document(text, place, None),
            Expression::Array(items) => {
                Node::list(items.iter().map(|item| self.evaluate(item)), place)
            }
            Expression::Object(object) => self.object(object, place),
            Expression::StringTemplate(template) => match template.as_single_element() {
                Some(Element::Interpolation(only)) => self.evaluate(&only.expr),
                _ => text_or_document(&self.render(template), place, None),
            },
            Expression::HeredocTemplate(heredoc) => {
                text_or_document(&self.render(&heredoc.template), place, Some(place.line() + 1))
            }
            Expression::Parenthesis(parenthesis) => self.evaluate(parenthesis.inner()),
            Expression::Variable(name) => self.bound(name).unwrap_or_else(|| Node::unknown(place)),
            Expression::Conditional(choice) => match self.evaluate(&choice.cond_expr).as_bool() {
                Some(true) => self.evaluate(&choice.true_expr),
                Some(false) => self.evaluate(&choice.false_expr),
                None => Node::either(
                    [&choice.true_expr, &choice.false_expr].map(|branch| self.evaluate(branch)),
                    place,
                ),
            },
            Expression::FuncCall(call) => {
                self.call(call, place).unwrap_or_else(|| Node::unknown(place))
            }
            Expression::Traversal(traversal) => self.traverse(traversal, place),
            Expression::UnaryOp(operation) => {
                let operand = self.evaluate(&operation.expr).as_bool();
                let is_not = *operation.operator.value() == UnaryOperator::Not;
                Node::truth(operand.filter(|_| is_not).map(|truth| !truth), place)
            }
            Expression::BinaryOp(operation) => {
                self.operate(operation, place).unwrap_or_else(|| Node::unknown(place))
            }
            Expression::ForExpr(for_expression) => self.evaluate_for(for_expression, place),
        }
    }

    fn bound(self, name: &str) -> Option<Node> {
        let mut bindings = std::iter::successors(self.innermost, |binding| binding.outer);
        bindings.find(|binding| binding.name == name).map(|binding| binding.value.clone())
    }

    fn object(self, object: &Object, place: &Place) -> Node {
        let fields = object.iter().map(|(key, value)| {
            let name = match key {
                ObjectKey::Ident(name) => Node::text(name, place),
                ObjectKey::Expression(name) => self.evaluate(name),
            };
            let place = self.place(key).through(&self.place(value.expr()));
            Field::new(name.as_text().unwrap_or(UNKNOWN_PART), &place, self.evaluate(value.expr()))
        });
        Node::map(fields, place)
    }

    pub(super) fn render(self, template: &Template) -> String {
        let mut text = String::new();
        for element in template.iter() {
            match element {
                Element::Literal(literal) if self.spend(literal.len() / 16) => text += literal,
                Element::Interpolation(interpolation) => {
                    let value = self.evaluate(&interpolation.expr);
                    text += value
                        .as_text()
                        .filter(|_| self.spend(value.weight))
                        .unwrap_or(UNKNOWN_PART);
                }
                _ => text += UNKNOWN_PART,
            }
        }
        text
    }

    fn traverse(self, traversal: &Traversal, place: &Place) -> Node {
        let (mut value, taken) =
            self.start_of(traversal).unwrap_or_else(|| (self.evaluate(&traversal.expr), 0));
        let mut is_splat = false;
        for operator in &traversal.operators[taken..] {
            let key = match operator.value() {
                TraversalOperator::GetAttr(name) => Node::text(name, place),
                TraversalOperator::Index(key) => self.evaluate(key),
                TraversalOperator::LegacyIndex(position) => {
                    Node::text(&position.value().to_string(), place)
                }
                TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => {
                    is_splat = !value.is_unknown();
                    if is_splat {
                        value = Node::list(value.items().iter().cloned(), place);
                    }
                    continue;
                }
            };
            let key = key.as_known_text();
            if !self.spend(value.children().size_hint().0 / 16) {
                return Node::unknown(place);
            }
            value = if is_splat {
                value.with_children(|item| index(item, key, place))
            } else {
                index(&value, key, place)
            };
        }
        value
    }

    /// The value of a start such as `var.name`, and how many operators that takes.
    fn start_of(self, traversal: &Traversal) -> Option<(Node, usize)> {
        let root = traversal.expr.as_variable()?.as_str();
        if self.bound(root).is_some() {
            return None;
        }
        let taken = if root == "data" { 2 } else { 1 };
        let mut address = root.to_owned();
        for operator in traversal.operators.get(..taken)? {
            let TraversalOperator::GetAttr(name) = operator.value() else { return None };
            address = format!("{address}.{}", name.as_str());
        }
        // A leading `/` marks a path as starting at the top of the tree.
        let folder = match &*address {
            "path.module" => &self.instance.module.folder,
            "path.root" | "path.cwd" => self.instance.run.root_folder,
            _ => return Some((self.instance.value_of(&address)?, taken)),
        };
        Some((Node::text(&format!("/{folder}"), &self.place(traversal)), taken))
    }

    fn operate(self, operation: &BinaryOp, place: &Place) -> Option<Node> {
        let left = self.evaluate(&operation.lhs_expr);
        let right = self.evaluate(&operation.rhs_expr);
        let (left_truth, right_truth) = (left.as_bool(), right.as_bool());
        let truth = match *operation.operator.value() {
            BinaryOperator::Eq => are_equal(&left, &right)?,
            BinaryOperator::NotEq => !are_equal(&left, &right)?,
            // One known side can decide, whatever the other is.
            BinaryOperator::And if left_truth == Some(false) || right_truth == Some(false) => false,
            BinaryOperator::Or if left_truth == Some(true) || right_truth == Some(true) => true,
            BinaryOperator::And | BinaryOperator::Or => left_truth.and(right_truth)?,
            operator => return calculate(operator, as_number(&left)?, as_number(&right)?, place),
        };
        Some(Node::truth(Some(truth), place))
    }

    /// A `for` expression.
    fn evaluate_for(self, for_expression: &ForExpr, place: &Place) -> Node {
        let intro = &for_expression.intro;
        let collection = self.evaluate(&intro.collection_expr);
        let mut fields = Vec::new();
        for (key, value) in elements(&collection).into_iter().take_while(|_| self.spend(1)) {
            let key =
                Binding::new(self, intro.key_var.as_ref().map_or("", |name| name.as_str()), key);
            let value = Binding::new(self.with(&key), &intro.value_var, value);
            let scope = self.with(&value);
            let is_kept = for_expression
                .cond
                .as_ref()
                .map_or(Some(true), |condition| scope.evaluate(&condition.expr).as_bool());
            if is_kept == Some(false) {
                continue;
            }
            let name = for_expression.key_expr.as_ref().map(|key| scope.evaluate(key));
            let node = scope.evaluate(&for_expression.value_expr);
            let node = if is_kept.is_none() { Node::either([node], place) } else { node };
            fields.push(Field::new(
                name.as_ref().and_then(Node::as_text).unwrap_or(UNKNOWN_PART),
                place,
                node,
            ));
        }
        let result = match for_expression.key_expr {
            Some(_) => Node::map(fields, place),
            None => Node::list(fields.into_iter().map(|field| field.node), place),
        };
        if collection.is_unknown() { Node::either([result], place) } else { result }
    }
}

fn as_number(node: &Node) -> Option<f64> {
    node.as_text()?.parse().ok()
}

fn calculate(operator: BinaryOperator, left: f64, right: f64, place: &Place) -> Option<Node> {
    let result = match operator {
        BinaryOperator::Less => (left < right).to_string(),
        BinaryOperator::LessEq => (left <= right).to_string(),
        BinaryOperator::Greater => (left > right).to_string(),
        BinaryOperator::GreaterEq => (left >= right).to_string(),
        BinaryOperator::Plus => (left + right).to_string(),
        BinaryOperator::Minus => (left - right).to_string(),
        BinaryOperator::Mul => (left * right).to_string(),
        _ => return None,
    };
    Some(Node::text(&result, place))
}

/// `None` if that cannot be told.
pub(super) fn are_equal(left: &Node, right: &Node) -> Option<bool> {
    if left.is_unknown() || right.is_unknown() {
        return None;
    }
    if left.is_null() || right.is_null() {
        return Some(left.is_null() == right.is_null());
    }
    Some(left.as_known_text()? == right.as_known_text()?)
}

/// A string, or the JSON that it holds. If its lines are those of the file from `first_line` on, as
/// a heredoc's are, each value is placed on its own line.
pub(super) fn text_or_document(text: &str, place: &Place, first_line: Option<usize>) -> Node {
    if !is_json(text) {
        return Node::text(text, place);
    }
    let rendered = File::new(place.file.path.clone(), text.to_owned());
    let documents = yaml::parse_text(text, &|range| match first_line {
        Some(first) => place.file.line(first + rendered.line_of(range.start)),
        None => place.clone(),
    });
    let document = documents.ok().and_then(|mut documents| documents.pop());
    document.unwrap_or_else(|| Node::text(text, place))
}
