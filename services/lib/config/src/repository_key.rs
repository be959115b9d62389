//! One name for a repository, whichever address it was scanned by.

use std::fmt;

use url::{Position, Url};

use crate::{clone_address, web_form};

/// A repository's host and path in lower case, such as `github.com/acme/api`, or else its folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RepositoryKey(String);

impl RepositoryKey {
    /// The key of the repository at a URL or in a folder.
    pub fn of(address: &str) -> Self {
        match web_address(address) {
            Some(url) => {
                let host_and_path = &url[Position::BeforeHost..Position::AfterPath];
                Self(without_suffix(host_and_path).to_lowercase())
            }
            None => Self(without_suffix(address).to_owned()),
        }
    }

    /// The key that a person means by a URL, a folder, or a host and path with no scheme.
    pub fn typed(text: &str) -> Self {
        let text = text.trim();
        let is_address = text.starts_with('/') || text.contains("://") || text.contains('@');
        if is_address { Self::of(text) } else { Self(without_suffix(text).to_lowercase()) }
    }

    /// The key as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// What a repository is shown as: its web address, or else its folder.
pub fn repository_name(address: &str) -> String {
    let name = web_address(address).map_or_else(|| address.to_owned(), String::from);
    without_suffix(&name).to_owned()
}

fn web_address(address: &str) -> Option<Url> {
    let url = clone_address(address).ok().filter(Url::has_host)?;
    Some(web_form(&url))
}

fn without_suffix(name: &str) -> &str {
    name.trim_end_matches('/').trim_end_matches(".git")
}

/// A key that the API or the store has given.
impl From<String> for RepositoryKey {
    fn from(key: String) -> Self {
        Self(key)
    }
}

impl From<RepositoryKey> for String {
    fn from(key: RepositoryKey) -> Self {
        key.0
    }
}

impl fmt::Display for RepositoryKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
