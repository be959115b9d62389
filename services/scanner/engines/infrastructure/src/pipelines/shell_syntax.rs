//! The little of a shell's syntax that following a value needs.

use std::ops::Range;

/// Where a script leaves a value for later steps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Store {
    Environment,
    Path,
    Output,
    /// A variable of an Azure pipeline.
    Variable,
}

const STORES: [(&str, Store); 5] = [
    ("GITHUB_ENV", Store::Environment),
    ("GITHUB_PATH", Store::Path),
    ("GITHUB_OUTPUT", Store::Output),
    ("::set-output", Store::Output),
    ("task.setvariable", Store::Variable),
];

/// One line of a script, with those that continue it.
pub(super) struct Line<'t> {
    pub(super) text: &'t str,
    pub(super) range: Range<usize>,
    /// It is in a here-document in which the shell expands nothing.
    pub(super) is_literal: bool,
    /// Where its output goes, and under which name.
    pub(super) store: Option<Store>,
    pub(super) stored_as: Option<&'t str>,
}

pub(super) fn lines(script: &str) -> Vec<Line<'_>> {
    let ranges = commands(script);
    let stores = stores(script, &ranges);
    let mut lines = Vec::with_capacity(ranges.len());
    let mut literal_until = None;
    let mut open_name = None;
    for (range, store) in ranges.into_iter().zip(stores) {
        let text = &script[range.clone()];
        let is_literal = literal_until.is_some();
        literal_until =
            literal_until.filter(|end| *end != text.trim()).or_else(|| quoted_heredoc(text));
        let mut stored_as = open_name;
        if let Some((name, is_opened)) = store.and_then(|_| written_name(text)) {
            stored_as = Some(name);
            open_name = is_opened.then_some(name);
        }
        lines.push(Line { text, range, is_literal, store, stored_as });
    }
    lines
}

/// The lines of `text`. One that ends in a backslash goes on in the next.
fn commands(text: &str) -> Vec<Range<usize>> {
    let (mut commands, mut start, mut end) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        end += line.len();
        if !line.trim_end().ends_with('\\') || end == text.len() {
            commands.push(start..end);
            start = end;
        }
    }
    commands
}

/// For each line, where its output is stored: by its own redirection, or by that of the `{ … }`
/// group or the here-document that it is in.
fn stores(text: &str, lines: &[Range<usize>]) -> Vec<Option<Store>> {
    let mut stores = Vec::with_capacity(lines.len());
    let mut group_start = None;
    let mut heredoc: Option<(&str, Store)> = None;
    for (index, range) in lines.iter().enumerate() {
        let line = text[range.clone()].trim();
        let own = STORES.iter().find(|(marker, _)| line.contains(marker)).map(|&(_, store)| store);
        stores.push(own.or(heredoc.map(|(_, store)| store)));
        heredoc = heredoc.filter(|(end, _)| *end != line);
        if line.starts_with("cat") {
            heredoc = heredoc_end(line).map(|end| end.trim_matches(['\'', '"'])).zip(own);
        } else if line == "{" {
            group_start = Some(index);
        } else if line.starts_with('}')
            && let Some(start) = group_start.take()
        {
            stores[start..].fill(own);
        }
    }
    stores
}

fn heredoc_end(line: &str) -> Option<&str> {
    let (_, after) = line.split_once("<<").filter(|(_, after)| !after.starts_with('<'))?;
    after.trim_start_matches('-').split_whitespace().next()
}

/// The word that ends a here-document in which the shell expands nothing.
fn quoted_heredoc(line: &str) -> Option<&str> {
    heredoc_end(line)?.strip_prefix(['\'', '"'])?.split(['\'', '"']).next()
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Each `$NAME`, `${NAME}` and `$env:NAME` outside single quotes, with the offset of the name.
pub(super) fn expansions(line: &str) -> Vec<(usize, &str)> {
    let mut names = Vec::new();
    let mut quote = None;
    let mut characters = line.char_indices();
    while let Some((offset, character)) = characters.next() {
        match (character, quote) {
            ('\'' | '"', None) => quote = Some(character),
            (_, Some(open)) if character == open => quote = None,
            (_, Some('\'')) => {}
            ('\\', _) => _ = characters.next(),
            ('$', _) => {
                let rest = line[offset + 1..].trim_start_matches('{');
                let rest = rest.strip_prefix("env:").or(rest.strip_prefix("Env:")).unwrap_or(rest);
                let name = rest
                    .split(|character| !is_name_character(character))
                    .next()
                    .unwrap_or_default();
                names.push((line.len() - rest.len(), name));
            }
            _ => {}
        }
    }
    names
}

/// The variable that `NAME=…` or PowerShell's `$NAME = …` sets.
pub(super) fn assigned_name(line: &str) -> Option<&str> {
    let (name, _) = line.trim_start().split_once('=')?;
    let name = name.trim_start_matches("export ").trim_start_matches("local ");
    let name = name.strip_prefix('$').map_or(name, str::trim_end);
    (!name.is_empty() && name.chars().all(is_name_character)).then_some(name)
}

/// The name that a line stores a value under, and whether the value follows on later lines.
fn written_name(line: &str) -> Option<(&str, bool)> {
    if let Some((_, after)) =
        line.split_once("set-output name=").or(line.split_once("setvariable variable="))
    {
        return Some((after.split(|character| !is_part_of_name(character)).next()?, false));
    }
    let end = [line.find('='), line.find("<<")].into_iter().flatten().min()?;
    let name = line[..end].rsplit(|character| !is_part_of_name(character)).next()?;
    (!name.is_empty()).then_some((name, line[end..].starts_with('<')))
}

/// The platforms allow more in a name than a shell does.
fn is_part_of_name(character: char) -> bool {
    is_name_character(character) || matches!(character, '-' | '.')
}
