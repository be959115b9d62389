//! One use of a module: its variables, its locals, its resources and the modules that it calls.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use hcl_edit::expr::Expression;
use hcl_edit::structure::Block;

use super::expressions::Scope;
use super::modules::{Module, Modules};
use super::policy;
use crate::node::{Field, Node};
use crate::place::{File, TrailStep};
use crate::reader::ReadContext;
use crate::rules::CATALOG;
use crate::subject::{SeverityCap, Subject};

/// How deep modules may call modules. It also ends a module that calls itself.
const MAX_CALL_DEPTH: usize = 16;
const POLICY_DOCUMENT: &str = "aws_iam_policy_document";

/// The evaluation of one root module.
pub(super) struct Run<'a> {
    pub(super) reader: &'a ReadContext<'a>,
    modules: &'a Modules<'a>,
    pub(super) root_folder: &'a str,
    /// How many expressions are being evaluated, one inside the other.
    pub(super) depth: Cell<usize>,
}

/// How a module is used. The default is a root module's.
#[derive(Default)]
pub(super) struct Call {
    pub(super) arguments: HashMap<String, Node>,
    /// Such as `module.network.`
    pub(super) prefix: String,
    pub(super) trail: Vec<TrailStep>,
    pub(super) caps: Vec<SeverityCap>,
}

