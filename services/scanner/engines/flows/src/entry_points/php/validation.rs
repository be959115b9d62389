//! What a route's path and Laravel's rules of validation say of a request's fields.

use super::{Route, entries, items};
use crate::entry_points::Constraint;
use crate::ir::{Expr, Function, Kind, Name};
use crate::program::{FunctionRef, Program};

/// The catalog knows each keyword as `@schema.KEYWORD`.
pub(super) fn constraints(program: &Program, route: &Route) -> Vec<Constraint> {
    let Some(handler) = route.handler else { return Vec::new() };
    let mut found = from_path(route, program.function(handler));
    for rules in tables_of_rules(program, handler) {
        for (field, listed) in entries(rules) {
            // `ids.*` is about each item of `ids`.
            let field = field.trim_end_matches(".*").rsplit('.').next().unwrap_or(field);
            for rule in items(listed).iter().filter_map(|rule| rule.as_text().or(rule.last_name()))
            {
                let keywords = rule.split('|').filter_map(|rule| rule.split(':').next());
                found.extend(keywords.map(|keyword| constraint(field, keyword)));
            }
        }
    }
    found
}

fn constraint(field: &str, keyword: &str) -> Constraint {
    Constraint { field: Some(field.into()), keyword: keyword.into(), argument: None }
}

fn from_path(route: &Route, handler: &Function) -> Vec<Constraint> {
    let mut requirements = route.requirements.clone();
    requirements.extend(route.path.split('/').filter_map(inline_requirement));

    let mut found = Vec::new();
    for (name, _) in requirements.iter().filter(|(_, regex)| is_plain(regex)) {
        found.extend([
            constraint(name, "alpha_dash"),
            constraint(&format!("${name}"), "alpha_dash"),
        ]);
    }
    // A variable of a path is one segment, unless its expression lets it take more.
    let takes_more = requirements.iter().any(|(_, regex)| !is_plain(regex));
    let keyword = match route.kind {
        "codeigniter" => "uri_segment",
        "action" if !takes_more && route.path.contains('{') => "segment",
        _ => return found,
    };
    let bound = handler.parameters.iter().filter(|parameter| parameter.annotations.is_empty());
    found.extend(bound.map(|parameter| constraint(&parameter.name, keyword)));
    found
}

/// Symfony's `{id<\d+>}`, Slim's `{id:\d+}` and WordPress's `(?P<id>\d+)`.
fn inline_requirement(segment: &str) -> Option<(Name, Name)> {
    let (name, regex) = match segment.split_once("(?P<") {
        Some((_, group)) => group.split_once('>')?,
        None => segment.split_once('{')?.1.split_once(['<', ':'])?,
    };
    Some((name.into(), regex.trim_end_matches(['>', '}', ')']).into()))
}

/// Whether a regular expression matches only letters, digits, `_` and `-`.
fn is_plain(regex: &str) -> bool {
    let rest = regex.replace(r"\d", "").replace(r"\w", "").replace(r"\-", "");
    rest.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-[]{}()+*?|,".contains(letter))
}

/// The arrays that the handler validates its request with, and that its form requests return.
fn tables_of_rules(program: &Program, handler: FunctionRef) -> Vec<&Expr> {
    let function = program.function(handler);
    let mut tables = Vec::new();
    if let Some(body) = &function.body {
        body.walk(&mut |expr| {
            let owner = expr.called_on().and_then(Expr::last_name);
            let name = expr.last_name().map_or("", Name::as_str);
            if name.starts_with("validate")
                || (name == "make" && owner.is_some_and(|owner| owner == "Validator"))
            {
                tables.extend(expr.arguments().iter().map(|argument| &argument.value));
            }
        });
    }
    let types = function.parameters.iter().filter_map(|parameter| parameter.declared_type.as_ref());
    let requests = types
        .filter(|name| name.ends_with("Request"))
        .filter_map(|name| program.class_named(handler.module, name));
    let methods = requests.filter_map(|class| program.methods_named(class, "rules").next());
    for body in methods.filter_map(|method| program.function(method).body.as_ref()) {
        body.walk(&mut |expr| tables.extend(matches!(expr.kind, Kind::Record(_)).then_some(expr)));
    }
    tables
}
