//! Running the rules on one text.

use std::ops::Range;

use smith_finding::{Confidence, Gap, SecretKind, Severity};
use smith_source::Role;

use crate::document::Document;
use crate::lines::{Cursor, between_escapes, indentation, line_at, lines_from};
use crate::prefilter::Prefilter;
use crate::rules::{LineSummary, RegexError, RegexMatch, Rule, RuleOrigin, RuleSet, Selection};
use crate::secret::{self, encoded};
use crate::secret_value::SecretValue;

/// How many layers of base64 or hexadecimal are taken off.
const MAX_DECODING_DEPTH: u8 = 2;
const UNLESS_REACH_BYTES: usize = 1000;

/// How a hit is to be reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rating {
    pub(crate) severity: Severity,
    pub(crate) confidence: Confidence,
    /// Why it is rated lower than its rule.
    pub(crate) remark: Option<&'static str>,
}

impl Rating {
    pub(crate) fn of(rule: &Rule) -> Self {
        Self { severity: rule.severity, confidence: rule.confidence, remark: None }
    }

    pub(crate) fn at_most(self, severity: Severity, percent: u32, remark: &'static str) -> Self {
        Self {
            severity: self.severity.min(severity),
            confidence: self.confidence.min(Confidence::percent(percent)),
            remark: Some(remark),
        }
    }
}

/// A match that is to be reported, masked, or both.
#[derive(Clone, Debug)]
pub(crate) struct Hit<'r> {
    pub(crate) rule: &'r Rule,
    /// What a finding points at.
    pub(crate) span: Range<usize>,
    /// What masking replaces; may be empty.
    pub(crate) hidden: Range<usize>,
    /// Absent if it is only masked.
    pub(crate) rating: Option<Rating>,
    /// Present for a secret.
    pub(crate) value: Option<SecretValue>,
    /// Whether it was found by decoding `span`.
    pub(crate) is_encoded: bool,
}

#[derive(Debug, Default)]
pub(crate) struct SearchResult<'r> {
    pub(crate) hits: Vec<Hit<'r>>,
    pub(crate) gaps: Vec<Gap>,
}

/// What one search has learnt of one rule.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Untried,
    /// It has seen the lines before this position.
    RanUpTo(usize),
    /// It is not for this file, or has failed in it.
    Finished,
}

struct Line {
    range: Range<usize>,
    summary: LineSummary,
}

impl Line {
    fn new(text: &str, range: Range<usize>) -> Self {
        Self { summary: LineSummary::of(&text.as_bytes()[range.clone()]), range }
    }
}

/// One thread's scratch space.
pub(crate) struct Search<'r> {
    pub(crate) rules: &'r RuleSet,
    progress: Vec<Progress>,
    decoding_depth: u8,
}

impl<'r> Search<'r> {
    pub(crate) fn new(rules: &'r RuleSet) -> Self {
        Self { rules, progress: vec![Progress::Untried; rules.all.len()], decoding_depth: 0 }
    }

    pub(crate) fn run(
        &mut self,
        document: &Document<'_>,
        selection: Selection,
    ) -> SearchResult<'r> {
        self.run_on(document, selection, std::slice::from_ref(&(0..document.text.len())))
    }

    /// Searches `ranges`, which are whole lines, in order.
    ///
    /// Skipping a line that lacks a rule's literals or its other needs loses nothing, because both
    /// are read off the regex and hold for every match.
    pub(crate) fn run_on(
        &mut self,
        document: &Document<'_>,
        selection: Selection,
        ranges: &[Range<usize>],
    ) -> SearchResult<'r> {
        let prefilter = self.rules.prefilter(selection);
        let mut result = SearchResult::default();
        self.progress.fill(Progress::Untried);
        for range in ranges {
            self.search_literals(prefilter, document, range, &mut result);
        }
        let mut unfiltered = prefilter.unfiltered.clone();
        unfiltered.retain(|&rule| self.applies(rule, document));
        if !unfiltered.is_empty() {
            for range in ranges {
                self.search_every_line(&unfiltered, document, range, &mut result);
            }
        }
        // Decoding comes last, because the search of a decoded text resets `progress`.
        for range in ranges {
            for run in encoded::runs(document.text, range.clone()) {
                self.search_encoded(document, run, &mut result);
            }
        }
        result
    }

    /// Tries each rule on the lines that hold one of its literals.
    fn search_literals(
        &mut self,
        prefilter: &Prefilter,
        document: &Document<'_>,
        range: &Range<usize>,
        result: &mut SearchResult<'r>,
    ) {
        let text = document.text;
        let mut line = Line::new(text, range.start..range.start);
        prefilter.scan(text.as_bytes(), range.clone(), |position, rules| {
            for &rule in rules {
                if !self.applies(rule, document) {
                    continue;
                }
                if position >= line.range.end {
                    line = Line::new(text, line_at(text, position));
                }
                self.try_line(rule, document, &line, result);
            }
        });
    }

    fn search_every_line(
        &mut self,
        rules: &[usize],
        document: &Document<'_>,
        range: &Range<usize>,
        result: &mut SearchResult<'r>,
    ) {
        let text = document.text;
        for line in lines_from(text, range.start).take_while(|line| line.start < range.end) {
            let line = Line::new(text, line);
            for &rule in rules {
                self.try_line(rule, document, &line, result);
            }
        }
    }

    fn applies(&mut self, index: usize, document: &Document<'_>) -> bool {
        let progress = &mut self.progress[index];
        if *progress == Progress::Untried {
            let applies = self.rules.all[index].applies_to(document);
            *progress = if applies { Progress::RanUpTo(0) } else { Progress::Finished };
        }
        *progress != Progress::Finished
    }

    fn try_line(
        &mut self,
        index: usize,
        document: &Document<'_>,
        line: &Line,
        result: &mut SearchResult<'r>,
    ) {
        let rule = &self.rules.all[index];
        let is_new =
            matches!(self.progress[index], Progress::RanUpTo(end) if end <= line.range.start);
        if !is_new || !rule.requirements.are_met_by(line.summary) {
            return;
        }
        self.progress[index] = match hits_on_line(rule, document, &line.range, &mut result.hits) {
            Ok(()) => Progress::RanUpTo(line.range.end + 1),
            Err(error) => {
                let number = Cursor::new(document.text).advance(line.range.start).line;
                let reason = format!("rule `{}` stopped at line {number}: {error}", rule.id);
                result.gaps.push(Gap::partly_analysed(document.path, reason));
                Progress::Finished
            }
        };
    }

    /// Searches the text that `run` encodes, if it encodes text.
    fn search_encoded(
        &mut self,
        document: &Document<'_>,
        run: Range<usize>,
        result: &mut SearchResult<'r>,
    ) {
        if self.decoding_depth == MAX_DECODING_DEPTH {
            return;
        }
        let Some(text) = encoded::decode_text(&document.text[run.clone()]) else { return };
        self.decoding_depth += 1;
        let inner = self.run(&document.embedded(&text), Selection::Secrets);
        self.decoding_depth -= 1;
        let secrets = secret::distinct(inner.hits).into_iter();
        let written = &document.text[run.clone()];
        for hit in secrets {
            let value = hit.value.map(|value| SecretValue::new(value.expose(), written));
            let (span, hidden) = (run.clone(), run.clone());
            result.hits.push(Hit { span, hidden, value, is_encoded: true, ..hit });
        }
        result.gaps.extend(inner.gaps);
    }
}

