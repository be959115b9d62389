//! Surroundings that give a credential-like value another explanation.
//!
//! Such a value is still reported, and masked, but does not rank High.

use std::ops::Range;

use super::rescan::MAX_LINES_BELOW;
use super::words::{self, is_hex, is_listed};
use super::{example_comment, randomness};
use crate::document::Document;

/// How far from a value its surroundings reach on each side, however long the lines are.
const REACH_BYTES: usize = 300;

/// A name with one of these is that of something that no vendor means to be published.
const PRIVATE_WORDS: &str = "secret password passwd passphrase pass pwd private admin master server \
    auth authorization bearer refresh signing encryption credential credentials";

/// Services that identify a page or an app by a key that is shipped in it.
const CLIENT_SERVICES: &str = "firebase firebaseapp firebaseio algolia docsearch typesense map maps \
    googlemaps amap places picker analytics mixpanel amplitude segment posthog bugsnag crashlytics \
    fabric appcenter revenuecat airbrake raygun browser frontend anon";

/// Build tools copy variables that start so into the page.
const PUBLISHED_VARIABLES: [&str; 6] =
    ["VITE_", "REACT_APP_", "VUE_APP_", "GATSBY_", "_PUBLIC_", "NG_APP_"];

/// A key for one of these costs money wherever it is, and its vendor says to keep it on a server.
const METERED_SERVICES: [&str; 5] = ["gemini", "genai", "generative", "openai", "anthropic"];

const PAGE_EXTENSIONS: &str =
    "html htm xhtml jade pug hbs twig njk liquid vue svelte jsx tsx plist";
const SERVED_FOLDERS: &str = "static public assets www webapp wwwroot dist";

const MEDIA_EXTENSIONS: &str = "png jpg jpeg gif svg webp ico mp3 mp4 webm m3u8 pdf woff woff2";
const EXPIRY_PARAMETERS: &str = "e exp expires expire expiry se";

const ACCOUNT_WORDS: &str = "user users username account login email role nickname salt column";
const CONNECTION_WORDS: &str = "host hostname url uri port server database db jdbc smtp datasource \
    connect connection postgres mysql redis";

/// The lengths of MD5, SHA-1 and the SHA-2 family in hexadecimal, and then in base64.
const HEX_DIGESTS: [usize; 6] = [32, 40, 56, 64, 96, 128];
const BASE64_DIGESTS: [usize; 3] = [28, 44, 88];

/// The variables with which a database's image sets up its first account.
const IMAGE_VARIABLES: &str = "POSTGRES_PASSWORD MYSQL_PASSWORD MYSQL_ROOT_PASSWORD \
    MARIADB_PASSWORD MARIADB_ROOT_PASSWORD SA_PASSWORD MSSQL_SA_PASSWORD MONGO_INITDB_ROOT_PASSWORD";

/// A value in its document.
pub(super) struct Surroundings<'a, 't> {
    document: &'a Document<'t>,
    span: &'a Range<usize>,
    /// What the value is assigned to. With no name this is empty, which mentions no word.
    name: &'t str,
    value: &'t str,
    /// The text of its line before and after it.
    lead: &'t str,
    rest: &'t str,
    /// The lines above and below it, and its own.
    nearby: &'t str,
}

impl<'a, 't> Surroundings<'a, 't> {
    pub(super) fn new(
        document: &'a Document<'t>,
        span: &'a Range<usize>,
        name: Option<&'t str>,
    ) -> Self {
        let text = document.text;
        let before =
            &text[text.ceil_char_boundary(span.start.saturating_sub(REACH_BYTES))..span.start];
        let after = &text[span.end..text.floor_char_boundary(span.end + REACH_BYTES)];
        let above: usize =
            before.rsplit('\n').take(MAX_LINES_BELOW).map(|line| line.len() + 1).sum();
        let below: usize = after.split('\n').take(MAX_LINES_BELOW).map(|line| line.len() + 1).sum();
        Self {
            document,
            span,
            name: name.unwrap_or_default(),
            value: &text[span.clone()],
            lead: before.rsplit('\n').next().unwrap_or(before),
            rest: after.split('\n').next().unwrap_or(after),
            nearby: &text[span.start + 1 - above..span.end + below - 1],
        }
    }

