//! Finds, in one pass, every place where a text holds one of many literals.
//!
//! Aho-Corasick does the same, but has no SIMD path for a thousand literals. This works in three
//! steps, each of which runs on far fewer places than the one before:
//!
//! 1. The four bytes at every other position are hashed, with letter case folded, and looked up in a
//!    table of flags.
//! 2. The eight bytes around each flagged position are compared with a mask. Nine in ten flagged
//!    positions hold no literal, and this rules most of those out.
//! 3. Whole literals are compared.
//!
//! Each literal is filed under two of its four-byte windows: the rarest at an even offset and the
//! rarest at an odd one. Wherever the literal stands, the first step meets exactly one of them. A
//! window that sticks out of a short literal is filed under each byte that can be there.
//!
//! The first two steps work on batches and avoid branching on the text, because mispredicted
//! branches would cost as much as all the lookups.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use regex_syntax::hir::literal::rank;

/// At most one byte of a window may stick out of its literal.
pub(crate) const MIN_LITERAL_BYTES: usize = WINDOW - 1;

const WINDOW: usize = 4;
/// The bytes that a [`ContextMask`] is of, and how many of them come before the window.
const CONTEXT: usize = 8;
const BEFORE: usize = 2;
const STRIDE: usize = 2;
/// How many positions are looked up between two branches.
const LOOKUPS: usize = u64::BITS as usize;
const BLOCK: usize = LOOKUPS * STRIDE;
/// A loop over this many positions is short enough for the compiler to unroll.
const LANE: usize = 16;
/// How many candidates are collected before they are checked.
const BATCH: usize = 256;
/// How many of a block's candidates are taken at a time. Few blocks have more.
const GROUP: usize = 4;
/// A larger table has fewer false candidates, but falls out of the processor's cache.
const SLOT_BITS: u32 = 18;
const BUCKET_BITS: u32 = 14;

/// Text that source code is full of, however rare its single bytes are. A window that is part of it
/// is a last resort. This decides only how fast the pass is.
const COMMON_TEXT: &str = "---- ==== **** //// ____ .... 0000 ffff account address application \
    attribute available buffer class client code command config connection const context control \
    count data default define device enable entry error event field file format function header \
    http import include index instance item length list message method model module name number \
    object option page parameter password path port private property public register request \
    resource response result return server service session sign size source state static status \
    store string struct system table test text time token type update user value version word \
    write _test_ _conn _set_ _get_ _data _init _info";

/// Clearing these bits joins the cases of a letter. That it also joins other bytes only costs a
/// comparison. A byte that sticks out of its literal takes a slot for each value that it can
/// have, so the first and last bytes keep fewer bits.
const FOLDED_BITS: [u8; WINDOW] = [0xf0, 0xa0, 0xa0, 0xe0];

/// The text of one round of lookups, with the context of its first and last windows.
type Block = [u8; BLOCK + CONTEXT];

/// Positions in a text at which a literal's window may start, in order.
struct Candidates {
    /// Has room for one more block after the batch is full.
    positions: [usize; BATCH + LOOKUPS],
    count: usize,
}

impl Candidates {
    /// Adds a position for each of `bits`, which are those of the block at `start`.
    #[inline]
    fn add(&mut self, start: usize, mut bits: u64) {
        loop {
            // Once the bits run out, what is written is not counted, and is later overwritten.
            for _ in 0..GROUP {
                self.positions[self.count] = start + bits.trailing_zeros() as usize * STRIDE;
                self.count += usize::from(bits != 0);
                bits &= bits.wrapping_sub(1);
            }
            if bits == 0 {
                return;
            }
        }
    }

    /// `Vec::retain`, with no branch on the answer.
    #[inline]
    fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        let mut kept = 0;
        for index in 0..self.count {
            let position = self.positions[index];
            self.positions[kept] = position;
            kept += usize::from(is_kept(position));
        }
        self.count = kept;
    }
}

