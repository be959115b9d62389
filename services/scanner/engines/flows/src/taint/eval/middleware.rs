//! What a route has checked before its handler runs: in its path, its schema and its middleware.

use crate::api::Api;
use crate::entry_points::{Constraint, Entry};
use crate::ir::{Call, Kind, Span};
use crate::program::FunctionRef;
use crate::rules::Usage;
use crate::taint::Analysis;
use crate::taint::value::{Facts, Site, Value};

impl<'a> Analysis<'a> {
    /// Takes note of what `entry` declares of the fields of its requests.
    pub(super) fn note_declared_by(&mut self, entry: &'a Entry) {
        for constraint in &entry.constraints {
            self.note_constraint(constraint);
        }
    }

    /// `variables`, which are those of the route's path, each held to the pattern that it has there.
    /// That says nothing of a query's parameter of the same name.
    pub(crate) fn as_route_variables(&self, mut variables: Value) -> Value {
        for (name, regex) in self.entry().into_iter().flat_map(Entry::segment_patterns) {
            if let Some(proof) = self.shown_by_whole_match(regex) {
                let variable = variables.entry(name).given(proof);
                variables = variables.with_field(name.into(), variable);
            }
        }
        variables
    }

    fn note_constraint(&mut self, Constraint { field, keyword, argument }: &'a Constraint) {
        let argument = argument
            .as_ref()
            .map_or_else(Value::unknown, |literal| Value::constant(literal.clone()));
        let site =
            Site::with_value(Api::global("schema").member(keyword), argument, Span::default());
        let models = self.models_at(Usage::Annotation, &site);
        let basis = self.basis_of_sanitizers(&models, &Site { spelling: keyword.clone(), ..site });
        if !basis.is_empty() {
            self.root.declared.push((field.clone(), basis));
        }
    }

    /// What the middleware of every route to `handler` has checked of the request.
    pub(super) fn checked_by_middleware(&mut self, handler: FunctionRef) -> Facts {
        let pass = self.pass;
        let mut on_every_route: Option<Facts> = None;
        for route in pass.routes.get(&handler).into_iter().flatten() {
            let mut on_this_route = Facts::default();
            for middleware in route.functions.iter().take_while(|function| **function != handler) {
                if let Some(checked) = &self.left_by(*middleware).when_passing_on {
                    on_this_route = on_this_route.and(checked);
                }
            }
            on_every_route = Some(match on_every_route {
                Some(earlier) => earlier.or(&on_this_route),
                None => on_this_route,
            });
        }
        on_every_route.unwrap_or_default()
    }

    /// Middleware passes a request on by calling its last parameter. With an argument, that call
    /// reports an error instead.
    pub(super) fn note_if_passing_on(&mut self, call: &Call) {
        let (Kind::Name(callee), Some(root)) = (&call.callee.kind, self.root.function) else {
            return;
        };
        let last = self.program.function(root).parameters.last();
        if !call.arguments.is_empty() || last.is_none_or(|parameter| parameter.name != *callee) {
            return;
        }
        let facts = &self.frame.state.facts;
        self.root.when_passing_on = Some(match &self.root.when_passing_on {
            Some(earlier) => earlier.or(facts),
            None => facts.clone(),
        });
    }
}
