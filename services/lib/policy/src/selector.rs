//! The globs that pick findings by rule and by path.

use globset::{Glob, GlobMatcher};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use smith_config::nearest_name;
use smith_finding::{Check, Finding, RepoPath, RuleId};

/// What rule settings look at in a finding.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    /// Its rule.
    pub rule: &'a RuleId,
    /// The check that raised it.
    pub check: Option<Check>,
    /// The file in which it is reported.
    pub path: Option<&'a RepoPath>,
}

impl<'a> From<&'a Finding> for Subject<'a> {
    fn from(finding: &'a Finding) -> Self {
        Self { rule: &finding.rule, check: finding.check(), path: finding.path() }
    }
}

/// A rule's id or a glob of ids, in any letter case.
#[derive(Clone, Debug)]
pub struct RuleGlob {
    text: String,
    /// Most are plain ids, which need no regular expression.
    matcher: Option<GlobMatcher>,
}

impl RuleGlob {
    /// Compiles `text`, or says why it is no glob.
    pub fn new(text: &str) -> Result<Self, String> {
        let text = text.trim().to_ascii_lowercase();
        let glob = text.contains(['*', '?', '[', '{']).then(|| Glob::new(&text)).transpose();
        let matcher = glob.map_err(|error| error.to_string())?.map(|glob| glob.compile_matcher());
        Ok(Self { text, matcher })
    }

    /// Whether it names `rule`.
    pub fn matches(&self, rule: &RuleId) -> bool {
        match &self.matcher {
            Some(matcher) => matcher.is_match(rule.as_str().to_ascii_lowercase()),
            None => self.text.eq_ignore_ascii_case(rule.as_str()),
        }
    }

    /// Fails, naming the nearest, unless it matches one of the `known` rules.
    pub fn check(&self, known: &[RuleId]) -> Result<(), String> {
        if known.iter().any(|rule| self.matches(rule)) {
            return Ok(());
        }
        let nearest = nearest_name(&self.text, known.iter().map(RuleId::as_str));
        Err(format!(
            "unknown rule `{}`; did you mean `{}`?",
            self.text,
            nearest.unwrap_or_default()
        ))
    }
}

/// Globs in `.gitignore` syntax. With none, it covers everything.
#[derive(Clone, Debug, Default)]
pub struct Paths(Option<Gitignore>);

impl Paths {
    /// Compiles `globs`, or says which is wrong.
    pub fn new(globs: &[String]) -> Result<Self, String> {
        if globs.is_empty() {
            return Ok(Self(None));
        }
        let mut builder = GitignoreBuilder::new(".");
        for glob in globs {
            // Git would match nothing with these, which nobody who writes them means.
            let glob = match glob.trim() {
                "." | "./" => "*",
                glob if glob.starts_with("./") => &glob[1..],
                glob => glob,
            };
            builder.add_line(None, glob).map_err(|error| error.to_string())?;
        }
        builder.build().map(|globs| Self(Some(globs))).map_err(|error| error.to_string())
    }

    /// Whether it covers a finding in the file at `path`, or in no file.
    pub fn cover(&self, path: Option<&RepoPath>) -> bool {
        let Some(globs) = &self.0 else { return true };
        path.is_some_and(|path| globs.matched_path_or_any_parents(path.as_str(), false).is_ignore())
    }
}
