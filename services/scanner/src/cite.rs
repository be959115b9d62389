//! Tying a finding to the source that it cites.

use std::collections::HashMap;

use rayon::prelude::*;
use smith_finding::{Excerpt, Finding, FlowStep, Location, Region, RepoPath};
use smith_matching::{Quote, RuleSet};
use smith_source::Tree;

use crate::fingerprints::{self, CitedCode};
use crate::workspace::Workspace;

/// A step can be a long statement, whose first lines are enough to recognise it.
const MAX_STEP_LINES: usize = 3;

impl Workspace {
    /// Masks the texts of findings that no rule match produced, and gives each its excerpt, the code
    /// at each step of its flow, its ignore comment and its fingerprint.
    pub(crate) fn cite(&self, tree: &Tree, findings: &mut [Finding]) {
        let rules = self.rules();
        let cited = findings.iter().flat_map(|finding| &finding.location);
        let quoted = cited.chain(step_locations(findings));
        let quotes =
            read_at(tree, quoted, |path, text, regions| rules.quote_all(path, text, regions));
        let ends = findings.iter().flat_map(fingerprints::places_to_read);
        let sites = read_at(tree, ends, |path, text, regions| rules.sites(path, text, regions));

        findings.par_iter_mut().for_each(|finding| {
            mask_prose(rules, finding);
            let quote = finding.location.as_ref().and_then(|location| quotes.get(location));
            finding.inline_ignore = quote.and_then(|quote| quote.inline_ignore.clone());
            finding.excerpt = quote.map(|quote| quote.excerpt.clone());
            add_step_excerpts(&mut finding.flow, &quotes);
        });
        rules.add_foreign_comments(tree, findings);
        fingerprints::assign(findings, &CitedCode { quotes, sites });
    }
}

fn step_locations(findings: &[Finding]) -> impl Iterator<Item = &Location> {
    findings.iter().flat_map(|finding| &finding.flow).map(|step| &step.location)
}

fn add_step_excerpts(flow: &mut [FlowStep], quotes: &HashMap<Location, Quote>) {
    for step in flow {
        let quoted = quotes.get(&step.location).zip(step.location.region.as_ref());
        step.excerpt = quoted.map(|(quote, region)| own_lines(&quote.excerpt, region));
    }
}

/// The start of `region`, without the lines that `excerpt` has around it.
fn own_lines(excerpt: &Excerpt, region: &Region) -> Excerpt {
    let numbered = (excerpt.first_line..).zip(&excerpt.lines);
    let own = numbered.filter(|(number, _)| region.has_line(*number));
    let lines = own.take(MAX_STEP_LINES).map(|(_, line)| line.clone()).collect();
    Excerpt { first_line: region.start_line, lines, mark: excerpt.mark.clone() }
}

pub(crate) fn mask_prose(rules: &RuleSet, finding: &mut Finding) {
    let Finding { title, description, details, suggestion, fix, .. } = finding;
    let replacement = fix.as_mut().map(|fix| &mut fix.replacement);
    for prose in [title, description, details, suggestion].into_iter().chain(replacement) {
        *prose = rules.mask_prose(prose).into();
    }
}

/// What `read` makes of each of `locations`, reading each file once.
fn read_at<'f, T: Send>(
    tree: &Tree,
    locations: impl Iterator<Item = &'f Location>,
    read: impl Fn(&RepoPath, &str, &[Region]) -> Vec<Option<T>> + Sync,
) -> HashMap<Location, T> {
    let mut by_file: HashMap<&RepoPath, Vec<Region>> = HashMap::new();
    for Location { path, region } in locations {
        by_file.entry(path).or_default().extend(region.clone());
    }
    let files = by_file.into_par_iter().flat_map_iter(|(path, regions)| {
        let answers = tree.read_text(path).map(|text| read(path, &text, &regions));
        let answered = regions.into_iter().zip(answers.unwrap_or_default());
        answered.filter_map(|(region, answer)| {
            Some((Location { path: path.clone(), region: Some(region) }, answer?))
        })
    });
    files.collect()
}
