//! Days, and the day by which a finding must be fixed.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use smith_config::{Config, Trust};
use smith_proto::Severity;

const DAY_MS: i64 = 24 * 60 * 60 * 1000;
const EPOCH: Date = Date::constant(1970, 1, 1);

/// A day in UTC, counted from the Unix epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Day(pub(crate) i64);

impl Day {
    pub(crate) fn today() -> Self {
        Self::at(Timestamp::now().as_millisecond())
    }

    /// The day of a moment.
    pub(crate) fn at(milliseconds: i64) -> Self {
        Self(milliseconds.div_euclid(DAY_MS))
    }

    pub(crate) fn of(date: Date) -> Self {
        Self(date.duration_since(EPOCH).as_hours() / 24)
    }

    pub(crate) fn plus(self, days: i64) -> Self {
        Self(self.0 + days)
    }

    pub(crate) fn start_ms(self) -> i64 {
        self.0 * DAY_MS
    }

    pub(crate) fn date(self) -> Date {
        let start = Timestamp::from_millisecond(self.start_ms()).unwrap_or(Timestamp::MAX);
        start.to_zoned_datetime(TimeZone::UTC).date()
    }
}

/// How many days a finding of each severity may stay open.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Deadlines(pub(crate) BTreeMap<Severity, i64>);

impl Deadlines {
    /// The shortest that the organisation's policies set.
    pub(crate) fn of(config: &Config) -> Self {
        use smith_finding::Severity::{Critical, High, Info, Low, Medium};

        // Deadlines hold for the whole store, so no scanned repository may set them.
        let mut policies = vec![&config.home_policy];
        if config.trust == Trust::Operator {
            policies.push(&config.policy);
        }
        let mut deadlines = BTreeMap::new();
        for severity in [Critical, High, Medium, Low, Info] {
            let stated = policies.iter().filter_map(|policy| policy.deadlines.days(severity));
            if let Some(days) = stated.min() {
                deadlines.insert(severity.into(), days.into());
            }
        }
        Self(deadlines)
    }

    /// The day from which a finding is overdue, if its severity has a deadline.
    pub(crate) fn due(&self, severity: Severity, first_seen_ms: i64) -> Option<Day> {
        Some(Day::at(first_seen_ms).plus(*self.0.get(&severity)?))
    }

    /// The moment before which a finding must have been first seen, to be overdue `today`.
    pub(crate) fn overdue_if_before(&self, severity: Severity, today: Day) -> Option<i64> {
        Some(today.plus(1 - *self.0.get(&severity)?).start_ms())
    }
}
