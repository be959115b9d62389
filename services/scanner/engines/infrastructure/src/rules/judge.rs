//! Running the rules on one subject.

use std::collections::{HashMap, HashSet};

use super::condition::{Conditions, Selected, Test, Truth, select};
use super::{CATALOG, Check, OncePer, Part, Rule, Source};
use crate::node::{Field, Node, UNKNOWN_PART};
use crate::place::Place;
use crate::subject::{SeverityCap, Subject};

/// A setting that breaks a rule.
pub(crate) struct Hit<'a> {
    pub(crate) rule: &'static Rule,
    pub(crate) check: &'static Check,
    pub(crate) subject: &'a Subject,
    /// The key with all that is written after it. How that is wrapped must not change the findings.
    setting: Place,
    pub(crate) place: Place,
    /// Where the value is written, if a variable brings it from elsewhere.
    pub(crate) origin: Option<Place>,
    /// What tells it from the rule's other findings: the setting, and any ports.
    pub(crate) identity_key: String,
    pub(crate) is_uncertain: bool,
}

/// Calls `report` with each hit in `subject` and in its parts.
pub(crate) fn judge(subject: &Subject, report: &mut dyn FnMut(Hit<'_>)) {
    let Some(applicable) = CATALOG.by_kind.get(&subject.kind) else { return };
    // For each rule and setting, the first check that matched there.
    let mut deciders = HashMap::new();
    let mut reported = HashSet::new();
    for &(rule_index, check_index) in &applicable.checks {
        let rule = &CATALOG.rules[rule_index];
        for hit in hits(rule, &rule.checks[check_index], subject) {
            let site = (rule_index, hit.setting.range.start);
            let decides = *deciders.entry(site).or_insert(check_index) == check_index;
            if decides && reported.insert((site, hit.identity_key.clone())) {
                report(hit);
            }
        }
    }
    for &index in &applicable.parts {
        let part = &CATALOG.parts[index];
        for selected in select(&subject.node, &part.each) {
            if let Some(inner) = part.subject(subject, selected) {
                judge(&inner, report);
            }
        }
    }
}

/// Whether `node` meets `wanted` and none of `exceptions`; `Maybe` if an exception is in doubt.
fn applies(wanted: &Conditions, exceptions: &[Conditions], node: &Node) -> Truth {
    let truth = wanted.hold(node);
    if truth < Truth::Maybe {
        return Truth::No;
    }
    match exceptions.iter().map(|exception| exception.hold(node)).max() {
        Some(Truth::Yes) => Truth::No,
        Some(Truth::Maybe | Truth::Unknown) => Truth::Maybe,
        Some(Truth::No) | None => truth,
    }
}

fn hits<'a>(rule: &'static Rule, check: &'static Check, subject: &'a Subject) -> Vec<Hit<'a>> {
    let node = &subject.node;
    let Some((path, test)) = check.when.0.first_key_value() else { return Vec::new() };
    let mut selected = select(node, path);
    if test.holds(&selected) < Truth::Maybe {
        return Vec::new();
    }
    let truth = applies(&check.and, &check.unless, node);
    if truth == Truth::No {
        return Vec::new();
    }
    selected.retain(|&one| test.passes(one) >= Truth::Maybe);
    if check.once_per == Some(OncePer::Subject) {
        selected.truncate(1);
    }
    if test.wants_nothing() {
        selected.push(Selected { node, setting: &node.place, is_uncertain: false });
    }
    let distinguishing_values = distinguishing_values(check, node);
    let mut hits = Vec::new();
    for selected in selected {
        // What a pattern matches may hold a secret, so only a listed value joins the key.
        let is_listed = matches!(test, Test::Equals(_) | Test::OneOf(_));
        let value = selected.node.as_text().filter(|_| is_listed).unwrap_or_default();
        let is_elsewhere = !selected.setting.contains(&selected.node.place);
        hits.push(Hit {
            rule,
            check,
            subject,
            setting: selected.setting.clone(),
            place: place_of(selected, test),
            origin: is_elsewhere.then(|| selected.node.place.clone()),
            identity_key: format!("{path} {} {distinguishing_values}", value.to_lowercase()),
            is_uncertain: selected.is_uncertain || truth == Truth::Maybe,
        });
    }
    hits
}