/// The bits that are the same wherever a literal stands, in the context of one of its windows.
#[derive(Clone, Copy, Debug, PartialEq)]
struct ContextMask {
    mask: u64,
    bits: u64,
}

#[derive(Debug)]
struct Literal {
    /// A capital letter stands for itself and a small one for either case.
    bytes: Box<[u8]>,
    rules: Vec<usize>,
}

/// Four bytes of a literal, under which it is filed.
#[derive(Debug)]
struct Window {
    hash: u32,
    literal: u32,
    /// Where in the literal the window's second byte is. Only its first and last can stick out.
    offset: u32,
    context_mask: ContextMask,
}

#[derive(Debug)]
pub(crate) struct Prefilter {
    /// Whether any window's hash starts with these bits.
    occupied: Box<[bool; 1 << SLOT_BITS]>,
    /// The first window whose hash starts with these bits or greater ones.
    buckets: Vec<u32>,
    /// For each of those buckets, what its windows' masks share.
    context_masks: Vec<ContextMask>,
    /// Sorted by hash.
    windows: Vec<Window>,
    literals: Vec<Literal>,
    /// The rules that have no literals, and so may match any line.
    pub(crate) unfiltered: Vec<usize>,
}

impl Prefilter {
    /// Takes each rule's number and its literals.
    pub(crate) fn new<'a>(rules: impl Iterator<Item = (usize, &'a [String])>) -> Self {
        let mut unfiltered = Vec::new();
        let mut rules_by_literal: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (rule, literals) in rules {
            if literals.is_empty() {
                unfiltered.push(rule);
            }
            for literal in literals {
                rules_by_literal.entry(literal).or_default().push(rule);
            }
        }
        let literals: Vec<_> = rules_by_literal
            .into_iter()
            .map(|(text, rules)| Literal { bytes: text.as_bytes().into(), rules })
            .collect();
        let common = COMMON_TEXT.as_bytes().array_windows().copied().map(hash).collect();
        let mut windows = Vec::new();
        for (literal, index) in literals.iter().zip(0..) {
            for offset in (0..STRIDE).map(|parity| literal.rarest_window(parity, &common)) {
                let context_mask = literal.context_mask(offset);
                for bytes in literal.windows_at(offset) {
                    let offset = offset as u32;
                    windows.push(Window {
                        hash: hash(bytes),
                        literal: index,
                        offset,
                        context_mask,
                    });
                }
            }
        }
        windows.sort_unstable_by_key(|window| window.hash);

        let mut occupied: Box<[bool; _]> =
            vec![false; 1 << SLOT_BITS].try_into().expect("the lengths are the same");
        for window in &windows {
            occupied[top_bits(window.hash, SLOT_BITS)] = true;
        }
        let mut buckets = vec![0; (1 << BUCKET_BITS) + 1];
        let mut context_masks = vec![ContextMask::NONE; 1 << BUCKET_BITS];
        for window in &windows {
            let bucket = top_bits(window.hash, BUCKET_BITS);
            buckets[bucket + 1] += 1;
            context_masks[bucket] = context_masks[bucket].or(window.context_mask);
        }
        for bucket in 1..buckets.len() {
            buckets[bucket] += buckets[bucket - 1];
        }
        Self { occupied, buckets, context_masks, windows, literals, unfiltered }
    }

    /// Calls `hit` with a position inside each literal in `text[range]`, and the rules that have the
    /// literal. Positions never go back.
    pub(crate) fn scan(
        &self,
        text: &[u8],
        range: Range<usize>,
        mut hit: impl FnMut(usize, &[usize]),
    ) {
        let (base, text) = (range.start, &text[range]);
        let mut candidates = Candidates { positions: [0; _], count: 0 };
        for start in (0..text.len()).step_by(BLOCK) {
            let bits = match surrounding_bytes(text, start) {
                Some(block) => self.candidates(block),
                None => self.candidates(&padded_bytes(text, start)),
            };
            candidates.add(start, bits);
            if candidates.count < BATCH && start + BLOCK < text.len() {
                continue;
            }
            candidates.retain(|position| {
                let context = context_at(text, position);
                self.context_masks[top_bits(window_hash(context), BUCKET_BITS)].fits(context)
            });
            for &position in &candidates.positions[..candidates.count] {
                for literal in self.literals_at(text, position) {
                    // The window's first byte may be outside the literal, but its second is not.
                    hit(base + position + 1, &literal.rules);
                }
            }
            candidates.count = 0;
        }
    }

    /// The literals that `text` holds with one of their windows at `position`.
    #[inline]
    fn literals_at(&self, text: &[u8], position: usize) -> impl Iterator<Item = &Literal> {
        let context = context_at(text, position);
        let hash = window_hash(context);
        let bucket = top_bits(hash, BUCKET_BITS);
        let windows =
            &self.windows[self.buckets[bucket] as usize..self.buckets[bucket + 1] as usize];
        windows.iter().filter_map(move |window| {
            if window.hash != hash || !window.context_mask.fits(context) {
                return None;
            }
            let literal = &self.literals[window.literal as usize];
            let start = (position + 1).checked_sub(window.offset as usize)?;
            literal.is_at(text, start).then_some(literal)
        })
    }

    /// A bit for every other position in `block` at which some literal's window may start.
    #[inline(never)]
    fn candidates(&self, block: &Block) -> u64 {
        let mut candidates = 0;
        for lane in 0..LOOKUPS / LANE {
            let mut bits = 0;
            for offset in (0..LANE).rev() {
                let start = BEFORE + (lane * LANE + offset) * STRIDE;
                let window = *block[start..].first_chunk().expect("a block holds its last window");
                let slot = top_bits(hash(window), SLOT_BITS);
                bits = bits * 2 + u64::from(self.occupied[slot]);
            }
            candidates |= bits << (lane * LANE);
        }
        candidates
    }
}

