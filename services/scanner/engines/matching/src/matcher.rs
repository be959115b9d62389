//! From a text to its findings.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use smith_finding::{
    Anchor, Finding, Gap, Identity, Location, Origin, Region, RepoPath, Secret, Severity,
    assign_fingerprints, counted,
};
use smith_source::Tree;

use crate::document::Document;
use crate::foreign::{FindingPlace, FlowStage, Weakness};
use crate::lines::Cursor;
use crate::mask::Masked;
use crate::outline::Site;
use crate::quote::Quoter;
use crate::rules::{RuleOrigin, RuleSet, Selection};
use crate::search::{Hit, Rating, Search, SearchResult};
use crate::secret::{self, rescan};
use crate::secret_value::FoundSecret;

/// A file with more findings than this is data of some kind. The worst are kept.
pub(crate) const MAX_FINDINGS_PER_FILE: usize = 10_000;

/// What the rules found in one text.
#[derive(Clone, Debug, Default)]
pub struct Matches {
    /// In the order of the text.
    pub findings: Vec<Finding>,
    /// Those of the findings that are secrets, each with its value.
    pub secrets: Vec<FoundSecret>,
    /// What was not searched or not listed.
    pub gaps: Vec<Gap>,
    /// How many matches of unsafe code were in tests, which misuse things on purpose.
    pub in_tests: usize,
}

/// Which findings to make.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Checks {
    pub(crate) secrets: bool,
    pub(crate) patterns: bool,
}

/// Runs a [`RuleSet`] on one text after another. Each thread has its own.
pub struct Matcher<'r> {
    pub(crate) search: Search<'r>,
    tree: Option<&'r Tree>,
}

impl RuleSet {
    /// A matcher for the calling thread.
    pub fn matcher(&self) -> Matcher<'_> {
        Matcher { search: Search::new(self), tree: None }
    }
}

impl<'r> Matcher<'r> {
    /// Ranks what is found at a path that `tree` lists by that file's role, as a scan of the tree
    /// does. Any other text has the role that its path and its content give.
    pub fn within(self, tree: &'r Tree) -> Self {
        Self { tree: Some(tree), ..self }
    }

    pub(crate) fn document<'t>(&self, path: &'t RepoPath, text: &'t str) -> Document<'t>
    where
        'r: 't,
    {
        Document::within(self.tree, path, text)
    }
}

impl Matcher<'_> {
    /// The secrets in `text`. Each one's identity comes from its value alone.
    pub fn secrets_in(&mut self, path: &RepoPath, text: &str) -> Matches {
        self.find(&self.document(path, text), Checks { secrets: true, patterns: false })
    }

    /// Those of [`Self::secrets_in`] that an edit can have brought about, at the cost of searching
    /// little more than the edited lines. `changed` holds the edits' byte ranges, in order.
    pub fn secrets_near(
        &mut self,
        path: &RepoPath,
        text: &str,
        changed: &[Range<usize>],
    ) -> Matches {
        let document = self.document(path, text);
        let near = self.search.run_on(
            &document,
            Selection::Secrets,
            &rescan::lines_to_search(text, changed),
        );
        let reported = near.hits.iter().filter(|hit| hit.rating.is_some());
        let starts: HashSet<usize> = reported.map(|hit| hit.span.start).collect();
        if starts.is_empty() {
            return Matches { gaps: near.gaps, ..Matches::default() };
        }
        // An excerpt has to hide the secrets of the unchanged lines as well.
        let whole = self.search.run(&document, Selection::Secrets);
        report(&document, whole, |hit| hit.value.is_some() && starts.contains(&hit.span.start))
    }

    /// `text` with the same lines, and every value that may be a secret replaced by
    /// [`MASK`](crate::MASK).
    pub fn mask<'t>(&mut self, path: &RepoPath, text: &'t str) -> Cow<'t, str> {
        let document = Document::new(path, text);
        let hits = self.search.run(&document, Selection::Secrets).hits;
        Masked::new(text, crate::mask::suspects(&document, &hits)).text
    }

    pub(crate) fn find(&mut self, document: &Document<'_>, wanted: Checks) -> Matches {
        let selection = if wanted.patterns { Selection::All } else { Selection::Secrets };
        let result = self.search.run(document, selection);
        report(document, result, |hit| match hit.value {
            Some(_) => wanted.secrets,
            None => wanted.patterns,
        })
    }
}

