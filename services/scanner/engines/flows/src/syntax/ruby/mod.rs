//! The Ruby front end.
//!
//! Ruby has no imports to speak of, and a bare name may be a variable, a method or a library's.
//! So a file is lowered in two steps. `expressions` and its neighbours lower what the file alone
//! says. Once every file is lowered, `link` settles what the names refer to, and writes out what
//! Rails, Sinatra and Grape do by convention. `pages` turns templates into Ruby.

mod calls;
mod control;
mod definitions;
mod expressions;
mod inflection;
mod link;
mod pages;
mod tail;
mod texts;

use smith_finding::RepoPath;

use self::expressions::Lowerer;
use super::grammar::{Respelling, first_error, parse_or_respell};
use super::lowering::Lowering;
use super::{Dialect, SyntaxError};
use crate::Language;
use crate::api::Api;
use crate::ir::{Argument, BLOCK, Call, Expr, Function, Kind, Module, Name, Span, Variable};
use crate::program::Units;

pub(super) static DIALECT: Dialect = Dialect {
    classes_span_files: true,
    overloads_operators: true,
    reads_by_calling: true,
    bases_are_mixins: true,
    manifests: &["*.gemspec"],
    page_extensions: &["erb", "haml", "slim"],
    library_name,
    find_import,
    link: link::link,
    ..Dialect::PLAIN
};

const RESPELLINGS: [Respelling; 2] = [
    // An unnamed block that is passed on at the end of a line
    Respelling::hide(r"(,\s*&)[ \t\r]*$"),
    // `size &.< limit`
    Respelling::hide(r"(&\.)[-+*/<>]"),
];

/// What a method calls the object that it was called on.
const SELF: &str = "self";

/// The name of an argument that is spread into positional ones, until the program is linked.
const SPLAT: &str = "*";

/// How the name of a file of the program starts, in an import or as a page's function.
const OWN_FILE: char = '/';

fn library_name(specifier: &str) -> Api {
    if specifier.starts_with(OWN_FILE) { Api::local("") } else { Api::global(specifier) }
}

fn find_import(units: &Units, _importer: &Module, specifier: &str) -> Option<usize> {
    units.get("", specifier.strip_prefix(OWN_FILE)?)
}

/// Parses and lowers a source file or a page.
pub(super) fn lower(path: &RepoPath, source: &str) -> Result<Module, SyntaxError> {
    let page = pages::to_ruby(path, source);
    let code = page.as_ref().map_or(source, |page| &page.code);
    let tree = parse_or_respell(&tree_sitter_ruby::LANGUAGE.into(), code.as_bytes(), &RESPELLINGS);
    let tree = tree.ok_or(SyntaxError::Unparsable(Language::Ruby))?;
    let root = tree.root_node();

    let mut module = Lowering::new(path, Language::Ruby, code, |_, _| None).module;
    // A class is named in full, and any file can add to it.
    module.namespace = Name::default();
    module.syntax_error = first_error(root);
    match &page {
        Some(page) => module.syntax_error = module.syntax_error.map(|line| page.line_of(line)),
        None => module.wide_lines = Some(super::wide_lines(source)),
    }
    Lowerer::new(module, code, root, page.as_ref()).finish()
}

/// A function with no parameters and no body yet.
fn new_function(name: Name, span: Span) -> Function {
    Function::new(name, span.lines())
}

/// Adds `function` to `module` as a method of `class`, and returns its index.
fn add_method(module: &mut Module, class: usize, function: Function) -> usize {
    let index = module.functions.len();
    module.functions.push(Function { class: Some(class), receiver: Some(SELF.into()), ..function });
    module.classes[class].methods.push(index);
    index
}

fn parameter(name: impl Into<Name>, span: Span) -> Variable {
    Variable { name: name.into(), span, ..Variable::default() }
}

fn name(name: impl Into<Name>, span: Span) -> Expr {
    Kind::Name(name.into()).at(span)
}

fn member(object: Expr, name: impl Into<Name>, span: Span) -> Expr {
    Kind::Member(Box::new(object), name.into()).at(span)
}

fn positional(value: Expr) -> Argument {
    Argument { name: None, value }
}

fn call(callee: Expr, arguments: Vec<Argument>) -> Kind {
    Kind::Call(Box::new(Call { callee, arguments, is_new: false }))
}

/// Takes `expr` out of its place, and leaves nothing there.
fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Kind::NOTHING.at(expr.span))
}

/// Whether `name` is written as a constant, such as `Admin::User` or `::File`.
fn is_constant(name: &str) -> bool {
    name.starts_with(|first: char| first.is_uppercase() || first == ':')
}

/// The name of the method, if `expr` is a call with no receiver.
fn bare_call(expr: &Expr) -> Option<&Name> {
    match &expr.kind {
        Kind::Call(call) if !call.is_new => match &call.callee.kind {
            Kind::Name(method) => Some(method),
            _ => None,
        },
        _ => None,
    }
}

/// The keyword argument `key` of a call.
fn option<'e>(call: &'e Expr, key: &str) -> Option<&'e Expr> {
    let mut arguments = call.arguments().iter();
    arguments.find(|argument| argument.name.as_deref() == Some(key)).map(|found| &found.value)
}

/// The positional arguments of a call.
fn operands(call: &Expr) -> impl Iterator<Item = &Expr> {
    let arguments = call.arguments().iter();
    arguments.filter(|argument| argument.name.is_none()).map(|argument| &argument.value)
}

/// The index of the function that is a call's block.
fn block_of(call: &Expr) -> Option<usize> {
    match option(call, BLOCK)?.kind {
        Kind::Function(index) => Some(index),
        _ => None,
    }
}

/// A symbol or a string, or those in a list.
fn texts_in(expr: &Expr) -> Vec<Name> {
    match &expr.kind {
        Kind::List(items) => items.iter().filter_map(Expr::as_text).cloned().collect(),
        _ => expr.as_text().into_iter().cloned().collect(),
    }
}
