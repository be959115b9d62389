//! The C# front end.

use tree_sitter::Node;

use super::grammar::Respelling;
use super::lowering::{Lowering, Signature, call};
use super::node::NodeExt;
use super::{Dialect, common, csharp_branches};
use crate::ir::{Argument, Case, Catch, Entry, Expr, Kind, Literal, Name, Try, Variable};

pub(super) static DIALECT: Dialect = Dialect {
    is_class_based: true,
    has_overloads: true,
    classes_span_files: true,
    sees_every_namespace: true,
    manifests: &["*.csproj"],
    respellings: &RESPELLINGS,
    readings: csharp_branches::readings,
    ..Dialect::PLAIN
};

const RESPELLINGS: [Respelling; 3] = [
    // A variable with the name of a contextual keyword
    Respelling::as_name(r"\b(async|and|or)\s*[,.;:)=!?&|]"),
    // `*next++ = a`
    Respelling::hide(r"\*\w+(\+\+|--)"),
    // `*--last`
    Respelling::hide(r"\*(\+\+|--)\w"),
];

const CONNECTIVES: [&str; 4] =
    ["parenthesized_pattern", "negated_pattern", "or_pattern", "and_pattern"];

/// A larger pattern is taken to prove nothing, which bounds the recursion.
const MAX_PATTERN_PARTS: usize = 200;

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<Kind> {
    Some(match node.kind() {
        "member_access_expression" => {
            let name = cx.type_name(node.field("name")).unwrap_or_default();
            Kind::Member(cx.boxed(node.field("expression")), name)
        }
        "conditional_access_expression" => cx.lower(node.last()).kind,
        "member_binding_expression" => {
            let name = cx.type_name(node.field("name")).unwrap_or_default();
            Kind::Member(cx.boxed(tested_object(node)), name)
        }
        "element_binding_expression" => {
            Kind::Index(Box::new([cx.lower(tested_object(node)), cx.lower(node.first())]))
        }
        "element_access_expression" => {
            let mut object = cx.lower(node.field("expression"));
            // ASP.NET's `Request["a"]` is short for `Request.Params["a"]`.
            if object.last_name().is_some_and(|name| name == "Request") {
                object = cx.here(Kind::Member(Box::new(object), "Params".into()));
            }
            Kind::Index(Box::new([object, cx.lower(node.field("subscript").first())]))
        }
        "generic_name" | "predefined_type" | "qualified_name" => {
            cx.dotted(&cx.type_name(node)?).kind
        }
        "base" => Kind::Name("super".into()),
        "invocation_expression" if cx.text(node.field("function")) == "nameof" => {
            Kind::text(cx.text(node.field("arguments").first()))
        }
        "invocation_expression" => {
            let callee = cx.lower(node.field("function"));
            call(callee, arguments(cx, node.field("arguments")), false)
        }
        "constructor_initializer" => {
            let owner = if node.has_token("base") { "super" } else { "this" };
            let callee = cx.dotted(&format!("{owner}.constructor"));
            call(callee, arguments(cx, node.first()), false)
        }
        "object_creation_expression" | "implicit_object_creation_expression" => creation(cx, node),
        "anonymous_object_creation_expression" => anonymous_object(cx, node),
        "array_creation_expression" if node.part("initializer_expression").is_none() => {
            Kind::Record(Vec::new())
        }
        "array_creation_expression" | "implicit_array_creation_expression" => {
            Kind::List(cx.all(node.part("initializer_expression").parts()))
        }
        "initializer_expression"
        | "collection_expression"
        | "tuple_expression"
        | "parenthesized_variable_designation" => Kind::List(cx.all(node.parts())),
        "argument"
        | "collection_element"
        | "expression_element"
        | "arrow_expression_clause"
        | "constant_pattern" => cx.unwrap(node.last()),
        "declaration_expression" if node.parent().is_some_and(|parent| parent.has_token("out")) => {
            let declared = cx.declare(cx.name(node.last()), cx.type_name(node.field("type")), None);
            Kind::Block(vec![declared, cx.lower(node.last())])
        }
        "declaration_expression" => cx.lower(node.last()).kind,
        "as_expression" => {
            Kind::Typed(cx.type_name(node.field("right"))?, cx.boxed(node.field("left")))
        }
        "cast_expression" => {
            Kind::Typed(cx.type_name(node.field("type"))?, cx.boxed(node.field("value")))
        }
        "postfix_unary_expression" if node.has_token("!") => cx.lower(node.first()).kind,
        "postfix_unary_expression" => common::step(cx, node),
        "is_pattern_expression" if is_comparison(node.field("pattern")) => {
            let subject = cx.lower(node.field("expression"));
            comparison(cx, &subject, node.field("pattern")).kind
        }
        "is_pattern_expression" => {
            let pattern = node.field("pattern");
            let value = Some(cx.lower(node.field("expression")));
            let declared = cx.type_name(pattern.field("type"));
            let binding = cx.declare(cx.name(pattern.field("name")), declared, value);
            Kind::Block(vec![binding, cx.here(Kind::Literal(Literal::Other))])
        }
        "string_literal" | "interpolated_string_expression" => {
            cx.interpolated(node, "interpolation", false)
        }
        "verbatim_string_literal" | "raw_string_literal" => {
            cx.interpolated(node, "interpolation", true)
        }
        "typeof_expression" => Kind::Literal(Literal::Other),
        "variable_declaration" => {
            let declare = |declarator| {
                let field = declarator_of(cx, node, declarator);
                cx.declare(field.name, field.declared_type, field.value)
            };
            Kind::Block(node.parts_of("variable_declarator").into_iter().map(declare).collect())
        }
        "foreach_statement" => {
            let next = Some(cx.element(node.field("right")));
            let next =
                cx.declare(cx.name(node.field("left")), cx.type_name(node.field("type")), next);
            let round = vec![next, cx.lower(node.field("body"))];
            cx.repeat(round)
        }
        "query_expression" => {
            // A query's result is drawn from its collections, not from what it filters by.
            let sources = node.parts_of("from_clause").into_iter().filter_map(NodeExt::last);
            Kind::Mix(cx.all(sources.collect()))
        }
        "yield_statement" => Kind::Yield(cx.boxed(node.first())),
        "switch_statement" => {
            let cases =
                node.field("body").parts().into_iter().map(|arm| section(cx, arm)).collect();
            Kind::Switch(cx.boxed(node.field("value")), cases)
        }
        "switch_expression" => {
            let arms = node.parts_of("switch_expression_arm");
            let cases = arms.into_iter().map(|arm| section(cx, arm)).collect();
            Kind::Switch(cx.boxed(node.first()), cases)
        }
        "try_statement" => try_block(cx, node),
        "lambda_expression"
        | "anonymous_method_expression"
        | "method_declaration"
        | "constructor_declaration" => function(cx, node),
        "local_function_statement" => {
            let function = function(cx, node).at(node.span());
            cx.declare(cx.name(node.field("name")), None, Some(function)).kind
        }
        "class_declaration"
        | "enum_declaration"
        | "interface_declaration"
        | "struct_declaration"
        | "record_declaration" => class(cx, node),
        "namespace_declaration" | "file_scoped_namespace_declaration" => {
            cx.module.namespace = cx.name(node.field("name"));
            cx.block(node.parts().into_iter().skip(1).collect())
        }
        "using_directive" => {
            cx.import(node.field("name").map(|alias| cx.name(alias)), cx.name(node.last()), None);
            Kind::NOTHING
        }
        _ => return None,
    })
}

