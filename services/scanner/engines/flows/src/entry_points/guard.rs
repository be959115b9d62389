//! Finding the authentication in front of a handler.
//!
//! Middleware is a guard if its body turns callers away. Its name counts too, since a library's
//! body cannot be seen.

use std::sync::OnceLock;

use smol_str::format_smolstr;

use super::refusal::{ANY_TEST, Conduct, conduct};
use super::trace::{At, Origin, Thing, Tracer};
use crate::ir::{Expr, Kind, Literal, Name, TOP_LEVEL};
use crate::program::{ClassRef, FunctionRef};
use crate::rules::{ROUTING, Vocabulary};

/// How many calls below a handler or its middleware a refusal is looked for.
const MAX_CALL_DEPTH: usize = 2;

/// How far guards that are made of other guards are taken apart.
const MAX_NESTING: usize = 4;

/// What stands between a caller and a handler. Greater is more explicit.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Guard {
    #[default]
    NoneSeen,
    /// It reads who is calling by this name, and was not seen to refuse anyone.
    Reads(Name),
    /// A decorator above the route's, which has registered the bare function by then.
    Ignored,
    /// A guard that leaves some requests alone, of which this route's may be one.
    Partial(Name),
    /// The handler's own body refuses callers, by a test or a call of this name.
    InBody(Name),
    /// The annotation, middleware or base class of this name, with any roles in brackets.
    Declared(Name),
    /// The code says that anyone may call it.
    Open,
}

impl Guard {
    /// Its name and the roles of which it accepts any, if it is sure to ask for them. A name such as
    /// `IsAdminOrReadOnly` is not.
    fn demand(&self) -> Option<(&str, impl Iterator<Item = &str>)> {
        let (Self::Declared(text) | Self::InBody(text)) = self else { return None };
        let (name, roles) = text.split_once('(').unwrap_or((text, ""));
        let has_alternative = name.contains("_or_")
            || name.split("Or").skip(1).any(|rest| rest.starts_with(char::is_uppercase));
        let roles = roles.split([',', '|']).flat_map(|role| role.split(" or "));
        (!has_alternative).then(|| (name, roles.filter(|role| !role.is_empty())))
    }

    /// Whether it lets only administrators in.
    fn is_privileged(&self) -> bool {
        let Some((name, roles)) = self.demand() else { return false };
        let (words, mut roles) = (&ROUTING.guards, roles.peekable());
        words.privileged_name.is_match(name)
            || (roles.peek().is_some() && roles.all(|role| words.privileged_role.is_match(role)))
    }

    /// Whether it asks for more than signing in: a role or a permission that not every user has.
    pub(crate) fn needs_rights(&self, vocabulary: &Vocabulary) -> bool {
        let Some((name, roles)) = self.demand() else { return false };
        let (words, mut roles) = (&ROUTING.guards, roles.peekable());
        let names_rights = vocabulary.privileged.as_ref().is_some_and(|regex| regex.is_match(name))
            || (roles.peek().is_some() && words.takes_roles.is_match(name));
        self.is_privileged()
            || (names_rights
                && !words.ordinary_role.is_match(name)
                && !roles.any(|role| words.ordinary_role.is_match(role)))
    }

    pub(crate) fn is_stricter_than(&self, other: &Self) -> bool {
        self.rank() > other.rank()
    }

    fn rank(&self) -> u8 {
        match self {
            Self::NoneSeen => 0,
            Self::Reads(_) => 1,
            Self::Open => 2,
            Self::Ignored => 3,
            Self::Partial(_) => 4,
            Self::InBody(_) | Self::Declared(_) if self.is_privileged() => 8,
            Self::InBody(_) => 5,
            Self::Declared(name)
                if ROUTING.guards.takes_roles.is_match(name.split('(').next().unwrap_or(name)) =>
            {
                7
            }
            Self::Declared(_) => 6,
        }
    }

    /// The one that keeps more callers out, where a request must pass both. Of equals it is `inner`.
    pub(crate) fn and(self, inner: Self) -> Self {
        if self.is_stricter_than(&inner) { self } else { inner }
    }

    /// The same, where `inner` can also lift this guard by saying that it is open.
    pub(crate) fn unless_lifted_by(self, inner: Self) -> Self {
        if inner == Self::Open { inner } else { self.and(inner) }
    }

    /// The one that lets more callers in, where a request may pass either.
    pub(crate) fn or(self, other: Self) -> Self {
        if self.is_stricter_than(&other) { other } else { self }
    }

