//! The JSON that the data source `aws_iam_policy_document` gives, so that rules see one spelling.

use crate::node::{Field, Node, UNKNOWN_PART, Value};

/// The data source's attributes, from the `block` that declares it.
pub(super) fn document(block: &Node) -> Node {
    let place = &block.place;
    let mut statements = Vec::new();
    for field in block.fields() {
        match &*field.key {
            "statement" => statements.push(each_choice(&field.node, statement)),
            "source_policy_documents"
            | "override_policy_documents"
            | "source_json"
            | "override_json" => {
                statements.extend(
                    field.node.items().iter().filter_map(|other| other.get("Statement")).cloned(),
                );
            }
            _ => {}
        }
    }
    let json = Node::map([Field::new("Statement", place, Node::list(statements, place))], place);
    Node::map(["json", "minified_json"].map(|key| Field::new(key, place, json.clone())), place)
}

/// A dynamic block over an unknown collection may or may not be there.
fn each_choice(block: &Node, convert: fn(&Node) -> Node) -> Node {
    match &block.value {
        Value::Either(choices) => Node::either(choices.iter().map(convert), &block.place),
        _ => convert(block),
    }
}

fn statement(block: &Node) -> Node {
    let mut fields = Vec::new();
    for field in block.fields() {
        let (key, node) = match &*field.key {
            "effect" => ("Effect", field.node.clone()),
            "actions" => ("Action", field.node.clone()),
            "not_actions" => ("NotAction", field.node.clone()),
            "resources" => ("Resource", field.node.clone()),
            "principals" => ("Principal", each_choice(&field.node, principal)),
            "not_principals" => ("NotPrincipal", each_choice(&field.node, principal)),
            "condition" => ("Condition", each_choice(&field.node, condition)),
            _ => continue,
        };
        fields.push(Field::new(key, &field.place, node));
    }
    Node::map(fields, &block.place)
}

/// A map whose one key is the text of `block`'s attribute `key`, and whose value is another's.
fn keyed(block: &Node, key: &str, value: &str) -> Node {
    let key = block.text_at(key).map_or(UNKNOWN_PART, |key| if key == "*" { "AWS" } else { key });
    let field = block.field(value).map(|field| Field::new(key, &field.place, field.node.clone()));
    Node::map(field, &block.place)
}

fn principal(block: &Node) -> Node {
    keyed(block, "type", "identifiers")
}

fn condition(block: &Node) -> Node {
    let test = block.text_at("test").unwrap_or(UNKNOWN_PART);
    Node::map([Field::new(test, &block.place, keyed(block, "variable", "values"))], &block.place)
}
