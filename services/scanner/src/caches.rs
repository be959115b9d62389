//! What a scan keeps for the next one of its repository.

use std::path::Path;

use prost::Message;
use smith_cache::{Cache, Key, KeyBuilder};
use smith_finding::{Coverage, Gap, Standing};
use smith_proto::{ScanResponse, from_wire, to_wire};

use crate::check_result::CheckResult;
use crate::files::FileSource;

/// One cache for each kind of result, so that a scan reads only those of its own checks.
#[derive(Default)]
pub(crate) struct Caches {
    pub(crate) history: Cache,
    /// Parsed files.
    pub(crate) syntax: Cache,
    /// The flows of each language.
    pub(crate) flows: Cache,
    /// What the checks of the tree found in merge bases.
    bases: Cache,
}

impl Caches {
    pub(crate) fn open(state_dir: &Path, repository: &str) -> Self {
        Self {
            history: open_cache(state_dir, repository, "history"),
            syntax: open_cache(state_dir, repository, "syntax"),
            flows: open_cache(state_dir, repository, "flows"),
            bases: open_cache(state_dir, repository, "bases"),
        }
    }

    /// Caches that nothing earlier is read from, and that only a scan's two sides share.
    pub(crate) fn for_one_scan() -> Self {
        let [history, syntax, flows] = std::array::from_fn(|_| Cache::in_memory());
        Self { history, syntax, flows, bases: Cache::default() }
    }

    /// What `scan` finds in a merge base, unless an earlier scan has stored that under `key`.
    pub(crate) fn base_result(
        &self,
        key: impl Fn() -> Option<Key>,
        scan: impl FnOnce() -> CheckResult,
    ) -> CheckResult {
        let stored = key().and_then(|key| self.bases.get_bytes(&key));
        if let Some(result) = stored.as_deref().and_then(decode) {
            return result;
        }
        let result = scan();
        // The key is asked for again, since there is none once a file has proved unreadable.
        if result.coverage.standing != Standing::Outstanding
            && let Some(key) = key()
        {
            self.bases.put_bytes(&key, encode(result.clone()));
        }
        result
    }

    /// A cache that cannot be written makes the next scan slower, and no more than that.
    pub(crate) fn save(&self) {
        for cache in [&self.history, &self.syntax, &self.flows, &self.bases] {
            if let Err(error) = cache.save() {
                tracing::debug!(%error, "cannot write the scan cache");
            }
        }
    }
}

/// A cache is used only by the very build of the scanner that wrote it.
fn open_cache(state_dir: &Path, repository: &str, kind: &str) -> Cache {
    let name = KeyBuilder::new(kind).add(repository).finish();
    Cache::open(&state_dir.join("scan-cache"), &name, Key::of(env!("SCANNER_SOURCES")))
}

/// Whether the repository tracks anything in the state folder, or a link on the way to it. A branch
/// could then bring a cache that vouches for its own code.
pub(crate) fn is_state_tracked(working_tree: &FileSource, state_dir: &Path) -> bool {
    let spellings = [std::path::absolute(state_dir), state_dir.canonicalize()];
    spellings.into_iter().flatten().any(|state_dir| {
        let Ok(inside) = state_dir.strip_prefix(&working_tree.root) else { return false };
        let mut tracked = working_tree.tracked.paths.iter().map(|path| Path::new(path.as_str()));
        tracked.any(|path| path.starts_with(inside) || inside.starts_with(path))
    })
}

fn encode(CheckResult { findings, mut coverage }: CheckResult) -> Vec<u8> {
    // A coverage on the wire lists only its first gaps.
    let file_gaps = to_wire(std::mem::take(&mut coverage.gaps));
    let (findings, coverage) = (to_wire(findings), Some(coverage.into()));
    ScanResponse { findings, coverage, file_gaps, ..ScanResponse::default() }.encode_to_vec()
}

fn decode(bytes: &[u8]) -> Option<CheckResult> {
    let ScanResponse { findings, coverage, file_gaps, .. } = ScanResponse::decode(bytes).ok()?;
    let gaps = file_gaps.into_iter().map(Gap::from).collect();
    let coverage = Coverage { gaps, ..coverage?.try_into().ok()? };
    Some(CheckResult { findings: from_wire(findings).ok()?, coverage })
}
