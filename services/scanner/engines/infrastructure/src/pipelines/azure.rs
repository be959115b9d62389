//! Azure Pipelines. `$(macros)` and `${{ templates }}` are written into a script before it runs.

use smith_finding::RepoPath;

use super::expressions::embedded;
use super::shell::Script;
use super::shell_syntax::Store;
use super::{Exposure, Interpolation, JobContext, Taint, Taints, Trigger, platforms};
use crate::node::{Field, Node};
use crate::reader::ReadContext;

const SCRIPT_KEYS: [&str; 4] = ["script", "bash", "pwsh", "powershell"];
/// The inputs of tasks that are run as a script, in lower case.
const SCRIPT_INPUTS: [&str; 4] = ["script", "inlinescript", "inline", "arguments"];

pub(crate) fn read(reader: &ReadContext<'_>, path: &RepoPath) {
    for pipeline in reader.documents(path).iter() {
        for trigger in &platforms().azure {
            // Each of these is on unless it says `none`.
            let event = trigger.events.iter().find(|event| pipeline.text_at(event) != Some("none"));
            let job_context = match event {
                Some(event) => JobContext::new(event, trigger.exposure),
                None => JobContext::new("manual", Exposure::Members),
            };
            Walk { reader }.block(pipeline, &mut start(trigger, pipeline), &job_context);
        }
    }
}

fn start(trigger: &Trigger, pipeline: &Node) -> Taints {
    let mut taints = Taints::default();
    for name in trigger.line.iter().chain(&trigger.lines) {
        for context in names_of_variable(name) {
            taints
                .0
                .extend(trigger.taint(name, false).map(|taint| (context.to_lowercase(), taint)));
        }
    }
    for parameter in pipeline.items_at("parameters").iter().filter(|_| trigger.inputs) {
        let is_free_text = parameter.text_at("type").is_none_or(|kind| kind == "string")
            && parameter.get("values").is_none();
        if let Some(name) = parameter.text_at("name").filter(|_| is_free_text) {
            let name = format!("parameters.{}", name.to_lowercase());
            taints.0.insert(name.clone(), Taint::text(&name));
        }
    }
    taints
}

/// A variable is also in the environment, with underscores for its dots.
fn names_of_variable(name: &str) -> [String; 2] {
    [format!("variables.{name}"), format!("env.{}", name.replace('.', "_"))]
}

/// The untrusted values that are written into `text`.
fn interpolations(text: &str, taints: &Taints) -> Vec<Interpolation> {
    let mut interpolations = Vec::new();
    for (start, _) in text.match_indices("$(") {
        let name = text[start + 2..]
            .split(|letter: char| !letter.is_alphanumeric() && !"._-".contains(letter))
            .next();
        let name = name.unwrap_or_default();
        let end = start + 2 + name.len();
        if let Some(taint) =
            taints.get(&format!("variables.{name}")).filter(|_| text[end..].starts_with(')'))
        {
            interpolations.push(Interpolation { range: start..end + 1, taint });
        }
    }
    for (range, inside) in embedded(text) {
        interpolations.extend(named_in(inside, taints).map(|taint| Interpolation { range, taint }));
    }
    interpolations.sort_by_key(|interpolation| interpolation.range.start);
    interpolations
}

/// The untrusted value that an expression gives, if it is not just a comparison.
fn named_in(expression: &str, taints: &Taints) -> Option<Taint> {
    const COMPARISONS: [&str; 10] =
        ["eq", "ne", "in", "notin", "and", "or", "not", "contains", "startswith", "endswith"];
    let expression = expression.trim().to_lowercase().replace("['", ".").replace("']", "");
    if expression.split_once('(').is_some_and(|(function, _)| COMPARISONS.contains(&function)) {
        return None;
    }
    Taint::worst(expression.split(['(', ')', ',', ' ']).filter_map(|name| taints.get(name)))
}

fn taint_of(node: &Node, taints: &Taints) -> Option<Taint> {
    let text = node.as_text()?;
    match text.trim().strip_prefix("$[").and_then(|rest| rest.strip_suffix(']')) {
        Some(expression) => named_in(expression, taints),
        None => Taint::worst(
            interpolations(text, taints).into_iter().map(|interpolation| interpolation.taint),
        ),
    }
}

struct Walk<'a> {
    reader: &'a ReadContext<'a>,
}

