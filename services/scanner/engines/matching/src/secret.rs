//! Deciding whether a secret rule's match is a credential, and how to rank it.
//!
//! A match goes through three steps, which [`judge`] runs:
//!
//! 1. The rule's validator finds the values, where the regex did not (`assignment`, `below`,
//!    `kubernetes`, `pem`, `table`). Each is a `Candidate`.
//! 2. Each gets a [`Verdict`], from its name (`name`) and its own text (`value`, `structure`).
//! 3. The file's role and the text around the value (`surroundings`) may lower its rank.

mod assignment;
mod below;
pub(crate) mod encoded;
mod example_comment;
mod expression;
mod hint;
mod kubernetes;
pub(crate) mod literal;
mod lookalike;
mod name;
mod pem;
pub(crate) mod randomness;
mod reference;
pub(crate) mod rescan;
pub(crate) mod structure;
mod surroundings;
mod table;
pub(crate) mod value;
pub(crate) mod words;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use smith_finding::{Fingerprint, SecretKind, Severity};

use self::name::CredentialFamily;
use self::surroundings::Surroundings;
use crate::document::Document;
use crate::lines::range_in;
use crate::rules::{RegexMatch, Rule, RuleOrigin, Validator};
use crate::search::{Hit, Rating};
use crate::secret_value::SecretValue;

/// A prefix is shown only if this much of the value stays hidden.
const MIN_HIDDEN_BYTES: usize = 8;

/// What a value turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// A reference, a setting or a message. It is shown as it is.
    Harmless,
    /// A placeholder, a hash or a published example. It is masked in case that is wrong.
    Unlikely,
    /// A credential that is short, or made of common words.
    Guessable,
    /// A random value with a name that does not say what it is.
    Possible,
    /// A credential that is out of date.
    Expired,
    /// A credential in a vendor's format, but for its checksum or structure.
    Malformed,
    /// A credential.
    Credential,
}

impl Verdict {
    /// The same, but never shown: for a value whose place already says that it is secret.
    fn masked(self) -> Self {
        if self == Self::Harmless { Self::Unlikely } else { self }
    }

    /// Among arguments, a plain word is more often the next field's name than a weak password,
    /// unless it is a variable's default, goes to a setter, or is a well-known password.
    fn among_arguments(self, name: &str, value: &str) -> Self {
        let is_field = if words::names_a_credential(value) {
            words::is_identifier(value.strip_suffix(['1', '2']).unwrap_or(value))
        } else {
            words::is_identifier(value)
                && (!words::is_dictionary(value) || words::is_listed("user key login", value))
        };
        let is_default = words::is_constant(name) && !words::is_constant(value);
        let is_given = is_default || words::starts_with_any(name, "set with");
        let is_weak = matches!(self, Self::Guessable | Self::Unlikely);
        if is_weak && is_field && !is_given { Self::Harmless } else { self }
    }
}

/// A value in the document, and the verdict on it.
struct Candidate<'t> {
    /// What a finding points at.
    span: Range<usize>,
    /// The value as it is written.
    written: Range<usize>,
    /// The value, without the line breaks and escapes that it is written with.
    value: Cow<'t, str>,
    /// What it is assigned to, if its rule knows.
    name: Option<&'t str>,
    verdict: Verdict,
}

impl<'t> Candidate<'t> {
    fn new(text: &'t str, span: Range<usize>, verdict: Verdict) -> Self {
        Self { value: text[span.clone()].into(), written: span.clone(), span, name: None, verdict }
    }

    /// `value` is a slice of `text`.
    fn of_slice(text: &'t str, value: &str, verdict: Verdict) -> Self {
        Self::new(text, range_in(text, value), verdict)
    }
}

