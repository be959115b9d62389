//! The format of a pattern file. The build script shares this module.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::dialect::from_dotnet;
use super::literals::{self, RegexAnalysis};

/// A pattern file that cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum RuleError {
    /// The file is not in the format of a pattern file.
    #[error("pattern file `{file}`: {reason}")]
    File {
        /// The file's name.
        file: String,
        /// What is wrong with it.
        reason: String,
    },
    /// One rule is wrong.
    #[error("pattern file `{file}`, rule `{rule}`: {reason}")]
    Rule {
        /// The file's name.
        file: String,
        /// The rule's id.
        rule: String,
        /// What is wrong with it.
        reason: String,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PatternDocument {
    /// For the file's readers alone.
    #[serde(default, rename = "description")]
    _description: IgnoredAny,
    name: Option<String>,
    #[serde(default)]
    extends: bool,
    patterns: Vec<RuleDefinition>,
}

/// A rule as it is written.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RuleDefinition {
    pub(crate) id: String,
    pub(crate) regex: String,
    pub(crate) severity: Option<String>,
    pub(crate) confidence: Option<f32>,
    pub(crate) cwe: Option<String>,
    pub(crate) title: Option<String>,
    pub(crate) description: Option<String>,
    pub(crate) advice: Option<String>,
    pub(crate) files: Vec<String>,
    pub(crate) unless: Option<String>,
    pub(crate) provider: Option<String>,
    #[serde(rename = "revocationUrl", alias = "revocation_url")]
    pub(crate) revocation_url: Option<String>,
    pub(crate) kind: SecretRuleKind,
    pub(crate) validate: Option<Validator>,
    pub(crate) prefix: Option<usize>,
    pub(crate) examples: Examples,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SecretRuleKind {
    #[default]
    Vendor,
    Context,
}

/// The code that finishes what a secret rule's regex starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Validator {
    GithubCrc32,
    GitlabCrc32,
    PypiMacaroon,
    Jwt,
    Pem,
    ClientKey,
    Disposable,
    Password,
    Token,
    BasicAuth,
    Named,
    NamedArgument,
    AssignedPassword,
    AssignedKey,
    ValueBelow,
    SecondArgument,
    KubernetesSecret,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Examples {
    pub(crate) file: Option<String>,
    #[serde(rename = "match")]
    pub(crate) matching: Vec<String>,
    pub(crate) no_match: Vec<String>,
}

/// A rule with what can be known of it before it is compiled.
#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct ParsedRule {
    pub(crate) category: String,
    pub(crate) definition: RuleDefinition,
    pub(crate) analysis: RegexAnalysis,
}

pub(crate) struct ParsedFile {
    pub(crate) extends: bool,
    pub(crate) rules: Vec<ParsedRule>,
}

/// Reads the pattern file called `name`.
pub(crate) fn parse(name: &str, text: &str) -> Result<ParsedFile, RuleError> {
    let options = serde_saphyr::options! {
        with_snippet: false,
        coerce_quoted_scalars: true,
        // Hundreds of rules may share one anchor. The budget's other limits still bound the work.
        budget: serde_saphyr::budget! { enforce_alias_anchor_ratio: false },
    };
    let document: PatternDocument =
        serde_saphyr::from_str_with_options(text, options).map_err(|error| {
            let mut reason = error.to_string();
            // They are not replaced as in the configuration, since a regex may mean one.
            if let Some(index) = text.lines().position(|line| line.contains('\u{a0}')) {
                reason += &format!(
                    "; line {} has a no-break space, which is no space to YAML",
                    index + 1
                );
            }
            RuleError::File { file: name.to_owned(), reason }
        })?;
    let stem = std::path::Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
    let category = document.name.as_deref().unwrap_or(&stem).trim().to_lowercase();

    let mut rules = Vec::new();
    for (index, mut definition) in document.patterns.into_iter().enumerate() {
        if definition.id.trim().is_empty() {
            let reason = format!("rule number {} has no `id`", index + 1);
            return Err(RuleError::File { file: name.to_owned(), reason });
        }
        definition.regex = from_dotnet(&definition.regex);
        definition.unless = definition.unless.as_deref().map(from_dotnet);
        let analysis = match definition.regex.as_str() {
            "" => Err("it has no `regex`".to_owned()),
            regex => {
                literals::analyze_regex(regex).map_err(|error| format!("bad `regex`: {error}"))
            }
        };
        let analysis = analysis.map_err(|reason| RuleError::Rule {
            file: name.to_owned(),
            rule: definition.id.clone(),
            reason,
        })?;
        rules.push(ParsedRule { category: category.clone(), definition, analysis });
    }
    Ok(ParsedFile { extends: document.extends, rules })
}
