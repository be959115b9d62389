//! The mechanical check on a refuter's quote.

use std::ops::Range;

use smith_agent::{Passage, Source};
use smith_finding::{Finding, MASK};
use tonic::Status;

use crate::evidence::Evidence;

/// A comment may open and close far from a quote, so its whole file is read, up to this size.
const MAX_FILE_BYTES: usize = 2 * 1024 * 1024;
/// Words that any program has.
const FILLER: &str = "if else elif for while do try catch except finally return break continue pass \
    end def fn func function class var let const new public private static void async await self \
    this true false null nil none undefined";
const IMPORTS: &[&str] = &["import ", "from ", "using ", "package ", "#include"];

/// Why a quote refutes nothing. A later variant has passed more of the checks, and is the one to
/// report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Flaw {
    NotShown,
    Trivial,
    Mask,
    Comment,
    OwnLines,
}

impl Flaw {
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::NotShown => "is not in the evidence",
            Self::Trivial => "is too slight to show anything",
            Self::Mask => "is a masked secret",
            Self::Comment => "is a comment",
            Self::OwnLines => "is only the flow's own lines",
        }
    }
}

/// What is wrong with `quote` as proof against `finding`, given the `evidence` that its refuter was
/// shown.
pub(crate) async fn flaw(
    source: &Source,
    finding: &Finding,
    quote: &str,
    evidence: &[Evidence],
) -> Result<Option<Flaw>, Status> {
    let quote = without_line_numbers(quote);
    if is_trivial(&quote) {
        return Ok(Some(Flaw::Trivial));
    }
    let mut furthest = Flaw::NotShown;
    for piece in evidence {
        let passage = match piece {
            Evidence::Source(passage) | Evidence::Excerpt(passage) => passage,
            Evidence::Routes(_) => continue,
            Evidence::Advisories(text) if places(&quote, text).is_empty() => continue,
            Evidence::Advisories(_) => return Ok(None),
        };
        let shown = passage.lines.join("\n");
        if places(&quote, &shown).is_empty() {
            continue;
        }
        let in_file = match piece {
            Evidence::Source(_) => in_file(source, passage).await?,
            _ => None,
        };
        let (text, own) = in_file.unwrap_or_else(|| (shown.clone(), 0..shown.len()));
        let code = source.without_comments(&passage.path, text.clone()).await?;
        let (text, code) = (&text[own.clone()], code.get(own).unwrap_or_default());
        let beside_flow = without_flow(finding, passage, text, code);
        for place in places(&quote, text) {
            let is_only_flow = beside_flow.get(place.clone()).is_none_or(is_trivial);
            match flaw_at(text, code, place).or(is_only_flow.then_some(Flaw::OwnLines)) {
                Some(flaw) => furthest = furthest.max(flaw),
                None => return Ok(None),
            }
        }
    }
    Ok(Some(furthest))
}

/// The `code` of a passage, with the lines of a traced flow blanked too. They are the claim itself,
/// so they cannot be the proof against it. `text` is the passage with its comments and line ends.
fn without_flow(finding: &Finding, passage: &Passage, text: &str, code: &str) -> String {
    let steps = finding.flow.iter().map(|step| &step.location);
    let sink = finding.location.iter().filter(|_| !finding.flow.is_empty());
    let in_passage = steps.chain(sink).filter(|location| location.path.as_str() == passage.path);
    let regions: Vec<_> = in_passage.flat_map(|location| &location.region).collect();
    let mut rest = String::with_capacity(code.len());
    for (number, line) in (passage.first_line..).zip(text.split_inclusive('\n')) {
        let is_flow = regions.iter().any(|region| region.has_line(number));
        match code.get(rest.len()..rest.len() + line.len()) {
            Some(code) if !is_flow => rest.push_str(code),
            _ => rest.push_str(&" ".repeat(line.len())),
        }
    }
    rest
}

