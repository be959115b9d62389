//! End-to-end tests: the real binary, on real git repositories, in scratch folders.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod access;
mod catalog;
mod chart;
mod checkout;
mod ci_templates;
#[cfg(feature = "cluster")]
mod cluster;
mod command_line;
mod dependencies;
mod doctor;
mod fixes;
mod fleet;
mod flows;
mod forges;
mod gate;
mod history;
mod infrastructure;
mod interruptions;
mod inventory;
mod load;
mod manual;
mod masking;
mod policy;
mod project_files;
mod reports;
mod review;
mod sandbox;
mod scanners;
mod server;
mod serving;
mod stored;
mod telemetry;
mod trend;
