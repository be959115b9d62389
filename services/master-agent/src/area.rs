//! The parts of a repository that one conversation each can review.

use smith_finding::printable;
use smith_model::BYTES_PER_TOKEN;
use smith_proto::{CodeMap, MappedFile};

use crate::partition::{Limit, runs, shared_folders};

/// A repository with no more source files than this, in half a window, is one area.
const WHOLE_FILES: usize = 100;
/// An area is what a one-file change pays for again, so it is far smaller than would fit.
const AREA: Limit = Limit { items: 20, bytes: 160 * 1024 };

const RISK_OF_A_SENSITIVE_PATH: usize = 1;
const RISK_OF_A_GUARDED_ENTRY: usize = 3;
pub(crate) const RISK_OF_AN_OPEN_ENTRY: usize = 5;

/// Parts of a path that suggest code whose failure is costly.
const SENSITIVE_WORDS: &[&str] = &[
    "auth",
    "login",
    "session",
    "token",
    "password",
    "admin",
    "permission",
    "crypt",
    "secur",
    "pay",
    "billing",
    "upload",
    "webhook",
    "middleware",
    "controller",
    "route",
    "handler",
    "view",
    "api",
];

/// The source of a repository, divided for review.
pub(crate) struct Plan<'a> {
    /// In path order; never empty.
    pub(crate) areas: Vec<Area<'a>>,
    /// Tests and vendored code, which a reviewer may read but is not sent to.
    pub(crate) set_aside: Vec<&'a MappedFile>,
}

/// Source files that are reviewed together.
pub(crate) struct Area<'a> {
    /// Unique in the plan, and made from its own files alone.
    pub(crate) name: String,
    /// In path order.
    pub(crate) files: Vec<&'a MappedFile>,
}

impl<'a> Plan<'a> {
    /// Divides `map` for a model whose input window is `window` tokens.
    pub(crate) fn new(map: &'a CodeMap, window: u32) -> Self {
        let (set_aside, files): (Vec<_>, Vec<_>) =
            map.files.iter().partition(|file| file.auxiliary);
        let window_bytes = u64::from(window) * BYTES_PER_TOKEN as u64;
        let bytes: u64 = files.iter().map(|file| file.bytes).sum();
        if files.len() <= WHOLE_FILES && bytes <= window_bytes / 2 {
            return Self {
                areas: vec![Area { name: "the repository".to_owned(), files }],
                set_aside,
            };
        }
        let sizes: Vec<_> = files.iter().map(|file| (file.path.as_str(), file.bytes)).collect();
        let limit = Limit { bytes: AREA.bytes.min(window_bytes / 3), ..AREA };
        let areas = runs(&sizes, limit).into_iter().map(|run| Area::of(files[run].to_vec()));
        Self { areas: areas.collect(), set_aside }
    }

    pub(crate) fn is_divided(&self) -> bool {
        self.areas.len() > 1
    }

    /// The files that the review is to read.
    pub(crate) fn files(&self) -> impl Iterator<Item = &'a MappedFile> {
        self.areas.iter().flat_map(|area| area.files.iter().copied())
    }
}

impl<'a> Area<'a> {
    fn of(files: Vec<&'a MappedFile>) -> Self {
        let name = match files.as_slice() {
            [first, .., last] => {
                let shared = shared_folders(&first.path, &last.path);
                let rest = last.path.splitn(shared + 1, '/').last().unwrap_or_default();
                format!("{} to {rest}", first.path)
            }
            _ => files.iter().map(|file| file.path.as_str()).collect(),
        };
        Self { name: printable(&name), files }
    }

    /// How much is at stake here, going by the map: it decides what is reviewed before a cap.
    pub(crate) fn risk(&self) -> usize {
        let mut risk = 0;
        for file in &self.files {
            let path = file.path.to_lowercase();
            if SENSITIVE_WORDS.iter().any(|word| path.contains(word)) {
                risk += RISK_OF_A_SENSITIVE_PATH;
            }
            for entry in &file.entry_points {
                let is_guarded = !entry.guard.is_empty();
                risk += if is_guarded { RISK_OF_A_GUARDED_ENTRY } else { RISK_OF_AN_OPEN_ENTRY };
            }
        }
        risk
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn map(paths: impl Iterator<Item = String>, bytes: u64) -> CodeMap {
        let files = paths.map(|path| MappedFile { path, bytes, ..MappedFile::default() });
        CodeMap { files: files.collect(), other_files: Vec::new() }
    }

    #[test]
    fn a_repository_is_divided_only_when_it_has_too_many_files_or_bytes() {
        let sources = |count| (0..count).map(|n| format!("src/{n:03}.py"));
        let is_divided = |map: CodeMap| Plan::new(&map, 200_000).is_divided();
        assert!(!is_divided(map(sources(100), 1000)));
        assert!(is_divided(map(sources(101), 1000)));
        assert!(is_divided(map(sources(10), 50_000)));
        let mut mostly_tests = map(sources(500), 50_000);
        mostly_tests.files.iter_mut().skip(1).for_each(|file| file.auxiliary = true);
        assert!(!is_divided(mostly_tests));
    }
}
