//! The routes whose protection is weaker than their neighbours' or their path's.

use std::cell::LazyCell;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::refusal::conduct;
use super::{Entry, Guard, is_verb};
use crate::ir::{Expr, Function, Kind, Literal, Module};
use crate::program::{FunctionRef, Program};
use crate::rules::{EntryKind, LazyRegex, Vocabulary};

const UNGUARDED_ROUTE: &str = "unguarded-route";
const IGNORED_GUARD: &str = "ignored-guard";
const MISSING_ROLE_CHECK: &str = "missing-role-check";
const NO_CSRF_DEFENCE: &str = "no-csrf-defence";
const UNTHROTTLED_SIGN_IN: &str = "unthrottled-sign-in";

/// The entry points of one program, and what is needed to judge them.
pub(crate) struct Exposure<'e, 'r> {
    pub program: &'e Program,
    pub entries: &'e [Entry<'r>],
    pub words: &'e Vocabulary,
    /// The handlers that the analysis saw check their caller's rights, themselves or in a callee.
    pub checking_handlers: &'e FxHashSet<FunctionRef>,
}

impl<'e, 'r> Exposure<'e, 'r> {
    /// Each entry point that breaks a rule, with the rule's id.
    pub(crate) fn flaws(&self) -> Vec<(&'static str, &'e Entry<'r>)> {
        let mut flaws = Vec::new();
        let mut report = |rule, entries: Vec<&'e Entry<'r>>| {
            flaws.extend(entries.into_iter().map(|entry| (rule, entry)));
        };
        for neighbours in self.entries.chunk_by(|left, right| left.module == right.module) {
            report(UNGUARDED_ROUTE, self.unguarded(neighbours));
            report(MISSING_ROLE_CHECK, self.open_to_any_user(neighbours));
        }
        let ignored = self.entries.iter().filter(|entry| entry.guard == Guard::Ignored);
        report(IGNORED_GUARD, ignored.collect());
        report(UNTHROTTLED_SIGN_IN, Vec::from_iter(self.unthrottled_sign_in()));
        report(NO_CSRF_DEFENCE, self.forgeable().unwrap_or_default());
        flaws
    }

