//! Kubernetes manifests and Compose files.

use smith_finding::Severity;

use crate::node::{Field, Node, UNKNOWN_PART};
use crate::reader::ReadContext;
use crate::subject::{SeverityCap, Subject};

const FOR_DEVELOPMENT: SeverityCap =
    SeverityCap { at_most: Severity::Low, remark: "By its name, the file is for development." };
const DEVELOPMENT_WORDS: [&str; 9] =
    ["dev", "devcontainer", "develop", "development", "e2e", "local", "debug", "test", "ci"];

pub(crate) fn read_manifest(reader: &ReadContext<'_>, document: &Node) {
    for object in document.items() {
        // A `List` and an OpenShift template hold objects.
        for inner in object.items_at("items").iter().chain(object.items_at("objects")) {
            read_manifest(reader, inner);
        }
        let Some(kind) = object.text_at("kind") else { continue };
        // A definition's schema names every setting, and sets none.
        if kind.ends_with("List") || matches!(kind, "CustomResourceDefinition" | "Template") {
            continue;
        }
        let name = object.get("metadata").and_then(|metadata| metadata.text_at("name"));
        let name = format!("{kind} {}", name.unwrap_or_default().replace(UNKNOWN_PART, "…"));
        reader.judge(Subject::new("kubernetes object", name.trim(), object.clone()));
    }
}

pub(crate) fn read_compose(reader: &ReadContext<'_>, document: &Node) {
    let path = document.place.file.path.as_str();
    let is_for_development =
        path.split(['/', '.', '-', '_']).any(|word| DEVELOPMENT_WORDS.contains(&word));
    // The first version of the format had its services at the top.
    for service in document.get("services").unwrap_or(document).fields() {
        let settings = with_defaults(&service.node);
        let fields = settings.fields().iter().map(in_long_syntax);
        let mut subject =
            Subject::new("compose service", &*service.key, Node::map(fields, &service.place));
        subject.caps.extend(is_for_development.then_some(FOR_DEVELOPMENT));
        reader.judge(subject);
    }
}

/// Fills in each `${NAME:-default}`, and drops the tags that only say how files are merged.
fn with_defaults(node: &Node) -> Node {
    if let Some(overriding) = node.get("!override") {
        return with_defaults(overriding);
    }
    let Some(mut rest) = node.as_text().filter(|text| text.contains("${")) else {
        return node.with_children(with_defaults);
    };
    let mut text = String::new();
    while let Some((before, after)) = rest.split_once("${")
        && let Some((variable, after)) = after.split_once('}')
    {
        let default = variable.split_once('-').filter(|(name, _)| !name.contains('?'));
        text += before;
        text += default.map_or(UNKNOWN_PART, |(_, default)| default);
        rest = after;
    }
    Node::text(&(text + rest), &node.place)
}

/// Rules see only the long form of the settings that have a short one.
fn in_long_syntax(setting: &Field) -> Field {
    let node = &setting.node;
    match &*setting.key {
        "ports" => setting.with(node.with_children(long_port)),
        "volumes" => setting.with(node.with_children(long_volume)),
        "environment" if node.fields().is_empty() => {
            let variables = node.items().iter().filter_map(|item| {
                let (name, value) = item.as_text()?.split_once('=')?;
                Some(Field::text(name, &item.place, value))
            });
            setting.with(Node::map(variables, &node.place))
        }
        _ => setting.clone(),
    }
}

/// Reads `[[HOST_IP:]PUBLISHED:]TARGET[/PROTOCOL]`.
fn long_port(port: &Node) -> Node {
    let Some(text) = port.as_text() else { return port.clone() };
    let parts = text.split('/').next().unwrap_or(text).rsplitn(3, ':');
    let fields = ["target", "published", "host_ip"].into_iter().zip(parts);
    Node::map(fields.map(|(key, part)| Field::text(key, &port.place, part)), &port.place)
}

/// Reads `SOURCE:TARGET[:MODE]`.
fn long_volume(volume: &Node) -> Node {
    let Some((source, rest)) = volume.as_text().and_then(|text| text.split_once(':')) else {
        return volume.clone();
    };
    let is_read_only = rest.split([':', ',']).any(|option| option == "ro");
    let fields = [("source", source), ("read_only", &is_read_only.to_string())];
    Node::map(fields.map(|(key, text)| Field::text(key, &volume.place, text)), &volume.place)
}
