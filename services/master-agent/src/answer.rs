//! Reading findings out of what a model wrote.

use serde_json::Value;
use smith_agent::{Arguments, leading_json, without_thinking};
use smith_finding::{
    Category, Confidence, Cwe, EvidenceMode, Finding, Fix, Identity, Location, Novelty, Origin,
    Region, RepoPath, RuleId, Severity, truncated,
};
use smith_model::{Reply, Stop};

use crate::remark::{self, Remark};

/// Broken entries that are stepped over before the rest of a reply is given up.
const MAX_UNREADABLE: usize = 100;

/// A findings list, as far as it could be read.
#[derive(Debug, Default)]
pub(crate) struct List {
    pub(crate) findings: Vec<Finding>,
    pub(crate) remarks: Vec<Remark>,
    /// The array was never closed.
    pub(crate) is_cut_off: bool,
    /// Entries that were not findings.
    pub(crate) unreadable: usize,
}

impl List {
    fn is_empty(&self) -> bool {
        self.findings.is_empty() && self.remarks.is_empty()
    }

    pub(crate) fn is_whole(&self) -> bool {
        !self.is_cut_off && self.unreadable == 0
    }
}

/// The list in a closing reply, or what is wrong with the reply.
pub(crate) fn read(reply: &Reply) -> Result<List, String> {
    list_in(&reply.text).ok_or_else(|| {
        let fault = match reply.stop {
            Stop::CutOff => {
                "was cut off before its first finding: raise `scan_master_max_output_tokens`"
            }
            _ if reply.text.trim().is_empty() => "is empty",
            _ => "is not a findings list",
        };
        format!("the model's answer {fault}")
    })
}

/// The findings of every array in `text`, whatever prose or fences are around them.
pub(crate) fn list_in(text: &str) -> Option<List> {
    let mut list = List::default();
    let mut says_none = false;
    let mut rest = without_thinking(text);
    while let Some((before, inside)) = rest.split_once('[') {
        rest = inside.trim_start();
        if let Some(after) = rest.strip_prefix(']') {
            says_none |= stands_alone(before, after);
        } else if rest.starts_with('{') {
            let mut array = List::default();
            rest = entries(rest, &mut array);
            // An array with no finding in it is a sample in the prose, unless it is all there is.
            says_none &= !array.is_cut_off;
            if !array.is_empty() {
                list.remarks.append(&mut array.remarks);
                list.findings.append(&mut array.findings);
                list.unreadable += array.unreadable;
                list.is_cut_off = array.is_cut_off;
            }
        }
    }
    (says_none || !list.is_empty()).then_some(list)
}

/// Whether an empty array is an answer, and not code such as `string[]` or `x = []` in prose.
fn stands_alone(before: &str, after: &str) -> bool {
    let lead = before.rsplit('\n').next().unwrap_or_default().trim_end_matches(is_decoration);
    let trail = after.lines().next().unwrap_or_default().trim_start_matches(is_decoration);
    let opens = lead.is_empty() || lead.ends_with("```json") || before.ends_with(". ");
    let is_introduced = lead.ends_with(':') && !lead.ends_with("\":");
    (opens || is_introduced) && trail.is_empty()
}

fn is_decoration(character: char) -> bool {
    character.is_whitespace() || "`*.".contains(character)
}

/// Reads an array's entries into `list`, and returns the text after the array.
fn entries<'a>(mut rest: &'a str, list: &mut List) -> &'a str {
    while list.unreadable < MAX_UNREADABLE {
        rest = rest
            .trim_start_matches(|character: char| character.is_whitespace() || character == ',');
        if let Some(after) = rest.strip_prefix(']') {
            return after;
        }
        match leading_json(rest) {
            Ok((value, after)) => {
                if let Some(remark) = remark::read(&value, location(Arguments(&value))) {
                    list.remarks.push(remark);
                } else if let Some(finding) = finding(&value) {
                    list.findings.push(finding);
                } else {
                    list.unreadable += 1;
                }
                rest = after;
            }
            Err(error) if error.is_eof() => break,
            Err(_) => {
                list.unreadable += 1;
                let next = rest.match_indices('{').map(|(at, _)| at).find(|&at| at > 0);
                let Some(next) = next else { return "" };
                rest = &rest[next..];
            }
        }
    }
    list.is_cut_off = true;
    ""
}

