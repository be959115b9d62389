//! One rule.

use std::ops::Range;
use std::sync::OnceLock;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use smith_finding::{Category, Confidence, Cwe, RuleId, SecretKind, Severity};

use super::definition::{Examples, ParsedRule, SecretRuleKind, Validator};
use super::lazy_regex::{LazyRegex, RegexError, RegexMatch, RuleOrigin};
use super::requirements::Requirements;
use crate::document::Document;

/// A pattern and what to say when it matches.
#[derive(Debug)]
pub struct Rule {
    /// Its stable id.
    pub id: RuleId,
    /// Its family.
    pub category: Category,
    /// The severity of its findings, before a weak or sample secret is ranked down.
    pub severity: Severity,
    /// How likely a match is to be real.
    pub confidence: Confidence,
    /// The weakness.
    pub cwe: Option<Cwe>,
    /// A short name for the problem.
    pub title: String,
    /// What is wrong.
    pub description: String,
    /// How to fix it.
    pub advice: String,
    /// Who issues the credential.
    pub provider: Option<String>,
    /// Where to revoke the credential.
    pub revoke_url: Option<String>,
    /// Present for a secret rule.
    pub secret_kind: Option<SecretKind>,
    /// The globs that limit it to some files.
    pub files: Vec<String>,
    pub(crate) origin: RuleOrigin,
    /// Set for a built-in rule that custom ones replaced. It still masks, but reports nothing.
    pub(crate) is_replaced: bool,
    /// Whether it matches a value that must be masked.
    pub(crate) masks: bool,
    pub(crate) validator: Option<Validator>,
    pub(crate) prefix: usize,
    pub(crate) literals: Vec<String>,
    pub(crate) requirements: Requirements,
    pub(crate) examples: Examples,
    regex: LazyRegex,
    unless: Option<LazyRegex>,
    globs: OnceLock<Result<GlobSet, globset::Error>>,
}

impl Rule {
    pub(crate) fn new(parsed_rule: ParsedRule, origin: RuleOrigin) -> Result<Self, String> {
        let ParsedRule { category, definition, analysis } = parsed_rule;
        let category = Category::new(category);
        let names_issuer = definition.provider.is_some() || definition.revocation_url.is_some();
        let secret_kind =
            (category == Category::secrets() || names_issuer).then_some(match definition.kind {
                SecretRuleKind::Vendor => SecretKind::Vendor,
                SecretRuleKind::Context => SecretKind::Context,
            });
        let vendor_prefix = (secret_kind == Some(SecretKind::Vendor)).then_some(analysis.prefix);
        let severity = match definition.severity.as_deref().map(str::trim) {
            None | Some("") => Severity::Info,
            Some(name) => name.parse().map_err(|_| {
                format!("`{name}` is no severity: use critical, high, medium, low or info")
            })?,
        };
        let confidence = definition.confidence.unwrap_or(5.0);
        if !(0.0..=10.0).contains(&confidence) {
            return Err(format!("its `confidence` of {confidence} is not between 0 and 10"));
        }
        let cwe = definition.cwe.filter(|text| !text.trim().is_empty());
        Ok(Self {
            title: definition.title.unwrap_or_else(|| definition.id.clone()),
            id: RuleId::new(definition.id),
            category,
            severity,
            confidence: Confidence::percent((confidence * 10.0) as u32),
            cwe: cwe
                .map(|text| text.parse::<Cwe>())
                .transpose()
                .map_err(|error| error.to_string())?,
            description: definition.description.unwrap_or_default().trim().to_owned(),
            advice: definition.advice.unwrap_or_default().trim().to_owned(),
            provider: definition.provider,
            revoke_url: definition.revocation_url,
            secret_kind,
            files: definition.files,
            origin,
            is_replaced: false,
            masks: secret_kind.is_some() || analysis.marks_secret,
            validator: definition.validate,
            prefix: definition.prefix.or(vendor_prefix).unwrap_or(0),
            literals: analysis.literals,
            requirements: analysis.requirements,
            examples: definition.examples,
            regex: LazyRegex::new(definition.regex, origin),
            unless: definition.unless.map(|text| LazyRegex::new(text, origin)),
            globs: OnceLock::new(),
        })
    }

    /// Compiles now what would be compiled on first use, and says what is wrong with it.
    pub(crate) fn compile(&self) -> Result<(), String> {
        self.regex.compile().map_err(|error| format!("bad `regex`: {error}"))?;
        if let Some(unless) = &self.unless {
            unless.compile().map_err(|error| format!("bad `unless`: {error}"))?;
        }
        self.globs().as_ref().map(drop).map_err(|error| format!("bad `files`: {error}"))
    }

    pub(crate) fn applies_to(&self, document: &Document<'_>) -> bool {
        self.applies_to_path(&document.lowercase_path)
            || document.usual_path.as_ref().is_some_and(|path| self.applies_to_path(path))
    }

    pub(crate) fn applies_to_path(&self, lowercase_path: &str) -> bool {
        self.files.is_empty()
            || self.globs().as_ref().is_ok_and(|globs| globs.is_match(lowercase_path))
    }

    /// The matches in `text[line]`, as ranges of `text`.
    pub(crate) fn find_all(
        &self,
        text: &str,
        line: Range<usize>,
    ) -> Result<Vec<RegexMatch>, RegexError> {
        self.regex.find_all(text, line)
    }

    /// Whether `unless` matches `line`.
    pub(crate) fn excuses(&self, line: &str) -> Result<bool, RegexError> {
        self.unless.as_ref().map_or(Ok(false), |unless| unless.is_match(line))
    }

    /// Globs and paths are both put in lower case: a case-blind glob would cost a regex.
    fn globs(&self) -> &Result<GlobSet, globset::Error> {
        self.globs.get_or_init(|| {
            let mut globs = GlobSetBuilder::new();
            for glob in self.files.iter().map(|glob| glob.to_lowercase()) {
                let anywhere = if glob.contains('/') { "" } else { "**/" };
                let glob = format!("{anywhere}{}", glob.trim_start_matches('/'));
                globs.add(GlobBuilder::new(&glob).literal_separator(true).build()?);
            }
            globs.build()
        })
    }
}
