//! Reading a function's body for whether it turns callers away.

use super::trace::At;
use crate::ir::{Expr, Kind, Literal, Name, Operator};
use crate::program::{FunctionRef, Program};
use crate::rules::{ROUTING, fits};

/// The calls of one function that are looked into.
const MAX_CALLS: usize = 24;

/// What a function, with the lambdas in it, does about its caller.
#[derive(Debug, Default)]
pub(super) struct Conduct<'p> {
    /// It turns some callers away. This is the name that it tests.
    pub refusal: Option<Name>,
    /// It does so by an answer or an exception, which holds for whoever calls it too. A helper that
    /// only returns early leaves the decision to its caller.
    pub is_final: bool,
    /// It answers that something is forbidden, whatever it has tested.
    pub forbids: bool,
    /// It has a way out other than handing the request on.
    pub may_stop: bool,
    /// A name by which it reads who is calling.
    pub reads: Option<Name>,
    /// One of its conditions is about the request's path, or about whether it only reads.
    pub has_exceptions: bool,
    pub calls: Vec<At<'p>>,
}

#[derive(Default)]
struct Reader<'p> {
    conduct: Conduct<'p>,
    /// For each condition around the expression being read, its name for the caller, if it has one.
    conditions: Vec<Option<Name>>,
    has_condition: bool,
    /// The test by which some callers have left early, and not as refused.
    bypass: Option<Name>,
    /// It leaves unless the caller passes a test of this name.
    demand: Option<Name>,
    /// It answers with a refusal after a test of this name.
    answer: Option<Name>,
    /// It hands the request on after a test of this name, and whether it also does so without one.
    admission: Option<Name>,
    admits_anyone: bool,
}

pub(super) fn conduct(program: &Program, function: FunctionRef) -> Conduct<'_> {
    let mut reader = Reader::default();
    reader.read_function(program, function);
    let admission = reader.admission.filter(|_| !reader.admits_anyone);
    // Only a demand shows that nobody else gets in, so no other test may name administrators.
    let weaker = reader
        .answer
        .or(admission)
        .map(|test| if is_privileged(&test) { ANY_TEST.into() } else { test });
    Conduct { refusal: reader.demand.or(weaker), ..reader.conduct }
}

/// What a test is called if it has no name of its own.
pub(super) const ANY_TEST: &str = "a check";

fn is_privileged(name: &str) -> bool {
    ROUTING.guards.privileged_name.is_match(name)
}

impl<'p> Reader<'p> {
    fn read_function(&mut self, program: &'p Program, function: FunctionRef) {
        if let Some(expr) = &program.function(function).body {
            self.read(program, At { function, expr });
        }
    }

    fn read(&mut self, program: &'p Program, at: At<'p>) {
        let words = &ROUTING.callers;
        if self.conduct.reads.is_none() {
            self.conduct.reads = identity(at.expr);
        }
        match &at.expr.kind {
            Kind::If(parts) => return self.read_branches(program, at, parts),
            // Comparing a status with 401 refuses nobody.
            Kind::Binary(Operator::Equal, _) => return,
            Kind::Switch(_, cases) => {
                return cases.iter().for_each(|case| self.read(program, at.with(&case.body)));
            }
            Kind::Function(index) => {
                self.read_function(program, FunctionRef { index: *index, ..at.function });
            }
            Kind::Try(_) => self.has_condition = true,
            Kind::Throw(_) => self.conduct.may_stop = true,
            Kind::Literal(Literal::Integer(401)) => self.note_unauthorized(),
            Kind::Literal(Literal::Integer(403)) => self.note_forbidden(),
            Kind::Name(name) | Kind::Member(_, name) if words.unauthorized.is_match(name) => {
                self.note_unauthorized()
            }
            Kind::Name(name) | Kind::Member(_, name) if words.forbidden.is_match(name) => {
                self.note_forbidden()
            }
            Kind::Call(_) => self.read_call(at),
            _ => {}
        }
        at.expr.each_part(|part| self.read(program, at.with(part)));
    }

    fn read_call(&mut self, call: At<'p>) {
        self.note_call(call);
        if redirects_to_sign_in(call) {
            self.note_forbidden();
        } else if self.conditions.is_empty() && ROUTING.callers.demands.is_match(call.name()) {
            self.conduct.is_final = true;
            self.note_demand(call.name().into());
        } else if hands_on(call.expr) {
            match self.nearest_test() {
                Some(test) => self.admission = Some(test),
                None => self.admits_anyone = true,
            }
        }
    }