/// `None` if `value` has neither a description nor a title. Anything else that it lacks has a default.
fn finding(value: &Value) -> Option<Finding> {
    let fields = Arguments(value);
    let description = text(fields, "description", 500).or_else(|| text(fields, "title", 500))?;
    let title = match text(fields, "title", 120) {
        Some(title) => title,
        None => truncated(description.lines().next()?, 80).into_owned(),
    };
    let stated_category = fields.text("category").trim().to_lowercase();
    let category =
        Category::OF_REVIEWS.into_iter().find(|known| *known == stated_category).unwrap_or("other");
    let severity = fields.text("severity").trim().parse().unwrap_or(Severity::Medium);
    let evidence_mode = fields.text("evidence_mode").trim().parse();
    let location = location(fields);

    let mut details = Vec::new();
    details.extend(text(fields, "details", 4000));
    details.extend(text(fields, "rationale", 500));
    // A path that cannot be a location is still delivered as written.
    if location.is_none()
        && let Some(file) = text(fields, "file", 300)
    {
        details.push(format!("Cited file: {file}"));
    }
    let mut covers = remark::facts(&value["covers"]);
    covers.extend(remark::facts(&value["confirms"]));
    let is_caused_by_change = value["caused_by_change"].as_bool();

    // The scanner gives it a lasting identity when it cites it.
    let identity = Identity(0);
    let rule = RuleId::of_review(category);
    Some(Finding {
        description,
        details: details.join("\n\n"),
        confidence: confidence(fields.decimal("confidence")),
        cwe: cwe(&value["cwe"]),
        suggestion: text(fields, "suggestion", 300).unwrap_or_default(),
        fix: location.as_ref().and_then(|location| Fix::proposed(location, fields.text("fix"))),
        location,
        covers,
        novelty: is_caused_by_change
            .map(|is_new| if is_new { Novelty::New } else { Novelty::Existing }),
        evidence_mode: evidence_mode.unwrap_or(EvidenceMode::Potential),
        ..Finding::new(identity, Origin::Master, rule, Category::new(category), severity, title)
    })
}

/// The field `name`, cut to `limit` characters; `None` if it is missing or blank.
fn text(fields: Arguments<'_>, name: &str, limit: usize) -> Option<String> {
    let text = fields.text(name).trim();
    (!text.is_empty()).then(|| truncated(text, limit).into_owned())
}

/// Models give the lines in a field of their own, as a range, or after the path, as in `a.py:3-9`.
fn location(fields: Arguments<'_>) -> Option<Location> {
    let file = truncated(fields.text("file").trim(), 1000).replace('\\', "/");
    let (path, lines_in_path) = match file.rsplit_once(':') {
        Some((path, lines)) if line_range(lines).is_some() => (path, line_range(lines)),
        _ => (file.as_str(), None),
    };
    let path = RepoPath::new(path.trim_start_matches('/')).ok()?;
    let start =
        [fields.number("start_line"), fields.number("line")].into_iter().find(|&line| line > 0);
    let region = match start {
        Some(start) => Some(Region::lines(start, fields.number("end_line"))),
        None => line_range(fields.text("line_range")).or(lines_in_path),
    };
    Some(Location { path, region })
}

/// Reads `3..9`, `3-9` or `3`.
fn line_range(text: &str) -> Option<Region> {
    let (start, end) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
    Some(Region::lines(start.trim().parse().ok()?, end.trim().parse().ok()?))
}

/// The first number in `value`, which may be `89`, `"CWE-89"` or a list.
fn cwe(value: &Value) -> Option<Cwe> {
    let text = value.to_string();
    let digits =
        text.split(|character: char| !character.is_ascii_digit()).find(|digits| !digits.is_empty());
    digits?.parse().ok()
}

