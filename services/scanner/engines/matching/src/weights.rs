//! Which secrets a part of a text holds, without the cost of making their findings.
//!
//! A finding's excerpt needs a search of the whole text. History sees most secrets many times, so
//! it weighs each sighting and makes a finding only of the one that matters.

use std::collections::HashMap;
use std::ops::Range;

use memchr::memmem;
use smith_finding::{Gap, IGNORE_MARKER, RepoPath, Severity};

use crate::document::Document;
use crate::foreign::may_excuse_a_secret;
use crate::matcher::{Matcher, Matches};
use crate::rules::Selection;
use crate::secret::{self, rescan};
use crate::secret_value::SecretValue;

/// Beyond this many values, one search of the whole text is cheaper than one for each.
const MAX_VALUES_SOUGHT: usize = 32;

/// How much a sighting matters: see [`Finding::weight`](smith_finding::Finding::weight).
pub type Weight = (bool, Severity);

/// Some secrets of one text, each with the weight of its copy that matters most.
#[derive(Debug, Default)]
pub struct Weights {
    /// The weight of each value.
    pub by_value: HashMap<SecretValue, Weight>,
    /// What was not searched.
    pub gaps: Vec<Gap>,
}

impl Weights {
    fn add(&mut self, value: SecretValue, weight: Weight) {
        let known = self.by_value.entry(value).or_insert(weight);
        *known = weight.max(*known);
    }
}

impl From<Matches> for Weights {
    fn from(matches: Matches) -> Self {
        let mut weights = Self { gaps: matches.gaps, ..Self::default() };
        for secret in matches.secrets {
            weights.add(secret.value, secret.finding.weight());
        }
        weights
    }
}

impl Matcher<'_> {
    /// The weights of what [`Self::secrets_near`] finds.
    pub fn weigh_near(&mut self, path: &RepoPath, text: &str, changed: &[Range<usize>]) -> Weights {
        let document = self.document(path, text);
        let near = self.search.run_on(
            &document,
            Selection::Secrets,
            &rescan::lines_to_search(text, changed),
        );
        let mut hits = near.hits;
        // A rule for unsafe code may match the same literal, in order to mask it.
        hits.retain(|hit| hit.rating.is_some() && hit.value.is_some());
        // Only a finding knows whether a comment applies to it.
        if !hits.is_empty() && has_ignore_comment(&document) {
            return self.secrets_near(path, text, changed).into();
        }
        let mut weights = Weights { gaps: near.gaps, ..Weights::default() };
        for hit in secret::distinct(hits) {
            if let (Some(value), Some(rating)) = (hit.value, hit.rating) {
                weights.add(value, (true, rating.severity));
            }
        }
        weights
    }

    /// The weights of all the secrets in `text`.
    pub fn weigh(&mut self, path: &RepoPath, text: &str) -> Weights {
        self.weigh_near(path, text, std::slice::from_ref(&(0..text.len())))
    }

    /// The weights that `text` gives to the secrets of `other`, where it spells them the same.
    pub fn weigh_again(&mut self, path: &RepoPath, text: &str, other: &Weights) -> Weights {
        if other.by_value.len() > MAX_VALUES_SOUGHT {
            return self.weigh(path, text);
        }
        let mut places = Vec::new();
        for probe in other.by_value.keys().flat_map(SecretValue::probes) {
            places.extend(memmem::find_iter(text.as_bytes(), probe).map(|start| start..start));
        }
        places.sort_unstable_by_key(|place| place.start);
        self.weigh_near(path, text, &places)
    }
}

fn has_ignore_comment(document: &Document<'_>) -> bool {
    memmem::find(document.text.as_bytes(), IGNORE_MARKER.as_bytes()).is_some()
        || may_excuse_a_secret(document)
}
