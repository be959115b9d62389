//! The modules that a file names, read lexically.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::bytes::Regex;
use strum::EnumCount;

use super::evidence::{compile, is_in_comment_line};
use super::language::Language;

/// No Python module lies in more packages than this.
const MAX_PACKAGES: usize = 16;

/// Languages whose files import one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount)]
pub(super) enum LanguageFamily {
    Python,
    JavaScript,
    Go,
    Jvm,
    DotNet,
    Php,
    Ruby,
    Rust,
}

impl LanguageFamily {
    pub(super) fn of(language: Language) -> Option<Self> {
        use Language::*;
        Some(match language {
            Python => Self::Python,
            JavaScript | TypeScript | Vue | Svelte | Astro | Json => Self::JavaScript,
            Go => Self::Go,
            Java | Kotlin | Scala | Groovy => Self::Jvm,
            CSharp => Self::DotNet,
            Php => Self::Php,
            Ruby => Self::Ruby,
            Rust => Self::Rust,
            _ => return None,
        })
    }
}

/// A module's path, with `/` between its names.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Import {
    /// From the importing file's folder.
    Relative(String),
    /// From a root of the source, which only the build knows.
    Rooted(String),
    /// A Go package, whose path starts with its module's name.
    Package(String),
}

/// What `text`, the content of a file whose name has `stem`, imports.
pub(super) fn imports(family: LanguageFamily, stem: &str, text: &str) -> Vec<Import> {
    match family {
        LanguageFamily::Python => python(text),
        LanguageFamily::JavaScript => javascript(text),
        LanguageFamily::Go => go(text),
        LanguageFamily::Jvm => statements(text, "import ").flat_map(jvm).collect(),
        LanguageFamily::DotNet => statements(text, "using ").flat_map(namespace).collect(),
        LanguageFamily::Php => php(text),
        LanguageFamily::Ruby => statements(text, "require").filter_map(ruby).collect(),
        LanguageFamily::Rust => rust(stem, text),
    }
}

/// The strings of `text` that could name a module or a file, as tests name the servers they start.
pub(super) fn mentions(text: &str) -> Vec<Import> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| compile(r#"["'][\w./-]{3,200}["':]"#));
    let mut mentions = Vec::new();
    for found in NAME.find_iter(text.as_bytes()) {
        let name = text[found.start() + 1..found.end() - 1].trim_start_matches('/');
        mentions.push(Import::Rooted(name.to_owned()));
        if name.contains('.') && !name.contains('/') {
            mentions.push(Import::Rooted(name.replace('.', "/")));
        }
    }
    mentions
}

/// The rest of each line that starts with `keyword`.
fn statements<'t>(text: &'t str, keyword: &'t str) -> impl Iterator<Item = &'t str> {
    text_after(text, keyword).map(|tail| tail.lines().next().unwrap_or_default())
}

/// All that follows each `keyword` which starts a line.
fn text_after<'t>(text: &'t str, keyword: &'t str) -> impl Iterator<Item = &'t str> {
    memchr::memmem::find_iter(text.as_bytes(), keyword).filter_map(move |start| {
        let before = text[..start].trim_end_matches([' ', '\t']);
        (before.is_empty() || before.ends_with('\n')).then(|| &text[start + keyword.len()..])
    })
}

/// The string that ends each match of `pattern`, outside comments.
fn quoted_names<'t>(pattern: &'t Regex, text: &'t str) -> impl Iterator<Item = &'t str> {
    pattern.find_iter(text.as_bytes()).filter_map(move |found| {
        let statement = text.get(found.start()..found.end() - 1)?;
        let string = statement.rsplit(['"', '\'', '`']).next()?;
        (!is_in_comment_line(text, found.start())).then_some(string)
    })
}

/// The list that `tail` starts with: up to the closing bracket, or else the rest of the line.
fn leading_list(tail: &str) -> &str {
    let tail = tail.trim_start_matches(' ');
    match tail.strip_prefix('(') {
        // Stopping at the next list keeps many unclosed ones from being read again and again.
        Some(inner) => inner.split(['(', ')']).next().unwrap_or_default(),
        None => tail.lines().next().unwrap_or_default(),
    }
}

