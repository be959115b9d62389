//! Scanning a whole tree.

use std::collections::{BTreeSet, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use smith_finding::{Coverage, Finding, RepoPath, counted};
use smith_source::{Role, Tree};

use crate::files::Files;
use crate::format::{Format, NameHint};
use crate::place::File;
use crate::reader::{ReadContext, ReadResult};
use crate::terraform::Modules;
use crate::{cloudformation, containers, dockerfile, findings, helm, pipelines, terraform, yaml};

/// Parsers and readers recurse, each within its own limit. A module that is parsed in the middle of
/// an expression adds one to the other, which an ordinary thread's stack may not hold.
static READERS: LazyLock<ThreadPool> = LazyLock::new(|| {
    let pool = ThreadPoolBuilder::new().stack_size(32 * 1024 * 1024).build();
    pool.expect("the system can start threads")
});

/// The result of [`scan_infrastructure`].
#[derive(Clone, Debug)]
pub struct InfrastructureScan {
    /// In the order of files and lines. They have their fingerprints, but no excerpts.
    pub findings: Vec<Finding>,
    /// `None` if the tree has no such files.
    pub coverage: Option<Coverage>,
    /// The Kubernetes and Compose files that were read whole.
    manifests: HashSet<RepoPath>,
    /// The Helm templates, of which only a part can be read.
    templates: HashSet<RepoPath>,
}

impl InfrastructureScan {
    /// Whether `hit`, a match of a regular expression, has been judged here by the rule of the same
    /// id. Such expressions remain for scripts and for YAML of no known format.
    pub fn supersedes(&self, hit: &Finding) -> bool {
        let Some(path) = hit.path() else { return false };
        if self.manifests.contains(path) {
            return crate::rules().iter().any(|rule| rule.id == hit.rule);
        }
        let line = (hit.path(), hit.start_line());
        let first =
            self.findings.partition_point(|finding| (finding.path(), finding.start_line()) < line);
        let mut on_line = self.findings[first..]
            .iter()
            .take_while(|finding| (finding.path(), finding.start_line()) == line);
        self.templates.contains(path) && on_line.any(|finding| finding.rule == hit.rule)
    }
}

/// Runs the built-in rules on the infrastructure and pipeline files of `tree`, in parallel. Once
/// `interrupt` is set, no further file is read.
pub fn scan_infrastructure(tree: &Tree, interrupt: &AtomicBool) -> InfrastructureScan {
    scan(tree, interrupt)
}

pub(crate) fn scan(files: &dyn Files, interrupt: &AtomicBool) -> InfrastructureScan {
    let recognised: Vec<_> = files
        .under("")
        .into_par_iter()
        .filter(|_| !interrupt.load(Ordering::Relaxed))
        .filter_map(|path| Some((path, recognise(files, path)?)))
        .collect();
    let mut results = ReadResult::default();
    if !recognised.is_empty() {
        results = READERS.install(|| read_all(files, &recognised, interrupt));
    }

    let ReadResult { candidates, mut gaps, parsed, templates, .. } = results;
    let parsed: HashSet<_> = parsed.into_iter().collect();
    let templates: BTreeSet<_> = templates.into_iter().collect();
    gaps.extend(helm::gaps(&templates));
    gaps.sort();
    gaps.dedup();
    let coverage = if interrupt.load(Ordering::Relaxed) {
        Some(Coverage::outstanding("interrupted before all infrastructure files were read"))
    } else if recognised.is_empty() {
        None
    } else {
        let read = counted(parsed.len() + templates.len(), "infrastructure file");
        Some(Coverage::done(format!("read {read} by structure"), gaps))
    };
    let manifests = recognised.into_iter().filter(|(path, format)| {
        matches!(format, Format::Kubernetes | Format::Compose) && parsed.contains(path)
    });
    InfrastructureScan {
        findings: findings::into_findings(candidates),
        coverage,
        manifests: manifests.map(|(path, _)| path.clone()).collect(),
        templates: templates.into_iter().collect(),
    }
}

fn recognise(files: &dyn Files, path: &RepoPath) -> Option<Format> {
    let named = Format::by_name(path)?;
    match (named, files.role_of(path)) {
        // A folder called `test` is as often an environment that is really deployed.
        (NameHint::Known(Format::Terraform), Role::Test) => Some(Format::Terraform),
        (_, role) if role.is_test() => None,
        (NameHint::Known(format), _) => Some(format),
        (NameHint::NeedsText, _) => Format::by_text(path, &files.text(path)?),
    }
}

/// Reads first what is deployed or run, and then, on its own, whatever nothing there has called.
fn read_all(
    files: &dyn Files,
    recognised: &[(&RepoPath, Format)],
    interrupt: &AtomicBool,
) -> ReadResult {
    let modules = Modules::new(files, recognised);
    // One file stands for each Terraform folder.
    let roots = (recognised.iter().copied())
        .filter(|&(path, format)| format != Format::Terraform || modules.is_first_of_folder(path));
    let (mut callees, callers): (Vec<_>, Vec<_>) =
        roots.partition(|&(path, format)| match format {
            Format::Terraform => modules.seems_called(path),
            Format::GitHubAction => true,
            Format::GitHubWorkflow => {
                files.text(path).is_some_and(|text| text.contains("workflow_call"))
            }
            Format::GitLab => path.file_name() != ".gitlab-ci.yml",
            _ => false,
        });

    let first = read_each(files, &modules, callers, &HashSet::new(), interrupt);
    let called: HashSet<_> = first.called.iter().collect();
    // A called workflow or action may have triggers and users of its own, so it is read again.
    callees.retain(|&(path, format)| {
        !called.contains(path) || matches!(format, Format::GitHubWorkflow | Format::GitHubAction)
    });
    let second = read_each(files, &modules, callees, &called, interrupt);
    first.merge(second)
}

/// Reads `roots` in parallel. `called` are the files that an earlier pass reached from others.
fn read_each(
    files: &dyn Files,
    modules: &Modules<'_>,
    roots: Vec<(&RepoPath, Format)>,
    called: &HashSet<&RepoPath>,
    interrupt: &AtomicBool,
) -> ReadResult {
    roots
        .into_par_iter()
        .filter(|_| !interrupt.load(Ordering::Relaxed))
        .map(|(path, format)| {
            let reader = ReadContext::new(files, path);
            read(&reader, modules, path, format, called.contains(path));
            reader.finish()
        })
        .reduce(ReadResult::default, ReadResult::merge)
}

fn read(
    reader: &ReadContext<'_>,
    modules: &Modules<'_>,
    path: &RepoPath,
    format: Format,
    is_called: bool,
) {
    match format {
        Format::Terraform => terraform::read(reader, modules, path),
        Format::GitHubWorkflow => pipelines::github::read_workflow(reader, path, is_called),
        Format::GitHubAction => pipelines::github::read_action(reader, path, is_called),
        Format::GitLab => pipelines::gitlab::read(reader, path),
        Format::AzurePipelines => pipelines::azure::read(reader, path),
        _ => {
            if let Some(file) = reader.open(path) {
                read_alone(reader, &file, format);
            }
        }
    }
}

/// Reads a file that calls no other.
fn read_alone(reader: &ReadContext<'_>, file: &Arc<File>, format: Format) {
    if format == Format::Dockerfile {
        return dockerfile::read(reader, file);
    }
    if helm::is_template(reader, file) {
        return helm::read(reader, file);
    }
    for document in reader.parsed(file, yaml::parse(file)).unwrap_or_default() {
        // The format was guessed from words that a comment or an embedded file can hold too.
        if format == Format::TerraformJson {
            terraform::read_json(reader, &document);
        } else if format == Format::Compose {
            containers::read_compose(reader, &document);
        } else if document.items().iter().any(|object| object.get("apiVersion").is_some()) {
            containers::read_manifest(reader, &document);
        } else if document.get("services").is_some() {
            containers::read_compose(reader, &document);
        } else {
            cloudformation::read(reader, &document);
        }
    }
}
