//! The values that a scan has found to be secret.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use smith_finding::{Location, Region, RepoPath, Severity};

use super::literals;
use super::scope::MaskScope;
use crate::MASK;
use crate::document::Document;
use crate::mask::{Masked, suspects};
use crate::secret::{randomness, words};
use crate::secret_value::FoundSecret;

/// A longer value is a key or a certificate. It is masked wherever it stands, for being random.
pub(super) const MAX_VALUE_BYTES: usize = 256;
/// Anything shorter stands by chance in too many places.
const MIN_VALUE_BYTES: usize = 3;
/// From this length, a literal that may be the credential is treated as one.
const MIN_LIKELY_BYTES: usize = 8;

/// The literals of each credential's lines, by file and line.
pub(super) type LineLiterals = HashMap<RepoPath, BTreeMap<u32, BTreeSet<String>>>;

/// Where one value is masked.
#[derive(Clone, Copy)]
pub(super) struct Masking {
    pub(super) scope: MaskScope,
    pub(super) is_masked_in_names: bool,
}

/// What a [`Redactor`](super::Redactor) is to mask. The order of adding makes no difference.
#[derive(Default)]
pub struct KnownSecrets {
    pub(super) values: BTreeMap<String, Masking>,
    pub(super) on_lines: LineLiterals,
}

impl KnownSecrets {
    /// Adds a secret that a rule has found, and the other literals on its lines.
    pub fn add(&mut self, FoundSecret { finding, value }: &FoundSecret) {
        // A value of several lines is known by its joined form; each line is masked where it stands.
        for spelling in [value.expose(), value.written()] {
            if !spelling.contains('\n') {
                let scope = MaskScope::of(spelling);
                // A weak or doubtful password is often the name of the project or of a class.
                // Masking it in paths would leave findings whose files nobody can locate.
                let is_a_name = finding.severity < Severity::High && is_numbered_name(spelling);
                let is_masked_in_names = scope >= MaskScope::OutsideCode && !is_a_name;
                self.insert(spelling, Masking { scope, is_masked_in_names });
            }
        }
        let (Some(Location { path, region }), Some(excerpt)) =
            (&finding.location, &finding.excerpt)
        else {
            return;
        };
        // The excerpt is all that there is of an old version. It is also cut to what is near the
        // secret, so one secret does not blank a minified file.
        for (number, line) in (excerpt.first_line..).zip(&excerpt.lines) {
            let holds_secret = match region {
                Some(region) => region.has_line(number),
                // A finding in an archive does not say which line it is on.
                None => line.contains(MASK),
            };
            if !holds_secret {
                continue;
            }
            for literal in literals::strings_of_line(line) {
                // The credential is known, so a sentence or a query beside it is none, and neither
                // is the rest of the URL that holds it.
                if literal.contains(char::is_whitespace) || literal.contains(MASK) {
                    continue;
                }
                self.insert_on_line(path, number, literal);
                if literals::is_password_shaped(literal) {
                    self.insert_suspect(literal, MaskScope::of(literal));
                }
            }
        }
    }

    /// Adds the literals at `regions`, where findings report a credential and do not say which of
    /// them it is. `text` is the file's, unmasked.
    pub fn add_literals(&mut self, path: &RepoPath, text: &str, regions: &[&Region]) {
        for (number, literal) in literals::of_statements(&Document::new(path, text), regions) {
            self.insert_on_line(path, number, literal);
            let is_likely = literals::is_password_shaped(literal)
                || (literal.len() >= MIN_LIKELY_BYTES && !words::is_dictionary(literal));
            self.insert_suspect(
                literal,
                if is_likely { MaskScope::of(literal) } else { MaskScope::Prose },
            );
        }
    }

    /// A guess must not rename files, which a review under way knows by their names.
    fn insert_suspect(&mut self, value: &str, scope: MaskScope) {
        self.insert(value, Masking { scope, is_masked_in_names: false });
    }

    fn insert(&mut self, value: &str, new: Masking) {
        if !(MIN_VALUE_BYTES..=MAX_VALUE_BYTES).contains(&value.len()) || MASK.contains(value) {
            return;
        }
        for form in [value.to_owned()].into_iter().chain(partly_masked(value)) {
            let known = self.values.entry(form).or_insert(new);
            known.scope = known.scope.max(new.scope);
            known.is_masked_in_names |= new.is_masked_in_names;
        }
    }

    fn insert_on_line(&mut self, path: &RepoPath, line: u32, literal: &str) {
        let literals = self.on_lines.entry(path.clone()).or_default().entry(line).or_default();
        literals.insert(literal.to_owned());
        literals.extend(partly_masked(literal));
    }
}

/// Whether `value` is words and then a number, as in `Shop2024` or `OrderTest17`.
fn is_numbered_name(value: &str) -> bool {
    let name = value.trim_end_matches(|c: char| c.is_ascii_digit());
    !name.is_empty() && words::is_identifier(name) && !randomness::is_random(name)
}

/// What is left of `value` once a file's own masking has hidden a random part of it.
fn partly_masked(value: &str) -> Option<String> {
    let path = RepoPath::new("value.txt").expect("a plain name is a path");
    let masked = Masked::new(value, suspects(&Document::new(&path, value), &[])).text;
    (masked != value && masked != MASK).then(|| masked.into_owned())
}
