//! Parsers for flags that take one of a few names.

use std::ffi::OsStr;
use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Command};
use smith_finding::Severity;

pub(crate) fn severity() -> impl TypedValueParser<Value = Severity> {
    one_of::<Severity>(["critical", "high", "medium", "low", "info"])
}

/// Parses one of `names`, which help and completions then list.
pub(crate) fn one_of<T>(names: [&'static str; 5]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    Trimmed(names.into()).try_map(|name| name.parse())
}

/// Takes a name with space around it, as in `--output "sarif, html"`.
#[derive(Clone)]
pub(crate) struct Trimmed(pub(crate) PossibleValuesParser);

impl TypedValueParser for Trimmed {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        argument: Option<&Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        self.0.parse_ref(command, argument, value.to_string_lossy().trim().as_ref())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        self.0.possible_values()
    }
}
