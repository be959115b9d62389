//! Looking through a tree for values that are already known to be secrets.
//!
//! The rules run only on lines that hold the start of such a value, as it is or as it was written,
//! in the open or encoded. A rule cannot find the value anywhere else, so the answer is that of a
//! whole scan, for little more than the cost of reading the files.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use memchr::memmem;
use rayon::prelude::*;
use smith_finding::{Excerpt, Fingerprint, InlineIgnore, Location, Region, RepoPath, Severity};
use smith_source::{Content, Tree};

use crate::MASK;
use crate::foreign::{FindingPlace, FlowStage, Weakness};
use crate::lines::Cursor;
use crate::matcher::Matcher;
use crate::prefilter::{MIN_LITERAL_BYTES, Prefilter};
use crate::rules::RuleSet;
use crate::secret::{encoded, value};
use crate::secret_value::{FoundSecret, SecretValue};
use crate::weights::Weight;

/// A place where the tree holds a secret.
#[derive(Clone, Debug)]
pub struct TreeCopy {
    /// Where it is.
    pub location: Location,
    /// The masked source there.
    pub excerpt: Option<Excerpt>,
    /// The ignore comment there.
    pub inline_ignore: Option<InlineIgnore>,
    /// The severity of its finding; absent if no rule reports it there.
    pub severity: Option<Severity>,
    /// The fingerprint of that finding.
    pub fingerprint: Option<Fingerprint>,
}

impl TreeCopy {
    /// Greatest for the copy that matters most, and among equals for the first.
    fn weight(&self) -> impl Ord + '_ {
        let place = Reverse((&self.location.path, self.location.start_line()));
        (self.severity.is_some(), self.inline_ignore.is_none(), self.severity, place)
    }
}

/// For each of `values` that `tree` holds, the copy that matters most.
///
/// A value that no rule reports counts too, unless it is so common a word that it may be there by
/// chance.
pub fn find_copies(
    rules: &RuleSet,
    tree: &Tree,
    values: &[SecretValue],
    interrupt: &AtomicBool,
) -> HashMap<SecretValue, TreeCopy> {
    let probes = Probes::new(values);
    let next_file = AtomicUsize::new(0);
    let workers = (0..rayon::current_num_threads()).into_par_iter();
    let results = workers.map(|_| search_files(rules, tree, &probes, &next_file, interrupt));
    let mut best = BestCopies::default();
    for found in results.collect::<Vec<_>>() {
        for (value, copy) in found.0 {
            best.offer(value, copy);
        }
    }
    best.0
}

/// One thread's share of [`find_copies`]. It takes one file after another until none is left.
fn search_files(
    rules: &RuleSet,
    tree: &Tree,
    probes: &Probes<'_>,
    next_file: &AtomicUsize,
    interrupt: &AtomicBool,
) -> BestCopies {
    let matcher = rules.matcher().within(tree);
    let mut search = CopySearch { probes, matcher, best: BestCopies::default() };
    let mut buffer = Vec::new();
    while !interrupt.load(Ordering::Relaxed)
        && let Some(file) = tree.files().get(next_file.fetch_add(1, Ordering::Relaxed))
    {
        match tree.read_content(file, &mut buffer) {
            Ok(Content::Text(text)) => search.visit(&file.path, &text),
            Ok(Content::Archive(bytes)) => search.visit_archive(&file.path, bytes),
            // A file that cannot be read is a gap of the tree's own scan.
            Err(_) => {}
        }
    }
    search.best
}

#[derive(Default)]
struct BestCopies(HashMap<SecretValue, TreeCopy>);

impl BestCopies {
    fn offer(&mut self, value: SecretValue, copy: TreeCopy) {
        if self.0.get(&value).is_none_or(|known| known.weight() < copy.weight()) {
            self.0.insert(value, copy);
        }
    }
}

/// The start of some values, and those of them that are no common words.
struct Probe<'v> {
    start: String,
    distinctive: Vec<&'v SecretValue>,
}

struct Probes<'v> {
    wanted: HashSet<&'v SecretValue>,
    all: Vec<Probe<'v>>,
    prefilter: Prefilter,
}

impl<'v> Probes<'v> {
    fn new(values: &'v [SecretValue]) -> Self {
        let mut by_start: BTreeMap<&str, Vec<&SecretValue>> = BTreeMap::new();
        for secret in values {
            let [plain, written] = secret.probes();
            by_start.entry(written).or_default();
            let distinctive = by_start.entry(plain).or_default();
            if value::is_distinctive(secret.expose()) {
                distinctive.push(secret);
            }
        }
        let all: Vec<_> = (by_start.into_iter())
            .map(|(start, distinctive)| Probe { start: start.to_owned(), distinctive })
            .collect();
        let literals = all.iter().enumerate().map(|(index, probe)| {
            let is_usable = probe.start.len() >= MIN_LITERAL_BYTES;
            (index, if is_usable { std::slice::from_ref(&probe.start) } else { &[] })
        });
        Self { prefilter: Prefilter::new(literals), all, wanted: values.iter().collect() }
    }

