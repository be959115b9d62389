//! Arithmetic, comparison and logic.

use crate::api::Api;
use crate::ir::{Expr, Literal, Operator, Span};
use crate::rules::{Proof, Usage};
use crate::taint::Analysis;
use crate::taint::library::Style;
use crate::taint::value::{Facts, Relation, Shape, Site, Test, Value};

impl<'a> Analysis<'a> {
    pub(super) fn binary(&mut self, operator: Operator, [left, right]: &'a [Expr; 2]) -> Value {
        if matches!(operator, Operator::And | Operator::Or) {
            return self.logical(operator, left, right);
        }
        let span = left.span.to(right.span);
        let (left, right) = (self.eval(left), self.eval(right));
        if let Some(result) = self.arithmetic(operator, &left, &right) {
            return Value::constant(result);
        }
        self.note_measured(operator, [&left, &right]);
        if operator == Operator::Equal {
            self.check_comparison([&left, &right], span);
        }
        if self.dialect.overloads_operators
            && let Some(result) = self.overloaded(operator, &left, &right, span)
        {
            return result;
        }
        let order = match operator {
            Operator::Less => self.order(&left, &right),
            Operator::Greater => self.order(&right, &left),
            _ => None,
        };
        if let Some(test) = order {
            return test.into();
        }
        match (operator, &left.shape, right.literal()) {
            (Operator::Add, Shape::List(..), _) => {
                let list = match right.shape {
                    Shape::List(_, true) => right.items().iter().cloned().fold(left, Value::pushed),
                    _ => left.pushed(right),
                };
                self.new_object(list)
            }
            (Operator::Add, ..) => self.concat(&[left, right], span),
            (Operator::Equal, ..) => self.equality(&left, &right).into(),
            // An index and a length both stand for whether there is anything.
            (Operator::Less, _, Some(Literal::Integer(0 | 1))) if left.test.is_some() => {
                left.test().undecided().negated().into()
            }
            (Operator::Greater, _, Some(Literal::Integer(-1 | 0))) if left.test.is_some() => {
                left.test().undecided().into()
            }
            // `~index` is true unless the index is -1.
            (Operator::Other, ..) if matches!(right.relation(), Some(Relation::Index(_))) => {
                right.test().into()
            }
            // Flags that are combined keep their names.
            _ => left.api.iter().chain(&right.api).cloned().fold(Value::harmless(), Value::named),
        }
    }

    /// What `low < high` shows of a text that one of them is taken from.
    fn order(&self, low: &Value, high: &Value) -> Option<Test> {
        self.character_order(low, high).or_else(|| self.length_order(low, high))
    }

    /// What an operator does to texts, paths, maps and queries, in a language that lets it.
    fn overloaded(
        &mut self,
        operator: Operator,
        left: &Value,
        right: &Value,
        span: Span,
    ) -> Option<Value> {
        Some(match operator {
            Operator::Remainder => {
                let listed = match right.shape {
                    Shape::List(..) => right.clone(),
                    _ => Value::list([right.clone()]),
                };
                self.format(left, Style::Percent, [&listed, right], span)
            }
            Operator::Divide => {
                let path = self.join_paths(&[left.clone(), right.clone()], true, span);
                path.with(|data| data.api.clone_from(&left.api))
            }
            Operator::Multiply => Value::mix([left, right]),
            // `Order.id == id` is a query's filter, which still selects by the data.
            Operator::Equal if left.api.is_some() && !left.is_tainted() && right.is_tainted() => {
                right.flattened().given(self.validated).with_test(self.equality(left, right))
            }
            Operator::Other if left.shape == Shape::Record => left.clone().spread(right),
            _ => return None,
        })
    }

    /// The catalog knows `a == b` as `operator.equals(a, b)`, in either order.
    pub(crate) fn check_comparison(&mut self, [left, right]: [&Value; 2], span: Span) {
        self.note_comparison(left, right);
        if !left.is_tainted() && !right.is_tainted() {
            return;
        }
        for sides in [[left, right], [right, left]] {
            let site = Site {
                arguments: sides.map(|side| side.clone().into()).into(),
                spelling: "a comparison".into(),
                ..Site::new(Api::dotted("operator.equals"), span)
            };
            let models = self.models_at(Usage::Call, &site);
            self.check_sinks(&models, &site);
        }
    }

    /// The result, if both operands are constant numbers.
    fn arithmetic(&self, operator: Operator, left: &Value, right: &Value) -> Option<Literal> {
        let (left, right) = (left.literal()?, right.literal()?);
        let (first, second) = (number(left)?, number(right)?);
        let whole = match (left, right) {
            (Literal::Integer(left), Literal::Integer(right)) => {
                self.with_integers(operator, *left, *right)
            }
            _ => None,
        };
        Some(whole.or_else(|| with_fractions(operator, first, second)).unwrap_or(Literal::Other))
    }

