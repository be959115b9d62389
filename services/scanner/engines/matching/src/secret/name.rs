//! What a name says about the value given to it.

use super::randomness::{has_random_part, is_uuid, is_wordy};
use super::words::{self, is_listed};
use super::{Verdict, value};
use crate::lines::range_in;

const MIN_HANDMADE_BYTES: usize = 8;
const MIN_VAGUE_BYTES: usize = 20;

#[rustfmt::skip]
const NOUNS: &[&str] = &[
    "password", "passwd", "passphrase", "secret", "token", "credential", "credentials", "key", "pass",
    "pwd", "pw", "auth", "authorization", "bearer", "creds", "psk", "pat", "passwort", "kennwort",
    "senha", "contrasena",
];

/// A constant whose name starts so holds the name of a field, as `PARAM_PASSWORD` does.
const NAME_STARTS: &str = "field param prop attr att attribute pref extra column col header";

/// A `pass` of one of these kinds is a password.
const PASSWORD_KINDS: &str = "db mysql redis smtp mail ftp admin root user ssh store key require";

/// A `pass` of one of these kinds is a round of work.
const ROUND_KINDS: &str = "first second last final next single multi two render shadow compiler";

/// After a credential's noun, these say which one it is, and not that it is something else.
const QUALIFIERS: &str = "prod production live staging stage dev development test local default \
    value val str string text plain plaintext raw base b hex bytes old new v admin root user db";

/// After a credential's noun, these make the name that of something about the credential.
const ATTRIBUTES: &str = "name names id ids file filename path dir url uri endpoint field label hash \
    hashed digest checksum type kind format length len size count header param prefix suffix pattern \
    regex policy ref arn version algorithm alg fingerprint thumbprint address hint message error \
    title placeholder prompt class encrypted sha md mask chars alphabet charset provider method \
    guid uuid interface setting settings template view page route event action command option link \
    parameter hasher encoder validator date time expired expiry expires revision mint contract program css js";

/// Before it, these do the same.
const DISCLAIMERS: &str = "public pub publishable site hashed hash encrypted crypted sealed fake \
    dummy example sample mock invalid wrong bad existing label msg err error hint placeholder regex \
    pattern forgot csrf xsrf next page continuation pagination cancellation sync authenticity";

/// A key of one of these kinds is a credential.
const KEY_KINDS: &str = "api access private priv auth client consumer encryption encrypt crypto \
    cipher aes hmac signing sign master license licence subscription account service admin app \
    application shared server deploy webhook write integration developer jwt openai anthropic gemini \
    aws azure sendgrid mailgun twilio fernet";

/// A key of one of these kinds is a way to look something up.
const LOOKUP_KINDS: &str = "cache primary foreign sort partition row object idempotency translation \
    storage map hot lookup index group unique dedup routing gpg pgp host verify verification ssh \
    message state project task issue item node data event websocket";

/// A secret of one of these kinds is often chosen by a person.
const CHOSEN_KINDS: &str =
    "jwt session cookie signing token app client auth shared webhook hmac api";

/// So is a key or a token of one of these.
const OWN_KINDS: &str = "api admin master encryption auth secret";

/// Which of the two assignment rules a name belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CredentialFamily {
    Password,
    Key,
}

/// How much a name says about its value, and so how strong the value must be to count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NameKind {
    /// A password or a signing secret, however weak.
    Chosen(CredentialFamily),
    /// `pass` or `secret`, which have other senses. A plain word counts only if it is a well-known
    /// password.
    Ambiguous(CredentialFamily),
    /// A name that goes on after its noun. Only a strong value counts.
    Related(CredentialFamily),
    /// A token that people also make up, for services of their own, so it need not be random.
    OwnToken,
    /// A credential if the value is random.
    Token,
    /// A credential if the value is long and random, and even then not surely.
    Vague,
}

