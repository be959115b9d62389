//! The finding model that scanners, agents and reporters share.
//!
//! A [`Finding`] says what is wrong and where. Its [`Identity`] comes from content alone, and its
//! [`Fingerprint`] adds the place, which tells copies apart. A [`Coverage`] says how much of its job a
//! step did, so that "nothing found" is never confused with "did not look".

mod address;
mod copies;
mod coverage;
mod finding;
mod fingerprint;
mod fix;
mod identity;
mod inline_ignore;
mod location;
mod name;
mod package;
mod rating;
mod secret;
mod snapshot;
mod source_line;
mod text;
pub mod wording;

pub use address::{MASK, mask_address, mask_addresses};
pub use copies::join_package_copies;
pub use coverage::{Check, Coverage, Gap, GapKind, LanguageCoverage, Standing};
pub use finding::{
    Anchor, Downgrade, EvidenceMode, Finding, FlowStep, Novelty, Origin, Pass, Verdict,
};
pub use fingerprint::{Fingerprint, InvalidFingerprint, assign_fingerprints};
pub use fix::{Fix, FixCheck};
pub use identity::Identity;
pub use inline_ignore::{IGNORE_MARKER, InlineIgnore, inline_ignore_reason};
pub use location::{Excerpt, InvalidPath, Location, Region, RepoPath};
pub use name::{Category, CommitId, RuleId};
pub use package::{Advisory, Component, OtherPlace, Package, Scope, Usage, UsageState};
pub use rating::{Confidence, Cwe, InvalidCwe, Severity};
pub use secret::{Commit, Secret, SecretKind, may_hold_a_token};
pub use snapshot::Snapshot;
pub use source_line::SourceLine;
pub use text::{counted, error_chain, printable, truncated};
