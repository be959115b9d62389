//! The console's own addresses, and the values in addresses and forms.

use std::str::FromStr;

use tonic::Status;
use url::{Position, Url, form_urlencoded};

/// The names and values of a query or a form, in order.
#[derive(Clone, Default)]
pub(crate) struct Fields(Vec<(String, String)>);

impl Fields {
    pub(crate) fn parse(encoded: &[u8]) -> Self {
        Self(form_urlencoded::parse(encoded).into_owned().collect())
    }

    /// Each value of `name` that is not blank, trimmed.
    pub(crate) fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        let named = self.0.iter().filter(move |(key, _)| key == name);
        named.map(|(_, value)| value.trim()).filter(|value| !value.is_empty())
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.all(name).next()
    }

    /// The value of `name`; empty if there is none.
    pub(crate) fn text(&self, name: &str) -> String {
        self.get(name).unwrap_or_default().to_owned()
    }

    pub(crate) fn required(&self, name: &str) -> Result<String, Status> {
        let value = self.get(name).map(str::to_owned);
        value.ok_or_else(|| Status::invalid_argument(format!("`{name}` is missing")))
    }

    pub(crate) fn parsed<T: FromStr>(&self, name: &str) -> Result<Option<T>, Status> {
        let Some(value) = self.get(name) else { return Ok(None) };
        let invalid = |_| Status::invalid_argument(format!("`{value}` is not valid for `{name}`"));
        value.parse().map(Some).map_err(invalid)
    }

    pub(crate) fn with(mut self, name: &str, value: impl ToString) -> Self {
        self = self.without(name);
        self.0.push((name.to_owned(), value.to_string()));
        self
    }

    pub(crate) fn without(mut self, name: &str) -> Self {
        self.0.retain(|(key, _)| key != name);
        self
    }

    /// The address of the page at `path` with these as its query. Blank ones are left out.
    pub(crate) fn at(&self, path: &str) -> String {
        let stated = self.0.iter().filter(|(_, value)| !value.is_empty());
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(stated).finish();
        if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
    }
}

/// The address of the page at `path` with this query.
pub(crate) fn page(path: &str, query: &[(&str, &str)]) -> String {
    let owned = query.iter().map(|&(name, value)| (name.to_owned(), value.to_owned()));
    Fields(owned.collect()).at(path)
}

pub(crate) fn finding(repository_key: &str, number: u32) -> String {
    page("/finding", &[("key", repository_key), ("number", &number.to_string())])
}

pub(crate) fn repository(key: &str) -> String {
    page("/repository", &[("key", key)])
}

pub(crate) fn package(name: &str) -> String {
    page("/packages", &[("package", name)])
}

pub(crate) fn advisory(id: &str) -> String {
    page("/advisory", &[("advisory", id)])
}

pub(crate) fn run(id: &str) -> String {
    page("/run", &[("id", id)])
}

pub(crate) fn sweep(id: &str) -> String {
    page("/sweep", &[("id", id)])
}

/// The path and query of `address` if it is a page of the console, and else the front page. A
/// visitor is never sent to another site by an address that someone else made.
pub(crate) fn local(address: Option<&str>) -> String {
    let home = Url::parse("http://console/").expect("it is a URL");
    let target = address.and_then(|address| home.join(address).ok());
    match target {
        // Browsers read a path that begins with two slashes as another host.
        Some(url) if url.origin() == home.origin() && !url.path().starts_with("//") => {
            url[Position::BeforePath..Position::AfterQuery].to_owned()
        }
        _ => "/".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_page_of_the_console_is_returned_to() {
        assert_eq!(local(Some("/findings?owner=%40pay")), "/findings?owner=%40pay");
        for foreign in [
            "//other.example",
            "/\\other.example",
            "/.//other.example",
            "/\t/other.example",
            "data:,",
        ] {
            assert_eq!(local(Some(foreign)), "/", "{foreign}");
        }
    }
}
