//! A random value that only one browser has, and the values that are derived from it.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ring::hmac;
use ring::rand::{SecureRandom, SystemRandom};
use smith_config::Credential;

/// The value of a cookie.
#[derive(Clone)]
pub(crate) struct Secret(Credential);

impl Secret {
    pub(crate) fn random() -> Self {
        let mut bytes = [0; 32];
        SystemRandom::new().fill(&mut bytes).expect("the system gives random bytes");
        Self(Credential::new(URL_SAFE_NO_PAD.encode(bytes)))
    }

    pub(super) fn from_cookie(value: &str) -> Self {
        Self(Credential::new(value))
    }

    pub(super) fn expose(&self) -> &str {
        self.0.expose()
    }

    /// A value for one `purpose`, which tells nothing of the secret or of the other values.
    pub(super) fn derive(&self, purpose: &str) -> String {
        let key = hmac::Key::new(hmac::HMAC_SHA256, self.expose().as_bytes());
        URL_SAFE_NO_PAD.encode(hmac::sign(&key, purpose.as_bytes()))
    }

    /// Whether `offered` is the value for `purpose`, in time that does not tell where they differ.
    pub(super) fn has_derived(&self, purpose: &str, offered: &str) -> bool {
        Credential::new(self.derive(purpose)).matches(offered.as_bytes())
    }

    /// What the session's forms carry. Another site can make a browser send its cookie, but cannot
    /// read this.
    pub(crate) fn form_token(&self) -> String {
        self.derive("form")
    }

    pub(crate) fn accepts_form_token(&self, offered: &str) -> bool {
        self.has_derived("form", offered)
    }

    /// What the store keeps of `token`. Without the cookie, nobody can test guesses against it.
    pub(super) fn hash_of_token(&self, token: &str) -> String {
        self.derive(&format!("token {token}"))
    }
}
