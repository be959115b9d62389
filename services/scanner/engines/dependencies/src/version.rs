//! Each ecosystem's order of versions.
//!
//! Python's comes from `pep440_rs`. Every other version becomes a list of [`Part`]s whose plain
//! lexicographic order is the ecosystem's own. That holds because zeros that do not count are
//! dropped, and a list ends in [`Part::End`], which sorts between pre-releases and later releases.

use crate::Ecosystem;

/// A version that can be compared with others of its ecosystem.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Version {
    /// Below every version: what OSV writes as `introduced: "0"`.
    Lowest,
    Python(pep440_rs::Version),
    Parts(Vec<Part>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    /// A qualifier that comes before the release, by rank and then by text.
    PreRelease(u8, String),
    End,
    /// A qualifier that comes after the release.
    PostRelease(u8, String),
    /// Maven's number after a hyphen, which is less than any number after a dot.
    Build(u128),
    Number(u128),
    /// A word in a SemVer pre-release.
    Word(String),
}

impl Part {
    /// A pre-release qualifier that its rank alone orders.
    fn pre_release(rank: u8) -> Self {
        Self::PreRelease(rank, String::new())
    }
}

impl Version {
    /// `None` if `text` is no version in `ecosystem`.
    pub(crate) fn parse(ecosystem: Ecosystem, text: &str) -> Option<Self> {
        let text = text.trim();
        let parts = match ecosystem {
            Ecosystem::PyPi => return text.parse().ok().map(Self::Python),
            Ecosystem::Npm | Ecosystem::Cargo | Ecosystem::Go => semantic(text),
            Ecosystem::Swift | Ecosystem::Hex | Ecosystem::Jsr => semantic(text),
            Ecosystem::Pub => dart(text),
            Ecosystem::Conan | Ecosystem::Conda => conan(text),
            Ecosystem::Actions => action_tag(text),
            Ecosystem::NuGet => semantic(&text.to_ascii_lowercase()),
            Ecosystem::Maven => maven(&text.to_ascii_lowercase()),
            Ecosystem::RubyGems => gem(text),
            Ecosystem::Packagist => composer(&text.to_ascii_lowercase()),
        };
        parts.map(Self::Parts)
    }

    /// The published version that a local build, such as Python's `2.1.0+cpu`, was made from.
    pub(crate) fn public(self) -> Self {
        match self {
            Self::Python(version) => Self::Python(version.without_local()),
            other => other,
        }
    }

    /// A range's bound. Old records hold bounds such as `2.0-stable` that follow no rule, and their
    /// leading numbers still place them.
    pub(crate) fn parse_bound(ecosystem: Ecosystem, text: &str) -> Option<Self> {
        // Only a tag floats: a bound of `4` is 4.0.0.
        let ecosystem = if ecosystem == Ecosystem::Actions { Ecosystem::Npm } else { ecosystem };
        Self::parse(ecosystem, text).or_else(|| {
            let numbers = text.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
            Self::parse(ecosystem, numbers.trim_end_matches('.'))
        })
    }
}

/// Runs of digits and runs of letters, each with the separator before it, if any.
fn tokens(mut text: &str) -> impl Iterator<Item = (Option<char>, &str)> {
    std::iter::from_fn(move || {
        let start = text.find(|c: char| c.is_ascii_alphanumeric())?;
        let (separators, rest) = text.split_at(start);
        let digits = rest.starts_with(|c: char| c.is_ascii_digit());
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() || c.is_ascii_digit() != digits);
        let (token, after) = rest.split_at(end.unwrap_or(rest.len()));
        text = after;
        Some((separators.chars().last(), token))
    })
}

/// Appends a part before which zeros do not count, as in `1.0.0-rc` and `1-rc`.
fn push_qualifier(parts: &mut Vec<Part>, part: Part) {
    while matches!(parts.last(), Some(Part::Number(0) | Part::Build(0))) {
        parts.pop();
    }
    parts.push(part);
}

fn without_decoration(text: &str) -> &str {
    let text = text.trim_start_matches(['v', '=']);
    text.split_once('+').map_or(text, |(version, _build)| version)
}

/// SemVer 2, with any count of numbers, as NuGet's four-part versions need.
fn semantic(text: &str) -> Option<Vec<Part>> {
    let text = without_decoration(text);
    let (numbers, prerelease) = text.split_once('-').unwrap_or((text, ""));
    let numbers = numbers.split('.').map(|number| number.parse().ok().map(Part::Number));
    let mut parts = numbers.collect::<Option<Vec<_>>>()?;
    push_prerelease(&mut parts, prerelease);
    Some(parts)
}

