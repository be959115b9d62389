//! What a format's reader is given, and what it hands back.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use smith_finding::{Gap, RepoPath, Severity};
use smith_source::Role;

use crate::files::Files;
use crate::findings::{Candidate, DuplicateKey};
use crate::node::{MAX_DEPTH, Node};
use crate::place::File;
use crate::subject::{SeverityCap, Subject};
use crate::{rules, yaml};

const MIB: usize = 1024 * 1024;
/// Operators ship their whole installation as one manifest of several megabytes.
const MAX_FILE_BYTES: usize = 16 * MIB;
/// HCL's parser takes time by the square of an object's keys.
pub(crate) const MAX_HCL_BYTES: usize = MIB;
/// How many values one file or root module may compute, with everything that it calls.
const MAX_WORK: usize = 5_000_000;
/// One file or root module with more findings than this is not worth reading to its end.
const MAX_FINDINGS: usize = 5_000;

/// Why a file gave no tree. No message quotes the file, which may hold a secret.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ParseError {
    #[error("it does not parse at line {0}")]
    Syntax(usize),
    #[error("it is larger than {} MB", .0 / MIB)]
    TooLarge(usize),
    #[error("it is nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("its aliases repeat too much of it")]
    Aliases,
}

/// The findings and the coverage of some files.
#[derive(Default)]
pub(crate) struct ReadResult {
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) gaps: Vec<Gap>,
    /// The files that were parsed whole.
    pub(crate) parsed: Vec<RepoPath>,
    /// The modules, actions and templates that were read as their caller uses them.
    pub(crate) called: Vec<RepoPath>,
    /// The Helm templates that were read without their values.
    pub(crate) templates: Vec<RepoPath>,
}

impl ReadResult {
    pub(crate) fn merge(mut self, other: Self) -> Self {
        self.candidates.extend(other.candidates);
        self.gaps.extend(other.gaps);
        self.parsed.extend(other.parsed);
        self.called.extend(other.called);
        self.templates.extend(other.templates);
        self
    }
}

/// The state of reading one file or root module, and all that it calls.
///
/// Readers recurse and share it, so what changes is behind cells.
pub(crate) struct ReadContext<'a> {
    pub(crate) files: &'a dyn Files,
    root: &'a RepoPath,
    role: Role,
    work: Cell<usize>,
    is_limit_reached: Cell<bool>,
    seen: RefCell<HashSet<(Severity, DuplicateKey)>>,
    documents: RefCell<HashMap<RepoPath, Rc<[Node]>>>,
    pub(crate) results: RefCell<ReadResult>,
}

impl<'a> ReadContext<'a> {
    pub(crate) fn new(files: &'a dyn Files, root: &'a RepoPath) -> Self {
        Self {
            files,
            root,
            role: files.role_of(root),
            work: Cell::new(0),
            is_limit_reached: Cell::new(false),
            seen: RefCell::default(),
            documents: RefCell::default(),
            results: RefCell::default(),
        }
    }

    pub(crate) fn finish(self) -> ReadResult {
        let mut results = self.results.into_inner();
        if self.is_limit_reached.get() {
            let reason = "its loops, calls or findings pass the limits of the infrastructure rules";
            results.gaps.push(Gap::partly_analysed(self.root, reason));
        }
        results
    }

    /// Counts `work`, and says whether the reader may go on.
    pub(crate) fn spend(&self, work: usize) -> bool {
        self.work.set(self.work.get().saturating_add(work));
        let is_allowed = self.work.get() <= MAX_WORK;
        if !is_allowed {
            self.note_limit_reached();
        }
        is_allowed
    }

    /// Notes that the reader has left something out to stay within a limit.
    pub(crate) fn note_limit_reached(&self) {
        self.is_limit_reached.set(true);
    }

    pub(crate) fn judge(&self, mut subject: Subject) {
        subject.caps.extend(SeverityCap::of_role(self.role));
        rules::judge(&subject, &mut |hit| {
            let candidates = &mut self.results.borrow_mut().candidates;
            if candidates.len() >= MAX_FINDINGS {
                return self.note_limit_reached();
            }
            // Loops, events and variable files bring the same setting many times.
            let candidate = Candidate::new(&hit);
            let key = (candidate.finding.severity, DuplicateKey::of(&candidate.finding));
            if self.seen.borrow_mut().insert(key) {
                candidates.push(candidate);
            }
        });
    }

    /// Notes that the file at `path` needs no reading of its own. An example's use of a module
    /// says little about how the module is really used, so that does not count.
    pub(crate) fn note_call(&self, path: &RepoPath) {
        if self.role <= self.files.role_of(path) {
            self.results.borrow_mut().called.push(path.clone());
        }
    }

    pub(crate) fn open(&self, path: &RepoPath) -> Option<Arc<File>> {
        let file = File::new(path.clone(), self.files.text(path)?);
        if file.text.len() > MAX_FILE_BYTES {
            return self.parsed(&file, Err(ParseError::TooLarge(MAX_FILE_BYTES)));
        }
        Some(file)
    }

    /// What a parser made of `file`. A failure becomes a gap.
    pub(crate) fn parsed<T>(&self, file: &File, result: Result<T, ParseError>) -> Option<T> {
        let mut results = self.results.borrow_mut();
        match &result {
            Ok(_) => results.parsed.push(file.path.clone()),
            Err(error) => results.gaps.push(gap(file, error)),
        }
        result.ok()
    }

    /// The documents of the YAML file at `path`; none if it is missing or unreadable.
    pub(crate) fn documents(&self, path: &RepoPath) -> Rc<[Node]> {
        let mut known = self.documents.borrow_mut();
        let documents = known.entry(path.clone()).or_insert_with(|| {
            let parsed = self.open(path).and_then(|file| self.parsed(&file, yaml::parse(&file)));
            parsed.unwrap_or_default().into()
        });
        documents.clone()
    }
}

pub(crate) fn gap(file: &File, error: &ParseError) -> Gap {
    let reason = format!("the infrastructure rules did not run, as {error}");
    match error {
        // No edit can make a template parse, so the gate must not ask for one.
        ParseError::Syntax(_) if is_template(&file.text) => {
            Gap::new(&file.path, "the infrastructure rules did not run, as it is a template")
        }
        // Secret and pattern rules have still searched it.
        ParseError::Syntax(_) => Gap::partly_analysed(&file.path, reason),
        _ => Gap::unanalysed(&file.path, reason),
    }
}

/// Whether `text` has the marks of Go's, Jinja's or Ruby's templates. `${{` is a pipeline's own.
fn is_template(text: &str) -> bool {
    let has_action = text.match_indices("{{").any(|(offset, _)| !text[..offset].ends_with('$'));
    has_action || text.contains("{%") || text.contains("<%")
}
