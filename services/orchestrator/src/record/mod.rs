//! A repository's record: what is known to be on its default branch, and since when.
//!
//! A record is a list of [`Tracked`] findings. A scan of that branch becomes an [`Observation`]:
//! `pairing` decides which tracked finding each of its findings is, and [`Scope`] which of the others
//! it would have found, and so has shown to be fixed. `labels` and `tally` derive what the store
//! needs to answer questions quickly. Everything here is a pure function.

mod deadlines;
pub(crate) mod labels;
mod observation;
pub(crate) mod packages;
mod pairing;
mod scope;
mod shortfall;
pub(crate) mod tally;
#[cfg(test)]
mod tests;
mod tracked;

pub(crate) use deadlines::{Day, Deadlines};
pub(crate) use observation::{Observation, Owners, Sighting, backdate};
pub(crate) use scope::{Scope, Search, paths_of};
pub(crate) use shortfall::shortfall;
pub(crate) use tracked::{Tracked, dismiss, note_of};
