//! The scanners' findings as one list.

use std::collections::HashMap;

use smith_finding::{Finding, Origin};

/// Makes one fact of a secret that is in both the tree and its history. The scanner gives the two
/// findings the same fingerprint.
pub(crate) fn join_tree_and_history(scanned: Vec<Finding>) -> Vec<Finding> {
    let (in_history, mut facts): (Vec<_>, Vec<_>) =
        scanned.into_iter().partition(|finding| finding.origin == Origin::History);
    let mut copies_in_tree: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, fact) in facts.iter().enumerate() {
        if fact.secret.is_some() {
            copies_in_tree.entry(fact.fingerprint.identity).or_default().push(index);
        }
    }
    for committed in in_history {
        let copies = copies_in_tree.get(&committed.fingerprint.identity);
        let copies = copies.map_or(&[][..], Vec::as_slice);
        let twin = copies.iter().find(|&&index| facts[index].fingerprint == committed.fingerprint);
        let Some(&twin) = twin else {
            facts.push(committed);
            continue;
        };
        // Every copy of the value leaked with that commit.
        let commit = committed.secret.as_ref().and_then(|secret| secret.commit.as_ref());
        for &index in copies {
            if let Some(secret) = &mut facts[index].secret {
                secret.commit = commit.cloned();
            }
        }
        // Moving a leaked secret into a test does not take it out of the history.
        if committed.severity > facts[twin].severity {
            facts[twin] = committed;
        }
    }
    facts.sort_by(Finding::by_place);
    facts
}

#[cfg(test)]
mod tests {
    use smith_finding::Severity::{High, Low};

    use super::super::samples::{committed, secret};
    use super::*;

    #[test]
    fn a_secret_in_tree_and_history_is_one_finding_at_the_higher_rank() {
        for severity in [High, Low] {
            let facts = join_tree_and_history(vec![
                committed("key", 9, true),
                Finding { severity, ..secret("key", 9) },
            ]);
            assert_eq!((facts.len(), facts[0].severity), (1, High));
            assert!(facts[0].has_own_evidence());
        }
    }

    #[test]
    fn another_secret_with_the_same_short_hash_stays_apart() {
        let mut gone = committed("key", 2, false);
        gone.fingerprint.occurrence += 1;
        assert_eq!(join_tree_and_history(vec![gone, secret("key", 9)]).len(), 2);
    }
}
