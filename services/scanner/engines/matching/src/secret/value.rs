//! What a value says about itself.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::lookalike::is_lookalike;
use super::randomness::{
    has_random_part, is_patterned, is_random, is_scrambled, is_uuid, is_wordy,
};
use super::reference::{is_location, is_reference};
use super::words::{self, has_byte, is_listed};
use super::{Verdict, encoded, structure};

const MIN_PASSWORD_BYTES: usize = 4;
const MIN_POLICY_BYTES: usize = 8;
const MAX_PASSWORD_BYTES: usize = 256;
pub(crate) const MIN_STRONG_BYTES: usize = 10;
const MIN_TOKEN_BYTES: usize = 12;
/// From this length, a random value is taken for one whatever words it happens to spell.
const LONG_BYTES: usize = 16;

/// Fewer than one in a hundred random strings of 13 letters has so few different ones.
const MASHED_KEYS: RangeInclusive<usize> = 3..=7;

/// Values that configure a password field instead of filling it.
const SETTINGS: &str = "true false yes no on off null nil none undefined empty required optional \
    string str text bytes boolean bool int integer number object array any auto always never \
    enabled disabled include omit same-origin inherit unset prompt ask read write basic bearer md5 \
    sha1 sha256 sha512 bcrypt argon2 scram-sha-256 plain plaintext files compat env file stdin \
    varchar input output pass fail n/a nullable sometimes confirmed hashed encrypted hidden function symbol";

const STAGES: &str = "development production staging test local localhost debug info warn error \
    0.0.0.0 127.0.0.1 *";

/// Words that make a sentence of a value with spaces in it.
const SENTENCE_WORDS: &str = "the a an is are was be been to of for in on or and not no must should \
    cannot can has have with your you please enter invalid incorrect required new confirm";

/// The verdict on a value that a person may have chosen.
pub(super) fn password(value: &str) -> Verdict {
    if value.len() > MAX_PASSWORD_BYTES || is_scrambled(value) {
        return token(value);
    }
    if value.len() < MIN_PASSWORD_BYTES || is_other_kind_of_text(value) {
        return Verdict::Harmless;
    }
    if value.contains(char::is_whitespace) {
        return passphrase(value);
    }
    let is_long = value.len() >= LONG_BYTES;
    if is_lookalike(value) || (is_long && is_patterned(value)) {
        Verdict::Unlikely
    } else if is_made_up(value) {
        Verdict::Guessable
    } else if is_long && has_random_part(value) {
        Verdict::Credential
    } else if words::is_dictionary(value) || is_numbered_word(value) || is_patterned(value) {
        Verdict::Guessable
    } else if is_only_words(value) {
        // A label, a translation or the name of something else, unless it is one plain word.
        let is_plain = value.bytes().all(|byte| byte.is_ascii_lowercase());
        let is_phrase = value.split('-').filter(|word| word.len() >= 3).count() >= 4
            && !value.contains(['_', '.', '/', ':']);
        if (is_plain || is_phrase) && !words::names_a_credential(value) {
            Verdict::Guessable
        } else {
            Verdict::Unlikely
        }
    } else if value.len() < MIN_POLICY_BYTES
        || describes_itself(value)
        || is_punctuated_words(value)
    {
        Verdict::Guessable
    } else {
        Verdict::Credential
    }
}

/// Whether it is something else that is often assigned to a name such as `password`.
fn is_other_kind_of_text(value: &str) -> bool {
    is_translation(value)
        || is_listed(SETTINGS, value)
        || is_validation(value)
        || is_version(value)
        || is_rate(value)
        || is_prompt(value)
        || is_glyph(value)
        || is_column_type(value)
        || is_selector(value)
        || is_markup(value)
        || is_reference(value)
}

/// The verdict on a password with spaces in it.
fn passphrase(value: &str) -> Verdict {
    let is_plain = value.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ');
    let is_sentence = words::split(value).any(|word| is_listed(SENTENCE_WORDS, word));
    if is_plain && (is_recovery_phrase(value) || is_app_password(value)) {
        Verdict::Credential
    } else if is_sentence || !value.is_ascii() || words::names_a_credential(value) {
        Verdict::Harmless
    } else if is_plain && (words::is_dictionary(value) || words::split(value).count() >= 4) {
        Verdict::Guessable
    } else {
        Verdict::Unlikely
    }
}