/// Whether `pattern` only compares with constants, as `not ("a" or "b")` does.
fn is_comparison(pattern: Option<Node>) -> bool {
    let mut pending = Vec::from_iter(pattern);
    for _ in 0..MAX_PATTERN_PARTS {
        match pending.pop() {
            None => return true,
            Some(part) if CONNECTIVES.contains(&part.kind()) => pending.extend(part.parts()),
            // A bare name may be a type as well as a constant.
            Some(part) if part.first().is_some_and(|first| first.kind().ends_with("_literal")) => {
                if part.kind() != "constant_pattern" {
                    return false;
                }
            }
            Some(_) => return false,
        }
    }
    false
}

fn comparison(cx: &mut Lowering, subject: &Expr, pattern: Option<Node>) -> Expr {
    let mut part = |part| comparison(cx, subject, part);
    let kind = match pattern.map_or("", |pattern| pattern.kind()) {
        "parenthesized_pattern" => part(pattern.first()).kind,
        "negated_pattern" => Kind::Not(Box::new(part(pattern.first()))),
        "or_pattern" => common::binary("or", [pattern.first(), pattern.last()].map(part)),
        "and_pattern" => common::binary("and", [pattern.first(), pattern.last()].map(part)),
        _ => common::binary("==", [cx.copy(subject), cx.lower(pattern)]),
    };
    cx.here(kind)
}

