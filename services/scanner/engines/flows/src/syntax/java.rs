//! The Java front end.

use tree_sitter::Node;

use super::Dialect;
use super::grammar::Respelling;
use super::lowering::{Lowering, Signature, call};
use super::node::NodeExt;
use crate::ir::{Argument, Case, Catch, Expr, Kind, Literal, Name, Try, Variable};
use crate::program::without_extension;

pub(super) static DIALECT: Dialect = Dialect {
    is_class_based: true,
    has_overloads: true,
    text_type: "String",
    manifests: &["pom.xml", "build.gradle", "build.gradle.kts"],
    respellings: &RESPELLINGS,
    task_methods: &["run", "call"],
    ..Dialect::PLAIN
};

const RESPELLINGS: [Respelling; 8] = [
    // `String @Nullable ... names`
    Respelling::hide(r"((?:@[\w.]+(?:\([^()]*\))?\s*)+)\.\.\."),
    // `import module java.base;`
    Respelling::hide(r"^\s*import\s+(module)\s"),
    // `super(a);` after other statements
    Respelling::as_name(r"[^.\w](super|this)\s*\("),
    // `case A _, B _`
    Respelling::hide(r"\bcase\s+[\w.]+\s+_((?:\s*,\s*[\w.]+\s+_\b)+)"),
    // `case final String text`
    Respelling::hide(r"(?:\bcase\s|[(,])\s*(final)\s"),
    // `case Shape.Circle(double radius)`
    Respelling::hide(r"\b(?:case|instanceof)\s+((?:\w+\.)+)\w+(?:<[^()]*>)?\s*\("),
    // Such a pattern inside another
    Respelling::hide(r"[(,]\s*((?:[A-Z]\w*\.)+)[A-Z]\w*\(\s*(?:_|[\w.<>]+\s+\w+)\s*[,)]"),
    // The end-of-file mark of DOS
    Respelling::hide(r"(\x1a)"),
];

/// The packages of the module `java.base` that can hold a source or a sink.
const BASE_PACKAGES: [&str; 9] = [
    "java.io",
    "java.net",
    "java.nio.file",
    "java.security",
    "java.util",
    "java.util.regex",
    "java.util.zip",
    "javax.crypto",
    "javax.net.ssl",
];

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<Kind> {
    Some(match node.kind() {
        "field_access" => {
            Kind::Member(cx.boxed(node.field("object")), cx.name(node.field("field")))
        }
        "method_invocation" => {
            let name = cx.name(node.field("name"));
            let callee = match node.field("object") {
                Some(object) => Kind::Member(cx.boxed(object), name),
                None if name == "super" || name == "this" => constructor_of(cx, &name).kind,
                None => Kind::Name(name),
            };
            let arguments = cx.positional(node.field("arguments").parts());
            call(callee.at(node.field("name").span()), arguments, false)
        }
        "explicit_constructor_invocation" => {
            let callee = constructor_of(cx, cx.text(node.field("constructor")));
            call(callee, cx.positional(node.field("arguments").parts()), false)
        }
        "object_creation_expression" => {
            let callee = cx.dotted(&cx.type_name(node.field("type")).unwrap_or_default());
            // The methods of an anonymous class are callbacks, like lambdas.
            let methods = node.part("class_body").parts_of("method_declaration");
            let arguments = cx.positional([node.field("arguments").parts(), methods].concat());
            call(callee, arguments, true)
        }
        "method_reference" => Kind::Member(cx.boxed(node.first()), cx.name(node.last())),
        "array_access" => {
            Kind::Index(Box::new([cx.lower(node.field("array")), cx.lower(node.field("index"))]))
        }
        // An array with no initializer is filled by index, in any order.
        "array_creation_expression" if node.field("value").is_none() => Kind::Record(Vec::new()),
        "array_creation_expression" => Kind::List(cx.all(node.field("value").parts())),
        "array_initializer" | "element_value_array_initializer" => Kind::List(cx.all(node.parts())),
        "string_literal" => cx.interpolated(node, "string_interpolation", false),
        "class_literal" => cx.dotted(cx.text(node)).kind,
        "cast_expression" => {
            Kind::Typed(cx.type_name(node.field("type"))?, cx.boxed(node.field("value")))
        }
        "instanceof_expression" => {
            let (name, value) = (cx.name(node.field("name")), cx.lower(node.field("left")));
            let binding = cx.declare(name, cx.type_name(node.field("right")), Some(value));
            Kind::Block(vec![binding, cx.here(Kind::Literal(Literal::Other))])
        }
        "local_variable_declaration" => {
            let declared = cx.declared_type(node.field("type"));
            let declare = |part| declarator(cx, part, declared.clone());
            Kind::Block(node.fields("declarator").into_iter().map(declare).collect())
        }
        "resource" => declarator(cx, node, cx.type_name(node.field("type"))).kind,
        "enhanced_for_statement" => {
            let next = Some(cx.element(node.field("value")));
            let next =
                cx.declare(cx.name(node.field("name")), cx.type_name(node.field("type")), next);
            let round = vec![next, cx.lower(node.field("body"))];
            cx.repeat(round)
        }
        "switch_expression" => {
            let cases = node.field("body").parts().into_iter().map(|arm| case(cx, arm)).collect();
            Kind::Switch(cx.boxed(node.field("condition")), cases)
        }
        "try_statement" | "try_with_resources_statement" => try_block(cx, node),
        "lambda_expression"
        | "method_declaration"
        | "constructor_declaration"
        | "static_initializer" => function(cx, node),
        "class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration" => class(cx, node),
        "package_declaration" => {
            cx.module.namespace = cx.name(node.last());
            Kind::NOTHING
        }
        "import_declaration" => {
            import(cx, node);
            Kind::NOTHING
        }
        // A file with methods outside any class is a class of the file's name.
        "program" if node.part("method_declaration").is_some() => {
            let name = without_extension(cx.module.path.file_name()).into();
            let class = cx.add_class(name, node.span(), node.line(), Vec::new(), Vec::new());
            add_members(cx, class, node.parts());
            Kind::NOTHING
        }
        _ => return None,
    })
}

