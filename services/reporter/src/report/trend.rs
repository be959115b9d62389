//! A scan against the one before it.

use serde::Serialize;
use smith_finding::{Fingerprint, Snapshot};
use smith_proto::{self as proto, Churn, Malformed};

/// This scan's raw findings against the previous snapshot.
#[derive(Clone, Debug, Serialize)]
pub struct Trend {
    /// Absent for the first scan.
    pub previous: Option<Snapshot>,
    /// This scan.
    pub current: Snapshot,
    /// Absent if the previous snapshot has no fingerprints.
    pub churn: Option<Churn>,
    /// The first of the findings that the churn counts as fixed.
    #[serde(skip)]
    pub fixed: Vec<Fingerprint>,
}

impl TryFrom<proto::Trend> for Trend {
    type Error = Malformed;

    fn try_from(trend: proto::Trend) -> Result<Self, Malformed> {
        Ok(Self {
            previous: trend.previous.map(TryInto::try_into).transpose()?,
            current: trend.current.ok_or(Malformed("current snapshot"))?.try_into()?,
            churn: trend.churn,
            fixed: trend.fixed.iter().filter_map(|text| text.parse().ok()).collect(),
        })
    }
}
