//! The object that a library's public method is called on, as an outside caller has made it.

use rustc_hash::FxHashMap;

use crate::api::Api;
use crate::guess::{Guess, Reason};
use crate::ir::{Expr, Kind, Module, Span};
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
                let setting = input.given(Proof::of_rules(other_rules));
                // That it is no finding of this check does not prove a pattern's hit wrong.
                site.arguments.push(setting.with(|data| data.unproven = other_rules).into());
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
    fn constructor_for(&mut self, method: FunctionRef) -> Option<FunctionRef> {
        let program = self.program;
        if let Some(class) = program.owner(method) {
            let constructors = program.constructors(class);
            let public = constructors
                .filter(|found| program.function(*found).is_public || self.dialect.types_are_hints);
            return public.max_by_key(|found| program.function(*found).parameters.len());
        }
        let owners = self.cache.prototype_owners.entry(method.module);
        let owners = owners.or_insert_with(|| prototype_owners(&program.modules[method.module]));
        let index = *owners.get(&method.index)?;
        Some(FunctionRef { index, ..method })
    }
}

/// For each function that `module` puts on a prototype, the function whose prototype that is.
fn prototype_owners(module: &Module) -> FxHashMap<usize, usize> {
    let functions = module.functions.iter().enumerate();
    let by_name: FxHashMap<_, _> =
        functions.rev().map(|(index, function)| (&function.name, index)).collect();
    let mut owners = FxHashMap::default();
    for body in module.functions.iter().flat_map(|function| &function.body) {
        body.walk(&mut |expr| {
            let Some((prototype, members)) = assigned_members(expr) else { return };
            let Kind::Member(owner, member) = &prototype.kind else { return };
            let owner = owner.last_name().and_then(|name| by_name.get(name));
            let Some(&owner) = owner.filter(|_| member == "prototype") else { return };
            for member in members {
                if let Kind::Function(method) = member.kind {
                    owners.insert(method, owner);
                }
            }
        });
    }
    owners
}

/// The object and its new members, if `expr` is `object.name = member` or `object = { name: member }`.
fn assigned_members(expr: &Expr) -> Option<(&Expr, Vec<&Expr>)> {
    let Kind::Assign(pair) = &expr.kind else { return None };
    let [target, value] = &**pair;
    match (&target.kind, &value.kind) {
        (_, Kind::Record(entries)) => {
            Some((target, entries.iter().map(|entry| &entry.value).collect()))
        }
        (Kind::Member(object, _), _) => Some((object, vec![value])),
        _ => None,
    }
}
