//! YAML and JSON, from the parser's events to nodes.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use granit_parser::{Event, Parser, ScalarStyle, Tag};

use crate::node::{Field, MAX_DEPTH, Node};
use crate::place::{File, Place};
use crate::reader::ParseError;

/// Aliases may repeat this many nodes, and one more for each byte of the file.
const FREE_ALIASED_NODES: usize = 100_000;

/// The documents of a file.
pub(crate) fn parse(file: &Arc<File>) -> Result<Vec<Node>, ParseError> {
    parse_text(&file.text, &|range| file.place(range))
}

/// The documents of `text`. `locate` says where some of its bytes are written.
pub(crate) fn parse_text(
    text: &str,
    locate: &dyn Fn(Range<usize>) -> Place,
) -> Result<Vec<Node>, ParseError> {
    let mut documents = Vec::new();
    let mut open: Vec<Collection> = Vec::new();
    let mut anchors: HashMap<usize, Node> = HashMap::new();
    let mut aliased_nodes = 0_usize;
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| ParseError::Syntax(error.marker().line()))?;
        let place = locate(span.byte_range().unwrap_or_default());
        let is_map = matches!(event, Event::MappingStart { .. });
        let (node, anchor) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_null = matches!(style, ScalarStyle::Plain { .. })
                    && matches!(&*value, "" | "~" | "null" | "Null" | "NULL");
                let node = if is_null { Node::null(&place) } else { Node::text(&value, &place) };
                (tagged(node, local_tag(tag.as_deref())), anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                // An alias inside its own anchor has no value yet.
                let node = anchors.get(&anchor_id).cloned().unwrap_or(Node::unknown(&place));
                aliased_nodes = aliased_nodes.saturating_add(node.weight);
                if aliased_nodes > FREE_ALIASED_NODES + text.len() {
                    return Err(ParseError::Aliases);
                }
                (node, 0)
            }
            Event::SequenceStart { anchor_id, tag, .. }
            | Event::MappingStart { anchor_id, tag, .. } => {
                if open.len() >= MAX_DEPTH {
                    return Err(ParseError::TooDeep);
                }
                let tag = local_tag(tag.as_deref());
                open.push(Collection { is_map, anchor: anchor_id, tag, place, nodes: Vec::new() });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(collection) = open.pop() else { continue };
                let anchor = collection.anchor;
                (collection.close(), anchor)
            }
            _ => continue,
        };
        if node.depth > MAX_DEPTH {
            return Err(ParseError::TooDeep);
        }
        if anchor != 0 {
            anchors.insert(anchor, node.clone());
        }
        match open.last_mut() {
            Some(parent) => parent.nodes.push(node),
            None => documents.push(node),
        }
    }
    Ok(documents)
}

/// A list or a map whose end has not come.
struct Collection {
    is_map: bool,
    anchor: usize,
    tag: Option<String>,
    place: Place,
    /// In a map, keys and values take turns.
    nodes: Vec<Node>,
}

impl Collection {
    fn close(self) -> Node {
        let place =
            self.nodes.last().map_or(self.place.clone(), |last| self.place.through(&last.place));
        let node = if self.is_map {
            Node::map(fields(&self.nodes), &place)
        } else {
            Node::list(self.nodes, &place)
        };
        tagged(node, self.tag)
    }
}

fn fields(keys_and_values: &[Node]) -> Vec<Field> {
    let mut fields = Vec::with_capacity(keys_and_values.len() / 2);
    let mut merged = Vec::new();
    for [key, value] in keys_and_values.as_chunks().0 {
        match key.as_text() {
            Some("<<") => merged.extend(value.items().iter().flat_map(Node::fields)),
            Some(name) => {
                fields.push(Field::new(name, &key.place.through(&value.place), value.clone()))
            }
            None => {}
        }
    }
    if !merged.is_empty() {
        // A map's own keys win over merged ones, and an earlier merge over a later one.
        let mut taken: HashSet<_> = fields.iter().map(|field| field.key.clone()).collect();
        fields.extend(merged.into_iter().filter(|field| taken.insert(field.key.clone())).cloned());
    }
    fields
}

fn local_tag(tag: Option<&Tag>) -> Option<String> {
    tag.filter(|tag| tag.handle() == "!").map(|tag| format!("!{}", tag.suffix()))
}

/// `!Ref name` becomes a map with the one key `!Ref`.
fn tagged(node: Node, tag: Option<String>) -> Node {
    let Some(tag) = tag else { return node };
    let place = node.place.clone();
    Node::map([Field::new(&tag, &place, node)], &place)
}