    pub(crate) fn on_some_requests(self) -> Self {
        match self {
            Self::Declared(name) | Self::InBody(name) => Self::Partial(name),
            other => other,
        }
    }

    /// Whether it refuses anyone.
    pub(crate) fn refuses(&self) -> bool {
        matches!(self, Self::Partial(_) | Self::InBody(_) | Self::Declared(_))
    }
}

/// The strictest of `guards`.
pub(super) fn all_of(guards: impl IntoIterator<Item = Guard>) -> Guard {
    guards.into_iter().fold(Guard::NoneSeen, Guard::and)
}

/// Judges the guards of one program.
pub(crate) struct Guards<'t, 'p> {
    pub tracer: &'t Tracer<'p>,
    words: &'t Vocabulary,
    /// By module and function, each made when it is first needed.
    readings: Vec<Vec<OnceLock<Box<Reading<'p>>>>>,
}

struct Reading<'p> {
    conduct: Conduct<'p>,
    callees: OnceLock<Vec<FunctionRef>>,
}

impl<'t, 'p> Guards<'t, 'p> {
    pub(super) fn new(tracer: &'t Tracer<'p>, words: &'t Vocabulary) -> Self {
        let slots = |count| std::iter::repeat_with(OnceLock::new).take(count).collect();
        let modules = tracer.program.modules.iter();
        Self {
            tracer,
            words,
            readings: modules.map(|module| slots(module.functions.len())).collect(),
        }
    }

