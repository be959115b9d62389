//! OpenID Connect's authorization code flow, with PKCE. Section numbers are those of OpenID Connect
//! Core 1.0.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{DecodingKey, Validation};
use reqwest::header::CONTENT_TYPE;
use reqwest::{Client, RequestBuilder, redirect};
use ring::digest;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use smith_config::{Oidc, is_private_channel};
use smith_finding::truncated;
use smith_proto::Person;
use url::{Url, form_urlencoded};

use super::{Secret, signatures};
use crate::address::Fields;

const TIMEOUT: Duration = Duration::from_secs(15);
const MAX_ANSWER_BYTES: usize = 1024 * 1024;
const MAX_NAME_CHARACTERS: usize = 200;

type Claims = Map<String, Value>;

/// Why a sign-in failed.
#[derive(Debug, thiserror::Error)]
pub(super) enum OidcError {
    #[error("the OpenID provider did not answer, or refused the console")]
    Request(#[from] reqwest::Error),
    #[error("the OpenID provider's answer cannot be read")]
    Body(#[from] smith_http::BodyError),
    #[error("the OpenID provider's answer is not valid")]
    Json(#[from] serde_json::Error),
    #[error("the OpenID provider's token is not valid")]
    Token(#[from] jsonwebtoken::errors::Error),
    #[error("the OpenID provider calls itself `{0}`, which is not `server.web.oidc.issuer`")]
    OtherIssuer(String),
    #[error("the OpenID provider refused the sign-in: `{0}`")]
    Refused(String),
    #[error("{0}")]
    Protocol(&'static str),
}

/// What a provider says of itself.
#[derive(Deserialize)]
struct Metadata {
    issuer: String,
    authorization_endpoint: Url,
    token_endpoint: Url,
    jwks_uri: Url,
    userinfo_endpoint: Option<Url>,
    /// Absent means that only `client_secret_basic` is.
    token_endpoint_auth_methods_supported: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Tokens {
    id_token: String,
    access_token: String,
}

/// Each key is read by itself, so that one of an unknown kind does not spoil the others.
#[derive(Deserialize)]
struct KeySet {
    keys: Vec<Value>,
}

/// An OpenID provider. Sign-ins are rare, so each asks anew for its metadata and keys.
pub(super) struct Provider<'a> {
    settings: &'a Oidc,
    callback: Url,
    metadata: Metadata,
    client: Client,
}

/// Whether `answer` is the provider's answer to the sign-in that has this secret.
pub(super) fn is_answer_to(attempt: &Secret, answer: &Fields) -> bool {
    attempt.has_derived("state", &answer.text("state"))
}

impl<'a> Provider<'a> {
    pub(super) async fn discover(settings: &'a Oidc, callback: Url) -> Result<Self, OidcError> {
        let client = smith_http::client_builder().redirect(redirect::Policy::none());
        let client = client.timeout(TIMEOUT).build()?;
        let base = settings.issuer.trim_end_matches('/');
        let metadata: Metadata =
            json(client.get(format!("{base}/.well-known/openid-configuration"))).await?;
        if metadata.issuer != settings.issuer {
            return Err(OidcError::OtherIssuer(metadata.issuer));
        }
        let endpoints =
            [&metadata.authorization_endpoint, &metadata.token_endpoint, &metadata.jwks_uri];
        if !endpoints.into_iter().chain(&metadata.userinfo_endpoint).all(is_private_channel) {
            return Err(OidcError::Protocol("the OpenID provider has an endpoint without TLS"));
        }
        Ok(Self { settings, callback, metadata, client })
    }

    /// Where the visitor signs in (3.1.2.1).
    pub(super) fn sign_in_address(&self, attempt: &Secret) -> Url {
        let challenge = digest::digest(&digest::SHA256, attempt.derive("verifier").as_bytes());
        let scopes = self.settings.scopes.iter().filter(|scope| *scope != "openid");
        let scopes: Vec<_> = ["openid"].into_iter().chain(scopes.map(String::as_str)).collect();
        let mut address = self.metadata.authorization_endpoint.clone();
        address.query_pairs_mut().extend_pairs([
            ("response_type", "code"),
            ("client_id", &self.settings.client_id),
            ("redirect_uri", self.callback.as_str()),
            ("scope", &scopes.join(" ")),
            ("state", &attempt.derive("state")),
            ("nonce", &attempt.derive("nonce")),
            ("code_challenge", &URL_SAFE_NO_PAD.encode(challenge)),
            ("code_challenge_method", "S256"),
        ]);
        address
    }

    /// Who has signed in, by the `answer` that their browser brought back.
    pub(super) async fn person(
        &self,
        attempt: &Secret,
        answer: &Fields,
    ) -> Result<Person, OidcError> {
        let Some(code) = answer.get("code") else {
            return Err(OidcError::Refused(truncated(&answer.text("error"), 100).into_owned()));
        };
        let tokens = self.exchange(attempt, code).await?;
        let keys: KeySet = json(self.client.get(self.metadata.jwks_uri.clone())).await?;
        let mut claims = verify(&tokens.id_token, keys, self.settings, attempt)?;

        // Many providers put a person's details only in their UserInfo answer (5.4).
        let lacks_details =
            ["email", &self.settings.groups_claim].map(|name| !claims.contains_key(name));
        if let Some(endpoint) = self.metadata.userinfo_endpoint.clone()
            && lacks_details.contains(&true)
        {
            let mut details: Claims =
                json(self.client.get(endpoint).bearer_auth(&tokens.access_token)).await?;
            if details.get("sub") != claims.get("sub") {
                return Err(OidcError::Protocol("the OpenID provider described another person"));
            }
            details.extend(claims);
            claims = details;
        }
        Ok(Person {
            name: name_in(&claims),
            groups: groups_in(&claims, &self.settings.groups_claim),
        })
    }

    /// Trades the code for tokens (3.1.3.1).
    async fn exchange(&self, attempt: &Secret, code: &str) -> Result<Tokens, OidcError> {
        let secret = self.settings.client_secret.as_ref().map_or("", |secret| secret.expose());
        let verifier = attempt.derive("verifier");
        let mut form = vec![
            ("grant_type", "authorization_code"),
            ("code", code),
            ("redirect_uri", self.callback.as_str()),
            ("code_verifier", &verifier),
        ];
        let mut request = self.client.post(self.metadata.token_endpoint.clone());
        let methods = self.metadata.token_endpoint_auth_methods_supported.as_ref();
        if methods.is_none_or(|methods| methods.iter().any(|name| name == "client_secret_basic")) {
            // OAuth has both parts form-encoded before they are joined (RFC 6749, 2.3.1).
            let [id, secret] = [&self.settings.client_id, secret]
                .map(|part| form_urlencoded::byte_serialize(part.as_bytes()).collect::<String>());
            request = request.basic_auth(id, Some(secret));
        } else {
            form.extend([
                ("client_id", self.settings.client_id.as_str()),
                ("client_secret", secret),
            ]);
        }
        let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(form).finish();
        json(request.header(CONTENT_TYPE, "application/x-www-form-urlencoded").body(body)).await
    }
}

async fn json<T: DeserializeOwned>(request: RequestBuilder) -> Result<T, OidcError> {
    let response = request.send().await?.error_for_status()?;
    Ok(serde_json::from_slice(&smith_http::bounded_body(response, MAX_ANSWER_BYTES).await?)?)
}

/// The claims of an ID token, if the provider signed it for this console and this sign-in (3.1.3.7).
fn verify(
    token: &str,
    keys: KeySet,
    settings: &Oidc,
    attempt: &Secret,
) -> Result<Claims, OidcError> {
    signatures::install();
    let header = jsonwebtoken::decode_header(token)?;
    let mut validation = Validation::new(header.alg);
    validation.set_required_spec_claims(&["iss", "sub", "aud", "exp"]);
    validation.set_issuer(&[&settings.issuer]);
    validation.set_audience(&[&settings.client_id]);

    let mut outcome = Err(OidcError::Protocol("the OpenID provider lacks the key of its token"));
    for key in keys.keys.into_iter().filter_map(|key| serde_json::from_value::<Jwk>(key).ok()) {
        if outcome.is_err() && (header.kid.is_none() || key.common.key_id == header.kid) {
            let key = DecodingKey::from_jwk(&key);
            let decoded =
                key.and_then(|key| jsonwebtoken::decode::<Claims>(token, &key, &validation));
            outcome = decoded.map_err(OidcError::from);
        }
    }
    let claims = outcome?.claims;
    let is_for_others = text_in(&claims, "azp").is_some_and(|party| party != settings.client_id);
    if is_for_others || !attempt.has_derived("nonce", text_in(&claims, "nonce").unwrap_or_default())
    {
        return Err(OidcError::Protocol("the OpenID provider's token is for another sign-in"));
    }
    Ok(claims)
}

fn text_in<'a>(claims: &'a Claims, name: &str) -> Option<&'a str> {
    claims.get(name)?.as_str().filter(|text| !text.is_empty())
}

/// What the audit trail calls a person. An address that they only claim to have is not used.
fn name_in(claims: &Claims) -> String {
    let is_unverified = claims.get("email_verified") == Some(&Value::Bool(false));
    let email = text_in(claims, "email").filter(|_| !is_unverified);
    let name = email.or(text_in(claims, "preferred_username")).or(text_in(claims, "sub"));
    truncated(name.unwrap_or_default(), MAX_NAME_CHARACTERS).into_owned()
}

/// Some providers give a single group as text, and not as a list.
fn groups_in(claims: &Claims, claim: &str) -> Vec<String> {
    match claims.get(claim) {
        Some(Value::Array(groups)) => {
            groups.iter().filter_map(Value::as_str).map(Into::into).collect()
        }
        Some(Value::String(group)) => vec![group.clone()],
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use ring::rand::SystemRandom;
    use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair};
    use serde_json::json;

    use super::*;

    struct Signer(EcdsaKeyPair);

    impl Signer {
        fn new() -> Self {
            let random = SystemRandom::new();
            let document = EcdsaKeyPair::generate_pkcs8(&ES256, &random).unwrap();
            Self(EcdsaKeyPair::from_pkcs8(&ES256, document.as_ref(), &random).unwrap())
        }

        fn keys(&self) -> KeySet {
            let (x, y) = self.0.public_key().as_ref()[1..].split_at(32);
            let [x, y] = [x, y].map(|half| URL_SAFE_NO_PAD.encode(half));
            let unknown_kind = json!({"kty": "later"});
            KeySet {
                keys: vec![unknown_kind, json!({"kty": "EC", "crv": "P-256", "x": x, "y": y})],
            }
        }

        fn token(&self, algorithm: &str, claims: &Value) -> String {
            let parts = [&json!({"alg": algorithm}), claims];
            let signed = parts.map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
            let signature = self.0.sign(&SystemRandom::new(), signed.as_bytes()).unwrap();
            format!("{signed}.{}", URL_SAFE_NO_PAD.encode(signature))
        }
    }

    #[test]
    fn a_token_counts_only_if_the_provider_signed_it_for_this_console_and_sign_in() {
        let settings = Oidc {
            issuer: "https://id.example".into(),
            client_id: "console".into(),
            client_secret: None,
            scopes: Vec::new(),
            groups_claim: "groups".into(),
            groups: Vec::new(),
        };
        let (provider, attempt) = (Signer::new(), Secret::random());
        let is_accepted =
            |token: String| verify(&token, provider.keys(), &settings, &attempt).is_ok();
        let now = jsonwebtoken::get_current_timestamp();
        let claims = json!({
            "iss": "https://id.example", "sub": "1", "aud": "console", "exp": now + 600,
            "nonce": attempt.derive("nonce"),
        });

        assert!(is_accepted(provider.token("ES256", &claims)));
        assert!(!is_accepted(Signer::new().token("ES256", &claims)));
        for algorithm in ["none", "HS256", "RS256"] {
            assert!(!is_accepted(provider.token(algorithm, &claims)), "{algorithm}");
        }
        for (name, value) in [
            ("iss", json!("https://other.example")),
            ("aud", json!("other")),
            ("azp", json!("other")),
            ("exp", json!(now - 600)),
            ("exp", Value::Null),
            ("nonce", json!(Secret::random().derive("nonce"))),
            ("nonce", Value::Null),
        ] {
            let mut changed = claims.clone();
            changed[name] = value;
            assert!(!is_accepted(provider.token("ES256", &changed)), "{name}");
        }
    }
}
