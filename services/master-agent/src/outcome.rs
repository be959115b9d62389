//! What conversations have found, seen and left undone.

use std::collections::{BTreeSet, HashMap};

use smith_agent::{Halt, Passage, SeenBy};
use smith_finding::{Finding, Fingerprint, Gap, Location, Pass, Region, RepoPath};
use smith_proto::Decision;

use crate::remark::Remark;

/// The scanner cuts a line at this many characters.
const LONGEST_WHOLE_LINE: usize = 2000;

/// The result of one conversation, or of several added up.
#[derive(Debug, Default)]
pub(crate) struct Outcome {
    /// A pass ended in a findings list.
    pub(crate) answered: bool,
    /// Conversations whose first pass did not.
    pub(crate) unanswered: usize,
    /// Findings were recovered from an answer that was cut off.
    pub(crate) recovered: bool,
    pub(crate) findings: FindingSet,
    /// Runs of lines that `read_file` showed, as path, first and last.
    pub(crate) shown: BTreeSet<(RepoPath, u32, u32)>,
    pub(crate) read: BTreeSet<String>,
    pub(crate) reconciled: Vec<Fingerprint>,
    /// The facts that it called true.
    pub(crate) confirmed: Vec<Fingerprint>,
    pub(crate) decisions: Vec<Decision>,
    pub(crate) halts: Vec<Halt>,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) longest_pass: u32,
    /// Characters of scanner output that were put to the model.
    pub(crate) facts_size: usize,
}

impl Outcome {
    /// Records the source that a model was shown. A search hit is not a reading.
    pub(crate) fn saw(&mut self, passages: &[Passage]) {
        for passage in passages.iter().filter(|passage| passage.seen_by == SeenBy::Reading) {
            let Ok(path) = RepoPath::new(&passage.path) else { continue };
            self.read.insert(passage.path.clone());
            // What lies past the cut of a long line was not seen.
            let mut first = passage.first_line;
            for whole in passage.lines.split(|line| line.chars().count() >= LONGEST_WHOLE_LINE) {
                let next = first + whole.len() as u32;
                if next > first {
                    self.shown.insert((path.clone(), first, next - 1));
                }
                first = next + 1;
            }
        }
    }

    /// Adds the findings of an answer given in `pass`.
    ///
    /// Models put the root that they imagine before a path. One that ends in the path of a file
    /// that was read, and names no such file itself, means that file.
    pub(crate) fn add_answer(&mut self, mut findings: Vec<Finding>, pass: Pass) {
        for Location { path, .. } in findings.iter_mut().flat_map(|finding| &mut finding.location) {
            let cited = path.as_str();
            let tails = cited.match_indices('/').map(|(at, _)| &cited[at + 1..]);
            let read = [cited].into_iter().chain(tails).find(|tail| self.read.contains(*tail));
            if let Some(Ok(read)) = read.map(RepoPath::new) {
                *path = read;
            }
        }
        self.findings.add_answer(findings, pass);
    }

    /// Records lines that a model was shown in the message that opened its conversation.
    pub(crate) fn was_given(&mut self, given: &[Location]) {
        for Location { path, region } in given {
            let lines =
                region.iter().map(|region| (path.clone(), region.start_line, region.end_line));
            self.shown.extend(lines);
        }
    }

    pub(crate) fn add_remark(&mut self, remark: Remark) {
        match remark {
            Remark::Confirms(facts) => self.confirmed.extend(facts),
            Remark::Covers { facts, place } => {
                match place.and_then(|place| self.findings.at(&place)) {
                    Some(finding) => finding.covers.extend(facts),
                    // It takes them for true, but has reported nothing that could stand for them.
                    None => self.confirmed.extend(facts),
                }
            }
            Remark::Dismisses { facts, reason } if facts.is_empty() => {
                self.decisions.push(Decision { fact: String::new(), reason });
            }
            Remark::Dismisses { facts, reason } => {
                for fact in facts {
                    self.decisions
                        .push(Decision { fact: fact.to_string(), reason: reason.clone() });
                }
            }
        }
    }

    pub(crate) fn shown(&self) -> impl Iterator<Item = Location> {
        self.shown.iter().map(|(path, first, last)| Location {
            path: path.clone(),
            region: Some(Region::lines(*first, *last)),
        })
    }

