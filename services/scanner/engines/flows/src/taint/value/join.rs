//! Merging two values where paths meet.

use super::{Facts, HOLE, Making, Shape, Test, Value};
use crate::ir::{Literal, Name};

impl Value {
    /// A value that may be any of `values`.
    pub(crate) fn any_of(values: impl IntoIterator<Item = Self>) -> Self {
        values.into_iter().reduce(|all, value| all.join(&value)).unwrap_or_else(Self::harmless)
    }

    /// A value that is this one where `own_facts` hold, or `other` where `other_facts` do.
    ///
    /// This is what keeps a check in a flag: if the one is true and the other false, a later test of
    /// the result tells which facts hold.
    pub(crate) fn join_given(&self, own_facts: &Facts, other: &Self, other_facts: &Facts) -> Self {
        let joined = self.clone().checked(own_facts).join(&other.clone().checked(other_facts));
        let is_flag = |value: &Self| value.test.is_some() || value.truth().is_some();
        if own_facts == other_facts || !(is_flag(self) || is_flag(other)) {
            return joined;
        }
        let test = self.as_flag().given(own_facts).join(&other.as_flag().given(other_facts));
        joined.with_verdict(test)
    }

    /// The value, with what its being true or false shows. A record is often filled in ways that
    /// are not seen, so its looking empty rules out no branch.
    pub(crate) fn with_verdict(self, test: Test) -> Self {
        let is_record = self.shape == Shape::Record;
        self.with_test(if is_record { test.undecided() } else { test })
    }

    /// The value as a condition, where an empty list counts as false.
    pub(crate) fn as_flag(&self) -> Test {
        match (self.truth(), self.test.as_deref()) {
            (Some(truth), None) => Test::constant(truth),
            (Some(truth), Some(test)) => Test::constant(truth).with(&test.clone().undecided()),
            (None, Some(test)) => test.clone(),
            (None, None) => self.test(),
        }
    }

    /// Whether it is known to hold something, or known to hold nothing.
    fn truth(&self) -> Option<bool> {
        match &self.shape {
            Shape::Constant(Literal::Bool(truth)) => Some(*truth),
            Shape::Constant(Literal::Null) => Some(false),
            Shape::Constant(Literal::Integer(number)) => Some(*number != 0),
            Shape::Constant(Literal::Text(text)) => Some(!text.is_empty()),
            // Its test knows better, as the text may have been joined with null.
            Shape::Text(_) if self.test.is_some() => None,
            Shape::Text(text) if !text.trim_matches(|letter| HOLE.contains(letter)).is_empty() => {
                Some(true)
            }
            Shape::List(items, is_whole) if *is_whole || !items.is_empty() => {
                Some(!items.is_empty())
            }
            Shape::Record if self.taints.is_empty() => Some(!self.fields.is_empty()),
            Shape::Instance(_) if self.making == Making::Constructed => Some(true),
            _ => None,
        }
    }

    /// A value that may be either of the two.
    pub(crate) fn join(&self, other: &Self) -> Self {
        if self == other {
            return self.clone();
        }
        let mut joined = self.clone().with(|data| {
            data.merge(other);
            data.api = match (&data.api, &other.api) {
                (Some(own), Some(other)) => Some(own.or(other)),
                (own, other) => own.clone().or_else(|| other.clone()),
            };
            data.identity = data.identity.or(other.identity);
            if data.relation != other.relation {
                data.relation = None;
            }
            // One of many keys says more than a single one does.
            if data.chosen_by.as_ref().is_none_or(|key| !key.origin.is_element()) {
                data.chosen_by = other.chosen_by.clone().or(data.chosen_by.take());
            }
            data.making = match (data.making, other.making) {
                (own, other) if own == other => own,
                // The other is what stands in for it, such as a cached copy or nothing.
                (kept @ (Making::Sink | Making::Caller), _)
                | (_, kept @ (Making::Sink | Making::Caller)) => kept,
                _ => Making::Plain,
            };
        });
        if !self.fields.is_empty() || !other.fields.is_empty() {
            joined = joined.with_fields(joined_fields(self, other));
        }
        let shape = joined_shape(self, other);
        let kept = if let Shape::List(items, _) = &shape { items.len() } else { 0 };
        joined = joined.shaped(shape);
        for dropped in self.items().iter().skip(kept).chain(other.items().iter().skip(kept)) {
            joined = joined.with_unlisted(dropped);
        }
        for side in [self, other] {
            if side.is_callable() && side.shape != joined.shape {
                joined = joined.with_alternative(side);
            }
        }
        joined = joined.with_alternatives_of(other);
        if self.test.is_some() || other.test.is_some() {
            joined = joined.with_verdict(self.as_flag().join(&other.as_flag()));
        }
        joined
    }
}

fn joined_fields(first: &Value, second: &Value) -> Vec<(Name, Value)> {
    // A field that only one of the two lists may be anything that the other holds.
    let or_unlisted = |field: &Value, other: &Value, name: &Name| {
        field.join(&other.part(name)).shaped(field.clone().without_constant().shape.clone())
    };
    let mut fields = Vec::with_capacity(first.fields.len());
    let mut shared = 0;
    for (index, (name, own)) in first.fields.iter().enumerate() {
        // Two states of one object have their fields in the same order.
        let beside = second.fields.get(index).filter(|(other, _)| other == name);
        let other = beside.map(|(_, field)| field).or_else(|| second.field(name));
        shared += usize::from(other.is_some());
        let joined = other.map_or_else(|| or_unlisted(own, second, name), |other| own.join(other));
        fields.push((name.clone(), joined));
    }
    if shared < second.fields.len() {
        for (name, field) in second.fields.iter().filter(|(name, _)| first.field(name).is_none()) {
            fields.push((name.clone(), or_unlisted(field, first, name)));
        }
    }
    fields
}

fn joined_shape(first: &Value, second: &Value) -> Shape {
    match (&first.shape, &second.shape) {
        (Shape::List(left, left_is_whole), Shape::List(right, right_is_whole)) => Shape::List(
            left.iter().zip(right).map(|(left, right)| left.join(right)).collect(),
            *left_is_whole && *right_is_whole && left.len() == right.len(),
        ),
        (left, right) if left == right => left.clone(),
        (Shape::Constant(Literal::Null), _) => second.clone().without_constant().shape.clone(),
        (_, Shape::Constant(Literal::Null)) => first.clone().without_constant().shape.clone(),
        (Shape::Instance(class), _) | (_, Shape::Instance(class)) => Shape::Instance(*class),
        _ => match (first.text(), second.text()) {
            // What matters of a text is in the variant that holds data.
            (Some(text), _) if first.is_tainted() && !second.is_tainted() => {
                Shape::Text(text.clone())
            }
            (_, Some(text)) if second.is_tainted() && !first.is_tainted() => {
                Shape::Text(text.clone())
            }
            (Some(left), Some(right)) => {
                let shared = left.chars().zip(right.chars()).take_while(|(a, b)| a == b);
                let start: String = shared.map(|(character, _)| character).collect();
                Shape::Text(format!("{}{HOLE}", start.trim_end_matches(HOLE)).into())
            }
            _ => Shape::Unknown,
        },
    }
}
