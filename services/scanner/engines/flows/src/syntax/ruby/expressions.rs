//! The state of lowering one Ruby file, and its plain expressions.

use rustc_hash::FxHashSet;
use smol_str::format_smolstr;
use tree_sitter::Node;

use super::pages::{self, Page};
use super::{OWN_FILE, SELF, call, member, name, new_function, parameter, positional};
use crate::ir::{Entry, Expr, Kind, Literal, Module, Name, Operator, Span, TOP_LEVEL};
use crate::syntax::SyntaxError;
use crate::syntax::common::binary;
use crate::syntax::lowering::MAX_DEPTH;
use crate::syntax::node::NodeExt;

/// What the code being lowered is written in.
#[derive(Default)]
pub(super) struct Scope {
    locals: FxHashSet<Name>,
    /// The same, in the order of their first assignments, so that a block can forget its own.
    declared: Vec<Name>,
    pub class: Option<usize>,
    /// The `def` around it.
    pub method: Option<usize>,
    /// A `def` here makes a class method.
    pub is_singleton: bool,
    /// A `def` here makes a private method.
    pub is_private: bool,
    /// `break` and `next` are about a loop, and not about a block.
    pub is_in_loop: bool,
    /// A block of the method has a `return`, which returns from the method.
    pub returns_from_block: bool,
}

impl Scope {
    pub(super) fn inside(class: Option<usize>, method: Option<usize>) -> Self {
        Self { class, method, ..Self::default() }
    }

    pub(super) fn declare(&mut self, variable: &Name) {
        if self.locals.insert(variable.clone()) {
            self.declared.push(variable.clone());
        }
    }

    pub(super) fn has_local(&self, variable: &str) -> bool {
        self.locals.contains(variable)
    }

    pub(super) fn local_count(&self) -> usize {
        self.declared.len()
    }

    pub(super) fn forget_locals_after(&mut self, count: usize) {
        for variable in self.declared.drain(count..) {
            self.locals.remove(&variable);
        }
    }
}

pub(super) struct Lowerer<'s> {
    pub module: Module,
    pub source: &'s str,
    pub root: Node<'s>,
    page: Option<&'s Page>,
    pub scope: Scope,
    /// The function whose body is being lowered.
    pub function: usize,
    /// The row that the latest here document was opened on, and the byte where its body ends.
    pub latest_heredoc: Option<(usize, usize)>,
    depth: usize,
    /// A compound assignment copies its target, which doubles at each level if they are nested.
    copies_left: usize,
    is_too_deep: bool,
}

impl<'s> Lowerer<'s> {
    pub(super) fn new(
        module: Module,
        source: &'s str,
        root: Node<'s>,
        page: Option<&'s Page>,
    ) -> Self {
        Self {
            module,
            source,
            root,
            page,
            scope: Scope::default(),
            function: TOP_LEVEL,
            latest_heredoc: None,
            depth: 0,
            copies_left: source.len() + 1,
            is_too_deep: false,
        }
    }

    pub(super) fn finish(mut self) -> Result<Module, SyntaxError> {
        let span = self.span(self.root);
        self.module.functions.push(new_function(Name::default(), span));
        let body = match self.page {
            Some(_) => self.page_function(span),
            None => self.lower(self.root),
        };
        self.module.functions[TOP_LEVEL].body = Some(body);
        if self.is_too_deep { Err(SyntaxError::TooDeep) } else { Ok(self.module) }
    }

    /// A page is a function that is named after its file, and is given the object that renders it.
    fn page_function(&mut self, span: Span) -> Expr {
        let title = format_smolstr!("{OWN_FILE}{}", self.module.path);
        let mut function = new_function(title.clone(), span);
        function.parameters.push(parameter(SELF, span));
        self.module.functions.push(function);
        self.function = pages::FUNCTION;
        self.module.functions[pages::FUNCTION].body = Some(self.lower(self.root));
        Kind::assign(name(title, span), Kind::Function(pages::FUNCTION).at(span)).at(span)
    }

