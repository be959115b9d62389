//! Styled lines that are safe to print in a terminal or a CI log.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use smith_finding::{Severity, printable};

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const RED: Style = AnsiColor::Red.on_default();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default();
pub(crate) const CYAN: Style = AnsiColor::Cyan.on_default();

/// The colour of a severity.
pub(crate) fn colour(severity: Severity) -> Style {
    match severity {
        Severity::Critical => AnsiColor::Magenta.on_default(),
        Severity::High => RED,
        Severity::Medium => YELLOW,
        Severity::Low => AnsiColor::Blue.on_default(),
        Severity::Info => PLAIN,
    }
}

/// Text for a terminal. Lines are the only way in, so nothing reaches it unescaped.
#[derive(Default)]
pub(crate) struct Screen(String);

impl Screen {
    /// Adds one line made of `spans`.
    pub(crate) fn line(&mut self, spans: &[(Style, &str)]) {
        // A command can straddle spans once styles are stripped, so the line is defused whole.
        // Both passes replace characters one for one, which keeps the spans' lengths.
        let whole: String = spans.iter().map(|(_, text)| *text).collect();
        let safe = defused(printable(&whole));
        let mut characters = safe.chars();
        for (style, text) in spans.iter().filter(|(_, text)| !text.is_empty()) {
            let rest = characters.as_str();
            characters.nth(text.chars().count() - 1);
            let text = &rest[..rest.len() - characters.as_str().len()];
            write!(self.0, "{style}{text}{style:#}").expect("a string takes any text");
        }
        self.0.push('\n');
    }

    /// Adds an empty line, unless the screen is empty or ends with one.
    pub(crate) fn gap(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
    }

    pub(crate) fn finish(self) -> String {
        self.0
    }
}

/// `line` with a look-alike for one character of each command that a CI runner would obey:
/// `::name` at its start, and `##[`, `##vso[` or `##teamcity[` anywhere.
fn defused(mut line: String) -> String {
    if line.trim_start().starts_with("::") {
        line = line.replacen(':', "∶", 1);
    }
    if !line.contains("##") {
        return line;
    }
    let mut safe = String::with_capacity(line.len());
    for (index, character) in line.char_indices() {
        let is_command = character == '#' && opens_command(&line, index);
        safe.push(if is_command { '♯' } else { character });
    }
    safe
}

/// Whether the `#` at `index` is the second one of `##name[`.
fn opens_command(line: &str, index: usize) -> bool {
    let after_name = line[index + 1..].trim_start_matches(|next: char| next.is_ascii_alphabetic());
    line[..index].ends_with('#') && after_name.starts_with('[')
}
