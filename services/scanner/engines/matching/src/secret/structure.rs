//! Offline checks of a token's checksum or structure.

use std::time::SystemTime;

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use serde_json::Value;

use super::Verdict;
use super::lookalike::is_placeholder_token;

const BASE62: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const BASE36: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyz";

const BASE64_URL: GeneralPurpose = GeneralPurpose::new(
    &URL_SAFE,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// The six characters that end a GitHub or npm token with this `body`.
pub(crate) fn github_checksum(body: &str) -> String {
    checksum(body, BASE62, 6)
}

/// The seven characters that end a routable GitLab token that starts with `head`.
pub(crate) fn gitlab_checksum(head: &str) -> String {
    checksum(head, BASE36, 7)
}

fn checksum(text: &str, digits: &[u8], width: u32) -> String {
    let (sum, base) = (u64::from(crc32fast::hash(text.as_bytes())), digits.len() as u64);
    (0..width)
        .rev()
        .map(|place| char::from(digits[(sum / base.pow(place) % base) as usize]))
        .collect()
}

fn well_formed(passes: bool) -> Verdict {
    if passes { Verdict::Credential } else { Verdict::Malformed }
}

pub(super) fn github_token(token: &str) -> Verdict {
    let parts = token
        .split_once('_')
        .and_then(|(_, rest)| rest.split_at_checked(rest.len().checked_sub(6)?));
    well_formed(parts.is_some_and(|(body, sum)| github_checksum(body) == sum))
}

pub(super) fn gitlab_token(token: &str) -> Verdict {
    let parts = token.len().checked_sub(7).and_then(|end| token.split_at_checked(end));
    // Only a routable token, which has a dot, carries a checksum.
    well_formed(
        !token.contains('.') || parts.is_some_and(|(head, sum)| gitlab_checksum(head) == sum),
    )
}

/// A version 2 macaroon starts with its version and the field that names its issuer.
pub(super) fn pypi_token(token: &str) -> Verdict {
    let head = token.strip_prefix("pypi-").and_then(|macaroon| macaroon.get(..4));
    let bytes = head.and_then(|head| BASE64_URL.decode(head).ok());
    well_formed(bytes.is_some_and(|bytes| bytes.starts_with(&[2, 1])))
}

pub(super) fn json_web_token(token: &str) -> Verdict {
    let token = token.find("eyJ").map_or(token, |start| &token[start..]);
    let mut parts = token.split('.');
    let header = parts.next().and_then(decode_json);
    let claims = parts.next().and_then(decode_json);
    let (Some(header), Some(claims)) = (header, claims) else { return Verdict::Unlikely };
    let is_signed = header["alg"].as_str().is_some_and(|name| !name.eq_ignore_ascii_case("none"));
    // The tokens of jwt.io and RFC 7519, and Supabase's keys for local use and for browsers.
    let is_published = (claims["sub"] == "1234567890" && claims["name"] == "John Doe")
        || claims["iss"] == "joe"
        || claims["iss"] == "supabase-demo"
        || claims["role"] == "anon";
    if !is_signed || is_published || parts.next().is_none_or(is_placeholder_token) {
        return Verdict::Unlikely;
    }
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
    if claims["exp"].as_f64().is_some_and(|expiry| expiry < now) {
        Verdict::Expired
    } else {
        Verdict::Credential
    }
}

fn decode_json(part: &str) -> Option<Value> {
    serde_json::from_slice(&BASE64_URL.decode(part).ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_checksum_agrees_with_a_known_token() {
        assert_eq!(github_checksum(&"0".repeat(30)), "2C8GjS");
    }
}
