//! Where everything leaves the scanner, masked by value.
//!
//! Engines work on the real source, and identities are made before this. Each text that then goes
//! out is source, prose, a name or a path, and an [`Exit`] masks it as that.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;
use smith_finding::{
    Component, Coverage, Finding, FlowStep, Gap, MASK, Origin, Package, RepoPath, Verdict,
};
use smith_matching::{KnownSecrets, Redactor};
use smith_proto::Checkout;
use tonic::Status;

use crate::workspace::Workspace;

/// What masks one state of a scan's secrets.
pub(crate) struct Masks {
    redactor: Redactor,
    /// Made when a path first turns out to hold a secret, or an agent lists files.
    aliases: OnceLock<Aliases>,
    /// The real paths behind masked ones of history and of the merge base.
    outside_the_tree: Mutex<HashMap<RepoPath, RepoPath>>,
}

/// The paths of the tree that hold a secret, and what each is called instead. No two files are
/// called the same, so a finding or an agent can name one and it is found again.
#[derive(Default)]
struct Aliases {
    shown: HashMap<RepoPath, RepoPath>,
    real: HashMap<RepoPath, RepoPath>,
}

impl Masks {
    pub(crate) fn new(known: &KnownSecrets) -> Self {
        let redactor = Redactor::new(known);
        Self { redactor, aliases: OnceLock::new(), outside_the_tree: Mutex::default() }
    }

    fn outside_the_tree(&self) -> MutexGuard<'_, HashMap<RepoPath, RepoPath>> {
        self.outside_the_tree.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Masks what one answer holds.
pub(crate) struct Exit<'w> {
    workspace: &'w Workspace,
    masks: Arc<Masks>,
}

impl<'w> Exit<'w> {
    pub(crate) fn new(workspace: &'w Workspace, masks: Arc<Masks>) -> Self {
        Self { workspace, masks }
    }

    /// The whole text of the file whose real path is `path`.
    pub(crate) fn source(&self, path: &RepoPath, text: &str) -> String {
        self.masks.redactor.source(path, &self.workspace.rules().mask(path, text)).into_owned()
    }

    /// What a model or a person wrote, or a parser's complaint, which may quote anything.
    pub(crate) fn prose(&self, text: &str) -> String {
        let rules = self.workspace.rules();
        self.masks.redactor.prose(&rules.mask_tokens(&rules.mask_prose(text))).into_owned()
    }

    /// A name, or a sentence of our own that holds names. A password such as `admin` stays in it.
    pub(crate) fn name(&self, text: &str) -> String {
        self.masks.redactor.name(&self.workspace.rules().mask_tokens(text)).into_owned()
    }

    /// What the file at `real` is called outside the scanner.
    pub(crate) fn path(&self, real: &RepoPath) -> RepoPath {
        let Some(masked) = self.masked_path(real) else { return real.clone() };
        if let Some(alias) = self.aliases().shown.get(real) {
            return alias.clone();
        }
        self.masks.outside_the_tree().insert(masked.clone(), real.clone());
        masked
    }

    /// The same for a text that is a path, and [`Self::name`] for any other.
    pub(crate) fn path_or_name(&self, text: &str) -> String {
        match RepoPath::new(text) {
            Ok(path) if path.as_str() == text => self.path(&path).to_string(),
            _ => self.name(text),
        }
    }

    /// The same for a file of the tree, and quicker when it is asked of them all.
    pub(crate) fn listed_path<'a>(&'a self, real: &'a RepoPath) -> &'a RepoPath {
        self.aliases().shown.get(real).unwrap_or(real)
    }

    /// The file that is called `shown` outside the scanner.
    pub(crate) fn real_path(&self, shown: &RepoPath) -> RepoPath {
        let is_masked = shown.as_str().contains(MASK.trim_end_matches(']'));
        if !is_masked || self.workspace.tree().contains(shown) {
            return shown.clone();
        }
        let in_tree = self.aliases().real.get(shown).cloned();
        let real = in_tree.or_else(|| self.masks.outside_the_tree().get(shown).cloned());
        real.unwrap_or_else(|| shown.clone())
    }

    fn masked_path(&self, real: &RepoPath) -> Option<RepoPath> {
        let masked = self.name(real.as_str());
        (masked != real.as_str()).then(|| path_of(&masked))
    }

    fn aliases(&self) -> &Aliases {
        self.masks.aliases.get_or_init(|| {
            let (tree, mut aliases) = (self.workspace.tree(), Aliases::default());
            let mut uses: HashMap<RepoPath, u32> = HashMap::new();
            for real in tree.files().iter().map(|file| &file.path) {
                let Some(masked) = self.masked_path(real) else { continue };
                let number = uses.entry(masked.clone()).or_default();
                let alias = loop {
                    *number += 1;
                    let alias = numbered(&masked, *number);
                    if !tree.contains(&alias) && !aliases.real.contains_key(&alias) {
                        break alias;
                    }
                };
                aliases.real.insert(alias.clone(), real.clone());
                aliases.shown.insert(real.clone(), alias);
            }
            aliases
        })
    }

