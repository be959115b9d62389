//! `.npmrc`. Only its registry addresses are read, so no other setting can steer the audit.

use crate::formats::{Document, FormatError};
use crate::manifest::{Feed, Manifest};

pub(crate) fn read(document: &Document<'_>, manifest: &mut Manifest) -> Result<(), FormatError> {
    for (key, value) in document.text.lines().filter_map(|line| line.split_once('=')) {
        let scope = match key.trim().split_once(':') {
            Some((scope, "registry")) if scope.starts_with('@') => Some(scope.to_owned()),
            None if key.trim() == "registry" => None,
            _ => continue,
        };
        let url = value.split_whitespace().next().unwrap_or_default().trim_matches(['"', '\'']);
        manifest.add_feed(Feed { scope, ..Feed::new(url, document.locate(key)) });
    }
    Ok(())
}
