//! The properties and version intervals that Maven and MSBuild have in common.

use smith_finding::Location;

/// No name, version or address is longer, so properties cannot multiply each other without end.
const MAX_EXPANDED_BYTES: usize = 2048;
const MAX_EXPANSIONS: usize = 64;

/// One value that a property is given.
#[derive(Clone)]
pub(super) struct Setting {
    pub(super) value: String,
    pub(super) location: Location,
    /// Whether it is under a condition or in a profile, and so only one of the alternatives.
    pub(super) is_conditional: bool,
}

/// Replaces each property between `open` and `close`. It stops at the first that has no value.
pub(super) fn expand<'p>(
    text: &str,
    (open, close): (&str, char),
    value_of: impl Fn(&str) -> Option<&'p String>,
) -> String {
    let mut text = text.to_owned();
    for _ in 0..MAX_EXPANSIONS {
        let Some((before, rest)) = text.split_once(open) else { break };
        let Some((name, after)) = rest.split_once(close) else { break };
        let Some(value) = value_of(name) else { break };
        if text.len() + value.len() > MAX_EXPANDED_BYTES {
            break;
        }
        text = [before, value, after].concat();
    }
    text
}

/// The name of the property that is all of `text`.
pub(super) fn sole_property<'t>(text: &'t str, (open, close): (&str, char)) -> Option<&'t str> {
    text.strip_prefix(open)?.strip_suffix(close).filter(|name| !name.contains(close))
}

/// The one version in an interval such as `[1.2]` or `[1.2,1.2]`.
pub(super) fn exact_interval(interval: &str) -> Option<&str> {
    let inner = interval.strip_prefix('[')?.strip_suffix(']')?;
    let (low, high) = inner.split_once(',').unwrap_or((inner, inner));
    (low.trim() == high.trim()).then_some(low.trim())
}
