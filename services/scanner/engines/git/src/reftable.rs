//! References in the reftable format, which gix does not read.
//!
//! The layout is that of `Documentation/technical/reftable` in git's source.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use gix::ObjectId;

use crate::Error;

/// What a reference points at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Object(ObjectId),
    Symbolic(String),
}

/// Applies the stack of tables in `folder` to `references`, oldest first.
pub(crate) fn read_stack(
    folder: &Path,
    hash: gix::hash::Kind,
    references: &mut BTreeMap<String, Target>,
) -> Result<(), Error> {
    for name in String::from_utf8_lossy(&read_file(&folder.join("tables.list"))?).lines() {
        // A name that leads out of the folder reads as a damaged table.
        let table =
            if name.contains(['/', '\\']) { Vec::new() } else { read_file(&folder.join(name))? };
        read_table(&table, hash, references)
            .ok_or_else(|| Error::opening(folder)("a table of references is damaged"))?;
    }
    Ok(())
}

fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    if !path.metadata().map_err(Error::opening(path))?.is_file() {
        return Err(Error::opening(path)("it is not a regular file"));
    }
    fs::read(path).map_err(Error::opening(path))
}

/// No file system takes a longer name, and shared prefixes could otherwise multiply a table's size.
const MAX_NAME_BYTES: usize = 4096;

fn read_table(
    table: &[u8],
    hash: gix::hash::Kind,
    references: &mut BTreeMap<String, Target>,
) -> Option<()> {
    // The first block counts the file's header as part of itself.
    let mut header = match table.strip_prefix(b"REFT")?.first()? {
        1 => 24,
        2 => 28,
        _ => return None,
    };
    let mut rest = table;
    while let [b'r', high, middle, low] = *rest.get(header..)?.first_chunk()? {
        let block = rest.split_off(..u32::from_be_bytes([0, high, middle, low]) as usize)?;
        let (block, &restarts) = block.split_last_chunk()?;
        let end = block.len().checked_sub(3 * usize::from(u16::from_be_bytes(restarts)))?;
        read_records(block.get(header + 4..end)?, hash, references)?;
        rest = &rest[rest.iter().take_while(|&&padding| padding == 0).count()..];
        header = 0;
    }
    Some(())
}

fn read_records(
    mut records: &[u8],
    hash: gix::hash::Kind,
    references: &mut BTreeMap<String, Target>,
) -> Option<()> {
    let records = &mut records;
    let mut name = Vec::new();
    while !records.is_empty() && name.len() <= MAX_NAME_BYTES {
        name.truncate(take_number(records)?);
        let length_and_type = take_number(records)?;
        name.extend(records.split_off(..length_and_type >> 3)?);
        let _update_index = take_number(records)?;
        let target = match length_and_type & 7 {
            // A deletion of what an older table has.
            0 => None,
            1 => Some(Target::Object(take_id(records, hash)?)),
            2 => {
                let (tag, _marked) = (take_id(records, hash)?, take_id(records, hash)?);
                Some(Target::Object(tag))
            }
            3 => {
                let length = take_number(records)?;
                Some(Target::Symbolic(String::from_utf8_lossy(records.split_off(..length)?).into()))
            }
            _ => return None,
        };
        let name = String::from_utf8_lossy(&name).into_owned();
        match target {
            Some(target) => references.insert(name, target),
            None => references.remove(&name),
        };
    }
    records.is_empty().then_some(())
}

fn take_id(bytes: &mut &[u8], hash: gix::hash::Kind) -> Option<ObjectId> {
    ObjectId::try_from(bytes.split_off(..hash.len_in_bytes())?).ok()
}

/// Seven bits a byte, highest first, with one added at each continuation.
fn take_number(bytes: &mut &[u8]) -> Option<usize> {
    let mut number = 0_usize;
    loop {
        let byte = *bytes.split_off_first()?;
        number |= usize::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(number);
        }
        number = number.checked_add(1)?.checked_mul(0x80)?;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_table_that_is_cut_short_is_damaged(records in prop::collection::vec(0..32_u8, 0..64)) {
            let length = (28 + records.len() + 2) as u8;
            let table = [&b"REFT\x01"[..], &[0; 19], &[b'r', 0, 0, length], &records, &[0, 0]].concat();
            prop_assert!(read_table(&table, gix::hash::Kind::Sha1, &mut BTreeMap::new()).is_none());
        }
    }
}
