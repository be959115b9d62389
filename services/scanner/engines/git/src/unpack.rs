//! Rebuilding objects from packs, which is most of the work of a history scan.
//!
//! A pack stores most versions of a file as a delta on another version, in chains of up to 50. gix
//! remembers only the end of each chain that it follows, and so inflates the same bases again and
//! again. Here every link is kept. Whatever is out of the ordinary gives `None`, and is left to gix.

use std::rc::Rc;

use gix::ObjectId;
use gix::zlib::Inflate;
use gix_pack::Bundle;
use gix_pack::data::entry::Header;

use crate::object_cache::{Location, Object, ObjectCache};
use crate::objects::MAX_ALLOCATION;

/// Git makes no longer chain. Stopping here also ends a cycle.
const MAX_CHAIN: usize = 4096;

/// The packs of `store` and of those that it borrows from, fullest first.
pub(crate) fn open_packs(store: &gix::odb::Store) -> Vec<Bundle> {
    let mut folders = store.alternate_db_paths().unwrap_or_default();
    folders.push(store.path().to_owned());
    let files =
        folders.iter().flat_map(|folder| folder.join("pack").read_dir()).flatten().flatten();
    let mut packs: Vec<_> = (files.map(|file| file.path()))
        .filter(|path| path.extension().is_some_and(|extension| extension == "idx"))
        .filter_map(|path| Bundle::at(path, store.object_hash()).ok())
        .collect();
    packs.sort_by_key(|pack| std::cmp::Reverse(pack.index.num_objects()));
    packs
}

pub(crate) struct Unpacker<'a> {
    packs: &'a [Bundle],
    inflate: Inflate,
    pub(crate) cache: ObjectCache,
}

impl<'a> Unpacker<'a> {
    pub(crate) fn new(packs: &'a [Bundle]) -> Self {
        Self { packs, inflate: Inflate::default(), cache: ObjectCache::default() }
    }

    pub(crate) fn unpack(&mut self, id: ObjectId) -> Option<Object> {
        let (pack, mut offset) = self.locate(id)?;
        let bundle = &self.packs[pack];
        let mut deltas = Vec::new();
        let mut object = loop {
            let location = Location::Packed { pack, offset };
            if let Some(object) = self.cache.get(location) {
                break object;
            }
            let entry = bundle.pack.entry(offset).ok()?;
            offset = match entry.header {
                _ if deltas.len() == MAX_CHAIN => return None,
                Header::OfsDelta { base_distance } => {
                    entry.checked_base_pack_offset(base_distance)?
                }
                Header::RefDelta { base_id } => offset_in(bundle, base_id)?,
                whole => {
                    let bytes = Rc::new(self.inflate(bundle, &entry)?);
                    let object = Object { kind: whole.as_kind()?, bytes };
                    self.cache.insert(location, object.clone());
                    break object;
                }
            };
            deltas.push((location, entry));
        };
        for (location, entry) in deltas.into_iter().rev() {
            object.bytes = Rc::new(apply_delta(&object.bytes, &self.inflate(bundle, &entry)?)?);
            self.cache.insert(location, object.clone());
        }
        Some(object)
    }

    /// The first `length` bytes of an object that is stored whole and has `least_size` or more.
    pub(crate) fn head(
        &mut self,
        id: ObjectId,
        length: usize,
        least_size: usize,
    ) -> Option<Vec<u8>> {
        let (pack, offset) = self.locate(id)?;
        let pack = &self.packs[pack].pack;
        let entry = pack.entry(offset).ok()?;
        if entry.header.is_delta() || entry.decompressed_size < least_size as u64 {
            return None;
        }
        let stream = pack.entry_slice(entry.data_offset..pack.pack_end() as u64)?;
        let mut head = vec![0; length];
        self.inflate.reset();
        let (_, _, written) = self.inflate.prefix(stream, &mut head).ok()?;
        (written == length).then_some(head)
    }

    fn locate(&self, id: ObjectId) -> Option<(usize, u64)> {
        self.packs.iter().zip(0..).find_map(|(bundle, pack)| Some((pack, offset_in(bundle, id)?)))
    }

    fn inflate(&mut self, bundle: &Bundle, entry: &gix_pack::data::Entry) -> Option<Vec<u8>> {
        let mut bytes = vec![0; within_limit(entry.decompressed_size)?];
        bundle.pack.decompress_entry(entry, &mut self.inflate, &mut bytes).ok()?;
        Some(bytes)
    }
}

fn offset_in(bundle: &Bundle, id: ObjectId) -> Option<u64> {
    bundle.index.lookup(id).map(|index| bundle.index.pack_offset_at_index(index))
}

fn within_limit(size: u64) -> Option<usize> {
    usize::try_from(size).ok().filter(|&size| size <= MAX_ALLOCATION)
}

/// Follows "Deltified representation" in gitformat-pack(5).
fn apply_delta(base: &[u8], mut delta: &[u8]) -> Option<Vec<u8>> {
    let (base_size, size) = (take_size(&mut delta)?, take_size(&mut delta)?);
    if base_size != base.len() {
        return None;
    }
    let mut result = Vec::with_capacity(size);
    while let Some(&instruction) = delta.split_off_first() {
        let piece = match instruction {
            0 => return None,
            1..0x80 => delta.split_off(..usize::from(instruction))?,
            _ => {
                let offset = take_sparse(&mut delta, instruction & 0x0f)?;
                let length = take_sparse(&mut delta, instruction >> 4 & 0x07)?;
                base.get(offset..)?.get(..if length == 0 { 0x10000 } else { length })?
            }
        };
        if piece.len() > size - result.len() {
            return None;
        }
        result.extend_from_slice(piece);
    }
    (result.len() == size).then_some(result)
}

/// Seven bits a byte, lowest first, for as long as the top bit is set.
fn take_size(delta: &mut &[u8]) -> Option<usize> {
    let mut size = 0;
    for shift in (0..63).step_by(7) {
        let byte = *delta.split_off_first()?;
        size |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return within_limit(size);
        }
    }
    None
}

/// A little-endian number of which only the bytes marked in `present` are stored.
fn take_sparse(delta: &mut &[u8], present: u8) -> Option<usize> {
    let mut number = 0;
    for byte in (0..4).filter(|byte| present >> byte & 1 == 1) {
        number |= usize::from(*delta.split_off_first()?) << (8 * byte);
    }
    Some(number)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_delta_copies_and_inserts() {
        let delta = [11, 8, 0x91, 6, 5, 3, b'!', b'!', b'?'];
        assert_eq!(apply_delta(b"hello world", &delta).unwrap(), b"world!!?");
    }

    #[test]
    fn a_copy_with_no_length_takes_64_kib() {
        let base = vec![7; 0x10000];
        assert_eq!(apply_delta(&base, &[0x80, 0x80, 4, 0x80, 0x80, 4, 0x80]), Some(base));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_delta_gives_its_stated_size_or_nothing(size in 0..16_u8, rest: Vec<u8>) {
            let result = apply_delta(b"hello world", &[&[11, size], &rest[..]].concat());
            prop_assert!(result.is_none_or(|result| result.len() == usize::from(size)));
        }
    }
}
