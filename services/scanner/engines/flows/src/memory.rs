//! How much source is held in memory at once, by one scan and by all those of a process.
//!
//! What the analysis holds grows in step with the source that is parsed, so the budget is counted
//! in source, and in the expressions that this is lowered to. That makes it the same on every machine.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

/// The most source that one scan parses. It takes about a gigabyte.
pub(crate) const SOURCE_PER_SCAN: u64 = 96 * 1024 * 1024;

/// Ordinary code has an expression for every ten bytes or more. Generated tables and crafted files
/// have many more, and take as much more memory.
const BYTES_PER_EXPRESSION: usize = 6;

/// Any program may have this many expressions, however dense it is. They take about 150 MB.
const FREE_EXPRESSIONS: usize = 2_000_000;

/// The most expressions that are kept of a program that has `bytes` of source.
pub(crate) fn expressions_for(bytes: usize) -> usize {
    FREE_EXPRESSIONS.max(bytes / BYTES_PER_EXPRESSION)
}

/// Scans wait for their turn while others hold this much between them.
const SOURCE_PER_PROCESS: u64 = 2 * SOURCE_PER_SCAN;

/// How often a waiting scan looks whether it has been interrupted.
const PATIENCE: Duration = Duration::from_millis(200);

static HELD: Mutex<u64> = Mutex::new(0);
static RELEASED: Condvar = Condvar::new();

/// A share of the process's budget, held until it is dropped.
pub(crate) struct Reservation(u64);

impl Reservation {
    /// Waits until there is room for `bytes` of source, or `interrupt` is set.
    pub(crate) fn wait_for(bytes: u64, interrupt: &AtomicBool) -> Self {
        let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
        while *held + bytes > SOURCE_PER_PROCESS && !interrupt.load(Ordering::Relaxed) {
            held = RELEASED.wait_timeout(held, PATIENCE).unwrap_or_else(PoisonError::into_inner).0;
        }
        *held += bytes;
        Self(bytes)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        *HELD.lock().unwrap_or_else(PoisonError::into_inner) -= self.0;
        RELEASED.notify_all();
    }
}