/// The whole of `passage`'s file, and where its lines are in it; `None` if the file is too large.
async fn in_file(
    source: &Source,
    passage: &Passage,
) -> Result<Option<(String, Range<usize>)>, Status> {
    let mut text = String::new();
    let mut line_starts = vec![0];
    while text.len() <= MAX_FILE_BYTES {
        let part = source.read(&passage.path, line_starts.len() as u32, 0).await?;
        for line in &part.lines {
            text.extend([line, "\n"]);
            line_starts.push(text.len());
        }
        if part.lines.is_empty() || line_starts.len() as u32 > part.total_lines {
            let start_of = |line: u32| line_starts.get(line as usize - 1).copied();
            let own = start_of(passage.first_line).zip(start_of(passage.next_line()));
            return Ok(own.map(|(start, end)| (text, start..end)));
        }
    }
    Ok(None)
}

/// `code` is `text` with its comments blanked, byte for byte.
fn flaw_at(text: &str, code: &str, place: Range<usize>) -> Option<Flaw> {
    let mut masks = text.match_indices(MASK).map(|(start, _)| start..start + MASK.len());
    if masks.any(|mask| mask.start < place.end && place.start < mask.end) {
        return Some(Flaw::Mask);
    }
    code.get(place).is_none_or(is_trivial).then_some(Flaw::Comment)
}

/// Where `quote` occurs in `text`, whatever its spacing.
fn places(quote: &str, text: &str) -> Vec<Range<usize>> {
    let wanted: String = quote.split_whitespace().collect();
    // The text without its white space, and where each of its bytes came from.
    let mut packed = String::new();
    let mut origins = Vec::new();
    for (at, character) in text.char_indices().filter(|(_, character)| !character.is_whitespace()) {
        packed.push(character);
        origins.extend(at..at + character.len_utf8());
    }
    let found = packed.match_indices(&wanted).filter(|_| !wanted.is_empty());
    found.map(|(at, _)| origins[at]..origins[at + wanted.len() - 1] + 1).collect()
}

/// Tools print `12| code` and `path:12| code`, and models copy that.
fn without_line_numbers(quote: &str) -> String {
    let lines = quote.lines().map(|line| match line.split_once('|') {
        Some((lead, code)) if ends_in_a_line_number(lead) => code,
        _ => line,
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Whether `code` is too slight to be a defence: punctuation, keywords, a short name, an import.
fn is_trivial(code: &str) -> bool {
    let lines = code.lines().map(str::trim_start);
    let lines = lines.filter(|line| !IMPORTS.iter().any(|start| line.starts_with(start)));
    let words = lines.flat_map(|line| {
        line.split(|character: char| !character.is_alphanumeric() && character != '_')
    });
    let words: Vec<_> = words.filter(|word| !word.is_empty() && !is_filler(word)).collect();
    let letters: usize = words.iter().map(|word| word.len()).sum();
    letters < if words.len() > 1 { 5 } else { 10 }
}

fn ends_in_a_line_number(lead: &str) -> bool {
    lead.rsplit(':').next().is_some_and(|number| number.trim().parse::<u32>().is_ok())
}

fn is_filler(word: &str) -> bool {
    FILLER.split(' ').any(|filler| filler.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spacing_and_line_numbers_do_not_hide_a_quote() {
        let text = "é\nif not   owner:\n\tabort(403)\n";
        let quote = without_line_numbers("2| if not owner:\napp.py:3|     abort( 403 )");
        let found: Vec<_> = places(&quote, text).into_iter().map(|place| &text[place]).collect();
        assert_eq!(found, ["if not   owner:\n\tabort(403)"]);
        assert!(places("if owner:", text).is_empty());
    }

    #[test]
    fn a_short_defence_counts_and_boilerplate_does_not() {
        for defence in ["n = int(n)", "@login_required", "escape(name)"] {
            assert!(!is_trivial(defence), "{defence}");
        }
        for slight in ["", "});", "return result", "} else {", "user", "import subprocess, os"] {
            assert!(is_trivial(slight), "{slight}");
        }
    }

    #[test]
    fn only_the_code_in_a_quote_counts() {
        let text = "run(query) # input is validated\nkey = '[masked]'";
        let code = "run(query)                     \nkey = '[masked]'";
        let flaw = |quote| flaw_at(text, code, places(quote, text).remove(0));
        assert_eq!(flaw("run(query) # input is validated"), None);
        assert_eq!(flaw("input is validated"), Some(Flaw::Comment));
        assert_eq!(flaw("key = '[mask"), Some(Flaw::Mask));
    }
}
