//! What one record says about one package, and which versions that covers.

use serde::{Deserialize, Serialize};
use smith_finding::Severity;

use super::Symbol;
use crate::Ecosystem;
use crate::version::Version;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Notice {
    pub(crate) id: String,
    pub(crate) aliases: Vec<String>,
    pub(crate) summary: String,
    /// Absent if nobody has rated it.
    pub(crate) severity: Option<Severity>,
    /// What the text of an unrated record calls it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) stated_severity: Option<Severity>,
    /// The functions at fault, if the record names any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) symbols: Vec<Symbol>,
    pub(crate) malware: bool,
    pub(crate) ranges: Vec<Range>,
    pub(crate) versions: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Range {
    #[serde(rename = "type")]
    kind: String,
    events: Vec<Event>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
struct Event {
    #[serde(skip_serializing_if = "Option::is_none")]
    introduced: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fixed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_affected: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<String>,
}

/// In the order in which events at one version take effect.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Fixed,
    Introduced,
    LastAffected,
}

impl Range {
    /// Everything below `version`.
    pub(crate) fn below(version: &str) -> Self {
        let (introduced, fixed) = (Some("0".to_owned()), Some(version.to_owned()));
        Self { kind: String::new(), events: vec![Event { introduced, fixed, ..Event::default() }] }
    }

    /// A `GIT` range orders commits instead.
    pub(crate) fn orders_versions(&self) -> bool {
        self.kind != "GIT"
    }

    /// Follows OSV's algorithm: the last event that `version` has passed decides.
    fn contains(&self, ecosystem: Ecosystem, version: &Version) -> bool {
        if self.is_past_every_limit(ecosystem, version) {
            return false;
        }
        let mut last_passed = None;
        for event in &self.events {
            for (text, change) in [
                (&event.fixed, Change::Fixed),
                (&event.introduced, Change::Introduced),
                (&event.last_affected, Change::LastAffected),
            ] {
                let Some(at) = text.as_ref().and_then(|text| bound(ecosystem, text)) else {
                    continue;
                };
                let is_passed = match change {
                    Change::LastAffected => *version > at,
                    Change::Fixed | Change::Introduced => *version >= at,
                };
                if is_passed {
                    last_passed = last_passed.max(Some((at, change)));
                }
            }
        }
        last_passed.is_some_and(|(_, change)| change == Change::Introduced)
    }

    /// False if it has no limit, or one that is no version, such as `*`.
    fn is_past_every_limit(&self, ecosystem: Ecosystem, version: &Version) -> bool {
        let mut limits = self.events.iter().filter_map(|event| event.limit.as_deref()).peekable();
        limits.peek().is_some()
            && limits.all(|text| bound(ecosystem, text).is_some_and(|limit| *version >= limit))
    }
}

impl Notice {
    /// Whether it covers `version`, given as a manifest or a record writes it.
    pub(crate) fn affects(&self, ecosystem: Ecosystem, text: &str) -> bool {
        let Some(version) = Version::parse(ecosystem, text).map(Version::public) else {
            return self.versions.iter().any(|listed| listed == text);
        };
        if self.ranges.iter().any(|range| range.contains(ecosystem, &version)) {
            return true;
        }
        // Lists run to hundreds of versions, and only one with the same digits is worth parsing.
        self.versions
            .iter()
            .filter(|listed| digits(listed).eq(digits(text)))
            .filter_map(|listed| Version::parse(ecosystem, listed))
            .any(|listed| listed.public() == version)
    }

    /// The versions at which one of its ranges ends.
    pub(crate) fn fixes(&self) -> impl Iterator<Item = &str> {
        self.ranges
            .iter()
            .flat_map(|range| &range.events)
            .filter_map(|event| event.fixed.as_deref())
    }
}

/// What every spelling of one version shares: its digits, less zeros and build metadata.
fn digits(version: &str) -> impl Iterator<Item = u8> {
    version.bytes().take_while(|&byte| byte != b'+').filter(|byte| matches!(byte, b'1'..=b'9'))
}

/// An event's version. OSV writes `0` for the start of all versions.
fn bound(ecosystem: Ecosystem, text: &str) -> Option<Version> {
    match text {
        "0" => Some(Version::Lowest),
        _ => Version::parse_bound(ecosystem, text),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;

    fn affected(events: Value) -> Vec<u32> {
        let range = serde_json::from_value(json!({"type": "SEMVER", "events": events})).unwrap();
        let notice = Notice { ranges: vec![range], ..Notice::default() };
        (0..8).filter(|major| notice.affects(Ecosystem::Npm, &format!("{major}.0.0"))).collect()
    }

    #[test]
    fn a_fix_is_outside_its_range_and_the_last_affected_version_is_inside() {
        assert_eq!(affected(json!([{"introduced": "0"}, {"fixed": "2.0.0"}])), [0, 1]);
        assert_eq!(affected(json!([{"introduced": "2.0.0"}, {"last_affected": "2.0.0"}])), [2]);
        assert_eq!(affected(json!([{"introduced": "5.0.0"}, {"limit": "7.0.0"}])), [5, 6]);
        assert_eq!(affected(json!([{"introduced": "6.0.0"}, {"limit": "*"}])), [6, 7]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_order_of_events_does_not_matter(
            events in Just(vec![
                json!({"introduced": "1.0.0"}), json!({"fixed": "3.0.0"}),
                json!({"introduced": "5.0.0"}), json!({"fixed": "6.0.0"}),
            ]).prop_shuffle()
        ) {
            prop_assert_eq!(affected(events.into()), [1, 2, 5]);
        }
    }
}
