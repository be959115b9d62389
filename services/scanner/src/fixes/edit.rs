//! One fix compared with its file, with no scan.

use std::ops::Range;

use serde::de::IgnoredAny;
use smith_finding::{Finding, Fix, MASK, RepoPath, printable};
use smith_source::{Language, Tree};

use super::Refusal;
use crate::browse::MAX_LINE_CHARS;
use crate::masking::Masker;

const MAX_REPLACED_LINES: u32 = 50;

/// A fix that fits its file, and after which the file parses.
pub(super) struct Edit {
    /// With the lines that it replaces, and the file's line ends.
    pub(super) fix: Fix,
    /// The text of its file.
    pub(super) original: String,
    /// Where the lines are in that text.
    bytes: Range<usize>,
}

impl Edit {
    pub(super) fn of(finding: &Finding, tree: &Tree, masker: &Masker<'_>) -> Result<Self, Refusal> {
        let fix = finding.fix.as_ref().ok_or(Refusal::Misfit)?;
        // No edit takes a secret out of history, and the audit is not run again.
        if finding.has_own_evidence() {
            return Err(Refusal::Uncheckable);
        }
        // A mask may go on to say what kind of value it hides.
        if fix.replacement.contains(MASK.trim_end_matches(']')) {
            return Err(Refusal::Masked);
        }
        let path = &fix.path;
        let before = tree.read_text(path).map_err(|_| Refusal::Misfit)?;
        let edit = Self::place(fix, &before).ok_or(Refusal::Misfit)?;
        let after = edit.applied_to(&before);

        let Fix { replaced, replacement, start_line, .. } = &edit.fix;
        if !stands_at(&masker.source(path, &before), *start_line, replaced)
            || !stands_at(&masker.source(path, &after), *start_line, replacement)
        {
            return Err(Refusal::Masked);
        }
        // Flows are not followed in a generated file, so there they would only seem to be gone.
        if tree.is_generated(path, &after) {
            return Err(Refusal::Uncheckable);
        }
        let language = tree.language(path).ok_or(Refusal::Uncheckable)?;
        if !parses(path, language, &after)? || edit.leaves_its_block(language) {
            return Err(Refusal::Unparsable);
        }
        Ok(edit)
    }

    /// `None` if `text` lacks the lines, if the fix changes nothing, or if the model or a reader
    /// could not see all that it does.
    fn place(fix: &Fix, text: &str) -> Option<Self> {
        if fix.end_line - fix.start_line >= MAX_REPLACED_LINES {
            return None;
        }
        let mut lines = text.split_inclusive('\n');
        let start: usize = lines.by_ref().take(fix.start_line as usize - 1).map(str::len).sum();
        let whole: Vec<_> = lines.take(fix.lines().count()).collect();
        if whole.len() < fix.lines().count() {
            return None;
        }
        let whole = whole.concat();
        let unended = whole.strip_suffix("\r\n").or(whole.strip_suffix('\n'));
        let replaced = unended.unwrap_or(&whole).to_owned();
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let replacement = fix.replacement.replace('\n', line_end);
        let is_legible = replaced.lines().chain(replacement.lines()).all(is_legible);
        if !is_legible || replaced.lines().eq(replacement.lines()) {
            return None;
        }
        let bytes = start..start + replaced.len();
        Some(Self {
            fix: Fix { replaced, replacement, ..fix.clone() },
            original: text.to_owned(),
            bytes,
        })
    }

    /// `text` with this edit. Edits that are further down the file may have been made already.
    pub(super) fn applied_to(&self, text: &str) -> String {
        let mut edited = text.to_owned();
        edited.replace_range(self.bytes.clone(), &self.fix.replacement);
        edited
    }

    /// Models tend to drop the indentation. Where it has a meaning, the file may parse all the same.
    fn leaves_its_block(&self, language: Language) -> bool {
        matches!(language, Language::Python | Language::Yaml)
            && first_indent(&self.fix.replaced) != first_indent(&self.fix.replacement)
    }
}

fn first_indent(text: &str) -> Option<&str> {
    let line = text.lines().find(|line| !line.trim().is_empty())?;
    line.strip_suffix(line.trim_start())
}

/// Whether a model is shown all of `line`, and it has no control character or undecoded byte.
fn is_legible(line: &str) -> bool {
    line.chars().count() <= MAX_LINE_CHARS
        && !line.contains(char::REPLACEMENT_CHARACTER)
        && printable(line) == line.replace('\t', " ")
}

/// Whether `text` has the lines of `part`, from line `start` on.
fn stands_at(text: &str, start: u32, part: &str) -> bool {
    text.lines().skip(start as usize - 1).take(part.lines().count()).eq(part.lines())
}

fn parses(path: &RepoPath, language: Language, text: &str) -> Result<bool, Refusal> {
    Ok(match language {
        Language::Json => serde_json::from_str::<IgnoredAny>(text).is_ok(),
        Language::Yaml => serde_saphyr::from_multiple::<IgnoredAny>(text).is_ok(),
        _ => {
            let grammar = smith_flows::Language::of(language).ok_or(Refusal::Uncheckable)?;
            smith_flows::parses(path, grammar, text)
        }
    })
}
