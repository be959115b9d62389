//! The scanner: the only service that touches source.
//!
//! [`ScannerService`] serves two APIs, whose handlers are in `rpc`. The Workspace API opens a checkout
//! and shows it to agents. The Scanner API runs the engines under `engines/` on it. A client with a
//! local tree sends it to a server as an [`Upload`].
//!
//! Each scan has one `Workspace`. `checkout` builds it from an `OpenedSource`, and it holds the scanned
//! `Files`, their git `History` and perhaps a `Baseline`. The modules `checks`, `browse`, `comparison`
//! and `project` each add one group of methods to it.
//!
//! The engines see the real source. Whatever leaves the scanner first passes a `Masker`, which knows
//! the value of every secret that the scan has found.

mod audit_settings;
mod base_files;
mod baseline;
mod browse;
mod caches;
mod change;
mod check_result;
mod checkout;
mod checks;
mod cite;
mod code_map;
mod comparison;
mod expiry;
mod files;
mod fingerprints;
mod fixes;
mod host;
mod infrastructure;
mod masking;
mod memory;
mod pack;
mod policy;
mod project;
mod reuse;
mod rpc;
mod rule_list;
mod rules;
mod scratch;
mod searches;
mod secrets;
mod service;
mod source;
mod submodules;
mod tree_secrets;
mod unseen;
mod upload;
mod workspace;

pub use audit_settings::audit_settings;
pub use host::Host;
pub use memory::MemoryBudget;
pub use pack::{PackError, Upload};
pub use rule_list::{ListedRule, known_rules, list_rules};
pub use service::ScannerService;
pub use source::MissingFolder;
#[cfg(feature = "cluster")]
pub use upload::{Bucket, BucketError};
