//! Reading other scanners' ignore comments, each as its own scanner does.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};
use smith_source::Language;

use super::kinds::{self, Kinds, Weakness};
use crate::document::Document;
use crate::lines::Cursor;

/// How much of a line after a marker is read. A minified file can hold many on one line.
const MAX_COMMENT_BYTES: usize = 1000;

#[derive(Clone, Copy, Debug)]
enum Marker {
    Nosec,
    GosecDisable,
    Noqa,
    Nosemgrep,
    SecretAllowed,
    Pragma,
    CheckovSkip,
    CheckovAnnotation,
    Zizmor,
}

const MARKERS: [(&str, Marker); 10] = [
    ("nosec", Marker::Nosec),
    ("gosec:disable", Marker::GosecDisable),
    ("noqa", Marker::Noqa),
    ("nosem", Marker::Nosemgrep),
    ("gitleaks:allow", Marker::SecretAllowed),
    ("trufflehog:ignore", Marker::SecretAllowed),
    ("pragma:", Marker::Pragma),
    ("checkov:skip=", Marker::CheckovSkip),
    ("checkov.io/skip", Marker::CheckovAnnotation),
    ("zizmor: ignore[", Marker::Zizmor),
];

/// Unlike Aho-Corasick, a regex still searches with SIMD when it ignores case.
static FINDER: LazyLock<Regex> = LazyLock::new(|| {
    let any_marker = MARKERS.map(|(text, _)| regex::escape(text)).join("|");
    let mut builder = RegexBuilder::new(&any_marker);
    builder.case_insensitive(true).unicode(false).build().expect("the markers are escaped")
});

impl Marker {
    fn spelt(text: &str) -> Option<Self> {
        let (_, marker) = MARKERS.iter().find(|(own, _)| own.eq_ignore_ascii_case(text))?;
        Some(*marker)
    }

    /// These scanners take the words anywhere on a line, since JSON has no comments.
    fn works_outside_comments(self) -> bool {
        matches!(self, Self::SecretAllowed | Self::Pragma | Self::CheckovAnnotation)
    }
}

/// Which code a comment applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extent {
    Line,
    NextLine,
    /// Its own line or, if it stands alone, the lines beside it.
    Neighbours,
    /// The call that its line is a part of.
    Call,
    /// That too or, if it stands alone, the statement below.
    CallOrBelow,
    /// What starts on its line or, if it stands alone, on the next.
    Start,
    /// The resource that it is in.
    Resource,
    /// The step or key of a workflow that it is in.
    YamlNode,
    File,
}

/// Which weaknesses a comment applies to.
#[derive(Debug)]
pub(super) enum Subject {
    /// It names checks of these kinds.
    Named(Kinds),
    /// It names no check, and its scanner looks for these kinds.
    Bare(Kinds),
    /// It names no check, and its scanner's rules are an open set.
    Anything,
}

impl Subject {
    pub(super) fn includes(&self, weakness: &Weakness) -> bool {
        match self {
            Self::Named(kinds) => kinds.iter().any(|kind| kind.includes(weakness)),
            // Whoever silences a line has not thereby said that a live token on it is harmless.
            _ if weakness.is_vendor_token => false,
            Self::Bare(kinds) => kinds.iter().any(|kind| kind.includes(weakness)),
            Self::Anything => true,
        }
    }
}

/// One comment.
#[derive(Debug)]
pub(super) struct Comment {
    pub(super) line: u32,
    /// Its bytes, from the marker on.
    pub(super) span: Range<usize>,
    /// Whether no code comes before it on its line.
    pub(super) is_alone: bool,
    pub(super) extent: Extent,
    pub(super) subject: Subject,
}

/// Whether `text` may hold such a comment.
pub(super) fn has_marker(text: &str) -> bool {
    FINDER.is_match(text.as_bytes())
}

