//! Why a run leaves its repository's record incomplete.

use smith_finding::truncated;
use smith_proto::{Run, Standing};

const MAX_CHARACTERS: usize = 500;

/// What to say of a record that is incomplete after `run`.
pub(crate) fn shortfall(run: &Run) -> String {
    if !run.failure.is_empty() {
        return truncated(&format!("The scan failed: {}", run.failure), MAX_CHARACTERS)
            .into_owned();
    }
    let mut gaps = Vec::new();
    for criterion in &run.account {
        let Some(coverage) = &criterion.coverage else { continue };
        if coverage.standing() == Standing::Partial {
            gaps.push(coverage.note.as_str());
        }
    }
    if let Some(omissions) = run.omissions.as_ref().filter(|omissions| !omissions.gaps.is_empty()) {
        gaps = omissions.gaps.iter().map(String::as_str).collect();
    }
    if gaps.is_empty() {
        return "No scan has run every check on every committed file.".to_owned();
    }
    truncated(&format!("The scan had gaps: {}", gaps.join("; ")), MAX_CHARACTERS).into_owned()
}
