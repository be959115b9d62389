//! Loops over a value that may be a list or a map, in a language where both are written alike.

use rustc_hash::FxHashSet;

use crate::ir::{Expr, Kind, Name};
use crate::taint::Analysis;

impl Analysis<'_> {
    /// Whether a loop over `collection` yields keys. A check on those says nothing of the values.
    pub(super) fn yields_keys(&mut self, collection: &Expr) -> bool {
        let Some(methods) = self.dialect.map_methods else { return false };
        let (Some(name), Some(body)) = (collection.last_name(), &self.function().body) else {
            return false;
        };
        let known = self.cache.maps.entry(self.frame.function);
        known.or_insert_with(|| used_as_maps(body, methods)).contains(name)
    }
}

/// The names in `body` that are read by key, or have one of `methods` called on them.
fn used_as_maps(body: &Expr, methods: &[&str]) -> FxHashSet<Name> {
    let mut maps = FxHashSet::default();
    // Each is a collection and a variable, as in `for key in data` and `data[key]`.
    let (mut loops, mut reads) = (FxHashSet::default(), FxHashSet::default());
    body.walk(&mut |expr| match &expr.kind {
        Kind::Index(pair) if pair[1].as_text().is_some() => maps.extend(pair[0].last_name()),
        Kind::Index(pair) => reads.extend(pair[0].last_name().zip(pair[1].last_name())),
        Kind::Member(owner, method) if methods.contains(&method.as_str()) => {
            maps.extend(owner.last_name());
        }
        Kind::Assign(pair) => {
            if let Kind::Element(collection) = &pair[1].kind {
                loops.extend(collection.last_name().zip(pair[0].last_name()));
            }
        }
        _ => {}
    });
    maps.extend(loops.intersection(&reads).map(|(map, _)| *map));
    maps.into_iter().cloned().collect()
}