impl NameKind {
    pub(super) fn of(name: &str) -> Option<Self> {
        // Only the original's capitals show where its words end.
        let lowercase = name.to_ascii_lowercase();
        let words: Vec<&str> =
            words::split(name).map(|word| &lowercase[range_in(name, word)]).collect();
        let index = words.iter().rposition(|word| noun_in(word).is_some())?;
        let (joined, noun) = noun_in(words[index])?;
        let (before, after) = (&words[..index], &words[index + 1..]);
        let is_about_something_else = after.iter().any(|word| is_listed(ATTRIBUTES, word))
            || before.iter().any(|word| is_listed(DISCLAIMERS, word))
            || is_listed(DISCLAIMERS, joined);
        if is_about_something_else {
            return None;
        }
        // The kind is joined to the noun, as in `apikey`, or is the word before it.
        let kind = before.last().filter(|_| joined.is_empty()).map_or(joined, |word| *word);
        let name_kind = Self::of_noun(kind, noun)?;
        let names_a_name = before.first().is_some_and(|word| is_listed(NAME_STARTS, word));
        if !names_a_name && after.iter().all(|word| is_listed(QUALIFIERS, word)) {
            return Some(name_kind);
        }
        match name_kind {
            Self::Chosen(CredentialFamily::Password) => {
                Some(Self::Related(CredentialFamily::Password))
            }
            Self::Ambiguous(CredentialFamily::Password) | Self::Vague => None,
            Self::Token if noun == "auth" => Some(Self::Vague),
            _ => Some(Self::Token),
        }
    }

    fn of_noun(kind: &str, noun: &str) -> Option<Self> {
        Some(match noun {
            "password" | "passwd" | "passphrase" => Self::Chosen(CredentialFamily::Password),
            "pass" | "pwd" | "pw" if is_listed(PASSWORD_KINDS, kind) => {
                Self::Chosen(CredentialFamily::Password)
            }
            "pass" if is_listed(ROUND_KINDS, kind) => return None,
            "pass" | "pwd" | "pw" => Self::Ambiguous(CredentialFamily::Password),
            "psk" | "passwort" | "kennwort" | "senha" | "contrasena" => {
                Self::Related(CredentialFamily::Password)
            }
            // Alone, it is short for a pattern.
            "pat" if kind.is_empty() => return None,
            "secret" if is_listed(CHOSEN_KINDS, kind) => Self::Chosen(CredentialFamily::Key),
            "secret" => Self::Ambiguous(CredentialFamily::Key),
            "key" if kind == "secret" => Self::Chosen(CredentialFamily::Key),
            "key" | "token" if is_listed(OWN_KINDS, kind) => Self::OwnToken,
            "key" if kind.is_empty() || is_listed(LOOKUP_KINDS, kind) => return None,
            "key" if !is_listed(KEY_KINDS, kind) => Self::Vague,
            _ => Self::Token,
        })
    }

    pub(super) fn family(self) -> CredentialFamily {
        match self {
            Self::Chosen(family) | Self::Ambiguous(family) | Self::Related(family) => family,
            Self::OwnToken | Self::Token | Self::Vague => CredentialFamily::Key,
        }
    }

    pub(super) fn judge(self, value: &str) -> Verdict {
        let verdict = match self {
            Self::OwnToken | Self::Token | Self::Vague => value::token(value),
            _ => value::password(value),
        };
        match (self, verdict) {
            // A UUID is far more often an id than a password.
            (Self::Chosen(CredentialFamily::Password), Verdict::Credential) if is_uuid(value) => {
                Verdict::Possible
            }
            (_, Verdict::Credential)
                if self.family() == CredentialFamily::Password && is_uuid(value) =>
            {
                Verdict::Unlikely
            }
            (_, Verdict::Credential) if names_a_stored_secret(value) => Verdict::Unlikely,
            (Self::Ambiguous(_), Verdict::Guessable)
                if words::is_identifier(value) && !words::is_dictionary(value) =>
            {
                Verdict::Unlikely
            }
            (Self::Ambiguous(_), Verdict::Credential) if is_numbered_name(value) => {
                Verdict::Guessable
            }
            (Self::OwnToken, Verdict::Harmless | Verdict::Unlikely) if is_handmade(value) => {
                Verdict::Guessable
            }
            (Self::Related(_), Verdict::Guessable) => Verdict::Unlikely,
            (Self::Related(_), Verdict::Credential) if !value::is_strong(value) => {
                if value.contains(char::is_uppercase) {
                    Verdict::Possible
                } else {
                    Verdict::Unlikely
                }
            }
            (Self::Vague, Verdict::Credential) if value.len() < MIN_VAGUE_BYTES => {
                Verdict::Unlikely
            }
            (Self::Vague, Verdict::Credential) => Verdict::Possible,
            _ => verdict,
        }
    }
}