fn python(text: &str) -> Vec<Import> {
    static BY_STRING: LazyLock<Regex> =
        LazyLock::new(|| compile(r#"(include|import_module|__import__)\(\s*["'][\w.]+["']"#));
    let mut modules: Vec<String> = quoted_names(&BY_STRING, text).map(str::to_owned).collect();
    for statement in statements(text, "import ") {
        let names = statement.split(',').filter_map(|item| item.split_whitespace().next());
        modules.extend(names.map(str::to_owned));
    }
    for tail in text_after(text, "from ") {
        let Some((module, rest)) = tail.split_once([' ', '\n']) else { continue };
        let Some(names) = rest.strip_prefix("import") else { continue };
        // Each imported name may be a module of its own.
        let separator = if module.ends_with('.') { "" } else { "." };
        let names =
            leading_list(names).split(',').filter_map(|item| item.split_whitespace().next());
        modules.extend(names.map(|name| [module, separator, name].concat()));
        modules.push(module.to_owned());
    }
    // Importing a module runs the packages above it.
    let mut packages = BTreeSet::new();
    for module in &modules {
        let dots = module.match_indices('.').take(MAX_PACKAGES);
        packages.extend(dots.map(|(dot, _)| &module[..dot]).filter(|name| !name.is_empty()));
    }
    modules.iter().map(String::as_str).chain(packages).map(python_import).collect()
}

/// One leading dot means the importer's own package, and each further dot the one above.
fn python_import(module: &str) -> Import {
    let name = module.trim_start_matches('.');
    let path = name.replace('.', "/");
    match module.len() - name.len() {
        0 => Import::Rooted(path),
        dots => Import::Relative("../".repeat(dots - 1) + &path),
    }
}

fn javascript(text: &str) -> Vec<Import> {
    static SPECIFIER: LazyLock<Regex> =
        LazyLock::new(|| compile(r#"(from|import|require)\s*(\(\s*)?["'`][^"'`\n]{1,300}["'`]"#));
    let mut imports = Vec::new();
    for specifier in quoted_names(&SPECIFIER, text) {
        if specifier.starts_with('.') {
            imports.push(Import::Relative(specifier.to_owned()));
            continue;
        }
        // A name with no `/` is a package's. Others may start with an alias for a root: `@/`, `~/`.
        let Some((first, rest)) = specifier.split_once('/') else { continue };
        let alias = first.trim_start_matches(['@', '~', '#', '$']);
        if alias.is_empty() || (alias != first && rest.contains('/')) {
            imports.push(Import::Rooted(rest.to_owned()));
        }
        imports.push(Import::Rooted(format!("{alias}/{rest}")));
    }
    imports
}

fn go(text: &str) -> Vec<Import> {
    let quoted_parts = text_after(text, "import ")
        .flat_map(|tail| leading_list(tail).split('"').skip(1).step_by(2));
    quoted_parts.map(|path| Import::Package(path.to_owned())).collect()
}

fn jvm(statement: &str) -> Option<Import> {
    let (is_static, name) = match statement.strip_prefix("static ") {
        Some(name) => (true, name),
        None => (false, statement),
    };
    let name = name.split([';', ' ']).next()?;
    let class = if is_static { name.rsplit_once('.')?.0 } else { name.trim_end_matches(".*") };
    Some(Import::Rooted(class.replace('.', "/")))
}

/// Folders follow namespaces, but the first name of a namespace often stands for the root.
fn namespace(statement: &str) -> Vec<Import> {
    let name = statement.split([';', ' ']).next().unwrap_or_default();
    let path = name.trim_start_matches('\\').replace(['.', '\\'], "/");
    let below_root = path.split_once('/').map(|(_, rest)| rest.to_owned());
    below_root.into_iter().chain([path]).map(Import::Rooted).collect()
}

fn php(text: &str) -> Vec<Import> {
    static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
        compile(r#"(require|include)(_once)?[\ (][^"'\n;]{0,80}["'][^"'\n]{1,300}["']"#)
    });
    let files = quoted_names(&INCLUDE, text).map(|path| path.trim_start_matches('/').to_owned());
    files.map(Import::Rooted).chain(statements(text, "use ").flat_map(namespace)).collect()
}

/// `statement` is what follows the word `require`.
fn ruby(statement: &str) -> Option<Import> {
    let path = statement.split(['"', '\'']).nth(1)?.to_owned();
    let is_relative = statement.starts_with("_relative");
    Some(if is_relative { Import::Relative(path) } else { Import::Rooted(path) })
}

fn rust(stem: &str, text: &str) -> Vec<Import> {
    let folder = if matches!(stem, "mod" | "lib" | "main") { "." } else { stem };
    let mut imports = Vec::new();
    // Set by `#[cfg(test)]`, and lasts through any further attributes to the item below.
    let mut is_for_tests = false;
    for line in text.lines().map(str::trim) {
        is_for_tests |= line.starts_with("#[cfg(") && line.contains("test");
        let declared = line.strip_suffix(';').and_then(|line| line.split_once("mod "));
        if let Some((_, name)) = declared.filter(|_| !is_for_tests) {
            imports.push(Import::Relative(format!("{folder}/{name}")));
        }
        is_for_tests &= line.starts_with("#[") && line.ends_with(']');
    }
    imports
}
