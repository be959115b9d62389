//! The entries of an answer that are no findings, but say what the reviewer made of something.
//!
//! They let it answer the scanners' facts without sending its findings again, and without a turn of
//! tool calls for each dismissal.

use serde_json::Value;
use smith_agent::Arguments;
use smith_finding::{Fingerprint, Location, truncated};

/// The most characters of a reason that are kept.
pub(crate) const LONGEST_REASON: usize = 500;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Remark {
    /// The finding that was already reported at `place` covers these facts.
    Covers { facts: Vec<Fingerprint>, place: Option<Location> },
    /// These facts are true as the scanner wrote them.
    Confirms(Vec<Fingerprint>),
    /// These facts are false. With none, a suspicion of the reviewer's own did not hold.
    Dismisses { facts: Vec<Fingerprint>, reason: String },
}

/// The remark that `entry` is, if it is one. `place` is what it cites.
pub(crate) fn read(entry: &Value, place: Option<Location>) -> Option<Remark> {
    let is_finding = has(entry, "description") || has(entry, "title");
    if has(entry, "dismisses") && (has(entry, "reason") || !is_finding) {
        return Some(Remark::Dismisses {
            facts: facts(&entry["dismisses"]),
            reason: reason(entry, "reason"),
        });
    }
    if is_finding {
        return None;
    }
    if has(entry, "confirms") {
        return Some(Remark::Confirms(facts(&entry["confirms"])));
    }
    if has(entry, "dropped") {
        return Some(Remark::Dismisses { facts: Vec::new(), reason: reason(entry, "dropped") });
    }
    has(entry, "covers").then(|| Remark::Covers { facts: facts(&entry["covers"]), place })
}

fn has(entry: &Value, field: &str) -> bool {
    entry.get(field).is_some_and(|value| !value.is_null())
}

fn reason(entry: &Value, field: &str) -> String {
    truncated(Arguments(entry).text(field).trim(), LONGEST_REASON).into_owned()
}

/// The facts that `ids` names, as a list or as one id.
pub(crate) fn facts(ids: &Value) -> Vec<Fingerprint> {
    let ids = ids.as_array().map_or(std::slice::from_ref(ids), Vec::as_slice);
    ids.iter().filter_map(|id| id.as_str()?.parse().ok()).collect()
}
