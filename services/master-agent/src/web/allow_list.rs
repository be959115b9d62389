//! Where the web tools may go. The scanned code can steer the model, so nothing else is reached.

use std::net::IpAddr;

use smith_http::is_public;
use url::Url;

/// Sites that publish advisories. They are only read, and only at public addresses.
const ADVISORY_SITES: &[&str] = &[
    "https://osv.dev",
    "https://api.osv.dev",
    "https://nvd.nist.gov",
    "https://www.cve.org",
    "https://cwe.mitre.org",
    "https://github.com/advisories",
];

/// Why a place is allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    AdvisorySite,
    /// The operator named it, so it may be private and may be written to.
    Target,
}

#[derive(Debug)]
pub(super) struct AllowList(Vec<AllowedPlace>);

#[derive(Debug)]
struct AllowedPlace {
    text: String,
    kind: Kind,
    url: Url,
    /// A bare host allows both schemes; otherwise only the entry's own.
    any_scheme: bool,
    /// With none stated, the scheme's usual one.
    port: Option<u16>,
}

impl AllowList {
    /// The advisory sites, unless `offline`, and `targets`: each `host`, `host:port` or a URL.
    pub(super) fn new(targets: &[String], offline: bool) -> Self {
        let sites =
            ADVISORY_SITES.iter().filter(|_| !offline).map(|site| (*site, Kind::AdvisorySite));
        let targets = targets.iter().map(|target| (target.trim(), Kind::Target));
        Self(
            targets.chain(sites).filter_map(|(text, kind)| AllowedPlace::new(text, kind)).collect(),
        )
    }

    pub(super) fn kind_of(&self, url: &Url) -> Option<Kind> {
        self.0.iter().find(|entry| entry.covers(url)).map(|entry| entry.kind)
    }

    /// Whether `host` may be reached at the `address` that DNS gave for it.
    pub(super) fn admits(&self, host: &str, address: IpAddr) -> bool {
        match self.0.iter().find(|entry| entry.url.host_str() == Some(host)) {
            Some(entry) if entry.kind == Kind::AdvisorySite => is_public(address),
            // A target, or the operator's proxy. Clouds serve their credentials on a link-local address.
            _ => match address.to_canonical() {
                IpAddr::V4(address) => !address.is_link_local(),
                IpAddr::V6(address) => !address.is_unicast_link_local(),
            },
        }
    }

    /// The places of the `wanted` kinds, with commas between them; `None` if there are none.
    pub(super) fn listed(&self, wanted: impl Fn(Kind) -> bool) -> Option<String> {
        let entries = self.0.iter().filter(|entry| wanted(entry.kind));
        let texts: Vec<_> = entries.map(|entry| entry.text.as_str()).collect();
        (!texts.is_empty()).then(|| texts.join(", "))
    }
}

impl AllowedPlace {
    fn new(text: &str, kind: Kind) -> Option<Self> {
        let any_scheme = !text.contains("://");
        let url = Url::parse(&if any_scheme { format!("http://{text}") } else { text.to_owned() });
        let url =
            url.inspect_err(|error| tracing::warn!(%error, "unusable allow-list entry")).ok()?;
        // The parser drops a port that is its scheme's usual one.
        let port = url.port().or((any_scheme && text.ends_with(":80")).then_some(80));
        Some(Self { text: text.to_owned(), kind, url, any_scheme, port })
    }

    fn covers(&self, url: &Url) -> bool {
        let is_scheme = if self.any_scheme {
            matches!(url.scheme(), "http" | "https")
        } else {
            url.scheme() == self.url.scheme()
        };
        let is_port = match self.port {
            Some(port) => url.port_or_known_default() == Some(port),
            None => url.port().is_none(),
        };
        let below = url.path().strip_prefix(self.url.path().trim_end_matches('/'));
        let is_below = below.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        is_scheme && url.host() == self.url.host() && is_port && is_below
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list() -> AllowList {
        AllowList::new(&["staging.example:8443".into(), "Shop.example".into()], false)
    }

    #[test]
    fn only_listed_hosts_ports_and_paths_are_allowed() {
        let kind = |url: &str| list().kind_of(&url.parse().unwrap());
        assert_eq!(kind("https://github.com/advisories/GHSA-1"), Some(Kind::AdvisorySite));
        assert_eq!(kind("https://staging.example:8443/login"), Some(Kind::Target));
        assert_eq!(kind("http://shop.example/"), Some(Kind::Target));
        for outside in [
            "https://github.com/advisories/../someone",
            "https://github.com/advisories-of-mine",
            "https://osv.dev.other.example/",
            "https://osv.dev@other.example/",
            "http://osv.dev/",
            "https://staging.example/",
            "http://shop.example:22/",
            "ftp://shop.example/",
        ] {
            assert_eq!(kind(outside), None, "{outside}");
        }
    }

    #[test]
    fn a_name_is_judged_again_by_the_address_it_resolves_to() {
        let admits = |host, address: &str| list().admits(host, address.parse().unwrap());
        assert!(admits("osv.dev", "8.8.4.4") && admits("shop.example", "10.0.0.7"));
        for private in
            ["127.0.0.1", "10.0.0.7", "100.64.0.1", "::1", "::ffff:192.168.0.1", "fd00::1"]
        {
            assert!(!admits("osv.dev", private), "{private}");
        }
        assert!(!admits("shop.example", "169.254.0.7"));
    }
}