/// The words that restore a wallet: BIP 39 has 12 to 24, of three to eight letters each.
fn is_recovery_phrase(value: &str) -> bool {
    let words: Vec<_> = value.split(' ').collect();
    let distinct: HashSet<_> = words.iter().collect();
    matches!(words.len(), 12 | 15 | 18 | 21 | 24)
        && distinct.len() + 2 >= words.len()
        && words.iter().all(|word| (3..=8).contains(&word.len()) && !is_listed("the and for", word))
}

/// Four groups of four random letters, as mail providers issue them.
fn is_app_password(value: &str) -> bool {
    value.split(' ').map(str::len).eq([4; 4]) && !is_wordy(value) && !is_patterned(value)
}

/// Whether it was typed to fill a field: it counts up, or is a phrase in disguise.
fn is_made_up(value: &str) -> bool {
    let is_disguised = value.len() >= LONG_BYTES
        && !value.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
        && words::is_dictionary(value);
    is_disguised
        || (value.contains("12345") && !is_random(value))
        || is_keyboard_mash(value)
        || is_sentence(value)
        || encoded::decode_text(value)
            .is_some_and(|text| text.trim().len() >= MIN_PASSWORD_BYTES && is_filler(text.trim()))
}

/// Whether it is small letters from a few keys, as a hand that is at rest types them.
fn is_keyboard_mash(value: &str) -> bool {
    if value.len() <= MIN_TOKEN_BYTES || !value.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return false;
    }
    let distinct: HashSet<u8> = value.bytes().collect();
    MASHED_KEYS.contains(&distinct.len())
}

/// Whether it says what it is in several words: `this_is_a_secret_abc123`.
fn is_sentence(value: &str) -> bool {
    let parts = value.split(['_', '-']);
    let own_words = parts
        .filter(|part| part.bytes().all(|byte| byte.is_ascii_alphabetic()) && !is_random(part));
    words::names_a_credential(value) && own_words.count() >= 4
}

fn is_filler(text: &str) -> bool {
    words::is_dictionary(text) || describes_itself(text) || is_patterned(text)
}

/// Whether `value` reads as a password with nothing around it to say so.
pub(crate) fn looks_like_password(value: &str) -> bool {
    is_strong(value)
        && !value.contains(['(', ';', '/', '='])
        && matches!(password(value), Verdict::Credential | Verdict::Guessable)
}

/// Whether `value` is too unusual to stand in a file by chance.
pub(crate) fn is_distinctive(value: &str) -> bool {
    is_strong(value) || password(value) == Verdict::Credential
}

/// Whether no name, id or sentence looks like `value`: it is random, or has every class of
/// character that a password policy asks for.
pub(super) fn is_strong(value: &str) -> bool {
    if value.len() < MIN_STRONG_BYTES || has_byte(value, |byte| !byte.is_ascii_graphic()) {
        return false;
    }
    let has_both_cases =
        has_byte(value, u8::is_ascii_lowercase) && has_byte(value, u8::is_ascii_uppercase);
    let is_decorated = has_both_cases
        && has_byte(value, |byte| b"!@#$%^&*".contains(byte))
        && (has_byte(value, u8::is_ascii_digit) || is_random(value));
    let is_markup = has_byte(value, |byte| b"\\<>{}[]\"'".contains(byte));
    is_scrambled(value)
        || (!is_markup && !is_uuid(value) && (is_decorated || has_random_part(value)))
}

