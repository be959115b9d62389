//! The import statements of each language, read line by line.

use smith_finding::RepoPath;

use crate::Ecosystem;

/// How many lines one statement's list of names may take.
const MAX_STATEMENT_LINES: usize = 50;
/// A longer line is minified.
const MAX_LINE_BYTES: usize = 2000;

#[derive(Clone)]
pub(super) struct Import {
    pub(super) line: u32,
    /// The words of the statement, among which are all the names that it binds.
    pub(super) words: Vec<String>,
}

/// The ecosystem whose packages the source file at `path` imports.
pub(super) fn ecosystem_of(path: &RepoPath) -> Option<Ecosystem> {
    Some(match path.extension()? {
        "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" | "vue" | "svelte"
        | "astro" => Ecosystem::Npm,
        "py" => Ecosystem::PyPi,
        "cs" | "fs" => Ecosystem::NuGet,
        "rs" => Ecosystem::Cargo,
        "go" => Ecosystem::Go,
        "java" | "kt" | "scala" | "groovy" => Ecosystem::Maven,
        "rb" => Ecosystem::RubyGems,
        "php" => Ecosystem::Packagist,
        "dart" => Ecosystem::Pub,
        "swift" => Ecosystem::Swift,
        "ex" => Ecosystem::Hex,
        "c" | "cc" | "cpp" | "cxx" | "h" | "hpp" => Ecosystem::Conan,
        _ => return None,
    })
}

pub(super) fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The trimmed lines that do not start as comments, each with its number.
pub(super) fn code_lines(text: &str) -> impl Iterator<Item = (u32, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| {
        let is_comment = ["//", "/*", "* ", "# "].iter().any(|start| line.starts_with(start));
        !is_comment && !line.is_empty() && line.len() <= MAX_LINE_BYTES
    })
}

/// Each module that `text` imports.
pub(super) fn all_in(ecosystem: Ecosystem, text: &str) -> Vec<(String, Import)> {
    let mut imports = Vec::new();
    let mut lines = code_lines(text);
    let mut is_in_go_block = false;
    while let Some((number, line)) = lines.next() {
        if ecosystem == Ecosystem::Go {
            is_in_go_block =
                (is_in_go_block || line.starts_with("import (")) && !line.starts_with(')');
        }
        let modules = if is_in_go_block {
            Vec::from_iter(first_string(line))
        } else {
            modules(ecosystem, line)
        };
        if modules.is_empty() {
            continue;
        }
        let mut words = words_of(line);
        let lists_names = ["from ", "use ", "pub use "].iter().any(|start| line.starts_with(start));
        if lists_names && line.ends_with(['(', '{']) {
            let list = lines.clone().take(MAX_STATEMENT_LINES);
            let list = list.take_while(|(_, line)| !line.starts_with([')', '}']));
            words.extend(list.flat_map(|(_, line)| words_of(line)));
        }
        let import = Import { line: number, words };
        imports.extend(modules.into_iter().map(|module| (module.to_owned(), import.clone())));
    }
    imports
}

fn words_of(line: &str) -> Vec<String> {
    line.split(|letter| !is_in_word(letter))
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

fn modules(ecosystem: Ecosystem, line: &str) -> Vec<&str> {
    let module = match ecosystem {
        Ecosystem::Npm => return javascript(line),
        Ecosystem::Cargo => return rust(line),
        Ecosystem::PyPi => match line.strip_prefix("import ") {
            Some(list) => return list.split(',').map(path_at).collect(),
            None => after(line, &["from "]).filter(|rest| rest.contains(" import")).map(path_at),
        },
        Ecosystem::Go | Ecosystem::Pub => {
            after(line, &["import ", "export "]).and_then(first_string)
        }
        Ecosystem::RubyGems => after(line, &["require ", "require("]).and_then(first_string),
        Ecosystem::Maven | Ecosystem::Swift => {
            after(line, &["import static ", "import "]).map(path_at)
        }
        Ecosystem::NuGet => {
            after(line, &["global using ", "using static ", "using ", "open "]).map(path_at)
        }
        Ecosystem::Packagist => after(line, &["use function ", "use "]).map(path_at),
        Ecosystem::Hex => after(line, &["use ", "import ", "alias ", "require "]).map(path_at),
        Ecosystem::Conan => {
            after(line, &["#include"]).and_then(|rest| rest.split(['<', '"', '>']).nth(1))
        }
        Ecosystem::Actions | Ecosystem::Conda | Ecosystem::Jsr => None,
    };
    Vec::from_iter(module)
}

fn javascript(line: &str) -> Vec<&str> {
    // A type is gone once the code is compiled.
    if line.starts_with("import type ") || !line.contains(['"', '\'']) {
        return Vec::new();
    }
    let is_statement = ["import", "export", "}"].iter().any(|start| line.starts_with(start));
    let keywords: &[&str] = if is_statement {
        &["require(", "import(", "from ", "import "]
    } else {
        &["require(", "import("]
    };
    let rests = keywords.iter().flat_map(|keyword| line.split(keyword).skip(1));
    rests.filter(|rest| rest.starts_with(['"', '\''])).filter_map(first_string).collect()
}

/// Rust needs no import: any path may start with a crate.
fn rust(line: &str) -> Vec<&str> {
    if let Some(rest) = after(line, &["use ", "pub use ", "extern crate "]) {
        return vec![path_at(rest.trim_start_matches(':'))];
    }
    let roots = line.match_indices("::").filter_map(|(end, _)| {
        let before = line[..end].trim_end_matches(is_in_word);
        let root = &line[before.len()..end];
        (root.starts_with(char::is_lowercase) && !before.ends_with([':', '.'])).then_some(root)
    });
    roots.collect()
}

fn first_string(text: &str) -> Option<&str> {
    text.split(['"', '\'']).nth(1)
}

/// The qualified name with which `text` starts.
fn path_at(text: &str) -> &str {
    let mut pieces =
        text.trim_start().split(|letter| !is_in_word(letter) && letter != '.' && letter != '\\');
    pieces.next().unwrap_or_default()
}

/// The rest of `line`, if it starts with one of `keywords`.
fn after<'t>(line: &'t str, keywords: &[&str]) -> Option<&'t str> {
    keywords.iter().find_map(|keyword| line.strip_prefix(keyword))
}
