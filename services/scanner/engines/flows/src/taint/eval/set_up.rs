//! Library objects that a class sets up once and keeps in a field, such as an XML parser.
//!
//! No call leads from a static initializer or an `init` method to the code that uses the field. So
//! when such a field is read, those functions are evaluated for the marks that they leave on it.

use crate::ir::{Expr, Name, Variable};
use crate::program::{ClassRef, FunctionRef};
use crate::rules::{Marks, Operation};
use crate::taint::Analysis;
use crate::taint::value::Value;

impl Analysis<'_> {
    /// `value`, read from `field`, with the marks that `class` sets on it beforehand.
    pub(super) fn as_set_up(&mut self, value: Value, class: ClassRef, field: &Variable) -> Value {
        let Some(declared) = &field.declared_type else { return value };
        let type_name = declared.rsplit('.').next().unwrap_or_default().into();
        if !self.lookup.may_be(&type_name, |effect| effect.is(Operation::SetUpApart)) {
            return value;
        }
        let program = self.program;
        let mut marks = 0;
        for method in program.methods(&[class]) {
            let written = program.function(method);
            let may_set_up = written.is_constructor || written.parameters.is_empty();
            if may_set_up && self.mentions(method).binary_search(&field.name).is_ok() {
                marks |= self.marks_left_by(method, &field.name);
            }
        }
        value.with(|data| data.marks |= marks)
    }

    fn marks_left_by(&mut self, method: FunctionRef, field: &Name) -> Marks {
        if !self.cache.marked_by.contains_key(&method) && self.has_room_for_a_call() {
            self.cache.marked_by.insert(method, Default::default());
            let marked = self.analyze_aside(method).marked;
            self.cache.marked_by.insert(method, marked);
        }
        let marked = self.cache.marked_by.get(&method);
        marked.and_then(|marked| marked.get(field)).copied().unwrap_or_default()
    }

    /// Takes note of the marks on `value`, which the root is writing to `target`.
    pub(super) fn note_marked(&mut self, target: &Expr, value: &Value) {
        if value.marks != 0
            && self.root.function == Some(self.frame.function)
            && let Some(name) = target.last_name()
        {
            *self.root.marked.entry(name.clone()).or_default() |= value.marks;
        }
    }
}
