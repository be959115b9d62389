//! The `agentsmith.v1` API: the only place where the services meet.
//!
//! Messages that mirror a type of [`smith_finding`] convert from it with [`From`] and back with
//! [`TryFrom`]; [`to_wire`] and [`from_wire`] do so for lists. What comes back is checked, and a
//! [`Malformed`] message becomes `INVALID_ARGUMENT` under `?`.
//!
//! Protobuf writes "not set" as an empty string, a zero or `UNSPECIFIED`. Requests have methods that
//! return an [`Option`] for such fields, as [`ScanRequest::baseline`] does, so that no service has to
//! know which value stands for nothing.

mod account;
mod enums;
mod finding;
mod metered;
mod package;
mod sweep;
mod unset;

#[allow(missing_docs, clippy::large_enum_variant)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/agentsmith.v1.rs"));
}

pub use generated::*;
pub use metered::Metered;
pub use unset::non_empty;

/// The encoded descriptor set, for gRPC reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// A message with a missing or impossible value in the named field.
#[derive(Debug, thiserror::Error)]
#[error("the message has no valid {0}")]
pub struct Malformed(pub &'static str);

impl From<Malformed> for tonic::Status {
    fn from(error: Malformed) -> Self {
        Self::invalid_argument(error.to_string())
    }
}

/// Converts domain values to their messages.
pub fn to_wire<D: Into<W>, W>(values: impl IntoIterator<Item = D>) -> Vec<W> {
    values.into_iter().map(Into::into).collect()
}

/// Converts messages to their domain values.
pub fn from_wire<W: TryInto<D, Error = Malformed>, D>(
    messages: impl IntoIterator<Item = W>,
) -> Result<Vec<D>, Malformed> {
    messages.into_iter().map(TryInto::try_into).collect()
}
