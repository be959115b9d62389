//! A lexer that stops the parser once it has gone too deep or worked too long.
//!
//! The parser recurses and backtracks with no limit of its own: two hundred bytes of nested type
//! arguments would take it hours. It can do neither without reading tokens, so the limits are
//! checked here.

use std::cell::Cell;
use std::panic;

use swc_common::{BytePos, Span};
use swc_ecma_ast::EsVersion;
use swc_ecma_parser::error::Error;
use swc_ecma_parser::input::Tokens;
use swc_ecma_parser::unstable::{TokenAndSpan, TokenFlags, TokenValue};
use swc_ecma_parser::{Context, Lexer, SyntaxFlags};

use crate::{Refusal, STACK_BYTES};

/// How many times over a file may be read. Valid code is read about once or twice; the rest is
/// for recovering from errors.
const MAX_PASSES: usize = 32;

/// What a small file may read beyond that.
const SPARE_BYTES: usize = 1024 * 1024;

/// What is left for all attempts at one file. Work is counted in bytes read, not in seconds, so
/// that every machine gets the same result.
pub(crate) struct Budget {
    bytes: Cell<usize>,
    /// The parser is stopped when less stack than this remains.
    stack_floor: usize,
}

impl Budget {
    pub(crate) fn new(source: &str) -> Self {
        Self {
            bytes: Cell::new(SPARE_BYTES + MAX_PASSES * source.len()),
            stack_floor: stacker::remaining_stack().unwrap_or(0).saturating_sub(STACK_BYTES),
        }
    }

    /// Unwinds with a [`Refusal`] if nothing is left. Unlike a panic, that prints nothing.
    fn spend(&self, bytes: usize) {
        let Some(left) = self.bytes.get().checked_sub(bytes) else {
            panic::resume_unwind(Box::new(Refusal::Unparsable));
        };
        self.bytes.set(left);
        if stacker::remaining_stack().is_some_and(|stack| stack < self.stack_floor) {
            panic::resume_unwind(Box::new(Refusal::TooDeep));
        }
    }
}

#[derive(Clone)]
pub(crate) struct BudgetedLexer<'a> {
    lexer: Lexer<'a>,
    budget: &'a Budget,
    /// Where the last token ended.
    position: BytePos,
}

impl<'a> BudgetedLexer<'a> {
    pub(crate) fn new(lexer: Lexer<'a>, budget: &'a Budget) -> Self {
        Self { lexer, budget, position: BytePos(0) }
    }

    /// Pays for a token and for the comments before it.
    fn charge(&mut self, token: TokenAndSpan) -> TokenAndSpan {
        let start = self.position.min(token.span.lo);
        self.budget.spend(token.span.hi.0.saturating_sub(start.0).max(1) as usize);
        self.position = token.span.hi;
        token
    }
}

/// Methods that the lexer answers.
macro_rules! delegated {
    ($(fn $name:ident(&self $(, $argument:ident: $kind:ty)*) -> $result:ty;)*) => {
        $(fn $name(&self $(, $argument: $kind)*) -> $result {
            Tokens::$name(&self.lexer $(, $argument)*)
        })*
    };
    ($(fn $name:ident(&mut self $(, $argument:ident: $kind:ty)*) $(-> $result:ty)?;)*) => {
        $(fn $name(&mut self $(, $argument: $kind)*) $(-> $result)? {
            Tokens::$name(&mut self.lexer $(, $argument)*)
        })*
    };
}

/// Methods that read a token.
macro_rules! charged {
    ($(fn $name:ident(&mut self $(, $argument:ident: $kind:ty)*);)*) => {
        $(fn $name(&mut self $(, $argument: $kind)*) -> TokenAndSpan {
            let token = Tokens::$name(&mut self.lexer $(, $argument)*);
            self.charge(token)
        })*
    };
}

impl<'a> Tokens for BudgetedLexer<'a> {
    type Checkpoint = (<Lexer<'a> as Tokens>::Checkpoint, BytePos);

    fn checkpoint_save(&self) -> Self::Checkpoint {
        (self.lexer.checkpoint_save(), self.position)
    }

    fn checkpoint_load(&mut self, (checkpoint, position): Self::Checkpoint) {
        self.lexer.checkpoint_load(checkpoint);
        self.position = position;
    }

    charged! {
        fn first_token(&mut self);
        fn next_token(&mut self);
        fn scan_jsx_token(&mut self);
        fn scan_jsx_open_el_terminal_token(&mut self);
        fn scan_jsx_identifier(&mut self, start: BytePos);
        fn scan_jsx_attribute_value(&mut self);
        fn rescan_jsx_open_el_terminal_token(&mut self, reset: BytePos);
        fn rescan_jsx_token(&mut self, reset: BytePos);
        fn rescan_type_gt(&mut self, span: Span);
        fn rescan_template_token(&mut self, start: BytePos, start_with_back_tick: bool);
    }

    delegated! {
        fn ctx(&self) -> Context;
        fn syntax(&self) -> SyntaxFlags;
        fn target(&self) -> EsVersion;
        fn read_string(&self, span: Span) -> &str;
        fn start_pos(&self) -> BytePos;
        fn end_pos(&self) -> BytePos;
        fn has_errors(&self) -> bool;
        fn diagnostic_checkpoint_save(&self) -> (usize, usize);
        fn token_flags(&self) -> TokenFlags;
        fn clone_token_value(&self) -> Option<TokenValue>;
        fn get_token_value(&self) -> Option<&TokenValue>;
    }

    delegated! {
        fn set_ctx(&mut self, context: Context);
        fn ctx_mut(&mut self) -> &mut Context;
        fn set_expr_allowed(&mut self, allow: bool);
        fn set_next_regexp(&mut self, start: Option<BytePos>);
        fn add_error(&mut self, error: Error);
        fn add_module_mode_error(&mut self, error: Error);
        fn take_errors(&mut self) -> Vec<Error>;
        fn take_script_module_errors(&mut self) -> Vec<Error>;
        fn diagnostic_checkpoint_load(&mut self, checkpoint: (usize, usize));
        fn update_token_flags(&mut self, update: impl FnOnce(&mut TokenFlags));
        fn take_token_value(&mut self) -> Option<TokenValue>;
        fn set_token_value(&mut self, value: Option<TokenValue>);
    }
}