    fn reading(&self, function: FunctionRef) -> &Reading<'p> {
        self.readings[function.module][function.index].get_or_init(|| {
            let conduct = conduct(self.tracer.program, function);
            Box::new(Reading { conduct, callees: OnceLock::new() })
        })
    }

    /// The test by which `function` refuses callers, or the name of its callee that does.
    fn refusal(&self, function: FunctionRef, depth: usize) -> Option<Name> {
        let Reading { conduct, callees } = self.reading(function);
        if conduct.refusal.is_some() || depth == 0 {
            return conduct.refusal.clone();
        }
        let callees = callees.get_or_init(|| {
            conduct.calls.iter().flat_map(|call| self.tracer.callees(*call)).collect()
        });
        let refuser = callees.iter().find(|callee| {
            let conduct = &self.reading(**callee).conduct;
            (conduct.refusal.is_none() || conduct.is_final)
                && self.refusal(**callee, depth - 1).is_some()
        })?;
        // The call may be made only for some requests, so it does not show who gets in.
        let name = &self.tracer.program.function(*refuser).name;
        let is_plain = !name.is_empty() && !ROUTING.guards.privileged_name.is_match(name);
        Some(if is_plain { name.clone() } else { ANY_TEST.into() })
    }

    /// The guard that a function or its class declares, or else one in its body.
    pub(crate) fn of_function(&self, handler: FunctionRef) -> Guard {
        self.of_method(handler, self.tracer.program.owner(handler))
    }

    /// The same, for a function that `class` may have inherited.
    pub(super) fn of_method(&self, handler: FunctionRef, class: Option<ClassRef>) -> Guard {
        let function = self.tracer.program.function(handler);
        let around = FunctionRef { index: function.parent, ..handler };
        let of_mark = |expr| self.of_annotation(At { function: around, expr });
        let (ignored, applied) = function.annotations.split_at(self.ignored_decorators(handler));
        let mut own = applied.iter().map(of_mark).fold(Guard::NoneSeen, |all, guard| match all {
            Guard::Open => all,
            _ => all.unless_lifted_by(guard),
        });
        for parameter in &function.parameters {
            for expr in parameter.annotations.iter().chain(&parameter.value) {
                own = self.of_injection(At { function: around, expr }).and(own);
            }
        }
        let inherited = class.map(|class| self.of_class(class, Some(handler))).unwrap_or_default();
        let declared = inherited.unless_lifted_by(own);
        if !declared.refuses() && ignored.iter().any(|mark| of_mark(mark).refuses()) {
            return Guard::Ignored;
        }
        if declared == Guard::Open {
            return declared;
        }
        // Below a declared guard, only the handler's own test of a role can add anything.
        let depth = if matches!(declared, Guard::Declared(_)) { 0 } else { MAX_CALL_DEPTH };
        let in_body = match self.refusal(handler, depth) {
            Some(test) => Guard::InBody(test),
            None if declared.refuses() => Guard::NoneSeen,
            None => self.reader(handler),
        };
        in_body.and(declared)
    }

    fn reader(&self, handler: FunctionRef) -> Guard {
        let by_words = || {
            let words = self.tracer.program.function(handler).words();
            self.words.guard_in_body.find(&words).map(|found| found.trim().into())
        };
        let name = self.reading(handler).conduct.reads.clone().or_else(by_words);
        name.map_or(Guard::NoneSeen, Guard::Reads)
    }

    /// A parameter that is given the caller, as by `@CurrentUser()`, keeps nobody out. One whose
    /// value a guard provides does.
    fn of_injection(&self, mark: At<'p>) -> Guard {
        match mark.name() {
            name if name == "Auth" || ROUTING.guards.carriers.is_match(name) => {
                self.of_middleware(mark)
            }
            name if self.names_a_guard(name) => Guard::Reads(name.into()),
            _ => Guard::NoneSeen,
        }
    }

    /// What `class` and its ancestors put in front of `handler`, or of any of their methods.
    pub(super) fn of_class(&self, class: ClassRef, handler: Option<FunctionRef>) -> Guard {
        let program = self.tracer.program;
        let handler_name = handler.map_or("", |handler| &program.function(handler).name);
        let mut guard = Guard::NoneSeen;
        for &owner in program.lineage(class).iter().rev() {
            let (written, function) = (program.class(owner), top_level(owner.module));
            let bases = written.bases.iter().filter(|_| !program.dialect().bases_are_mixins);
            for base in bases.filter(|base| self.names_a_guard(last_name(base))) {
                let is_own = program.class_named(owner.module, base).is_some();
                guard = guard.and(if is_own {
                    Guard::Reads(base.clone())
                } else {
                    Guard::Declared(base.clone())
                });
            }
            for mark in written.annotations.iter().map(|expr| At { function, expr }) {
                // `@method_decorator(login_required, name="post")`
                let method = mark.option(&["name"]).and_then(|name| name.expr.as_text());
                if method.is_none_or(|method| method == "dispatch" || method == handler_name) {
                    guard = guard.unless_lifted_by(self.of_annotation(mark));
                }
            }
            for field in
                written.fields.iter().filter(|field| ROUTING.guards.options.is_match(&field.name))
            {
                // A subclass's field takes the place of its ancestor's.
                let is_in_force =
                    program.field(class, &field.name).is_some_and(|(own, _)| own == owner);
                if let Some(expr) = field.value.as_ref().filter(|_| is_in_force) {
                    guard = guard.and(self.of_option(&field.name, At { function, expr }));
                }
            }
        }
        if program.methods_named(class, "get_permissions").next().is_some() {
            guard = Guard::Partial("get_permissions".into());
        }
        guard.and(self.of_hooks(class, handler))
    }

    /// The guard in the methods of `class` that see each request.
    pub(super) fn of_hooks(&self, class: ClassRef, except: Option<FunctionRef>) -> Guard {
        let program = self.tracer.program;
        let mut guard = Guard::NoneSeen;
        for hook in program.methods(program.lineage(class)).filter(|hook| Some(*hook) != except) {
            let function = program.function(hook);
            if !ROUTING.guards.hook_methods.is_match(&function.name) {
                continue;
            }
            let owner = program.owner(hook).map_or("", |owner| &program.class(owner).name);
            guard = guard.and(self.by_body(owner, hook));
            // Judging these by their bodies could lead back to this class.
            for mark in &function.annotations {
                let inner = mark.arguments().first().map_or(mark, |first| &first.value);
                let name = inner.last_name().filter(|name| self.names_a_guard(name));
                guard = guard.and(name.cloned().map_or(Guard::NoneSeen, Guard::Declared));
            }
        }
        guard
    }

    /// Middleware called `name`, going by its body alone.
    pub(super) fn by_body(&self, name: &str, function: FunctionRef) -> Guard {
        let Some(test) = self.refusal(function, MAX_CALL_DEPTH) else { return Guard::NoneSeen };
        let guard = Guard::Declared(match name {
            "" => format_smolstr!("middleware({test})"),
            _ if Guard::InBody(test.clone()).is_privileged() => format_smolstr!("{name}({test})"),
            _ => name.into(),
        });
        if self.reading(function).conduct.has_exceptions { guard.on_some_requests() } else { guard }
    }

    fn names_a_guard(&self, name: &str) -> bool {
        self.words.guard.is_match(name) && !ROUTING.guards.harmless.is_match(name)
    }

    /// A route's own annotation is no guard, but its options may hold one.
    fn of_annotation(&self, mark: At<'p>) -> Guard {
        if is_route_decorator(mark) { self.of_options(mark) } else { self.of_middleware(mark) }
    }

    /// The guard in the named arguments or records of a call, or in a record.
    pub(super) fn of_options(&self, at: At<'p>) -> Guard {
        let mut guard = Guard::NoneSeen;
        for (name, value) in at.options() {
            if ROUTING.guards.options.is_match(name) {
                guard = guard.and(self.of_option(name, value));
            } else if matches!(name, "options" | "config")
                && matches!(value.expr.kind, Kind::Record(_))
            {
                guard = guard.and(self.of_options(value));
            }
        }
        guard
    }

    pub(super) fn of_option(&self, name: &str, value: At<'p>) -> Guard {
        let is_scheme = matches!(name, "auth" | "permission");
        match &value.expr.kind {
            Kind::Literal(Literal::Null | Literal::Bool(false)) if is_scheme => Guard::Open,
            Kind::List(items) if items.is_empty() && name == "permission_classes" => Guard::Open,
            Kind::Literal(Literal::Text(text)) if is_scheme => {
                Guard::Declared(format_smolstr!("{name}({text})"))
            }
            _ if name == "auth" => Guard::Declared(name.into()).and(self.of_middleware(value)),
            _ => self.of_middleware(value),
        }
    }

    /// The guard that an annotation, a piece of middleware or a list of them is.
    pub(crate) fn of_middleware(&self, at: At<'p>) -> Guard {
        self.judge(at, MAX_NESTING)
    }

    /// The guard that `call` puts around the handler or router among its arguments.
    pub(super) fn of_wrapper(&self, call: At<'p>) -> Guard {
        let Kind::Call(parts) = &call.expr.kind else { return Guard::NoneSeen };
        if let Some(wrapped_count) = self.tracer.before_rest(call) {
            let listed = all_of(
                call.positional().skip(wrapped_count).map(|given| self.of_middleware(given)),
            );
            if listed != Guard::NoneSeen {
                return listed;
            }
        }
        match self.judge(call.with(&parts.callee), MAX_NESTING) {
            Guard::Declared(name) if !name.contains('(') => {
                Guard::Declared(self.with_roles(&name, call, false))
            }
            other => other,
        }
    }

    fn judge(&self, at: At<'p>, nesting: usize) -> Guard {
        let Some(nesting) = nesting.checked_sub(1) else { return Guard::NoneSeen };
        let inner = |part: &'p Expr| self.judge(at.with(part), nesting);
        let (name, words) = (at.name(), &ROUTING.guards);
        match &at.expr.kind {
            Kind::List(items) => return all_of(items.iter().map(inner)),
            Kind::Binary(_, pair) => return inner(&pair[0]).or(inner(&pair[1])),
            Kind::Function(index) => {
                return self.by_body("", FunctionRef { index: *index, ..at.function });
            }
            // `AuthFilter.class`, and `check.bind(this)`
            Kind::Member(owner, _) if name == "class" => return inner(owner),
            Kind::Call(_) if name == "bind" => {
                return at.expr.called_on().map(inner).unwrap_or_default();
            }
            Kind::Call(_) if words.carriers.is_match(name) => {
                return match at.positional().next() {
                    Some(first) if name == "permission_classes" => self.of_option(name, first),
                    _ => all_of(at.positional().map(|argument| inner(argument.expr))),
                };
            }
            Kind::Name(_) | Kind::Member(..) | Kind::Call(_) => {}
            _ => return Guard::NoneSeen,
        }
        if self.words.open.is_match(name) {
            return Guard::Open;
        }
        if words.harmless.is_match(name) {
            return Guard::NoneSeen;
        }
        let defined = self.by_definition(at, nesting);
        let is_named = self.words.guard.is_match(name)
            || (words.role_marks.has(name) && !at.expr.arguments().is_empty());
        match defined {
            Guard::Partial(_) => defined,
            _ if is_named
                && !defined.refuses()
                && (words.optional.is_match(name) || self.never_stops(at)) =>
            {
                Guard::Reads(name.into())
            }
            _ if is_named => defined.and(Guard::Declared(self.with_roles(name, at, true))),
            Guard::NoneSeen if words.generic.is_match(name) => {
                let guard = links(at)
                    .nth(1)
                    .map(|owner| self.judge(owner, nesting + 1))
                    .unwrap_or_default();
                let has_exceptions = name == "unless" || words.optional.is_match(name);
                if has_exceptions { guard.on_some_requests() } else { guard }
            }
            _ if links(at).any(|link| words.optional.is_match(link.name())) => {
                defined.on_some_requests()
            }
            _ => defined,
        }
    }

    /// Whether the program defines `at` as a function that hands every request on, whatever its name.
    fn never_stops(&self, at: At<'p>) -> bool {
        let named = if let Kind::Call(call) = &at.expr.kind { at.with(&call.callee) } else { at };
        let origins = self.tracer.definitions(named);
        let always_hands_on = |function| {
            let Conduct { may_stop, calls, .. } = &self.reading(function).conduct;
            let is_next = |at: At| ROUTING.callers.hands_on.has(at.name());
            // What is given `next` may decide in its place.
            let delegates = calls.iter().any(|call| call.positional().any(is_next));
            calls.iter().copied().any(is_next) && !may_stop && !delegates
        };
        origins.first().and_then(Origin::function).is_some_and(always_hands_on)
    }

    /// Goes by what the program defines `at`, or its callee, to be.
    fn by_definition(&self, at: At<'p>, nesting: usize) -> Guard {
        let named = if let Kind::Call(call) = &at.expr.kind { at.with(&call.callee) } else { at };
        let label = match &named.expr.kind {
            Kind::Member(owner, name) if ROUTING.guards.generic.is_match(name) => {
                let first = links(named.with(owner))
                    .filter(|link| !ROUTING.guards.generic.is_match(link.name()))
                    .map(At::name)
                    .next();
                format_smolstr!("{}.{name}", first.unwrap_or_default())
            }
            _ => at.name().into(),
        };
        let of_origin = |origin: Origin<'p>| match (self.tracer.class_of(&origin), origin.thing) {
            (Some(class), _) => self.of_hooks(class, None),
            (None, Thing::Function(function)) => self.by_body(&label, function),
            // `const signedIn = passport.authenticate("jwt")`
            (None, Thing::Written(value)) => self.judge(value, nesting),
            _ => Guard::NoneSeen,
        };
        all_of(self.tracer.definitions(named).into_iter().map(of_origin))
    }

    /// `name`, with the roles among the arguments of `call` in brackets.
    pub(super) fn with_roles(&self, name: &str, call: At<'p>, takes_names: bool) -> Name {
        let mut roles = Vec::new();
        for argument in call.expr.arguments() {
            if argument
                .name
                .as_ref()
                .is_some_and(|name| !ROUTING.guards.role_arguments.is_match(name))
            {
                continue;
            }
            let items = match &argument.value.kind {
                Kind::List(items) => &items[..],
                _ => std::slice::from_ref(&argument.value),
            };
            for item in items.iter().map(|item| call.with(item)) {
                // A constant such as `Role.ADMIN` says as much as its value.
                let is_constant = takes_names
                    && links(item).any(|link| link.name().starts_with(char::is_uppercase));
                let constant = (is_constant && item.expr.arguments().is_empty())
                    .then(|| item.name().to_owned());
                // The role may be one call deeper, as in `require(member_of("admin"))`.
                let nested = || Some(item.positional().next()?.expr.as_text()?.to_string());
                roles.extend(self.tracer.text(item).or(constant).or_else(nested));
            }
        }
        if roles.is_empty() { name.into() } else { format_smolstr!("{name}({})", roles.join(", ")) }
    }

    /// How many of a handler's decorators stand above one such as `@app.route("/path")`.
    fn ignored_decorators(&self, handler: FunctionRef) -> usize {
        let program = self.tracer.program;
        let registers = |expr| {
            let mark = At { function: handler, expr };
            let path = mark.positional().next().and_then(|first| first.expr.as_text());
            is_route_decorator(mark) && path.is_some_and(|path| path.starts_with('/'))
        };
        let first = program.function(handler).annotations.iter().position(registers);
        first.filter(|_| program.dialect().annotations_wrap).unwrap_or(0)
    }
}

/// `at`, and then each earlier link of the chain of members and calls that it ends.
fn links(at: At) -> impl Iterator<Item = At> {
    std::iter::successors(Some(at), |link| match &link.expr.kind {
        Kind::Member(owner, _) => Some(link.with(owner)),
        _ => link.receiver(),
    })
}

fn is_route_decorator(mark: At) -> bool {
    let name = mark.name();
    matches!(name, "action" | "view_config" | "api_route")
        || super::is_verb(name)
        || (mark.receiver().is_some() && name == "route")
}

fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

pub(super) fn top_level(module: usize) -> FunctionRef {
    FunctionRef { module, index: TOP_LEVEL }
}