/// Something that an expression can name.
#[derive(Clone, Copy)]
enum Definition<'a> {
    Variable(&'a Block),
    Local(&'a Expression),
    Module(&'a Block),
    PolicyDocument(&'a Block),
}

pub(super) struct Instance<'a> {
    pub(super) run: &'a Run<'a>,
    pub(super) module: &'a Module,
    call: Call,
    /// By address, such as `local.ports`.
    definitions: HashMap<String, (&'a Arc<File>, Definition<'a>)>,
    values: RefCell<HashMap<String, Node>>,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        reader: &'a ReadContext<'a>,
        modules: &'a Modules<'a>,
        root_folder: &'a str,
    ) -> Self {
        Self { reader, modules, root_folder, depth: Cell::new(0) }
    }

    /// Has the resources of `module` judged, and returns its outputs.
    pub(super) fn instantiate(&self, module: &Module, call: Call) -> Vec<Field> {
        let instance = Instance::new(self, module, call);
        let mut outputs = Vec::new();
        let is_root = instance.call.trail.is_empty();
        for (file, body) in &module.files {
            let scope = Scope::new(&instance, file);
            for block in body.blocks().take_while(|_| self.reader.spend(1)) {
                match (block.ident.as_str(), &*labels(block)) {
                    ("resource", &[kind, name]) if CATALOG.knows(kind) => {
                        scope.for_each_copy(block, &mut |scope, cap| {
                            instance.judge(
                                kind,
                                &format!("{kind}.{name}"),
                                scope.block(block),
                                cap,
                            );
                        });
                    }
                    ("data", &[kind @ "google_iam_policy", name]) => {
                        instance.judge(
                            kind,
                            &format!("data.{kind}.{name}"),
                            scope.block(block),
                            None,
                        );
                    }
                    ("module", [name]) => _ = instance.value_of(&format!("module.{name}")),
                    ("output", [name]) if !is_root => {
                        let value = scope.attribute(block, "value");
                        outputs.extend(
                            value.map(|value| Field::new(name, &scope.place(block), value)),
                        );
                    }
                    _ => {}
                }
            }
        }
        instance.judge_unused_policies();
        outputs
    }

    /// The top-level attributes of a module of one file.
    pub(super) fn attributes(&self, module: &Module) -> Option<Node> {
        let (file, body) = module.files.first()?;
        let instance = Instance::new(self, module, Call::default());
        Some(Scope::new(&instance, file).body(body, &file.whole()))
    }
}

fn labels(block: &Block) -> Vec<&str> {
    block.labels.iter().map(|label| label.as_str()).collect()
}

impl<'a> Instance<'a> {
    fn new(run: &'a Run<'a>, module: &'a Module, call: Call) -> Self {
        let mut definitions = HashMap::new();
        for (file, body) in &module.files {
            for block in body.blocks() {
                let (address, definition) = match (block.ident.as_str(), &*labels(block)) {
                    ("variable", [name]) => (format!("var.{name}"), Definition::Variable(block)),
                    ("module", [name]) => (format!("module.{name}"), Definition::Module(block)),
                    ("data", [POLICY_DOCUMENT, name]) => (
                        format!("data.{POLICY_DOCUMENT}.{name}"),
                        Definition::PolicyDocument(block),
                    ),
                    ("locals", []) => {
                        for local in block.body.attributes() {
                            let address = format!("local.{}", local.key.as_str());
                            definitions.insert(address, (file, Definition::Local(&local.value)));
                        }
                        continue;
                    }
                    _ => continue,
                };
                definitions.insert(address, (file, definition));
            }
        }
        run.reader.spend(definitions.len());
        Self { run, module, call, definitions, values: RefCell::default() }
    }

    /// The value at an address such as `var.region`. It is worked out when it is first asked for.
    pub(super) fn value_of(&self, address: &str) -> Option<Node> {
        if let Some(value) = self.values.borrow().get(address) {
            return Some(value.clone());
        }
        let &(file, definition) = self.definitions.get(address)?;
        // A definition that needs its own value finds this one.
        self.values.borrow_mut().insert(address.to_owned(), Node::unknown(&file.whole()));
        let scope = Scope::new(self, file);
        let value = match definition {
            Definition::Local(expression) => scope.evaluate(expression),
            Definition::Variable(block) => {
                scope.variable(block, self.call.arguments.get(block.labels[0].as_str()))
            }
            Definition::Module(block) => {
                scope.copies(block, &mut |scope, cap| self.call_module(scope, block, cap))
            }
            Definition::PolicyDocument(block) => {
                scope.copies(block, &mut |scope, _| policy::document(&scope.block(block)))
            }
        };
        self.values.borrow_mut().insert(address.to_owned(), value.clone());
        Some(value)
    }

    /// Returns the module's outputs.
    fn call_module(&self, scope: Scope<'_>, block: &Block, cap: Option<SeverityCap>) -> Node {
        let Run { reader, modules, .. } = self.run;
        let name = format!("module.{}", block.labels[0].as_str());
        let arguments = scope.block(block);
        let place = arguments.place.clone();
        let source = arguments.text_at("source").unwrap_or_default();
        let Some(module) = modules.called(reader, &self.module.folder, source) else {
            // Its code is not here, but its arguments usually have the names of a resource's.
            self.judge("remote module", &name, arguments, cap);
            return Node::unknown(&place);
        };
        if self.call.trail.len() >= MAX_CALL_DEPTH {
            reader.note_limit_reached();
            return Node::unknown(&place);
        }
        let step = TrailStep::new(&place, format!("`{name}` calls the module"));
        let call = Call {
            arguments: arguments
                .fields()
                .iter()
                .map(|field| (field.key.to_string(), field.node.clone()))
                .collect(),
            prefix: format!("{}{name}.", self.call.prefix),
            trail: self.call.trail.iter().cloned().chain([step]).collect(),
            caps: self.call.caps.iter().copied().chain(cap).collect(),
        };
        Node::map(self.run.instantiate(module, call), &place)
    }

    fn judge(&self, kind: &str, name: &str, node: Node, cap: Option<SeverityCap>) {
        if !self.run.reader.spend(node.weight) {
            return;
        }
        self.run.reader.judge(Subject {
            trail: self.call.trail.clone(),
            caps: self.call.caps.iter().copied().chain(cap).collect(),
            ..Subject::new(kind, format!("{}{name}", self.call.prefix), node)
        });
    }

    /// A policy that a resource uses has been judged as that resource's. The others go by themselves.
    fn judge_unused_policies(&self) {
        let mut unused: Vec<_> = self.definitions.iter().collect();
        unused.retain(|(address, (_, definition))| {
            matches!(definition, Definition::PolicyDocument(_))
                && !self.values.borrow().contains_key(*address)
        });
        unused.sort_by_key(|(address, _)| *address);
        for (address, _) in unused {
            if let Some(document) = self.value_of(address) {
                self.judge("policy file", address, document, None);
            }
        }
    }
}