/// Adds what `rule` finds on one line to `hits`.
pub(crate) fn hits_on_line<'r>(
    rule: &'r Rule,
    document: &Document<'_>,
    line: &Range<usize>,
    hits: &mut Vec<Hit<'r>>,
) -> Result<(), RegexError> {
    let mut matches = Vec::new();
    if rule.secret_kind == Some(SecretKind::Vendor) && rule.origin == RuleOrigin::Builtin {
        // In `"one\ntwo"` no word boundary comes before the token.
        for part in between_escapes(document.text, line.clone()) {
            matches.extend(rule.find_all(document.text, part)?);
        }
    } else {
        matches = rule.find_all(document.text, line.clone())?;
    }
    if matches.is_empty() {
        return Ok(());
    }
    let first_new = hits.len();
    for found in matches {
        if rule.secret_kind.is_none() {
            hits.push(pattern_hit(rule, document, found));
            continue;
        }
        // A name inside the last value is part of that value.
        if hits[first_new..].last().is_none_or(|last| last.span.end <= found.secret.start) {
            hits.extend(secret::judge(rule, document, line, &found));
        }
    }
    for hit in hits[first_new..].iter_mut().filter(|hit| hit.rating.is_some()) {
        if rule.is_replaced || rule.excuses(surroundings(document.text, line, hit.span.start))? {
            hit.rating = None;
        }
    }
    Ok(())
}

/// What `unless` sees. All of a minified file is one line, and little of it bears on a hit.
fn surroundings<'t>(text: &'t str, line: &Range<usize>, position: usize) -> &'t str {
    let position = position.clamp(line.start, line.end);
    let start = position.saturating_sub(UNLESS_REACH_BYTES).max(line.start);
    let end = (position + UNLESS_REACH_BYTES).min(line.end);
    &text[text.floor_char_boundary(start)..text.ceil_char_boundary(end)]
}

/// A match of a rule for unsafe code. In a comment it is not reported, but its literal is masked.
fn pattern_hit<'r>(rule: &'r Rule, document: &Document<'_>, found: RegexMatch) -> Hit<'r> {
    let matched = &document.text[found.whole.clone()];
    let span = found.whole.start + indentation(matched)..found.whole.end;
    let is_code = !document.is_comment(span.start);
    let rating = is_code.then(|| pattern_rating(rule, document, span.start));
    let hidden = if rule.masks && found.secret != found.whole { found.secret } else { 0..0 };
    Hit { rule, span, hidden, rating, value: None, is_encoded: false }
}

fn pattern_rating(rule: &Rule, document: &Document<'_>, position: usize) -> Rating {
    let remark = match document.role_at(position) {
        // A custom rule's own `files` say where it matters.
        _ if rule.origin == RuleOrigin::Custom => return Rating::of(rule),
        Role::Product | Role::Example => return Rating::of(rule),
        Role::Test | Role::Fixture | Role::TestSupport => "The file serves tests.",
        Role::Documentation => "The file is documentation.",
        Role::Vendored => "The file is a copy of another project's code.",
    };
    Rating::of(rule).at_most(Severity::Low, 30, remark)
}

#[cfg(test)]
mod tests;
