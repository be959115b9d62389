//! What policy did to a scan, in words.

use smith_finding::counted;
use smith_proto::PolicyEffects;

use crate::notice::{Mark, Notice};
use crate::wording::listed;

/// How many advisories or rules a sentence names.
const NAMED: usize = 10;

pub(crate) fn had_no_effect(effects: &PolicyEffects) -> bool {
    *effects == PolicyEffects::default()
}

pub(crate) fn notices(effects: &PolicyEffects) -> Vec<Notice> {
    let mut notices = Vec::new();
    let changes = changes(effects);
    if !changes.is_empty() {
        notices.push(Notice::new(Mark::Policy, changes.join(", ")));
    }
    if !effects.expired.is_empty() {
        let text = format!("no longer accepted: {}", listed(&effects.expired, NAMED));
        notices.push(Notice::new(Mark::PolicyExpired, text));
    }
    if !effects.overruled.is_empty() {
        let rules = listed(&effects.overruled, NAMED);
        let text =
            format!("the organisation's lock overrules this repository's settings for {rules}");
        notices.push(Notice::new(Mark::PolicyLocked, text));
    }
    notices
}

/// Phrases such as `removed 3 findings`.
fn changes(effects: &PolicyEffects) -> Vec<String> {
    let counts = [
        ("removed", effects.removed as usize, "finding"),
        ("changed the severity of", effects.rerated as usize, "finding"),
        ("accepted", effects.accepted.len(), "advisory"),
    ];
    let mut phrases = Vec::new();
    for (verb, count, noun) in counts {
        if count > 0 {
            phrases.push(format!("{verb} {}", counted(count, noun)));
        }
    }
    phrases
}
