//! Templates that stand for credentials, so that no file has to hold one.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use smith_finding::Identity;

use crate::secret::structure::{github_checksum, gitlab_checksum};

const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const DIGITS: &str = "0123456789";
const MAX_LENGTH: usize = 100_000;

/// Fills templates such as `{{alnum:32}}` with random-looking characters.
///
/// The same `text` gives the same result on every run, and another text gives other characters.
pub fn fill_templates(text: &str) -> String {
    let mut generator = Generator { state: Identity::of(&[text]).0 };
    let mut filled = String::new();
    let mut rest = text;
    while let Some(start) = rest.find("{{") {
        filled.push_str(&rest[..start]);
        let template = rest[start + 2..].split_once("}}");
        match template.and_then(|(name, after)| Some((generator.fill(name, &filled)?, after))) {
            Some((value, after)) => {
                filled.push_str(&value);
                rest = after;
            }
            None => {
                filled.push('{');
                rest = &rest[start + 1..];
            }
        }
    }
    filled + rest
}

struct Generator {
    state: u64,
}

impl Generator {
    fn fill(&mut self, template: &str, before: &str) -> Option<String> {
        match template {
            "" => Some(String::new()),
            "uuid" => {
                let [a, b, c, d, e] = [8, 4, 3, 3, 12].map(|length| self.draw("hex", length));
                Some(format!("{}-{}-4{}-a{}-{}", a?, b?, c?, d?, e?))
            }
            "jwt" => {
                let header = URL_SAFE_NO_PAD.encode(r#"{"alg":"HS256","typ":"JWT"}"#);
                let claims = format!(r#"{{"sub":"{}","iat":1700000000}}"#, self.draw("hex", 24)?);
                let claims = URL_SAFE_NO_PAD.encode(claims);
                Some(format!("{header}.{claims}.{}A", self.draw("alnum", 42)?))
            }
            "github-crc32" => {
                self.draw("alnum", 30).map(|body| format!("{body}{}", github_checksum(&body)))
            }
            "gitlab-crc32" => {
                let mut words =
                    before.rsplit(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
                words.next().map(gitlab_checksum)
            }
            _ => {
                let (alphabet, length) = template.split_once(':')?;
                self.draw(alphabet, length.parse().ok().filter(|&length| length <= MAX_LENGTH)?)
            }
        }
    }

    fn draw(&mut self, alphabet: &str, length: usize) -> Option<String> {
        let parts: &[&str] = match alphabet {
            "alnum" => &[UPPER, LOWER, DIGITS],
            "alpha" => &[UPPER, LOWER],
            "digit" => &[DIGITS],
            "upper" => &[UPPER, DIGITS],
            "lower" => &[LOWER, DIGITS],
            "hex" => &[DIGITS, "abcdef"],
            "HEX" => &[DIGITS, "ABCDEF"],
            "base32" => &[UPPER, "234567"],
            "base64" => &[UPPER, LOWER, DIGITS, "+/"],
            "base64url" => &[UPPER, LOWER, DIGITS, "-_"],
            _ => return None,
        };
        let alphabet = parts.concat().into_bytes();
        Some((0..length).map(|_| char::from(alphabet[self.next() % alphabet.len()])).collect())
    }

    /// A linear congruential generator, whose high bits are the good ones.
    fn next(&mut self) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.state >> 33) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_templates_are_filled() {
        let filled = fill_templates("${{ env.X }} a{{}}b {{{digit:4}}}");
        let (before, digits) = filled.rsplit_once('{').unwrap();
        assert_eq!(before, "${{ env.X }} ab ");
        assert!(digits.strip_suffix('}').unwrap().parse::<u16>().is_ok());
    }
}