/// The comments of `document`, in order.
pub(super) fn comments(document: &Document<'_>) -> Vec<Comment> {
    let text = document.text;
    let mut cursor = Cursor::new(text);
    let mut comments = Vec::new();
    for found in FINDER.find_iter(text.as_bytes()).map(|found| found.range()) {
        let Some(marker) = Marker::spelt(&text[found.clone()]) else { continue };
        let line = MarkerLine::around(document, &found);
        if line.before.ends_with(is_in_a_name) {
            continue;
        }
        let Some((extent, subject)) = line.read(marker) else { continue };
        if !marker.works_outside_comments() && !document.is_comment(found.start) {
            continue;
        }
        let follows_code = line.before.contains(|c: char| c.is_alphanumeric() || ")]}".contains(c));
        comments.push(Comment {
            line: cursor.advance(found.start).line,
            span: found.start..found.end + line.after.trim_end().len(),
            is_alone: !follows_code,
            extent,
            subject,
        });
    }
    comments
}

fn is_in_a_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_in_a_name(character)).filter(|word| !word.is_empty())
}

/// Whether `word` is `letter` and three digits, as `B608` is.
fn is_code(word: &str, letter: char) -> bool {
    let digits = word.strip_prefix([letter, letter.to_ascii_lowercase()]).unwrap_or_default();
    digits.len() == 3 && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn lists(names: &[String], word: &str) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(word))
}

/// A marker's line, without the marker.
struct MarkerLine<'t> {
    language: Option<Language>,
    before: &'t str,
    after: &'t str,
}

impl<'t> MarkerLine<'t> {
    fn around(document: &Document<'t>, marker: &Range<usize>) -> Self {
        let text = document.text;
        let start = text.floor_char_boundary(marker.start.saturating_sub(MAX_COMMENT_BYTES));
        let end = text.floor_char_boundary(marker.end + MAX_COMMENT_BYTES);
        Self {
            language: document.language,
            before: text[start..marker.start].rsplit('\n').next().unwrap_or_default(),
            after: text[marker.end..end].lines().next().unwrap_or_default(),
        }
    }
    /// What the marker says; `None` if its scanner would not obey it here.
    fn read(&self, marker: Marker) -> Option<(Extent, Subject)> {
        let follows_hash = self.before.trim_end().ends_with('#');
        let ends_word = !self.after.starts_with(is_in_a_name);
        match (marker, self.language) {
            (Marker::Nosec, Some(Language::Python)) if follows_hash && ends_word => {
                Some((Extent::Call, self.bandit()))
            }
            (Marker::Nosec, Some(Language::Go)) if self.before.ends_with('#') && ends_word => {
                Some((Extent::CallOrBelow, self.gosec()))
            }
            (Marker::GosecDisable, Some(Language::Go)) => Some((Extent::CallOrBelow, self.gosec())),
            (Marker::Noqa, Some(Language::Python)) => self.ruff(),
            (Marker::Nosemgrep, _) => Some((Extent::Start, self.semgrep()?)),
            (Marker::SecretAllowed, _) => {
                Some((Extent::Line, Subject::Named(kinds::credentials())))
            }
            (Marker::Pragma, _) => {
                Some((self.detect_secrets()?, Subject::Named(kinds::credentials())))
            }
            (Marker::CheckovSkip, _) => Some(checkov(self.after)),
            (Marker::CheckovAnnotation, Some(Language::Yaml)) => {
                let (_, subject) = checkov(self.after.split_once(':')?.1);
                Some((Extent::Resource, subject))
            }
            (Marker::Zizmor, Some(Language::Yaml)) if follows_hash => {
                let (audits, _) = self.after.split_once(']')?;
                let kinds = kinds::matching(|kind| {
                    audits.split(',').any(|name| kind.zizmor.iter().any(|own| own == name.trim()))
                });
                Some((Extent::YamlNode, Subject::Named(kinds)))
            }
            _ => None,
        }
    }

