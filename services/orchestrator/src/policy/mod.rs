//! What a scan decides, as pure functions.
//!
//! A *fact* is a scanner's finding, as opposed to one that the master wrote. Facts pass through these
//! modules in this order: `baseline` says which are new, `facts` joins those of the tree and of
//! history, `effects` applies the organisation's rule settings, `merge` weighs them against the
//! master's review, `dismissal` takes out what people have dismissed, `refutation` applies the
//! refuter's verdicts, and `gate` decides what trips `--fail-on`.

pub(crate) mod acceptances;
pub(crate) mod account;
pub(crate) mod baseline;
pub(crate) mod comments;
pub(crate) mod counts;
pub(crate) mod dismissal;
pub(crate) mod effects;
pub(crate) mod facts;
pub(crate) mod gate;
pub(crate) mod merge;
pub(crate) mod refutation;
#[cfg(test)]
mod samples;
pub(crate) mod trend;
