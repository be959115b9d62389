//! A manifest's text, and the ways to parse it that keep track of lines.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use smith_finding::{Location, RepoPath};
use smith_source::ReadError;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Files;
use super::xml::XmlTree;

/// A reference may stand for an entity as long as the file. Bounding the file's length times its
/// references bounds the memory that expanding them takes.
const MAX_ENTITY_PRODUCT: usize = 1 << 20;

/// Why a manifest gave no dependencies. The messages read on from the file's name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FormatError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("line {line}: {problem}")]
    Syntax { line: u32, problem: String },
    #[error("{0}")]
    Invalid(&'static str),
    #[error("it depends on {path}: {source}")]
    Inherited { path: RepoPath, source: Box<FormatError> },
}

impl FormatError {
    /// The same error, as one of the file that inherits from the file at `path`.
    pub(crate) fn inherited_from(self, path: &RepoPath) -> Self {
        Self::Inherited { path: path.clone(), source: Box::new(self) }
    }
}

pub(crate) struct Document<'a> {
    pub(crate) files: &'a Files<'a>,
    pub(crate) path: RepoPath,
    pub(crate) text: String,
    line_ends: Vec<usize>,
}

impl<'a> Document<'a> {
    pub(crate) fn open(files: &'a Files<'a>, path: &RepoPath) -> Result<Self, FormatError> {
        let text = files.tree.read_text(path)?;
        Ok(Self::new(files, path.clone(), text))
    }

    pub(crate) fn new(files: &'a Files<'a>, path: RepoPath, text: String) -> Self {
        let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Self { files, path, text, line_ends }
    }

    fn line_at(&self, offset: usize) -> u32 {
        self.line_ends.partition_point(|&end| end < offset) as u32 + 1
    }

    /// The line that holds the byte at `offset`.
    pub(crate) fn at(&self, offset: usize) -> Location {
        Location::line(self.path.clone(), self.line_at(offset))
    }

    /// The line on which `part`, a slice of the text, starts. Any other string is on line 1.
    pub(crate) fn locate(&self, part: &str) -> Location {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        self.at(if offset <= self.text.len() { offset } else { 0 })
    }

    /// The line on which a YAML value starts.
    pub(crate) fn place_of<T>(&self, value: &serde_saphyr::Spanned<T>) -> Location {
        Location::line(self.path.clone(), (value.referenced.line() as u32).max(1))
    }

    /// The text from the start of the line at `location` to the end of the file.
    pub(crate) fn text_from(&self, location: &Location) -> &str {
        let earlier_lines = location.start_line().unwrap_or(1) as usize - 1;
        let last_end = earlier_lines.checked_sub(1).and_then(|last| self.line_ends.get(last));
        &self.text[last_end.map_or(0, |end| end + 1)..]
    }

    /// An error about the line on which `part` starts.
    pub(crate) fn error(&self, part: &str, problem: &str) -> FormatError {
        syntax(self.locate(part).start_line().unwrap_or(1), problem)
    }

    pub(crate) fn json<'t, T: Deserialize<'t>>(&'t self) -> Result<T, FormatError> {
        serde_json::from_str(&self.text).map_err(|error| syntax(error.line() as u32, &error))
    }

    /// Each of the file's YAML documents.
    pub(crate) fn yaml<'t, T: Deserialize<'t>>(&'t self) -> Result<Vec<T>, FormatError> {
        // The largest monorepos pass the default budget, and the file's size is bounded already.
        let budget = serde_saphyr::budget! { max_events: usize::MAX, max_nodes: usize::MAX };
        let options = serde_saphyr::options! { with_snippet: false, budget: budget };
        serde_saphyr::from_multiple_with_options(&self.text, options)
            .map_err(|error| syntax(error.location().map_or(1, |at| at.line() as u32), &error))
    }

    pub(crate) fn toml(&self) -> Result<Spanned<DeValue<'_>>, FormatError> {
        let table = DeTable::parse(&self.text).map_err(|error| {
            syntax(self.line_at(error.span().map_or(0, |span| span.start)), error.message())
        })?;
        Ok(Spanned::new(0..0, DeValue::Table(table.into_inner())))
    }

    pub(super) fn xml(&self) -> Result<XmlTree, FormatError> {
        if self.text.contains("<!ENTITY")
            && self.text.matches('&').count() * self.text.len() > MAX_ENTITY_PRODUCT
        {
            return Err(FormatError::Invalid("has too many references to its own entities"));
        }
        let xml = XmlTree::parse(&self.text)
            .map_err(|error| syntax(self.line_at(error.offset), error.problem))?;
        if xml.root().name().eq_ignore_ascii_case("html") {
            return Err(FormatError::Invalid("is a web page"));
        }
        Ok(xml)
    }

    /// The file at `relative` from this one, if the tree has it.
    pub(crate) fn beside(&self, relative: &str) -> Option<RepoPath> {
        self.files.beside(&self.path, relative)
    }
}

/// Parsers quote the value that they stumbled on, which may be a credential, and then its place.
fn syntax(line: u32, problem: impl fmt::Display) -> FormatError {
    let text = problem.to_string();
    let text = text.split(" at line ").next().unwrap_or_default();
    let problem = match (text.split_once('"'), text.rsplit_once('"')) {
        (Some((before, _)), Some((_, after))) => format!("{}{after}", before.trim_end()),
        _ => text.to_owned(),
    };
    FormatError::Syntax { line: line.max(1), problem }
}

/// A JSON string that points into the document, so that [`Document::locate`] finds its line.
#[derive(Debug, Default, Deserialize)]
#[serde(transparent)]
pub(crate) struct Text<'t>(#[serde(borrow)] Cow<'t, str>);

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// A map in the file's order. Generators write an empty one as `[]` or `null` too.
#[derive(Debug)]
pub(crate) struct Entries<K, V>(Vec<(K, V)>);

impl<K, V> Default for Entries<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K, V> Deref for Entries<K, V> {
    type Target = [(K, V)];

    fn deref(&self) -> &[(K, V)] {
        &self.0
    }
}

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Deserialize<'de> for Entries<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntriesVisitor(PhantomData))
    }
}

struct EntriesVisitor<K, V>(PhantomData<(K, V)>);

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Visitor<'de> for EntriesVisitor<K, V> {
    type Value = Entries<K, V>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Entries)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        match list.next_element::<IgnoredAny>()? {
            None => Ok(Entries::default()),
            Some(_) => Err(serde::de::Error::invalid_type(serde::de::Unexpected::Seq, &self)),
        }
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Entries::default())
    }
}
