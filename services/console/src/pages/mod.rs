//! The pages and forms. Each asks the API as its visitor, and renders the answer.

pub(crate) mod audit;
pub(crate) mod finding;
mod finding_list;
pub(crate) mod findings;
mod history;
pub(crate) mod new_scan;
pub(crate) mod overview;
pub(crate) mod packages;
pub(crate) mod repositories;
pub(crate) mod runs;
mod standing;
pub(crate) mod sweeps;
pub(crate) mod triage;
