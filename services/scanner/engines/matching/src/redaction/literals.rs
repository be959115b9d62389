//! The literals of a text, any of which may be a credential.

use std::collections::BTreeSet;
use std::ops::Range;

use smith_finding::Region;

use super::scope::CodeRegions;
use crate::comments::{comments, string_length};
use crate::document::Document;
use crate::lines::{between_quotes, lines_from, range_in};
use crate::notation::Syntax;
use crate::secret::{literal, words};

pub(super) const QUOTES: [char; 3] = ['"', '\'', '`'];

const SYMBOLS: &str = "!@#$%^&*?~";
const PASSWORD_BYTES: Range<usize> = 8..65;

/// Names of algorithms, encodings and standards have digits too, and a reviewer needs to see them.
const TECHNICAL_WORDS: &str = "sha md hmac pbkdf aes des rc rsa ecdsa ed secp prime curve chacha \
    argon blake ripemd crc tls tlsv ssl sslv pkcs x utf base iso rfc http oauth saml ipv int \
    uint float win amd arm";

/// How far past its cited lines a statement is followed to its closing bracket.
const MAX_CONTINUATION_LINES: usize = 10;
const MAX_STATEMENT_LINES: usize = 200;
/// A line with more is minified code, which one finding must not blank.
const MAX_LINE_LITERALS: usize = 50;
const MIN_PIN_DIGITS: usize = 4;

/// Whether the text outside quotes and comments is code, and never a value.
pub(super) fn is_program(document: &Document<'_>) -> bool {
    document.notation.syntax == Syntax::Code && !document.notation.quotes.is_empty()
}

/// What is inside a program's strings, less the code that they interpolate, and its comments.
pub(super) fn strings_and_comments(
    document: &Document<'_>,
) -> (Vec<Range<usize>>, Vec<Range<usize>>) {
    let (text, quotes) = (document.text, document.notation.quotes);
    let comments = comments(text, &document.notation);
    let (mut strings, mut start) = (Vec::new(), 0);
    for comment in comments.iter().chain([&(text.len()..text.len())]) {
        strings.extend(
            strings_in(&text[start..comment.start], quotes).map(|part| range_in(text, part)),
        );
        start = comment.end;
    }
    (strings, comments)
}

fn strings_in<'t>(code: &'t str, quotes: &[&str]) -> impl Iterator<Item = &'t str> + use<'t> {
    let (mut parts, mut position) = (Vec::new(), 0);
    while let Some(skipped) = code[position..].find(QUOTES) {
        let (before, rest) = code.split_at(position + skipped);
        let Some(quote) = quotes.iter().find(|quote| rest.starts_with(*quote)) else {
            position = before.len() + 1;
            continue;
        };
        let length = string_length(rest.as_bytes(), quote).min(rest.len());
        let inside = &rest[quote.len()..length];
        parts.extend(without_interpolation(before, inside.strip_suffix(quote).unwrap_or(inside)));
        position = before.len() + length;
    }
    parts.into_iter().filter(|part| !part.is_empty())
}

/// The text around the `{…}` of a string that follows `before`, if it interpolates those.
fn without_interpolation<'t>(before: &str, mut inside: &'t str) -> Vec<&'t str> {
    let is_template = before.ends_with(['f', 'F', '$']);
    let mut parts = Vec::new();
    while let Some((text, rest)) = inside.split_once('{')
        && (is_template || text.ends_with(['$', '#']) || rest.starts_with('$'))
        && let Some((_, after)) = rest.split_once('}')
    {
        parts.push(text.trim_end_matches(['$', '#']));
        inside = after;
    }
    parts.push(inside);
    parts
}

/// The strings of one line of any language that are values, not names.
pub(super) fn strings_of_line(line: &str) -> impl Iterator<Item = &str> {
    strings_in(line, &["\"", "'"]).filter(|string| !is_name(line, &range_in(line, string)))
}

/// Whether the string at `range` is a key or a subscript, as in `"user":` and `form["user"]`.
pub(super) fn is_key(text: &str, range: &Range<usize>) -> bool {
    let before = text[..range.start].trim_end_matches(QUOTES);
    let after = text[range.end..].trim_start_matches(QUOTES);
    let is_subscript = after.starts_with(']')
        && before.strip_suffix('[').is_some_and(|indexed| {
            indexed.ends_with(|c: char| c.is_alphanumeric() || "_)]".contains(c))
        });
    is_subscript || after.starts_with(':') || after.trim_start_matches(' ').starts_with("=>")
}

/// A key, or the name of a variable that holds the credential, such as `DB_PASSWORD`.
fn is_name(text: &str, range: &Range<usize>) -> bool {
    let string = &text[range.clone()];
    let is_variable = string.contains('_')
        && string.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
        && text[..range.start].trim_end_matches(QUOTES).ends_with('(');
    is_variable || is_key(text, range)
}

