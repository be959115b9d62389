//! The files of a scanned tree.
//!
//! A [`Tree`] is a sorted list of [`SourceFile`]s, and the only way to read them. [`Tree::open`]
//! lists a folder, and [`Tree::of_blobs`] lists a commit, whose contents come from a [`Blobs`].
//! Every engine reads through the same tree, so all of them see the same files and none follows a
//! link out of it. [`decode_file`] turns bytes into text, for files and git blobs alike.
//!
//! The tree also says what each file is: its [`Language`], its [`Role`] (product code, a test, a
//! vendored copy and so on), and whether a tool generated it. These are worked out on first use.
//!
//! For caching, [`Tree::watching`] gives the [`Reads`] that a piece of work depended on.

mod archive;
mod blobs;
mod code_owners;
mod ignores;
mod inventory;
mod read;
mod read_log;
mod text;
mod tree;
mod walk;

pub use archive::ArchiveFormat;
pub use blobs::Blobs;
pub use code_owners::CodeOwners;
pub use inventory::{BaseFiles, Language, LanguageKind, Role, is_in_installed_package};
pub use read::{Content, MAX_FILE_BYTES, ReadError, lfs_object};
pub use read_log::Reads;
pub use text::{decode, decode_file, is_binary, is_source};
pub use tree::{Excludes, Link, OpenError, Options, SourceFile, Tree};
pub use walk::LeftOut;
