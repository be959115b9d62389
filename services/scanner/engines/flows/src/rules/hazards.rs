//! What makes a text dangerous, in terms that a check or an escape can be shown to rule out.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use serde::Deserialize;

use super::{Rule, RuleSet};

/// A set of ASCII characters and of features of a text. The features take the bits of control
/// characters that no rule cares about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Hazards(u128);

impl Hazards {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(u128::MAX);
    /// Tab, line feed, carriage return, and all that is printable.
    pub(crate) const CHARACTERS: Self = Self(u128::MAX << 32 | 1 << 9 | 1 << 10 | 1 << 13);
    /// It holds `..`.
    pub(crate) const PARENT: Self = Self(1 << 1);
    /// It starts with `/`.
    pub(crate) const ABSOLUTE: Self = Self(1 << 2);
    /// It starts with `-`.
    pub(crate) const OPTION: Self = Self(1 << 3);
    /// It does not start with `/`, so as an address it can name a scheme.
    pub(crate) const UNROOTED: Self = Self(1 << 4);
    /// It starts with `//`, so as an address it names a host.
    pub(crate) const AUTHORITY: Self = Self(1 << 5);
    /// As a path, its `..` have not been resolved.
    pub(crate) const UNRESOLVED: Self = Self(1 << 6);
    pub(crate) const OUTSIDE_SINGLE_QUOTES: Self = Self(1 << 7);
    pub(crate) const OUTSIDE_DOUBLE_QUOTES: Self = Self(1 << 8);
    /// It is `__proto__`.
    pub(crate) const PROTOTYPE: Self = Self(1 << 11);
    /// It has not been serialized as JSON.
    const UNSERIALIZED: Self = Self(1 << 12);
    pub(crate) const OUTSIDE_BACKTICKS: Self = Self(1 << 14);

    const NAMED: [(&'static str, Self); 13] = [
        ("parent", Self::PARENT),
        ("absolute", Self::ABSOLUTE),
        ("option", Self::OPTION),
        ("unrooted", Self::UNROOTED),
        ("authority", Self::AUTHORITY),
        ("unresolved", Self::UNRESOLVED),
        ("outside-single-quotes", Self::OUTSIDE_SINGLE_QUOTES),
        ("outside-double-quotes", Self::OUTSIDE_DOUBLE_QUOTES),
        ("outside-backticks", Self::OUTSIDE_BACKTICKS),
        ("prototype", Self::PROTOTYPE),
        ("unserialized", Self::UNSERIALIZED),
        ("space", Self(1 << b' ')),
        ("newline", Self(1 << b'\n')),
    ];

    pub(crate) fn of(character: char) -> Self {
        if character.is_ascii() {
            Self(1 << character as u32) & Self::CHARACTERS
        } else {
            Self::NONE
        }
    }

    /// The characters that pass `test`.
    pub(crate) fn of_all(test: impl Fn(char) -> bool) -> Self {
        let passing = ('\t'..='~').filter(|character| test(*character));
        passing.fold(Self::NONE, |all, character| all | Self::of(character))
    }

    pub(crate) fn covers(self, other: Self) -> bool {
        self & other == other
    }

    /// The names of the features in the set, each followed by a space.
    pub(crate) fn names(self) -> String {
        let named = Self::NAMED.iter().filter(|(_, hazard)| self.covers(*hazard));
        named.flat_map(|(name, _)| [name, " "]).collect()
    }

    /// Adds the features that a text cannot have without these characters.
    pub(crate) fn with_implied(mut self) -> Self {
        let implied = [
            ('.', Self::PARENT),
            ('/', Self::ABSOLUTE | Self::AUTHORITY),
            ('-', Self::OPTION),
            ('_', Self::PROTOTYPE),
        ];
        for (character, features) in implied {
            if self.covers(Self::of(character)) {
                self |= features;
            }
        }
        self
    }
}

/// Reads characters and the names of features, with spaces between them.
impl TryFrom<String> for Hazards {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut all = Self::NONE;
        for word in text.split_whitespace() {
            let named = Self::NAMED.iter().find(|(name, _)| *name == word);
            all |= match (named, word.parse::<char>()) {
                (Some((_, hazard)), _) => *hazard,
                (None, Ok(character)) if character.is_ascii() => Self::of(character),
                _ => return Err(format!("`{word}` is not an ASCII character or a hazard's name")),
            };
        }
        Ok(all)
    }
}

impl BitOr for Hazards {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Hazards {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Hazards {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Hazards {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// What has been shown of a piece of data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Proof {
    /// The rules for which it is harmless.
    pub rules: RuleSet,
    /// What it cannot hold, or holds only escaped.
    pub absent: Hazards,
}

impl Proof {
    /// The data is one of the program's own values.
    pub(crate) const TOTAL: Self = Self { rules: RuleSet::EVERY, absent: Hazards::ALL };

    pub(crate) fn of_rules(rules: RuleSet) -> Self {
        Self { rules, absent: Hazards::NONE }
    }

    pub(crate) fn without(absent: Hazards) -> Self {
        Self { rules: RuleSet::NONE, absent }
    }

    /// What is shown of a number, or of data in a strict format.
    pub(crate) fn of_validation(rules: &[Rule]) -> Self {
        Self { rules: RuleSet::cured_by_validation(rules), absent: Hazards::ALL }
    }

    /// Reads a comma-separated list of rule ids, `all`, and `no` followed by hazards.
    pub(super) fn named(list: &str, rules: &[Rule]) -> Result<Self, String> {
        let mut proof = Self::default();
        for item in list.split(',').map(str::trim) {
            proof = proof.and(match item.strip_prefix("no ") {
                Some(hazards) => Self::without(hazards.to_owned().try_into()?),
                None if item == "all" => Self::of_validation(rules),
                None => Self::of_rules(RuleSet::named(item, rules)?),
            });
        }
        Ok(proof)
    }

    /// What holds when both do.
    pub(crate) fn and(self, other: Self) -> Self {
        Self { rules: self.rules | other.rules, absent: self.absent | other.absent }
    }

    /// What holds when either does.
    pub(crate) fn or(self, other: Self) -> Self {
        Self { rules: self.rules & other.rules, absent: self.absent & other.absent }
    }

    /// Adds the rules that need something which is absent.
    pub(crate) fn concluded(mut self, rules: &[Rule]) -> Self {
        if self.absent == Hazards::NONE {
            return self;
        }
        self.absent = self.absent.with_implied();
        self.rules |= RuleSet::matching(rules, |rule| rule.is_harmless_without(self.absent));
        self
    }
}
