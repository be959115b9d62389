//! The scanner: the only service that touches source.
//!
//! [`ScannerService`] serves two APIs over one checkout per scan. `Workspace` opens it, and shows it
//! to agents confined and masked. `Scanner` runs the engines under `engines/` on it. A client with a
//! local tree sends it to a server as an [`Upload`].

mod audit_settings;
mod base_files;
mod baseline;
mod browse;
mod caches;
mod change;
mod checkout;
mod checks;
mod cite;
mod code_map;
mod exit;
mod expiry;
mod fixes;
mod infrastructure;
mod memory;
mod notes;
mod origin;
mod policy;
mod revisit;
mod rpc;
mod rule_list;
mod rules;
mod scratch;
mod secrets;
mod service;
mod tree_secrets;
mod unseen;
mod upload;
mod working_tree;
mod workspace;

pub use audit_settings::audit_settings;
pub use memory::MemoryBudget;
pub use origin::MissingFolder;
pub use rule_list::{ListedRule, known_rules, list_rules};
pub use service::{Host, ScannerService};
#[cfg(feature = "cluster")]
pub use upload::{Bucket, BucketError};
pub use upload::{PackError, Upload};