    fn with_integers(&self, operator: Operator, left: i64, right: i64) -> Option<Literal> {
        Some(match operator {
            Operator::Add => Literal::Integer(left.checked_add(right)?),
            Operator::Subtract => Literal::Integer(left.checked_sub(right)?),
            Operator::Multiply => Literal::Integer(left.checked_mul(right)?),
            Operator::Divide
                if self.dialect.truncates_division || left.checked_rem(right)? == 0 =>
            {
                Literal::Integer(left.checked_div(right)?)
            }
            Operator::FloorDivide if right > 0 => Literal::Integer(left.div_euclid(right)),
            Operator::Remainder if left >= 0 && right > 0 => Literal::Integer(left % right),
            Operator::Equal => Literal::Bool(left == right),
            Operator::Less => Literal::Bool(left < right),
            Operator::Greater => Literal::Bool(left > right),
            _ => return None,
        })
    }

    /// `&&` and `||`, which evaluate their right side only if the left does not decide.
    fn logical(&mut self, operator: Operator, left_expr: &'a Expr, right_expr: &'a Expr) -> Value {
        let left = self.eval(left_expr);
        if operator == Operator::And {
            self.note_decision(&left);
        }
        let first = left.test();
        let (goes_on, stops) = match operator {
            Operator::And => (&first.when_true, &first.when_false),
            _ => (&first.when_false, &first.when_true),
        };
        if goes_on.is_none() {
            return left;
        }
        let mut skipped = self.frame.state.clone();
        skipped.assume(stops.as_ref());
        self.frame.state.assume(goes_on.as_ref());
        let before = self.frame.state.facts.clone();
        let right = self.eval(right_expr);
        // What the right side has checked by returning at all holds whichever way it came out.
        let second = right.test().given(&self.frame.state.facts.since(&before));
        let has_left = self.frame.state.is_dead;
        self.frame.state.join(&skipped);
        let optional =
            self.check_beside_switch(operator, [(left_expr, &first), (right_expr, &second)]);
        match operator {
            // `value ?: return`
            _ if has_left => left,
            _ if stops.is_none() => right,
            Operator::And => right.without_constant().with_test(first.and(&second).with(&optional)),
            _ => left.join(&right).with_test(first.or(&second).with(&optional)),
        }
    }

    /// Data that equals something which the program chose is as harmless as that is.
    pub(crate) fn equality(&self, left: &Value, right: &Value) -> Test {
        let (left, right) = if left.literal().is_some() { (right, left) } else { (left, right) };
        if let Some(test) = self
            .equality_by_position(left, right)
            .or_else(|| self.equality_by_position(right, left))
        {
            return test.with(&self.equality_of_data(left, right));
        }
        match (left.literal(), right.literal()) {
            (Some(left), Some(right))
                if std::mem::discriminant(left) == std::mem::discriminant(right)
                    && *left != Literal::Other =>
            {
                Test::constant(left == right)
            }
            (_, Some(Literal::Null | Literal::Bool(false) | Literal::Integer(-1 | 0)))
                if left.test.is_some() =>
            {
                left.test().undecided().negated()
            }
            (_, Some(Literal::Bool(true))) if left.test.is_some() => left.test(),
            (_, Some(Literal::Text(text))) if text.is_empty() && left.test.is_some() => {
                left.test().undecided().negated()
            }
            _ => self.equality_of_data(left, right),
        }
    }

    fn equality_of_data(&self, left: &Value, right: &Value) -> Test {
        if let Some(test) =
            self.prototype_test(left, right).or_else(|| self.prototype_test(right, left))
        {
            return test;
        }
        if !left.is_tainted() && !right.is_tainted() {
            return Test::open();
        }
        if left.is_untrusted() && right.is_untrusted() {
            return Test::proving(as_harmless_as(left, right).and(&as_harmless_as(right, left)))
                .with(&self.equality_to_resolved(left, right))
                .with(&self.equality_to_resolved(right, left))
                .with(&self.equality_to_folder(left, right))
                .with(&self.equality_to_folder(right, left))
                .with(&self.equality_of_hosts(left, right));
        }
        Test {
            when_true: Some(Facts::about(&Value::mix([left, right]).taints, Proof::TOTAL)),
            when_false: Some(self.differs_from(left, right)),
        }
    }
}

/// Data that equals its own sanitized form needed no sanitizing.
fn as_harmless_as(data: &Value, form: &Value) -> Facts {
    let Some(basis) =
        form.taints.iter().map(|taint| taint.basis.clone()).reduce(|all, one| all.or(&one))
    else {
        return Facts::default();
    };
    let mut own = data.taints.clone();
    own.retain(|taint| form.taints.iter().any(|made| made.origin.is_taken_from(&taint.origin)));
    Facts::about(&own, basis.proof)
}

fn number(literal: &Literal) -> Option<f64> {
    match *literal {
        Literal::Integer(whole) => Some(whole as f64),
        Literal::Fraction(bits) => Some(f64::from_bits(bits)),
        _ => None,
    }
}

/// Arithmetic in which an operand or the result is not whole.
fn with_fractions(operator: Operator, left: f64, right: f64) -> Option<Literal> {
    let result = match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        Operator::Less => return Some(Literal::Bool(left < right)),
        Operator::Greater => return Some(Literal::Bool(left > right)),
        _ => return None,
    };
    Some(Literal::Fraction(result.to_bits()))
}
