//! The weaknesses that a repository is known to have.

use std::path::Path;
use std::{fmt, fs};

use serde::Deserialize;
use serde::de::IgnoredAny;
use smith_finding::{Cwe, Location, Region, RepoPath};

use crate::exit::BadUsage;

/// One known weakness.
#[derive(Debug, PartialEq)]
pub(super) struct Label {
    pub(super) path: RepoPath,
    pub(super) lines: Region,
    /// What a finding may call it; empty for anything.
    pub(super) cwes: Vec<Cwe>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenLabel {
    file: RepoPath,
    start_line: u32,
    end_line: Option<u32>,
    #[serde(default)]
    cwes: Vec<WrittenCwe>,
    /// For the file's readers alone.
    #[serde(default, rename = "note")]
    _note: IgnoredAny,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a weakness id such as CWE-89")]
enum WrittenCwe {
    Number(u32),
    Name(Cwe),
}

pub(super) fn read(path: &Path) -> Result<Vec<Label>, BadUsage> {
    let bytes = fs::read(path).map_err(|error| refused(path, error))?;
    let text = smith_source::decode(&bytes).ok_or_else(|| refused(path, "it is not text"))?;
    let text = smith_config::with_plain_spaces(&text);
    let options = serde_saphyr::options! { coerce_quoted_scalars: true };
    let entries: Vec<WrittenLabel> = serde_saphyr::from_str_with_options(&text, options)
        .map_err(|error| refused(path, error))?;
    if entries.is_empty() {
        return Err(refused(path, "it lists no weakness"));
    }
    Ok(entries.into_iter().map(Label::from).collect())
}

fn refused(path: &Path, why: impl fmt::Display) -> BadUsage {
    BadUsage(format!("cannot use the labels `{}`: {why}", path.display()))
}

impl From<WrittenLabel> for Label {
    fn from(WrittenLabel { file, start_line, end_line, cwes, .. }: WrittenLabel) -> Self {
        let cwes = cwes.into_iter().map(|written| match written {
            WrittenCwe::Number(number) => Cwe(number),
            WrittenCwe::Name(cwe) => cwe,
        });
        let lines = Region::lines(start_line, end_line.unwrap_or(start_line));
        Self { path: file, lines, cwes: cwes.collect() }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", Location::line(self.path.clone(), self.lines.start_line))?;
        self.cwes.iter().try_for_each(|cwe| write!(formatter, " {cwe}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistyped_key_is_refused() {
        let labels = |text: &str| {
            let file = tempfile::NamedTempFile::new().unwrap();
            fs::write(&file, text).unwrap();
            read(file.path()).map_err(|BadUsage(message)| message)
        };
        let read = labels("- {file: a.py, start_line: 3, cwes: [89], note: the search}").unwrap();
        assert_eq!(read[0].cwes, [Cwe(89)]);
        let message = labels("- {file: a.py, start_line: 3, cwe: [89]}").unwrap_err();
        assert!(message.contains("unknown field `cwe`"), "{message}");
    }
}
