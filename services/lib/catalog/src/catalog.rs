//! What a catalog holds.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use crate::{CatalogError, SkillName};

/// A file of patterns or flow rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CatalogFile {
    /// Its name, without its folder.
    pub name: String,
    /// Its YAML.
    pub text: String,
}

/// Where a catalog came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// The binary.
    #[default]
    Embedded,
    /// A folder.
    Folder(PathBuf),
    /// An archive.
    Download {
        /// Its version or address.
        name: String,
        /// Whether its SHA-256 was pinned, and so checked.
        is_verified: bool,
    },
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Embedded => write!(formatter, "the built-in catalog"),
            Self::Folder(path) => write!(formatter, "the catalog in {}", path.display()),
            Self::Download { name, is_verified } => {
                let checksum = if *is_verified { "verified" } else { "not pinned" };
                write!(formatter, "the catalog {name} (SHA-256 {checksum})")
            }
        }
    }
}

/// The skills and custom rules of a scan.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    /// Where it came from.
    pub origin: Origin,
    /// Custom pattern files, in name order; with none, the built-in patterns apply.
    pub patterns: Vec<CatalogFile>,
    /// Custom flow rule files, in name order; with none, the built-in rules apply.
    pub flows: Vec<CatalogFile>,
    /// Likely mistakes in the set-up, to show the user.
    pub warnings: Vec<String>,
    pub(crate) skills: BTreeMap<SkillName, String>,
}

impl Catalog {
    /// The catalog in the binary.
    pub fn embedded() -> Self {
        Self::default()
    }

    /// A skill's prompt. A catalog with no refuter or scout gets the built-in one.
    pub fn skill(&self, name: SkillName) -> Result<&str, CatalogError> {
        match self.skills.get(&name) {
            Some(prompt) => Ok(prompt),
            None if name == SkillName::Master && self.origin != Origin::Embedded => {
                Err(CatalogError::NoMaster)
            }
            None => Ok(name.embedded()),
        }
    }
}
