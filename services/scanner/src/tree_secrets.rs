//! What the tree's secrets mean for those in history.

use std::sync::atomic::AtomicBool;

use smith_finding::{Finding, Severity};
use smith_matching::{FoundSecret, RuleSet, TreeCopy, find_copies};
use smith_source::Tree;

/// Ranks the secrets of history, and moves each that `tree` still holds to its place there.
///
/// They are looked up by value, since two weak passwords can share an identity.
pub(crate) fn place_in_tree(
    secrets: &mut [FoundSecret],
    rules: &RuleSet,
    tree: &Tree,
    interrupt: &AtomicBool,
) {
    if secrets.is_empty() {
        return;
    }
    let values: Vec<_> = secrets.iter().map(|secret| secret.value.clone()).collect();
    let copies = find_copies(rules, tree, &values, interrupt);
    for FoundSecret { finding, value } in secrets {
        match copies.get(value) {
            Some(copy) => move_to(finding, copy),
            // Nobody who reads today's source will notice it and revoke it.
            None if finding.severity >= Severity::High => finding.severity = Severity::Critical,
            None => {}
        }
    }
}

fn move_to(committed: &mut Finding, copy: &TreeCopy) {
    if let Some(secret) = &mut committed.secret {
        secret.in_tree = true;
    }
    committed.severity = committed.severity.min(Severity::High);
    let ranks_lower = copy.severity.is_none_or(|severity| severity < committed.severity);
    if ranks_lower && committed.inline_ignore.is_none() {
        // Moving a password into a test does not make it a test's password.
        let former = committed.location.as_ref().map(ToString::to_string).unwrap_or_default();
        let remark = format!("Its rank comes from its former place, {former}.");
        committed.details = format!("{} {remark}", committed.details).trim_start().to_owned();
    } else {
        committed.severity = committed.severity.min(copy.severity.unwrap_or(committed.severity));
    }
    // An ignore comment in a test says nothing about the place where the secret ranked higher.
    if !ranks_lower || copy.severity.is_none() || committed.inline_ignore.is_some() {
        committed.inline_ignore.clone_from(&copy.inline_ignore);
    }
    // The orchestrator joins the two findings by this.
    committed.fingerprint = copy.fingerprint.unwrap_or(committed.fingerprint);
    committed.location = Some(copy.location.clone());
    committed.excerpt.clone_from(&copy.excerpt);
}