    /// The routes of one module that lack the guard which their neighbours have.
    fn unguarded(&self, neighbours: &'e [Entry<'r>]) -> Vec<&'e Entry<'r>> {
        let routes: Vec<_> = neighbours.iter().filter(|entry| is_route(entry)).collect();
        let guarded_count = routes.iter().filter(|entry| guard_name(entry).is_some()).count();
        let mut bare = routes;
        bare.retain(|entry| entry.guard == Guard::NoneSeen && !self.is_meant_to_be_open(entry));
        let are_exceptions = guarded_count >= 2 && guarded_count >= 2 * bare.len();
        let is_guarding_usual = guarded_count > 0 && 2 * guarded_count >= bare.len();
        let has_no_guard_elsewhere = LazyCell::new(|| {
            // Java and C# frameworks are usually guarded by path, in their configuration.
            !self.program.dialect().is_class_based
                && neighbours.len() == self.entries.len()
                && neighbours.iter().all(is_route)
        });
        bare.retain(|entry| {
            if self.checks_rights(entry) {
                return false;
            }
            if self.words.privileged_route.is_match(&entry.name) {
                return is_guarding_usual || *has_no_guard_elsewhere;
            }
            let is_sensitive = self.words.sensitive_route.is_match(&entry.name);
            (are_exceptions && self.changes_data(entry)) || (is_guarding_usual && is_sensitive)
        });
        bare
    }

    /// Whether a route is open by its nature, or is guarded where that cannot be seen.
    fn is_meant_to_be_open(&self, entry: &Entry) -> bool {
        // It posts a password to the collection itself.
        let is_sign_up = entry.name.starts_with("POST ")
            && ["/", "/users", "/accounts"].iter().any(|end| entry.name.ends_with(end))
            && self.takes_password(entry);
        // A page that a file defines is guarded by the layouts around it.
        let is_page = entry.model.method.as_deref() == Some("GET");
        is_sign_up || is_page || entry.functions.is_empty() || self.is_public(entry)
    }

    fn is_public(&self, entry: &Entry) -> bool {
        self.words.public_route.is_match(&format!("{} {}", entry.name, entry.handler_name))
    }

    /// The administrative routes of one module that ask who is calling, and not whether they may.
    fn open_to_any_user(&self, neighbours: &'e [Entry<'r>]) -> Vec<&'e Entry<'r>> {
        if self.program.dialect().is_class_based {
            return Vec::new();
        }
        let is_administrative = |entry: &&Entry| {
            !entry.model.is_middleware
                && !entry.functions.is_empty()
                && guard_name(entry).is_some()
                && self.words.privileged_route.is_match(&entry.name)
                && !self.words.public_route.is_match(&entry.name)
        };
        let administrative = neighbours.iter().filter(is_administrative);
        let (checked, lax): (Vec<_>, Vec<_>) =
            administrative.partition(|entry| self.asks_for_rights(entry));
        // Rights may be checked by path, for all routes at once, unless most check their own.
        let has_hook = || {
            let mut hooks = neighbours.iter().filter(|entry| entry.model.is_middleware);
            hooks.any(|hook| self.asks_for_rights(hook))
        };
        if checked.len() <= lax.len() && has_hook() { Vec::new() } else { lax }
    }

    /// Whether a route's guard or its handler asks for more than signing in.
    fn asks_for_rights(&self, entry: &Entry) -> bool {
        // Behind a declared guard, a handler has no reason but rights to refuse a caller.
        let refuses_again = !matches!(entry.guard, Guard::InBody(_))
            && entry.functions.last().is_some_and(|handler| {
                let conduct = conduct(self.program, *handler);
                conduct.refusal.is_some() || conduct.forbids
            });
        refuses_again
            || self.checks_rights(entry)
            || self.calls(entry, &self.words.rights_call)
            || guard_name(entry).is_some_and(|name| self.words.rights.is_match(name))
    }

    fn checks_rights(&self, entry: &Entry) -> bool {
        entry.functions.iter().any(|handler| self.checking_handlers.contains(handler))
    }

    /// The first route that signs a user in, if nothing in the program limits attempts.
    fn unthrottled_sign_in(&self) -> Option<&'e Entry<'r>> {
        let sign_in = self.entries.iter().find(|entry| self.signs_in(entry))?;
        (!self.is_used(&self.words.throttle)).then_some(sign_in)
    }

    fn signs_in(&self, entry: &Entry) -> bool {
        if entry.model.is_middleware || entry.name.starts_with("GET ") {
            return false;
        }
        // A class-based view's methods are named for HTTP's, so its class says what it is for.
        let class = entry.functions.first().and_then(|handler| self.program.owner(*handler));
        let name = match class.filter(|_| is_verb(&entry.handler_name)) {
            Some(view) => &self.program.class(view).name,
            None => entry.handler_name.split('.').next().unwrap_or_default(),
        };
        self.words.sign_in_route.is_match(&format!("{} {name} ", entry.name))
            && self.takes_password(entry)
    }

    /// The routes that change data for the user whom a cookie names, if nothing in the program keeps
    /// another site's form from calling them.
    fn forgeable(&self) -> Option<Vec<&'e Entry<'r>>> {
        let cookie_session = self.words.cookie_session.as_ref()?;
        let session_guard = self.words.session_guard.as_ref()?;
        let mut posts: Vec<_> =
            self.entries.iter().filter(|entry| entry.name.contains("POST")).collect();
        let imports_sessions = |module: &Module| cookie_session.is_match(&module.imported_names());
        if posts.is_empty() || !self.program.modules.iter().any(imports_sessions) {
            return None;
        }
        posts.retain(|entry| {
            guard_name(entry).is_some_and(|name| session_guard.is_match(name))
                && !self.is_public(entry)
                && self.calls(entry, &self.words.writing)
        });
        let is_open = !posts.is_empty()
            && self.is_used(self.words.form_input.as_ref()?)
            && !self.is_used(self.words.csrf_defence.as_ref()?);
        is_open.then_some(posts)
    }

    fn changes_data(&self, entry: &Entry) -> bool {
        let names_method = entry.name.contains(' ');
        let has_changing_method =
            ["POST", "PUT", "PATCH", "DELETE"].iter().any(|method| entry.name.contains(method));
        // Django's routes name no method.
        has_changing_method || (!names_method && self.calls(entry, &self.words.writing))
    }

    /// Whether a route's handler is given a password, or reads one from anything.
    fn takes_password(&self, entry: &Entry) -> bool {
        self.handlers(entry).any(|handler| {
            let mut takes_password = false;
            each_identifier(handler, &mut |name| {
                takes_password |= self.words.credentials.is_match(name);
            });
            takes_password
        })
    }

    /// Whether a route's handler calls, or is annotated with, something whose name matches.
    fn calls(&self, entry: &Entry, names: &LazyRegex) -> bool {
        let is_named = |expr: &Expr| expr.last_name().is_some_and(|name| names.is_match(name));
        self.handlers(entry).any(|handler| {
            let mut is_called = handler.annotations.iter().any(is_named);
            if let Some(body) = &handler.body {
                body.walk(&mut |expr| {
                    is_called |= matches!(expr.kind, Kind::Call(_)) && is_named(expr);
                });
            }
            is_called
        })
    }

    fn handlers(&self, entry: &Entry) -> impl Iterator<Item = &'e Function> {
        entry.functions.iter().map(|handler| self.program.function(*handler))
    }

    /// Whether the program imports, names or sets anything that matches. Messages do not count.
    fn is_used(&self, names: &LazyRegex) -> bool {
        self.program.modules.par_iter().any(|module| {
            // One search through all of a file's names is far quicker than one for each.
            let mut text = module.imported_names();
            let mut add = |name: &str| text.extend([name, " "]);
            for class in &module.classes {
                let values = class.fields.iter().flat_map(|field| &field.value);
                for expr in class.annotations.iter().chain(values) {
                    each_identifier_in(expr, &mut add);
                }
            }
            for function in &module.functions {
                each_identifier(function, &mut add);
            }
            names.is_match(&text)
        })
    }
}

