//! The object that a library's public method is called on, as an outside caller has made it.

use crate::api::Api;
use crate::guess::{Guess, Reason};
use crate::ir::{Expr, Kind, Name, Span};
use crate::program::FunctionRef;
use crate::rules::{Label, Proof, RuleSet};
use crate::taint::Analysis;
use crate::taint::value::{Closure, Frame, Purpose, Site, Value};

impl Analysis<'_> {
    /// `object`, with the fields in which the constructor that goes with `method` keeps its
    /// parameters. Most of those are settings, so they count only for the rules that say so.
    pub(super) fn as_constructed_by_caller(&mut self, object: Value, method: FunctionRef) -> Value {
        let Some(constructor) = self.constructor_for(method).filter(|found| *found != method)
        else {
            return object;
        };
        let other_rules = RuleSet::matching(&self.shared.rules, |rule| {
            !rule.in_libraries.as_ref().is_some_and(|usage| usage.counts_constructors)
        });
        let parameters = &self.program.function(constructor).parameters;
        // The frame places the first step of each path at the constructor's parameter.
        let (made, _) = self.in_frame(Frame::new(constructor, Purpose::Root, None), |this| {
            let mut site = Site::new(Api::local(""), Span::of_line(this.function().line));
            for parameter in parameters {
                let input = this.input(Label::Parameter, parameter);
                let input = input.given(Guess::unsure(Reason::Caller, &parameter.name));
                site.arguments.push(input.given(Proof::of_rules(other_rules)).into());
            }
            this.summary(&Closure::bound(constructor, Some(object.clone())), &site)?.receiver
        });
        let fields = made.iter().flat_map(|made| &made.fields);
        let kept = fields.filter(|(_, value)| value.is_untrusted());
        kept.fold(object, |object, (name, value)| {
            object.with_field(name.clone(), value.clone().without_constant())
        })
    }

    /// The public constructor of the class of `method`, or the function on whose prototype it is.
    fn constructor_for(&self, method: FunctionRef) -> Option<FunctionRef> {
        let program = self.program;
        if let Some(class) = program.owner(method) {
            let constructors = program.constructors(class);
            let public = constructors
                .filter(|found| program.function(*found).is_public || self.dialect.types_are_hints);
            return public.max_by_key(|found| program.function(*found).parameters.len());
        }
        let functions = &program.modules[method.module].functions;
        let around = functions[functions[method.index].parent].body.as_ref()?;
        let name = prototype_owner(around, method.index)?;
        let index = functions.iter().position(|function| function.name == *name)?;
        Some(FunctionRef { index, ..method })
    }
}

/// `Owner`, if `body` has `Owner.prototype.name = method` or `Owner.prototype = { name: method }`.
fn prototype_owner(body: &Expr, method: usize) -> Option<&Name> {
    let is_method = |value: &Expr| matches!(value.kind, Kind::Function(index) if index == method);
    let mut owner = None;
    body.walk(&mut |expr| {
        let Kind::Assign(pair) = &expr.kind else { return };
        let [target, value] = &**pair;
        let prototype = match (&target.kind, &value.kind) {
            (Kind::Member(prototype, _), _) if is_method(value) => &**prototype,
            (_, Kind::Record(entries)) if entries.iter().any(|entry| is_method(&entry.value)) => {
                target
            }
            _ => return,
        };
        if let Kind::Member(function, member) = &prototype.kind
            && member == "prototype"
        {
            owner = function.last_name();
        }
    });
    owner
}
