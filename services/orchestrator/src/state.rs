//! What a scan's steps have produced so far.
//!
//! A step returns an [`Output`], which the journal stores as the message `Outputs`. That message has a
//! field for everything that any step can produce, so it is converted here and read nowhere else:
//! [`State::absorb`] checks each entry once, and the steps work with the result.

use std::collections::{BTreeSet, HashMap};

use smith_finding::{Finding, Fingerprint};
use smith_kit::OrStatus;
use smith_policy::Policies;
use smith_proto::{
    self as proto, AreaNote, Bootstrap, Checkout, Component, Dismissal, LoadRulesRequest,
    Malformed, Outputs, PolicyEffects, PolicyFile, ProjectNotes, ReviewResponse, Skills, Trend,
    from_wire, to_wire,
};
use tonic::{Code, Status};

use crate::policy::dismissal::Dismissed;
use crate::policy::refutation::Examination;

/// What one step adds to the [`State`].
pub(crate) enum Output {
    /// The step's coverage says all that there is to say.
    Nothing,
    Catalog {
        /// Absent if no model is used.
        skills: Option<Skills>,
        /// Absent if the built-in rules are used alone.
        custom_rules: Option<LoadRulesRequest>,
        replaced_rules: Vec<String>,
    },
    Checkout(Checkout),
    Bootstrap(Bootstrap),
    /// Some of the project's notes. The other parts are empty.
    Notes(ProjectNotes),
    Memory {
        notes: ProjectNotes,
        dismissals: Vec<Dismissal>,
        policy_files: Vec<PolicyFile>,
    },
    Scanned {
        findings: Vec<proto::Finding>,
        not_obeyed: Vec<String>,
        pins: Vec<Vec<u8>>,
        packages: Vec<Component>,
    },
    Trend {
        trend: Trend,
        series: Vec<proto::Snapshot>,
        /// The branch's name, which cannot always be masked before the checks have run.
        masked_branch: String,
    },
    Scouted(Vec<AreaNote>),
    Reviewed(ReviewResponse),
    Merged {
        delivery: proto::Delivery,
        not_obeyed: Vec<String>,
    },
    Examined(Vec<proto::Examination>),
}

impl From<Output> for Outputs {
    fn from(output: Output) -> Self {
        let empty = Self::default();
        match output {
            Output::Nothing => empty,
            Output::Catalog { skills, custom_rules, replaced_rules } => {
                Self { skills, rules: custom_rules, replaced_rules, ..empty }
            }
            Output::Checkout(checkout) => {
                Self { not_obeyed: checkout.not_obeyed.clone(), checkout: Some(checkout), ..empty }
            }
            Output::Bootstrap(bootstrap) => Self { bootstrap: Some(bootstrap), ..empty },
            Output::Notes(notes) => Self { notes: Some(notes), ..empty },
            Output::Memory { notes, dismissals, policy_files } => {
                Self { notes: Some(notes), dismissals, policies: policy_files, ..empty }
            }
            Output::Scanned { findings, not_obeyed, pins, packages } => {
                Self { scanned: findings, not_obeyed, pins, packages, ..empty }
            }
            Output::Trend { trend, series, masked_branch } => {
                let checkout = Checkout { branch: masked_branch, ..Checkout::default() };
                Self { trend: Some(trend), series, checkout: Some(checkout), ..empty }
            }
            Output::Scouted(areas) => Self { areas, ..empty },
            Output::Reviewed(review) => Self { review: Some(review), ..empty },
            Output::Merged { delivery, not_obeyed } => {
                Self { delivery: Some(delivery), not_obeyed, ..empty }
            }
            Output::Examined(examinations) => Self { examinations, ..empty },
        }
    }
}

/// How the model's review ended.
#[derive(Default)]
pub(crate) enum Review {
    /// No model is used, or the step has not ended with an answer from the master agent.
    #[default]
    NotMade,
    /// The model gave no list of findings. What it decided and read on the way is still reported.
    Unanswered(Box<ReviewResponse>),
    Answered(Box<ReviewResponse>),
}

impl Review {
    /// What the master agent sent, whether or not the model answered.
    pub(crate) fn response(&self) -> Option<&ReviewResponse> {
        match self {
            Self::NotMade => None,
            Self::Unanswered(response) | Self::Answered(response) => Some(response),
        }
    }
}

/// What goes forward from the merge, before the refuter's verdicts.
pub(crate) struct Delivery {
    pub(crate) findings: Vec<Finding>,
    pub(crate) dismissed: Vec<Dismissed>,
    /// Absent in a journal of a release that had no policy.
    pub(crate) policy: Option<PolicyEffects>,
}

impl From<Delivery> for proto::Delivery {
    fn from(Delivery { findings, dismissed, policy }: Delivery) -> Self {
        Self { findings: to_wire(findings), dismissed: to_wire(dismissed), policy }
    }
}

impl TryFrom<proto::Delivery> for Delivery {
    type Error = Malformed;

    fn try_from(delivery: proto::Delivery) -> Result<Self, Malformed> {
        Ok(Self {
            findings: from_wire(delivery.findings)?,
            dismissed: from_wire(delivery.dismissed)?,
            policy: delivery.policy,
        })
    }
}

/// The sum of a scan's settled steps. The closing steps run after any failure, so each part has a
/// value that is true of a scan which never got that far.
#[derive(Default)]
pub(crate) struct State {
    skills: Option<Skills>,
    pub(crate) custom_rules: Option<LoadRulesRequest>,
    /// Phrases that say which built-in rules the custom ones replace.
    pub(crate) replaced_rules: Vec<String>,