fn is_route(entry: &Entry) -> bool {
    entry.model.kind == EntryKind::Route && !entry.model.is_middleware
}

/// The name by which a route asks who is calling, if it does.
fn guard_name<'e>(entry: &'e Entry) -> Option<&'e str> {
    match &entry.guard {
        Guard::Declared(name) | Guard::InBody(name) | Guard::Reads(name) => Some(name),
        _ => None,
    }
}

/// Visits the parameters of `function` and their types, and what its annotations and its body name.
fn each_identifier(function: &Function, visit: &mut impl FnMut(&str)) {
    for parameter in &function.parameters {
        visit(&parameter.name);
        visit(parameter.declared_type.as_deref().unwrap_or_default());
        for expr in parameter.annotations.iter().chain(&parameter.value) {
            each_identifier_in(expr, visit);
        }
    }
    for expr in function.annotations.iter().chain(&function.body) {
        each_identifier_in(expr, visit);
    }
}

/// Visits each variable, member and named argument in `expr`, and each constant that can be a key,
/// a header or a setting.
fn each_identifier_in(expr: &Expr, visit: &mut impl FnMut(&str)) {
    expr.walk(&mut |part| match &part.kind {
        Kind::Name(name) | Kind::Member(_, name) | Kind::Declare(_, Some(name)) => visit(name),
        Kind::Call(call) => {
            for name in call.arguments.iter().filter_map(|argument| argument.name.as_ref()) {
                visit(name);
            }
        }
        Kind::Literal(Literal::Text(text)) if !text.contains(' ') || text.contains('=') => {
            visit(text);
        }
        _ => {}
    });
}