fn push_prerelease(parts: &mut Vec<Part>, prerelease: &str) {
    if prerelease.is_empty() {
        push_qualifier(parts, Part::End);
    } else {
        push_qualifier(parts, Part::pre_release(0));
        parts.extend(prerelease.split('.').map(identifier));
    }
}

fn identifier(text: &str) -> Part {
    text.parse().map_or_else(|_| Part::Word(text.to_owned()), Part::Number)
}

/// Dart's SemVer, in which a build such as `1.0.0+2` comes after its release.
fn dart(text: &str) -> Option<Vec<Part>> {
    let mut parts = semantic(text)?;
    if let Some((_, build)) = text.split_once('+') {
        parts.push(Part::PostRelease(0, String::new()));
        parts.extend(build.split('.').map(identifier));
    }
    Some(parts)
}

/// A tag such as `v4` moves with each release, so it stands for the last of its series.
fn action_tag(text: &str) -> Option<Vec<Part>> {
    let is_floating = text.split('.').count() < 3 && !text.contains(['-', '+']);
    if is_floating { semantic(&format!("{text}.{}", u128::MAX)) } else { semantic(text) }
}

/// Conan's order, in which `1.1.1u` follows `1.1.1` and a word such as `cci` follows any number.
fn conan(text: &str) -> Option<Vec<Part>> {
    let text = text.split_once('+').map_or(text, |(version, _build)| version);
    let (main, prerelease) = text.split_once('-').unwrap_or((text, ""));
    let mut parts = Vec::new();
    for (separator, token) in tokens(main) {
        let is_suffix = separator.is_none() && !parts.is_empty();
        parts.push(match identifier(token) {
            Part::Word(letters) if is_suffix => Part::PostRelease(0, letters),
            part => part,
        });
    }
    if parts.is_empty() {
        return None;
    }
    push_prerelease(&mut parts, prerelease);
    Some(parts)
}

/// `Gem::Version`: any word marks a pre-release, and a hyphen stands for the word `pre`.
fn gem(text: &str) -> Option<Vec<Part>> {
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let mut parts = Vec::new();
    for (_, token) in tokens(&text.replace('-', ".pre.")) {
        match token.parse() {
            Ok(number) => parts.push(Part::Number(number)),
            Err(_) => push_qualifier(&mut parts, Part::PreRelease(0, token.to_owned())),
        }
    }
    push_qualifier(&mut parts, Part::End);
    Some(parts)
}

/// Composer's stabilities. Branches such as `dev-main` and `2.x-dev` are not versions.
fn composer(text: &str) -> Option<Vec<Part>> {
    let text = without_decoration(text);
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let mut parts = Vec::new();
    for (_, token) in tokens(text) {
        match token {
            "dev" => push_qualifier(&mut parts, Part::pre_release(0)),
            "a" | "alpha" => push_qualifier(&mut parts, Part::pre_release(1)),
            "b" | "beta" => push_qualifier(&mut parts, Part::pre_release(2)),
            "rc" => push_qualifier(&mut parts, Part::pre_release(3)),
            "stable" => {}
            "p" | "pl" | "patch" => push_qualifier(&mut parts, Part::PostRelease(0, String::new())),
            number => parts.push(Part::Number(number.parse().ok()?)),
        }
    }
    push_qualifier(&mut parts, Part::End);
    Some(parts)
}

