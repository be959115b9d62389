//! Infrastructure and pipeline files, read by their structure.
//!
//! [`scan_infrastructure`] runs the built-in [`Rule`]s on a tree and gives an
//! [`InfrastructureScan`]. Each rule carries [`Example`]s, which [`check_rules`] runs.
//!
//! A file goes through four stages:
//!
//! 1. Its `Format` is told from its name and a few of its keys (`format`).
//! 2. A library parses it into a tree of `Node`s, each with its `Place` (`node`, `yaml`).
//! 3. The format's reader works out what the platform would, such as a variable's value or where a
//!    pull request's title ends up (`terraform`, `cloudformation`, `containers`, `dockerfile`,
//!    `pipelines`). It hands each resource or fact, as a `Subject`, to its `ReadContext`, which
//!    bounds the work and collects the results.
//! 4. The catalog's rules judge each subject, and their `Hit`s become findings (`rules`,
//!    `findings`).

mod cloudformation;
mod containers;
mod dockerfile;
mod files;
mod findings;
mod format;
mod helm;
mod node;
mod pipelines;
mod place;
mod reader;
mod rules;
mod scan;
mod subject;
mod terraform;
mod yaml;

pub use rules::{Example, Rule, check_rules, rules, rules_digest};
pub use scan::{InfrastructureScan, scan_infrastructure};
