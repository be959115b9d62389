//! What a repository keeps under `.agentsmith/`: contexts, principles, policy, memory and snapshots.
//!
//! [`ProjectFiles`] is the way in. It reads and writes below one root folder, and never through a
//! symbolic link. It gives:
//!
//! - [`Documents`], the contexts and principles that go into prompts;
//! - the [`Memory`], which holds the notes and [`Dismissal`]s that a person has ratified, and to
//!   which a model may add a [`Proposal`];
//! - the [`PolicyText`] and the [`Snapshots`] of earlier scans.
//!
//! A file that cannot be used becomes a [`Gap`](smith_finding::Gap), so that a broken note does not
//! stop a scan. Texts are returned as they are written, and the caller masks them.

mod contexts;
mod entry;
mod files;
mod hidden;
mod init;
mod memory;
mod policy;
mod records;
mod remember;
mod snapshots;

pub use contexts::{Document, Documents};
pub use entry::{Dismissal, EntryKind, Sighting, Signature};
pub use files::{FOLDER, ProjectError, ProjectFiles};
pub use hidden::is_hidden;
pub use memory::Memory;
pub use policy::{POLICY_PATHS, PolicyText};
pub use records::{Record, is_dismissal};
pub use remember::Proposal;
pub use snapshots::Snapshots;
