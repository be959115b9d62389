//! The actions and reusable workflows that GitHub's workflows and composite actions use.

use serde::Deserialize;
use serde_saphyr::Spanned;
use smith_finding::RepoPath;

use super::document::Entries;
use super::{Document, FormatError};
use crate::manifest::{Dependency, Manifest, ManifestKind, VersionSpec};

/// A comment is looked for this far from the start of its line.
const MAX_LINE_BYTES: usize = 1024;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Workflow {
    jobs: Entries<String, Option<Job>>,
    runs: Option<Job>,
}

/// A job, a step, or what a composite action runs.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Job {
    uses: Option<Spanned<String>>,
    steps: Option<Vec<Option<Job>>>,
}

pub(super) fn matches_name(path: &RepoPath) -> bool {
    // GitHub runs only the workflows at the repository's root.
    matches!(path.extension(), Some("yml" | "yaml"))
        && (path.folder() == ".github/workflows"
            || matches!(path.file_name(), "action.yml" | "action.yaml"))
}

pub(super) fn read(document: &Document<'_>, manifest: &mut Manifest) -> Result<(), FormatError> {
    let workflows: Vec<Workflow> =
        if document.text.contains("uses") { document.yaml()? } else { Vec::new() };
    for workflow in &workflows {
        for job in workflow.jobs.iter().flat_map(|(_, job)| job).chain(&workflow.runs) {
            let steps = job.steps.iter().flatten().flatten();
            let references = steps.chain([job]).filter_map(|step| step.uses.as_ref());
            manifest.dependencies.extend(references.filter_map(|uses| action(document, uses)));
        }
    }
    if manifest.dependencies.is_empty() {
        manifest.kind = ManifestKind::Settings;
    }
    Ok(())
}

/// `None` for a local action or a container image.
fn action(document: &Document<'_>, uses: &Spanned<String>) -> Option<Dependency> {
    let (path, reference) = uses.value.trim().split_once('@')?;
    let mut names = path.split('/');
    let (owner, repository) = (names.next()?, names.next()?);
    if !owner.starts_with(char::is_alphanumeric) || owner.contains(':') {
        return None;
    }
    let location = document.place_of(uses);
    let is_commit = reference.len() == 40 && reference.bytes().all(|byte| byte.is_ascii_hexdigit());
    let commented = commented_version(document.text_from(&location)).filter(|_| is_commit);
    let spec = VersionSpec::Pinned(commented.unwrap_or(reference).to_owned());
    let dependency = Dependency::new(format!("{owner}/{repository}"), spec, location);
    Some(Dependency { direct: Some(true), ..dependency })
}

/// The version that pinning tools write after a commit. `# v4` does not say which release it was.
fn commented_version(rest_of_file: &str) -> Option<&str> {
    let start = &rest_of_file[..rest_of_file.floor_char_boundary(MAX_LINE_BYTES)];
    let (_, comment) = start.lines().next()?.split_once('#')?;
    comment.split([' ', '\t', '=', '@']).find(|word| {
        let numbers = word.trim_start_matches('v').split('.');
        numbers.map(str::parse::<u32>).map(|number| number.is_ok()).eq([true; 3])
    })
}
