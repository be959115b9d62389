//! Results of earlier scans, found again by what they depend on.
//!
//! A [`Key`] is a hash of everything that went into a result, so an entry is never out of date: it
//! is only no longer asked for. A [`Cache`] holds one kind of result for one repository, in one file.
//!
//! Each entry is encrypted under its own key, and the key is not stored. Only someone who has the
//! source that a result came from can read that result, so the cache gives away nothing of the
//! source. The cipher also detects damage, and a damaged entry is a miss.

mod cipher;
mod file;
mod key;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::cipher::EntryId;
use self::file::Entry;
pub use self::key::{Key, KeyBuilder};

/// One kind of result, for one repository. The default keeps nothing.
#[derive(Debug, Default)]
pub struct Cache {
    storage: Storage,
    /// Read from the file when they are first needed.
    entries: OnceLock<Mutex<HashMap<EntryId, Entry>>>,
    has_changes: AtomicBool,
}

#[derive(Debug, Default)]
enum Storage {
    #[default]
    Off,
    Memory,
    /// `program` identifies the code that computes the results.
    File {
        path: PathBuf,
        program: Key,
    },
}

impl Cache {
    /// The cache called `name` in `folder`. What another `program` left there is not used.
    pub fn open(folder: &Path, name: &Key, program: Key) -> Self {
        let path = folder.join(hex::encode(EntryId::of(name).0));
        Self { storage: Storage::File { path, program }, ..Self::default() }
    }

    /// A cache that lasts only as long as this value.
    pub fn in_memory() -> Self {
        Self { storage: Storage::Memory, ..Self::default() }
    }

    /// Whether anything is kept. If not, a caller can spare itself the making of keys.
    pub fn is_on(&self) -> bool {
        !matches!(self.storage, Storage::Off)
    }

    /// The result that was stored under `key`.
    pub fn get<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        postcard::from_bytes(&self.get_bytes(key)?).ok()
    }

    /// Stores `result` under `key`, in place of any other.
    pub fn put<T: Serialize>(&self, key: &Key, result: &T) {
        if self.is_on()
            && let Ok(bytes) = postcard::to_stdvec(result)
        {
            self.put_bytes(key, bytes);
        }
    }

    /// [`Self::get`], for a result that has an encoding of its own.
    pub fn get_bytes(&self, key: &Key) -> Option<Vec<u8>> {
        let id = EntryId::of(key);
        let encrypted = {
            let mut entries = self.entries();
            let entry = entries.get_mut(&id)?;
            entry.idle_scans = 0;
            Arc::clone(&entry.encrypted)
        };
        cipher::decrypt(key, &encrypted)
    }

    /// [`Self::put`], for a result that has an encoding of its own.
    pub fn put_bytes(&self, key: &Key, bytes: Vec<u8>) {
        if self.is_on()
            && let Some(encrypted) = cipher::encrypt(key, bytes)
        {
            let (id, entry) =
                (EntryId::of(key), Entry { idle_scans: 0, encrypted: encrypted.into() });
            self.entries().insert(id, entry);
            self.has_changes.store(true, Ordering::Relaxed);
        }
    }

    /// Writes the file, if anything was added. Of two scans that do so at once, the later one wins.
    pub fn save(&self) -> std::io::Result<()> {
        match &self.storage {
            Storage::File { path, program } if self.has_changes.swap(false, Ordering::Relaxed) => {
                file::write(path, program, &self.entries())
            }
            _ => Ok(()),
        }
    }

    fn entries(&self) -> MutexGuard<'_, HashMap<EntryId, Entry>> {
        let entries = self.entries.get_or_init(|| Mutex::new(self.load()));
        entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A file that is missing or unreadable is an empty cache.
    fn load(&self) -> HashMap<EntryId, Entry> {
        match &self.storage {
            Storage::File { path, program } => file::read(path, program).unwrap_or_default(),
            Storage::Off | Storage::Memory => HashMap::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const RESULT: &str = "a line of someone's source";

    fn key(text: &str) -> Key {
        Key::of(text)
    }

    fn open(folder: &Path) -> Cache {
        Cache::open(folder, &key("name"), key("program"))
    }

    fn store(folder: &Path, input: &str) {
        let cache = open(folder);
        cache.put(&key(input), &RESULT);
        cache.save().unwrap();
    }

    fn only_file(folder: &Path) -> PathBuf {
        fs::read_dir(folder).unwrap().next().unwrap().unwrap().path()
    }

    #[test]
    fn a_result_is_found_only_by_its_key_and_its_program_and_is_not_readable_on_disk() {
        let folder = tempfile::tempdir().unwrap();
        store(folder.path(), "input");
        assert_eq!(open(folder.path()).get::<String>(&key("input")).as_deref(), Some(RESULT));
        assert_eq!(open(folder.path()).get::<String>(&key("other")), None);
        let upgraded = Cache::open(folder.path(), &key("name"), key("next program"));
        assert_eq!(upgraded.get::<String>(&key("input")), None);
        let on_disk = fs::read(only_file(folder.path())).unwrap();
        assert!(!String::from_utf8_lossy(&on_disk).contains("source"));
    }

    #[test]
    fn no_damage_to_the_file_gives_another_result() {
        let folder = tempfile::tempdir().unwrap();
        store(folder.path(), "input");
        let path = only_file(folder.path());
        let whole = fs::read(&path).unwrap();
        for position in 0..whole.len() {
            let mut changed = whole.clone();
            changed[position] ^= 0x81;
            for damaged in [&changed[..], &whole[..position]] {
                fs::write(&path, damaged).unwrap();
                let found = open(folder.path()).get::<String>(&key("input"));
                assert!(found.is_none_or(|text| text == RESULT), "byte {position}");
            }
        }
    }

    #[test]
    fn an_entry_goes_once_enough_scans_have_done_without_it() {
        let folder = tempfile::tempdir().unwrap();
        store(folder.path(), "old");
        for scan in 0..file::MAX_IDLE_SCANS {
            store(folder.path(), &scan.to_string());
        }
        assert!(open(folder.path()).get::<String>(&key("old")).is_some());
        store(folder.path(), "one more");
        assert!(open(folder.path()).get::<String>(&key("old")).is_none());
    }
}