    /// Each probe that `text` holds, and where.
    fn positions(&self, text: &str) -> Vec<(usize, &Probe<'v>)> {
        let bytes = text.as_bytes();
        let mut positions = Vec::new();
        self.prefilter.scan(bytes, 0..bytes.len(), |inside, indices| {
            for probe in indices.iter().map(|&index| &self.all[index]) {
                // The prefilter is blind to case, and gives some position inside the probe.
                let mut starts = (inside + 1).saturating_sub(probe.start.len())..=inside;
                let start =
                    starts.find(|&start| bytes[start..].starts_with(probe.start.as_bytes()));
                positions.extend(start.map(|start| (start, probe)));
            }
        });
        for probe in self.prefilter.unfiltered.iter().map(|&index| &self.all[index]) {
            positions.extend(memmem::find_iter(bytes, &probe.start).map(|start| (start, probe)));
        }
        positions
    }

    fn is_encoded_in(&self, run: &str) -> bool {
        let Some(text) = encoded::decode_text(run) else { return false };
        !self.positions(&text).is_empty()
            || encoded::runs(&text, 0..text.len()).any(|inner| self.is_encoded_in(&text[inner]))
    }
}

struct CopySearch<'a> {
    probes: &'a Probes<'a>,
    matcher: Matcher<'a>,
    best: BestCopies,
}

impl CopySearch<'_> {
    fn visit(&mut self, path: &RepoPath, text: &str) {
        let positions = self.probes.positions(text);
        let mut places: Vec<_> = positions.iter().map(|&(start, _)| start..start).collect();
        let runs = encoded::runs(text, 0..text.len());
        places.extend(runs.filter(|run| self.probes.is_encoded_in(&text[run.clone()])));
        if places.is_empty() {
            return;
        }
        places.sort_unstable_by_key(|place| place.start);
        let weights = self.matcher.weigh_near(path, text, &places);
        if weights.by_value.iter().any(|(value, &weight)| self.would_improve(value, weight)) {
            for secret in self.matcher.secrets_in(path, text).secrets {
                self.offer_reported(secret);
            }
        }
        for (start, probe) in positions {
            for &secret in &probe.distinctive {
                let span = start..start + secret.expose().len();
                // A worker takes files in order, so a copy that it already has is the better one.
                if !self.best.0.contains_key(secret) && stands_alone(text, &span, secret) {
                    let copy = unreported_copy(self.matcher.search.rules, path, text, span);
                    self.best.offer(secret.clone(), copy);
                }
            }
        }
    }

    fn visit_archive(&mut self, path: &RepoPath, bytes: &[u8]) {
        for secret in self.matcher.secrets_in_archive(path, bytes).secrets {
            self.offer_reported(secret);
        }
    }

    /// Whether `value` is wanted, and no earlier file has it with as much `weight`.
    fn would_improve(&self, value: &SecretValue, weight: Weight) -> bool {
        if !self.probes.wanted.contains(value) {
            return false;
        }
        match self.best.0.get(value) {
            Some(TreeCopy { severity: Some(severity), inline_ignore, .. }) => {
                (inline_ignore.is_none(), *severity) < weight
            }
            _ => true,
        }
    }

    fn offer_reported(&mut self, FoundSecret { finding, value }: FoundSecret) {
        let Some(location) = finding.location else { return };
        let copy = TreeCopy {
            location,
            excerpt: finding.excerpt,
            inline_ignore: finding.inline_ignore,
            severity: Some(finding.severity),
            fingerprint: Some(finding.fingerprint),
        };
        self.best.offer(value, copy);
    }
}

/// Whether `span` holds `secret`, and not a part of a longer word.
fn stands_alone(text: &str, span: &Range<usize>, secret: &SecretValue) -> bool {
    text.get(span.clone()) == Some(secret.expose())
        && !text[..span.start].ends_with(char::is_alphanumeric)
        && !text[span.end..].starts_with(char::is_alphanumeric)
}

/// The copy at `span`, which no rule reports.
fn unreported_copy(rules: &RuleSet, path: &RepoPath, text: &str, span: Range<usize>) -> TreeCopy {
    let secret = &text[span.clone()];
    let start = Cursor::new(text).advance(span.start).clone();
    let region = |shown: &str| Region {
        columns: Some(start.column..start.column + shown.chars().count() as u32),
        ..Region::lines(start.line, start.line)
    };
    // No rule knows the value here, so none would mask it.
    let masked = text.replace(secret, MASK);
    let mut quotes =
        rules.for_each_region(path, &masked, &[region(MASK)], |quoter, region: &Region, mark| {
            let place = FindingPlace { weakness: &Weakness::TOKEN, region, stage: FlowStage::Sink };
            let own = quoter.inline_ignore(region.start_line, mark.clone());
            let comment = own.or_else(|| quoter.foreign_ignore(&place, mark.clone()));
            Some((quoter.excerpt(region, mark)?, comment))
        });
    let (excerpt, inline_ignore) = quotes.pop().flatten().unzip();
    TreeCopy {
        location: Location { path: path.clone(), region: Some(region(secret)) },
        excerpt,
        inline_ignore: inline_ignore.flatten(),
        severity: None,
        fingerprint: None,
    }
}