    fn note_call(&mut self, call: At<'p>) {
        if self.conduct.calls.len() < MAX_CALLS {
            self.conduct.calls.push(call);
        }
    }

    fn nearest_test(&self) -> Option<Name> {
        self.conditions.iter().rev().find_map(Clone::clone)
    }

    fn note_answer(&mut self, test: Option<Name>) {
        self.conduct.may_stop = true;
        self.conduct.is_final |= test.is_some();
        if self.answer.as_ref().is_none_or(|known| known == ANY_TEST) {
            self.answer = test.or(self.answer.take());
        }
    }

    fn note_unauthorized(&mut self) {
        let test = self.nearest_test().or_else(|| self.bypass.clone());
        self.note_answer(test.or(self.has_condition.then(|| ANY_TEST.into())));
    }

    /// A feature that is turned off, or a forged form, is forbidden too. So this needs a test of the
    /// caller.
    fn note_forbidden(&mut self) {
        self.conduct.forbids = true;
        let after_bypass = self.bypass.clone().filter(|_| self.conditions.is_empty());
        self.note_answer(self.nearest_test().or(after_bypass).or(self.admission.clone()));
    }

    fn note_demand(&mut self, name: Name) {
        let is_for_all = self.conditions.is_empty() && self.bypass.is_none();
        if (is_privileged(&name) && is_for_all) || (!is_privileged(&name) && self.demand.is_none())
        {
            self.demand = Some(name);
        }
    }

    /// The name in `condition` that is about the caller.
    fn read_condition(&mut self, condition: At<'p>) -> Option<Name> {
        let (mut sure, mut hint) = (None, None);
        condition.expr.walk(&mut |part| {
            sure = identity(part).or(sure.take());
            match &part.kind {
                Kind::Name(name) | Kind::Member(_, name) => {
                    self.conduct.has_exceptions |=
                        ROUTING.callers.paths.is_match(name) || name == "MethodGet";
                    if hint.is_none()
                        && ROUTING.callers.hints.is_match(name)
                        && !ROUTING.callers.settings.is_match(name)
                    {
                        hint = Some(name.clone());
                    }
                }
                Kind::Literal(Literal::Text(text)) => self.conduct.has_exceptions |= text == "GET",
                Kind::Call(_) => self.note_call(condition.with(part)),
                _ => {}
            }
        });
        self.conduct.reads = self.conduct.reads.take().or(sure.clone());
        sure.or(hint)
    }

    fn read_branches(&mut self, program: &'p Program, at: At<'p>, parts: &'p [Expr; 3]) {
        let [condition, then, otherwise] = parts;
        self.has_condition = true;
        let test = self.read_condition(at.with(condition));
        for (branch, outcome) in [(then, true), (otherwise, false)] {
            let Some(exit) = exit_of(branch) else { continue };
            let stops = !lets_through(branch, exit);
            self.conduct.may_stop |= stops;
            let mut demanded = Vec::new();
            demands(condition, !outcome, &mut demanded);
            if stops && !demanded.is_empty() {
                self.conduct.is_final |= !matches!(exit.kind, Kind::Return(_));
                demanded.into_iter().for_each(|name| self.note_demand(name));
            } else if !stops || (outcome && !is_negative(condition)) {
                self.bypass = self.bypass.take().or(test.clone());
            }
        }
        self.admits_anyone |= has_hand_on(then) && has_hand_on(otherwise);
        self.conditions.push(test);
        self.read(program, at.with(then));
        self.read(program, at.with(otherwise));
        self.conditions.pop();
    }
}

fn is_negative(condition: &Expr) -> bool {
    matches!(condition.kind, Kind::Not(_) | Kind::Binary(Operator::Equal | Operator::Or, _))
}

/// Whether `call` hands the request to the next handler, as `next()` does and `next(error)` does not.
fn hands_on(call: &Expr) -> bool {
    let is_error = |given: &Expr| {
        matches!(given.kind, Kind::Call(_))
            || given.last_name().is_some_and(|name| fits("err*", name))
    };
    call.last_name().is_some_and(|name| ROUTING.callers.hands_on.has(name))
        && !matches!(call.arguments(), [only] if is_error(&only.value))
}

