//! Pairing each finding with its counterpart in the merge base.

use std::collections::{BTreeMap, HashMap, VecDeque};

use smith_finding::{Finding, Identity, Origin, RepoPath, RuleId, Severity};
use strum::VariantArray;

use super::{BaseFinding, Comparison, Place};

/// What two findings may have in common, surest first. Each kind is paired off before the next is
/// tried, so a new copy never takes the place of the finding that it was copied from.
#[derive(Clone, Copy, PartialEq, Eq, VariantArray)]
enum Likeness {
    /// The same code in the same function, after the same statement.
    Same,
    /// The same code in the same function.
    SameFunction,
    /// The same rule in a function whose code has only been laid out anew.
    LaidOut,
    /// The same code and neighbours, in a function that has another name.
    Renamed,
    /// The same code and neighbours, in a function that is now in another file.
    Moved,
    /// The same code, in a function of the same name in another file.
    MovedAndEdited,
}

/// What must be equal for a [`Likeness`].
#[derive(PartialEq, Eq, Hash)]
struct Key<'a> {
    rule: Option<&'a RuleId>,
    identity: Option<Identity>,
    file: Option<&'a RepoPath>,
    scope: Option<Identity>,
    neighbours: Option<Identity>,
}

impl Likeness {
    /// `file` is where the base has the file in which `finding` begins.
    fn key<'a>(self, finding: &'a Finding, file: Option<&'a RepoPath>) -> Key<'a> {
        let all = Key {
            rule: None,
            identity: Some(finding.fingerprint.identity),
            file,
            scope: finding.anchor.scope,
            neighbours: finding.anchor.neighbours,
        };
        match self {
            Self::Same => all,
            Self::SameFunction => Key { neighbours: None, ..all },
            Self::LaidOut => Key {
                rule: Some(&finding.rule),
                identity: None,
                scope: None,
                neighbours: None,
                file,
            },
            Self::Renamed => Key { scope: None, ..all },
            Self::Moved => Key { file: None, ..all },
            Self::MovedAndEdited => Key { file: None, neighbours: None, ..all },
        }
    }

    fn admits_old(self, old: &BaseFinding) -> bool {
        match self {
            Self::Same | Self::SameFunction | Self::LaidOut => true,
            // If the function is still there, its flaw was fixed, and this is another.
            Self::Renamed | Self::Moved => old.vacated,
            // What a person accepted in one setting is not accepted in another.
            Self::MovedAndEdited => old.vacated && !old.dismissed,
        }
    }

    fn admits_new(self, finding: &Finding, place: &Place) -> bool {
        self != Self::LaidOut || (place.changed && place.same_code && finding.secret.is_none())
    }
}

/// For each of `findings`, the finding of the base that accounts for it.
pub(super) fn counterparts<'b>(
    findings: &[Finding],
    comparison: &'b Comparison,
) -> Vec<Option<&'b Finding>> {
    let Comparison { places, base, .. } = comparison;
    let mut earlier = vec![None; findings.len()];
    let mut is_taken = vec![false; base.len()];
    // Of copies that are alike in everything, those on untouched lines are the old ones.
    let mut unpaired: Vec<usize> = (0..findings.len()).collect();
    unpaired.sort_by_key(|&index| places[index].changed);

    for &likeness in Likeness::VARIANTS {
        let mut unpaired_in_base: HashMap<Key<'_>, BTreeMap<Severity, VecDeque<usize>>> =
            HashMap::new();
        for (index, old) in base.iter().enumerate() {
            if !is_taken[index] && likeness.admits_old(old) {
                let key = likeness.key(&old.finding, old.finding.source_path());
                let by_rank = unpaired_in_base.entry(key).or_default();
                by_rank.entry(rank(&old.finding)).or_default().push_back(index);
            }
        }
        for &index in &unpaired {
            let finding = &findings[index];
            if !likeness.admits_new(finding, &places[index]) {
                continue;
            }
            let file = finding.source_path().map(|path| comparison.base_path(path));
            let Some(by_rank) = unpaired_in_base.get_mut(&likeness.key(finding, file)) else {
                continue;
            };
            // None accounts for a finding that ranks above it: a test's password that moves into
            // production is new.
            let mut high_enough = by_rank.range_mut(rank(finding)..);
            if let Some(old) = high_enough.find_map(|(_, indices)| indices.pop_front()) {
                is_taken[old] = true;
                earlier[index] = Some(&base[old].finding);
            }
        }
        unpaired.retain(|&index| earlier[index].is_none());
    }
    earlier
}

fn rank(finding: &Finding) -> Severity {
    match finding.origin {
        // A model's rating varies from run to run.
        Origin::Master => Severity::Info,
        // Removing a secret from the tree raises it to Critical, which does not make it new.
        Origin::History => finding.severity.min(Severity::High),
        _ => finding.severity,
    }
}
