//! Reporting many hits of one flaw as one finding.
//!
//! A gate must see each new flaw, so a hit that is worse than Medium is never folded, and a Medium
//! one only into another Medium one that takes the same fix.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use smith_finding::{Location, Severity};

use crate::evidence::Hit;
use crate::guess::Reason;
use crate::rules::{Extent, Rule};

/// The most findings that rest on a guess at one place, or for one text that a helper builds. A
/// wrong guess about shared code repeats for each of its users, and a right one has one fix.
const MAX_GUESSED: usize = 5;

/// A hit that is reported, with those that it also stands for.
pub(super) struct Group {
    pub hit: Hit,
    /// The lines of its file on which the same happens.
    pub repeats: Vec<u32>,
    /// Where the other paths to its place start.
    pub other_sources: Vec<Location>,
    /// Where else its data ends up.
    pub other_sinks: Vec<Location>,
}

/// Groups `hits`, which are in the order of files and lines, and keeps that order.
pub(super) fn fold(hits: Vec<Hit>, rules: &[Rule]) -> Vec<Group> {
    let mut groups: Vec<_> = hits.into_iter().map(Group::of).collect();
    fold_single_flaws(&mut groups, rules);

    let same_text = |hit: &Hit| {
        let source = &hit.flow.first()?.location;
        // One function can read any field of a request, so a shared source alone says too little.
        let is_stored = hit.guesses.iter().any(|guess| guess.reason == Reason::Stored);
        let first_build = hit.builds.last().or(is_stored.then_some(source))?;
        (!hit.guesses.is_empty()).then(|| (hit.rule, format!("{source} {first_build}")))
    };
    fold_excess(&mut groups, MAX_GUESSED, same_text, Group::take_sink_of);

    let same_place = |hit: &Hit| {
        let is_guessed_flow = !hit.flow.is_empty() && !hit.guesses.is_empty();
        is_guessed_flow.then(|| (hit.rule, hit.location.to_string()))
    };
    fold_excess(&mut groups, MAX_GUESSED, same_place, Group::take_source_of);
    fold_minor_repeats(groups, rules)
}

impl Group {
    fn of(hit: Hit) -> Self {
        Self { hit, repeats: Vec::new(), other_sources: Vec::new(), other_sinks: Vec::new() }
    }

    fn take_sink_of(&mut self, other: Self) {
        let Location { path, .. } = &other.hit.location;
        if *path != self.hit.location.path || !other.hit.flow.is_empty() {
            self.other_sinks.push(other.hit.location);
        } else if other.hit.line() != self.hit.line() {
            self.repeats.push(other.hit.line());
        }
        self.other_sinks.extend(other.other_sinks);
    }

    fn take_source_of(&mut self, other: Self) {
        self.other_sources.extend(other.hit.flow.into_iter().next().map(|step| step.location));
        self.other_sinks.extend(other.other_sinks);
    }
}

/// Folds the hits of the rules whose flaw is one for a whole handler or file.
fn fold_single_flaws(groups: &mut Vec<Group>, rules: &[Rule]) {
    let same_extent = |hit: &Hit| {
        if hit.severity(rules) > Severity::Medium {
            return None;
        }
        match rules[hit.rule].once_per? {
            Extent::Handler => Some((hit.rule, Some(hit.route.source?), None)),
            Extent::File => Some((hit.rule, None, Some(hit.location.path.clone()))),
        }
    };
    fold_excess(groups, 1, same_extent, Group::take_sink_of);
}

/// Of the groups with one key, keeps the `most` that are surest and have the shortest paths. The
/// first of those absorbs the others.
fn fold_excess<Key: Hash + Eq>(
    groups: &mut Vec<Group>,
    most: usize,
    key_of: impl Fn(&Hit) -> Option<Key>,
    absorb: fn(&mut Group, Group),
) {
    let mut by_key = FxHashMap::<Key, Vec<usize>>::default();
    for (index, group) in groups.iter().enumerate() {
        if let Some(key) = key_of(&group.hit) {
            by_key.entry(key).or_default().push(index);
        }
    }
    let mut crowds: Vec<_> = by_key.into_values().filter(|crowd| crowd.len() > most).collect();
    for crowd in &mut crowds {
        crowd.sort_by_key(|index| (groups[*index].hit.weight(), groups[*index].hit.flow.len()));
        crowd[most..].sort_unstable();
    }
    let mut slots: Vec<_> = groups.drain(..).map(Some).collect();
    for crowd in crowds {
        for index in &crowd[most..] {
            if let (Some(folded), Some(kept)) = (slots[*index].take(), &mut slots[crowd[0]]) {
                absorb(kept, folded);
            }
        }
    }
    groups.extend(slots.into_iter().flatten());
}

/// Folds each Low hit into an earlier one of its rule that is near it in its file.
fn fold_minor_repeats(groups: Vec<Group>, rules: &[Rule]) -> Vec<Group> {
    let mut folded: Vec<Group> = Vec::new();
    // For each file and rule, the index in `folded` and the last line that it stands for.
    let mut latest = FxHashMap::<_, (usize, u32)>::default();
    for group in groups {
        let hit = &group.hit;
        let reach = rules[hit.rule].folds_within;
        if hit.severity(rules) >= Severity::Medium || reach == 0 {
            folded.push(group);
            continue;
        }
        let (key, line) = ((hit.location.path.clone(), hit.rule), hit.line());
        match latest.get_mut(&key) {
            Some((_, last_line)) if line == *last_line => {}
            Some((index, last_line)) if line - *last_line <= reach => {
                folded[*index].repeats.push(line);
                *last_line = line;
            }
            _ => {
                latest.insert(key, (folded.len(), line));
                folded.push(group);
            }
        }
    }
    folded
}