fn has_hand_on(branch: &Expr) -> bool {
    let mut found = false;
    branch.walk(&mut |part| found |= matches!(part.kind, Kind::Call(_)) && hands_on(part));
    found
}

/// Whether `branch`, which ends in `exit`, lets the request go on.
fn lets_through(branch: &Expr, exit: &Expr) -> bool {
    let (mut calls, is_handed_on) = (0, has_hand_on(branch));
    branch.walk(&mut |part| calls += usize::from(matches!(part.kind, Kind::Call(_))));
    // A hook that returns nothing, or true, has no objection.
    let Kind::Return(value) = &exit.kind else { return is_handed_on };
    let is_silent = match &value.kind {
        Kind::Block(parts) => parts.is_empty(),
        value => matches!(value, Kind::Literal(Literal::Null | Literal::Bool(true))),
    };
    is_handed_on || (is_silent && calls == 0)
}

/// Adds the facts about the caller that must hold for `condition` to have `outcome`.
fn demands(condition: &Expr, outcome: bool, found: &mut Vec<Name>) {
    match &condition.kind {
        Kind::Not(inner) => demands(inner, !outcome, found),
        Kind::Binary(Operator::And, pair) if outcome => {
            pair.iter().for_each(|side| demands(side, outcome, found));
        }
        Kind::Binary(Operator::Or, pair) if !outcome => {
            pair.iter().for_each(|side| demands(side, outcome, found));
        }
        Kind::Binary(Operator::Equal, pair) => match &pair[1].kind {
            Kind::Literal(Literal::Null | Literal::Bool(false)) => {
                demands(&pair[0], !outcome, found)
            }
            // `request.user.role == "admin"`
            Kind::Literal(Literal::Text(role)) if outcome => {
                let mut is_callers = false;
                pair[0].walk(&mut |part| is_callers |= identity(part).is_some());
                found.extend(is_callers.then(|| role.clone()));
            }
            _ => {}
        },
        _ => {
            let Some(name) = identity(condition) else { return };
            let is_anonymous = name.to_ascii_lowercase().contains("anonymous");
            if outcome != is_anonymous {
                found.push(name);
            }
        }
    }
}

/// The statement by which `branch` ends the handler.
fn exit_of(branch: &Expr) -> Option<&Expr> {
    match &branch.kind {
        Kind::Return(_) | Kind::Throw(_) => Some(branch),
        Kind::Block(statements) => exit_of(statements.last()?),
        _ => branch
            .last_name()
            .filter(|name| *name == "abort" || *name == "redirect")
            .map(|_| branch),
    }
}

fn redirects_to_sign_in(call: At) -> bool {
    if !fits("*redirect*", call.name()) {
        return false;
    }
    let mut words = String::new();
    call.positional().for_each(|argument| argument.expr.write_words(&mut words));
    ROUTING.callers.sign_in.is_match(&words)
}

/// The name by which `expr` reads who is calling, if it does.
///
/// A `session` counts only where a key that names a user is read from it. A database's session is
/// given models and queries instead.
fn identity(expr: &Expr) -> Option<Name> {
    let words = &ROUTING.callers;
    let (owner, key) = match &expr.kind {
        Kind::Name(name) => return words.identity.is_match(name).then(|| name.clone()),
        Kind::Member(_, name) if words.identity.is_match(name) => return Some(name.clone()),
        Kind::Member(owner, name) => (&**owner, name),
        Kind::Index(pair) => (&pair[0], pair[1].as_text()?),
        Kind::Call(call) => {
            let key = call.arguments.first().and_then(|first| first.value.as_text());
            match expr.called_on().zip(key) {
                Some((owner, key)) if !key.contains(' ') && is_session(owner) => (owner, key),
                _ => return expr.last_name().filter(|name| words.identity.is_match(name)).cloned(),
            }
        }
        _ => return None,
    };
    let holder = owner.last_name()?;
    let is_caller = match is_session(owner) {
        true => words.hints.is_match(key),
        false => matches!(key.as_str(), "user" | "auth") && words.holders.has(holder),
    };
    is_caller.then(|| smol_str::format_smolstr!("{holder}.{key}"))
}

fn is_session(expr: &Expr) -> bool {
    expr.last_name()
        .is_some_and(|name| matches!(name.as_str(), "session" | "Session" | "getSession"))
}