/// The verdict on a value that only a machine would have made.
pub(super) fn token(value: &str) -> Verdict {
    // Such a value can look like a reference, or anything else, by chance.
    if is_scrambled(value) && !is_lookalike(value) {
        return Verdict::Credential;
    }
    let is_name = words::is_identifier(value)
        || (value.contains('_') && !has_random_part(value) && is_wordy(value));
    let is_one_word = value.bytes().all(|byte| byte.is_ascii_graphic());
    if value.len() < MIN_TOKEN_BYTES
        || !is_one_word
        || is_name
        || is_translation(value)
        || is_markup(value)
        || is_version(value)
        || is_reference(value)
    {
        return Verdict::Harmless;
    }
    if value.starts_with("eyJ") && value.matches('.').count() == 2 {
        return structure::json_web_token(value);
    }
    // A signed token that was cut short, or a key that only spells something out in base64.
    if value.starts_with("eyJhbGci") && value.matches('.').count() < 2 {
        return Verdict::Unlikely;
    }
    if is_keyboard_mash(value)
        || encoded::decode_text(value).is_some_and(|text| is_filler(text.trim()))
    {
        return Verdict::Possible;
    }
    let has_digit = value.contains(|c: char| c.is_ascii_digit());
    let has_symbol = value.contains(['!', '#', '$', '%', '&', '*', '@', '^', '~']);
    let is_generated = (has_random_part(value) && (has_digit || value.len() >= LONG_BYTES))
        || (has_digit && has_symbol && is_random(value));
    // A parser's tables are as long and as random, but no token has so many kinds of symbol.
    let is_table = value.len() > MAX_PASSWORD_BYTES && value.contains(['!', '#', '[', '^', '\\']);
    if is_generated && !is_table && !is_lookalike(value) && !is_patterned(value) {
        Verdict::Credential
    } else {
        Verdict::Unlikely
    }
}

/// The verdict on `user:password` in base64.
pub(super) fn basic_authorization(value: &str) -> Verdict {
    match encoded::decode_text(value).as_deref().and_then(|pair| pair.trim_end().split_once(':')) {
        // RFC 7617's example.
        Some(("Aladdin", _)) => Verdict::Unlikely,
        Some((user, "" | "x" | "X")) => token(user).masked(),
        Some((_, secret)) => password(secret).masked(),
        None if value.len() < LONG_BYTES => Verdict::Unlikely,
        None => token(value),
    }
}

/// Whether the value of an environment variable is surely no credential.
pub(crate) fn is_setting(value: &str) -> bool {
    let is_number = value.len() <= 5 && value.bytes().all(|byte| byte.is_ascii_digit());
    let variable = value.strip_prefix('$').map(|name| name.trim_matches(['{', '}']));
    is_number
        || is_listed(SETTINGS, value)
        || is_listed(STAGES, value)
        || variable.is_some_and(words::is_constant)
        || (is_location(value) && !value.contains(['@', '?']))
}

/// Text in another language, as it is or as properties files, JSON and minified code escape it.
fn is_translation(value: &str) -> bool {
    if value.is_ascii() && !value.contains('\\') {
        return false;
    }
    let mut pieces = value.split("\\u");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    let mut foreign = value.chars().filter(|character| !character.is_ascii()).count();
    let mut escaped = 0;
    for piece in pieces {
        let braced = piece.strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let (digits, rest) = braced.or(piece.split_at_checked(4)).unwrap_or(("", piece));
        // JSON writers also escape the `&` or `<` of a password.
        escaped += usize::from(u32::from_str_radix(digits, 16).is_ok_and(|code| code > 0x7f));
        plain.push_str(rest);
    }
    foreign += escaped;
    let has_digit = plain.contains(|c: char| c.is_ascii_digit());
    let is_mostly_foreign = foreign * 2 > plain.chars().count() + escaped;
    // Scripts from Thai onwards put no spaces between words, and are not typed into passwords.
    let is_unspaced = value.chars().filter(|&character| character >= '\u{e00}').count() >= 3;
    is_unspaced
        || escaped >= 2
        || (foreign > 0 && !has_digit && (is_mostly_foreign || escaped > 0 || !is_random(&plain)))
}

/// A character of an icon font, as a style sheet escapes it.
fn is_glyph(value: &str) -> bool {
    value.strip_prefix('\\').is_some_and(|code| u16::from_str_radix(code, 16).is_ok())
}

/// SQL's `VARCHAR(255)`, or GraphQL's `String!`.
fn is_column_type(value: &str) -> bool {
    if let Some(name) = value.trim_end_matches([',', ')']).strip_suffix('!')
        && is_listed(SETTINGS, name.trim_matches(['[', ']', '!']))
    {
        return true;
    }
    let sized = value.strip_suffix(')').and_then(|rest| rest.split_once('('));
    sized.is_some_and(|(name, size)| {
        is_listed("varchar nvarchar char text string binary", name) && size.parse::<u32>().is_ok()
    })
}

