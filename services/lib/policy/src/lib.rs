//! What layers of policy make of a finding, as pure functions.
//!
//! [`smith_config::Policy`] is one layer as it is written. [`Policies`] holds a scan's layers in
//! order: the organisation's, then the repository's. A later setting overrides an earlier one,
//! unless an earlier layer has locked the finding. Policy acts on findings and never on the engines,
//! so a rule that is off still masks its secrets.

mod advisories;
mod layer;
mod policies;
mod selector;
#[cfg(test)]
mod tests;

pub use layer::Layer;
pub use policies::{Decision, Effect, Policies, files_of};
pub use selector::{Paths, RuleGlob, Subject};
