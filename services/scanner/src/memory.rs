//! Admitting work by the memory that it will take.
//!
//! Before a checkout or a check begins, it reserves an estimate of its peak. It goes ahead if what
//! the process holds now, all reservations and its own fit under the limit. A running check is
//! thus counted twice in part, which leaves room for an estimate that is too low. Work that is
//! alone always goes ahead, since waiting would free nothing.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use smith_config::Config;
use smith_flows::FlowOptions;
use smith_source::{Role, Tree};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

const MIB: u64 = 1024 * 1024;

/// A checkout or a search of the tree, which holds a few files at a time.
pub(crate) const FILE_BY_FILE: u64 = 32 * MIB;

/// A search of history. On real applications its caches of git objects took 30 to 260 MiB.
pub(crate) const HISTORY: u64 = 192 * MIB;

/// What parsing and analysis hold for each byte of source. Real applications took 10 to 50.
const BYTES_PER_SOURCE_BYTE: u64 = 32;

/// The same for a scan that must fit by itself. The allocator cannot reuse all that earlier scans
/// freed, which added up to a quarter to the peak.
const BYTES_PER_SOURCE_BYTE_ALONE: u64 = 40;

/// What a scanner holds between scans, with its rules compiled.
const STANDING: u64 = 128 * MIB;

/// The share of the limit that is left for calls which reserve nothing.
const HEADROOM_PERCENT: u64 = 10;

/// How often waiting work looks whether it was interrupted, or a closed workspace has made room.
const RECHECK_INTERVAL: Duration = Duration::from_millis(200);

/// The memory that a scanner's work shares. Clones share one budget.
#[derive(Clone)]
pub struct MemoryBudget(Option<Arc<Limited>>);

struct Limited {
    /// The limit less the headroom, in bytes.
    usable: u64,
    /// Measures what the process holds.
    resident: fn() -> u64,
    ledger: Mutex<Ledger>,
    changed: Condvar,
}

#[derive(Default)]
struct Ledger {
    reserved: u64,
    /// The tickets of the work that waits. Only the first may go, so small work cannot starve large.
    waiting: VecDeque<u64>,
    next_ticket: u64,
}

/// Memory that is set aside until this is dropped.
#[must_use]
pub(crate) struct Reservation {
    budget: MemoryBudget,
    bytes: u64,
}

impl MemoryBudget {
    /// Admits everything at once, which suits a command that runs one scan.
    pub fn unlimited() -> Self {
        Self(None)
    }

    /// The least of `server.max_memory_mb`, the container's limit and the machine's memory.
    pub fn of_server(config: &Config) -> Self {
        let mut system = System::new();
        system.refresh_memory();
        // It is 0 on a platform that does not tell.
        let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0);
        let container = machine.and_then(|_| system.cgroup_limits());
        let limits = [
            machine,
            container.map(|cgroup| cgroup.total_memory),
            config.server.max_memory_mb.map(|mib| u64::from(mib) * MIB),
        ];
        let Some(limit) = limits.into_iter().flatten().min() else { return Self::unlimited() };
        tracing::info!(limit_mib = limit / MIB, "scans are admitted by memory");
        Self::limited(limit - limit * HEADROOM_PERCENT / 100, resident_bytes)
    }

    fn limited(usable: u64, resident: fn() -> u64) -> Self {
        let (ledger, changed) = Default::default();
        Self(Some(Arc::new(Limited { usable, resident, ledger, changed })))
    }

    /// Reserves `bytes` if that needs no wait. `may_shrink` says that the process holds memory for
    /// other scans, which they will give back.
    pub(crate) fn try_reserve(&self, bytes: u64, may_shrink: bool) -> Option<Reservation> {
        if let Some(limited) = &self.0 {
            let mut ledger = limited.ledger();
            let is_alone = ledger.reserved == 0 && !may_shrink;
            if !ledger.waiting.is_empty() || !(is_alone || limited.has_room(&ledger, bytes)) {
                return None;
            }
            ledger.reserved += bytes;
        }
        Some(Reservation { budget: self.clone(), bytes })
    }

    /// Blocks until there is room for `bytes`, or `interrupt` is set, upon which work ends at once.
    ///
    /// The caller must hold no other reservation, and must not be on one of rayon's threads, which
    /// the work that it waits for needs.
    pub(crate) fn reserve(&self, bytes: u64, interrupt: &AtomicBool) -> Reservation {
        if let Some(limited) = &self.0 {
            limited.wait_for(bytes, interrupt);
        }
        Reservation { budget: self.clone(), bytes }
    }

    /// [`Self::reserve`], for parsing and analysing the source in `tree`.
    pub(crate) fn reserve_for_source(&self, tree: &Tree, interrupt: &AtomicBool) -> Reservation {
        // Measuring a tree takes a system call for each file.
        let source = if self.0.is_some() { source_bytes(tree) } else { 0 };
        let parsed = source.min(self.source_budget());
        self.reserve(FILE_BY_FILE + parsed * BYTES_PER_SOURCE_BYTE, interrupt)
    }

    /// The most source that one scan may parse, so that it fits when it is alone.
    pub(crate) fn source_budget(&self) -> u64 {
        let engines_own = FlowOptions::default().source_budget;
        let Some(limited) = &self.0 else { return engines_own };
        let for_source = limited.usable.saturating_sub(STANDING);
        (for_source / BYTES_PER_SOURCE_BYTE_ALONE).clamp(MIB, engines_own)
    }
}

