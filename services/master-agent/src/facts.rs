//! The scanners' facts, as they are put to the master.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::json;
use smith_agent::quoted;
use smith_finding::{Finding, Fingerprint, Origin, printable, truncated};

use crate::partition::{Limit, runs};

/// Each batch sends the whole conversation again, and an answer needs only a few tokens a fact.
const FACTS_A_BATCH: usize = 300;
const ADVISORIES_SHOWN: usize = 5;

const RECONCILE: &str = "Above is the scanners' raw output, grouped by rule. Judge each fact, \
    reading its lines first if you have not seen them. Answer with one JSON array that holds only \
    what is new: your earlier findings stand, so do not send them again. Its entries are\n\
    - {\"covers\": [fact ids], \"file\": ..., \"start_line\": ...} if the finding that you reported \
    at that place is about the same problem;\n\
    - {\"confirms\": [fact ids]} if they are true as written, even where they are outside your \
    scope;\n\
    - {\"dismisses\": [fact ids], \"reason\": \"...\"} if they are false, naming the code that makes \
    them harmless;\n\
    - a finding in the usual form, with \"covers\", if you have more to say of a true fact, or a fix.\n\
    Vendors' tokens, secrets in git history and vulnerable packages are delivered whatever you say, \
    so leave them out.";

/// As many facts as one turn can judge.
pub(crate) struct Batch {
    /// The message that puts them to the model.
    pub(crate) request: String,
    pub(crate) facts: Vec<Fingerprint>,
}

/// Every one of `facts`, in batches that each fill at most about a sixth of `window` tokens.
pub(crate) fn batches(facts: &[&Finding], window: u32) -> Vec<Batch> {
    let mut facts = facts.to_vec();
    facts.sort_by(|one, other| one.by_place(other));
    let places: Vec<_> = facts.iter().map(|fact| place(fact)).collect();
    let mut sizes = Vec::new();
    for (place, fact) in places.iter().zip(&facts) {
        sizes.push((place.as_str(), line(fact).len() as u64));
    }
    let limit = Limit { items: FACTS_A_BATCH, bytes: u64::from(window) / 2 };
    runs(&sizes, limit).into_iter().map(|run| batch(&facts[run])).collect()
}

fn batch(facts: &[&Finding]) -> Batch {
    let mut by_rule = BTreeMap::new();
    for fact in facts {
        let group = by_rule.entry(&fact.rule).or_insert_with(|| heading(fact));
        let _ = writeln!(group, "{}", line(fact));
    }
    let listing = Vec::from_iter(by_rule.into_values()).join("\n");
    let facts = facts.iter().map(|fact| fact.fingerprint).collect();
    Batch { request: quoted("scanner_findings", &listing) + RECONCILE, facts }
}

fn place(fact: &Finding) -> String {
    fact.location.as_ref().map(ToString::to_string).unwrap_or_default()
}

fn heading(fact: &Finding) -> String {
    let weakness = fact.cwe.map(|cwe| format!(", {cwe}")).unwrap_or_default();
    printable(&format!("Rule {} ({}{weakness})", fact.rule, fact.category)) + "\n"
}

fn line(fact: &Finding) -> String {
    let mut fields = json!({
        "fact_id": fact.fingerprint,
        "severity": fact.severity,
        "title": truncated(&fact.title, 160),
        "file": fact.path(),
        "line": fact.start_line(),
    });
    if let Some(code) = cited_line(fact) {
        fields["code"] = truncated(code.trim(), 200).into();
    }
    if fact.origin == Origin::History {
        fields["only_in_git_history"] = true.into();
    }
    if !fact.flow.is_empty() {
        fields["flow"] = fact.flow.iter().map(|step| step.location.to_string()).collect();
    }
    if let Some(package) = &fact.package {
        let advisories = package.advisories.iter().take(ADVISORIES_SHOWN);
        let summaries = advisories
            .map(|advisory| format!("{}: {}", advisory.id, truncated(&advisory.summary, 120)));
        fields["advisories"] = summaries.collect();
    }
    fields.to_string()
}

fn cited_line(fact: &Finding) -> Option<&String> {
    let excerpt = fact.excerpt.as_ref()?;
    excerpt.lines.get(fact.start_line()?.checked_sub(excerpt.first_line)? as usize)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use smith_finding::{Category, Identity, Location, RepoPath, RuleId, Severity};

    use super::*;

    #[test]
    fn thousands_of_facts_are_batched_and_none_is_dropped() {
        let fact = |number: u32| {
            let (rule, category) = (RuleId::new("eval"), Category::new("injection"));
            let path = RepoPath::new(&format!("src/{}.py", number % 40)).unwrap();
            Finding {
                fingerprint: Fingerprint { identity: Identity(7), occurrence: number.into() },
                location: Some(Location::line(path, number)),
                ..Finding::new(Identity(7), Origin::Pattern, rule, category, Severity::High, "Eval")
            }
        };
        let facts: Vec<_> = (1..=3000).map(fact).collect();

        let batches = batches(&Vec::from_iter(&facts), 200_000);

        let put: BTreeSet<_> = batches.iter().flat_map(|batch| &batch.facts).collect();
        assert_eq!(put.len(), 3000);
        assert!(batches.len() < 60);
        for batch in &batches {
            assert_eq!(batch.request.matches("\"fact_id\"").count(), batch.facts.len());
            assert_eq!(batch.request.matches("Rule eval").count(), 1);
        }
    }
}