    /// Why a value that only its context gave away may be no credential worth a High.
    pub(super) fn doubt(&self) -> Option<&'static str> {
        if example_comment::is_at(self.document, self.span.start) {
            Some("The value is in a comment that reads as an example.")
        } else if self.is_called_an_example() {
            Some("A comment beside the value calls it an example.")
        } else if self.document.lowercase_path.starts_with(".git/") {
            Some("The value is in a message, where most such values are examples.")
        } else if self.is_in_shared_link() {
            Some("The value is a part of a link that is made to be shared.")
        } else if self.is_in_recorded_answer() {
            Some("The value seems to come from a server's answer, and to have lasted one session.")
        } else if !self.name.is_empty() && !self.is_named_private() && self.is_for_clients() {
            Some(SHIPPED)
        } else if self.is_stored_hash() || self.is_among_digests() || self.has_in_name("salt") {
            Some("The value looks like a hash or a salt.")
        } else if self.is_id() {
            Some("The value looks like the id of a credential that is kept elsewhere.")
        } else if self.is_for_testing() {
            Some("The value seems to serve only tests.")
        } else {
            None
        }
    }

    /// Whether the value is one that a page or an app hands to everyone who uses it.
    pub(super) fn is_for_clients(&self) -> bool {
        let nearby = self.nearby.to_ascii_lowercase();
        if METERED_SERVICES.iter().any(|service| nearby.contains(service)) {
            return false;
        }
        let name: Vec<_> = words::split(self.name).collect();
        let is_client_token =
            name.windows(2).any(|pair| is_listed("client", pair[0]) && is_listed("token", pair[1]));
        // A flat list of settings has many services side by side, so only its own line counts.
        let is_bare = name.len() <= 2 && !words::is_constant(self.name);
        let is_named = !self.name.is_empty() || self.lead.contains('_');
        let context = match self.lead {
            // Code that calls a service by its address may as well run on a server.
            lead if lead.contains("://") && !self.name.is_empty() => "",
            lead if is_named && !is_bare => lead,
            _ => self.nearby,
        };
        is_client_token
            || self.is_in_client_file()
            || PUBLISHED_VARIABLES.iter().any(|start| self.lead.contains(start))
            || self.has_in_name(CLIENT_SERVICES)
            || mentions(&context.replace(self.value, "").replace(".map(", ""), CLIENT_SERVICES)
    }

    fn is_in_client_file(&self) -> bool {
        let (path, lowercase) = (self.document.path, &self.document.lowercase_path);
        let extension = path.extension().unwrap_or_default();
        let is_served = path.folder().split('/').any(|folder| is_listed(SERVED_FOLDERS, folder));
        is_listed(PAGE_EXTENSIONS, extension)
            || (extension == "js" && (is_served || lowercase.ends_with(".min.js")))
            || lowercase.ends_with("androidmanifest.xml")
            || lowercase.contains("res/values")
            || lowercase.contains("google-services")
            || mentions(path.file_name(), "firebase docusaurus")
    }

    fn is_called_an_example(&self) -> bool {
        let comment = self.rest.split_once(" #").or_else(|| self.rest.split_once(" //"));
        comment.is_some_and(|(_, comment)| mentions(comment, "your example dummy fake placeholder"))
    }

    fn is_named_private(&self) -> bool {
        self.has_in_name(PRIVATE_WORDS) || words::names_a_password(self.name)
    }

    fn has_in_name(&self, list: &str) -> bool {
        mentions(self.name, list)
    }

    /// Whether it is in the query of a link that expires, leads to an image, or is there to click.
    fn is_in_shared_link(&self) -> bool {
        let (before, link) = self.lead.rsplit_once("http").unwrap_or(("", self.lead));
        let Some((address, query)) = link.split_once('?').filter(|_| !link.contains(ends_link))
        else {
            return false;
        };
        let later = self.rest.split(ends_link).next().unwrap_or_default();
        let parameters = query.split(['&', ';']).chain(later.split(['&', ';']));
        let mut names = parameters.filter_map(|parameter| Some(parameter.split_once('=')?.0));
        let attribute = before.trim_end_matches(['"', '\'', '\\']);
        let is_shared = names.any(|name| is_listed(EXPIRY_PARAMETERS, name))
            || query.contains("alt=media")
            || is_listed(MEDIA_EXTENSIONS, address.rsplit('.').next().unwrap_or_default())
            || ["href=", "src=", "]("].iter().any(|start| attribute.ends_with(start));
        is_shared && !self.has_in_name("secret") && !words::names_a_password(self.name)
    }

    /// Whether it has a digest's shape, and is a password in a database or in the record of a user.
    fn is_stored_hash(&self) -> bool {
        let is_base64_digest =
            BASE64_DIGESTS.contains(&self.value.len()) && self.value.ends_with('=');
        (self.is_hex_digest() || is_base64_digest)
            && (words::names_a_password(self.name) || self.has_in_name("credential"))
            && !words::is_constant(self.name)
            && (self.document.lowercase_path.ends_with(".sql") || self.is_of_an_account())
    }

    fn is_of_an_account(&self) -> bool {
        (mentions(self.nearby, ACCOUNT_WORDS) || self.is_compared_or_hashed())
            && !mentions(self.lead, CONNECTION_WORDS)
            && !self.nearby.lines().any(starts_with_connection_setting)
    }

    fn is_compared_or_hashed(&self) -> bool {
        let lead = self.lead.trim_end_matches(['"', '\'', ' ']);
        lead.ends_with("==") || lead.ends_with("!=") || self.has_in_name("encrypt encode")
    }

    /// Whether it is in a saved form, or among the fields with which OAuth hands out a token.
    fn is_in_recorded_answer(&self) -> bool {
        let is_granted = self.has_in_name("token")
            && ["expires_in", "token_type"].iter().any(|field| self.nearby.contains(field));
        is_granted
            || self.lead.rsplit('<').next().is_some_and(|tag| tag.contains("type=\"hidden\""))
    }

    fn is_hex_digest(&self) -> bool {
        HEX_DIGESTS.contains(&self.value.len()) && is_hex(self.value)
    }

    /// Whether it is one row in a table of checksums, whose key happens to name a credential.
    fn is_among_digests(&self) -> bool {
        if !is_hex(self.value) {
            return false;
        }
        let unrelated_rows = self.nearby.lines().filter(|line| {
            has_hex_of_length(line, self.value.len())
                && !words::names_a_credential(line)
                && !mentions(line, "key id")
        });
        unrelated_rows.count() >= 2
            || mentions(self.document.path.file_name(), "checksum checksums hashes digests")
    }

    fn is_id(&self) -> bool {
        randomness::is_uuid(self.value) && self.has_in_name("creds credential credentials")
    }

    /// Whether its prefix says so, or it sets up a service that lasts for one run of CI.
    fn is_for_testing(&self) -> bool {
        let mut prefixes = self.value.split(['_', '-']).rev().skip(1);
        let path = &self.document.lowercase_path;
        let is_ci = mentions(path, "ci travis circleci workflows e2e")
            && !mentions(path, "deploy deployment release prod production");
        let is_throwaway = is_listed(IMAGE_VARIABLES, self.name)
            || self.lead.contains("localhost")
            || self.lead.contains("APP_KEY")
            || (self.has_in_name("secret") && self.has_in_name("cookie session base django"));

        let is_sandbox = mentions(self.lead, "sandbox") && !mentions(self.lead, "false");
        prefixes.any(|prefix| is_listed("test sandbox", prefix))
            || is_sandbox
            || self.is_rails_development_key()
            || (is_ci && is_throwaway)
    }

    /// Rails generates these in `secrets.yml`, and never uses them in production.
    fn is_rails_development_key(&self) -> bool {
        if self.name != "secret_key_base" {
            return false;
        }
        let above = self.nearby.lines().take_while(|line| !line.contains(self.value));
        let section = above.filter(|line| line.ends_with(':')).last();
        section.is_some_and(|section| is_listed("development: test:", section))
    }
}

/// The remark on a key that is for clients.
pub(super) const SHIPPED: &str =
    "The key seems to be one that ships in a page or an app. Restrict what it may do.";

fn mentions(text: &str, list: &str) -> bool {
    words::split(text).any(|word| is_listed(list, word))
}

fn starts_with_connection_setting(line: &str) -> bool {
    line.split_once([':', '=']).is_some_and(|(name, _)| mentions(name, CONNECTION_WORDS))
}

fn ends_link(character: char) -> bool {
    character.is_whitespace() || "\"'<>".contains(character)
}

fn has_hex_of_length(line: &str, length: usize) -> bool {
    line.split(['"', '\'', ' ', '=']).any(|part| part.len() == length && is_hex(part))
}
