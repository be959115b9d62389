//! The finding itself.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::{
    Category, Check, Confidence, Cwe, Excerpt, Fingerprint, Fix, FixCheck, Identity, InlineIgnore,
    Location, Package, RepoPath, RuleId, Secret, SecretKind, Severity,
};

/// Who raised a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Origin {
    /// A rule matched in the tree.
    Pattern,
    /// The syntax-aware engine.
    Flow,
    /// A secret rule matched in git history.
    History,
    /// The dependency audit.
    Dependency,
    /// The reviewing model.
    Master,
}

/// What a finding rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum EvidenceMode {
    /// A suspicion that nobody has traced through the source.
    Potential,
    /// The source was read and shows it.
    AnalyzedFromSource,
    /// It was observed.
    Confirmed,
}

/// The pass of the master's review that first produced a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
pub enum Pass {
    /// The blind first turn.
    #[strum(to_string = "first pass")]
    First,
    /// The one re-drive of a shallow review.
    #[strum(to_string = "re-drive")]
    Redrive,
    /// The turn that saw the scanners' output.
    #[strum(to_string = "reconciliation")]
    Reconciliation,
}

/// What the refuter made of a finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Verdict {
    /// No refuter gave a usable answer.
    NotExamined,
    /// A refuter tried and could not refute it.
    Upheld {
        /// The refuter's reason.
        reason: String,
    },
    /// A refuter found it true but rated too high, with a quote that was found in its evidence.
    Overrated {
        /// The refuter's reason.
        reason: String,
        /// The evidence it quoted.
        quote: String,
        /// The severity before the downgrade.
        severity_before: Severity,
        /// The severity that the refuter gave it.
        severity: Severity,
    },
    /// A refuter refuted it, with a quote that was found in its evidence.
    Refuted {
        /// The refuter's reason.
        reason: String,
        /// The evidence it quoted.
        quote: String,
        /// The severity before the downgrade.
        severity_before: Severity,
    },
}

/// Why a refuter lowered a finding.
#[derive(Clone, Copy, Debug)]
pub struct Downgrade<'a> {
    /// The refuter's reason.
    pub reason: &'a str,
    /// The evidence it quoted.
    pub quote: &'a str,
    /// The severity before.
    pub from: Severity,
}

impl Verdict {
    /// Present if the finding was refuted or overrated.
    pub fn downgrade(&self) -> Option<Downgrade<'_>> {
        match self {
            Self::NotExamined | Self::Upheld { .. } => None,
            Self::Overrated { reason, quote, severity_before, .. }
            | Self::Refuted { reason, quote, severity_before } => {
                Some(Downgrade { reason, quote, from: *severity_before })
            }
        }
    }
}

/// How a finding relates to the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Novelty {
    /// The baseline does not have it.
    New,
    /// The baseline has it too.
    Existing,
}

/// One hop on the way from a source to a sink.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FlowStep {
    /// Where it happens.
    pub location: Location,
    /// What happens. It may name identifiers, but never quotes a literal.
    pub note: String,
    /// Its own masked lines. The scanner adds them when it cites the finding; findings stored by
    /// release 0.3.0 and earlier have none.
    // It is never skipped: the scan cache keeps steps in a format that has no field names.
    #[serde(default)]
    pub excerpt: Option<Excerpt>,
}

impl FlowStep {
    /// A step whose code has not been quoted yet.
    pub fn new(location: Location, note: impl Into<String>) -> Self {
        Self { location, note: note.into(), excerpt: None }
    }
}

/// Hashes of the code around a finding. They tell it from its copies in other places, and let it
/// be recognised after its file or function has been renamed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Anchor {
    /// The names of the functions and classes around it; for a flow, around its source. Absent at
    /// the top level of a file, and for a secret or a package.
    pub scope: Option<Identity>,
    /// Its statement and the one before. Absent for a secret or a package.
    pub neighbours: Option<Identity>,
    /// Its rule and whole line, which was its identity in release 0.1.0.
    pub line: Option<Identity>,
    /// For a finding in infrastructure: its identity in release 0.2.0, which matched its text.
    pub text_identity: Option<Identity>,
    /// Likewise its whole fingerprint and its neighbours, which a dismissal holds.
    pub text_place: Option<Identity>,
}

impl Anchor {
    /// The [`Self::text_place`] of a match that had this fingerprint and these neighbours.
    pub fn text_place_of(fingerprint: Fingerprint, neighbours: Option<Identity>) -> Identity {
        Identity::of(&[&fingerprint.to_string(), &neighbours.map(String::from).unwrap_or_default()])
    }
}

/// One security problem. Every text in it is untrusted, and none holds a detected secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// What identifies it from scan to scan.
    pub fingerprint: Fingerprint,
    /// The rule behind it.
    pub rule: RuleId,
    /// Who raised it.
    pub origin: Origin,
    /// The rule's family.
    pub category: Category,
    /// How bad it is.
    pub severity: Severity,
    /// How likely it is to be real.
    pub confidence: Confidence,
    /// The weakness.
    pub cwe: Option<Cwe>,
    /// A short name for the problem.
    pub title: String,
    /// What is wrong.
    pub description: String,
    /// The longer argument; may be empty.
    pub details: String,
    /// How to fix it; may be empty.
    pub suggestion: String,
    /// New text for the lines at fault. Reports show only [`Finding::checked_fix`].
    #[serde(default, skip_serializing_if = "is_not_offered")]
    pub fix: Option<Fix>,
    /// Absent for a finding about the project in general.
    pub location: Option<Location>,
    /// The masked source at the location, or the old hunk for a secret in history.
    pub excerpt: Option<Excerpt>,
    /// What it rests on.
    pub evidence_mode: EvidenceMode,
    /// The path from source to sink; empty if it needs none.
    pub flow: Vec<FlowStep>,
    /// Present for a credential.
    pub secret: Option<Secret>,
    /// Present for a package with advisories.
    pub package: Option<Package>,
    /// Present for the master's findings.
    pub pass: Option<Pass>,
    /// What the refuter made of it.
    pub verdict: Verdict,
    /// Present when the scan has a baseline.
    pub novelty: Option<Novelty>,
    /// The ignore comment at its location.
    pub inline_ignore: Option<InlineIgnore>,
    /// The scanner facts that a master's finding says it covers.
    #[serde(skip)]
    pub covers: Vec<Fingerprint>,
    /// The code around it.
    #[serde(skip)]
    pub anchor: Anchor,
}

