//! What a scan set out to do, and the steps that did it.

use serde::Serialize;
use smith_finding::Coverage;
use smith_proto::{self as proto, Malformed};

/// One thing that the scan said it would do.
#[derive(Clone, Debug, Serialize)]
pub struct Criterion {
    /// The promise.
    pub statement: String,
    /// The step that answers it.
    pub step: String,
    /// That step in plain words.
    #[serde(skip)]
    pub activity: String,
    /// The answer.
    #[serde(flatten)]
    pub coverage: Coverage,
}

/// One finished attempt at a step.
#[derive(Clone, Debug)]
pub struct Step {
    /// Its place in the full step list, from 1.
    pub number: u32,
    /// Its name.
    pub name: String,
    /// What it did.
    pub coverage: Coverage,
    /// How long it took.
    pub duration_ms: u64,
}

impl TryFrom<proto::Criterion> for Criterion {
    type Error = Malformed;

    fn try_from(criterion: proto::Criterion) -> Result<Self, Malformed> {
        let proto::Criterion { statement, step, activity, coverage } = criterion;
        Ok(Self { statement, step, activity, coverage: proto::Coverage::required(coverage)? })
    }
}

impl TryFrom<proto::StepRecord> for Step {
    type Error = Malformed;

    fn try_from(step: proto::StepRecord) -> Result<Self, Malformed> {
        let proto::StepRecord { number, name, coverage, duration_ms } = step;
        Ok(Self { number, name, coverage: proto::Coverage::required(coverage)?, duration_ms })
    }
}