/// The `a` of `a?.b`, given the `.b`.
fn tested_object(binding: Node) -> Option<Node> {
    let is_test = |node: &Node| {
        node.kind() == "conditional_access_expression"
            && node.field("condition").is_some_and(|test| test.end_byte() <= binding.start_byte())
    };
    std::iter::successors(binding.parent(), Node::parent).take(32).find(is_test).field("condition")
}

fn arguments(cx: &mut Lowering, list: Option<Node>) -> Vec<Argument> {
    let argument = |node: Node| Argument {
        name: node.field("name").map(|name| cx.name(name)),
        value: cx.lower(node.last()),
    };
    list.parts().into_iter().map(argument).collect()
}

fn creation(cx: &mut Lowering, node: Node) -> Kind {
    // `T x = new()` takes its type from the declaration.
    let written = node.field("type").or_else(|| node.parent()?.parent().field("type"));
    let callee = cx.dotted(&cx.type_name(written).unwrap_or_default());
    let mut arguments = arguments(cx, node.part("argument_list"));
    for item in node.part("initializer_expression").parts() {
        let member = item.field("left").filter(|_| item.kind() == "assignment_expression");
        let name = member.map(|member| cx.text(member).trim_matches(['[', ']', '"']).into());
        let value = cx.lower(member.and(item.field("right")).unwrap_or(item));
        arguments.push(Argument { name, value });
    }
    call(callee, arguments, true)
}

fn anonymous_object(cx: &mut Lowering, node: Node) -> Kind {
    let mut entries = Vec::new();
    let mut key = None;
    for part in node.parts() {
        if part.next_sibling().is_some_and(|next| next.kind() == "=") {
            key = Some(cx.name(part));
            continue;
        }
        let value = cx.lower(part);
        let key = key.take().or(value.last_name().cloned());
        entries.push(Entry { key: key.map(|key| Kind::text(key).at(value.span)), value });
    }
    Kind::Record(entries)
}

fn declarator_of(cx: &mut Lowering, declaration: Node, declarator: Node) -> Variable {
    let value = declarator.has_token("=").then(|| cx.lower(declarator.last()));
    Variable { value, ..cx.variable(declarator.field("name"), declaration.field("type")) }
}

/// A section of a switch statement or an arm of a switch expression.
fn section(cx: &mut Lowering, node: Node) -> Case {
    let is_label = |it: &Node| {
        it.kind().ends_with("_pattern") || matches!(it.kind(), "discard" | "when_clause")
    };
    let (mut labels, body): (Vec<_>, Vec<_>) = node.parts().into_iter().partition(is_label);
    labels.retain(|label| label.kind() != "discard");
    Case {
        labels: cx.all(labels),
        falls_through: body.is_empty(),
        body: cx.block(body).at(node.span()),
    }
}

fn try_block(cx: &mut Lowering, node: Node) -> Kind {
    let body = cx.lower(node.field("body"));
    let catch = |clause: Node| {
        let declaration = clause.part("catch_declaration");
        Catch {
            variable: declaration.field("name").map(|name| cx.name(name)),
            caught_type: cx.type_name(declaration.field("type")),
            body: cx.lower(clause.field("body")),
        }
    };
    let catches = node.parts_of("catch_clause").into_iter().map(catch).collect();
    Kind::Try(Box::new(Try { body, catches, finally: cx.lower(node.part("finally_clause")) }))
}

fn attributes(cx: &mut Lowering, owner: Node) -> Vec<Expr> {
    let attribute = |node: Node| {
        let name = cx.text(node.field("name")).trim_end_matches("Attribute");
        let callee = cx.dotted(name).kind.at(node.span());
        call(callee, arguments(cx, node.part("attribute_argument_list")), false).at(node.span())
    };
    let lists = owner.parts_of("attribute_list").into_iter();
    lists.flat_map(|list| list.parts_of("attribute")).map(attribute).collect()
}

