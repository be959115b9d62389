//! Other scanners' comments for findings that no rule match produced, such as flows.

use std::borrow::Borrow;
use std::collections::HashMap;

use rayon::prelude::*;
use smith_finding::{Finding, InlineIgnore, Origin, Region, RepoPath};
use smith_source::Tree;

use super::{FindingPlace, FlowStage, Weakness, comment};
use crate::RuleSet;

/// A place of the finding at `index`.
struct CitedPlace<'f> {
    index: usize,
    region: &'f Region,
    stage: FlowStage,
}

impl Borrow<Region> for CitedPlace<'_> {
    fn borrow(&self) -> &Region {
        self.region
    }
}

impl RuleSet {
    /// Gives each of `findings` that has no ignore comment another scanner's that excuses it.
    ///
    /// That may stand on any step of a flow, since few scanners follow data to its sink.
    pub fn add_foreign_comments(&self, tree: &Tree, findings: &mut [Finding]) {
        let by_file = places_by_file(findings).into_par_iter();
        let excused =
            by_file.flat_map_iter(|(path, places)| self.excused(tree, path, &places, findings));
        let mut excused: Vec<_> = excused.collect();
        excused.sort_by(|(_, one), (_, other)| one.reason.cmp(&other.reason));
        for (index, comment) in excused {
            findings[index].inline_ignore.get_or_insert(comment);
        }
    }

    /// The position of each finding that a comment in the file at `path` excuses, with that comment.
    fn excused(
        &self,
        tree: &Tree,
        path: &RepoPath,
        places: &[CitedPlace<'_>],
        findings: &[Finding],
    ) -> Vec<(usize, InlineIgnore)> {
        let Some(text) = tree.read_text(path).ok().filter(|text| comment::has_marker(text)) else {
            return Vec::new();
        };
        let answers = self.for_each_region(path, &text, places, |quoter, cited, mark| {
            let &CitedPlace { index, region, stage } = cited;
            let place = FindingPlace { weakness: &Weakness::of(&findings[index]), region, stage };
            Some((index, quoter.foreign_ignore(&place, mark)?))
        });
        answers.into_iter().flatten().collect()
    }
}

fn places_by_file(findings: &[Finding]) -> HashMap<&RepoPath, Vec<CitedPlace<'_>>> {
    let mut by_file: HashMap<_, Vec<_>> = HashMap::new();
    for (index, finding) in findings.iter().enumerate() {
        if finding.inline_ignore.is_some() || finding.origin == Origin::Dependency {
            continue;
        }
        // The steps of a finding in infrastructure are references, and a comment there is not about it.
        let flow = if finding.origin == Origin::Pattern { &[] } else { finding.flow.as_slice() };
        let mut steps = flow.iter().map(|step| &step.location);
        let ends = steps.next_back().into_iter().chain(&finding.location);
        let source = steps.next().map(|source| (source, FlowStage::Source));
        let places = ends
            .map(|end| (end, FlowStage::Sink))
            .chain(source)
            .chain(steps.map(|step| (step, FlowStage::Between)));
        for (location, stage) in places {
            let cited = location.region.as_ref().map(|region| CitedPlace { index, region, stage });
            by_file.entry(&location.path).or_default().extend(cited);
        }
    }
    by_file
}