/// Makes findings of the `wanted` hits. The others are still masked in their excerpts.
fn report(
    document: &Document<'_>,
    SearchResult { hits, mut gaps }: SearchResult<'_>,
    wanted: impl Fn(&Hit<'_>) -> bool,
) -> Matches {
    let rated = hits.iter().filter(|hit| hit.rating.is_some()).cloned();
    let (secrets, mut chosen): (Vec<_>, Vec<_>) = rated.partition(|hit| hit.value.is_some());
    chosen.extend(secret::distinct(secrets));
    chosen.retain(wanted);
    let mut placed = one_per_weakness(with_regions(document.text, chosen));
    let in_tests =
        placed.extract_if(.., |placed| is_pattern_in_test(&placed.hit, document)).count();
    if placed.is_empty() {
        return Matches { gaps, in_tests, ..Matches::default() };
    }
    if placed.len() > MAX_FINDINGS_PER_FILE {
        let left = counted(placed.len() - MAX_FINDINGS_PER_FILE, "more finding");
        gaps.push(Gap::partly_analysed(document.path, format!("{left} not listed")));
        placed.truncate(MAX_FINDINGS_PER_FILE);
    }
    placed.sort_by_key(|placed| (placed.hit.span.start, &placed.hit.rule.id));

    let masked = Masked::new(document.text, crate::mask::suspects(document, &hits));
    let mut quoter = Quoter::new(document, &masked);
    let mut values = Vec::new();
    let mut findings = Vec::new();
    for placed in placed {
        values.push(placed.hit.value.clone());
        findings.push(placed.finding(document.path, &mut quoter));
    }
    assign_fingerprints(&mut Vec::from_iter(&mut findings));
    let mut secrets = Vec::new();
    for (finding, value) in findings.iter().zip(values) {
        if let Some(value) = value {
            secrets.push(FoundSecret { value, finding: finding.clone() });
        }
    }
    Matches { secrets, findings, gaps, in_tests }
}

/// Tests misuse things on purpose. A custom rule's own `files` say where it matters.
fn is_pattern_in_test(hit: &Hit<'_>, document: &Document<'_>) -> bool {
    hit.value.is_none()
        && hit.rule.origin == RuleOrigin::Builtin
        && document.role_at(hit.span.start).is_test()
}

/// A hit that is to be reported, with its lines and columns.
struct Placed<'r> {
    hit: Hit<'r>,
    rating: Rating,
    region: Region,
}

fn with_regions<'r>(text: &str, mut hits: Vec<Hit<'r>>) -> Vec<Placed<'r>> {
    hits.sort_by_key(|hit| hit.span.start);
    let mut start = Cursor::new(text);
    let mut placed = Vec::new();
    for hit in hits {
        let Some(rating) = hit.rating else { continue };
        let mut end = start.advance(hit.span.start).clone();
        end.advance(hit.span.end);
        let columns = Some(start.column..end.column);
        let region = Region { start_line: start.line, end_line: end.line, columns };
        placed.push(Placed { hit, rating, region });
    }
    placed
}

/// Keeps each line's worst hit of each weakness, and each of its secrets once. Worst come first.
fn one_per_weakness(mut placed: Vec<Placed<'_>>) -> Vec<Placed<'_>> {
    placed.sort_by_key(|Placed { hit, rating, .. }| {
        Reverse((rating.severity, hit.value.is_some(), rating.confidence, Reverse(&hit.rule.id)))
    });
    let mut secrets = HashSet::new();
    let mut weaknesses = HashSet::new();
    placed.retain(|Placed { hit, rating, region }| {
        let weakness = (region.start_line, hit.rule.cwe.ok_or(&hit.rule.id));
        let is_first = weaknesses.insert(weakness);
        let Some(value) = hit.value.clone() else { return is_first };
        // A manual repeats its made-up key in every example, so that is kept once for the file.
        let is_doubted = rating.severity <= Severity::Low && rating.severity < hit.rule.severity;
        let line = (!is_doubted).then_some(region.start_line);
        secrets.insert((line, value))
    });
    placed
}

impl Placed<'_> {
    fn finding(self, path: &RepoPath, quoter: &mut Quoter<'_>) -> Finding {
        let Self { hit: Hit { rule, span, value, is_encoded, .. }, rating, region } = self;
        let line = region.start_line;
        let excerpt = quoter.excerpt(&region, Some(span.clone()));
        let (identity, anchor) = match value {
            Some(value) => (value.identity(), Anchor::default()),
            None => {
                let by_line = Identity::of_line(rule.id.as_str(), quoter.line(line));
                let site = quoter.site(line, Some(span.clone()));
                Site::identify(rule.id.as_str(), by_line, None, site.as_ref())
            }
        };
        let encoding = is_encoded
            .then_some("The value is encoded in base64 or hexadecimal, which hides nothing.");
        let remarks: Vec<_> = encoding.into_iter().chain(rating.remark).collect();
        let (id, category) = (rule.id.clone(), rule.category.clone());
        let mut finding = Finding {
            confidence: rating.confidence,
            cwe: rule.cwe,
            description: rule.description.clone(),
            details: remarks.join(" "),
            suggestion: rule.advice.clone(),
            excerpt,
            inline_ignore: quoter.inline_ignore(line, Some(span.clone())),
            anchor,
            location: Some(Location { path: path.clone(), region: Some(region.clone()) }),
            secret: rule.secret_kind.map(|kind| Secret {
                kind,
                provider: rule.provider.clone(),
                revoke_url: rule.revoke_url.clone(),
                commit: None,
                in_tree: true,
            }),
            ..Finding::new(identity, Origin::Pattern, id, category, rating.severity, &rule.title)
        };
        if finding.inline_ignore.is_none() {
            let place = FindingPlace {
                weakness: &Weakness::of(&finding),
                region: &region,
                stage: FlowStage::Sink,
            };
            finding.inline_ignore = quoter.foreign_ignore(&place, Some(span));
        }
        finding
    }
}
