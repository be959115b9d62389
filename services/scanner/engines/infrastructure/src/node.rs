//! The one tree that every format is read into.

use std::rc::Rc;

use crate::place::Place;

/// Stands in a text for a part that is known only when it is deployed.
pub(crate) const UNKNOWN_PART: &str = "\u{fffc}";

/// The deepest tree. Schemas of custom resources, the deepest real files, reach about half of it.
pub(crate) const MAX_DEPTH: usize = 128;

/// A text weighs as much as one node for each this many bytes.
const BYTES_PER_NODE: usize = 16;

/// A value and where it is written. Copies share their children.
#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) value: Value,
    pub(crate) place: Place,
    /// How many nodes a walk would visit. Sharing lets this outgrow the file, so readers bound it.
    pub(crate) weight: usize,
    pub(crate) depth: usize,
}

#[derive(Clone)]
pub(crate) enum Value {
    Null,
    /// Known only when it is deployed.
    Unknown,
    /// Any scalar. The platforms take `"true"` for `true` and `"22"` for `22`, and so do rules.
    Text(Rc<str>),
    List(Rc<[Node]>),
    /// A key may repeat, as a Terraform block does.
    Map(Rc<[Field]>),
    /// One of these, by a condition that is not known.
    Either(Rc<[Node]>),
}

/// A key and its value.
#[derive(Clone)]
pub(crate) struct Field {
    pub(crate) key: Rc<str>,
    /// From the key to the end of what is written after it. The value may come from elsewhere.
    pub(crate) place: Place,
    pub(crate) node: Node,
}

impl Field {
    pub(crate) fn new(key: &str, place: &Place, node: Node) -> Self {
        Self { key: key.into(), place: place.clone(), node }
    }

    pub(crate) fn text(key: &str, place: &Place, text: &str) -> Self {
        Self::new(key, place, Node::text(text, place))
    }

    pub(crate) fn with(&self, node: Node) -> Self {
        Self { key: self.key.clone(), place: self.place.clone(), node }
    }
}

impl Node {
    pub(crate) fn new(value: Value, place: &Place) -> Self {
        let mut node = Self { value, place: place.clone(), weight: 1, depth: 1 };
        let (mut weight, mut depth) = (node.as_text().map_or(0, str::len) / BYTES_PER_NODE, 0);
        for child in node.children() {
            weight = weight.saturating_add(child.weight);
            depth = depth.max(child.depth);
        }
        node.weight = weight.saturating_add(1);
        node.depth = depth + 1;
        node
    }

    pub(crate) fn null(place: &Place) -> Self {
        Self::new(Value::Null, place)
    }

    pub(crate) fn unknown(place: &Place) -> Self {
        Self::new(Value::Unknown, place)
    }

    pub(crate) fn text(text: &str, place: &Place) -> Self {
        Self::new(
            if text == UNKNOWN_PART { Value::Unknown } else { Value::Text(text.into()) },
            place,
        )
    }

    pub(crate) fn truth(truth: Option<bool>, place: &Place) -> Self {
        truth.map_or_else(|| Self::unknown(place), |truth| Self::text(&truth.to_string(), place))
    }

    pub(crate) fn list(items: impl IntoIterator<Item = Self>, place: &Place) -> Self {
        Self::new(Value::List(items.into_iter().collect()), place)
    }

    pub(crate) fn map(fields: impl IntoIterator<Item = Field>, place: &Place) -> Self {
        Self::new(Value::Map(fields.into_iter().collect()), place)
    }

    pub(crate) fn either(choices: impl IntoIterator<Item = Self>, place: &Place) -> Self {
        Self::new(Value::Either(choices.into_iter().collect()), place)
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub(crate) fn is_unknown(&self) -> bool {
        matches!(self.value, Value::Unknown | Value::Either(_))
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Its text, if all of it is known.
    pub(crate) fn as_known_text(&self) -> Option<&str> {
        self.as_text().filter(|text| !text.contains(UNKNOWN_PART))
    }

    pub(crate) fn as_bool(&self) -> Option<bool> {
        self.as_text()?.parse().ok()
    }

    /// The fields of a map; none for anything else.
    pub(crate) fn fields(&self) -> &[Field] {
        match &self.value {
            Value::Map(fields) => fields,
            _ => &[],
        }
    }

    /// The items of a list. Formats let one value stand for a list of one.
    pub(crate) fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            Value::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub(crate) fn children(&self) -> impl Iterator<Item = &Self> {
        let items: &[Self] = match &self.value {
            Value::List(items) | Value::Either(items) => items,
            _ => &[],
        };
        items.iter().chain(self.fields().iter().map(|field| &field.node))
    }

    pub(crate) fn field(&self, key: &str) -> Option<&Field> {
        self.fields().iter().rfind(|field| &*field.key == key)
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.field(key).map(|field| &field.node)
    }

    pub(crate) fn text_at(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_text()
    }

    pub(crate) fn fields_at(&self, key: &str) -> &[Field] {
        self.get(key).map_or(&[], Self::fields)
    }

    pub(crate) fn items_at(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    /// Whether `test` holds for any text in it.
    pub(crate) fn has_text(&self, test: &dyn Fn(&str) -> bool) -> bool {
        self.as_text().is_some_and(test) || self.children().any(|child| child.has_text(test))
    }

    /// A copy in which `change` has replaced each child.
    pub(crate) fn with_children(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        match &self.value {
            Value::List(items) => Self::list(items.iter().map(change), &self.place),
            Value::Map(fields) => {
                Self::map(fields.iter().map(|field| field.with(change(&field.node))), &self.place)
            }
            _ => self.clone(),
        }
    }
}
