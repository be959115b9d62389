//! Which token goes where, and whom a server lets in.

use std::fs;
use std::net::IpAddr;
use std::path::Path;

use smith_config::{Config, Credential, Environment, Grant, ServerToken, Tls};
use smith_finding::error_chain;
use smith_kit::{Admission, Channel, Credentials, Identity, describe};
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};

use crate::exit::BadUsage;

/// A client's token; on a server, one with every scope.
const TOKEN: &str = "AGENTSMITH_TOKEN";
/// The token of calls between services, which opens nothing else.
const SERVICE_TOKEN: &str = "AGENTSMITH_SERVICE_TOKEN";
/// A PEM file of the authorities to trust, in place of the system's.
const CA_CERT: &str = "AGENTSMITH_CA_CERT";
/// The operator's word that nobody can listen in on the network.
const TRUSTED_NETWORK: &str = "AGENTSMITH_TRUSTED_NETWORK";

fn service_token(environment: &Environment) -> Option<Credential> {
    environment.credential(SERVICE_TOKEN).or_else(|| environment.credential(TOKEN))
}

pub(crate) fn is_network_trusted(environment: &Environment) -> bool {
    let word = environment.get(TRUSTED_NETWORK).unwrap_or_default();
    word == "1" || word.eq_ignore_ascii_case("true")
}

/// A client's channel to the orchestrator at `address`.
pub(crate) fn orchestrator(address: &str) -> Result<Channel, BadUsage> {
    let environment = Environment::default();
    connect(address, environment.credential(TOKEN), &environment)
}

/// One service's channel to another.
pub(crate) fn peer(address: &str) -> Result<Channel, BadUsage> {
    let environment = Environment::default();
    connect(address, service_token(&environment), &environment)
}

/// `addresses` are those of a service's replicas, separated by commas.
fn connect(
    addresses: &str,
    token: Option<Credential>,
    environment: &Environment,
) -> Result<Channel, BadUsage> {
    let endpoint = |address: &str| endpoint(address.trim(), token.is_some(), environment);
    let endpoints = addresses.split(',').map(endpoint).collect::<Result<_, _>>()?;
    let credentials = token.map(|token| Credentials::bearer(token.expose())).transpose();
    let credentials = credentials.map_err(|status| BadUsage(describe(&status)))?;
    Ok(Channel::to_replicas(endpoints, credentials.unwrap_or_default()))
}

fn endpoint(
    address: &str,
    has_token: bool,
    environment: &Environment,
) -> Result<Endpoint, BadUsage> {
    let url =
        if address.contains("://") { address.to_owned() } else { format!("http://{address}") };
    let malformed =
        || BadUsage(format!("`{address}` is not an address such as http://localhost:50051"));
    let endpoint = Endpoint::from_shared(url).map_err(|_| malformed())?;
    let host = endpoint.uri().host().ok_or_else(malformed)?.trim_matches(['[', ']']).to_owned();
    let is_loopback = host.eq_ignore_ascii_case("localhost")
        || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    match endpoint.uri().scheme_str() {
        Some("https") => {
            let tls = ClientTlsConfig::new().domain_name(host);
            let tls = match environment.get(CA_CERT) {
                Some(path) => tls.ca_certificate(Certificate::from_pem(read(path.as_ref())?)),
                None => tls.with_native_roots(),
            };
            endpoint.tls_config(tls).map_err(|error| {
                BadUsage(format!("cannot set up TLS for `{address}`: {}", error_chain(&error)))
            })
        }
        Some("http") if has_token && !is_loopback && !is_network_trusted(environment) => {
            Err(BadUsage(format!(
                "a token is not sent to `{address}` in clear text: use https, or set \
                 {TRUSTED_NETWORK}=1 if nobody can listen in on the way"
            )))
        }
        Some("http") => Ok(endpoint),
        _ => Err(malformed()),
    }
}

/// Who may call the orchestrator.
pub(crate) fn for_clients(config: &Config) -> Result<Admission, BadUsage> {
    let own = config.environment.credential(TOKEN).map(|token| with_every_scope(TOKEN, token));
    let tokens: Vec<_> = own.into_iter().chain(config.server.tokens.iter().cloned()).collect();
    if tokens.is_empty() {
        // With sign-in in the console, an open API beside it would be a way around.
        let has_sign_in = config.server.web.oidc.is_some();
        return Ok(if has_sign_in { Admission::Tokens([].into()) } else { Admission::Anyone });
    }
    let unset: Vec<_> = tokens.iter().filter(|entry| entry.token.is_none()).collect();
    if unset.len() == tokens.len() {
        return Err(BadUsage("every variable that `server.tokens` names is unset".into()));
    }
    for ServerToken { name, .. } in unset {
        tracing::warn!(name, "the variable of a token is unset, so it admits nobody");
    }
    Ok(Admission::Tokens(tokens.into()))
}

/// Who may call one of the other four services.
pub(crate) fn for_services(config: &Config) -> Result<Admission, BadUsage> {
    match service_token(&config.environment) {
        Some(token) => Ok(Admission::Tokens([with_every_scope("service", token)].into())),
        None if config.server.tokens.is_empty() && config.server.web.oidc.is_none() => {
            Ok(Admission::Anyone)
        }
        None => Err(BadUsage(format!(
            "tokens and sign-in guard only the orchestrator: set {SERVICE_TOKEN} for every service"
        ))),
    }
}

fn with_every_scope(name: &str, token: Credential) -> ServerToken {
    ServerToken { name: name.to_owned(), token: Some(token), grant: Grant::everything() }
}

pub(crate) fn identity(Tls { cert, key }: &Tls) -> Result<Identity, BadUsage> {
    Ok(Identity { cert: read(cert)?, key: read(key)? })
}

fn read(path: &Path) -> Result<Vec<u8>, BadUsage> {
    fs::read(path).map_err(|error| BadUsage(format!("cannot read `{}`: {error}", path.display())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_goes_in_clear_only_to_loopback_or_over_a_trusted_network() {
        let (unstated, trusted) = (Environment::of([]), Environment::of([(TRUSTED_NETWORK, "1")]));
        for address in ["localhost:1", "http://127.0.0.2:1", "http://[::1]:1"] {
            assert!(endpoint(address, true, &unstated).is_ok(), "{address}");
        }
        for address in ["smith.example:1", "HTTP://localhost.example", "localhost@smith.example"] {
            assert!(endpoint(address, true, &unstated).is_err(), "{address}");
            assert!(endpoint(address, true, &Environment::of([(TRUSTED_NETWORK, "0")])).is_err());
            assert!(endpoint(address, true, &trusted).is_ok(), "{address}");
            assert!(endpoint(address, false, &unstated).is_ok(), "{address}");
        }
        assert!(endpoint("grpc://smith.example", true, &trusted).is_err());
    }
}