/// The ports that a check is about, and the source of a pipeline's flow. With other ones it is
/// another finding.
fn distinguishing_values(check: &Check, node: &Node) -> String {
    let mut distinguishing_values = Vec::from_iter(node.text_at("untrusted"));
    for (path, test) in check.and.0.iter().filter(|(_, test)| test.is_about_ports()) {
        let ports = select(node, path).into_iter().filter(|&one| test.passes(one) >= Truth::Maybe);
        distinguishing_values.extend(ports.filter_map(|one| one.node.as_text()));
    }
    distinguishing_values.sort_unstable();
    distinguishing_values.join(" ")
}

/// The setting, or the line of it that is at fault if it has several.
fn place_of(selected: Selected<'_>, test: &Test) -> Place {
    let Selected { node, setting, .. } = selected;
    let Some(text) = node.as_text().filter(|_| setting.contains(&node.place)) else {
        return setting.clone();
    };
    let is_script = text.contains(char::is_whitespace);
    let matched =
        test.pattern().filter(|_| is_script).and_then(|pattern| pattern.find_all(text).next());
    match matched {
        Some(part) => node.place.narrowed(text, part),
        None if node.place.line() == setting.line() => setting.clone(),
        None => node.place.clone(),
    }
}

impl Part {
    /// The subject that `selected`, a part of `whole`, gives.
    fn subject(&self, whole: &Subject, selected: Selected<'_>) -> Option<Subject> {
        if selected.node.fields().is_empty() {
            return None;
        }
        let truth = applies(&self.with, &self.unless, selected.node);
        if truth == Truth::No {
            return None;
        }
        let mut subject =
            Subject { kind: self.kind.clone(), node: selected.node.clone(), ..whole.clone() };
        if !self.fields.is_empty() {
            let fields = self
                .fields
                .iter()
                .flat_map(|(key, source)| source.fields(key, selected.node, &whole.node));
            subject.node = Node::map(fields, &selected.node.place);
        }
        if let Some(name) = selected.node.text_at("name").filter(|_| !self.each.is_empty()) {
            let outer = subject.name.unwrap_or_default();
            let joined = format!("{outer} {}", name.replace(UNKNOWN_PART, "…"));
            subject.name = Some(joined.trim().to_owned()).filter(|name| !name.is_empty());
        }
        if selected.is_uncertain || truth == Truth::Maybe {
            subject.caps.push(SeverityCap::CONDITIONAL);
        }
        Some(subject)
    }
}

impl Source {
    /// A path that starts with `/` is followed from the `whole`, and any other from the `part`.
    fn fields(&self, key: &str, part: &Node, whole: &Node) -> Vec<Field> {
        match self {
            Self::Path(path) => {
                let selected = match path.strip_prefix('/') {
                    Some(path) => select(whole, path),
                    None => select(part, path),
                };
                let mut fields = Vec::new();
                for Selected { node, setting, is_uncertain } in selected {
                    let node = if is_uncertain {
                        Node::either([node.clone()], setting)
                    } else {
                        node.clone()
                    };
                    fields.push(Field::new(key, setting, node));
                }
                fields
            }
            Self::Range { from, to } => {
                let (firsts, lasts) = (select(part, from), select(part, to));
                let mut fields = Vec::new();
                for (index, first) in firsts.iter().enumerate() {
                    let ends = [first, lasts.get(index).unwrap_or(first)];
                    let range =
                        ends.map(|end| end.node.as_text().unwrap_or(UNKNOWN_PART)).join("-");
                    fields.push(Field::text(key, first.setting, &range));
                }
                fields
            }
        }
    }
}
