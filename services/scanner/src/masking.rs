//! Masking everything that leaves the scanner.
//!
//! Engines work on the real source, and fingerprints are made from it. Each text that then goes out is
//! source, prose, a name or a path, and a [`Masker`] has a method for each. All of them apply the
//! secret rules, and hide the values that the scan has found elsewhere.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;
use smith_finding::{
    Component, Coverage, Finding, FlowStep, Gap, MASK, Origin, Package, RepoPath, Verdict,
};
use smith_matching::{KnownSecrets, Redactor, RuleSet, masked_kinds};
use smith_proto::Checkout;
use smith_source::Tree;
use tonic::Status;

/// How many masks are described, of one line and of one answer.
const MAX_MASK_NOTES: usize = 20;

/// What hides the secrets that are known at one moment. It is made afresh when more are found.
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
pub(crate) struct Masker<'w> {
    rules: &'w RuleSet,
    tree: &'w Tree,
    masks: Arc<Masks>,
}

impl<'w> Masker<'w> {
    pub(crate) fn new(rules: &'w RuleSet, tree: &'w Tree, masks: Arc<Masks>) -> Self {
        Self { rules, tree, masks }
    }

    /// The whole text of the file whose real path is `path`.
    pub(crate) fn source(&self, path: &RepoPath, text: &str) -> String {
        self.masks.redactor.source(path, &self.rules.mask(path, text)).into_owned()
    }

    /// What a model or a person wrote, or a parser's complaint, which may quote anything.
    pub(crate) fn prose(&self, text: &str) -> String {
        let rules = self.rules;
        self.masks.redactor.prose(&rules.mask_tokens(&rules.mask_prose(text))).into_owned()
    }

    /// A name, or a sentence of our own that holds names. A password such as `admin` stays in it.
    pub(crate) fn name(&self, text: &str) -> String {
        self.masks.redactor.name(&self.rules.mask_tokens(text)).into_owned()
    }

    /// The same for a sentence that quotes the file at `path`. A route's name and its guard do, and a
    /// webhook's path can be its secret.
    pub(crate) fn quoting(&self, path: &RepoPath, text: &str) -> String {
        self.name(&self.rules.mask(path, text))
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
        if !is_masked || self.tree.contains(shown) {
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
            let (tree, mut aliases) = (self.tree, Aliases::default());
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
        let mut prose = match verdict {
            Verdict::NotExamined => Vec::new(),
            Verdict::Upheld { reason } => vec![reason],
            Verdict::Refuted { reason, quote, .. } | Verdict::Overrated { reason, quote, .. } => {
                vec![reason, quote]
            }
        };
        prose.extend(inline_ignore.as_mut().map(|comment| &mut comment.reason));
        let mut names = Vec::from_iter(flow.iter_mut().map(|step| &mut step.note));
        // A model may quote anything, whereas a rule's own words hold only names.
        let wording = if *origin == Origin::Master { &mut prose } else { &mut names };
        wording.extend([title, description, details, suggestion]);
        if let Some(package) = package {
            for location in package.locations_mut() {
                location.path = self.path(&location.path);
            }
            names.extend([&mut package.name, &mut package.version]);
            names.extend(&mut package.via);
        }
        for text in prose {
            *text = self.prose(text);
        }
        for text in names {
            *text = self.name(text);
        }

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

/// What kind of value each mask hides, on the lines of `masked` that are shown.
pub(crate) fn mask_notes(
    original: &str,
    masked: &str,
    is_shown: impl Fn(u32) -> bool,
) -> Vec<String> {
    let mut notes = Vec::new();
    for (number, (original, masked)) in (1..).zip(original.lines().zip(masked.lines())) {
        if !is_shown(number) || original == masked {
            continue;
        }
        let kinds: Vec<_> =
            masked_kinds(original, masked).into_iter().take(MAX_MASK_NOTES).collect();
        if !kinds.is_empty() {
            notes.push(format!("line {number}: {}", kinds.join(", then ")));
        }
        if notes.len() == MAX_MASK_NOTES {
            break;
        }
    }
    notes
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
