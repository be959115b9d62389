//! A cache's file, and the bounds on its size.
//!
//! The file starts with the key of the program that wrote it. Each entry is then its id, one
//! byte for its idle scans, four for its length, and its encrypted content.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::sync::Arc;

use crate::Key;
use crate::cipher::EntryId;

/// An entry goes once more scans than this have written its file without using it.
pub(crate) const MAX_IDLE_SCANS: u8 = 8;
const MAX_FILE_BYTES: usize = 256 << 20;
const MAX_FOLDER_BYTES: u64 = 1 << 30;
const BUFFER_BYTES: usize = 256 << 10;

#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) idle_scans: u8,
    pub(crate) encrypted: Arc<[u8]>,
}

/// The entries up to the first that is cut short. Each counts as idle until it is used.
pub(crate) fn read(path: &Path, program: &Key) -> io::Result<HashMap<EntryId, Entry>> {
    let file = File::open(path)?.take(MAX_FILE_BYTES as u64);
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, file);
    let mut entries = HashMap::new();
    if read_array(&mut reader)? == program.0 {
        while let Ok((id, entry)) = read_entry(&mut reader) {
            entries.insert(id, entry);
        }
    }
    Ok(entries)
}

fn read_entry(reader: &mut impl Read) -> io::Result<(EntryId, Entry)> {
    let id = EntryId(read_array(reader)?);
    let [idle_scans] = read_array(reader)?;
    let length = u32::from_le_bytes(read_array(reader)?) as usize;
    let mut encrypted = vec![0; length.min(MAX_FILE_BYTES)];
    reader.read_exact(&mut encrypted)?;
    Ok((id, Entry { idle_scans: idle_scans.saturating_add(1), encrypted: encrypted.into() }))
}

fn read_array<const LENGTH: usize>(reader: &mut impl Read) -> io::Result<[u8; LENGTH]> {
    let mut bytes = [0; LENGTH];
    reader.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Replaces the file with as many of the most recently used `entries` as fit.
pub(crate) fn write(
    path: &Path,
    program: &Key,
    entries: &HashMap<EntryId, Entry>,
) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let file = tempfile::NamedTempFile::new_in(folder)?;
    let mut writer = BufWriter::with_capacity(BUFFER_BYTES, file.as_file());
    writer.write_all(&program.0)?;

    let mut kept: Vec<_> =
        entries.iter().filter(|(_, entry)| entry.idle_scans <= MAX_IDLE_SCANS).collect();
    kept.sort_by_key(|(_, entry)| entry.idle_scans);
    let mut room = MAX_FILE_BYTES - program.0.len();
    for (id, Entry { idle_scans, encrypted }) in kept {
        let length = (encrypted.len() as u32).to_le_bytes();
        let parts: [&[u8]; 4] = [&id.0, &[*idle_scans], &length, encrypted];
        if let Some(left) = room.checked_sub(parts.iter().map(|part| part.len()).sum()) {
            room = left;
            parts.into_iter().try_for_each(|part| writer.write_all(part))?;
        }
    }
    writer.flush()?;
    drop(writer);
    // Renaming over a file makes ext4 write the new one out first, and a cache need not wait for it.
    let _ = fs::remove_file(path);
    file.persist(path)?;
    trim(folder, MAX_FOLDER_BYTES)
}

/// Removes the files that were written longest ago, until the rest fit in `limit` bytes.
fn trim(folder: &Path, limit: u64) -> io::Result<()> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        // Another scan may have removed it meanwhile.
        if let Ok(metadata) = entry.metadata() {
            files.push((Reverse(metadata.modified()?), metadata.len(), entry.path()));
        }
    }
    files.sort();
    let mut total = 0;
    for (_, size, path) in files {
        total += size;
        if total > limit {
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    #[test]
    fn the_oldest_files_go_when_the_folder_is_full() {
        let folder = tempfile::tempdir().unwrap();
        for (name, age) in [("new", 1), ("old", 3), ("recent", 2)] {
            let mut file = File::create(folder.path().join(name)).unwrap();
            file.write_all(&[0; 10]).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
        }
        trim(folder.path(), 25).unwrap();
        let is_left = ["new", "recent", "old"].map(|name| folder.path().join(name).exists());
        assert_eq!(is_left, [true, true, false]);
    }
}
