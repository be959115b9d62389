//! The Rust front end.
//!
//! `Option` and `Result` are not kept as objects. `Some(x)` and `Ok(x)` are `x`, `None` is null, and
//! an `Err` that a function returns is thrown. So `check(path)?` is an assertion, as it would be in
//! a language with exceptions.

mod crates;
mod expressions;
mod items;
mod macros;
mod paths;
mod patterns;

use rustc_hash::{FxHashMap, FxHashSet};
use smith_finding::RepoPath;
use tree_sitter::{Node, Parser};

use super::draft::Draft;
use super::grammar::{Respelling, first_error, parse_or_respell};
use super::lowering::MAX_DEPTH;
use super::node::NodeExt;
use super::{Dialect, SyntaxError};
use crate::Language;
use crate::ir::{Expr, Kind, Module, Name};

pub(super) static DIALECT: Dialect = Dialect {
    classes_span_files: true,
    methods_are_apart: true,
    has_submodules: true,
    index_file: Some("mod"),
    text_type: "String",
    manifests: &["Cargo.toml"],
    unpublished_mark: Some("\npublish=false"),
    package_name: Some(crates::package_name),
    offered_units: crates::offered_units,
    link: crates::hide_programs,
    library_name: crates::library_name,
    find_import: crates::find_import,
    ..Dialect::PLAIN
};

const RESPELLINGS: [Respelling; 7] = [
    // `impl Trait + for<'a> Other<'a>`
    Respelling::hide(r"\b(for\s*<\s*'[\w\s,']*>)"),
    // An attribute on a part of a pattern or a tuple, or a second one on a parameter
    Respelling::hide(
        r"^[ \t]+(#\[[^\n]*\])[^\n]*\n\s*(?:(?:ref |mut )?[\w&*]+[,.:]|#\[[^\n]*\] \w+:)",
    ),
    // `safe fn` and `unsafe static` in an `unsafe extern` block
    Respelling::hide(r"^\s*(?:pub\s+)?((?:un)?safe)\s+(?:static|fn\s[^{;]*;)"),
    // `#[unsafe(no_mangle)]`
    Respelling::as_name(r"#\[(unsafe)\("),
    // `collect::<List::<T>>()`
    Respelling::hide(r"<\w+(::)<"),
    // `try!(…)`, and a token that only macros take
    Respelling::as_name(r"\b(try)!"),
    Respelling::as_name(r"(~)"),
];

/// The arguments of a macro are parsed again, and those of one inside it once more. This bounds
/// the work, as a multiple of the file's size.
const MAX_PARSES_OF_A_BYTE: usize = 4;

struct Lowering<'s> {
    source: &'s str,
    draft: Draft,
    /// The path that each name in a `use` stands for.
    uses: FxHashMap<&'s str, Vec<&'s str>>,
    /// The modules that are written in this file. Their items are taken for the file's own.
    inline_modules: FxHashSet<&'s str>,
    inline_depth: usize,
    /// The functions outside any other, which may have the name of a module.
    functions: FxHashSet<&'s str>,
    /// The modules that paths have named so far, by what [`Module::imports`] calls them.
    named_modules: FxHashSet<Name>,
    /// The types that are declared or implemented here.
    classes: FxHashMap<&'s str, usize>,
    /// The path that `Self` stands for.
    own_type: Vec<&'s str>,
    /// For the arguments of macros.
    parser: Parser,
    bytes_left_to_parse: usize,
    depth: usize,
    is_too_deep: bool,
}

pub(super) fn lower(path: &RepoPath, source: &str) -> Result<Module, SyntaxError> {
    let grammar = tree_sitter_rust::LANGUAGE.into();
    let tree = parse_or_respell(&grammar, source.as_bytes(), &RESPELLINGS);
    let tree = tree.ok_or(SyntaxError::Unparsable(Language::Rust))?;
    let mut parser = Parser::new();
    parser.set_language(&grammar).map_err(|_| SyntaxError::Unparsable(Language::Rust))?;
    let mut lowering = Lowering {
        source,
        draft: Draft::new(path, Language::Rust),
        uses: FxHashMap::default(),
        inline_modules: FxHashSet::default(),
        inline_depth: 0,
        functions: FxHashSet::default(),
        named_modules: FxHashSet::default(),
        classes: FxHashMap::default(),
        own_type: Vec::new(),
        parser,
        bytes_left_to_parse: source.len() * MAX_PARSES_OF_A_BYTE,
        depth: 0,
        is_too_deep: false,
    };
    // Two files may each have a type of one name.
    lowering.draft.module.namespace = path.as_str().into();
    let root = tree.root_node();
    let statements = lowering.statements(root);
    if lowering.is_too_deep {
        return Err(SyntaxError::TooDeep);
    }
    lowering.draft.module.syntax_error = first_error(root);
    Ok(lowering.draft.finish(statements, root.span().end_line))
}

impl<'s> Lowering<'s> {
    fn text<'t>(&self, node: impl Into<Option<Node<'t>>>) -> &'s str {
        node.into().and_then(|node| self.source.get(node.byte_range())).unwrap_or_default()
    }

    /// Lowers something that is inside another, unless that is too deep.
    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            self.is_too_deep = true;
            return None;
        }
        self.depth += 1;
        let result = lower(self);
        self.depth -= 1;
        Some(result)
    }

    fn lower<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> Expr {
        let node = node.into();
        let lowered = node.and_then(|node| self.nested(|this| this.expression(node)));
        lowered.unwrap_or_else(|| Kind::NOTHING.at(node.span()))
    }

    /// Runs `lower` with a scope for the variables that it binds.
    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.draft.open_scope();
        let result = lower(self);
        self.draft.close_scope(scope);
        result
    }
}

fn is_type_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}
