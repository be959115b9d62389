//! The repositories' records, and the questions that are asked across them.
//!
//! Every change goes through a [`RecordEdit`](edit::RecordEdit), which keeps the labels and the
//! running counts in step with the findings. Every question takes a [`Selection`], which holds the
//! repositories that its caller may see. No question reads more rows as the fleet grows, unless it
//! is asked to count, or has a very broad glob.

mod counts;
mod edit;
mod findings;
mod import;
mod overview;
mod packages;
mod scans;
mod selection;
#[cfg(test)]
mod tests;
mod triage;

pub(crate) use findings::FindingFilter;
pub(crate) use scans::RecordChange;
pub(super) use scans::apply;
pub(crate) use selection::Selection;
pub(crate) use triage::Triage;
