//! Blocks: their attributes, `dynamic`, `count` and `for_each`.

use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{Block, Body, Structure};

use super::expressions::{Binding, Scope, elements};
use crate::node::{Field, Node, UNKNOWN_PART, Value};
use crate::place::Place;
use crate::subject::SeverityCap;

/// Copies made by `count` differ only in their index, so a few stand for any number.
const MAX_COUNT: usize = 64;
/// Terraform's own arguments, and two that are often large and never matter to a rule.
const SKIPPED: [&str; 7] =
    ["count", "for_each", "depends_on", "provider", "providers", "tags", "user_data"];

impl Scope<'_> {
    pub(super) fn attribute(self, block: &Block, key: &str) -> Option<Node> {
        Some(self.evaluate(&block.body.get_attribute(key)?.value))
    }

    pub(super) fn block(self, block: &Block) -> Node {
        self.body(&block.body, &self.place(block))
    }

    pub(super) fn body(self, body: &Body, place: &Place) -> Node {
        let mut fields = Vec::new();
        for structure in body.iter() {
            match structure {
                Structure::Attribute(attribute) if SKIPPED.contains(&attribute.key.as_str()) => {}
                Structure::Attribute(attribute) => {
                    let place = self.place(&attribute.key).through(&self.place(&attribute.value));
                    fields.push(Field::new(
                        attribute.key.as_str(),
                        &place,
                        self.evaluate(&attribute.value),
                    ));
                }
                Structure::Block(block) => match block.ident.as_str() {
                    "lifecycle" | "provisioner" | "connection" => {}
                    "dynamic" => fields.extend(self.dynamic(block).unwrap_or_default()),
                    name => fields.push(Field::new(name, &self.place(block), self.block(block))),
                },
            }
        }
        Node::map(fields, place)
    }

    fn dynamic(self, block: &Block) -> Option<Vec<Field>> {
        let name = block.labels.first()?.as_str();
        let content = block.body.get_blocks("content").next()?;
        let iterator = block
            .body
            .get_attribute("iterator")
            .and_then(|attribute| attribute.value.as_variable());
        let collection = self.attribute(block, "for_each")?;
        let place = self.place(content);
        let mut fields = Vec::new();
        for (key, value) in elements(&collection) {
            if !self.spend(1) {
                break;
            }
            let binding = Binding::new(
                self,
                iterator.map_or(name, |variable| variable.as_str()),
                pair(key, value),
            );
            let node = self.with(&binding).block(content);
            let node = if collection.is_unknown() { Node::either([node], &place) } else { node };
            fields.push(Field::new(name, &place, node));
        }
        Some(fields)
    }

    /// Calls `visit` for each copy that `count` or `for_each` makes of `block`. One that is not
    /// created is still visited once, since a variable on the command line can switch it on.
    pub(super) fn for_each_copy(
        self,
        block: &Block,
        visit: &mut dyn FnMut(Scope<'_>, Option<SeverityCap>),
    ) {
        self.copies(block, &mut |scope, cap| {
            visit(scope, cap);
            Node::null(&scope.place(block))
        });
    }

    /// The same, and returns what a reference to the block gives: a value, a list or a map of them.
    pub(super) fn copies(
        self,
        block: &Block,
        make: &mut dyn FnMut(Scope<'_>, Option<SeverityCap>) -> Node,
    ) -> Node {
        let place = self.place(block);
        if let Some(count) = self.attribute(block, "count") {
            let count = count.as_text().and_then(|text| text.parse::<usize>().ok());
            let cap = (count == Some(0)).then_some(SeverityCap::SWITCHED_OFF);
            let copies = (0..count.unwrap_or(1).clamp(1, MAX_COUNT)).map(|index| {
                let counter = Node::map([Field::text("index", &place, &index.to_string())], &place);
                make(self.with(&Binding::new(self, "count", counter)), cap)
            });
            let copies: Vec<_> = copies.collect();
            return Node::list(copies.into_iter().filter(|_| cap.is_none()), &place);
        }
        let Some(collection) = self.attribute(block, "for_each") else { return make(self, None) };
        let mut copies = Vec::new();
        for (key, value) in elements(&collection) {
            // The keys of a set are its values.
            let key = if matches!(collection.value, Value::List(_)) { value.clone() } else { key };
            let each = Binding::new(self, "each", pair(key.clone(), value));
            if self.spend(1) {
                copies.push(Field::new(
                    key.as_text().unwrap_or(UNKNOWN_PART),
                    &place,
                    make(self.with(&each), None),
                ));
            }
        }
        if copies.is_empty() {
            make(
                self.with(&Binding::new(self, "each", Node::unknown(&place))),
                Some(SeverityCap::SWITCHED_OFF),
            );
        }
        if collection.is_unknown() { Node::unknown(&place) } else { Node::map(copies, &place) }
    }

    /// The value of the variable that `block` declares, if its caller has `given` one or not.
    pub(super) fn variable(self, block: &Block, given: Option<&Node>) -> Node {
        let is_nullable = self.attribute(block, "nullable").and_then(|nullable| nullable.as_bool())
            != Some(false);
        let given = given.filter(|given| is_nullable || !given.is_null()).cloned();
        let value = given.or_else(|| self.attribute(block, "default"));
        let value = value.unwrap_or_else(|| Node::unknown(&self.place(block)));
        match block.body.get_attribute("type") {
            Some(declared) if self.spend(value.weight) => {
                self.with_optional_defaults(&declared.value, value)
            }
            _ => value,
        }
    }

    /// Adds what `optional(type, default)` in the type `declared` gives to attributes that `value` lacks.
    fn with_optional_defaults(self, declared: &Expression, value: Node) -> Node {
        let Some(call) = declared.as_func_call() else { return value };
        let Some(inner) = call.args.get(0) else { return value };
        match (call.name.name.as_str(), inner) {
            ("optional", _) => {
                let default = call.args.get(1).filter(|_| value.is_null());
                self.with_optional_defaults(
                    inner,
                    default.map_or(value, |default| self.evaluate(default)),
                )
            }
            ("list" | "set" | "map", _) => {
                value.with_children(|item| self.with_optional_defaults(inner, item.clone()))
            }
            ("object", Expression::Object(attributes)) if matches!(value.value, Value::Map(_)) => {
                let mut fields = Vec::new();
                for (key, declared) in attributes.iter().take_while(|_| self.spend(1)) {
                    let ObjectKey::Ident(key) = key else { return value };
                    let given = match value.field(key) {
                        Some(field) => field.clone(),
                        None => Field::new(key, &self.place(key), Node::null(&value.place)),
                    };
                    fields
                        .push(given.with(
                            self.with_optional_defaults(declared.expr(), given.node.clone()),
                        ));
                }
                Node::map(fields, &value.place)
            }
            _ => value,
        }
    }
}

/// What `each` and a dynamic block's iterator hold.
fn pair(key: Node, value: Node) -> Node {
    let place = value.place.clone();
    Node::map([Field::new("key", &place, key), Field::new("value", &place, value)], &place)
}
