//! Parsing JavaScript and TypeScript that anyone may have written.
//!
//! [`parse`] takes a source and its [`Grammar`], and gives a [`Parsed`] tree or a [`Refusal`]. It runs
//! swc's parser, and adds what a scanner needs: limits on depth and work (`budget`), and a tree for
//! the rest of a file that has a syntax error (`recovery`).
//!
//! This is a crate of its own because the parser is generic over its lexer. Here it is compiled
//! once, and not with each change to the flow engine.

mod budget;
mod recovery;

use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};

use swc_common::BytePos;
pub use swc_common::{Span, Spanned};
pub use swc_ecma_ast as ast;
use swc_ecma_parser::error::{Error, SyntaxError};
use swc_ecma_parser::{EsSyntax, FlowSyntax, Lexer, Parser, StringInput, Syntax, TsSyntax};

use crate::budget::{Budget, BudgetedLexer};

/// The most stack that the parser's descent takes. The caller must have this much, and more to drop
/// the tree: a chain such as `a.b.c` is as deep as it is long.
pub const STACK_BYTES: usize = 32 * 1024 * 1024;

/// After this many errors the rest of the file is left out.
const MAX_REPAIRS: usize = 50;

/// The parser keeps position 0 for nodes that have no place.
const FIRST_POSITION: u32 = 1;

/// What a file is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    /// JavaScript, which may have JSX, decorators and Flow's types.
    JavaScript,
    /// TypeScript in which `<T>x` is a cast.
    TypeScript,
    /// TypeScript with JSX.
    Tsx,
}

/// Why a file has no tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// It is nested deeper than [`STACK_BYTES`] holds.
    TooDeep,
    /// Nothing of it parses within the limit on work.
    Unparsable,
}

/// All of a file that parses.
#[derive(Debug)]
pub struct Parsed {
    /// The top-level statements.
    pub items: Vec<ast::ModuleItem>,
    /// The offset of the first syntax error.
    pub error: Option<usize>,
}

/// The bytes of the source that `span` covers. After an error they may run past its end.
pub fn range(span: Span) -> Range<usize> {
    let offset = |position: BytePos| position.0.saturating_sub(FIRST_POSITION) as usize;
    offset(span.lo)..offset(span.hi)
}

/// Parses `source` as a module or a script, whichever it is.
pub fn parse(source: &str, grammar: Grammar) -> Result<Parsed, Refusal> {
    let work = AssertUnwindSafe(|| parse_with_recovery(source, grammar, &Budget::new(source)));
    // A panic of the parser's own also costs no more than the file.
    panic::catch_unwind(work)
        .unwrap_or_else(|cause| Err(*cause.downcast_ref().unwrap_or(&Refusal::Unparsable)))
}

fn parse_with_recovery(source: &str, grammar: Grammar, budget: &Budget) -> Result<Parsed, Refusal> {
    // Of the syntaxes that fail, the one that gets furthest is taken to be the file's.
    let mut furthest = None;
    for syntax in syntaxes(source, grammar) {
        match attempt(source, syntax, budget) {
            Ok(parsed) => return Ok(parsed),
            Err(error) if furthest.is_some_and(|(_, known)| known >= error) => {}
            Err(error) => furthest = Some((syntax, error)),
        }
    }
    let (syntax, first_error) = furthest.ok_or(Refusal::Unparsable)?;

    // Each round takes out the code at the error, or else all that follows it, and tries again.
    let (mut text, mut error) = (source.to_owned(), first_error);
    for repairs in 0..2 * MAX_REPAIRS {
        if repairs >= MAX_REPAIRS || !recovery::repair(&mut text, error) {
            recovery::truncate_at(&mut text, error.min(source.len()));
        }
        match attempt(&text, syntax, budget) {
            Ok(parsed) => {
                let earliest = parsed.error.map_or(first_error, |other| other.min(first_error));
                return Ok(Parsed { error: Some(earliest), ..parsed });
            }
            Err(next) => error = next,
        }
    }
    Err(Refusal::Unparsable)
}

/// The syntaxes that `source` may be in, the likeliest first.
fn syntaxes(source: &str, grammar: Grammar) -> Vec<Syntax> {
    if grammar != Grammar::JavaScript {
        let tsx = grammar == Grammar::Tsx;
        return vec![Syntax::Typescript(TsSyntax { tsx, decorators: true, ..TsSyntax::default() })];
    }
    let standard = Syntax::Es(EsSyntax {
        jsx: true,
        fn_bind: true,
        decorators: true,
        decorators_before_export: true,
        export_default_from: true,
        import_attributes: true,
        allow_super_outside_method: true,
        allow_return_outside_function: true,
        auto_accessors: true,
        explicit_resource_management: true,
    });
    let flow = Syntax::Flow(FlowSyntax {
        jsx: true,
        all: true,
        enums: true,
        decorators: true,
        components: true,
        pattern_matching: true,
        require_directive: false,
    });
    // Flow's `f<T>(x)` also parses as two comparisons.
    if source.contains("@flow") { vec![flow, standard] } else { vec![standard, flow] }
}

/// Fails with the offset of an error that the parser cannot get past.
fn attempt(text: &str, syntax: Syntax, budget: &Budget) -> Result<Parsed, usize> {
    let end = BytePos(FIRST_POSITION + text.len() as u32);
    let input = StringInput::new(text, BytePos(FIRST_POSITION), end);
    let lexer = Lexer::new(syntax, ast::EsVersion::latest(), input, None);
    let mut parser = Parser::new_from(BudgetedLexer::new(lexer, budget));
    let items = match parser.parse_program().map_err(|error| offset_of(&error, text))? {
        ast::Program::Module(module) => module.body,
        ast::Program::Script(script) => script.body.into_iter().map(Into::into).collect(),
    };
    let errors = parser.take_errors();
    let malformed = errors.iter().filter(|error| is_malformed(error.kind()));
    Ok(Parsed { items, error: malformed.map(|error| offset_of(error, text)).min() })
}

fn offset_of(error: &Error, text: &str) -> usize {
    match error.kind() {
        SyntaxError::Eof => text.len(),
        _ => range(error.span()).start,
    }
}

/// Whether an error that the parser got past leaves the tree in doubt. Most only break a rule of
/// strict mode or of the type checker.
fn is_malformed(error: &SyntaxError) -> bool {
    matches!(
        error,
        SyntaxError::TS1005
            | SyntaxError::TS1109
            | SyntaxError::Expected(..)
            | SyntaxError::ExpectedIdent
            | SyntaxError::InvalidPat
            | SyntaxError::NotSimpleAssign
            | SyntaxError::UnexpectedChar { .. }
            | SyntaxError::UnterminatedBlockComment
            | SyntaxError::UnterminatedRegExp
            | SyntaxError::UnterminatedStrLit
            | SyntaxError::UnterminatedTpl
    )
}
