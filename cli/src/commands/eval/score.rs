//! Precision and recall.

use std::collections::HashMap;

use smith_finding::Finding;

use super::labels::Label;

/// Only this many of a finding's lines count, or citing a whole file would hit every label in it.
const CITED_LINES: u32 = 20;

/// How findings compare with labels. Several findings of one label count once.
pub(super) struct Score<'a> {
    pub(super) found: usize,
    /// Findings that match no label.
    pub(super) false_alarms: usize,
    pub(super) missed: Vec<&'a Label>,
}

impl<'a> Score<'a> {
    pub(super) fn of<'f>(labels: &'a [Label], findings: impl Iterator<Item = &'f Finding>) -> Self {
        let mut by_path: HashMap<_, Vec<_>> = HashMap::new();
        for (index, label) in labels.iter().enumerate() {
            by_path.entry(&label.path).or_default().push(index);
        }
        let mut is_found = vec![false; labels.len()];
        let mut false_alarms = 0;
        for finding in findings {
            let in_file = finding.path().and_then(|path| by_path.get(path)).into_iter().flatten();
            // One finding finds one weakness, and an unfound one if it can.
            let matching = in_file.filter(|&&index| matches(finding, &labels[index]));
            match matching.min_by_key(|&&index| is_found[index]) {
                Some(&index) => is_found[index] = true,
                None => false_alarms += 1,
            }
        }
        let missed = labels.iter().zip(is_found).filter(|(_, is_found)| !is_found);
        let missed: Vec<_> = missed.map(|(label, _)| label).collect();
        Self { found: labels.len() - missed.len(), false_alarms, missed }
    }

    pub(super) fn precision(&self) -> Option<f64> {
        self.share_of(self.found + self.false_alarms)
    }

    pub(super) fn recall(&self) -> Option<f64> {
        self.share_of(self.found + self.missed.len())
    }

    fn share_of(&self, whole: usize) -> Option<f64> {
        (whole > 0).then(|| self.found as f64 / whole as f64)
    }
}

fn matches(finding: &Finding, label: &Label) -> bool {
    let Some(cited) = finding.location.as_ref().and_then(|location| location.region.as_ref())
    else {
        return false;
    };
    let last = cited.end_line.min(cited.start_line.saturating_add(CITED_LINES - 1));
    let overlaps = cited.start_line <= label.lines.end_line && label.lines.start_line <= last;
    overlaps && (label.cwes.is_empty() || finding.cwe.is_some_and(|cwe| label.cwes.contains(&cwe)))
}

#[cfg(test)]
mod tests {
    use smith_finding::{Category, Identity, Location, Origin, Region, RepoPath, RuleId, Severity};

    use super::*;

    #[test]
    fn neither_repeats_nor_wide_citations_raise_a_score() {
        let path = || RepoPath::new("a.py").unwrap();
        let label =
            |line| Label { path: path(), lines: Region::lines(line, line), cwes: Vec::new() };
        let finding = |start, end| Finding {
            location: Some(Location { path: path(), region: Some(Region::lines(start, end)) }),
            ..Finding::new(
                Identity(0),
                Origin::Master,
                RuleId::new("r"),
                Category::new("c"),
                Severity::High,
                "",
            )
        };
        let labels = [label(5), label(100)];

        let score = Score::of(&labels, [finding(5, 5), finding(4, 6), finding(10, 500)].iter());

        assert_eq!((score.precision(), score.recall()), (Some(0.5), Some(0.5)));
    }
}