/// Models state it out of 1, out of 10 and out of 100.
fn confidence(stated: Option<f64>) -> Confidence {
    let percent = match stated {
        None => 50.0,
        Some(share) if share < 1.0 => share * 100.0,
        Some(tenths) if tenths <= 10.0 => tenths * 10.0,
        Some(percent) => percent,
    };
    Confidence::percent(percent.round() as u32)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn titles(text: &str) -> Option<Vec<String>> {
        Some(list_in(text)?.findings.into_iter().map(|finding| finding.title).collect())
    }

    #[test]
    fn prose_and_fences_around_the_array_are_ignored() {
        let text = "See [1] and `a[{b}]`.\n";
        assert_eq!(titles(text), None);
        let text =
            "I read args[] [twice].\n```json\n[{\"description\": \"a ] b\"}]\n```\nDone [ok].";
        assert_eq!(titles(text).unwrap(), ["a ] b"]);
        assert_eq!(titles("<think>[{\"title\":\"draft\"}]</think>[]").unwrap(), [""; 0]);
    }

    #[test]
    fn an_empty_array_is_an_answer_only_where_it_stands_alone() {
        for clean in
            ["[]", " [ ]\n", "```json\n[]\n```", "Findings: []", "Nothing here. []", "`[]`"]
        {
            assert_eq!(titles(clean), Some(Vec::new()), "{clean}");
        }
        for junk in
            ["", "all good", "it takes a string[]", "set x = []", "{\"error\": []}", "[1, 2]"]
        {
            assert_eq!(titles(junk), None, "{junk}");
        }
        assert_eq!(titles(r#"[{"name": "x"}]"#), None);
        assert_eq!(titles("[]\n[{\"description\": \"cut"), None);
    }

    #[test]
    fn a_broken_entry_does_not_take_its_neighbours_with_it() {
        let list = list_in(r#"[{"title":"a"}, {"title":"b \d"}, {"title":"c"},]"#).unwrap();
        assert_eq!((list.findings.len(), list.unreadable, list.is_cut_off), (2, 1, false));
    }

    #[test]
    fn each_spelling_of_a_field_is_read() {
        let read = |value| finding(&value).unwrap();
        let one = read(json!({
            "description": "d".repeat(600), "severity": "HIGH", "file": ".\\src\\a.py",
            "line_range": "3..9", "confidence": 8, "cwe": "CWE-89: SQL injection", "category": "x",
        }));
        let other =
            read(json!({"title": "t", "file": "src/a.py:3-9", "confidence": "0.8", "cwe": 89}));

        assert_eq!(one.location.as_ref().unwrap().region, Some(Region::lines(3, 9)));
        assert_eq!((one.description.chars().count(), one.title.chars().count()), (500, 80));
        assert_eq!((one.severity, one.category.as_str()), (Severity::High, "other"));
        assert_eq!((one.confidence.get(), one.cwe), (80, Some(Cwe(89))));
        assert_eq!(
            (one.location, one.confidence, one.cwe),
            (other.location, other.confidence, other.cwe)
        );
    }

    #[test]
    fn a_fix_keeps_its_indentation_and_is_never_cut_short() {
        let fix = |line: u32, text: &str| {
            let entry = json!({"title": "t", "file": "a.py", "start_line": line, "fix": text});
            finding(&entry).unwrap().fix.map(|fix| (fix.start_line, fix.end_line, fix.replacement))
        };

        assert_eq!(fix(3, "  a()\r\n  b()\n"), Some((3, 3, "  a()\n  b()".to_owned())));
        assert_eq!(fix(3, " "), None);
        assert_eq!(fix(0, "a()"), None);
        assert_eq!(fix(3, &"a".repeat(Fix::MAX_BYTES + 1)), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_cut_anywhere_keeps_exactly_the_complete_findings(
            texts in prop::collection::vec(r#"x[\[\]{}",\\é]{0,8}"#, 1..5),
            share in 0.0..1.0,
        ) {
            let entries: Vec<_> = texts.iter().map(|text| json!({"title": text}).to_string()).collect();
            let whole = format!("[{}]", entries.join(","));
            let cut = whole.floor_char_boundary((whole.len() as f64 * share) as usize);
            let ends = entries.iter().scan(0, |end, entry| {
                *end += entry.len() + 1;
                Some(*end)
            });
            let complete = ends.filter(|&end| end <= cut).count();

            let list = list_in(&whole[..cut]);

            prop_assert_eq!(list.as_ref().map_or(0, |list| list.findings.len()), complete);
            prop_assert!(list.is_none_or(|list| list.is_cut_off));
        }
    }
}
