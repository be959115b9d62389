//! The catalog: the agents' skills, and any custom patterns and flow rules.
//!
//! By default it is the one in the binary, and [`Catalog::load`] does no work. The configuration's
//! `skills:` can name a folder, an archive or a release instead. An archive is a [`Download`]: it is
//! verified, unpacked within limits and cached.

mod archive;
mod cache;
mod catalog;
mod download;
mod error;
mod folder;
mod load;
mod skill;

pub use cache::Pulled;
pub use catalog::{Catalog, CatalogFile, Origin};
pub use download::{Download, cache_folder};
pub use error::CatalogError;
pub use skill::SkillName;