    /// Takes in another conversation's result.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.answered |= other.answered;
        self.unanswered += other.unanswered;
        self.recovered |= other.recovered;
        self.findings.add(other.findings.all);
        self.shown.extend(other.shown);
        self.read.extend(other.read);
        self.reconciled.extend(other.reconciled);
        self.confirmed.extend(other.confirmed);
        self.decisions.extend(other.decisions);
        self.halts.extend(other.halts);
        self.gaps.extend(other.gaps);
        self.longest_pass = self.longest_pass.max(other.longest_pass);
        self.facts_size += other.facts_size;
    }
}

/// The findings of every answer, each once.
#[derive(Debug, Default)]
pub(crate) struct FindingSet {
    pub(crate) all: Vec<Finding>,
    by_place: HashMap<(Option<RepoPath>, Option<u32>), Vec<usize>>,
}

impl FindingSet {
    /// Adds the findings of an answer given in `pass`.
    pub(crate) fn add_answer(&mut self, findings: Vec<Finding>, pass: Pass) {
        self.add(findings.into_iter().map(|finding| Finding { pass: Some(pass), ..finding }));
    }

    /// The worst finding that starts where `place` does.
    fn at(&mut self, place: &Location) -> Option<&mut Finding> {
        let here = self.by_place.get(&(Some(place.path.clone()), place.start_line()))?;
        let worst = here.iter().copied().max_by_key(|&index| self.all[index].severity)?;
        Some(&mut self.all[worst])
    }

    /// A restatement takes the earlier finding's place, but not its claim to have come first.
    fn add(&mut self, findings: impl IntoIterator<Item = Finding>) {
        let earlier = self.all.len();
        let mut restated = BTreeSet::new();
        for finding in findings {
            let place = (finding.path().cloned(), finding.start_line());
            let here = self.by_place.entry(place).or_default();
            let repeated =
                here.iter().find(|&&index| self.all[index].description == finding.description);
            // Two findings of one answer on one line are two problems, however alike. So only a
            // finding of an earlier answer can be reworded, and only once.
            let reworded = here.iter().find(|&&index| {
                index < earlier
                    && !restated.contains(&index)
                    && is_alike(&self.all[index], &finding)
            });
            match repeated.or(reworded).copied() {
                Some(index) => {
                    restated.insert(index);
                    let pass = self.all[index].pass.min(finding.pass);
                    let covers = [&self.all[index].covers[..], &finding.covers].concat();
                    self.all[index] = Finding { pass, covers, ..finding };
                }
                None => {
                    here.push(self.all.len());
                    self.all.push(finding);
                }
            }
        }
    }
}

/// Whether two findings at one place are about the same problem.
fn is_alike(one: &Finding, other: &Finding) -> bool {
    match (one.start_line(), one.cwe.zip(other.cwe)) {
        (None, _) => one.title == other.title,
        (Some(_), Some((one, other))) => one == other,
        (Some(_), None) => one.category == other.category,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::answer::list_in;

    fn answer(findings: &[(u32, &str, &str)]) -> Vec<Finding> {
        let entries = findings.iter().map(|(line, cwe, words)| {
            serde_json::json!({"file": "a.py", "start_line": line, "cwe": cwe, "description": words})
        });
        list_in(&serde_json::Value::from_iter(entries).to_string()).unwrap().findings
    }

    #[test]
    fn the_union_keeps_each_problem_once_under_the_pass_that_found_it() {
        let mut union = FindingSet::default();
        union.add_answer(answer(&[(1, "89", "sql"), (2, "79", "xss")]), Pass::First);
        union.add_answer(answer(&[(1, "89", "sql, reworded"), (1, "639", "owner")]), Pass::Redrive);

        let found: Vec<_> =
            union.all.iter().map(|it| (&*it.description, it.pass.unwrap())).collect();
        let expected =
            [("sql, reworded", Pass::First), ("xss", Pass::First), ("owner", Pass::Redrive)];
        assert_eq!(found, expected);
    }

    #[test]
    fn a_search_hit_and_a_cut_line_do_not_count_as_shown() {
        let lines = vec!["a".to_owned(), "b".repeat(2000), "c".to_owned()];
        let read = Passage {
            path: "a.js".into(),
            first_line: 5,
            lines,
            masks: Vec::new(),
            seen_by: SeenBy::Reading,
        };
        let found = Passage { path: "b.js".into(), seen_by: SeenBy::Search, ..read.clone() };
        let mut outcome = Outcome::default();

        outcome.saw(&[read, found]);

        assert_eq!(Vec::from_iter(outcome.shown().map(|it| it.to_string())), ["a.js:5", "a.js:7"]);
    }
}