    checkout: Option<Checkout>,
    /// What `agent-smith init` would have to add.
    pub(crate) missing_project_files: Vec<String>,
    pub(crate) notes: ProjectNotes,
    pub(crate) dismissals: Vec<Dismissal>,
    /// The policy in force, as it is stored and as it is applied.
    pub(crate) policy_files: Vec<PolicyFile>,
    pub(crate) policies: Policies,
    /// What the branch adds to excuse itself.
    pub(crate) not_obeyed: BTreeSet<String>,

    /// The scanners' findings, before those of the tree and of history are joined.
    pub(crate) scanned: Vec<Finding>,
    /// The audited package versions, in a form that only the scanner reads.
    pub(crate) pins: Vec<Vec<u8>>,
    /// Every package, if a bill of materials or the record needs them.
    pub(crate) packages: Vec<Component>,
    pub(crate) trend: Option<Trend>,
    /// Earlier snapshots, oldest first.
    pub(crate) series: Vec<proto::Snapshot>,

    pub(crate) areas: Vec<AreaNote>,
    pub(crate) review: Review,
    /// Absent until the findings are merged.
    pub(crate) delivery: Option<Delivery>,
    pub(crate) examinations: HashMap<Fingerprint, Examination>,
    /// Model use that release 0.1.0 kept in the journal. The table `spending` has it now.
    pub(crate) journalled_usage: Vec<proto::Usage>,
}

impl State {
    /// Adds what one step stored.
    pub(crate) fn absorb(&mut self, outputs: Outputs) -> Result<(), Status> {
        // Every field is named, so that a new one cannot be stored and never read.
        let Outputs {
            skills,
            rules,
            replaced_rules,
            checkout,
            bootstrap,
            notes,
            dismissals,
            policies,
            not_obeyed,
            scanned,
            pins,
            packages,
            trend,
            series,
            areas,
            review,
            delivery,
            examinations,
            usage,
        } = outputs;

        self.skills = skills.or(self.skills.take());
        self.custom_rules = rules.or(self.custom_rules.take());
        self.replaced_rules.extend(replaced_rules);

        match (&mut self.checkout, checkout) {
            (_, None) => {}
            (None, first) => self.checkout = first,
            // See `Output::Trend`.
            (Some(known), Some(masked)) => known.branch = masked.branch,
        }
        if let Some(bootstrap) = bootstrap {
            self.missing_project_files = bootstrap.missing;
        }
        if let Some(ProjectNotes { context, principles, memory_index }) = notes {
            self.notes.context += &context;
            self.notes.principles += &principles;
            self.notes.memory_index += &memory_index;
        }
        self.dismissals.extend(dismissals);
        if !policies.is_empty() {
            self.policies = Policies::read(&policies).or_status(Code::Internal)?;
            self.policy_files = policies;
        }
        self.not_obeyed.extend(not_obeyed);

        self.scanned.extend(from_wire::<_, Finding>(scanned)?);
        self.pins.extend(pins);
        self.packages.extend(packages);
        self.trend = trend.or(self.trend.take());
        self.series.extend(series);

        self.areas.extend(areas);
        match review {
            Some(review) if review.answered => self.review = Review::Answered(review.into()),
            Some(review) => self.review = Review::Unanswered(review.into()),
            None => {}
        }
        if let Some(delivery) = delivery {
            self.delivery = Some(delivery.try_into()?);
        }
        self.examinations.extend(examinations_by_finding(examinations)?);
        self.journalled_usage.extend(usage);
        Ok(())
    }

    /// The agents' skills. It is an error to ask in a scan that uses no model.
    pub(crate) fn skills(&self) -> Result<&Skills, Malformed> {
        self.skills.as_ref().ok_or(Malformed("skills"))
    }

    /// The scanned source. It is an error to ask before that is checked out.
    pub(crate) fn checkout(&self) -> Result<&Checkout, Malformed> {
        self.checkout.as_ref().ok_or(Malformed("checkout"))
    }

    /// The findings that are not delivered.
    pub(crate) fn dismissed(&self) -> &[Dismissed] {
        self.delivery.as_ref().map_or(&[], |delivery| &delivery.dismissed)
    }

    /// What policy did to the findings, once they are merged.
    pub(crate) fn policy_effects(&self) -> Option<PolicyEffects> {
        self.delivery.as_ref()?.policy.clone()
    }
}

/// The refuter's examinations, by the fingerprint of their finding.
pub(crate) fn examinations_by_finding(
    examinations: Vec<proto::Examination>,
) -> Result<HashMap<Fingerprint, Examination>, Malformed> {
    let mut by_finding = HashMap::new();
    for proto::Examination { fingerprint, verdict, unresolved } in examinations {
        let fingerprint = fingerprint.parse().map_err(|_| Malformed("fingerprint"))?;
        let verdict = proto::Verdict::optional(verdict)?;
        by_finding.insert(fingerprint, Examination { verdict, unresolved });
    }
    Ok(by_finding)
}

impl From<Dismissed> for proto::DismissedFinding {
    fn from(Dismissed { finding, by, reason }: Dismissed) -> Self {
        Self { finding: Some(finding.into()), by: by.into(), reason }
    }
}

impl TryFrom<proto::DismissedFinding> for Dismissed {
    type Error = Malformed;

    fn try_from(dismissed: proto::DismissedFinding) -> Result<Self, Malformed> {
        let by = dismissed.by();
        let finding = dismissed.finding.ok_or(Malformed("dismissed finding"))?.try_into()?;
        Ok(Self { finding, by, reason: dismissed.reason })
    }
}
