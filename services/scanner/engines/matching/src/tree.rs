//! Scanning a whole tree.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rayon::prelude::*;
use smith_finding::{
    Check, Coverage, Finding, Gap, LanguageCoverage, assign_fingerprints, counted,
};
use smith_source::{Content, Language, LanguageKind, LeftOut, ReadError, Tree};

use crate::document::Document;
use crate::matcher::{Checks, Matches};
use crate::rules::RuleSet;
use crate::secret_value::FoundSecret;

static NEVER: AtomicBool = AtomicBool::new(false);

/// What to scan a tree for. The default is everything.
#[derive(Clone, Copy)]
pub struct ScanOptions<'a> {
    /// Whether to report what the secret rules find.
    pub secrets: bool,
    /// Whether to report what the other rules find.
    pub patterns: bool,
    /// Once this is set, no further file is read.
    pub interrupt: &'a AtomicBool,
}

impl Default for ScanOptions<'_> {
    fn default() -> Self {
        Self { secrets: true, patterns: true, interrupt: &NEVER }
    }
}

/// The result of [`scan_tree`].
#[derive(Clone, Debug)]
pub struct TreeScan {
    /// In the order of files and lines, with the copies of each identity numbered.
    pub findings: Vec<Finding>,
    /// The secrets among them, each with its value, in no order.
    pub secrets: Vec<FoundSecret>,
    /// What was and was not searched.
    pub coverage: Coverage,
}

/// What one thread has found and counted.
#[derive(Default)]
struct Tally {
    findings: Vec<Finding>,
    secrets: Vec<FoundSecret>,
    gaps: Vec<Gap>,
    languages: BTreeMap<Option<Language>, Counts>,
    archives: usize,
    binary: usize,
    in_tests: usize,
}

/// The text files of one language.
#[derive(Clone, Copy, Default)]
struct Counts {
    searched: usize,
    /// Those of the searched files that only secret rules ran on.
    generated: usize,
    unread: usize,
}

impl Tally {
    fn merge(mut self, other: Self) -> Self {
        self.findings.extend(other.findings);
        self.secrets.extend(other.secrets);
        self.gaps.extend(other.gaps);
        for (language, theirs) in other.languages {
            let ours = self.languages.entry(language).or_default();
            ours.searched += theirs.searched;
            ours.generated += theirs.generated;
            ours.unread += theirs.unread;
        }
        self.archives += other.archives;
        self.binary += other.binary;
        self.in_tests += other.in_tests;
        self
    }

    fn add(&mut self, matches: Matches) {
        self.findings.extend(matches.findings);
        self.secrets.extend(matches.secrets);
        self.gaps.extend(matches.gaps);
        self.in_tests += matches.in_tests;
    }

    fn count_searched(&mut self, document: &Document<'_>, is_generated: bool) {
        // The rules for Python do not run on `settings.py.j2`, so it does not count as Python.
        let language = document.language.filter(|language| {
            language.kind() != LanguageKind::Program || language.as_program(document.path).is_some()
        });
        let counts = self.languages.entry(language).or_default();
        counts.searched += 1;
        counts.generated += usize::from(is_generated);
    }

    fn searched(&self) -> usize {
        self.languages.values().map(|counts| counts.searched).sum()
    }
}

/// Runs `rules` on every text file of `tree`, in parallel.
pub fn scan_tree(rules: &RuleSet, tree: &Tree, options: ScanOptions<'_>) -> TreeScan {
    let next_file = AtomicUsize::new(0);
    let workers = (0..rayon::current_num_threads()).into_par_iter();
    let tallies = workers.map(|_| scan_files(rules, tree, &options, &next_file));
    let mut tally = tallies.reduce(Tally::default, Tally::merge);
    assign_fingerprints(&mut tally.findings);
    tally.gaps.extend_from_slice(tree.gaps());
    let languages = languages(rules, &options, &tally);
    let is_any_covered =
        languages.iter().any(|language| language.looked_at.values().any(|&files| files > 0));
    if tally.searched() + tally.archives == 0 {
        tally.gaps.push(Gap::new("the source", "it has no text file, so nothing was searched"));
    } else if options.patterns && !options.secrets && !is_any_covered {
        tally.gaps.push(Gap::new("the source", "no pattern rule is for any of its languages"));
    }
    tally.gaps.sort();

    let coverage = if options.interrupt.load(Ordering::Relaxed) {
        Coverage::outstanding(format!("interrupted after {}", counted(tally.searched(), "file")))
    } else if !options.secrets && !options.patterns && tally.gaps.is_empty() {
        let note = format!("listed {}", counted(tally.searched(), "file"));
        Coverage { languages, ..Coverage::skipped(note) }
    } else {
        Coverage { languages, ..Coverage::done(note(rules, tree, &options, &tally), tally.gaps) }
    };
    TreeScan { findings: tally.findings, secrets: tally.secrets, coverage }
}