/// Whether it reads as a password that someone chose, and not as the name of something.
fn is_handmade(value: &str) -> bool {
    value.len() >= MIN_HANDMADE_BYTES
        && value.bytes().filter(u8::is_ascii_digit).count() >= 2
        && matches!(value::password(value), Verdict::Credential | Verdict::Guessable)
}

/// Whether it reads as the name of an object in a secret store, such as `oauth2-proxy-creds`.
fn names_a_stored_secret(value: &str) -> bool {
    let kinds = "creds credentials tls cert certs auth";
    value.rsplit_once('-').is_some_and(|(_, last)| is_listed(kinds, last))
        && !value.contains(|c: char| !c.is_ascii_lowercase() && !c.is_ascii_digit() && c != '-')
        && !has_random_part(value)
}

fn is_numbered_name(value: &str) -> bool {
    let stem = value.trim_end_matches(|c: char| c.is_ascii_digit());
    words::is_identifier(stem) && is_wordy(stem)
}

/// Splits `word` before the credential's noun that it ends with, as in `apikey` or `pgpassword`.
fn noun_in(word: &str) -> Option<(&str, &str)> {
    for &noun in NOUNS {
        let Some(joined) = word.strip_suffix(noun) else { continue };
        if joined.is_empty() {
            return Some((joined, noun));
        }
        if let Some(kind) = kind_ending(joined)
            && !is_listed(DISCLAIMERS, joined)
        {
            return Some((kind, noun));
        }
        // A short noun may just end another word, as in `bypass` and `monkey`.
        if noun.len() > 4 || noun == "pwd" {
            return Some((joined, noun));
        }
    }
    None
}

/// The kind of credential that words run together end with: `root` in `mysqlroot`.
fn kind_ending(joined: &str) -> Option<&str> {
    let kinds = KEY_KINDS.split(' ').chain(PASSWORD_KINDS.split(' ')).chain(["secret"]);
    kinds.filter(|kind| joined.ends_with(kind)).max_by_key(|kind| kind.len())
}

/// The verdict on `value`, given to `name`.
pub(super) fn judge(name: &str, value: &str) -> Verdict {
    NameKind::of(name).map_or(Verdict::Harmless, |name_kind| name_kind.judge(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_noun_and_its_neighbours_give_the_meaning() {
        for (name, name_kind) in [
            ("spring.datasource.password", Some(NameKind::Chosen(CredentialFamily::Password))),
            ("PGPASSWORD", Some(NameKind::Chosen(CredentialFamily::Password))),
            ("SECRET_KEY_BASE", Some(NameKind::Chosen(CredentialFamily::Key))),
            ("passwordResetToken", Some(NameKind::Token)),
            ("mysqlrootpwd", Some(NameKind::Chosen(CredentialFamily::Password))),
            ("awsaccesskey", Some(NameKind::Token)),
            ("x-apikey", Some(NameKind::OwnToken)),
            ("MAPS_KEY", Some(NameKind::Vague)),
            ("password_hash", None),
            ("publicKey", None),
            ("cache_key", None),
            ("bypass", None),
            ("author", None),
        ] {
            assert_eq!(NameKind::of(name), name_kind, "{name}");
        }
    }
}
