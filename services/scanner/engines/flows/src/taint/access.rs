//! Who can reach the code that is being evaluated, and what it has checked of them.
//!
//! The catalog says which values stand for the user who is signed in. They carry a mark, and so does
//! all that is taken from them. A check is a decision that depends on a value with that mark.

use super::value::{Making, Site, Value};
use super::{Analysis, ownership};
use crate::api::Api;
use crate::entry_points::{Entry, Guard};
use crate::ir::{Expr, Literal, TOP_LEVEL, Variable};
use crate::program::FunctionRef;
use crate::rules::{CALLER, Match, Operation, Usage};

/// Who can make a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Access {
    Anyone,
    SignedIn,
    Privileged,
}

impl Value {
    fn is_from_caller(&self) -> bool {
        self.marks & CALLER != 0
    }

    fn into_caller(self) -> Self {
        self.with(|data| data.marks |= CALLER).made(Making::Caller)
    }
}

impl<'a> Analysis<'a> {
    /// The route that is being handled; or else, the one whose handler the root is written in.
    pub(super) fn entry(&self) -> Option<&'a Entry<'a>> {
        if let Some(entry) = self.stack().find_map(|frame| frame.entry) {
            return Some(entry);
        }
        let mut function = self.root.function?;
        while function.index != TOP_LEVEL {
            function.index = self.program.function(function).parent;
            if let Some(entry) = self.pass.handlers.get(&function) {
                return Some(entry).filter(|_| function.index != TOP_LEVEL).copied();
            }
        }
        None
    }

    /// Whether the root is a helper or a wrapped function in a program that has routes. It runs only
    /// after the guards and checks of its callers, which this evaluation has not seen.
    pub(super) fn is_apart_from_its_route(&self) -> bool {
        let Some(root) = self.root.function else { return false };
        let name = &self.program.function(root).name;
        !self.pass.handlers.is_empty()
            && self.entry().is_none()
            && (name.is_empty() || self.program.call_count(name) > 0)
    }

    pub(super) fn access(&self) -> Access {
        let (words, entry) = (&self.shared.vocabulary, self.entry());
        let guards = match entry.map(|entry| &entry.guard) {
            Some(Guard::Open | Guard::Ignored | Guard::NoneSeen | Guard::Partial(_)) => Vec::new(),
            Some(guard) => vec![guard.clone()],
            None => self.root.function.map(|root| self.guards_of(root)).unwrap_or_default(),
        };
        if self.has_checked_role() || guards.iter().any(|guard| guard.needs_rights(words)) {
            return Access::Privileged;
        }
        // Java and C# frameworks are usually guarded by path, in their configuration.
        let is_guarded_elsewhere = self.dialect.is_class_based
            && self.pass.has_guards
            && entry
                .is_some_and(|entry| matches!(entry.guard, Guard::NoneSeen | Guard::Partial(_)));
        if guards.is_empty() && !is_guarded_elsewhere {
            Access::Anyone
        } else if entry.is_some_and(|entry| words.privileged_route.is_match(&entry.name)) {
            Access::Privileged
        } else {
            Access::SignedIn
        }
    }

    /// The guards among the annotations of `function` and the types of its parameters, and among
    /// the annotations and bases of its class.
    fn guards_of(&self, function: FunctionRef) -> Vec<Guard> {
        let program = self.program;
        let mut annotations = Vec::from_iter(&program.function(function).annotations);
        let parameters = program.function(function).parameters.iter();
        let mut names: Vec<_> = parameters.flat_map(|parameter| &parameter.declared_type).collect();
        for class in program.owner(function).iter().flat_map(|class| program.lineage(*class)) {
            annotations.extend(&program.class(*class).annotations);
            names.extend(&program.class(*class).bases);
        }
        names.extend(annotations.into_iter().filter_map(Expr::last_name));
        names.retain(|name| self.shared.vocabulary.guard.is_match(name));
        names.into_iter().cloned().map(Guard::Declared).collect()
    }

    pub(super) fn has_checked_role(&self) -> bool {
        self.tally.role_checks > self.root.tally_at_start.role_checks
    }

    /// At the end of a request, records whether its handler has checked what the caller may do.
    pub(super) fn note_if_handler_checks(&mut self) {
        let checks = self.tally.since(self.root.tally_at_start);
        if self.frame.entry.is_some() && checks.role_checks + checks.owner_checks > 0 {
            self.evidence.checking_handlers.insert(self.frame.function);
        }
    }

    /// `result`, given what `models` say about the caller.
    pub(super) fn with_caller(&mut self, result: Value, models: &[Match]) -> Value {
        if models.iter().any(|model| model.is(Operation::Authorize)) {
            self.tally.role_checks += 1;
        }
        if models.iter().any(|model| model.is(Operation::Caller)) {
            return result.into_caller();
        }
        result
    }

    /// The `value` of a handler's parameter, which a framework may fill with the caller.
    pub(super) fn unless_caller(&mut self, value: Value, parameter: &Variable) -> Value {
        let (program, module) = (self.program, self.module());
        let mut models = self.lookup.find(Usage::Read, &Api::local(parameter.name.clone()));
        if let Some(declared) = &parameter.declared_type {
            models.extend(self.lookup.find(Usage::Read, &program.api(module, declared)));
        }
        for annotation in parameter.annotations.iter().chain(&parameter.value) {
            let api = program.spelled_api(module, annotation);
            models.extend(self.lookup.find(Usage::Annotation, &api));
        }
        models.retain(|model| !model.pattern.has_conditions());
        self.with_caller(value, &models)
    }

    /// Takes note of a branch on `condition`. Asking whether anyone is signed in checks no role.
    pub(super) fn note_decision(&mut self, condition: &Value) {
        self.note_tested(condition);
        if condition.is_from_caller() && condition.making != Making::Caller {
            self.tally.role_checks += 1;
        }
    }

    /// Takes note of a comparison. The caller is compared with a constant for a role, and with
    /// anything else for ownership.
    pub(super) fn note_comparison(&mut self, left: &Value, right: &Value) {
        for (own, other) in [(left, right), (right, left)] {
            if other.literal().is_some_and(|literal| !matches!(literal, Literal::Text(_))) {
                self.note_tested(own);
            }
            if !own.is_from_caller() {
                continue;
            }
            match other.key() {
                Some(constant) if !constant.is_empty() && own.making != Making::Caller => {
                    self.tally.role_checks += 1;
                }
                None if other.literal().is_none() => self.tally.owner_checks += 1,
                _ => {}
            }
        }
    }

    /// Takes note of a library's call that is given the caller. That ties a kind of record to its
    /// owner; and along with other data, it may be a check.
    pub(super) fn note_caller_passed(&mut self, site: &Site) {
        let holds_caller =
            |value: &Value| value.is_from_caller() || value.parts().any(Value::is_from_caller);
        let passes_caller = site.arguments.iter().any(|argument| {
            holds_caller(&argument.value) || argument.value.parts().any(holds_caller)
        });
        if !passes_caller {
            return;
        }
        if site.is_tainted() {
            self.tally.owner_checks += 1;
        }
        if let Some(kind) = ownership::kind_of_record(self.program, site) {
            self.evidence.tied_to_caller.insert(kind.clone());
            self.root.tied_to_caller.push(kind);
        }
    }
}