fn parameters(cx: &mut Lowering, owner: Node) -> Vec<Variable> {
    let list = owner.field("parameters").or(owner.part("parameter_list"));
    if list.is_some_and(|single| single.kind() == "implicit_parameter") {
        return vec![cx.variable(list, None)];
    }
    let parameter = |node: Node| Variable {
        is_output: has_modifier(cx, Some(node), &["out", "ref"]),
        annotations: attributes(cx, node),
        value: node.has_token("=").then(|| cx.lower(node.last())),
        ..cx.variable(node.field("name"), node.field("type"))
    };
    let mut parameters: Vec<_> = list.parts_of("parameter").into_iter().map(parameter).collect();
    if let Some(rest) = list.field("name") {
        parameters.push(Variable { is_rest: true, ..cx.variable(Some(rest), None) });
    }
    parameters
}

fn function(cx: &mut Lowering, node: Node) -> Kind {
    let mut parameters = parameters(cx, node);
    let is_extension = has_modifier(cx, node.field("parameters").first(), &["this"]);
    let signature = Signature {
        name: cx.name(node.field("name")),
        receiver: (is_extension && !parameters.is_empty()).then(|| parameters.remove(0).name),
        parameters,
        returns: returned_type(cx, node.field("returns")),
        annotations: attributes(cx, node),
        prologue: cx.all(node.parts_of("constructor_initializer")),
        is_constructor: node.kind() == "constructor_declaration",
        is_public: has_modifier(cx, Some(node), &["public"]),
        is_extension,
    };
    Kind::Function(cx.function(node, signature, node.field("body").or(node.part("block"))))
}

fn has_modifier(cx: &Lowering, node: Option<Node>, wanted: &[&str]) -> bool {
    node.parts_of("modifier").into_iter().any(|modifier| wanted.contains(&cx.text(modifier)))
}

/// An awaited `Task<T>` is a `T`.
fn returned_type(cx: &Lowering, written: Option<Node>) -> Option<Name> {
    match cx.declared_type(written)? {
        task if task.ends_with("Task") => {
            cx.declared_type(written.part("type_argument_list").first())
        }
        other => Some(other),
    }
}

fn class(cx: &mut Lowering, node: Node) -> Kind {
    if cx.is_repeated(node) {
        return Kind::NOTHING;
    }
    let marks = attributes(cx, node);
    let class = cx.class(node, node.part("base_list").parts(), marks);
    let class = cx.merge_repeated(class);
    let mut fields = parameters(cx, node);
    for member in node.field("body").parts() {
        if cx.is_repeated(member) {
            continue;
        }
        let is_static = || has_modifier(cx, Some(member), &["static", "const"]);
        if let Some(declaration) = member.part("variable_declaration") {
            let is_static = is_static();
            for declarator in declaration.parts_of("variable_declarator") {
                fields.push(Variable { is_static, ..declarator_of(cx, declaration, declarator) });
            }
        } else if member.kind() == "property_declaration" {
            fields.push(Variable {
                is_static: is_static(),
                annotations: attributes(cx, member),
                value: member.field("value").map(|value| cx.lower(value)),
                ..cx.variable(member.field("name"), member.field("type"))
            });
        } else if member.kind() == "extension_declaration" {
            add_extensions(cx, class, member);
        } else {
            let method = cx.lower(member);
            cx.add_method(class, &method);
        }
    }
    cx.module.classes[class].fields.extend(fields);
    Kind::NOTHING
}

/// The methods of `extension(T receiver) { … }`.
fn add_extensions(cx: &mut Lowering, class: usize, block: Node) {
    let receiver = block.part("receiver_parameter").field("name").map(|name| cx.name(name));
    for member in block.part("extension_body").parts() {
        let method = cx.lower(member);
        if let Kind::Function(index) = method.kind {
            cx.module.functions[index].receiver = receiver.clone();
            cx.module.functions[index].is_extension = true;
        }
        cx.add_method(class, &method);
    }
}