/// The hits that come of one match of a secret rule on `line`.
pub(crate) fn judge<'r>(
    rule: &'r Rule,
    document: &Document<'_>,
    line: &Range<usize>,
    found: &RegexMatch,
) -> Vec<Hit<'r>> {
    let mut candidates = candidates(rule, document, line, found);
    if hint::applies_to(rule) {
        // A column's name says enough to hide every cell, though not to report each.
        let is_table = rule.validator == Some(Validator::ValueBelow) && found.name.is_none();
        for candidate in &mut candidates {
            if !hint::is_confirmed_by(candidate, document, line, found) {
                let is_hidden = is_table && candidate.verdict != Verdict::Harmless;
                candidate.verdict = if is_hidden { Verdict::Unlikely } else { Verdict::Harmless };
            }
        }
    }
    candidates.retain(|Candidate { verdict, span, .. }| {
        *verdict != Verdict::Harmless && !span.is_empty() && !is_own_fingerprint(document, span)
    });
    let mut hits = Vec::new();
    for Candidate { span, written, value, name, verdict } in candidates {
        let text = document.text;
        let name = found.name.clone().map(|name| &text[name]).or(name);
        let rating = rating(rule, document, &span, name, verdict);
        let value = SecretValue::new(&value, &text[written.clone()]);
        let may_show_prefix = written.len() >= rule.prefix.saturating_add(MIN_HIDDEN_BYTES);
        let shown = if may_show_prefix { rule.prefix } else { 0 };
        let hidden = text.floor_char_boundary(written.start + shown)..written.end;
        hits.push(Hit { rule, span, hidden, rating, value: Some(value), is_encoded: false });
    }
    hits
}

/// Whether `span` is an item in one of our own snapshots, which list fingerprints under `secrets:`.
fn is_own_fingerprint(document: &Document<'_>, span: &Range<usize>) -> bool {
    let (before, value) = (&document.text[..span.start], &document.text[span.clone()]);
    before.trim_end_matches(['"', '\'']).ends_with(" - ")
        && value.parse::<Fingerprint>().is_ok()
        && before.contains("\nfingerprints:")
}

fn candidates<'t>(
    rule: &Rule,
    document: &Document<'t>,
    line: &Range<usize>,
    found: &RegexMatch,
) -> Vec<Candidate<'t>> {
    let text = document.text;
    let value = &text[found.secret.clone()];
    let name = found.name.clone().map_or("", |name| &text[name]);
    let unless_placeholder = |verdict| match value.get(rule.prefix..) {
        Some(body) if lookalike::is_placeholder_token(body) => Verdict::Unlikely,
        _ => verdict,
    };
    let verdict = match rule.validator {
        // The author of a custom rule has said what a secret looks like.
        None if rule.origin == RuleOrigin::Custom => Verdict::Credential,
        None | Some(Validator::ClientKey | Validator::Disposable) => {
            unless_placeholder(Verdict::Credential)
        }
        Some(Validator::GithubCrc32) => unless_placeholder(structure::github_token(value)),
        Some(Validator::GitlabCrc32) => unless_placeholder(structure::gitlab_token(value)),
        Some(Validator::PypiMacaroon) => unless_placeholder(structure::pypi_token(value)),
        Some(Validator::Jwt) => structure::json_web_token(value),
        Some(Validator::Password) => value::password(value),
        Some(Validator::Token) => value::token(value),
        Some(Validator::BasicAuth) => value::basic_authorization(value),
        Some(Validator::Named) => name::judge(name, value),
        Some(Validator::NamedArgument) => name::judge(name, value).among_arguments(name, value),
        Some(Validator::Pem) => return Vec::from_iter(pem::key(text, &found.whole)),
        Some(Validator::SecondArgument) => {
            let Some(value) = below::second_argument(&text[found.whole.end..]) else {
                return Vec::new();
            };
            return vec![Candidate::of_slice(text, value, value::password(value).masked())];
        }
        Some(Validator::KubernetesSecret) => return kubernetes::values(text, line),
        Some(Validator::ValueBelow) if name.is_empty() => return table::values(text, &found.whole),
        Some(Validator::ValueBelow) => {
            let Some(value) = below::value(document, line) else { return Vec::new() };
            return vec![Candidate::of_slice(text, value, name::judge(name, value))];
        }
        Some(Validator::AssignedPassword) => {
            return assignment::at(document, line, found, CredentialFamily::Password);
        }
        Some(Validator::AssignedKey) => {
            return assignment::at(document, line, found, CredentialFamily::Key);
        }
    };
    vec![Candidate::new(text, found.secret.clone(), verdict)]
}

