//! Running each rule on its own examples.

use std::fmt;

use smith_finding::{RepoPath, RuleId};

use super::{Rule, RuleSet, Selection, fill_templates};
use crate::document::Document;
use crate::search::Search;

/// A rule that does not do what its examples say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CheckFailure {
    /// The rule.
    pub rule: RuleId,
    /// What went wrong.
    pub problem: String,
}

impl fmt::Display for CheckFailure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.rule, self.problem)
    }
}

impl Rule {
    /// Its examples that it reports, and those that it does not. Templates are left unfilled.
    pub fn examples(&self) -> (&[String], &[String]) {
        (&self.examples.matching, &self.examples.no_match)
    }
}

impl RuleSet {
    /// Compiles every rule and runs its examples as a scan would.
    pub fn check(&self) -> Vec<CheckFailure> {
        let mut failures = Vec::new();
        for rule in self.rules() {
            let problems = self.problems_of(rule).unwrap_or_else(|problem| vec![problem]);
            for problem in problems {
                failures.push(CheckFailure { rule: rule.id.clone(), problem });
            }
        }
        failures
    }

    fn problems_of(&self, rule: &Rule) -> Result<Vec<String>, String> {
        rule.compile()?;
        let path = example_path(rule)?;
        let mut search = Search::new(self);
        let mut matches = |example: &str| {
            let text = fill_templates(example);
            let hits = search.run(&Document::new(&path, &text), Selection::All).hits;
            hits.iter().any(|hit| hit.rule.id == rule.id && hit.rating.is_some())
        };
        let mut problems = Vec::new();
        for example in rule.examples.matching.iter().filter(|example| !matches(example)) {
            problems.push(format!("does not match {example:?} in {path}"));
        }
        for example in rule.examples.no_match.iter().filter(|example| matches(example)) {
            problems.push(format!("wrongly matches {example:?} in {path}"));
        }
        Ok(problems)
    }
}

/// The file that the examples name, or else one that the rule's first glob matches.
pub(crate) fn example_path(rule: &Rule) -> Result<RepoPath, String> {
    let name = match (&rule.examples.file, rule.files.first()) {
        (Some(file), _) => file.clone(),
        (None, Some(glob)) => glob.replace("**/", "").replace('*', "app"),
        (None, None) => "app".to_owned(),
    };
    RepoPath::new(&name).map_err(|error| format!("bad `file` in its examples: {error}"))
}