/// Takes one file after another until none is left, so that a large file holds up no others.
fn scan_files(
    rules: &RuleSet,
    tree: &Tree,
    options: &ScanOptions<'_>,
    next_file: &AtomicUsize,
) -> Tally {
    let mut tally = Tally::default();
    let mut matcher = rules.matcher();
    let mut buffer = Vec::new();
    while !options.interrupt.load(Ordering::Relaxed)
        && let Some(file) = tree.files().get(next_file.fetch_add(1, Ordering::Relaxed))
    {
        match tree.read_content(file, &mut buffer) {
            Ok(Content::Text(text)) => {
                let document = Document::within(Some(tree), &file.path, &text);
                let is_generated = options.patterns && tree.is_generated(&file.path, &text);
                let checks = Checks {
                    secrets: options.secrets,
                    patterns: options.patterns && !is_generated,
                };
                if checks.secrets || checks.patterns {
                    tally.add(matcher.find(&document, checks));
                }
                tally.count_searched(&document, is_generated);
            }
            Ok(Content::Archive(bytes)) if options.secrets => {
                tally.archives += 1;
                tally.add(matcher.secrets_in_archive(&file.path, bytes));
            }
            Ok(Content::Archive(_)) | Err(ReadError::Binary) => tally.binary += 1,
            Err(error) => {
                tally.languages.entry(tree.language(&file.path)).or_default().unread += 1;
                tally.gaps.push(Gap::unanalysed(&file.path, error));
            }
        }
    }
    tally
}

fn languages(rules: &RuleSet, options: &ScanOptions<'_>, tally: &Tally) -> Vec<LanguageCoverage> {
    let mut languages = Vec::new();
    for (language, counts) in &tally.languages {
        let name = language.map_or_else(|| "Other text".to_owned(), |known| known.to_string());
        let mut coverage = LanguageCoverage::new(name, counts.searched + counts.unread);
        if options.secrets {
            let has_rules = rules.lack_of_secret_rules().is_none();
            coverage.looked_at.insert(Check::Secrets, if has_rules { counts.searched } else { 0 });
        }
        if options.patterns {
            let written = counts.searched - counts.generated;
            let has_rules = has_pattern_rules(rules, *language);
            coverage.looked_at.insert(Check::Patterns, if has_rules { written } else { 0 });
        }
        languages.push(coverage);
    }
    languages
}

/// Whether a rule for unsafe code applies to an ordinarily named file of `language`.
fn has_pattern_rules(rules: &RuleSet, language: Option<Language>) -> bool {
    let extension = language.map_or("unknown", Language::usual_extension);
    let name = format!("any.{extension}");
    let mut patterns = rules.rules().filter(|rule| rule.secret_kind.is_none());
    // A `Makefile` has its "extension" as its whole name.
    patterns.any(|rule| rule.applies_to_path(&name) || rule.applies_to_path(extension))
}

fn note(rules: &RuleSet, tree: &Tree, options: &ScanOptions<'_>, tally: &Tally) -> String {
    let ran = rules.rules().filter(|rule| match rule.secret_kind {
        Some(_) => options.secrets,
        None => options.patterns,
    });
    let mut note = format!(
        "searched {} with {}",
        counted(tally.searched(), "file"),
        counted(ran.count(), "rule"),
    );
    if tally.archives > 0 {
        note += &format!("; opened {}", counted(tally.archives, "archive"));
    }
    let generated: usize = tally.languages.values().map(|counts| counts.generated).sum();
    if generated > 0 {
        note += &format!("; only secret rules ran on {}", counted(generated, "generated file"));
    }
    if tally.in_tests > 0 {
        note +=
            &format!("; not reported: {} in test code", counted(tally.in_tests, "unsafe pattern"));
    }
    let left_out = LeftOut { binary: tally.binary, ..tree.left_out() };
    if left_out != LeftOut::default() {
        note += &format!("; left out: {left_out}");
    }
    note
}