fn is_not_offered(fix: &Option<Fix>) -> bool {
    fix.as_ref().is_none_or(|fix| fix.check == FixCheck::Unchecked)
}

impl Finding {
    /// How much this copy of a secret matters among the others: one with no ignore comment most,
    /// and then by severity.
    pub fn weight(&self) -> (bool, Severity) {
        (self.inline_ignore.is_none(), self.severity)
    }

    /// A finding with only what every finding has; fill in the rest with struct update syntax.
    pub fn new(
        identity: Identity,
        origin: Origin,
        rule: RuleId,
        category: Category,
        severity: Severity,
        title: impl Into<String>,
    ) -> Self {
        Self {
            fingerprint: identity.into(),
            rule,
            origin,
            category,
            severity,
            confidence: Confidence::percent(50),
            cwe: None,
            title: title.into(),
            description: String::new(),
            details: String::new(),
            suggestion: String::new(),
            fix: None,
            location: None,
            excerpt: None,
            evidence_mode: EvidenceMode::Potential,
            flow: Vec::new(),
            secret: None,
            package: None,
            pass: None,
            verdict: Verdict::NotExamined,
            novelty: None,
            inline_ignore: None,
            covers: Vec::new(),
            anchor: Anchor::default(),
        }
    }

    /// The check that raised it; `None` for a model's finding.
    pub fn check(&self) -> Option<Check> {
        match self.origin {
            Origin::Pattern if self.secret.is_some() => Some(Check::Secrets),
            Origin::Pattern => Some(Check::Patterns),
            Origin::Flow => Some(Check::Flows),
            Origin::History => Some(Check::History),
            Origin::Dependency => Some(Check::Dependencies),
            Origin::Master => None,
        }
    }

    /// The cited file.
    pub fn path(&self) -> Option<&RepoPath> {
        self.location.as_ref().map(|location| &location.path)
    }

    /// The file in which the problem begins: that of a flow's source, or else the cited one.
    pub fn source_path(&self) -> Option<&RepoPath> {
        self.flow.first().map(|source| &source.location.path).or(self.path())
    }

    /// The file in which the harm is done: that of a flow's sink, or else the cited one.
    pub fn sink_path(&self) -> Option<&RepoPath> {
        self.flow.last().map(|sink| &sink.location.path).or(self.path())
    }

    /// The identity under which release 0.1.0 stored it in dismissals and snapshots.
    pub fn first_release_identity(&self) -> Identity {
        self.anchor.line.unwrap_or(self.fingerprint.identity)
    }

    /// The first cited line.
    pub fn start_line(&self) -> Option<u32> {
        self.location.as_ref().and_then(Location::start_line)
    }

    /// Its fix, if the scanner has checked it.
    pub fn checked_fix(&self) -> Option<&Fix> {
        self.fix.as_ref().filter(|fix| fix.check != FixCheck::Unchecked)
    }

    /// Whether a refuter refuted it.
    pub fn is_refuted(&self) -> bool {
        matches!(self.verdict, Verdict::Refuted { .. })
    }

    /// Whether it is a secret in history or an advisory, which today's source cannot disprove.
    pub fn has_own_evidence(&self) -> bool {
        let committed = self.secret.as_ref().is_some_and(|secret| secret.commit.is_some());
        committed || self.origin == Origin::History || self.package.is_some()
    }

    /// Whether it is a vendor's token or an advisory. Neither is a matter of opinion, so no model's
    /// word clears it.
    pub fn is_beyond_doubt(&self) -> bool {
        let is_token = self.secret.as_ref().is_some_and(|secret| secret.kind == SecretKind::Vendor);
        is_token || self.package.is_some()
    }

    /// A total order by file, line and rule.
    pub fn by_place(&self, other: &Self) -> Ordering {
        let by_line = (self.path(), self.start_line()).cmp(&(other.path(), other.start_line()));
        by_line.then_with(|| self.order_on_line().cmp(&other.order_on_line()))
    }

    fn order_on_line(&self) -> impl Ord {
        let region = self.location.as_ref().and_then(|location| location.region.as_ref());
        let column = region.and_then(|region| Some(region.columns.as_ref()?.start));
        let source = self.flow.first().map(|step| &step.location);
        let source = source.map(|source| (&source.path, source.start_line()));
        (&self.rule, column, source, self.cwe, self.fingerprint)
    }

    /// The order of reports: worst first, then by place. Packages follow the findings in code of
    /// their severity, those that are seen to be used first.
    pub fn by_urgency(&self, other: &Self) -> Ordering {
        let [own, others] = [self, other].map(|one| one.package.as_ref().map(Package::usage_rank));
        other.severity.cmp(&self.severity).then(own.cmp(&others)).then_with(|| self.by_place(other))
    }
}
