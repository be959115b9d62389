//! The running counts behind the overview.
//!
//! The stored counts are always the sum of what each tracked finding adds to them. A change to a
//! finding takes away what it added before, and adds what it adds now.

use std::collections::BTreeMap;

use smith_config::RepositoryKey;
use smith_proto::{FindingState, Severity};

use super::{Day, Deadlines, Tracked, labels};

/// In a count's key, this stands for all owners or all repositories.
pub(crate) const ALL: &str = "";

/// Whom a count is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Subject {
    pub(crate) owner: String,
    pub(crate) repository: String,
}

/// How things stand for a subject.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Totals {
    pub(crate) critical: i64,
    pub(crate) high: i64,
    pub(crate) medium: i64,
    pub(crate) low: i64,
    pub(crate) info: i64,
    pub(crate) repositories: i64,
    pub(crate) incomplete: i64,
}

/// What happened to a subject's findings on one day.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct DailyCounts {
    pub(crate) found: i64,
    pub(crate) fixed: i64,
    /// How many more are overdue than the day before.
    pub(crate) overdue: i64,
}

/// Whether something enters the counts or leaves them.
#[derive(Clone, Copy)]
pub(crate) enum Sign {
    Add = 1,
    Remove = -1,
}

/// What a change to one repository's record adds to the counts.
pub(crate) struct Tally<'a> {
    repository: &'a RepositoryKey,
    deadlines: &'a Deadlines,
    pub(crate) totals: BTreeMap<Subject, Totals>,
    pub(crate) daily: BTreeMap<(Subject, Day), DailyCounts>,
}

impl<'a> Tally<'a> {
    pub(crate) fn new(repository: &'a RepositoryKey, deadlines: &'a Deadlines) -> Self {
        Self { repository, deadlines, totals: BTreeMap::new(), daily: BTreeMap::new() }
    }

    /// Counts the repository itself.
    pub(crate) fn count_repository(&mut self, is_whole: bool, sign: Sign) {
        for subject in self.subjects(ALL) {
            let totals = self.totals.entry(subject).or_default();
            totals.repositories += sign as i64;
            totals.incomplete += sign as i64 * i64::from(!is_whole);
        }
    }

    /// Counts one finding, for the repository and for each of its owners.
    pub(crate) fn count_finding(&mut self, tracked: &Tracked, sign: Sign) {
        let owners = labels::owners_of(tracked);
        for owner in owners.iter().map(String::as_str).chain([ALL]) {
            for subject in self.subjects(owner) {
                self.count_open(&subject, tracked, sign as i64);
                self.count_days(&subject, tracked, sign as i64);
            }
        }
    }

    /// Drops the counts that have come to nothing.
    pub(crate) fn without_zeros(mut self) -> Self {
        self.totals.retain(|_, totals| *totals != Totals::default());
        self.daily.retain(|_, counts| *counts != DailyCounts::default());
        self
    }

    fn subjects(&self, owner: &str) -> [Subject; 2] {
        [ALL, self.repository.as_str()].map(|repository| Subject {
            owner: owner.to_owned(),
            repository: repository.to_owned(),
        })
    }

    fn count_open(&mut self, subject: &Subject, tracked: &Tracked, amount: i64) {
        if tracked.life.state() != FindingState::Open {
            return;
        }
        let totals = self.totals.entry(subject.clone()).or_default();
        match tracked.finding.severity() {
            Severity::Critical => totals.critical += amount,
            Severity::High => totals.high += amount,
            Severity::Medium => totals.medium += amount,
            Severity::Low => totals.low += amount,
            Severity::Info | Severity::Unspecified => totals.info += amount,
        }
    }

    fn count_days(
        &mut self,
        subject: &Subject,
        Tracked { finding, life, .. }: &Tracked,
        amount: i64,
    ) {
        let was_fixed_while_open = life.fixed_ms.is_some() && life.fixed_ms == life.closed_ms;
        let was_never_open = life.closed_ms == Some(life.first_seen_ms) && !was_fixed_while_open;
        if was_never_open {
            return;
        }
        let closed = life.closed_ms.map(Day::at);
        self.day(subject, Day::at(life.first_seen_ms)).found += amount;
        if let Some(day) = closed.filter(|_| was_fixed_while_open) {
            self.day(subject, day).fixed += amount;
        }
        let Some(due) = self.deadlines.due(finding.severity(), life.first_seen_ms) else { return };
        self.day(subject, due).overdue += amount;
        if let Some(closed) = closed {
            // Closed in time, this cancels the line above on the same day.
            self.day(subject, closed.max(due)).overdue -= amount;
        }
    }

    fn day(&mut self, subject: &Subject, day: Day) -> &mut DailyCounts {
        self.daily.entry((subject.clone(), day)).or_default()
    }
}
