//! The code map and data flow, for each [`Language`].
//!
//! [`scan_flows`] finds untrusted data that reaches a sink. It takes [`FlowRules`], which hold all
//! that is known of libraries, and returns a [`FlowScan`]: the findings, what was not analysed, and
//! which of the patterns' hits these replace. [`map_code`] returns a [`CodeMap`] of a tree's
//! definitions and entry points.
//!
//! A scan goes through these modules in order, once for each language:
//!
//! 1. `load` chooses the files, and `syntax` lowers each to a `Module`, the small form in `ir`.
//! 2. `program` links the modules into a `Program`, by their imports and classes.
//! 3. `entry_points` finds each handler as an `Entry`, with its `Guard`. `packages` finds the
//!    libraries, whose input is what their public functions are given.
//! 4. `taint` evaluates each function, and asks `rules` about each use of a library. Data that
//!    reaches a sink is a `Hit`, which carries each `Guess` that it rests on. A proof prevents a
//!    hit; a guess only lowers it.
//! 5. The hits of all languages and of `templates` are merged into one `Evidence`. `findings` words
//!    them, `settled` says which pattern hits they replace, and `account` says what was left out.
//!
//! `reuse` skips steps 2 to 4 for a language whose result an earlier scan has kept.

mod account;
mod api;
mod callees;
mod entry_points;
mod evidence;
mod examples;
mod findings;
mod guess;
mod ir;
mod language;
mod load;
mod map;
mod mappers;
mod memory;
mod options;
mod packages;
mod program;
mod reuse;
mod rules;
mod scan;
mod servers;
mod settings;
mod settled;
mod sources;
mod syntax;
mod taint;
mod templates;
mod uses;

pub use examples::ExampleFailure;
pub use language::Language;
pub use map::{CodeMap, Definition, EntryPoint, MappedFile, map_code, map_code_with_cache};
pub use options::FlowOptions;
pub use rules::{EntryKind, FlowRules, Rule, RuleError, RuleFile};
pub use scan::{FlowScan, scan_flows};
pub use syntax::parses;

/// Lowering and evaluation recurse, to bounded depths that this much stack holds even in an
/// unoptimised build. Only the pages that are used take memory.
const STACK_BYTES: usize = 128 * 1024 * 1024;

/// Runs `work`, and its parallel parts, on threads with deep stacks.
fn on_deep_stacks<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    pool.expect("the system refused to start a thread").install(work)
}
