//! The folder that a download is unpacked in.
//!
//! It holds one catalog at a time, and scans that want different ones may share it. So a catalog is
//! read whole under the lock that its marks were checked or written under.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::archive::{self, FOLDERS};
use crate::download::sha256;
use crate::{Catalog, CatalogError, Download, Origin, folder};

/// Holds the version of what was unpacked.
const MARK: &str = ".pulled";
/// Holds the SHA-256 of the archive that was unpacked.
const CHECKSUM: &str = ".sha256";
const LOCK: &str = ".lock";

/// A folder, and the download that it should hold.
#[derive(Clone)]
pub(crate) struct Cache {
    pub(crate) folder: PathBuf,
    pub(crate) download: Download,
}

impl Cache {
    /// Whether the folder holds the download.
    pub(crate) fn is_current(&self) -> bool {
        self.holds(MARK, &self.download.mark())
            && self.download.pinned.as_ref().is_none_or(|pinned| self.holds(CHECKSUM, pinned))
            && self.folder.join("skills").is_dir()
    }

    fn holds(&self, file: &str, wanted: &str) -> bool {
        fs::read_to_string(self.folder.join(file)).is_ok_and(|text| text.trim() == wanted)
    }

    /// The catalog, if the folder holds it. The folder may be read-only.
    pub(crate) fn read(&self) -> Result<Option<Catalog>, CatalogError> {
        let lock = File::open(self.folder.join(LOCK));
        if let Ok(lock) = &lock {
            lock.lock_shared().map_err(CatalogError::at(&self.folder))?;
        }
        self.is_current().then(|| folder::catalog(&self.folder, self.origin())).transpose()
    }

    /// Replaces the folder's catalog with `archive`'s. A bad archive leaves the old one in place.
    pub(crate) fn install(&self, archive: &[u8], force: bool) -> Result<Catalog, CatalogError> {
        let failed = CatalogError::at(&self.folder);
        fs::create_dir_all(&self.folder).map_err(&failed)?;
        let lock = File::create(self.folder.join(LOCK)).map_err(&failed)?;
        lock.lock().map_err(&failed)?;

        let mut present =
            FOLDERS.iter().map(|name| self.folder.join(name)).filter(|path| path.exists());
        let is_ours = force || self.folder.join(MARK).exists();
        if let Some(path) = present.next().filter(|_| !is_ours) {
            return Err(CatalogError::Occupied(path));
        }
        let unpacked = tempfile::tempdir_in(&self.folder).map_err(&failed)?;
        archive::unpack(archive, unpacked.path()).map_err(CatalogError::Archive)?;
        let catalog = folder::catalog(unpacked.path(), self.origin())?;
        self.take_over(unpacked.path(), &sha256(archive)).map_err(&failed)?;
        Ok(catalog)
    }

    /// The mark is blank meanwhile, so that an interrupted move is not taken for a catalog.
    fn take_over(&self, unpacked: &Path, checksum: &str) -> io::Result<()> {
        fs::write(self.folder.join(MARK), "")?;
        for name in FOLDERS {
            unless_absent(fs::remove_dir_all(self.folder.join(name)))?;
            unless_absent(fs::rename(unpacked.join(name), self.folder.join(name)))?;
        }
        fs::write(self.folder.join(CHECKSUM), checksum)?;
        fs::write(self.folder.join(MARK), self.download.mark())
    }

    fn origin(&self) -> Origin {
        Origin::Download { name: self.download.name(), is_verified: self.download.pinned.is_some() }
    }
}

/// What [`Download::pull`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pulled {
    /// The archive was fetched and unpacked.
    Unpacked,
    /// The folder held this release already.
    AlreadyThere,
}

impl Download {
    /// Unpacks it into `folder`. With `force`, over whatever catalog is there.
    pub async fn pull(self, folder: &Path, force: bool) -> Result<Pulled, CatalogError> {
        let cache = Cache { folder: folder.to_owned(), download: self };
        if !force && cache.download.version.is_some() && cache.is_current() {
            return Ok(Pulled::AlreadyThere);
        }
        let archive = cache.download.fetch().await?;
        blocking(cache, move |cache| cache.install(&archive, force)).await?;
        Ok(Pulled::Unpacked)
    }
}

/// Runs `work` off the async threads, as it waits for the cache's lock.
pub(crate) async fn blocking<T: Send + 'static>(
    cache: Cache,
    work: impl FnOnce(&Cache) -> Result<T, CatalogError> + Send + 'static,
) -> Result<T, CatalogError> {
    let path = cache.folder.clone();
    let outcome = tokio::task::spawn_blocking(move || work(&cache)).await;
    outcome.map_err(|error| CatalogError::File { path, source: error.into() })?
}

/// A catalog need not have every folder.
fn unless_absent(outcome: io::Result<()>) -> io::Result<()> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other,
    }
}
