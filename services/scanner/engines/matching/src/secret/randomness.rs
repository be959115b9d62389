//! Telling machine-made text from what a person typed.
//!
//! Entropy cannot: in twenty characters a long identifier has as much as a token. Neighbouring
//! characters can. In words and names most pairs are ones that English is full of, and in random
//! text most are not.

/// For each letter from `a` to `z`, the letters that often follow it in English and in code.
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy",
    "aeilorsuy",
    "acehiklortu",
    "abdeiorsu",
    "abcdefglmnpqrstvwxy",
    "aefilortu",
    "aeghilnorsu",
    "aeiotu",
    "abcdefglmnoprstvxz",
    "aeosu",
    "eis",
    "adeilostuy",
    "abeimopsu",
    "acdefgiknostuvy",
    "abcdfgiklmnoprstuvw",
    "aehiloprstu",
    "lu",
    "acdegikmnorstuvy",
    "acehikloprstuwy",
    "aehilorpstuy",
    "abcdefgilmnprst",
    "aeio",
    "aehinor",
    "aept",
    "eimnopst",
    "aeo",
];

/// The same, with a bit for each letter.
const FOLLOWER_BITS: [u32; 26] = {
    let (mut bits, mut letter) = ([0; 26], 0);
    while letter < bits.len() {
        let mut followers = FOLLOWERS[letter].as_bytes();
        while let [follower, rest @ ..] = followers {
            bits[letter] |= 1 << (*follower - b'a');
            followers = rest;
        }
        letter += 1;
    }
    bits
};

/// Random letters score about 0.6, and mixed with digits 0.8. Names score about 0.2.
const RANDOM: f32 = 0.45;
const WORDY: f32 = 0.25;

/// The share of odd pairs among neighbouring letters and digits, if there are enough to tell.
fn oddness(text: &str) -> Option<f32> {
    let (mut pairs, mut odd) = (0_u32, 0_u32);
    for &[first, second] in text.as_bytes().array_windows() {
        if !first.is_ascii_alphanumeric() || !second.is_ascii_alphanumeric() {
            continue;
        }
        let is_odd = match (first.is_ascii_digit(), second.is_ascii_digit()) {
            (true, true) => continue,
            (false, false) if first.is_ascii_lowercase() && second.is_ascii_uppercase() => true,
            (false, false) => {
                let followers = FOLLOWER_BITS[usize::from(first.to_ascii_lowercase() - b'a')];
                followers & 1 << (second.to_ascii_lowercase() - b'a') == 0
            }
            _ => true,
        };
        pairs += 1;
        odd += u32::from(is_odd);
    }
    (pairs >= 4).then(|| odd as f32 / pairs as f32)
}

pub(crate) fn is_random(text: &str) -> bool {
    oddness(text).is_some_and(|oddness| oddness >= RANDOM)
}

/// Whether `text` reads as words. A short text can be neither this nor random.
pub(crate) fn is_wordy(text: &str) -> bool {
    oddness(text).is_some_and(|oddness| oddness < WORDY)
}

pub(crate) fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

/// Whether `text` is a UUID, or has a long random stretch between its punctuation.
pub(crate) fn has_random_part(text: &str) -> bool {
    let mut parts = text.split(|c: char| !c.is_ascii_alphanumeric());
    parts.any(is_random_word) || is_uuid(text) || is_random_base64(text)
}

fn is_random_word(word: &str) -> bool {
    // Up to 64 bits in hexadecimal, with a suffix, is a constant of the program.
    let is_number = word.starts_with("0x") && word.len() <= 21;
    if word.len() < 12 || is_number {
        return false;
    }
    let has_both_cases = word.contains(char::is_lowercase) && word.contains(char::is_uppercase);
    let is_mixed = has_both_cases || word.bytes().any(|byte| byte.is_ascii_digit());
    (is_mixed || word.len() >= 20) && is_random(word)
}

