//! The findings that a scan does not deliver.

use serde::Serialize;
use smith_finding::Finding;
use smith_proto::{self as proto, Malformed};

/// A finding that is not delivered.
#[derive(Clone, Debug, Serialize)]
pub struct Dismissed {
    /// Who dismissed it.
    pub by: DismissedBy,
    /// Why.
    pub reason: String,
    /// The finding.
    pub finding: Finding,
}

/// Who dismissed a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum DismissedBy {
    /// A record in the project's memory.
    #[strum(to_string = "the project's memory")]
    Memory,
    /// An ignore comment in the source.
    #[strum(to_string = "an ignore comment")]
    Comment,
    /// The reviewing model.
    #[strum(to_string = "the scan master")]
    Master,
    /// Its rule is off, or its advisories are accepted.
    #[strum(to_string = "policy")]
    Policy,
    /// Someone dismissed it in the server's console, or by its API.
    #[strum(to_string = "a dismissal on the server")]
    Server,
}

impl TryFrom<proto::DismissedFinding> for Dismissed {
    type Error = Malformed;

    fn try_from(dismissed: proto::DismissedFinding) -> Result<Self, Malformed> {
        let by = match dismissed.by() {
            proto::DismissedBy::Memory => DismissedBy::Memory,
            proto::DismissedBy::Comment => DismissedBy::Comment,
            proto::DismissedBy::Master => DismissedBy::Master,
            proto::DismissedBy::Policy => DismissedBy::Policy,
            proto::DismissedBy::Server => DismissedBy::Server,
            proto::DismissedBy::Unspecified => return Err(Malformed("dismisser")),
        };
        let finding = dismissed.finding.ok_or(Malformed("dismissed finding"))?.try_into()?;
        Ok(Self { by, reason: dismissed.reason, finding })
    }
}
