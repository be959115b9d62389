//! Whether a webhook is from whom it says. Every comparison takes constant time.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use smith_config::{Credential, Environment, ForgeKind};

use super::Delivery;

impl Delivery<'_> {
    /// With no secret in the `environment`, nothing is from `forge`.
    pub(super) fn is_from(&self, forge: ForgeKind, environment: &Environment) -> bool {
        environment.credential(forge.webhook_variable()).is_some_and(|secret| match forge {
            ForgeKind::GitHub => self.has_hub_signature("x-hub-signature-256", &secret),
            ForgeKind::GitLab => {
                secret.matches(self.header("x-gitlab-token").as_bytes())
                    || self.has_standard_signature(&secret)
            }
            ForgeKind::AzureDevOps => {
                self.basic_password().is_some_and(|password| secret.matches(&password))
            }
        })
    }

    /// `sha256=`, then the body's HMAC in hexadecimal.
    pub(super) fn has_hub_signature(&self, header: &str, secret: &Credential) -> bool {
        let offered = self.header(header).strip_prefix("sha256=").map(hex::decode);
        let key = secret.expose().as_bytes();
        offered.and_then(Result::ok).is_some_and(|tag| is_hmac(&tag, key, &[self.body]))
    }

    /// The Standard Webhooks scheme, which GitLab's signing tokens use.
    fn has_standard_signature(&self, secret: &Credential) -> bool {
        let key = secret.expose().strip_prefix("whsec_").and_then(|key| STANDARD.decode(key).ok());
        let Some(key) = key.filter(|key| !key.is_empty()) else { return false };
        let prefix = format!("{}.{}.", self.header("webhook-id"), self.header("webhook-timestamp"));
        // Several are sent while a key is being rotated. Each costs a pass over the body.
        let offered = self.header("webhook-signature").split(' ').take(4);
        let mut tags = offered.filter_map(|tag| STANDARD.decode(tag.strip_prefix("v1,")?).ok());
        tags.any(|tag| is_hmac(&tag, &key, &[prefix.as_bytes(), self.body]))
    }

    fn basic_password(&self) -> Option<Vec<u8>> {
        let (scheme, encoded) = self.header("authorization").split_once(' ')?;
        let login =
            STANDARD.decode(encoded).ok().filter(|_| scheme.eq_ignore_ascii_case("basic"))?;
        login.splitn(2, |byte| *byte == b':').nth(1).map(<[u8]>::to_vec)
    }
}

fn is_hmac(tag: &[u8], key: &[u8], parts: &[&[u8]]) -> bool {
    Hmac::<Sha256>::new_from_slice(key)
        .is_ok_and(|mac| parts.iter().fold(mac, Mac::chain_update).verify_slice(tag).is_ok())
}