/// Maven's `ComparableVersion`, under which any text is a version.
fn maven(text: &str) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    let mut tokens = tokens(text).peekable();
    tokens.peek()?;
    while let Some((separator, token)) = tokens.next() {
        let numbered = matches!(tokens.peek(), Some((None, _)));
        let after_word = matches!(parts.last(), Some(Part::PreRelease(..) | Part::PostRelease(..)));

        match (token.parse(), token, numbered) {
            (Ok(number), ..) if separator == Some('-') && !after_word => {
                push_qualifier(&mut parts, Part::Build(number));
            }
            (Ok(number), ..) => parts.push(Part::Number(number)),
            (_, "alpha", _) | (_, "a", true) => push_qualifier(&mut parts, Part::pre_release(0)),
            (_, "beta", _) | (_, "b", true) => push_qualifier(&mut parts, Part::pre_release(1)),
            (_, "milestone", _) | (_, "m", true) => {
                push_qualifier(&mut parts, Part::pre_release(2))
            }
            (_, "rc" | "cr", _) => push_qualifier(&mut parts, Part::pre_release(3)),
            (_, "snapshot", _) => push_qualifier(&mut parts, Part::pre_release(4)),
            (_, "ga" | "final" | "release", _) => {}
            (_, "sp", _) => push_qualifier(&mut parts, Part::PostRelease(0, String::new())),
            (_, other, _) => push_qualifier(&mut parts, Part::PostRelease(1, other.to_owned())),
        }
    }
    push_qualifier(&mut parts, Part::End);
    Some(parts)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use strum::VariantArray;

    use super::*;

    /// Checks a chain such as `1-rc < 1 = 1.0`.
    fn assert_order(ecosystem: Ecosystem, chain: &str) {
        let words: Vec<_> = chain.split_whitespace().collect();
        for link in words.windows(3).step_by(2) {
            let [left, right] = [link[0], link[2]].map(|v| Version::parse(ecosystem, v).unwrap());
            let holds = if link[1] == "<" { left < right } else { left == right };
            assert!(holds, "{ecosystem}: {link:?}");
        }
    }

    #[test]
    fn each_ecosystem_keeps_its_own_order() {
        assert_order(
            Ecosystem::Npm,
            "0.9.0 < 1.0.0-0 < 1.0.0-a < 1.0.0-a.2 < 1.0.0-a.11 < 1.0.0-a.b < 1.0.0 = 1.0.0+7 \
             < 1.0.1-a < 1.9.0 < 1.10.0",
        );
        assert_order(
            Ecosystem::Go,
            "v0.0.0-20190101000000-abc < 0.0.0-20200101000000-abc < v0.1.0 < v2.0.0+incompatible",
        );
        assert_order(Ecosystem::NuGet, "1.0.0-RC = 1.0-rc < 1.0 = 1.0.0.0 < 1.0.0.1 < 1.01");
        assert_order(Ecosystem::PyPi, "1.0.dev1 < 1.0a1 < 1.0rc1 < 1 = 1.0.0 < 1.0.post1 < 1!0.1");
        assert_order(
            Ecosystem::Maven,
            "1-alpha-1 = 1.0-a1 < 1-beta < 1-M2 < 1-CR1 = 1-rc1 < 1-SNAPSHOT < 1 = 1.0.0.RELEASE \
             = 1.Final < 1-sp1 < 1-android < 1-jre < 1-1 < 1.0.1 < 1.1",
        );
        assert_order(Ecosystem::Pub, "1.0.0-a < 1.0.0-a+1 < 1.0.0 < 1.0.0+2 < 1.0.0+10 < 1.0.1");
        assert_order(Ecosystem::Conan, "1.1.1-rc < 1.1.1 < 1.1.1a < 1.1.1u < 1.2 = 1.2.0 < cci.1");
        assert_order(Ecosystem::Actions, "v3 < v4.0.0 < v4.1.9 < v4.1 < v4.2.0 < v4 < 5.0.0");
        assert_order(Ecosystem::RubyGems, "1.0.a < 1.0.b2 < 1.0.b10 < 1.0-1 < 1 = 1.0 < 1.0.0.1");
        assert_order(Ecosystem::Packagist, "1.0-dev < 1.0-a2 < 1.0-RC1 < v1.0.0 < 1.0-p1 < 1.0.1");
    }

    #[test]
    fn a_branch_is_not_a_version() {
        for branch in ["dev-main", "2.x-dev"] {
            assert_eq!(Version::parse(Ecosystem::Packagist, branch), None);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn plain_releases_order_by_their_numbers(left: [u8; 3], right: [u8; 3]) {
            for &ecosystem in Ecosystem::VARIANTS {
                let parse = |[a, b, c]: [u8; 3]| {
                    Version::parse(ecosystem, &format!("{}.{}.{}", a % 12, b % 3, c % 3)).unwrap()
                };
                let numbers = |[a, b, c]: [u8; 3]| (a % 12, b % 3, c % 3);
                prop_assert_eq!(parse(left).cmp(&parse(right)), numbers(left).cmp(&numbers(right)));
            }
        }

        #[test]
        fn whatever_parses_is_above_the_lowest_version(text in r"[0-9a-cé.+!_ -]{0,50}") {
            for &ecosystem in Ecosystem::VARIANTS {
                prop_assert_ne!(Version::parse_bound(ecosystem, &text), Some(Version::Lowest));
            }
        }
    }
}
