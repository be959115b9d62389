//! Finding secrets and unsafe patterns in text, and masking secrets.
//!
//! # Finding
//!
//! A [`RuleSet`] holds the [`Rule`]s and is shared between threads. [`scan_tree`] runs it on a whole
//! tree, and a [`Matcher`] runs it on one text at a time. Either way, a text goes through four
//! stages:
//!
//! 1. One pass finds the lines that hold a literal of some rule (`prefilter`).
//! 2. That rule's regex runs on those lines, and each match becomes a `Hit` (`search`).
//! 3. A secret's hit is checked and ranked by its name, value and surroundings (`secret`).
//! 4. The hits that are left become findings (`matcher`), with masked excerpts (`quote`).
//!
//! A finding never holds a secret. The value travels beside it in a [`FoundSecret`], as a
//! [`SecretValue`] that can be neither printed nor serialised. History uses [`Weights`] to compare
//! many sightings of one value cheaply, and [`find_copies`] to see whether the tree still has it.
//!
//! # Masking
//!
//! Source that is shown to anyone is masked twice. [`Matcher::mask`] and [`RuleSet::quote`] hide what
//! looks like a secret in that one file. The scan's [`Redactor`] then hides the [`KnownSecrets`] that
//! were found anywhere else.
//!
//! # Identity
//!
//! An [`Outline`] splits a file into statements without parsing it. The [`Site`] that it gives for a
//! finding survives reformatting, so fingerprints are made from it.

mod archive;
mod comments;
mod copies;
mod document;
mod foreign;
mod lines;
mod mask;
mod mask_kinds;
mod matcher;
mod notation;
mod outline;
mod prefilter;
mod quote;
mod redaction;
mod rules;
mod search;
mod secret;
mod secret_value;
mod tree;
mod weights;

pub use comments::blank_comments;
pub use copies::{TreeCopy, find_copies};
pub use mask_kinds::masked_kinds;
pub use matcher::{Matcher, Matches};
pub use outline::{Definition, Definitions, Outline, Site};
pub use quote::Quote;
pub use redaction::{KnownSecrets, Redactor};
pub use rules::{CheckFailure, PatternFile, Rule, RuleError, RuleSet, fill_templates};
pub use secret_value::{FoundSecret, SecretValue};
pub use smith_finding::MASK;
pub use tree::{ScanOptions, TreeScan, scan_tree};
pub use weights::{Weight, Weights};
