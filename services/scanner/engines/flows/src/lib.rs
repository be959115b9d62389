//! The code map and data flow, for each [`Language`].
//!
//! [`map_code`] describes a tree's structure, and [`scan_flows`] finds untrusted data that reaches
//! a sink. Both stand on the same layers:
//!
//! - `syntax` parses a file and lowers it to the small form in `ir`.
//! - `program` links the files of one language by their imports and classes.
//! - `rules` holds [`FlowRules`]: all that is known of libraries, read from `catalog/flows`.
//! - `entry_points` finds handlers and their guards.
//! - `packages` finds libraries, whose input is what their public functions are given.
//! - `taint` evaluates each function, and asks the rules about each use of a library.

mod account;
mod api;
mod callees;
mod checks;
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
