//! Reads off a regex the literals that a line must hold to match. The build script shares this
//! module.
//!
//! In a literal, a capital letter stands for itself and a small one for either case.

use std::collections::BTreeSet;

use fancy_regex::{Expr, LookAround};
use regex_syntax::hir::{Class, Hir, HirKind, Repetition};
use serde::{Deserialize, Serialize};

use super::requirements::Requirements;

/// The shortest literal that the prefilter takes.
const MIN_LENGTH: usize = 3;
const MAX_ALTERNATIVES: usize = 300;
const MAX_CLASS_SIZE: usize = 24;
/// How many neighbouring pieces of a regex are joined into one literal.
const MAX_PIECES: usize = 16;
/// A class this small, as in `gh[pousr]_`, is still part of a vendor's prefix.
const MAX_PREFIX_CLASS_SIZE: usize = 8;

/// What a regex's syntax tells about its matches.
#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct RegexAnalysis {
    /// A matching line holds one of these. If there are none, any line may match.
    pub(crate) literals: Vec<String>,
    pub(crate) requirements: Requirements,
    /// How many bytes of fixed text the secret starts with.
    pub(crate) prefix: usize,
    /// Whether there is a group named `secret`.
    pub(crate) marks_secret: bool,
}

pub(crate) fn analyze_regex(regex: &str) -> Result<RegexAnalysis, fancy_regex::Error> {
    let (hir, marks_secret, prefix) = if let Ok(hir) = regex_syntax::parse(regex) {
        let secret = secret_group(&hir);
        let (marks_secret, (prefix, _)) = (secret.is_some(), fixed_start(secret.unwrap_or(&hir)));
        (hir, marks_secret, prefix)
    } else {
        let tree = Expr::parse_tree(regex)?;
        let hir = regex_syntax::parse(&relaxed(&tree.expr)).unwrap_or_else(|_| Hir::empty());
        (hir, tree.named_groups.contains_key("secret"), 0)
    };
    let literals = analyze(&hir).within.into_iter().flatten().collect();
    Ok(RegexAnalysis { literals, requirements: Requirements::of(&hir), prefix, marks_secret })
}

/// A plain regex that matches every line that `expression` does.
fn relaxed(expression: &Expr) -> String {
    let joined = |parts: &[Expr], separator| {
        format!("(?:{})", parts.iter().map(relaxed).collect::<Vec<_>>().join(separator))
    };
    match expression {
        Expr::Concat(parts) => joined(parts, ""),
        Expr::Alt(parts) => joined(parts, "|"),
        Expr::Group(inner) => relaxed(inner),
        Expr::AtomicGroup(inner) => relaxed(inner),
        Expr::Repeat { child, lo: 0, .. } => format!("(?:{})*", relaxed(child)),
        Expr::Repeat { child, .. } => format!("(?:{})+", relaxed(child)),
        Expr::LookAround(inner, LookAround::LookAhead | LookAround::LookBehind) => {
            format!(".*{}.*", relaxed(inner))
        }
        Expr::Literal { .. } | Expr::Delegate { .. } => {
            let mut text = String::new();
            expression.to_str(&mut text, 2);
            text
        }
        _ => ".*".to_owned(),
    }
}

fn secret_group(hir: &Hir) -> Option<&Hir> {
    match hir.kind() {
        HirKind::Capture(group) if group.name.as_deref() == Some("secret") => Some(&group.sub),
        other => other.subs().iter().find_map(secret_group),
    }
}

/// The least length of fixed text that a match starts with, and whether that is all of it.
fn fixed_start(hir: &Hir) -> (usize, bool) {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => (0, true),
        HirKind::Literal(literal) => (literal.0.len(), true),
        HirKind::Class(class) => match members(class) {
            Some(members) if members.len() <= MAX_PREFIX_CLASS_SIZE => (1, true),
            _ => (0, false),
        },
        HirKind::Capture(group) => fixed_start(&group.sub),
        HirKind::Repetition(_) => (0, false),
        HirKind::Concat(parts) => {
            let mut length = 0;
            for (part_length, is_all_fixed) in parts.iter().map(fixed_start) {
                length += part_length;
                if !is_all_fixed {
                    return (length, false);
                }
            }
            (length, true)
        }
        HirKind::Alternation(parts) => (parts.iter().map(fixed_start))
            .reduce(|left, right| (left.0.min(right.0), left.1 && right.1))
            .unwrap_or_default(),
    }
}

type Literals = BTreeSet<String>;

/// What holds for every match of a piece of a regex. The empty literal says nothing.
#[derive(Clone)]
struct Facts {
    /// Whether `starts`, and so `ends`, are whole matches.
    whole: bool,
    starts: Literals,
    ends: Literals,
    /// The cheapest known set of which a match holds one.
    within: Option<Literals>,
}

impl Facts {
    fn exactly(literals: Literals) -> Self {
        let within = cheaper(None, Some(literals.clone()));
        Self { whole: true, starts: literals.clone(), ends: literals, within }
    }

    fn empty() -> Self {
        Self::exactly([String::new()].into())
    }

    fn unknown() -> Self {
        Self { whole: false, ..Self::empty() }
    }
}

fn analyze(hir: &Hir) -> Facts {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => Facts::empty(),
        HirKind::Literal(literal) => String::from_utf8(literal.0.to_vec())
            .map_or_else(|_| Facts::unknown(), |text| Facts::exactly([text].into())),
        HirKind::Class(class) => members(class).map_or_else(Facts::unknown, Facts::exactly),
        HirKind::Capture(group) => analyze(&group.sub),
        HirKind::Repetition(repetition) => repeated(repetition),
        HirKind::Concat(parts) => in_sequence(&parts.iter().map(analyze).collect::<Vec<_>>()),
        HirKind::Alternation(parts) => {
            parts.iter().map(analyze).reduce(either).unwrap_or_else(Facts::unknown)
        }
    }
}