impl Walk<'_> {
    /// Walks a pipeline, a stage, a job, a step, or a list or a `${{ if }}` of any of them.
    fn block(&self, node: &Node, taints: &mut Taints, job_context: &JobContext) {
        if !self.reader.spend(1 + taints.0.len()) {
            return;
        }
        if node.fields().is_empty() {
            return node.children().for_each(|item| self.block(item, taints, job_context));
        }
        if node.get("template").is_some() {
            return self.template(node, taints, job_context);
        }
        let name = ["stage", "job", "deployment"].into_iter().find_map(|key| node.text_at(key));
        let job_context = job_context.in_job(name.unwrap_or_default());
        // What a stage or a job sets ends with it.
        let mut own = name.map(|_| taints.clone());
        let taints = own.as_mut().unwrap_or(taints);
        if let Some(variables) = node.get("variables") {
            self.variables(variables, taints, &job_context);
        }
        for field in node.fields() {
            match &*field.key {
                "variables" | "parameters" | "env" | "resources" => {}
                "inputs" => {
                    let scripts = field
                        .node
                        .fields()
                        .iter()
                        .filter(|input| SCRIPT_INPUTS.contains(&&*input.key.to_lowercase()));
                    scripts.for_each(|setting| self.script(node, setting, taints, &job_context));
                }
                key if SCRIPT_KEYS.contains(&key) => self.script(node, field, taints, &job_context),
                _ if field.node.as_text().is_none() => {
                    self.block(&field.node, taints, &job_context)
                }
                _ => {}
            }
        }
    }

    fn variables(&self, variables: &Node, taints: &mut Taints, job_context: &JobContext) {
        for item in variables.items() {
            if item.get("template").is_some() {
                self.template(item, taints, job_context);
            } else if let (Some(name), Some(value)) = (item.text_at("name"), item.field("value")) {
                assign(name, value, taint_of(&value.node, taints), taints);
            } else {
                for field in item.fields() {
                    if field.key.starts_with("${{") {
                        self.variables(&field.node, taints, job_context);
                    } else {
                        assign(&field.key, field, taint_of(&field.node, taints), taints);
                    }
                }
            }
        }
    }

    fn script(&self, step: &Node, setting: &Field, taints: &mut Taints, job_context: &JobContext) {
        let mut variables = taints.clone();
        for variable in step.fields_at("env") {
            variables.assign(
                &format!("env.{}", variable.key),
                &variable.place,
                taint_of(&variable.node, taints),
            );
        }
        let interpolations = interpolations(setting.node.as_text().unwrap_or_default(), taints);
        let script = Script { setting, interpolations, has_artifacts: false };
        for write in script.follow(self.reader, job_context, &mut variables).writes {
            let Some(name) = write.name.filter(|_| write.store == Store::Variable) else {
                continue;
            };
            // An output variable also goes by the name of its step.
            let as_output = step.text_at("name").map(|step| format!("{step}.{name}"));
            for name in as_output.into_iter().chain([name]) {
                assign(&name, setting, Some(write.taint.clone()), taints);
            }
        }
    }

    fn template(&self, call: &Node, taints: &mut Taints, job_context: &JobContext) {
        let name = call.text_at("template").unwrap_or_default().trim_end_matches("@self");
        let path = match name.strip_prefix('/') {
            Some(from_top) => RepoPath::new(from_top),
            None => call.place.file.path.sibling(name),
        };
        let Ok(path) = path else { return };
        let Some(inside) =
            job_context.in_call(self.reader, &call.place, "the pipeline uses the template")
        else {
            return;
        };
        let mut own = taints.clone();
        own.0.retain(|name, _| !name.starts_with("parameters."));
        for parameter in call.fields_at("parameters") {
            own.assign(
                &format!("parameters.{}", parameter.key),
                &parameter.place,
                taint_of(&parameter.node, taints),
            );
            // A parameter may hold steps or jobs, which the template places.
            self.block(&parameter.node, taints, job_context);
        }
        for template in self.reader.documents(&path).iter() {
            self.block(template, &mut own, &inside);
        }
        taints.0.extend(own.0.into_iter().filter(|(name, _)| !name.starts_with("parameters.")));
    }
}

fn assign(name: &str, setting: &Field, taint: Option<Taint>, taints: &mut Taints) {
    for context in names_of_variable(name) {
        taints.assign(&context, &setting.place, taint.clone());
    }
}