fn rating<'t>(
    rule: &Rule,
    document: &Document<'t>,
    span: &Range<usize>,
    name: Option<&'t str>,
    verdict: Verdict,
) -> Option<Rating> {
    let position = span.start;
    let lowered =
        |severity, percent, remark| Some(Rating::of(rule).at_most(severity, percent, remark));
    let is_sample =
        || rule.secret_kind == Some(SecretKind::Context) && document.role_at(position).is_sample();
    match verdict {
        Verdict::Harmless | Verdict::Unlikely => None,
        Verdict::Guessable | Verdict::Possible | Verdict::Expired if is_sample() => None,
        Verdict::Guessable if document.is_comment(position) => None,
        Verdict::Guessable => lowered(
            Severity::Medium,
            50,
            "The value is short or made of common words: a default, or a weak password.",
        ),
        Verdict::Possible => lowered(
            Severity::Medium,
            40,
            "The value looks like a credential, but its surroundings leave room for doubt.",
        ),
        Verdict::Expired => lowered(Severity::Low, 50, "The token has expired."),
        _ if is_sample() => lowered(
            Severity::Low,
            30,
            "The value is in a test, an example, documentation or vendored code.",
        ),
        _ if let Some(remark) = doubt(rule, document, span, name) => {
            lowered(Severity::Medium, 40, remark)
        }
        Verdict::Malformed => lowered(
            rule.severity,
            40,
            "The value fails its format's offline check, so it may be mistyped or made up.",
        ),
        Verdict::Credential => Some(Rating::of(rule)),
    }
}

/// Why a credential in this place does not rank High.
fn doubt<'t>(
    rule: &Rule,
    document: &Document<'t>,
    span: &Range<usize>,
    name: Option<&'t str>,
) -> Option<&'static str> {
    let surroundings = || Surroundings::new(document, span, name);
    let is_sample = || document.role_at(span.start).is_sample();
    let is_own_key = rule.origin == RuleOrigin::Builtin && rule.provider.is_none();
    match rule.validator {
        _ if rule.secret_kind == Some(SecretKind::Context) => surroundings().doubt(),
        Some(Validator::ClientKey) => {
            surroundings().is_for_clients().then_some(surroundings::SHIPPED)
        }
        Some(Validator::Disposable) => is_sample().then_some(
            "Such a token soon expires or is from a server that anyone can start, \
                 and this one is in a test or a manual.",
        ),
        // Anyone can make a key to show or to test with, while a vendor's token needs an account.
        Some(Validator::Pem) | None if is_own_key => {
            let is_page = document.lowercase_path.ends_with(".html");
            // Deeper down, `dev` is more often an environment that is really deployed.
            let top_folder = document.lowercase_path.split('/').next().unwrap_or_default();
            let is_local = words::is_listed("dev .devcontainer integration", top_folder);
            (is_page || is_local || is_sample()).then_some(
                "The key seems to serve tests, development, an example or vendored code, and is \
                 harmless if nothing else trusts it.",
            )
        }
        _ => None,
    }
}

/// Where several rules matched one value, keeps the hit of the rule that knows most about it.
pub(crate) fn distinct(mut hits: Vec<Hit<'_>>) -> Vec<Hit<'_>> {
    hits.sort_by_key(|Hit { rule, span, rating, .. }| {
        let is_vendor = rule.secret_kind == Some(SecretKind::Vendor);
        let knowledge = (is_vendor, rule.provider.is_some(), rule.confidence, span.len());
        (Reverse((rating.is_some(), knowledge)), &rule.id, span.start)
    });
    // The spans kept so far, by their starts. None overlaps another.
    let mut kept: BTreeMap<usize, (usize, bool)> = BTreeMap::new();
    hits.retain(|Hit { span, is_encoded, .. }| match kept.range(..span.end).next_back() {
        // Secrets inside one run of base64 share its span, and were told apart when it was decoded.
        Some((&start, &(end, true))) if *is_encoded && (start..end) == *span => true,
        Some((_, &(end, _))) if end > span.start => false,
        _ => kept.insert(span.start, (span.end, *is_encoded)).is_none(),
    });
    hits
}
