//! Functions, types, implementations and modules.

use tree_sitter::Node;

use super::Lowering;
use super::expressions::throwing;
use super::paths::only_type_argument;
use crate::ir::{Expr, Kind, Module, Name, TOP_LEVEL, Variable};
use crate::syntax::node::NodeExt;

/// The attributes that are for the compiler alone.
const COMPILER_ATTRIBUTES: [&str; 11] = [
    "allow",
    "cfg",
    "cfg_attr",
    "deny",
    "deprecated",
    "doc",
    "expect",
    "inline",
    "must_use",
    "track_caller",
    "warn",
];

/// An item or a statement, with the attributes before it.
struct Item<'t> {
    node: Node<'t>,
    attributes: Vec<Node<'t>>,
}

impl<'s> Lowering<'s> {
    /// The parts of `list`, without those that are compiled only for tests.
    fn items<'t>(&self, list: Option<Node<'t>>) -> Vec<Item<'t>> {
        let (mut items, mut attributes) = (Vec::new(), Vec::new());
        for node in list.parts() {
            match node.kind() {
                "attribute_item" => attributes.extend(node.first()),
                "inner_attribute_item" if self.is_for_tests(node.first()) => return Vec::new(),
                "inner_attribute_item" | "empty_statement" | "label" => {}
                _ if attributes.iter().any(|attribute| self.is_for_tests(Some(*attribute))) => {
                    attributes.clear();
                }
                _ => items.push(Item { node, attributes: std::mem::take(&mut attributes) }),
            }
        }
        items
    }

    fn is_for_tests(&self, attribute: Option<Node>) -> bool {
        match self.written_path(attribute.first()).last() {
            Some(&"cfg") => {
                let condition = self.text(attribute.field("arguments")).replace(' ', "");
                condition == "(test)" || condition.starts_with("(all(test,")
            }
            name => matches!(name, Some(&("test" | "bench" | "rstest"))),
        }
    }

    /// Lowers the parts of a file, a module or a block.
    pub(super) fn statements(&mut self, list: Node) -> Vec<Expr> {
        let (mut imports, mut functions, mut others) = (Vec::new(), Vec::new(), Vec::new());
        let is_outermost = self.draft.function == TOP_LEVEL;
        // What an item declares can be used before it.
        for item in self.items(Some(list)) {
            let name = || self.text(item.node.field("name"));
            match item.node.kind() {
                "function_item" if !is_outermost => functions.push(item),
                "function_item" => {
                    self.functions.insert(name());
                    others.push(item);
                }
                "mod_item" if item.node.field("body").is_some() => {
                    self.inline_modules.insert(name());
                    others.push(item);
                }
                "use_declaration" => imports.push(item),
                _ => others.push(item),
            }
        }
        let items = imports.into_iter().chain(functions).chain(others);
        items.filter_map(|item| self.nested(|this| this.item(item))?).collect()
    }

    fn item(&mut self, item: Item) -> Option<Expr> {
        let (node, name) = (item.node, item.node.field("name"));
        match node.kind() {
            "function_item" => {
                let function = Kind::Function(self.function(item)).at(node.span());
                return Some(self.item_name(name).declared(None, Some(function)));
            }
            "const_item" | "static_item" => {
                let (declared, value) =
                    (self.type_name(node.field("type")), self.lower(node.field("value")));
                return Some(self.item_name(name).declared(declared, Some(value)));
            }
            "mod_item" => return self.module(node),
            "use_declaration" => self.use_clause(node.field("argument")?, &[]),
            "extern_crate_declaration" => {
                let local = self.text(node.field("alias").or(name));
                self.draft.import(Some(local.into()), self.text(name).into(), None);
            }
            "struct_item" | "enum_item" | "trait_item" => self.declaration(item),
            "impl_item" => self.implementation(node),
            "macro_definition" | "type_item" | "union_item" | "foreign_mod_item" | "shebang" => {}
            _ => return Some(self.expression(node)),
        }
        None
    }

    fn item_name(&mut self, name: Option<Node>) -> Expr {
        match self.draft.function {
            TOP_LEVEL => Expr::name(self.text(name), name.span()),
            _ => Expr::name(&self.draft.bind(self.text(name)), name.span()),
        }
    }

    fn module(&mut self, node: Node) -> Option<Expr> {
        let name = self.text(node.field("name"));
        let Some(body) = node.field("body") else {
            if !self.uses.contains_key(name) && !self.functions.contains(name) {
                self.draft.import(Some(name.into()), format!("self::{name}").into(), None);
                self.named_modules.insert(name.into());
            }
            return None;
        };
        self.inline_depth += 1;
        let statements = self.statements(body);
        self.inline_depth -= 1;
        Some(Kind::Block(statements).at(body.span()))
    }

    /// The class that this file has for the type `name`.
    fn class(&mut self, name: &'s str, node: Node) -> usize {
        *self.classes.entry(name).or_insert_with(|| {
            let class = self.draft.add_class(name.into(), node.line());
            self.draft.module.classes[class].is_declaration = false;
            class
        })
    }

    fn declaration(&mut self, Item { node, attributes }: Item) {
        let (name, body) = (self.text(node.field("name")), node.field("body"));
        let (index, mut bases) = (self.class(name, node), Vec::<Name>::new());
        let mut fields = Vec::new();
        match node.kind() {
            "struct_item" => fields = self.fields(body),
            "enum_item" => {
                let holds_data = body.parts().iter().any(|variant| variant.field("body").is_some());
                bases.extend((!holds_data).then(|| "Enum".into()));
            }
            _ => {
                let bounds = node.field("bounds").parts();
                bases.extend(bounds.into_iter().filter_map(|bound| self.trait_name(Some(bound))));
                self.members(index, vec![name], body);
            }
        }
        // Of the traits that are derived, only this one says where a value may come from.
        let is_read =
            attributes.iter().any(|attribute| self.text(*attribute).contains("Deserialize"));
        bases.extend(is_read.then(|| "Deserialize".into()));
        // These say how it is read, as `#[serde(try_from = "String")]` does.
        let mut annotations: Vec<_> =
            attributes.into_iter().filter_map(|mark| self.attribute(mark)).collect();
        annotations.retain(|mark| mark.last_name().is_some_and(|name| name == "serde"));

        let class = &mut self.draft.module.classes[index];
        class.annotations.extend(annotations);
        (class.line, class.lines) = (node.field("name").line(), node.span().lines());
        class.is_declaration = true;
        class.bases.extend(bases);
        class.fields.splice(..0, fields);
    }

    fn trait_name(&mut self, written: Option<Node>) -> Option<Name> {
        let path = self.path(written.filter(|written| written.kind() != "lifetime"));
        (!path.names.is_empty()).then(|| self.type_at(&path))
    }

    fn fields(&mut self, body: Option<Node>) -> Vec<Variable> {
        let mut fields = Vec::new();
        for (index, written) in body.fields("type").into_iter().enumerate() {
            let (name, declared_type) = (index.to_string().into(), self.type_name(Some(written)));
            fields.push(Variable {
                name,
                span: written.span(),
                declared_type,
                ..Variable::default()
            });
        }
        for field in body.parts_of("field_declaration") {
            fields.push(self.variable(field));
        }
        fields
    }

    fn variable(&mut self, node: Node) -> Variable {
        Variable {
            name: self.text(node.field("name")).into(),
            span: node.field("name").span(),
            declared_type: self.type_name(node.field("type")),
            ..Variable::default()
        }
    }

    fn implementation(&mut self, node: Node) {
        let path = self.written_path(node.field("type"));
        let Some(&name) = path.last() else { return };
        let class = self.class(name, node);
        let implemented = self.trait_name(node.field("trait"));
        // The program's own trait can give methods to a library's type.
        let is_foreign = implemented.is_some()
            && match self.origin(&self.resolved(path.clone())) {
                Some(origin) => !matches!(origin, "crate" | "self" | "super"),
                None => matches!(name, "String" | "str" | "T"),
            };
        let first_method = self.draft.module.classes[class].methods.len();
        self.members(class, path, node.field("body"));
        let Module { classes, functions, .. } = &mut self.draft.module;
        for method in &classes[class].methods[first_method..] {
            let function = &mut functions[*method];
            function.is_extension = is_foreign && function.receiver.is_some();
            // A trait's methods are as public as it is, and do not say so.
            function.is_public |= implemented.is_some();
        }
        classes[class].bases.extend(implemented);
    }

    fn members(&mut self, class: usize, own_type: Vec<&'s str>, body: Option<Node>) {
        let outer = std::mem::replace(&mut self.own_type, own_type);
        for item in self.items(body) {
            let node = item.node;
            if node.kind().starts_with("function_") {
                let method = self.function(item);
                self.draft.add_method(class, method);
            } else if node.kind() == "const_item" {
                let value = node.field("value").map(|value| self.lower(value));
                let field = Variable { value, is_static: true, ..self.variable(node) };
                self.draft.module.classes[class].fields.push(field);
            }
        }
        self.own_type = outer;
    }

    fn function(&mut self, Item { node, attributes }: Item) -> usize {
        let name = node.field("name");
        let annotations = attributes.into_iter().filter_map(|mark| self.attribute(mark)).collect();
        let index = self.draft.start_function(self.text(name).into(), name.line());
        let is_public = node.first().is_some_and(|first| self.text(first) == "pub");
        (self.draft.current().annotations, self.draft.current().is_public) =
            (annotations, is_public);
        self.function_body(node);
        index
    }

    pub(super) fn closure(&mut self, node: Node) -> Expr {
        let index = self.draft.start_function(Name::default(), node.line());
        self.function_body(node);
        Kind::Function(index).at(node.span())
    }

    /// Lowers the parameters and the body of the current function, and finishes it.
    fn function_body(&mut self, node: Node) {
        let scope = self.draft.open_scope();
        let (mut parameters, mut statements) = (Vec::new(), Vec::new());
        for item in self.items(node.field("parameters")) {
            if item.node.kind() == "self_parameter"
                || self.text(item.node.field("pattern")) == "self"
            {
                self.draft.current().receiver = Some(self.draft.bind_parameter("self"));
            } else {
                parameters.push(self.parameter(item, &mut statements));
            }
        }
        let returns = self.type_name(node.field("return_type"));
        let body = node.field("body").map(|body| {
            statements.push(throwing(self.lower(body)).wrapped(Kind::Return));
            Expr::block(statements, node.span())
        });
        self.draft.close_scope(scope);
        (self.draft.current().parameters, self.draft.current().returns) = (parameters, returns);
        self.draft.finish_function(body, node.span().end_line);
    }

    /// A framework goes by a parameter's type, so the catalog also knows that as an annotation.
    fn parameter(&mut self, Item { node, attributes }: Item, prologue: &mut Vec<Expr>) -> Variable {
        let mut pattern =
            node.field("pattern").filter(|_| node.kind() == "parameter").unwrap_or(node);
        let mut written = self.unwrapped(node.field("type").filter(|_| node.kind() == "parameter"));
        let mut annotations: Vec<_> =
            attributes.into_iter().filter_map(|mark| self.attribute(mark)).collect();
        if self.text(node.field("type")).starts_with("Option<") {
            annotations.push(Expr::name("Option", node.span()));
        }
        if let Some(written) = written.filter(|written| {
            !matches!(
                written.kind(),
                "primitive_type" | "tuple_type" | "array_type" | "function_type"
            )
        }) {
            let span = written.span();
            annotations.push(self.value_at(&self.path(Some(written)), span).called(
                Vec::new(),
                false,
                span,
            ));
        }
        let held = self.unwrapped(written.and_then(only_type_argument));
        // `Json(order): Json<Order>` is `order: Order`.
        if let ("tuple_struct_pattern", [_, inner], Some(_)) =
            (pattern.kind(), &pattern.parts()[..], held)
        {
            (pattern, written) = (*inner, held);
        }

        let span = pattern.span();
        let bare =
            Some(pattern).filter(|pattern| pattern.kind() != "mut_pattern").or(pattern.last());
        let name = bare.filter(|bare| bare.kind() == "identifier");
        let parameter = match name {
            Some(name) => self.draft.bind_parameter(self.text(name)),
            None => self.draft.bind("argument"),
        };
        let mut whole = Expr::name(&parameter, span);
        if let Some(tuple) = held.filter(|held| held.kind() == "tuple_type") {
            let typed = self.typed_parts(&whole, tuple);
            match name {
                Some(_) => prologue.push(whole.clone().assigned(typed)),
                None => whole = typed,
            }
        }
        if name.is_none() {
            prologue.push(self.irrefutable(pattern, None, whole));
        }
        let declared_type = self.type_name(written);
        Variable { name: parameter, span, declared_type, annotations, ..Variable::default() }
    }

    /// The tuple `whole`, with the type that `tuple` gives each of its parts.
    fn typed_parts(&mut self, whole: &Expr, tuple: Node) -> Expr {
        let mut parts = Vec::new();
        for (index, written) in tuple.parts().into_iter().enumerate() {
            parts.push(whole.clone().item(index).typed(self.type_name(Some(written))));
        }
        Kind::List(parts).at(whole.span)
    }

    fn attribute(&mut self, node: Node) -> Option<Expr> {
        let path = self.path(node.first());
        if COMPILER_ATTRIBUTES.contains(&path.last()) {
            return None;
        }
        let arguments = self.attribute_arguments(node.field("arguments"));
        Some(self.value_at(&path, node.span()).called(arguments, false, node.span()))
    }
}