fn constructor_of(cx: &Lowering, owner: &str) -> Expr {
    cx.dotted(&format!("{owner}.constructor"))
}

fn import(cx: &mut Lowering, node: Node) {
    let path = cx.text(node.first());
    let is_module = cx.text(node).split_whitespace().nth(1) == Some("module");
    match path.rsplit_once('.') {
        _ if is_module && path == "java.base" => {
            BASE_PACKAGES.into_iter().for_each(|package| cx.import(None, package.into(), None));
        }
        Some((package, name)) if !is_module && node.part("asterisk").is_none() => {
            cx.import(Some(name.into()), package.into(), Some(name.into()));
        }
        // Any other module is named after its main package.
        _ => cx.import(None, path.into(), None),
    }
}

fn declarator(cx: &mut Lowering, node: Node, declared: Option<Name>) -> Expr {
    let value = node.field("value").map(|value| cx.lower(value));
    cx.declare(cx.name(node.field("name")), declared, value)
}

fn case(cx: &mut Lowering, arm: Node) -> Case {
    let (labels, body): (Vec<_>, _) =
        arm.parts().into_iter().partition(|part| part.kind() == "switch_label");
    Case {
        labels: cx.all(labels.into_iter().flat_map(NodeExt::parts).collect()),
        body: cx.block(body).at(arm.span()),
        falls_through: arm.kind() != "switch_rule",
    }
}

fn try_block(cx: &mut Lowering, node: Node) -> Kind {
    let body = cx.block([node.field("resources").parts(), node.fields("body")].concat());
    let catch = |clause: Node| {
        let parameter = clause.first();
        Catch {
            variable: Some(cx.name(parameter.field("name"))),
            caught_type: cx.type_name(parameter.part("catch_type")),
            body: cx.lower(clause.field("body")),
        }
    };
    let catches = node.parts_of("catch_clause").into_iter().map(catch).collect();
    let finally = cx.lower(node.part("finally_clause"));
    Kind::Try(Box::new(Try { body: cx.here(body), catches, finally }))
}

fn annotations(cx: &mut Lowering, owner: Node) -> Vec<Expr> {
    let annotation = |node: Node| {
        let argument = |it: Node| Argument {
            name: it.field("key").map(|key| cx.name(key)),
            value: cx.lower(it.field("key").and(it.field("value")).unwrap_or(it)),
        };
        let arguments = node.field("arguments").parts().into_iter().map(argument).collect();
        let callee = cx.dotted(cx.text(node.field("name"))).kind.at(node.span());
        call(callee, arguments, false).at(node.span())
    };
    owner.part("modifiers").parts().into_iter().map(annotation).collect()
}

fn parameters(cx: &mut Lowering, owner: Node) -> Vec<Variable> {
    let list = owner.field("parameters");
    let nodes = match list {
        Some(single) if single.kind() == "identifier" => vec![single],
        _ => list.parts(),
    };
    let parameter = |node: Node| {
        let name = node.part("variable_declarator").unwrap_or(node).field("name");
        Variable {
            annotations: annotations(cx, node),
            is_rest: node.kind() == "spread_parameter",
            ..cx.variable(name.or(Some(node)), node.field("type"))
        }
    };
    nodes.into_iter().map(parameter).collect()
}

fn function(cx: &mut Lowering, node: Node) -> Kind {
    let signature = Signature {
        name: cx.name(node.field("name")),
        parameters: parameters(cx, node),
        returns: cx.declared_type(node.field("type")),
        annotations: annotations(cx, node),
        is_constructor: node.kind() == "constructor_declaration",
        is_public: node.part("modifiers").has_token("public"),
        ..Signature::default()
    };
    Kind::Function(cx.function(node, signature, node.field("body").or(node.part("block"))))
}

fn class(cx: &mut Lowering, node: Node) -> Kind {
    let interfaces = node.field("interfaces").or(node.part("extends_interfaces")).first().parts();
    let bases = [node.field("superclass").parts(), interfaces].concat();
    let marks = annotations(cx, node);
    let class = cx.class(node, bases, marks);
    cx.module.classes[class].fields = parameters(cx, node);
    let body = node.field("body");
    add_members(cx, class, body.part("enum_body_declarations").or(body).parts());
    Kind::NOTHING
}

fn add_members(cx: &mut Lowering, class: usize, members: Vec<Node>) {
    for member in members {
        for declarator in member.fields("declarator") {
            let field = Variable {
                is_static: member.part("modifiers").has_token("static"),
                annotations: annotations(cx, member),
                value: declarator.field("value").map(|value| cx.lower(value)),
                ..cx.variable(declarator.field("name"), member.field("type"))
            };
            cx.module.classes[class].fields.push(field);
        }
        if member.field("declarator").is_none() {
            let method = cx.lower(member);
            cx.add_method(class, &method);
        }
    }
}
