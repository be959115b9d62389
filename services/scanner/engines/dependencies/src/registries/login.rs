//! Which address gets which login.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reqwest::header::HeaderValue;
use url::Url;

use crate::{AuditSettings, Ecosystem, RegistryCredential};

/// A credential as one ecosystem's registries take it.
#[derive(Clone)]
pub(crate) struct Login {
    pub(crate) header: HeaderValue,
    /// The forms in which a server could give it away.
    pub(crate) secrets: [String; 3],
}

impl Login {
    /// `None` if the token cannot be put in a header.
    pub(crate) fn new(credential: &RegistryCredential, ecosystem: Ecosystem) -> Option<Self> {
        let token = credential.token.trim();
        let pair =
            STANDARD.encode(format!("{}:{token}", credential.username.as_deref().unwrap_or("any")));
        let text = match ecosystem {
            Ecosystem::Npm => format!("Bearer {token}"),
            _ => format!("Basic {pair}"),
        };
        let mut header = HeaderValue::try_from(text).ok()?;
        header.set_sensitive(true);
        Some(Self { header, secrets: [token.to_owned(), STANDARD.encode(token), pair] })
    }
}

impl RegistryCredential {
    pub(super) fn names_host_of(&self, url: &Url) -> bool {
        let Ok(own) = Url::parse(&format!("https://{}", self.host.trim_start_matches("https://")))
        else {
            return false;
        };
        let (Some(own_host), Some(host)) = (own.host_str(), url.host_str()) else { return false };
        let is_subdomain = host.strip_suffix(own_host).is_some_and(|rest| rest.ends_with('.'));
        (host == own_host || is_subdomain) && url.port() == own.port()
    }
}

/// The credential for `url`: that of the longest matching host, and only over HTTPS.
pub(super) fn credential_for<'a>(
    url: &Url,
    settings: &'a AuditSettings,
) -> Option<&'a RegistryCredential> {
    let matching = settings.credentials.iter().filter(|credential| credential.names_host_of(url));
    let usable = matching
        .filter(|credential| url.scheme() == "https" && !credential.token.trim().is_empty());
    usable.max_by_key(|credential| credential.host.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_goes_only_to_its_host_or_a_subdomain_over_https() {
        let mut settings = AuditSettings::new("unused");
        let host = "Registry.example".into();
        settings.credentials.push(RegistryCredential { host, username: None, token: "t".into() });
        for (address, expected) in [
            ("https://registry.example/npm/", true),
            ("https://eu.REGISTRY.example:443/", true),
            ("http://registry.example/", false),
            ("https://registry.example:8443/", false),
            ("https://evilregistry.example/", false),
            ("https://registry.example.evil.example/", false),
            ("https://registry.example@evil.example/", false),
            ("https://evil.example/registry.example", false),
        ] {
            assert_eq!(
                credential_for(&address.parse().unwrap(), &settings).is_some(),
                expected,
                "{address}"
            );
        }
    }
}
