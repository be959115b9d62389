//! CloudFormation templates, with their parameters' defaults, and AWS policies in files of their own.

use std::collections::HashMap;

use crate::node::{MAX_DEPTH, Node, UNKNOWN_PART};
use crate::reader::ReadContext;
use crate::rules::CATALOG;
use crate::subject::{SeverityCap, Subject};

pub(crate) fn read(reader: &ReadContext<'_>, document: &Node) {
    // The Serverless Framework keeps a template under `resources`, and a role under `provider`.
    if let Some(provider) = document.get("provider") {
        reader.judge(Subject::new("serverless provider", "provider", provider.clone()));
    }
    let root = document.get("resources").unwrap_or(document);
    if root.get("Resources").is_none() {
        return reader.judge(Subject::unnamed("policy file", document.clone()));
    }

    let template = Template {
        reader,
        root,
        parameters: by_name(root, "Parameters"),
        conditions: by_name(root, "Conditions"),
    };
    for resource in root.fields_at("Resources") {
        let Some(kind) = resource.node.text_at("Type").filter(|kind| CATALOG.knows(kind)) else {
            continue;
        };
        let Some(properties) = resource.node.get("Properties") else { continue };
        let node = Node { place: resource.place.clone(), ..template.resolve(properties, 0) };
        let mut subject = Subject::new(kind, &*resource.key, node);
        let condition = resource.node.text_at("Condition");
        if condition.and_then(|name| template.condition(name, 0)) == Some(false) {
            subject.caps.push(SeverityCap::SWITCHED_OFF);
        }
        reader.judge(subject);
    }
}

struct Template<'a> {
    reader: &'a ReadContext<'a>,
    root: &'a Node,
    parameters: HashMap<&'a str, &'a Node>,
    conditions: HashMap<&'a str, &'a Node>,
}

/// The entries of a top-level `section` of a template.
fn by_name<'a>(root: &'a Node, section: &str) -> HashMap<&'a str, &'a Node> {
    root.fields_at(section).iter().map(|field| (&*field.key, &field.node)).collect()
}

/// The name and argument of an intrinsic function, in its long or its short form.
fn as_call(node: &Node) -> Option<(&str, &Node)> {
    let [only] = node.fields() else { return None };
    let is_bare =
        &*only.key == "Ref" || (&*only.key == "Condition" && only.node.as_text().is_some());
    let name = only.key.strip_prefix("Fn::").or(only.key.strip_prefix('!'));
    Some((name.or(is_bare.then_some(&*only.key))?, &only.node))
}

impl Template<'_> {
    /// `node` with its intrinsic functions worked out.
    fn resolve(&self, node: &Node, depth: usize) -> Node {
        if depth > MAX_DEPTH {
            self.reader.note_limit_reached();
        }
        if depth > MAX_DEPTH || !self.reader.spend(1) {
            return Node::unknown(&node.place);
        }
        let Some((function, argument)) = as_call(node) else {
            return node.with_children(|child| self.resolve(child, depth + 1));
        };
        let result = self.call(function, &self.resolve(argument, depth + 1), depth + 1);
        result
            .filter(|result| self.reader.spend(result.weight))
            .unwrap_or(Node::unknown(&node.place))
    }

    fn call(&self, function: &str, argument: &Node, depth: usize) -> Option<Node> {
        let place = &argument.place;
        Some(match (function, argument.items()) {
            ("Ref", [name]) if name.as_text() == Some("AWS::NoValue") => Node::null(place),
            ("Ref", [name]) => self.parameter(name.as_text()?)?,
            ("Condition", [name]) => Node::truth(self.condition(name.as_text()?, depth), place),
            ("If", [name, yes, no]) => match self.condition(name.as_text()?, depth) {
                Some(true) => yes.clone(),
                Some(false) => no.clone(),
                None => Node::either([yes.clone(), no.clone()], place),
            },
            ("Equals", [one, other]) => {
                Node::truth(Some(one.as_known_text()? == other.as_known_text()?), place)
            }
            ("Not", [operand]) => Node::truth(Some(!operand.as_bool()?), place),
            ("And" | "Or", operands) => {
                // One true operand decides an `Or`, and one false operand an `And`, whatever the rest are.
                let decisive = function == "Or";
                let is_decided = operands.iter().any(|operand| operand.as_bool() == Some(decisive));
                let is_known = operands.iter().all(|operand| operand.as_bool().is_some());
                Node::truth(
                    if is_decided { Some(decisive) } else { is_known.then_some(!decisive) },
                    place,
                )
            }
            ("FindInMap", [map, first, second, ..]) => {
                let map = self.root.get("Mappings")?.get(map.as_text()?)?;
                map.get(first.as_text()?)?.get(second.as_text()?)?.clone()
            }
            ("Select", [index, list]) => {
                list.items().get(index.as_text()?.parse::<usize>().ok()?)?.clone()
            }
            ("Split", [separator, text]) => split(text, separator.as_text()?)?,
            ("Join", [separator, list]) => {
                let parts: Vec<_> = list
                    .items()
                    .iter()
                    .map(|part| part.as_text().unwrap_or(UNKNOWN_PART))
                    .collect();
                if !self.reader.spend(separator.weight.saturating_mul(parts.len())) {
                    return None;
                }
                Node::text(&parts.join(separator.as_text()?), place)
            }
            ("Sub", [text, variables @ ..]) => {
                Node::text(&self.substitute(text.as_text()?, variables.first())?, place)
            }
            _ => return None,
        })
    }

    fn parameter(&self, name: &str) -> Option<Node> {
        let parameter = self.parameters.get(name)?;
        let default = parameter.get("Default")?;
        match parameter.text_at("Type").unwrap_or_default() {
            // The default is the name under which the value is stored.
            kind if kind.starts_with("AWS::SSM::") => None,
            kind if kind.contains("List") => split(default, ","),
            _ => Some(default.clone()),
        }
    }

    fn condition(&self, name: &str, depth: usize) -> Option<bool> {
        self.resolve(self.conditions.get(name)?, depth + 1).as_bool()
    }

    fn substitute(&self, mut rest: &str, variables: Option<&Node>) -> Option<String> {
        let mut text = String::new();
        while let Some((before, after)) = rest.split_once("${")
            && let Some((name, after)) = after.split_once('}')
        {
            let value = variables
                .and_then(|variables| variables.get(name).cloned())
                .or_else(|| self.parameter(name));
            if !self.reader.spend(value.as_ref().map_or(1, |value| value.weight)) {
                return None;
            }
            text += before;
            text += value.as_ref().and_then(Node::as_text).unwrap_or(UNKNOWN_PART);
            rest = after;
        }
        Some(text + rest)
    }
}

fn split(text: &Node, separator: &str) -> Option<Node> {
    let parts = text.as_text()?.split(separator).map(|part| Node::text(part.trim(), &text.place));
    Some(Node::list(parts, &text.place))
}