impl Limited {
    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn has_room(&self, ledger: &Ledger, bytes: u64) -> bool {
        (self.resident)() + ledger.reserved + bytes <= self.usable
    }

    fn wait_for(&self, bytes: u64, interrupt: &AtomicBool) {
        let mut ledger = self.ledger();
        let ticket = ledger.next_ticket;
        ledger.next_ticket += 1;
        ledger.waiting.push_back(ticket);
        let mut has_waited = false;
        while !interrupt.load(Ordering::Relaxed) {
            let is_first = ledger.waiting.front() == Some(&ticket);
            if is_first && (ledger.reserved == 0 || self.has_room(&ledger, bytes)) {
                break;
            }
            if !has_waited {
                tracing::info!(needs_mib = bytes / MIB, "a check waits for memory");
                has_waited = true;
            }
            let woken = self.changed.wait_timeout(ledger, RECHECK_INTERVAL);
            (ledger, _) = woken.unwrap_or_else(PoisonError::into_inner);
        }
        ledger.waiting.retain(|&waiting| waiting != ticket);
        ledger.reserved += bytes;
        // The next in line may fit too.
        self.changed.notify_all();
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if let Some(limited) = &self.budget.0 {
            limited.ledger().reserved -= self.bytes;
            limited.changed.notify_all();
        }
    }
}

/// The size of the files that the flow engine parses, or a little more.
fn source_bytes(tree: &Tree) -> u64 {
    let mut bytes = 0;
    for file in tree.files() {
        let is_parsed = tree.language(&file.path).and_then(smith_flows::Language::of).is_some();
        if is_parsed && is_analysed(tree.role(&file.path)) {
            bytes += tree.size(&file.path);
        }
    }
    bytes
}

fn is_analysed(role: Role) -> bool {
    !role.serves_tests() && role != Role::Vendored
}

fn resident_bytes() -> u64 {
    let Ok(pid) = sysinfo::get_current_pid() else { return 0 };
    let mut system = System::new();
    let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory_only);
    system.process(pid).map_or(0, sysinfo::Process::memory)
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    static NEVER: AtomicBool = AtomicBool::new(false);

    /// A limit of 100 in a process that holds 20.
    fn budget() -> MemoryBudget {
        MemoryBudget::limited(100, || 20)
    }

    fn until_waiting(budget: &MemoryBudget, count: usize) {
        while budget.0.as_ref().unwrap().ledger().waiting.len() != count {
            thread::sleep(Duration::from_millis(1));
        }
    }

    #[test]
    fn work_is_admitted_while_it_fits_beside_what_is_held_and_reserved() {
        let budget = budget();
        let first = budget.reserve(50, &NEVER);
        assert!(budget.try_reserve(31, false).is_none());
        assert!(budget.try_reserve(30, false).is_some());
        drop(first);
        assert!(budget.try_reserve(80, true).is_some());
    }

    #[test]
    fn work_that_can_never_fit_runs_when_waiting_would_free_nothing() {
        let budget = budget();
        assert!(budget.try_reserve(500, true).is_none());
        assert!(budget.try_reserve(500, false).is_some());
        drop(budget.reserve(500, &NEVER));
    }

    #[test]
    fn small_work_does_not_pass_large_work_that_waits() {
        let (budget, order) = (&budget(), &Mutex::new(Vec::new()));
        let running = budget.reserve(10, &NEVER);
        thread::scope(|scope| {
            for (place, bytes) in [80, 1].into_iter().enumerate() {
                scope.spawn(move || {
                    let _reservation = budget.reserve(bytes, &NEVER);
                    order.lock().unwrap().push(bytes);
                });
                until_waiting(budget, place + 1);
            }
            assert!(budget.try_reserve(1, false).is_none());
            drop(running);
        });
        assert_eq!(*order.lock().unwrap(), [80, 1]);
    }

    #[test]
    fn interrupted_work_leaves_the_queue() {
        let (budget, interrupt) = (budget(), AtomicBool::new(false));
        let _running = budget.reserve(50, &NEVER);
        thread::scope(|scope| {
            scope.spawn(|| drop(budget.reserve(50, &interrupt)));
            until_waiting(&budget, 1);
            interrupt.store(true, Ordering::Relaxed);
        });
        assert!(budget.try_reserve(30, false).is_some());
    }

    #[test]
    fn the_process_measures_itself() {
        assert!(resident_bytes() > MIB);
    }
}
