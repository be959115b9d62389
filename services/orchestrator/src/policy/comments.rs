//! Which finding of this scan each earlier comment on a line is about.

use std::collections::HashSet;

use smith_finding::{Finding, FlowStep, Origin};

/// What a comment's marker says of its finding.
#[derive(Clone, Debug)]
pub(crate) struct Remembered {
    /// See [`essentials`].
    pub(crate) finding: Finding,
    /// The comment already says that the finding is gone or dismissed.
    pub(crate) is_settled: bool,
    /// The head at which a model last reported it. Absent for a scanner's finding.
    pub(crate) commit: Option<String>,
}

/// As much of `finding` as it takes to name it, to know it again, and to tell whether a later scan
/// looked for it.
pub(crate) fn essentials(finding: &Finding) -> Finding {
    let Finding { fingerprint, origin, rule, category, severity, title, .. } = finding.clone();
    let mut kept = Finding::new(fingerprint.identity, origin, rule, category, severity, title);
    kept.fingerprint = fingerprint;
    kept.cwe = finding.cwe;
    kept.location = finding.location.clone();
    kept.secret = finding.secret.clone();
    kept.anchor.scope = finding.anchor.scope;
    let mut files = HashSet::new();
    for step in finding.flow.iter().filter(|step| files.insert(&step.location.path)) {
        kept.flow.push(FlowStep::new(step.location.clone(), ""));
    }
    kept
}

/// Ways for a finding to be an earlier one under another fingerprint, the surest first.
const LIKENESSES: [fn(&Finding, &Finding) -> bool; 4] = [
    // Its function was renamed.
    |old, new| is_same_code(old, new) && old.path() == new.path(),
    // Its file was renamed, or its function moved.
    |old, new| is_same_code(old, new) && old.anchor.scope == new.anchor.scope,
    is_same_code,
    is_reworded,
];

fn is_same_code(old: &Finding, new: &Finding) -> bool {
    old.fingerprint.identity == new.fingerprint.identity
}

/// A model may cite another line of the same function each time.
fn is_reworded(old: &Finding, new: &Finding) -> bool {
    let is_same_weakness = match (old.cwe, new.cwe) {
        (Some(one), Some(other)) => one.is_related_to(other),
        _ => old.category == new.category,
    };
    old.origin == Origin::Master
        && new.origin == Origin::Master
        && old.path() == new.path()
        && old.anchor.scope.is_some()
        && old.anchor.scope == new.anchor.scope
        && is_same_weakness
}

/// For each of `earlier`, the position in `current` of the finding that it is about.
pub(crate) fn pair(earlier: &[Remembered], current: &[&Finding]) -> Vec<Option<usize>> {
    let mut pairs = Vec::new();
    for old in earlier {
        pairs.push(current.iter().position(|new| new.fingerprint == old.finding.fingerprint));
    }
    let mut taken: HashSet<usize> = pairs.iter().flatten().copied().collect();
    for is_alike in LIKENESSES {
        for (old, pair) in earlier.iter().zip(&mut pairs) {
            // The same mistake in another place, after the first was fixed, gets its own comment.
            if pair.is_some() || old.is_settled {
                continue;
            }
            *pair = (0..current.len())
                .find(|index| !taken.contains(index) && is_alike(&old.finding, current[*index]));
            taken.extend(*pair);
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use smith_finding::Severity::High;

    use super::super::samples::{authored, hit, in_function, place};
    use super::*;

    fn copy(path: &str, function: &str, occurrence: u64) -> Finding {
        let mut finding = in_function(function, hit("same code", 1, High));
        finding.location = Some(place(path, 1));
        finding.fingerprint.occurrence = occurrence;
        finding
    }

    fn open(finding: Finding) -> Remembered {
        Remembered { finding: essentials(&finding), is_settled: false, commit: None }
    }

    #[test]
    fn copies_in_a_renamed_file_keep_their_own_comments() {
        let earlier = [copy("a.py", "f", 1), copy("a.py", "g", 2)].map(open);
        let current = [copy("b.py", "g", 3), copy("b.py", "f", 4)];
        assert_eq!(pair(&earlier, &current.each_ref()), [Some(1), Some(0)]);
    }

    #[test]
    fn a_fixed_copy_does_not_take_the_finding_of_one_that_stays() {
        let earlier = [copy("a.py", "f", 1), copy("a.py", "g", 2)].map(open);
        assert_eq!(pair(&earlier, &[&copy("a.py", "g", 2)]), [None, Some(0)]);
    }

    #[test]
    fn a_settled_comment_is_only_for_the_very_finding_that_it_was_about() {
        let earlier = [Remembered { is_settled: true, ..open(copy("a.py", "f", 1)) }];
        assert_eq!(pair(&earlier, &[&copy("a.py", "f", 1)]), [Some(0)]);
        assert_eq!(pair(&earlier, &[&copy("b.py", "f", 2)]), [None]);
    }

    #[test]
    fn a_model_that_cites_another_line_of_the_function_repeats_no_comment() {
        let earlier = [open(in_function("f", authored("first wording", 3, High)))];
        assert_eq!(pair(&earlier, &[&in_function("f", authored("second", 4, High))]), [Some(0)]);
        assert_eq!(pair(&earlier, &[&in_function("g", authored("second", 9, High))]), [None]);
    }
}
