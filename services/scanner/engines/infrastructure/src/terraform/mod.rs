//! Terraform and OpenTofu: each root module is evaluated as far as its files allow.

mod blocks;
mod expressions;
mod functions;
mod instance;
mod modules;
mod policy;

use std::collections::HashMap;

use smith_finding::RepoPath;

use self::instance::{Call, Run};
use self::modules::Module;
pub(crate) use self::modules::Modules;
use crate::node::{Node, UNKNOWN_PART};
use crate::reader::ReadContext;
use crate::subject::Subject;
use crate::yaml;

/// Evaluates the folder of `path` as a root module: with the variable files that Terraform loads by
/// itself, and then once more with each of the others.
pub(crate) fn read(reader: &ReadContext<'_>, modules: &Modules<'_>, path: &RepoPath) {
    let folder = path.folder();
    let module = modules.parse(reader, folder);
    let run = Run::new(reader, modules, folder);
    let (mut automatic, chosen): (Vec<_>, Vec<_>) =
        modules.variable_files(reader, folder).into_iter().partition(|file| {
            let name = file.file_name().trim_end_matches(".json");
            file.folder() == folder
                && (name == "terraform.tfvars" || name.ends_with(".auto.tfvars"))
        });
    automatic.sort_by_key(|file| !file.file_name().starts_with("terraform.tfvars"));
    let defaults: HashMap<_, _> =
        automatic.into_iter().flat_map(|file| assignments(&run, file)).collect();
    for file in chosen {
        let mut arguments = defaults.clone();
        arguments.extend(assignments(&run, file));
        run.instantiate(&module, Call { arguments, ..Call::default() });
    }
    run.instantiate(&module, Call { arguments: defaults, ..Call::default() });
}

/// The values in a `.tfvars` file.
fn assignments(run: &Run<'_>, path: &RepoPath) -> Vec<(String, Node)> {
    let values = match path.extension() {
        Some("json") => run.reader.documents(path).first().cloned(),
        _ => run.attributes(&Module::parse(run.reader, path.folder(), &[path])),
    };
    let fields = values.iter().flat_map(Node::fields);
    fields.map(|field| (field.key.to_string(), field.node.clone())).collect()
}

/// Reads the literal values of a `.tf.json` file, which a tool has usually written out in full.
pub(crate) fn read_json(reader: &ReadContext<'_>, document: &Node) {
    for kind in document.items_at("resource").iter().flat_map(Node::fields) {
        for resource in kind.node.items().iter().flat_map(Node::fields) {
            let name = format!("{}.{}", kind.key, resource.key);
            reader.judge(Subject::new(&kind.key, name, literal_values(&resource.node)));
        }
    }
}

fn literal_values(node: &Node) -> Node {
    match node.as_text() {
        Some(text) if text.starts_with("${") => Node::text(UNKNOWN_PART, &node.place),
        Some(text) if is_json(text) => {
            let documents = yaml::parse_text(text, &|_| node.place.clone());
            documents.ok().and_then(|mut documents| documents.pop()).unwrap_or(node.clone())
        }
        _ => node.with_children(literal_values),
    }
}

/// Whether a string holds a document, such as a policy, that rules should see the inside of.
fn is_json(text: &str) -> bool {
    let text = text.trim();
    text.starts_with(['{', '[']) && text.ends_with(['}', ']']) && text.contains('"')
}
