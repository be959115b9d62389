//! Reading a severity from a label, a CVSS vector or an unrated record's text.

use smith_finding::Severity;

/// What may stand between the word "severity" and its rating.
const LINKING_WORDS: [&str; 8] =
    ["is", "was", "of", "as", "level", "rating", "rated", "considered"];

/// A rating as GitHub, npm and NuGet name it.
pub(crate) fn severity_named(label: &str) -> Option<Severity> {
    if label.eq_ignore_ascii_case("moderate") {
        return Some(Severity::Medium);
    }
    label.parse().ok()
}

/// A CVSS vector's score, on the standard's qualitative scale.
pub(super) fn of_vector(vector: &str) -> Option<Severity> {
    Some(match vector.parse::<cvss::Cvss>().ok()?.severity() {
        cvss::Severity::None | cvss::Severity::Low => Severity::Low,
        cvss::Severity::Medium => Severity::Medium,
        cvss::Severity::High => Severity::High,
        cvss::Severity::Critical => Severity::Critical,
    })
}

/// The worst rating that `text` states: a CVSS vector, `low severity` or `severity: low`.
///
/// A rating word elsewhere is ordinary prose, as in "a low privileged user".
pub(super) fn stated_in(text: &str) -> Option<Severity> {
    worst_vector_in(text).or_else(|| text.split(['.', ',', ';']).filter_map(in_clause).max())
}

fn worst_vector_in(text: &str) -> Option<Severity> {
    if !text.contains("CVSS:") {
        return None;
    }
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && !":/.".contains(letter))
        .filter_map(|word| of_vector(word.trim_end_matches('.')))
        .max()
}

fn in_clause(clause: &str) -> Option<Severity> {
    let words = clause.split(|letter: char| !letter.is_alphabetic());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let mut worst = None;
    for (position, word) in words.iter().enumerate() {
        if !word.eq_ignore_ascii_case("severity") {
            continue;
        }
        let mut later = words[position + 1..].iter();
        let after = later.find(|word| !LINKING_WORDS.contains(&&*word.to_lowercase()));
        for neighbour in words[..position].last().into_iter().chain(after) {
            let rating = severity_named(&neighbour.to_lowercase());
            worst = worst.max(rating.filter(|&rating| rating != Severity::Info));
        }
    }
    worst
}
