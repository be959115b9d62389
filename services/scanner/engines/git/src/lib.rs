//! Checkouts and history, read with gix.
//!
//! A [`Repository`] comes from a folder ([`Repository::discover`]), a URL ([`clone`]) or an upload
//! ([`Repository::open_packed`]). It is only ever read, and nothing that it configures is run: no
//! hook, filter, credential helper or `git` program. Every call blocks.
//!
//! From a repository, a scan gets:
//!
//! - [`Files`], the list of what the index or a commit holds, and [`StoredFiles`], their contents;
//! - a [`BaseTree`], to compare today's files with a baseline's;
//! - the secrets in its commits, from [`scan_history`], as far back as a [`Depth`].
//!
//! Inside, each thread reads through its own `Objects`, which unpacks and caches git's objects. A
//! missing or damaged object is a gap of the scan, and only a failure of the whole is an [`Error`].

mod annotations;
mod base_tree;
mod clone;
mod error;
mod export;
mod history;
mod index;
mod names;
mod object_cache;
mod objects;
mod range;
mod redirect;
mod reftable;
mod repository;
mod stored_files;
mod tree_diff;
mod unpack;
mod upload;

pub use base_tree::{BaseTree, Submodule};
pub use clone::{CloneOptions, Credentials, Reference, clone, remote_tips};
pub use error::Error;
pub use history::{HistoryOptions, scan_history};
pub use index::Files;
pub use range::{Depth, InvalidDepth};
pub use repository::Repository;
pub use stored_files::StoredFiles;
