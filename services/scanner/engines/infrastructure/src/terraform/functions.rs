//! The functions that addresses, ports and policies commonly pass through.

use std::collections::HashSet;
use std::sync::Arc;

use hcl_edit::expr::FuncCall;
use smith_finding::RepoPath;

use super::expressions::{Binding, Scope, are_equal, elements, index, text_or_document};
use crate::node::{Field, Node, UNKNOWN_PART, Value};
use crate::place::{File, Place};
use crate::reader::MAX_HCL_BYTES;
use crate::yaml;

impl Scope<'_> {
    /// `None` if the result is not known.
    pub(super) fn call(self, call: &FuncCall, place: &Place) -> Option<Node> {
        let mut arguments: Vec<_> =
            call.args.iter().map(|argument| self.evaluate(argument)).collect();
        if call.args.expand_final() {
            let last = arguments.pop()?;
            arguments.extend(last.items().iter().cloned());
        }
        let name = call.name.name.as_str();
        // Most functions go through their arguments once. `join` repeats its first for each item.
        let work = match (name, &*arguments) {
            ("join", [separator, list]) => separator.weight.saturating_mul(list.weight),
            ("split", [_, text]) => text.as_text()?.len(),
            ("flatten", [list]) => list.weight,
            _ => arguments
                .iter()
                .map(|argument| argument.children().size_hint().0.max(argument.weight / 16))
                .sum(),
        };
        if !self.spend(work) {
            return None;
        }
        match (name, &*arguments) {
            ("file", [path]) => {
                let file = self.open(path)?;
                Some(document(&file).unwrap_or_else(|| Node::text(&file.text, &file.whole())))
            }
            ("templatefile", [path, variables]) => {
                let file = self.open(path)?;
                let text = Scope::new(self.instance, &file).render_file(variables.fields())?;
                Some(text_or_document(&text, &file.whole(), Some(0)))
            }
            _ => apply(name, &arguments, place),
        }
    }

    fn open(self, path: &Node) -> Option<Arc<File>> {
        let run = self.instance.run;
        let path = match path.as_known_text()? {
            from_top if from_top.starts_with('/') => format!(".{from_top}"),
            relative => format!("./{}/{relative}", run.root_folder),
        };
        let path = RepoPath::new(&path).ok()?;
        let text = run.reader.files.text(&path).filter(|text| self.spend(text.len() / 16))?;
        (text.len() <= MAX_HCL_BYTES).then(|| File::new(path, text))
    }

    /// The scope's file as a template, with these `variables`.
    fn render_file(self, variables: &[Field]) -> Option<String> {
        /// Each takes a frame of the stack.
        const MAX_VARIABLES: usize = 100;
        match variables {
            [] => Some(self.render(&hcl_edit::parser::parse_template(&self.file.text).ok()?)),
            _ if variables.len() > MAX_VARIABLES => None,
            [first, rest @ ..] => {
                self.with(&Binding::new(self, &first.key, first.node.clone())).render_file(rest)
            }
        }
    }
}

/// The content of a JSON or YAML file, which is all that decoding it would give.
fn document(file: &Arc<File>) -> Option<Node> {
    if !super::is_json(&file.text) && !matches!(file.path.extension(), Some("yaml" | "yml")) {
        return None;
    }
    yaml::parse(file).ok()?.pop()
}