/// The characters of a class, unless it has too many to be part of a literal.
fn members(class: &Class) -> Option<Literals> {
    let Class::Unicode(class) = class else { return None };
    let all = class.iter().flat_map(|range| range.start()..=range.end());
    // Ignoring case brings in the long s and the Kelvin sign, in which nobody writes code.
    let written = all.filter(|character| !matches!(character, '\u{17f}' | '\u{212a}'));
    let characters: Vec<char> = written.take(MAX_CLASS_SIZE + 1).collect();
    if !(1..=MAX_CLASS_SIZE).contains(&characters.len()) {
        return None;
    }
    // A small letter already stands for its capital.
    let needed = characters.iter().filter(|character| {
        !(character.is_ascii_uppercase() && characters.contains(&character.to_ascii_lowercase()))
    });
    Some(needed.map(char::to_string).collect())
}

fn repeated(repetition: &Repetition) -> Facts {
    let once = analyze(&repetition.sub);
    match (repetition.min, repetition.max) {
        (0, Some(1)) => either(once, Facts::empty()),
        (0, _) => Facts::unknown(),
        (min, max) => {
            let copies = min.min(5);
            let facts = in_sequence(&vec![once; copies as usize]);
            Facts { whole: facts.whole && max == Some(copies), ..facts }
        }
    }
}

fn either(left: Facts, right: Facts) -> Facts {
    Facts {
        whole: left.whole && right.whole,
        starts: &left.starts | &right.starts,
        ends: &left.ends | &right.ends,
        within: left.within.zip(right.within).map(|(left, right)| &left | &right),
    }
}

fn in_sequence(parts: &[Facts]) -> Facts {
    let mut within = None;
    for (index, part) in parts.iter().enumerate() {
        within = cheaper(within, part.within.clone());
        let mut run = part.ends.clone();
        for next in parts[index + 1..].iter().take(MAX_PIECES) {
            let Some(longer) = product(&run, &next.starts) else { break };
            run = longer;
            within = cheaper(within, Some(run.clone()));
            if !next.whole {
                break;
            }
        }
    }
    let (starts, whole) = edge(parts.iter(), |run, part| product(run, &part.starts));
    let (ends, _) = edge(parts.iter().rev(), |run, part| product(&part.ends, run));
    Facts { whole, starts, ends, within }
}

/// Joins `parts` from one end for as long as they are whole, and says whether all of them were.
fn edge<'a>(
    parts: impl Iterator<Item = &'a Facts>,
    join: impl Fn(&Literals, &Facts) -> Option<Literals>,
) -> (Literals, bool) {
    let mut run = Facts::empty().starts;
    for part in parts {
        match join(&run, part) {
            Some(longer) if part.whole => run = longer,
            longer => return (longer.unwrap_or(run), false),
        }
    }
    (run, true)
}

/// Each of `heads` followed by each of `tails`, unless that makes too many.
fn product(heads: &Literals, tails: &Literals) -> Option<Literals> {
    if heads.len() * tails.len() > MAX_ALTERNATIVES {
        return None;
    }
    Some(heads.iter().flat_map(|head| tails.iter().map(move |tail| head.clone() + tail)).collect())
}

fn cheaper(best: Option<Literals>, other: Option<Literals>) -> Option<Literals> {
    let usable = other.filter(|other| other.iter().all(|literal| literal.len() >= MIN_LENGTH));
    best.into_iter().chain(usable).min_by(|left, right| cost(left).total_cmp(&cost(right)))
}

/// An estimate of hits per byte of source, plus a charge for each literal's room in the prefilter.
fn cost(literals: &Literals) -> f64 {
    literals.iter().map(|literal| hits_per_byte(literal) + 2e-6).sum()
}

fn hits_per_byte(literal: &str) -> f64 {
    match literal {
        "name" | "type" | "value" | "return" | "const" | "string" | "self" => 1e-2,
        // These are long, but far more common than the vendors' names that stand beside them.
        "secret" | "private" | "token" | "connect" | "account" => 1e-4,
        _ => literal.bytes().map(byte_frequency).product(),
    }
}

fn byte_frequency(byte: u8) -> f64 {
    match byte {
        b' ' | b'\t' => 0.3,
        // Letters come in words, so each makes the next likelier than it is alone.
        b'a'..=b'z' => 0.12,
        _ => 0.05,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn literals(regex: &str) -> Vec<String> {
        analyze_regex(regex).unwrap().literals
    }

    #[test]
    fn the_rarest_required_text_is_chosen() {
        assert_eq!(literals(r"\b(?:AKIA|ASIA)[A-Z2-7]{16}"), ["AKIA", "ASIA"]);
        assert_eq!(literals(r"(?i)(?:key|token).{0,9}Datadog"), ["datadog"]);
        assert_eq!(literals(r"gh[op]_\w+"), ["gho_", "ghp_"]);
    }

    #[test]
    fn text_that_a_match_can_do_without_is_not_required() {
        assert!(literals(r"(?:secret)?\d+").is_empty());
        assert!(literals(r"secret|\d+").is_empty());
        assert_eq!(literals(r"load\((?!.*SafeLoader)"), ["load("]);
    }

    #[test]
    fn the_prefix_is_the_fixed_start_of_the_secret() {
        assert_eq!(analyze_regex(r"key=(?<secret>gh[pousr]_\w{36})").unwrap().prefix, 4);
        assert_eq!(analyze_regex(r"acme (?<secret>[0-9a-f]{32})").unwrap().prefix, 0);
    }
}
