//! What a value is to another, so that a check on the one says something of the other.

use std::rc::Rc;

use super::{Test, Value};
use crate::rules::Hazards;

/// It holds for a value and its copies, and for nothing that is made from them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Relation {
    /// The first characters of this text.
    StartOf(Value),
    /// The character at this index of the text, if that is a text and not a list.
    CharacterOf(Value, i64),
    /// The length of this text.
    LengthOf(Value),
    /// Where one text was found in another. This holds if it is at the start.
    Index(Test),
    /// The pieces of a text that was split at these.
    Pieces(Hazards),
    /// Each of some constants in turn. A text that holds none of them lacks these.
    EachOf(Hazards),
    /// A path that the program has joined from its parts.
    JoinedPath,
}

impl Value {
    pub(crate) fn related(self, relation: Relation) -> Self {
        self.with(|data| data.relation = Some(Rc::new(relation)))
    }

    pub(crate) fn relation(&self) -> Option<&Relation> {
        self.relation.as_deref()
    }
}
