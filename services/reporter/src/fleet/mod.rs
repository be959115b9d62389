//! Documents about many repositories: the summary of a sweep, and lists of runs and findings.

mod findings;
mod lists;
mod packages;
pub(crate) mod summary;
mod terminal;

use jiff::Timestamp;
use serde::Serialize;
use smith_finding::Severity;
use smith_proto::SeverityCounts;

pub use findings::list_findings;
pub use lists::{Layout, list_runs, list_sweeps};
pub use summary::render_sweep;

/// How many findings there are of each severity.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub(crate) struct Counts(SeverityCounts);

impl From<SeverityCounts> for Counts {
    fn from(counts: SeverityCounts) -> Self {
        Self(counts)
    }
}

impl Counts {
    /// Worst first.
    pub(crate) fn by_severity(self) -> [(Severity, u32); 5] {
        let SeverityCounts { critical, high, medium, low, info } = self.0;
        [
            (Severity::Critical, critical),
            (Severity::High, high),
            (Severity::Medium, medium),
            (Severity::Low, low),
            (Severity::Info, info),
        ]
    }

    fn add(&mut self, Self(other): Self) {
        self.0.critical += other.critical;
        self.0.high += other.high;
        self.0.medium += other.medium;
        self.0.low += other.low;
        self.0.info += other.info;
    }

    pub(crate) fn total(self) -> usize {
        self.by_severity().iter().map(|(_, count)| *count as usize).sum()
    }

    /// `1 critical, 3 low`, or `no findings`.
    fn in_words(self) -> String {
        let present = self.by_severity().into_iter().filter(|(_, count)| *count > 0);
        let parts: Vec<_> =
            present.map(|(severity, count)| format!("{count} {severity}")).collect();
        if parts.is_empty() { "no findings".to_owned() } else { parts.join(", ") }
    }
}

fn moment(milliseconds: i64) -> Timestamp {
    Timestamp::from_millisecond(milliseconds).unwrap_or_default()
}

/// `not scanned`, from `SWEEP_OUTCOME_NOT_SCANNED`.
fn value_name(name: &str) -> String {
    name.splitn(3, '_').last().unwrap_or_default().replace('_', " ").to_lowercase()
}