/// Where a page's password field is: `#login-password`, `input[name="passwd"]`.
fn is_selector(value: &str) -> bool {
    let id_or_class = value.strip_prefix(['#', '.']);
    ["[name=", "[type=", "[id=", "[data-"].iter().any(|attribute| value.contains(attribute))
        || id_or_class
            .is_some_and(|name| words::is_identifier(name) && words::names_a_credential(name))
}

fn is_prompt(value: &str) -> bool {
    value.trim_end().strip_suffix(':').is_some_and(words::is_identifier)
}

/// The rules for a form's field, such as `required|min:8`.
fn is_validation(value: &str) -> bool {
    value.split_once(['|', ',', ':']).is_some_and(|(rule, _)| {
        is_listed(SETTINGS, rule)
            || is_listed("bail min max filled present same", rule)
            || rule.starts_with("required_")
    })
}

/// One word and a number, as in `Harbour2024!`: the first thing that a cracker tries.
fn is_numbered_word(value: &str) -> bool {
    let numbered = value.strip_suffix(['!', '.', '$', '#', '@', '*']).unwrap_or(value);
    let word = numbered.trim_end_matches(|c: char| c.is_ascii_digit());
    (1..=4).contains(&(numbered.len() - word.len()))
        && words::split(word).eq([word])
        && !is_random(word)
}

/// Whether it is a phrase such as `staging_password_2`.
fn describes_itself(value: &str) -> bool {
    let meets_a_policy = has_byte(value, u8::is_ascii_lowercase)
        && has_byte(value, u8::is_ascii_uppercase)
        && has_byte(value, u8::is_ascii_digit);
    let is_a_name =
        value.rsplit_once('_').is_some_and(|(_, last)| is_listed("secret password token", last));
    words::names_a_credential(value) && (is_a_name || !meets_a_policy) && !is_random(value)
}

/// Whether it has nothing but words and punctuation, as `Clinica!` and a list of names do.
fn is_punctuated_words(value: &str) -> bool {
    !value.contains(|c: char| c.is_ascii_digit()) && !is_random(value)
}

/// Whether it holds a tag, an entity, or the joint between two strings of JSON.
fn is_markup(value: &str) -> bool {
    let has_closing_tag = value.split("</").skip(1).any(|rest| {
        rest.split_once('>').is_some_and(|(tag, _)| !tag.is_empty() && words::is_identifier(tag))
    });
    // A properties file escapes the `#`.
    let is_entity = value.split('&').skip(1).any(|rest| {
        let code =
            rest.trim_start_matches('\\').strip_prefix('#').and_then(|rest| rest.split_once(';'));
        code.is_some_and(|(code, _)| {
            code.len() >= 2 && u32::from_str_radix(code.trim_start_matches('x'), 16).is_ok()
        })
    });
    has_closing_tag
        || is_entity
        || ["\":\"", "\",\"", "\"\""].iter().any(|joint| value.contains(joint))
}

/// A limit such as `20/m/ip,5/m/key`.
fn is_rate(value: &str) -> bool {
    value.split(',').all(|rate| {
        rate.split_once('/').is_some_and(|(count, period)| {
            count.parse::<u32>().is_ok()
                && period
                    .bytes()
                    .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'/')
                && !has_random_part(period)
        })
    })
}

/// A package's version, as in `"check-password": "^1.2.0"`.
fn is_version(value: &str) -> bool {
    let numbers = value.trim_start_matches(['^', '~', '>', '<', '=', 'v']);
    let release = numbers.split(['-', '+', '=']).next().unwrap_or(numbers);
    release.contains('.')
        && release.bytes().all(|byte| byte.is_ascii_digit() || b".*x".contains(&byte))
}

/// Whether it is words in any script, joined as in a name, a path or a label.
fn is_only_words(value: &str) -> bool {
    let has_only_letters =
        value.chars().all(|c| c.is_alphabetic() || !c.is_ascii() || "_-./:".contains(c));
    let is_jumbled = value.len() >= MIN_POLICY_BYTES
        && value.is_ascii()
        && is_random(value)
        && !value.contains(['_', '.']);
    let is_constant = value.contains('_') && words::is_constant(value) && !is_random(value);
    is_constant || (has_only_letters && !is_jumbled)
}
