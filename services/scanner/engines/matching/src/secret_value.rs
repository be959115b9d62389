//! A secret's value, which stays in the scanner's memory.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smith_finding::{Finding, Identity};

use crate::secret::randomness;

/// For weak secrets such as passwords, the identity keeps only these bits of the hash, so that a
/// report cannot be used to test guesses. Two weak values can therefore share an identity.
const GUESSABLE_IDENTITY_BITS: u64 = 0xffff;

/// How much of a value's start is looked for. It fits on the first line of a wrapped key.
const PROBE_BYTES: usize = 24;

/// The text of a secret. It is never stored or sent: it cannot be serialised, and prints as a mask.
///
/// Two are equal if their values are, however they are written.
#[derive(Clone)]
pub struct SecretValue {
    value: Arc<str>,
    written: Arc<str>,
}

impl SecretValue {
    pub(crate) fn new(value: &str, written: &str) -> Self {
        let value: Arc<str> = value.into();
        let written = if *value == *written { value.clone() } else { written.into() };
        Self { value, written }
    }

    /// The value, without the line breaks, escapes or encoding that it is written with.
    pub fn expose(&self) -> &str {
        &self.value
    }

    /// The value as the source spells it.
    pub fn written(&self) -> &str {
        &self.written
    }

    /// What to look for to find it again: the start of the value, and that of its spelling.
    pub(crate) fn probes(&self) -> [&str; 2] {
        [&self.value, &self.written].map(|text| {
            let start = &text[..text.floor_char_boundary(PROBE_BYTES)];
            start.lines().next().unwrap_or(start)
        })
    }

    /// What stands for the value in findings.
    pub(crate) fn identity(&self) -> Identity {
        let hash = Identity::of(&["secret", &self.value]);
        if randomness::is_unguessable(&self.value) {
            return hash;
        }
        Identity::of(&["guessable secret", &(hash.0 & GUESSABLE_IDENTITY_BITS).to_string()])
    }
}

impl PartialEq for SecretValue {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for SecretValue {}

impl Hash for SecretValue {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.value.hash(hasher);
    }
}

impl fmt::Debug for SecretValue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(crate::MASK)
    }
}

/// A secret's finding, with the value that the finding leaves out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FoundSecret {
    /// What is reported.
    pub finding: Finding,
    /// What tells it from every other secret, as the finding's identity may not.
    pub value: SecretValue,
}