/// Base64 can be cut into short parts by its own punctuation, so it is judged whole.
fn is_random_base64(text: &str) -> bool {
    let capitals = text.bytes().filter(u8::is_ascii_uppercase).count();
    (text.len() / 5..=text.len() * 3 / 5).contains(&capitals)
        && oddness(text).is_some_and(|oddness| oddness >= 0.6)
}

/// Whether `text` is long and drawn from the whole keyboard, as frameworks make their secret keys.
///
/// Code has symbols too, but fewer kinds for its length, and words between them.
pub(crate) fn is_scrambled(text: &str) -> bool {
    if !(32..=128).contains(&text.len()) {
        return false;
    }
    let kinds = "!#$%&*@^~|`(+=".chars().filter(|&symbol| text.contains(symbol)).count();
    let alphanumeric = text.bytes().filter(u8::is_ascii_alphanumeric).count();
    let is_structured =
        ["://", "${", "(?", "-9", "-z"].iter().filter(|part| text.contains(**part)).count() > 1;
    text.is_ascii()
        && kinds >= 4
        && alphanumeric * 2 > text.len()
        && text.matches(' ').count() <= text.len() / 16
        && !is_structured
        // It may start with a label, such as `django-insecure-`.
        && (is_random(text) || is_random(&text[text.len() / 3..]))
}

/// Whether `text` is mostly repeats and runs, such as `aaaa`, `0101` or `abc123`.
pub(crate) fn is_patterned(text: &str) -> bool {
    let bytes: Vec<u8> = text.bytes().filter(u8::is_ascii_alphanumeric).collect();
    if bytes.len() < 6 {
        return false;
    }
    // Digits are neighbours by chance three times in ten.
    let percent = if bytes.iter().all(u8::is_ascii_digit) { 80 } else { 65 };
    (1..=2).any(|distance| count_neighbours(&bytes, distance) * 100 >= bytes.len() * percent)
        || (1..=12).any(|period| repeats(&bytes, period))
}

/// How many bytes equal the one `distance` before them, or are next to it in the alphabet.
fn count_neighbours(bytes: &[u8], distance: usize) -> usize {
    let pairs = bytes.iter().zip(&bytes[distance..]);
    let steps = pairs
        .map(|(first, second)| first.to_ascii_lowercase().abs_diff(second.to_ascii_lowercase()));
    steps.filter(|&step| step <= 1).count()
}

/// Whether `bytes` are their first `period` over again, at least three times.
fn repeats(bytes: &[u8], period: usize) -> bool {
    bytes.len() >= period * 3 && bytes[period..] == bytes[..bytes.len() - period]
}

/// Whether trying candidates against a hash of `value` is hopeless.
pub(crate) fn is_unguessable(value: &str) -> bool {
    is_scrambled(value) || (value.len() >= 20 && has_random_part(value) && !is_patterned(value))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fill_templates;

    #[test]
    fn names_are_not_random() {
        for name in [
            "AbstractSingletonProxyFactoryBean",
            "django.contrib.auth.hashers.PBKDF2PasswordHasher",
            "X509_STORE_CTX_get_error_depth",
            "application/x-www-form-urlencoded",
            "getElementsByTagNameNS",
            "0xffffffff81000000",
        ] {
            assert!(!has_random_part(name), "{name}");
        }
    }

    #[test]
    fn nearly_every_generated_token_is_random_and_hardly_any_a_stand_in() {
        for alphabet in ["alnum:20", "hex:32", "base64:24", "upper:20", "lower:24", "uuid"] {
            let tokens = fill_templates(&format!("{{{{{alphabet}}}}} ").repeat(1000));
            let count = |test: fn(&str) -> bool| {
                tokens.split_whitespace().filter(|token| test(token)).count()
            };
            assert!(count(is_random) >= 990, "{alphabet}: {}", count(is_random));
            assert!(count(has_random_part) >= 990, "{alphabet}: {}", count(has_random_part));
            assert_eq!(count(is_wordy) + count(is_patterned), 0, "{alphabet}");
        }
    }
}
