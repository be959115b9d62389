//! The files of a scanned tree.
//!
//! [`Tree::open`] lists a folder once, and [`Tree::of_blobs`] the files of a commit. Every engine
//! then reads through the [`Tree`], so that all of them see the same files and none follows a link
//! out of it. [`decode_file`] turns bytes into text, for files and git blobs alike.
//!
//! The tree is also the one inventory of its files: [`Tree::language`], [`Tree::role`] and
//! [`Tree::is_generated`] say what each is, to every engine and to the review.

mod archive;
mod blobs;
mod code_owners;
mod ignores;
mod inventory;
mod read;
mod text;
mod tree;
mod walk;
mod watch;

pub use archive::ArchiveFormat;
pub use blobs::Blobs;
pub use code_owners::CodeOwners;
pub use inventory::{BaseFiles, Language, LanguageKind, Role, is_in_installed_package};
pub use read::{Content, MAX_FILE_BYTES, ReadError, lfs_object};
pub use text::{HEAD_BYTES, decode, decode_file, is_source};
pub use tree::{Excludes, Link, OpenError, Options, SourceFile, Tree};
pub use walk::LeftOut;
pub use watch::Reads;
