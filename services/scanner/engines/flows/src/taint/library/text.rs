//! Putting text together, and what a place in a text does for the data that is put there.

use crate::guess::{Guess, Reason};
use crate::ir::{Literal, Span};
use crate::rules::{Hazards, Label, Operation, Proof, RuleSet, TextContext};
use crate::taint::Analysis;
use crate::taint::value::{Basis, Event, HOLE, Relation, Shape, Taint, Value};

/// The most that is kept of a text's known parts.
const MAX_TEXT_BYTES: usize = 2000;

impl Analysis<'_> {
    /// Joins `parts` into text.
    pub(crate) fn concat(&mut self, parts: &[Value], span: Span) -> Value {
        self.concat_with(parts, Hazards::NONE, span)
    }

    /// The same, where data keeps the hazards `kept` although it is not at the start.
    fn concat_with(&mut self, parts: &[Value], kept: Hazards, span: Span) -> Value {
        let mut text = String::new();
        let mut joined = Value::harmless();
        let mut is_constant = true;
        for part in parts {
            joined = match part.is_tainted() && !text.is_empty() {
                true => {
                    let (follows_data, safe) = (joined.is_untrusted(), self.safe_after(&text));
                    joined.absorbing(&part.flattened().with_taints(|taint| {
                        taint.basis.proof.rules |= safe;
                        self.place_after(taint, &text, kept, follows_data);
                    }))
                }
                false => joined.absorbing(part),
            };
            let key = part.key();
            let piece = key.as_ref().or(part.text()).map_or(HOLE, |piece| piece);
            let room = piece.floor_char_boundary(MAX_TEXT_BYTES.saturating_sub(text.len()));
            text.push_str(&piece[..room]);
            is_constant &= key.is_some() && room == piece.len();
        }
        if joined.is_tainted() {
            let as_text = self.safe_after("");
            joined = joined.with_taints(|taint| taint.basis.proof.rules |= as_text);
        }
        self.observe(&joined, RuleSet::EVERY, span.lines());
        if is_constant {
            return Value::constant(Literal::Text(text.into()));
        }
        let event = if text.contains("</") { Event::MarkedUp } else { Event::Built };
        joined.shaped(Shape::Text(text.into())).recording(self.place(span), event)
    }

    /// The rules for which any data is harmless when it follows `text`.
    pub(super) fn safe_after(&self, text: &str) -> RuleSet {
        RuleSet::matching(&self.shared.rules, |rule| {
            rule.safe_after.as_ref().is_some_and(|safe| safe.is_match(text))
        })
    }

    /// The rules for which a path is harmless if it stays in its folder.
    pub(super) fn rules_for_paths(&self) -> RuleSet {
        Proof::without(Hazards::PARENT | Hazards::ABSOLUTE).concluded(&self.shared.rules).rules
    }

    /// The rules for which an address is harmless if the program has chosen its host.
    pub(super) fn rules_for_addresses(&self) -> RuleSet {
        self.safe_after("https://host/") - self.safe_after("")
    }

    /// Changes what is known of data now that it follows `text`.
    fn place_after(&self, taint: &mut Taint, text: &str, kept: Hazards, follows_data: bool) {
        let rules = &self.shared.rules;
        let before = taint.basis.proof;
        let mut absent =
            before.absent - (Hazards::UNRESOLVED | Hazards::UNROOTED | Hazards::AUTHORITY);
        absent |= (Hazards::ABSOLUTE | Hazards::PROTOTYPE) - kept;
        absent |= open_quote(text);
        if !text.ends_with(char::is_whitespace) {
            absent |= Hazards::OPTION;
        }
        if text == "/" {
            absent |= Hazards::UNROOTED;
            if before.absent.covers(Hazards::ABSOLUTE) {
                absent |= Hazards::AUTHORITY;
            }
        }
        taint.basis.proof = Proof { absent, ..before }.concluded(rules);

        for (index, rule) in rules.iter().enumerate() {
            let is_undone = |context: &TextContext| {
                !absent.covers(context.without) && context.after.is_match(text)
            };
            if rule.is_harmless_without(before.absent) && rule.contexts.iter().any(is_undone) {
                let proof = &mut taint.basis.proof;
                proof.rules = proof.rules - RuleSet::of(index);
                proof.absent =
                    rule.harmless_without.iter().fold(proof.absent, |left, needed| left - *needed);
                if before.absent & Hazards::CHARACTERS != Hazards::NONE {
                    taint.basis.add(&Basis::guessing(
                        RuleSet::of(index),
                        Guess::unsure(Reason::Context, ""),
                    ));
                }
            }
            if !follows_data
                && rule.unsure_after.as_ref().is_some_and(|unsure| unsure.is_match(text))
            {
                taint
                    .basis
                    .add(&Basis::guessing(RuleSet::of(index), Guess::unsure(Reason::Prefix, "")));
            }
        }
    }

    pub(super) fn join(
        &mut self,
        operation: Operation,
        chosen: &[Value],
        span: Span,
    ) -> Option<Value> {
        let first = chosen.first()?;
        Some(match operation {
            Operation::Concat
                if matches!(first.shape, Shape::List(..)) && !self.dialect.is_class_based =>
            {
                chosen[1..].iter().fold(first.clone(), |list, more| match more.shape {
                    Shape::List(_, true) => more.items().iter().cloned().fold(list, Value::pushed),
                    _ => list.pushed(more.clone()),
                })
            }
            Operation::Concat
                if chosen.len() == 1 && matches!(first.relation(), Some(Relation::Pieces(_))) =>
            {
                self.join(Operation::JoinItems, &[first.clone(), Value::of_text("")], span)?
            }
            Operation::JoinItems => {
                let separator = chosen.get(1).cloned().unwrap_or_else(|| Value::of_text(","));
                // Splitting and joining with something else is a replacement.
                if let Some(Relation::Pieces(cut)) = first.relation()
                    && let Some(glue) =
                        separator.whole_text().filter(|glue| !glue.contains(['/', '.']))
                {
                    // As in a replacement, a longer text in a character's place escapes it.
                    let gone = *cut - glue.parse().map_or(Hazards::NONE, Hazards::of);
                    return Some(self.proved(first.flattened(), Proof::without(gone)));
                }
                let mut items = first.items().to_vec();
                if !matches!(first.shape, Shape::List(_, true)) || !first.taints.is_empty() {
                    let rest = Value::harmless().with(|data| data.merge(first));
                    items.push(if items.is_empty() { first.flattened() } else { rest });
                }
                let is_own_list = matches!(first.shape, Shape::List(..))
                    && separator.whole_text().is_some_and(|text| text == " ");
                match &items[..] {
                    // Nothing of the program's own is added to it.
                    [only] if only.text().is_none() && !is_own_list => {
                        only.flattened().absorbing(&separator)
                    }
                    _ => self.concat(&separated(&items, &separator), span),
                }
            }
            Operation::JoinPaths => self.join_paths(chosen, false, span),
            Operation::ResolvePaths => self.join_paths(chosen, true, span),
            _ => self.concat(chosen, span),
        })
    }

    /// Joins `parts` into a path. With `restarts`, an absolute one replaces what comes before it.
    pub(crate) fn join_paths(&mut self, parts: &[Value], restarts: bool, span: Span) -> Value {
        if let [only] = parts {
            return only.clone().without_constant();
        }
        let kept = if restarts { Hazards::ABSOLUTE } else { Hazards::NONE };
        let mut parts: Vec<_> = parts
            .iter()
            .map(|part| if part.is_container() { part.flattened() } else { part.clone() })
            .collect();
        // A library's caller may choose the folder that a path starts in, whatever it is called.
        if let Some(folder) = parts.first_mut().filter(|first| first.text().is_none()) {
            let confined = self.rules_for_paths();
            *folder = folder.clone().with_taints(|taint| {
                if taint.label == Label::Parameter {
                    taint.basis.proof.rules |= confined;
                }
            });
        }
        let path = self.concat_with(&separated(&parts, &Value::of_text("/")), kept, span);
        path.without_constant().related(Relation::JoinedPath)
    }
}

fn separated(items: &[Value], separator: &Value) -> Vec<Value> {
    let pairs = items.iter().flat_map(|item| [separator, item]);
    pairs.skip(1).cloned().collect()
}

/// What data at the end of `text` cannot be, given the quote that is open there.
fn open_quote(text: &str) -> Hazards {
    let mut open = None;
    for quote in text.chars().filter(|letter| matches!(letter, '\'' | '"')) {
        open = match open {
            None => Some(quote),
            Some(opener) => Some(opener).filter(|opener| *opener != quote),
        };
    }
    match open {
        Some('\'') => Hazards::OUTSIDE_SINGLE_QUOTES,
        Some(_) => Hazards::OUTSIDE_DOUBLE_QUOTES,
        None if text.matches('`').count() % 2 == 1 => Hazards::OUTSIDE_BACKTICKS,
        None => Hazards::NONE,
    }
}