    /// Gives findings that come back to the scanner their real paths.
    pub(crate) fn restore_paths(&self, findings: &mut [Finding]) {
        for finding in findings {
            let steps = finding.flow.iter_mut().map(|step| &mut step.location);
            let cited = finding.package.iter_mut().flat_map(Package::locations_mut);
            for location in finding.location.iter_mut().chain(steps).chain(cited) {
                location.path = self.real_path(&location.path);
            }
            if let Some(fix) = &mut finding.fix {
                fix.path = self.real_path(&fix.path);
            }
        }
    }

    /// Masks findings that have their real paths.
    pub(crate) fn findings(&self, findings: &mut [Finding]) {
        findings.par_iter_mut().for_each(|finding| self.finding(finding));
    }

    fn finding(&self, finding: &mut Finding) {
        // Every field is named, so that a new one cannot pass without a decision.
        let Finding {
            origin,
            title,
            description,
            details,
            suggestion,
            location,
            excerpt,
            flow,
            package,
            verdict,
            inline_ignore,
            fix,
            fingerprint: _,
            covers: _,
            anchor: _,
            rule: _,
            category: _,
            severity: _,
            confidence: _,
            cwe: _,
            evidence_mode: _,
            secret: _,
            pass: _,
            novelty: _,
        } = finding;
        let mut said = match verdict {
            Verdict::NotExamined => Vec::new(),
            Verdict::Upheld { reason } => vec![reason],
            Verdict::Refuted { reason, quote, .. } | Verdict::Overrated { reason, quote, .. } => {
                vec![reason, quote]
            }
        };
        said.extend(inline_ignore.as_mut().map(|comment| &mut comment.reason));
        let mut named = Vec::from_iter(flow.iter_mut().map(|step| &mut step.note));
        let wording = if *origin == Origin::Master { &mut said } else { &mut named };
        wording.extend([title, description, details, suggestion]);
        if let Some(package) = package {
            for location in package.locations_mut() {
                location.path = self.path(&location.path);
            }
            named.extend([&mut package.name, &mut package.version]);
            named.extend(&mut package.via);
        }
        said.into_iter().for_each(|text| *text = self.prose(text));
        named.into_iter().for_each(|text| *text = self.name(text));

        if let (Some(excerpt), Some(location)) = (excerpt, &location) {
            self.masks.redactor.excerpt(&location.path, excerpt, location.start_line());
        }
        for FlowStep { location, excerpt, note: _ } in flow.iter_mut() {
            if let Some(excerpt) = excerpt {
                self.masks.redactor.excerpt(&location.path, excerpt, location.start_line());
            }
        }
        // With a mask in it, a fix would break the code that it is applied to.
        fix.take_if(|fix| self.prose(&fix.replacement) != fix.replacement);
        if let Some(fix) = fix {
            fix.path = self.path(&fix.path);
        }
        for location in location.iter_mut().chain(flow.iter_mut().map(|step| &mut step.location)) {
            location.path = self.path(&location.path);
        }
    }

    pub(crate) fn packages(&self, packages: &mut [Component]) {
        packages.par_iter_mut().for_each(|package| {
            for text in package.version.iter_mut().chain([&mut package.name]) {
                *text = self.name(text);
            }
            for location in &mut package.locations {
                location.path = self.path(&location.path);
            }
        });
    }

    pub(crate) fn coverage(&self, coverage: &mut Coverage) {
        coverage.note = self.name(&coverage.note);
        self.gaps(&mut coverage.gaps);
    }

    pub(crate) fn gaps(&self, gaps: &mut [Gap]) {
        gaps.par_iter_mut().for_each(|gap| {
            gap.subject = self.path_or_name(&gap.subject);
            gap.reason = self.prose(&gap.reason);
        });
    }

    pub(crate) fn checkout(&self, mut checkout: Checkout) -> Checkout {
        let Checkout { repository, whole_repository, branch, not_obeyed, excludes, .. } =
            &mut checkout;
        for name in
            [repository, whole_repository, branch].into_iter().chain(not_obeyed).chain(excludes)
        {
            *name = self.name(name);
        }
        checkout
    }

    pub(crate) fn status(&self, status: &Status) -> Status {
        Status::new(status.code(), self.name(status.message()))
    }
}

/// The second file that would be called `a/[masked].txt` is `a/[masked-2].txt`.
fn numbered(masked: &RepoPath, number: u32) -> RepoPath {
    match masked.as_str().rsplit_once(MASK) {
        Some((before, after)) if number > 1 => {
            path_of(&format!("{before}[masked-{number}]{after}"))
        }
        _ => masked.clone(),
    }
}

fn path_of(masked: &str) -> RepoPath {
    RepoPath::new(masked).expect("a path with a mask in it is still a path")
}
