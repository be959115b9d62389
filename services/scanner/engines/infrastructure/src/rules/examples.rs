//! The examples that each rule carries.

use std::sync::atomic::AtomicBool;

use serde::Deserialize;
use smith_finding::{RepoPath, Severity};

use super::{CATALOG, Rule};
use crate::files::OneFile;
use crate::scan::scan;

/// A file, and what a rule makes of it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    /// The name that it is scanned under.
    pub file: RepoPath,
    /// The severity of the rule's worst finding in it; `None` if it must have none.
    pub finds: Option<Severity>,
    /// Its content.
    pub text: String,
}

/// Compiles each rule and runs its examples. Returns a sentence for each problem.
pub fn check_rules() -> Vec<String> {
    let mut problems = Vec::new();
    for rule in &CATALOG.rules {
        let mut own = problems_of_definition(rule);
        if own.is_empty() {
            own.extend(rule.examples.iter().zip(1..).filter_map(|(example, number)| {
                Some(format!("example {number} {}", problem_of_example(rule, example)?))
            }));
        }
        problems.extend(own.into_iter().map(|problem| format!("rule `{}`: {problem}", rule.id)));
    }
    problems
}

fn problems_of_definition(rule: &Rule) -> Vec<String> {
    let mut problems = Vec::new();
    let shown: Vec<_> = rule.examples.iter().map(|example| example.finds).collect();
    if !shown.contains(&Some(rule.severity)) || !shown.contains(&None) {
        problems.push("it needs an example of its severity, and one with no finding".to_owned());
    }
    for check in &rule.checks {
        if check.when.0.len() != 1 {
            problems.push("`when` takes one setting: put the others under `and`".to_owned());
        }
        let conditions = [&check.when, &check.and].into_iter().chain(&check.unless);
        let patterns = conditions
            .flat_map(|conditions| conditions.0.values())
            .filter_map(|test| test.pattern());
        problems.extend(patterns.filter_map(|pattern| Some(pattern.compile().err()?.to_string())));
    }
    problems
}

fn problem_of_example(rule: &Rule, example: &Example) -> Option<String> {
    let file = OneFile { path: example.file.clone(), text: &example.text };
    let scanned = scan(&file, &AtomicBool::new(false));
    let Some(coverage) = scanned.coverage else { return Some("is of no known format".to_owned()) };
    if let Some(gap) = coverage.gaps.first() {
        return Some(format!("was not read: {gap}"));
    }
    let own = scanned.findings.iter().filter(|finding| finding.rule == rule.id);
    let worst = own.map(|finding| finding.severity).max();
    let [found, wanted] = [worst, example.finds]
        .map(|severity| severity.map_or("nothing".to_owned(), |severity| severity.to_string()));
    (found != wanted).then(|| format!("finds {found}, and should find {wanted}"))
}
