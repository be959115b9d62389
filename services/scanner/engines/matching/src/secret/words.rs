//! The words that people make names and weak passwords of.

use std::sync::LazyLock;

use memchr::memchr2_iter;

use super::randomness::has_random_part;

/// The parts of default and dictionary passwords.
const COMMON: &str = "password word passwd passwort pass pwd pw passphrase secret secrets key \
    token admin administrator root toor user guest default change changeme changeit changethis me \
    this if you can please test testing tests demo dev development local localhost prod production staging \
    super very top my the a an is not so some new old first another other wrong bad good correct \
    strong weak secure insecure unsafe random long simple easy temp temporary letmein welcome login \
    master hello world qwerty qwertz azerty asdf asdfgh zxcvbn qazwsx abc abcd abcde abcdef abcdefg \
    abcdefgh xyz foo bar baz hunter iloveyou trustno monkey dragon shadow sunshine princess football \
    baseball superman batman starwars whatever freedom spring summer autumn winter keyboard cat shh \
    shhh shhhh shhhhh db database sql mysql mariadb postgres postgresql pg mongo mongodb redis oracle \
    tiger scott sa rabbit rabbitmq elastic minio grafana keycloak airflow wordpress django flask \
    rails laravel app api web server client service system manager public private jwt session cookie \
    docker vagrant ubuntu raspberry android tomcat jenkins cisco ci";

static COMMON_WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| COMMON.split(' ').collect());

/// Whether `word` is one of the space-separated words of `list`, in any case.
pub(crate) fn is_listed(list: &str, word: &str) -> bool {
    entries_like(list, word).any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}

/// The words of `list` that start with the same letter as `text`. Every value is tried against
/// many lists, and this passes over the rest of each at once.
fn entries_like<'l>(list: &'l str, text: &str) -> impl Iterator<Item = &'l [u8]> {
    let (list, first) = (list.as_bytes(), text.bytes().next().unwrap_or(0));
    let places = memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), list);
    let starts = places.filter(|&place| place == 0 || list[place - 1] == b' ');
    starts.filter_map(|start| list[start..].split(|&byte| byte == b' ').next())
}

/// Whether `text` starts with one of the space-separated words of `list`, in any case.
pub(super) fn starts_with_any(text: &str, list: &str) -> bool {
    entries_like(list, text).any(|start| {
        text.as_bytes().get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
    })
}

/// Those of the space-separated `parts` that `text` holds.
pub(super) fn parts_in<'a>(text: &'a str, parts: &'a str) -> impl Iterator<Item = &'a str> {
    // Most parts have a byte that the text lacks, which is quicker to see than a search is to set up.
    let mut is_present = [false; 256];
    for byte in text.bytes() {
        is_present[usize::from(byte)] = true;
    }
    parts.split_ascii_whitespace().filter(move |part| {
        part.bytes().all(|byte| is_present[usize::from(byte)]) && text.contains(part)
    })
}

pub(crate) fn has_byte(text: &str, is_wanted: impl Fn(&u8) -> bool) -> bool {
    text.as_bytes().iter().any(is_wanted)
}

/// Whether `text` could as well be a name in a program.
pub(crate) fn is_identifier(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_-.".contains(&byte))
        && !has_random_part(text)
}

/// Whether `text` is written as constants and environment variables are.
pub(super) fn is_constant(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

pub(super) fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(super) fn names_a_credential(text: &str) -> bool {
    let lowercase = text.to_ascii_lowercase();
    ["pass", "pwd", "secret", "token", "credential"].iter().any(|noun| lowercase.contains(noun))
}

pub(super) fn names_a_password(text: &str) -> bool {
    let lowercase = text.to_ascii_lowercase();
    ["pass", "pwd"].iter().any(|noun| lowercase.contains(noun))
}

/// Splits a name into its words, at punctuation, digits and capitals: `dbHTTPKey2` has three.
pub(crate) fn split(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphabetic()).flat_map(|mut letters| {
        std::iter::from_fn(move || {
            let (word, rest) = letters.split_at(first_word_length(letters.as_bytes()));
            letters = rest;
            (!word.is_empty()).then_some(word)
        })
    })
}

/// A capital starts a word if a small letter is on either side of it.
fn first_word_length(letters: &[u8]) -> usize {
    for index in 1..letters.len() {
        let is_beside_small = letters[index - 1].is_ascii_lowercase()
            || letters.get(index + 1).is_some_and(u8::is_ascii_lowercase);
        if letters[index].is_ascii_uppercase() && is_beside_small {
            return index;
        }
    }
    letters.len()
}

/// Whether `value` is nothing but common words, with digits and symbols around or in them.
pub(crate) fn is_dictionary(value: &str) -> bool {
    if value.len() > 48 {
        return false;
    }
    let bytes = value.to_ascii_lowercase().into_bytes();
    // The fewest pieces, a word or another character each, that make up each prefix.
    let mut pieces = vec![usize::MAX; bytes.len() + 1];
    pieces[0] = 0;
    for start in 0..bytes.len() {
        let Some(count) = pieces[start].checked_add(1) else { continue };
        let rest = &bytes[start..];
        let words = COMMON_WORDS.iter().copied().filter(|word| {
            word.len() <= rest.len()
                && rest.iter().zip(word.bytes()).all(|(&written, letter)| spells(written, letter))
        });
        let digits = rest.iter().take(6).take_while(|byte| byte.is_ascii_digit()).count();
        let others = (!rest[0].is_ascii_alphabetic()).then_some(digits.max(1));
        for length in words.map(str::len).chain(others) {
            pieces[start + length] = pieces[start + length].min(count);
        }
    }
    // Hexadecimal can be cut into "words" too, but only into very short ones.
    pieces[bytes.len()] <= bytes.len() / 3 + 1
}

/// Whether `written` is `letter`, or what people type in its place, as in `p@ssw0rd`.
fn spells(written: u8, letter: u8) -> bool {
    written == letter
        || matches!(
            (written, letter),
            (b'@' | b'4', b'a')
                | (b'3', b'e')
                | (b'1' | b'!', b'i' | b'l')
                | (b'0', b'o')
                | (b'$' | b'5', b's')
                | (b'7', b't')
                | (b'6' | b'9', b'g')
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_split_in_every_style() {
        let words: Vec<_> = split("spring.dbHTTPKey2_OLD-value").collect();
        assert_eq!(words, ["spring", "db", "HTTP", "Key", "OLD", "value"]);
    }

    #[test]
    fn disguised_common_words_are_still_common() {
        for value in ["P@ssw0rd!", "Summer2024", "my-super-secret-key", "admin123", "12345678"] {
            assert!(is_dictionary(value), "{value}");
        }
        for value in ["Tr0ub4dor&3", "a4db19a07a2a", "harbour-Lantern-42"] {
            assert!(!is_dictionary(value), "{value}");
        }
    }
}
