//! Values that have a credential's place or shape without being one.

use super::encoded;
use super::randomness::{has_random_part, is_patterned, is_random, is_wordy};
use super::reference::is_reference;
use super::words::{self, is_listed, starts_with_any};

/// Words that ask the reader to put something else in their place.
const PLACEHOLDER_WORDS: &str = "your yours example placeholder redacted masked dummy fake sample \
    insert replace paste enter here todo fixme tbd xxx xxxx removed hidden omitted censored invalid \
    mock anonymous filtered scrubbed";

/// These are too long to turn up in a random token, so they count anywhere in a value.
const PLACEHOLDER_PARTS: &str = "example placeholder redacted changeme replaceme notreal deadbeef \
    qwertyuiop asdfghjkl 1234-1234 xxxxx ... … ***";

const HASH_STARTS: &str = "$1$ $2a$ $2b$ $2y$ $5$ $6$ $7$ $y$ $p$ $apr1$ $argon2 $scrypt $pbkdf2 \
    pbkdf2 argon2 bcrypt scrypt scram-sha sha1$ md5$ {sha {ssha {bcrypt} {argon2 {pbkdf2 {scrypt} sha1: sha256: sha512: \
    sha256- sha384- sha512-";

/// The ciphertexts of SOPS, Jasypt, ejson, dotenvx, Spring, Ansible, Jenkins, AWS KMS and OpenSSL.
const CIPHERTEXT_STARTS: &str = "enc[ enc( enc: ej[ encrypted: {cipher} {aes $ansible_vault {aqaaab \
    aqicah aqecah u2fsdgvkx1";

/// Public keys, and the keys that vendors mean to be sent to browsers. A private key's header is
/// here because the rule for its body reports it.
const PUBLIC_STARTS: &str = "ssh- ecdsa- -----begin miibijanbg migfma0g mfkwewyh age1 pk_live_ \
    pk_test_ pk.eyj phc_ sb_publishable_";

/// The fixed keys of Azure's emulators for storage and for Cosmos DB, reCAPTCHA's test key, the
/// examples of GitHub and RFC 6749, and the digests of empty input.
const PUBLISHED_STARTS: &str = "eby8vdm02xno c2y6ydjf5/r+ 6leixactaaaa 16c7e42f292c 550e8400-e29b \
    2yotnfzfejr1 tgzv3jokf0xg gx1fbat3bv 7fjfp0zbr1kt d41d8cd98f00 e3b0c44298fc";

const MIN_PADDING: usize = 7;

/// Whether what follows a vendor's prefix only stands in for a token.
pub(super) fn is_placeholder_token(body: &str) -> bool {
    let is_words = body.len() >= 16 && is_wordy(body) && !has_random_part(body);
    is_words
        || starts_with_any(body, PUBLISHED_STARTS)
        || has_placeholder(body)
        || is_patterned(body)
}

/// Whether it is a placeholder, a hash, a ciphertext or a public key, as it is written or in base64.
pub(super) fn is_lookalike(value: &str) -> bool {
    // A line of `/etc/shadow` or `.htpasswd` has a user's name before the hash.
    let without_user = value.find(":$").map_or(value, |colon| &value[colon + 1..]);
    is_plain_lookalike(value)
        || is_modular_crypt(without_user)
        || is_prefixed_hex(value, "md5", 32)
        || is_prefixed_hex(value, "*", 40)
        || is_prefixed_hex(value, "0x", 40)
        || encoded::decode_text(value)
            .is_some_and(|text| is_plain_lookalike(&text) || is_reference(&text))
}

fn is_plain_lookalike(value: &str) -> bool {
    let known_starts = [HASH_STARTS, CIPHERTEXT_STARTS, PUBLIC_STARTS, PUBLISHED_STARTS];
    has_placeholder(value)
        || asks_for_change(value)
        || known_starts.iter().any(|starts| starts_with_any(value, starts))
}

/// `$scheme$salt$hash`, as most tools write a password's hash.
fn is_modular_crypt(value: &str) -> bool {
    let fields: Vec<_> = value.split('$').collect();
    matches!(fields[..], ["", scheme, .., hash] if (1..=16).contains(&scheme.len()) && hash.len() >= 22)
}

/// PostgreSQL's and MySQL's password hashes and an Ethereum address are written so.
fn is_prefixed_hex(value: &str, prefix: &str, digits: usize) -> bool {
    let hex = value.strip_prefix(prefix);
    hex.is_some_and(|hex| hex.len() == digits && words::is_hex(hex))
}

/// `CHANGE_ME!` in capitals is an order, where `changeme` is a default that works.
fn asks_for_change(value: &str) -> bool {
    let rest = value.strip_prefix("CHANGE").and_then(|rest| rest.strip_prefix(['_', '-']));
    rest.is_some_and(|rest| rest.starts_with("ME") || rest.starts_with("THIS"))
}

/// Whether it is filled up to a key's length with one letter: `AccessKeyyyyyyyy`.
fn is_padded(value: &str) -> bool {
    let last = value.chars().last().filter(char::is_ascii_lowercase);
    last.is_some_and(|last| value.len() - value.trim_end_matches(last).len() >= MIN_PADDING)
}

fn has_placeholder(value: &str) -> bool {
    let lowercase = value.to_ascii_lowercase();
    let has_part = words::parts_in(&lowercase, PLACEHOLDER_PARTS).next().is_some();
    // In a random token, a change of case starts no word.
    let parts = value.split(|c: char| !c.is_ascii_alphanumeric());
    let mut own_words = parts.filter(|part| !is_random(part)).flat_map(words::split);
    // `changeme` alone is a default that works until someone changes it.
    (has_part && !words::is_dictionary(value))
        || own_words.any(|word| is_listed(PLACEHOLDER_WORDS, word))
        || (lowercase.starts_with("your") && !is_random(value))
        || is_padded(value)
        || (value.len() >= 8 && value.bytes().all(|byte| byte == value.as_bytes()[0]))
        || value.chars().all(|character| "xX*.-_#?•".contains(character))
}