/// The literals of the statements at `regions`, each with its line. One of several lines comes in
/// pieces.
pub(super) fn of_statements<'t>(
    document: &Document<'t>,
    regions: &[&Region],
) -> Vec<(u32, &'t str)> {
    let text = document.text;
    let strings = is_program(document).then(|| strings_and_comments(document).0);
    let code_regions = CodeRegions::of(document);
    let lines: Vec<_> = lines_from(text, 0).collect();
    let numbers: BTreeSet<u32> =
        regions.iter().flat_map(|region| statement_lines(text, &lines, region)).collect();
    let mut literals = Vec::new();
    for number in numbers {
        let range = &lines[number as usize - 1];
        let line = &text[range.clone()];
        let quoted: Vec<&str> = match &strings {
            Some(strings) => values_on_line(text, strings, range),
            None => strings_of_line(line).collect(),
        };
        let bare = match strings {
            _ if !quoted.is_empty() => None,
            Some(_) => line.split(|c: char| !c.is_alphanumeric()).find(|word| is_pin(word)),
            None => bare_value(line),
        };
        // A password may be a part of a URL, of a command or of a comment.
        let words = line.split(|c: char| c.is_whitespace() || "\"'`=:@/,;<>()".contains(c));
        let words = words.map(|word| word.strip_prefix("-p").unwrap_or(word));
        let words = words.filter(|word| !code_regions.is_code(&range_in(text, word)));
        let found =
            quoted.into_iter().chain(bare).chain(words.filter(|word| is_password_shaped(word)));
        let found = found.filter(|literal| !literal.is_empty()).take(MAX_LINE_LITERALS);
        literals.extend(found.map(|literal| (number, literal)));
    }
    literals
}

/// The parts of a program's `strings` that are on `line`, less those that are names.
fn values_on_line<'t>(
    text: &'t str,
    strings: &[Range<usize>],
    line: &Range<usize>,
) -> Vec<&'t str> {
    let first = strings.partition_point(|string| string.end <= line.start);
    let mut values = Vec::new();
    for string in strings[first..].iter().take_while(|string| string.start < line.end) {
        if !is_name(text, string) {
            values.push(text[string.start.max(line.start)..string.end.min(line.end)].trim());
        }
    }
    values
}

/// The numbers of the lines of `region`, and of those that close the brackets which they leave open.
fn statement_lines(text: &str, lines: &[Range<usize>], region: &Region) -> Vec<u32> {
    let onwards = (1..).zip(lines).skip(region.start_line.saturating_sub(1) as usize);
    let (mut numbers, mut open) = (Vec::new(), 0_isize);
    for (number, range) in onwards.take(MAX_STATEMENT_LINES) {
        let beyond = u32::saturating_sub(number, region.end_line) as usize;
        if beyond > MAX_CONTINUATION_LINES || (beyond > 0 && open <= 0) {
            break;
        }
        let line = &text[range.clone()];
        open += line.matches(['(', '[']).count() as isize;
        open -= line.matches([')', ']']).count() as isize;
        numbers.push(number);
    }
    numbers
}

pub(super) fn is_pin(word: &str) -> bool {
    word.len() >= MIN_PIN_DIGITS && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The value of `<name>value</name>`, `name = value`, `name: value` or `name value`.
fn bare_value(line: &str) -> Option<&str> {
    if let Some((element, _)) = line.split_once("</") {
        return Some(element.rsplit_once('>')?.1.trim());
    }
    let (_, rest) = line.split_once(['=', ':']).or_else(|| line.trim().rsplit_once([' ', '\t']))?;
    literal::scalar(rest).filter(|value| !value.starts_with("--"))
}

/// The quoted words of `text` that people choose as passwords and seldom as anything else.
pub(super) fn password_shaped(text: &str) -> impl Iterator<Item = &str> {
    between_quotes(text).filter(|part| is_password_shaped(part)).filter(|part| {
        let range = range_in(text, part);
        let (before, after) =
            (text[..range.start].chars().next_back(), text[range.end..].chars().next());
        before.is_some() && before == after && !is_key(text, &range)
    })
}

/// Whether `word` has digits among its letters, as `Yew0river` and `$ummer2024` do.
pub(super) fn is_password_shaped(word: &str) -> bool {
    if !PASSWORD_BYTES.contains(&word.len())
        || !word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || SYMBOLS.contains(c) || "_-".contains(c))
    {
        return false;
    }
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let has_syllable =
        word.as_bytes().windows(3).any(|three| three.iter().all(u8::is_ascii_lowercase));
    let is_decorated = word.contains(|c: char| c.is_ascii_uppercase() || SYMBOLS.contains(c));
    // `address2` and `step-2-form` are names.
    let is_numbered = digits == 1 && word.ends_with(|c: char| c.is_ascii_digit());
    let is_name = !is_decorated && (is_numbered || word.contains(['_', '-']));
    digits > 0 && has_syllable && !is_name && !is_technical(word)
}

/// Whether a technical word stands before digits, as in `HmacSHA256`.
fn is_technical(word: &str) -> bool {
    words::split(word).any(|part| {
        let after = word[range_in(word, part).end..].trim_start_matches(['-', '_', 'v']);
        words::is_listed(TECHNICAL_WORDS, part) && after.starts_with(|c: char| c.is_ascii_digit())
    })
}