impl ContextMask {
    /// Fits nothing.
    const NONE: Self = Self { mask: 0, bits: 1 };

    #[inline]
    fn fits(self, context: [u8; CONTEXT]) -> bool {
        u64::from_le_bytes(context) & self.mask == self.bits
    }

    /// Fits whatever either does.
    fn or(self, other: Self) -> Self {
        let mask = self.mask & other.mask & !(self.bits ^ other.bits);
        if self == Self::NONE { other } else { Self { mask, bits: self.bits & mask } }
    }
}

impl Literal {
    /// The bytes of the window whose second is at `offset`; `None` where it sticks out.
    fn window(&self, offset: usize) -> [Option<u8>; WINDOW] {
        std::array::from_fn(|index| self.bytes.get((offset + index).checked_sub(1)?).copied())
    }

    /// The mask for the window whose second byte is at `offset`.
    fn context_mask(&self, offset: usize) -> ContextMask {
        let (mut mask, mut bits) = ([0; CONTEXT], [0; CONTEXT]);
        for index in 0..CONTEXT {
            let own = (offset + index).checked_sub(BEFORE + 1).and_then(|at| self.bytes.get(at));
            let Some(byte) = own else { continue };
            mask[index] = if byte.is_ascii_lowercase() { !(b'a' ^ b'A') } else { u8::MAX };
            bits[index] = byte & mask[index];
        }
        ContextMask { mask: u64::from_le_bytes(mask), bits: u64::from_le_bytes(bits) }
    }

    /// The offset of the rarest window among those at an even, or an odd, offset.
    fn rarest_window(&self, parity: usize, common: &HashSet<u32>) -> usize {
        let offsets = (parity..self.bytes.len() - 1).step_by(STRIDE);
        let rarest = offsets.min_by_key(|&offset| self.commonness(offset, common));
        rarest.expect("a literal has three bytes or more")
    }