fn apply(name: &str, arguments: &[Node], place: &Place) -> Option<Node> {
    Some(match (name, arguments) {
        // Rules read a document by its structure, whether it is encoded or not.
        (
            "jsonencode" | "jsondecode" | "yamlencode" | "yamldecode" | "tolist" | "toset"
            | "tomap" | "tostring" | "tonumber" | "tobool" | "sensitive" | "nonsensitive"
            | "distinct" | "sort" | "trimspace" | "chomp",
            [only],
        ) => only.clone(),
        ("try", _) => {
            arguments.iter().find(|argument| !argument.is_null()).or(arguments.last())?.clone()
        }
        ("coalesce", _) => arguments.iter().find(|argument| !is_empty(argument))?.clone(),
        ("coalescelist", _) => {
            arguments.iter().find(|argument| !argument.items().is_empty())?.clone()
        }
        ("list", _) => Node::list(arguments.iter().cloned(), place),
        ("concat" | "setunion", _) => Node::list(arguments.iter().flat_map(spliced), place),
        ("merge", _)
            if arguments.iter().any(|argument| !argument.fields().is_empty())
                || !arguments.iter().any(Node::is_unknown) =>
        {
            let mut taken = HashSet::new();
            let latest_first = arguments.iter().rev().flat_map(Node::fields);
            Node::map(latest_first.filter(|field| taken.insert(&field.key)).cloned(), place)
        }
        ("lookup", [map, key, default @ ..]) => {
            let found = index(map, key.as_known_text(), place);
            default.first().filter(|_| found.is_null()).cloned().unwrap_or(found)
        }
        ("format", [format, values @ ..]) => {
            Node::text(&formatted(format.as_text()?, values), place)
        }
        _ if arguments.iter().any(Node::is_unknown) => return None,
        ("can", [only]) => Node::truth(Some(!only.is_null()), place),
        ("compact", [list]) => {
            Node::list(list.items().iter().filter(|item| !is_empty(item)).cloned(), place)
        }
        ("flatten", [list]) => Node::list(flattened(list), place),
        ("one", [list]) => index(list, Some("0"), place),
        ("element", [list, position]) => {
            let position =
                position.as_text()?.parse::<usize>().ok()?.checked_rem(list.items().len())?;
            list.items()[position].clone()
        }
        ("length", [only]) => {
            let length = only.as_text().map_or_else(|| only.children().count(), str::len);
            Node::text(&length.to_string(), place)
        }
        ("contains", [list, wanted]) => {
            let answers: Vec<_> = list.items().iter().map(|item| are_equal(item, wanted)).collect();
            let is_there = answers.contains(&Some(true));
            Node::truth((is_there || !answers.contains(&None)).then_some(is_there), place)
        }
        ("keys", [map]) => Node::list(elements(map).into_iter().map(|(key, _)| key), place),
        ("values", [map]) => Node::list(map.children().cloned(), place),
        ("split", [separator, text]) => {
            let parts = text.as_text()?.split(separator.as_text()?);
            Node::list(parts.map(|part| Node::text(part, &text.place)), place)
        }
        ("join", [separator, list]) => match list.items() {
            [only] => only.clone(),
            items => {
                let parts: Vec<_> =
                    items.iter().map(|item| item.as_text().unwrap_or(UNKNOWN_PART)).collect();
                Node::text(&parts.join(separator.as_text()?), place)
            }
        },
        ("lower", [text]) => Node::text(&text.as_text()?.to_lowercase(), &text.place),
        ("upper", [text]) => Node::text(&text.as_text()?.to_uppercase(), &text.place),
        _ => return None,
    })
}

/// The items that `list` adds to another. Those of a list that a condition chooses stay in doubt.
fn spliced(list: &Node) -> Vec<Node> {
    match &list.value {
        Value::Either(choices) => {
            choices.iter().flat_map(spliced).map(|item| Node::either([item], &list.place)).collect()
        }
        _ => list.items().to_vec(),
    }
}

fn flattened(node: &Node) -> Vec<Node> {
    match &node.value {
        Value::List(items) => items.iter().flat_map(flattened).collect(),
        _ => spliced(node),
    }
}

fn formatted(format: &str, values: &[Node]) -> String {
    let mut parts = format.split('%');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for (position, part) in parts.enumerate() {
        let rest = part.strip_prefix(['s', 'd', 'v']);
        text += rest.and(values.get(position)).and_then(Node::as_text).unwrap_or(UNKNOWN_PART);
        text += rest.unwrap_or_default();
    }
    text
}

fn is_empty(node: &Node) -> bool {
    node.is_null() || node.as_text() == Some("")
}
