//! The fast paths against a search that runs every rule on every line.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use smith_finding::RepoPath;

use super::{Hit, Search, hits_on_line};
use crate::document::Document;
use crate::lines::lines_from;
use crate::rules::{Selection, example_path};
use crate::{PatternFile, RuleSet, fill_templates};

static RULES: LazyLock<RuleSet> = LazyLock::new(RuleSet::builtin);

/// Every example of every built-in rule, with the file that it is meant for.
static EXAMPLES: LazyLock<Vec<(RepoPath, String)>> = LazyLock::new(|| {
    let of_rule = |rule: &'static crate::Rule| {
        let texts = rule.examples.matching.iter().chain(&rule.examples.no_match);
        texts.map(|text| (example_path(rule).unwrap(), fill_templates(text)))
    };
    RULES.rules().flat_map(of_rule).collect()
});

/// Leaves out what was found inside base64, which is this same search on another text.
fn summary(hits: &[Hit<'_>]) -> BTreeSet<String> {
    let describe = |hit: &Hit<'_>| format!("{} {:?} {:?}", hit.rule.id, hit.span, hit.rating);
    hits.iter().filter(|hit| !hit.is_encoded).map(describe).collect()
}

fn naive(rules: &RuleSet, document: &Document<'_>) -> BTreeSet<String> {
    let mut hits = Vec::new();
    for rule in rules.all.iter().filter(|rule| rule.applies_to(document)) {
        for line in lines_from(document.text, 0).filter(|line| line.start < document.text.len()) {
            hits_on_line(rule, document, &line, &mut hits).unwrap();
        }
    }
    summary(&hits)
}

fn fast(rules: &RuleSet, document: &Document<'_>) -> BTreeSet<String> {
    summary(&Search::new(rules).run(document, Selection::All).hits)
}

/// A file of examples, run together, recased and cut short.
fn file() -> impl Strategy<Value = (RepoPath, String)> {
    let separator = prop::sample::select(&["\n", "\n", "\r\n", "\n\n", " ", "", "é"][..]);
    let piece = (any::<Index>(), 0..8, any::<Index>(), separator);
    prop::collection::vec(piece, 1..8).prop_map(|pieces| {
        let mut text = String::new();
        for (example, change, cut, separator) in &pieces {
            let (_, example) = example.get(&EXAMPLES);
            text += &match change {
                0 => example.to_uppercase(),
                1 => example.to_lowercase(),
                2 => example[..example.floor_char_boundary(cut.index(example.len()))].to_owned(),
                _ => example.clone(),
            };
            text += separator;
        }
        (pieces[0].0.get(&EXAMPLES).0.clone(), text)
    })
}

fn regex() -> impl Strategy<Value = String> {
    let atom =
        prop::sample::select(&["a", "b", "ab", "abA", "Bab", "[ab]", "(?i:ab)", ".", r"\b"][..]);
    atom.prop_map(str::to_owned).prop_recursive(3, 12, 4, |inner| {
        let repeat = prop::sample::select(&["?", "*", "+", "{2}", "{1,3}", "{7}"][..]);
        let look = prop::sample::select(&["(?=abb)", "(?!ab)", "(?<=bab)", "(?<!a)"][..]);
        prop_oneof![
            3 => prop::collection::vec(inner.clone(), 2..5).prop_map(|parts| parts.concat()),
            2 => (inner.clone(), inner.clone()).prop_map(|(one, other)| format!("(?:{one}|{other})")),
            2 => (inner.clone(), repeat).prop_map(|(part, repeat)| format!("(?:a{part}){repeat}")),
            1 => (inner, look).prop_map(|(part, look)| format!("{part}{look}")),
        ]
    })
}

fn identities(matches: crate::Matches) -> BTreeSet<smith_finding::Identity> {
    matches.findings.iter().map(|finding| finding.fingerprint.identity).collect()
}

#[test]
fn every_example_is_found_as_a_naive_search_finds_it() {
    for (path, text) in EXAMPLES.iter() {
        let document = Document::new(path, text);
        assert_eq!(fast(&RULES, &document), naive(&RULES, &document), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 128,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_prefilter_loses_no_hit_of_a_builtin_rule((path, text) in file()) {
        let document = Document::new(&path, &text);
        prop_assert_eq!(fast(&RULES, &document), naive(&RULES, &document));
    }

    #[test]
    fn the_prefilter_loses_no_hit_of_any_regex(regex in regex(), text in "([aabbAB ]{0,16}\n){20}") {
        let file = format!("patterns: [{{id: rule, regex: '{regex}'}}]");
        let mut rules = RuleSet::with_custom(&[PatternFile { name: "a.yaml".into(), text: file }]).unwrap();
        rules.all.retain(|rule| !rule.is_replaced);
        let path = RepoPath::new("a").unwrap();
        let document = Document::new(&path, &text);
        prop_assert_eq!(fast(&rules, &document), naive(&rules, &document));
    }

    #[test]
    fn searching_near_an_edit_finds_every_secret_that_it_brought(
        (path, new) in file(),
        (start, end) in any::<(Index, Index)>(),
        removed in "(x|\n|\"|# ){0,2}",
    ) {
        let start = new.floor_char_boundary(start.index(new.len() + 1));
        let end = new.floor_char_boundary(start + end.index(40));
        let old = [&new[..start], &removed, &new[end..]].concat();
        let changed: &[Range<usize>] = &[Range { start, end }];
        let mut matcher = RULES.matcher();
        let all = identities(matcher.secrets_in(&path, &new));
        let brought = &all - &identities(matcher.secrets_in(&path, &old));
        let near = identities(matcher.secrets_near(&path, &new, changed));
        prop_assert!(brought.is_subset(&near) && near.is_subset(&all));
    }

    #[test]
    fn masking_keeps_the_lines_and_leaves_no_secret((path, text) in file()) {
        let mut matcher = RULES.matcher();
        let masked = matcher.mask(&path, &text);
        prop_assert_eq!(masked.lines().count(), text.lines().count());
        let hits = Search::new(&RULES).run(&Document::new(&path, &text), Selection::Secrets).hits;
        for value in hits.iter().map(|hit| &text[hit.hidden.clone()]) {
            let is_unique = value.len() >= 12 && text.matches(value).count() == 1;
            prop_assert!(!(is_unique && masked.contains(value)), "{value} in {masked}");
        }
    }

    #[test]
    fn no_text_makes_a_scan_panic(
        (path, text) in file(),
        insertions in prop::collection::vec((any::<Index>(), "[é€😀\r\n\\\\\"'{}$:=\u{a0}]"), 0..12),
    ) {
        let mut text = text;
        for (position, insertion) in insertions {
            text.insert_str(text.floor_char_boundary(position.index(text.len() + 1)), &insertion);
        }
        let wanted = crate::matcher::Checks { secrets: true, patterns: true };
        let findings = RULES.matcher().find(&Document::new(&path, &text), wanted).findings;
        prop_assert!(findings.iter().all(|finding| finding.excerpt.is_some()));
    }
}