    /// Bandit takes each word up to the next `#` that is a test's code or name, and skips the rest.
    fn bandit(&self) -> Subject {
        let tests = self.after.split('#').next().unwrap_or_default();
        let kinds = kinds::matching(|kind| words(tests).any(|word| lists(&kind.bandit, word)));
        if kinds.is_empty() && !words(tests).any(|word| is_code(word, 'B')) {
            return Subject::Bare(kinds::matching(|kind| !kind.bandit.is_empty()));
        }
        Subject::Named(kinds)
    }

    fn gosec(&self) -> Subject {
        let rules = self.after.split("--").next().unwrap_or_default();
        if !words(rules).any(|word| is_code(word, 'G')) {
            return Subject::Bare(kinds::matching(|kind| !kind.gosec.is_empty()));
        }
        Subject::Named(kinds::matching(|kind| words(rules).any(|word| lists(&kind.gosec, word))))
    }

    /// Ruff and Flake8 number Bandit's tests with an `S`. A bare `noqa` is nearly always about style.
    fn ruff(&self) -> Option<(Extent, Subject)> {
        let extent = match self.before.replace([' ', '\t'], "").as_str() {
            "#ruff:" | "#flake8:" => Extent::File,
            before if before.ends_with('#') => Extent::Call,
            _ => return None,
        };
        let list = self.after.trim_start().strip_prefix(':')?;
        let codes = words(list).take_while(|word| word.ends_with(|end: char| end.is_ascii_digit()));
        let tests: Vec<_> = codes
            .filter(|code| is_code(code, 'S'))
            .map(|code| format!("B{}", &code[1..]))
            .collect();
        if tests.is_empty() {
            return None;
        }
        let kinds = kinds::matching(|kind| tests.iter().any(|test| lists(&kind.bandit, test)));
        Some((extent, Subject::Named(kinds)))
    }

    fn semgrep(&self) -> Option<Subject> {
        let after = self.after.to_lowercase();
        let after = after.strip_prefix("grep").unwrap_or(&after);
        if after.starts_with(is_in_a_name) {
            return None;
        }
        let Some(list) = after.trim_start().strip_prefix([':', '=']) else {
            return Some(Subject::Anything);
        };
        let mut ids = list.split([',', ' ', '\t']).filter(|id| !id.is_empty());
        let Some(first) = ids.next() else { return Some(Subject::Anything) };
        // A reason may follow the ids, and its words name no rule.
        let further =
            ids.take_while(|id| id.starts_with(char::is_alphabetic) && id.contains(['.', '-']));
        let ids = [first].into_iter().chain(further);
        Some(Subject::Named(ids.flat_map(kinds::of_semgrep).collect()))
    }

    fn detect_secrets(&self) -> Option<Extent> {
        let opener = self.before.trim_end();
        if !["#", "//", "/*", "'", "--"].iter().any(|sign| opener.ends_with(sign)) {
            return None;
        }
        match words(self.after).take(3).collect::<Vec<_>>()[..] {
            ["allowlist" | "whitelist", "secret", ..] => Some(Extent::Line),
            ["allowlist", "nextline", "secret"] => Some(Extent::NextLine),
            _ => None,
        }
    }
}

/// Reads a list such as `CKV_AWS_20,CKV_AWS_57:a reason`.
fn checkov(text: &str) -> (Extent, Subject) {
    let list = text.split([':', '=']).next().unwrap_or_default();
    let is_about_secrets = words(list).all(|id| id.starts_with("CKV_SECRET_"));
    let extent = if is_about_secrets { Extent::Neighbours } else { Extent::Resource };
    // Checkov excuses a secret only beside the comment, never in its whole resource.
    let ids = words(list).filter(|id| is_about_secrets || !id.starts_with("CKV_SECRET_"));
    (extent, Subject::Named(ids.flat_map(kinds::of_checkov).collect()))
}
