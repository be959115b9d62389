//! Tying a finding to the source that it cites.

use std::collections::HashMap;

use rayon::prelude::*;
use smith_finding::{
    Excerpt, Finding, FlowStep, Identity, Location, Origin, Region, RepoPath, assign_fingerprints,
};
use smith_matching::{Quote, RuleSet, Site};
use smith_source::Tree;

use crate::workspace::Workspace;

/// A step can be a long statement, whose first lines are enough to recognise it.
const MAX_STEP_LINES: usize = 3;

impl Workspace {
    /// Masks the texts of findings that no rule match produced, and gives each its excerpt, the code
    /// at each step of its flow, its ignore comment and its fingerprint.
    pub(crate) fn cite(&self, tree: &Tree, findings: &mut [Finding]) {
        let rules = self.rules();
        let cited = findings.iter().flat_map(|finding| &finding.location);
        let quotes = self.quotes_at(tree, cited.chain(step_locations(findings)));
        let in_code = findings.iter().filter(|finding| finding.origin != Origin::Dependency);
        let ends = in_code.flat_map(|finding| [source_of(finding), sink_of(finding)]).flatten();
        let sites = read_at(tree, ends, |path, text, regions| rules.sites(path, text, regions));

        findings.par_iter_mut().for_each(|finding| {
            mask_prose(rules, finding);
            let quote = finding.location.as_ref().and_then(|location| quotes.get(location));
            // The audit knows a package by its name and version, wherever a file lists it.
            if finding.origin != Origin::Dependency {
                identify(finding, quote, &sites);
            }
            finding.inline_ignore = quote.and_then(|quote| quote.inline_ignore.clone());
            finding.excerpt = quote.map(|quote| quote.excerpt.clone());
            add_step_excerpts(&mut finding.flow, &quotes);
        });
        rules.add_foreign_comments(tree, findings);
        assign_fingerprints(&mut Vec::from_iter(findings));
    }

    /// Gives findings that were cited without their flows the code at each step.
    pub(crate) fn cite_steps(&self, tree: &Tree, findings: &mut [Finding]) {
        let quotes = self.quotes_at(tree, step_locations(findings));
        for finding in findings {
            add_step_excerpts(&mut finding.flow, &quotes);
        }
    }

    fn quotes_at<'f>(
        &self,
        tree: &Tree,
        locations: impl Iterator<Item = &'f Location>,
    ) -> HashMap<Location, Quote> {
        let rules = self.rules();
        read_at(tree, locations, |path, text, regions| rules.quote_all(path, text, regions))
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

fn source_of(finding: &Finding) -> Option<&Location> {
    finding.flow.first().map(|step| &step.location)
}

/// A flow may be reported at a caller of its sink, and that depends on how many callers there are.
fn sink_of(finding: &Finding) -> Option<&Location> {
    let Some(sink) = finding.flow.last().map(|step| &step.location) else {
        return finding.location.as_ref();
    };
    // At the sink itself, the finding's own location may be the more exact of the two.
    let is_at_sink =
        |own: &&Location| own.path == sink.path && own.start_line() == sink.start_line();
    finding.location.as_ref().filter(is_at_sink).or(Some(sink))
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

/// Gives `finding` its identity and anchor, from the code at its ends.
fn identify(finding: &mut Finding, quote: Option<&Quote>, sites: &HashMap<Location, Site>) {
    // A model words a finding afresh each time, so only its category joins the cited code.
    let issue = match finding.origin {
        Origin::Master => format!("review {}", finding.category),
        _ => finding.rule.to_string(),
    };
    let by_line = match quote {
        Some(quote) => Identity::of_line(&issue, &quote.line),
        None => {
            // With no place at all, only the title tells one problem from another.
            let subject = finding.path().map_or(&*finding.title, |path| path.file_name());
            let weakness = finding.cwe.map(|cwe| cwe.to_string()).unwrap_or_default();
            Identity::of(&[&issue, &weakness, subject])
        }
    };
    let [source, sink] = [source_of(finding), sink_of(finding)].map(|end| sites.get(end?));
    let (identity, anchor) = Site::identify(&issue, by_line, source, sink);
    finding.fingerprint = identity.into();
    finding.anchor = anchor;
}