    pub(super) fn span(&self, node: Node) -> Span {
        let span = node.span();
        match self.page {
            Some(page) => Span {
                line: page.line_of(span.line),
                end_line: page.line_of(span.end_line),
                ..span
            },
            None => span,
        }
    }

    pub(super) fn text(&self, node: impl Into<Option<Node<'s>>>) -> &'s str {
        node.into().and_then(|node| self.source.get(node.byte_range())).unwrap_or_default()
    }

    /// Gives the file up as too deep.
    pub(super) fn refuse_depth(&mut self) -> Kind {
        self.is_too_deep = true;
        Kind::UNKNOWN
    }

    /// Runs `work` a level deeper, unless that is too deep.
    pub(super) fn nested(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Expr) -> Expr {
        if self.depth >= MAX_DEPTH {
            return self.refuse_depth().at(span);
        }
        self.depth += 1;
        let expr = work(self);
        self.depth -= 1;
        expr
    }

    pub(super) fn lower(&mut self, node: Node<'s>) -> Expr {
        let span = self.span(node);
        self.nested(span, |this| this.lower_at(node, span))
    }

    /// Lowers the field of `node`, which is `nil` if it is left out.
    pub(super) fn field(&mut self, node: Node<'s>, field: &str) -> Expr {
        match node.field(field) {
            Some(part) => self.lower(part),
            None => Kind::Literal(Literal::Null).at(self.span(node)),
        }
    }

    pub(super) fn all(&mut self, nodes: Vec<Node<'s>>) -> Vec<Expr> {
        nodes.into_iter().map(|node| self.lower(node)).collect()
    }

    fn lower_at(&mut self, node: Node<'s>, span: Span) -> Expr {
        let kind = match node.kind() {
            "call" => return self.method_call(node, span),
            "identifier" => self.identifier(node, span),
            "constant" | "scope_resolution" => self.constant(node),
            "instance_variable" | "class_variable" => {
                Kind::Member(Box::new(name(SELF, span)), self.text(node).into())
            }
            "global_variable" => Kind::Name(self.text(node).into()),
            "self" => self.own_object(),
            "super" => self.super_call(None, span),
            "yield" => self.yield_call(node, span),
            "nil" => Kind::Literal(Literal::Null),
            "true" => Kind::Literal(Literal::Bool(true)),
            "false" => Kind::Literal(Literal::Bool(false)),
            "integer" => {
                let digits = self.text(node).replace('_', "");
                Kind::Literal(digits.parse().map_or(Literal::Other, Literal::Integer))
            }
            "float" => {
                let number = self.text(node).parse::<f64>();
                Kind::Literal(number.map_or(Literal::Other, |own| Literal::Fraction(own.to_bits())))
            }
            "rational" | "complex" | "file" | "line" | "encoding" => Kind::Literal(Literal::Other),
            "simple_symbol" | "character" => Kind::text(self.text(node).get(1..).unwrap_or("")),
            "hash_key_symbol" => Kind::text(self.text(node)),
            "string" | "bare_string" | "bare_symbol" | "delimited_symbol" => self.string(node),
            "chained_string" => Kind::Concat(self.all(node.parts())),
            "heredoc_beginning" => return self.heredoc(node, span),
            "subshell" => self.subshell(node, span),
            "regex" => self.regex(node, span),
            "array" | "right_assignment_list" | "string_array" | "symbol_array" => {
                self.list(node.parts(), span)
            }
            "hash" => Kind::Record(node.parts().into_iter().map(|part| self.entry(part)).collect()),
            "pair" => Kind::Record(vec![self.entry(node)]),
            "element_reference" => self.element(node, span),
            "assignment" => self.assignment(node, span),
            "operator_assignment" => self.compound_assignment(node, span),
            "binary" => {
                let operands = [self.field(node, "left"), self.field(node, "right")];
                operation(self.text(node.field("operator")), operands)
            }
            "unary" => self.unary(node, span),
            "parenthesized_statements" | "interpolation" if node.named_child_count() == 1 => {
                return node.first().map_or(Kind::NOTHING.at(span), |inner| self.lower(inner));
            }
            "program"
            | "then"
            | "else"
            | "do"
            | "ensure"
            | "block_body"
            | "interpolation"
            | "parenthesized_statements"
            | "begin_block"
            | "end_block"
            | "ERROR" => Kind::Block(self.all(node.parts())),
            "lambda" => {
                self.block(node.field("parameters"), node.field("body").field("body"), span)
            }
            "method" | "singleton_method" => self.method(node, span),
            "class" | "module" => self.class(node, span),
            "singleton_class" => self.singleton_body(node.field("body")),
            "alias" | "undef" | "empty_statement" | "uninterpreted" => Kind::NOTHING,
            _ => self.control(node, span).unwrap_or_else(|| Kind::Mix(self.all(node.parts()))),
        };
        kind.at(span)
    }

    /// A constant goes by its whole path, such as `Admin::User`, until the program is linked.
    fn constant(&mut self, node: Node<'s>) -> Kind {
        let written = self.text(node);
        let is_path = written.split("::").all(|part| {
            part.is_empty()
                || part.starts_with(char::is_uppercase)
                    && part.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        });
        match node.field("scope").filter(|_| !is_path) {
            // As in `self.class::COLUMNS`, which is most often the constant of this very class.
            Some(_) => Kind::Name(self.text(node.field("name")).into()),
            None => Kind::Name(written.into()),
        }
    }

    fn own_object(&self) -> Kind {
        match self.scope.class.filter(|_| self.function == TOP_LEVEL) {
            Some(class) => Kind::Name(format_smolstr!("::{}", self.module.classes[class].name)),
            None => Kind::Name(SELF.into()),
        }
    }

    /// A list. What is spread into it is added to the items before it.
    pub(super) fn list(&mut self, nodes: Vec<Node<'s>>, span: Span) -> Kind {
        let splat = nodes.iter().position(|node| node.kind() == "splat_argument");
        let (listed, rest) = nodes.split_at(splat.unwrap_or(nodes.len()));
        let mut list = Kind::List(self.all(listed.to_vec()));
        if rest.len() > MAX_DEPTH / 2 {
            return Kind::Mix(vec![list.at(span), Kind::Mix(self.all(rest.to_vec())).at(span)]);
        }
        for &node in rest {
            let more = match node.first().filter(|_| node.kind() == "splat_argument") {
                Some(spread) => self.lower(spread),
                None => Kind::List(vec![self.lower(node)]).at(span),
            };
            list = Kind::Binary(Operator::Add, Box::new([list.at(span), more]));
        }
        list
    }

    pub(super) fn entry(&mut self, node: Node<'s>) -> Entry {
        let span = self.span(node);
        let Some(key) = node.field("key") else {
            let spread = node.first().map(|value| self.lower(value));
            return Entry { key: None, value: spread.unwrap_or_else(|| name("**", span)) };
        };
        let value = match node.field("value") {
            Some(value) => self.lower(value),
            // `{ name: }` is short for `{ name: name }`.
            None => self.identifier(key, span).at(span),
        };
        Entry { key: Some(self.lower(key)), value }
    }

    fn element(&mut self, node: Node<'s>, span: Span) -> Kind {
        let object = self.field(node, "object");
        let keys: Vec<_> = node.parts().into_iter().skip(1).collect();
        match keys[..] {
            // These two take a piece of a text or a list, and the last a list of files.
            [key]
                if !matches!(key.kind(), "range" | "regex")
                    && object.last_name().is_none_or(|object| object != "Dir") =>
            {
                Kind::Index(Box::new([object, self.lower(key)]))
            }
            _ => call(
                member(object, "at_range", span),
                self.all(keys).into_iter().map(positional).collect(),
            ),
        }
    }

    /// What an assignment writes to.
    pub(super) fn target(&mut self, node: Node<'s>) -> Expr {
        let span = self.span(node);
        match node.kind() {
            "identifier" => {
                let variable = Name::from(self.text(node));
                self.scope.declare(&variable);
                name(variable, span)
            }
            "constant" | "scope_resolution" => name(self.full_name(self.text(node)), span),
            "call" => member(self.field(node, "receiver"), self.text(node.field("method")), span),
            "left_assignment_list" | "destructured_left_assignment" | "destructured_parameter" => {
                self.nested(span, |this| Kind::List(this.targets(node)).at(span))
            }
            "rest_assignment" | "splat_parameter" => Kind::Mix(self.targets(node)).at(span),
            _ => self.lower(node),
        }
    }

    fn targets(&mut self, list: Node<'s>) -> Vec<Expr> {
        list.parts().into_iter().map(|part| self.target(part)).collect()
    }

    fn assignment(&mut self, node: Node<'s>, span: Span) -> Kind {
        let Some(left) = node.field("left") else { return Kind::NOTHING };
        if let Some(writer) = self.page.and_then(|_| pages::writer_of(self.text(left))) {
            return call(name(writer, span), vec![positional(self.field(node, "right"))]);
        }
        if let Some(class) = self.assigned_class(node, span) {
            return class;
        }
        let target = self.target(left);
        Kind::assign(target, self.field(node, "right"))
    }

    fn compound_assignment(&mut self, node: Node<'s>, span: Span) -> Kind {
        let Some(left) = node.field("left") else { return Kind::NOTHING };
        let is_new = left.kind() == "identifier" && !self.scope.has_local(self.text(left));
        let (target, value) = (self.target(left), self.field(node, "right"));
        let operator = self.text(node.field("operator")).trim_end_matches('=');
        if is_new || (operator == "||" && self.is_memo(&target)) {
            return Kind::assign(target, value);
        }
        target.walk(&mut |_| self.copies_left = self.copies_left.saturating_sub(1));
        if self.copies_left == 0 {
            return self.refuse_depth();
        }
        Kind::assign(target.clone(), operation(operator, [target, value]).at(span))
    }

    /// Whether `target` is the instance variable in which the current method keeps its result.
    fn is_memo(&self, target: &Expr) -> bool {
        let method = self.scope.method.map(|method| &self.module.functions[method].name);
        let variable = target.last_name().and_then(|variable| variable.strip_prefix('@'));
        variable.zip(method).is_some_and(|(variable, method)| {
            variable.trim_start_matches('_') == method.trim_end_matches(['?', '!'])
        })
    }

    fn unary(&mut self, node: Node<'s>, span: Span) -> Kind {
        let operator = self.text(node.field("operator"));
        if operator == "defined?" {
            return Kind::UNKNOWN;
        }
        let operand = self.field(node, "operand");
        match (operator, &operand.kind) {
            ("!" | "not", _) => Kind::Not(Box::new(operand)),
            ("-", Kind::Literal(Literal::Integer(number))) => {
                Kind::Literal(Literal::Integer(-number))
            }
            // Before a text, these say whether it is frozen.
            ("+" | "-", _) => operand.kind,
            _ => Kind::Binary(Operator::Other, Box::new([Kind::UNKNOWN.at(span), operand])),
        }
    }
}

/// The operators that the engine has no form for are lowered as the methods that do the same.
pub(super) fn operation(operator: &str, [left, right]: [Expr; 2]) -> Kind {
    let span = left.span;
    match operator {
        "<<" => Kind::method_call(left, "append", vec![right]),
        "&" => Kind::method_call(left, "intersection", vec![right]),
        "|" => Kind::method_call(left, "union", vec![right]),
        "-" if matches!(right.kind, Kind::List(_)) => {
            Kind::method_call(left, "difference", vec![right])
        }
        // Only a number can be added to one.
        "+" if matches!(right.kind, Kind::Literal(Literal::Integer(_))) => {
            Kind::Binary(Operator::Other, Box::new([left, right]))
        }
        // The right side is a count, so none of it is in the result.
        "*" => {
            let count = Kind::Binary(Operator::Other, Box::new([Kind::UNKNOWN.at(span), right]));
            binary(operator, [left, count.at(span)])
        }
        "=~" => Kind::method_call(left, "match", vec![right]),
        "!~" => Kind::Not(Box::new(Kind::method_call(left, "match", vec![right]).at(span))),
        "===" => super::control::case_test(left, right),
        _ => binary(operator, [left, right]),
    }
}