    /// Whether the window sticks out, whether it is `common` text, and how common its bytes are.
    fn commonness(&self, offset: usize, common: &HashSet<u32>) -> (bool, bool, u32) {
        let [Some(first), Some(second), Some(third), Some(fourth)] = self.window(offset) else {
            // Of these the first is taken: many literals start alike, and then share slots.
            return (true, true, 0);
        };
        let window = [first, second, third, fourth];
        let ranks = window.map(|byte| u32::from(rank(byte.to_ascii_lowercase())));
        (false, common.contains(&hash(window)), ranks.iter().sum())
    }

    /// Every way that the window at `offset` can read, once folded. At most one byte sticks out.
    fn windows_at(&self, offset: usize) -> impl Iterator<Item = [u8; WINDOW]> {
        let window = self.window(offset);
        let outside_index = window.iter().position(Option::is_none);
        let folded = outside_index.map_or(u8::MAX, |index| FOLDED_BITS[index]);
        let outside = (0..=!folded).filter(move |byte| byte & folded == 0);
        outside.map(move |outside| window.map(|byte| byte.unwrap_or(outside)))
    }

    #[inline]
    fn is_at(&self, text: &[u8], start: usize) -> bool {
        text.get(start..start + self.bytes.len()).is_some_and(|found| {
            let mut pairs = found.iter().zip(&self.bytes);
            pairs.all(|(found, wanted)| found == wanted || found.to_ascii_lowercase() == *wanted)
        })
    }
}

/// `COUNT` bytes of `text`, from [`BEFORE`] ahead of `position`; `None` near either end.
#[inline]
fn surrounding_bytes<const COUNT: usize>(text: &[u8], position: usize) -> Option<&[u8; COUNT]> {
    text.get(position.checked_sub(BEFORE)?..)?.first_chunk()
}

/// The same near an end of `text`, with line ends in place of the missing bytes.
#[cold]
fn padded_bytes<const COUNT: usize>(text: &[u8], position: usize) -> [u8; COUNT] {
    let mut padded = [b'\n'; COUNT];
    let bytes = text.get(position.saturating_sub(BEFORE)..).unwrap_or_default();
    let room = &mut padded[BEFORE.saturating_sub(position)..];
    let length = room.len().min(bytes.len());
    room[..length].copy_from_slice(&bytes[..length]);
    padded
}

#[inline]
fn context_at(text: &[u8], position: usize) -> [u8; CONTEXT] {
    surrounding_bytes(text, position).copied().unwrap_or_else(|| padded_bytes(text, position))
}

/// The hash of the window in the middle of `context`.
#[inline]
fn window_hash(context: [u8; CONTEXT]) -> u32 {
    hash(*context[BEFORE..].first_chunk().expect("a context holds its window"))
}

#[inline]
fn hash(window: [u8; WINDOW]) -> u32 {
    (u32::from_le_bytes(window) & !u32::from_le_bytes(FOLDED_BITS)).wrapping_mul(0x9e37_79b1)
}

#[inline]
fn top_bits(hash: u32, bits: u32) -> usize {
    (hash >> (u32::BITS - bits)) as usize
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
        fn each_occurrence_is_met_once_wherever_it_stands(
            literal in "[ab]{3,7}",
            text in "[abAB é]{0,1200}",
        ) {
            let prefilter = Prefilter::new([(0, std::slice::from_ref(&literal))].into_iter());
            let mut hits = Vec::new();
            prefilter.scan(text.as_bytes(), 0..text.len(), |position, _| hits.push(position));

            let windows = text.as_bytes().windows(literal.len()).enumerate();
            let found = windows.filter(|(_, window)| window.eq_ignore_ascii_case(literal.as_bytes()));
            let starts: Vec<_> = found.map(|(start, _)| start).collect();
            prop_assert_eq!(hits.len(), starts.len());
            for (hit, start) in hits.into_iter().zip(starts) {
                prop_assert!((start..start + literal.len()).contains(&hit));
            }
        }
    }
}
