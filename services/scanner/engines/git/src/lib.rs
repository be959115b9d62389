//! Checkouts and history, read with gix.
//!
//! A [`Repository`] comes from a folder ([`Repository::discover`]), a URL ([`clone`]) or an upload
//! ([`Repository::open_packed`]). It is only ever read, and nothing that it configures is run: no
//! hook, filter, credential helper or `git` program. Every call blocks.
//!
//! [`scan_history`] looks for secrets in its commits.

mod annotations;
mod base_tree;
mod cache;
mod clone;
mod error;
mod export;
mod history;
mod index;
mod names;
mod objects;
mod pack;
mod range;
mod redirect;
mod reftable;
mod repository;
mod stored_files;
mod tree_diff;
mod unpack;

pub use base_tree::{BaseTree, Submodule};
pub use clone::{CloneOptions, Credentials, Reference, clone, remote_tips};
pub use error::Error;
pub use history::{HistoryOptions, scan_history};
pub use index::Files;
pub use range::{Depth, InvalidDepth};
pub use repository::Repository;
pub use stored_files::StoredFiles;
