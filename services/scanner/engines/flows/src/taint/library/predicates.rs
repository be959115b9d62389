//! Conditions that are put to each element of a collection.

use super::ruled_out_by_each;
use crate::rules::Operation;
use crate::taint::Analysis;
use crate::taint::value::{Facts, Operand, Relation, Shape, Site, Test, Value};

/// A longer list is not gone through item by item.
const MAX_ITEMS: usize = 16;

impl<'a> Analysis<'a> {
    /// The result of a filter or a quantifier whose collection, or whose generator, is `chosen`.
    pub(super) fn quantify(
        &mut self,
        operation: Operation,
        chosen: &[Value],
        site: &Site<'a>,
    ) -> Option<Value> {
        let collection = chosen.first()?;
        let test = match (&collection.test, &site.receiver, predicate_of(site)) {
            (Some(test), None, _) => Test::clone(test),
            (_, Some(_), None) if operation == Operation::Any => {
                return Some(collection.test().undecided().into());
            }
            (_, Some(_), Some(predicate)) => {
                if !site.is_tainted() && operation != Operation::Any {
                    return None;
                }
                if let Shape::List(items, true) = &collection.shape
                    && (1..=MAX_ITEMS).contains(&items.len())
                    && !collection.is_tainted()
                    && operation == Operation::Any
                {
                    return self.any_item(items, site);
                }
                let element = match ruled_out_by_each(collection) {
                    Some(hazards) if operation == Operation::Any => {
                        collection.element().related(Relation::EachOf(hazards))
                    }
                    _ => collection.element(),
                };
                let test = self.call_back(predicate, element.clone(), site)?.test();
                // What is false for each of the constants holds of the text that was searched.
                if element.relation().is_some() && !collection.is_tainted() {
                    return Some(test.undecided().into());
                }
                test
            }
            _ => return None,
        };
        let [when_true, when_false] =
            [test.when_true, test.when_false].map(Option::unwrap_or_default);
        let of_all = |facts: &Facts| facts.and(&facts.about_wholes());
        Some(match operation {
            Operation::Filter => collection.summarized().checked(&of_all(&when_true)),
            Operation::Every => Test::proving(of_all(&when_true)).into(),
            // Finding data among the program's own values is a check on it.
            _ if !collection.is_tainted() && site.receiver.is_some() => {
                Test::proving(when_true).into()
            }
            _ => {
                let when_true = Some(when_true.without_elements());
                Test { when_true, when_false: Some(of_all(&when_false)) }.into()
            }
        })
    }

    /// Whether a function is true for any of the program's own items, such as forbidden characters.
    fn any_item(&mut self, items: &[Value], site: &Site<'a>) -> Option<Value> {
        let mut any = Test::constant(false);
        for item in items {
            any = any.or(&self.call_back(predicate_of(site)?, item.clone(), site)?.test());
        }
        Some(any.undecided().into())
    }
}

/// The function that is put to each element. It comes second where the collection is an argument.
fn predicate_of<'s, 'a>(site: &'s Site<'a>) -> Option<&'s Operand<'a>> {
    let is_function = |operand: &&Operand| matches!(operand.value.shape, Shape::Function(_));
    site.arguments.iter().find(is_function).or(site.arguments.first())
}
