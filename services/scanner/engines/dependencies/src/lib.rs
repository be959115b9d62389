//! The dependency audit.
//!
//! [`audit()`] reads every manifest and lockfile of a tree, matches the package versions against
//! OSV records and checks how the dependencies are declared. [`AuditSettings`] says where the
//! records come from. The resulting [`Audit`] holds the findings, an account of what could not be
//! audited, and the [`Pins`] with which the same versions can be checked again without the tree.
//! [`update_advisories`] keeps the indexed local copy of the records, and [`stage_registries`] says
//! which private feeds have credentials.
//!
//! The work flows one way, and no stage imports a later one:
//!
//! 1. `formats` parses each file into a `Manifest`, a list of `Dependency` values.
//! 2. `inventory` joins declarations to their lockfiles.
//! 3. `advisories` gives the `Notice`s that affect each `Release`: one version of one package.
//!    `registries` and `tools` add what only a registry or a package manager knows.
//! 4. `usage` looks for the vulnerable packages in the code.
//! 5. `findings` words the result, and `account` the coverage.

mod account;
mod advisories;
mod audit;
mod blocking;
mod ecosystem;
mod findings;
mod formats;
mod inventory;
mod manifest;
mod pins;
mod registries;
mod settings;
mod state;
mod tools;
mod usage;
mod version;
mod web;

pub use advisories::{AdvisoryError, Update, update_advisories};
pub use audit::{Audit, audit};
pub use ecosystem::Ecosystem;
pub use findings::{AuditRule, RULES};
pub use formats::{is_lockfile, is_manifest};
pub use pins::{Pins, RecheckError};
pub use registries::stage_registries;
pub use settings::{AuditSettings, RegistryCredential, ToolPolicy};
pub use tools::check_sandbox;
