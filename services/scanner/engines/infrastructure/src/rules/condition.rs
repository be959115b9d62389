//! Paths into a subject, and tests of what they lead to.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::Deserialize;

use super::Pattern;
use crate::node::{Node, UNKNOWN_PART, Value};
use crate::place::Place;

/// A value that a path leads to. It is neither a list nor null.
#[derive(Clone, Copy)]
pub(super) struct Selected<'n> {
    pub(super) node: &'n Node,
    /// The last key of the path, with what is written after it.
    pub(super) setting: &'n Place,
    /// A condition along the path may choose another value.
    pub(super) is_uncertain: bool,
}

/// Everything at `path`, whose steps are `key`, `one|other`, `*` for any key, and `**` for any
/// number of keys. Lists along the path are entered. An unknown value is selected where it stands,
/// since it may hold the rest of the path.
pub(super) fn select<'n>(node: &'n Node, path: &str) -> Vec<Selected<'n>> {
    let mut found = Vec::new();
    descend(Selected { node, setting: &node.place, is_uncertain: false }, path, &mut found);
    found
}

fn descend<'n>(at: Selected<'n>, path: &str, found: &mut Vec<Selected<'n>>) {
    let (step, rest) = path.split_once('.').unwrap_or((path, ""));
    match &at.node.value {
        Value::Null => {}
        Value::List(items) => {
            items.iter().for_each(|node| descend(Selected { node, ..at }, path, found))
        }
        Value::Either(choices) => {
            for node in choices.iter() {
                descend(Selected { node, is_uncertain: true, ..at }, path, found);
            }
        }
        Value::Unknown if step != "**" => found.push(at),
        _ if path.is_empty() => found.push(at),
        _ => {
            if step == "**" {
                descend(at, rest, found);
            }
            for field in at.node.fields() {
                let inside = Selected { node: &field.node, setting: &field.place, ..at };
                if step == "**" {
                    descend(inside, path, found);
                } else if step == "*"
                    || step.split('|').any(|key| key.eq_ignore_ascii_case(&field.key))
                {
                    descend(inside, rest, found);
                }
            }
        }
    }
}

/// Greater is truer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Truth {
    No,
    /// A value is not known.
    Unknown,
    /// It holds for one of a condition's outcomes.
    Maybe,
    Yes,
}

/// Tests by path, all of which must hold.
#[derive(Default, Deserialize)]
pub(super) struct Conditions(pub(super) BTreeMap<String, Test>);

impl Conditions {
    pub(super) fn hold(&self, node: &Node) -> Truth {
        let mut truth = Truth::Yes;
        for (path, test) in &self.0 {
            truth = truth.min(test.holds(&select(node, path)));
            if truth == Truth::No {
                break;
            }
        }
        truth
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Test {
    Equals(Scalar),
    OneOf(Vec<Scalar>),
    Other(Operator),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Operator {
    /// Whether the path leads to anything.
    Set(bool),
    /// A text holds a match.
    Matches(Pattern),
    /// A text, or a key of a map, holds a match.
    Names(Pattern),
    /// A port or a range of ports includes one of these.
    Includes(Vec<u16>),
    /// A port or a range of ports includes one that is not among these.
    GoesBeyond(Vec<u16>),
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Scalar {
    Truth(bool),
    Number(i64),
    Text(String),
}

impl Scalar {
    fn equals(&self, text: &str) -> bool {
        match self {
            // Kubernetes and CloudFormation read YAML 1.1, which has more words for these.
            Self::Truth(true) => {
                ["true", "yes", "on"].iter().any(|word| word.eq_ignore_ascii_case(text))
            }
            Self::Truth(false) => {
                ["false", "no", "off"].iter().any(|word| word.eq_ignore_ascii_case(text))
            }
            Self::Number(number) => text.parse() == Ok(*number),
            Self::Text(own) => own.eq_ignore_ascii_case(text),
        }
    }
}

impl Test {
    pub(super) fn wants_nothing(&self) -> bool {
        matches!(self, Self::Other(Operator::Set(false)))
    }

    pub(super) fn pattern(&self) -> Option<&Pattern> {
        match self {
            Self::Other(Operator::Matches(pattern) | Operator::Names(pattern)) => Some(pattern),
            _ => None,
        }
    }

    pub(super) fn is_about_ports(&self) -> bool {
        matches!(self, Self::Other(Operator::Includes(_) | Operator::GoesBeyond(_)))
    }

    pub(super) fn holds(&self, found: &[Selected<'_>]) -> Truth {
        if self.wants_nothing() {
            return if found.is_empty() { Truth::Yes } else { Truth::No };
        }
        found.iter().map(|&one| self.passes(one)).max().unwrap_or(Truth::No)
    }

    pub(super) fn passes(&self, found: Selected<'_>) -> Truth {
        let node = found.node;
        let passes = match (self, node.as_text()) {
            (Self::Other(Operator::Set(wanted)), _) => *wanted,
            (Self::Other(Operator::Names(pattern)), None) => {
                node.fields().iter().any(|field| pattern.is_match(&field.key))
            }
            (_, None) => false,
            (Self::Equals(scalar), Some(text)) => scalar.equals(text),
            (Self::OneOf(scalars), Some(text)) => scalars.iter().any(|scalar| scalar.equals(text)),
            (Self::Other(Operator::Matches(pattern) | Operator::Names(pattern)), Some(text)) => {
                pattern.is_match(text)
            }
            (Self::Other(Operator::Includes(ports)), Some(text)) => {
                port_ranges(text).any(|range| ports.iter().any(|port| range.contains(port)))
            }
            (Self::Other(Operator::GoesBeyond(ports)), Some(text)) => {
                port_ranges(text).flatten().any(|port| !ports.contains(&port))
            }
        };
        match (passes, found.is_uncertain) {
            (true, false) => Truth::Yes,
            (true, true) => Truth::Maybe,
            _ if node.is_unknown()
                || node.as_text().is_some_and(|text| text.starts_with(UNKNOWN_PART)) =>
            {
                Truth::Unknown
            }
            _ => Truth::No,
        }
    }
}

/// Reads `22`, `20-25`, `80,443` and `*`.
fn port_ranges(text: &str) -> impl Iterator<Item = RangeInclusive<u16>> {
    text.split(',').filter_map(|range| {
        if matches!(range.trim(), "*" | "-1" | "-1--1") {
            return Some(0..=u16::MAX);
        }
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some(first.trim().parse().ok()?..=last.trim().parse().ok()?)
    })
}
