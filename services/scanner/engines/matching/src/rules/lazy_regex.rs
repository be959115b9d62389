//! A regex that is compiled when it is first run.

use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::meta;
use regex_automata::util::syntax;

/// The backtracking steps that one search may take.
const BACKTRACK_LIMIT: usize = 1_000_000;

/// From this length, a line is worth a regex that skips ahead to its own literals. On shorter ones
/// that saves nothing, and building it is most of the cost of compiling.
const LONG_LINE_BYTES: usize = 2000;

/// Where a rule comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RuleOrigin {
    Builtin,
    Custom,
}

/// Why a regex gave no answer.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum RegexError {
    #[error("{0}")]
    Invalid(String),
    #[error("it passed its backtracking limit")]
    Limit,
}

/// One match, as byte ranges of the whole text.
#[derive(Clone, Debug)]
pub(crate) struct RegexMatch {
    pub(crate) whole: Range<usize>,
    /// The group `secret`, or else the whole match.
    pub(crate) secret: Range<usize>,
    /// The group `name`.
    pub(crate) name: Option<Range<usize>>,
}

impl RegexMatch {
    /// `group` gives the range of a named group. It and `whole` count from `line_start`.
    fn new(
        text: &str,
        line_start: usize,
        whole: Range<usize>,
        group: impl Fn(&str) -> Option<Range<usize>>,
    ) -> Self {
        // An ASCII regex can stop inside a character.
        let in_text = |range: Range<usize>| {
            text.floor_char_boundary(line_start + range.start)
                ..text.ceil_char_boundary(line_start + range.end)
        };
        Self {
            secret: in_text(group("secret").unwrap_or(whole.clone())),
            name: group("name").map(in_text),
            whole: in_text(whole),
        }
    }
}

#[derive(Debug)]
enum Engine {
    /// Compiles many times faster without Unicode's classes, which no built-in rule needs.
    Ascii(meta::Regex),
    Full(fancy_regex::Regex),
}

#[derive(Debug)]
pub(crate) struct LazyRegex {
    text: String,
    origin: RuleOrigin,
    for_short_lines: OnceLock<Result<Engine, RegexError>>,
    for_long_lines: OnceLock<Result<Engine, RegexError>>,
}

impl LazyRegex {
    pub(crate) fn new(text: String, origin: RuleOrigin) -> Self {
        Self { text, origin, for_short_lines: OnceLock::new(), for_long_lines: OnceLock::new() }
    }

    pub(crate) fn compile(&self) -> Result<(), RegexError> {
        self.engine_for("").map(drop)
    }

    pub(crate) fn is_match(&self, line: &str) -> Result<bool, RegexError> {
        match self.engine_for(line)? {
            Engine::Ascii(regex) => Ok(regex.is_match(line.as_bytes())),
            Engine::Full(regex) => regex.is_match(line).map_err(|_| RegexError::Limit),
        }
    }

    /// The matches in `text[line]`, as ranges of `text`.
    pub(crate) fn find_all(
        &self,
        text: &str,
        line: Range<usize>,
    ) -> Result<Vec<RegexMatch>, RegexError> {
        let haystack = &text[line.clone()];
        let mut matches = Vec::new();
        match self.engine_for(haystack)? {
            Engine::Ascii(regex) if regex.captures_len() == 1 => {
                for whole in regex.find_iter(haystack) {
                    matches.push(RegexMatch::new(text, line.start, whole.range(), |_| None));
                }
            }
            // Most lines do not match, and asking for groups allocates.
            Engine::Ascii(regex) if !regex.is_match(haystack) => {}
            Engine::Ascii(regex) => {
                for groups in regex.captures_iter(haystack) {
                    let whole = groups.get_match().map_or(0..0, |whole| whole.range());
                    matches.push(RegexMatch::new(text, line.start, whole, |name| {
                        Some(groups.get_group_by_name(name)?.range())
                    }));
                }
            }
            Engine::Full(regex) => {
                for groups in regex.captures_iter(haystack) {
                    let groups = groups.map_err(|_| RegexError::Limit)?;
                    let whole = groups.get(0).map_or(0..0, |whole| whole.range());
                    matches.push(RegexMatch::new(text, line.start, whole, |name| {
                        Some(groups.name(name)?.range())
                    }));
                }
            }
        }
        Ok(matches)
    }

    fn engine_for(&self, line: &str) -> Result<&Engine, RegexError> {
        let is_long = line.len() >= LONG_LINE_BYTES;
        let engine = if is_long { &self.for_long_lines } else { &self.for_short_lines };
        engine.get_or_init(|| self.build_engine(is_long)).as_ref().map_err(Clone::clone)
    }

    fn build_engine(&self, skips_to_literals: bool) -> Result<Engine, RegexError> {
        if self.origin == RuleOrigin::Builtin
            && let Some(regex) = ascii_regex(&self.text, skips_to_literals)
        {
            return Ok(Engine::Ascii(regex));
        }
        let full =
            fancy_regex::RegexBuilder::new(&self.text).backtrack_limit(BACKTRACK_LIMIT).build();
        full.map(Engine::Full).map_err(|error| RegexError::Invalid(reason(&error)))
    }
}

/// `None` if the regex needs Unicode or look-around.
fn ascii_regex(text: &str, skips_to_literals: bool) -> Option<meta::Regex> {
    // A scan compiles dozens of regexes and runs most on a few lines, which never repays the DFAs
    // that are built ahead of time.
    let config = meta::Config::new()
        .utf8_empty(false)
        .dfa(false)
        .onepass(false)
        .auto_prefilter(skips_to_literals);
    let syntax = syntax::Config::new().unicode(false).utf8(false);
    meta::Builder::new().configure(config).syntax(syntax).build(text).ok()
}

/// What is wrong with a regex. For a plain syntax error, the library's own message says only that
/// there is one.
fn reason(error: &fancy_regex::Error) -> String {
    if let fancy_regex::Error::CompileError(compile) = error
        && let fancy_regex::CompileError::InnerError(inner) = compile.as_ref()
        && let Some(regex_syntax::Error::Parse(syntax)) = inner.syntax_error()
    {
        return syntax.kind().to_string();
    }
    error.to_string()
}
