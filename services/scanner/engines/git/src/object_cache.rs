//! Objects that one thread has lately unpacked.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use gix::ObjectId;
use gix::objs::Kind;

/// The cache holds two generations. Between these sizes, one ends once it can hold a whole chain.
const GENERATION_BYTES: Range<usize> = 2 << 20..32 << 20;

/// The longest chain of deltas that git makes by default.
const CHAIN: usize = 50;

/// What an entry costs beside its content.
const ENTRY_BYTES: usize = 128;

#[derive(Clone)]
pub(crate) struct Object {
    pub(crate) kind: Kind,
    pub(crate) bytes: Rc<Vec<u8>>,
}

/// Where an object is stored. A delta names its base by place and not by id.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    Packed { pack: usize, offset: u64 },
    Loose(ObjectId),
}

/// A cheap stand-in for a least-recently-used cache. An object that is used moves to the young
/// generation, and the old one is dropped whole.
#[derive(Default)]
pub(crate) struct ObjectCache {
    young: HashMap<Location, Object>,
    old: HashMap<Location, Object>,
    young_bytes: usize,
}

impl ObjectCache {
    pub(crate) fn get(&mut self, location: Location) -> Option<Object> {
        if let Some(object) = self.young.get(&location) {
            return Some(object.clone());
        }
        let object = self.old.remove(&location)?;
        self.insert(location, object.clone());
        Some(object)
    }

    pub(crate) fn insert(&mut self, location: Location, object: Object) {
        let budget =
            (object.bytes.len() * CHAIN).clamp(GENERATION_BYTES.start, GENERATION_BYTES.end);
        if self.young_bytes > budget {
            self.start_generation();
        }
        self.young_bytes += object.bytes.len() + ENTRY_BYTES;
        self.young.insert(location, object);
    }

    /// Starts a new generation. Memory that is freed early is reused, which costs no page faults.
    pub(crate) fn start_generation(&mut self) {
        self.old = std::mem::take(&mut self.young);
        self.young_bytes = 0;
    }
}
