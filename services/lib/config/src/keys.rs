//! The known keys: their JSON Schema, and warnings for the others.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;
use smith_finding::{printable, truncated};

use crate::file::File;

/// No key of ours is longer, so a longer one is not worth comparing.
const LONGEST_KEY: usize = 64;

/// The JSON Schema of the configuration file.
pub fn json_schema() -> Value {
    schema_of::<File>()
}

pub(crate) fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// A key that is likely a mistake.
pub(crate) struct UnknownKey {
    /// Such as `agents.main.modle`.
    pub(crate) path: String,
    /// The known key that it is a slip of the hand away from.
    near: Option<String>,
    /// The keys of its section.
    known: Vec<String>,
}

impl UnknownKey {
    /// What to say where it has no effect.
    pub(crate) fn warning(&self) -> String {
        let hint = self.near.as_ref().map(|near| format!("; did you mean `{near}`?"));
        format!("unknown key `{}` is ignored{}", self.path, hint.unwrap_or_default())
    }

    /// What to say where it is refused.
    pub(crate) fn error(&self) -> String {
        let Self { path, near, known } = self;
        if let Some(near) = near {
            return format!("unknown key `{path}`; did you mean `{near}`?");
        }
        let key = path.rsplit('.').next().unwrap_or(path);
        let nearest = nearest_name(key, known.iter().map(String::as_str)).unwrap_or_default();
        format!("unknown key `{path}`; the nearest is `{nearest}`, of {}", known.join(", "))
    }
}

/// The keys of `document` that `schema` does not have.
pub(crate) fn unknown_keys(document: &Value, schema: &Value) -> Vec<UnknownKey> {
    let mut unknown = Vec::new();
    visit(document, schema, "", &mut unknown);
    unknown
}

fn visit(value: &Value, schema: &Value, path: &str, unknown: &mut Vec<UnknownKey>) {
    for alternative in schema["anyOf"].as_array().into_iter().flatten() {
        visit(value, alternative, path, unknown);
    }
    for item in value.as_array().into_iter().flatten() {
        visit(item, &schema["items"], path, unknown);
    }
    let (known, others) = (schema["properties"].as_object(), &schema["additionalProperties"]);
    for (key, value) in value.as_object().into_iter().flatten() {
        let path = format!("{path}{}", printable(&truncated(key, LONGEST_KEY)));
        let described = known.and_then(|known| known.get(key));
        if let Some(schema) = described.or(others.is_object().then_some(others)) {
            visit(value, schema, &format!("{path}."), unknown);
            continue;
        }
        let near = known.and_then(|known| nearest(key, known.keys())).cloned();
        if near.is_some() || (*others == Value::Bool(false) && !key.starts_with("x-")) {
            let known = known.into_iter().flat_map(|known| known.keys().cloned()).collect();
            unknown.push(UnknownKey { path, near, known });
        }
    }
}

/// The one of `known` that is spelt most like `name`, however unlike that is.
pub fn nearest_name<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let name = truncated(name, LONGEST_KEY).to_lowercase();
    // Edits find a slip of the hand, and shared pairs of letters find a part of a longer name.
    let likeness = |known: &str| {
        strsim::normalized_damerau_levenshtein(&name, known) + strsim::sorensen_dice(&name, known)
    };
    let scored = known.map(|known| (likeness(known), known));
    scored.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, known)| known)
}

/// The known key that `key` is a slip of the hand away from, whatever its case or separators.
fn nearest<'a>(key: &str, known: impl Iterator<Item = &'a String>) -> Option<&'a String> {
    // Other pipelines' keys that happen to be close to one of ours.
    if key == "pipeline" || key.len() > LONGEST_KEY {
        return None;
    }
    let key = letters(key);
    let distances = known.map(|known| (strsim::osa_distance(&key, &letters(known)), known));
    let (distance, known) = distances.min()?;
    (distance <= key.len().div_ceil(4)).then_some(known)
}

/// `key` without its letter case and separators, in which mistakes are most common.
fn letters(key: &str) -> String {
    key.to_lowercase().replace(['_', '-', ' '], "")
}
