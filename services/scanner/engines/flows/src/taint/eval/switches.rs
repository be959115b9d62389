//! Checks that a setting turns on or off, as in `if not allow_unsafe and ".." in name: raise`.
//!
//! Such a check proves nothing, since some runs skip it. But whoever turns it off has chosen to, so
//! the data is taken to be probably harmless.

use crate::guess::{Guess, Reason};
use crate::ir::{Expr, Kind, Operator};
use crate::taint::Analysis;
use crate::taint::value::{Facts, State, Test};

impl Analysis<'_> {
    /// What the `arms` of a branch have checked, as a guess, if its `condition` is such a setting.
    pub(super) fn checks_behind_switch(
        &self,
        condition: &Expr,
        test: &Test,
        arms: [&State; 2],
    ) -> Facts {
        let [first, second] = arms;
        if first.is_dead
            || second.is_dead
            || first.facts == second.facts
            || !self.is_switch(condition, test)
        {
            return Facts::default();
        }
        let in_one_arm = first.facts.since(&second.facts).and(&second.facts.since(&first.facts));
        in_one_arm.weakened_to(&optional_check())
    }

    /// What `setting && check` or `setting || check` shows where the setting alone decides it.
    pub(super) fn check_beside_switch(
        &self,
        operator: Operator,
        sides: [(&Expr, &Test); 2],
    ) -> Test {
        let [left, right] = sides;
        for ((setting, setting_test), (_, check)) in [(left, right), (right, left)] {
            if !check.has_facts() || !self.is_switch(setting, setting_test) {
                continue;
            }
            let is_and = operator == Operator::And;
            let passed = if is_and { &check.when_false } else { &check.when_true };
            let guessed =
                Test::proving(passed.clone().unwrap_or_default().weakened_to(&optional_check()));
            return if is_and { guessed.negated() } else { guessed };
        }
        Test::open()
    }

    fn is_switch(&self, condition: &Expr, test: &Test) -> bool {
        // A library's caller sets its switches. A request must not.
        let is_chosen_by_request = test.has_facts() && self.pass.public.is_empty();
        let name = match &condition.kind {
            Kind::Not(inner) => return self.is_switch(inner, test),
            Kind::Index(pair) => pair[1].as_text(),
            Kind::Call(call) if !call.arguments.is_empty() => call.arguments[0].value.as_text(),
            _ => condition.last_name(),
        };
        let switches = self.shared.vocabulary.safety_switch.as_ref();
        !is_chosen_by_request
            && name.zip(switches).is_some_and(|(name, switches)| switches.is_match(name))
    }
}

fn optional_check() -> Guess {
    Guess::harmless(Reason::Check, "code that a setting turns on")
}
