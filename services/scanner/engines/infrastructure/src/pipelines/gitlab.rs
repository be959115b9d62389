//! GitLab CI. Its variables reach a script through the environment, so they are data unless the
//! script evaluates them.

use std::collections::{BTreeMap, HashSet};

use smith_finding::RepoPath;

use super::shell::Script;
use super::{Exposure, Flow, JobContext, MAX_CALL_DEPTH, Sink, Taint, Taints, Trigger, platforms};
use crate::node::{Field, Node};
use crate::place::TrailStep;
use crate::reader::ReadContext;
use crate::subject::Subject;

const KEYWORDS: [&str; 10] = [
    "default",
    "include",
    "stages",
    "variables",
    "workflow",
    "spec",
    "image",
    "services",
    "cache",
    "before_script",
];

/// The top-level keys of a file and of those that it includes.
struct Pipeline<'a> {
    reader: &'a ReadContext<'a>,
    /// Each with its definitions, the weakest first, and the includes that bring each in.
    keys: BTreeMap<String, Vec<(Node, Vec<TrailStep>)>>,
    included: HashSet<RepoPath>,
}

pub(crate) fn read(reader: &ReadContext<'_>, path: &RepoPath) {
    let mut pipeline = Pipeline { reader, keys: BTreeMap::new(), included: HashSet::new() };
    pipeline.include(path, &[]);
    let extended: HashSet<_> = (pipeline.keys.values().flatten())
        .flat_map(|(job, _)| job.items_at("extends"))
        .filter_map(Node::as_text)
        .collect();
    for name in pipeline.keys.keys().filter(|name| !KEYWORDS.contains(&name.as_str())) {
        // A hidden job runs only as a part of those that extend it, which may be in another project.
        if !(name.starts_with('.') && extended.contains(name.as_str())) {
            platforms().gitlab.iter().for_each(|trigger| pipeline.job(name, trigger));
        }
    }
}

impl Pipeline<'_> {
    fn include(&mut self, path: &RepoPath, trail: &[TrailStep]) {
        if trail.len() > MAX_CALL_DEPTH {
            return self.reader.note_limit_reached();
        }
        if !self.included.insert(path.clone()) {
            return;
        }
        for document in self.reader.documents(path).iter() {
            self.reader.judge(Subject::unnamed("gitlab pipeline", document.clone()));
            for include in document.items_at("include") {
                let Some(name) = include.text_at("local").or(include.as_text()) else { continue };
                let steps =
                    [trail, &[TrailStep::new(&include.place, "the pipeline includes the file")]]
                        .concat();
                for other in self.matching(name) {
                    self.reader.note_call(&other);
                    self.include(&other, &steps);
                }
            }
            for field in document.fields() {
                self.keys
                    .entry(field.key.to_string())
                    .or_default()
                    .push((field.node.clone(), trail.to_vec()));
            }
        }
    }

    /// The layers of a job, the weakest first: what it extends, and then its own definitions.
    fn layers(&self, name: &str, depth: usize) -> Vec<&Node> {
        let mut layers = Vec::new();
        for (job, _) in self.keys.get(name).into_iter().flatten() {
            if depth < MAX_CALL_DEPTH && self.reader.spend(job.weight) {
                let parents = job.items_at("extends").iter().filter_map(Node::as_text);
                layers.extend(parents.flat_map(|parent| self.layers(parent, depth + 1)));
            }
            layers.push(job);
        }
        layers
    }

    fn job(&self, name: &str, trigger: &Trigger) {
        // Each job goes through all the global variables again.
        if !self.reader.spend(1) {
            return;
        }
        let layers = [self.layers("default", 0), self.layers(name, 0)].concat();

        let event = &trigger.events[0];
        let mut job_context = JobContext::new(event, trigger.exposure).in_job(name);
        job_context.calls =
            self.keys[name].last().map(|(_, trail)| trail.clone()).unwrap_or_default();
        let names_merge_requests = [setting(&layers, "rules"), setting(&layers, "only")]
            .into_iter()
            .flatten()
            .chain(self.layers("workflow", 0))
            .any(|rules| rules.has_text(&|text| text.to_lowercase().contains("merge_request")));
        // A job is in a merge request's pipeline only if it, or the whole pipeline, asks to be.
        if event == "merge_request" && !names_merge_requests && !name.starts_with('.') {
            job_context.exposure = Exposure::Members;
        }

        let mut variables = self.variables(trigger, &layers);

        let before = setting(&layers, "before_script").or(self.layers("before_script", 0).pop());
        let mut commands = Vec::new();
        for script in [before, setting(&layers, "script"), setting(&layers, "after_script")]
            .into_iter()
            .flatten()
        {
            self.commands(script, 0, &mut commands);
        }
        let mut checkout: Option<Flow> = None;
        for command in commands {
            let setting = Field::new("script", &command.place, command.clone());
            let script =
                Script { setting: &setting, interpolations: Vec::new(), has_artifacts: false };
            let effects = script.follow(self.reader, &job_context, &mut variables);
            checkout = checkout.or(effects.checkout.map(|(flow, _)| flow));
            if checkout.is_some()
                && command.has_text(&|text| platforms().shell.builds.is_match(text))
                && let Some(flow) = checkout.take()
            {
                Flow { sink: Sink::Build, ..flow }.report(self.reader, &job_context);
            }
        }
    }

    /// The untrusted variables of a job with these `layers`: GitLab's own, and those made of them.
    fn variables(&self, trigger: &Trigger, layers: &[&Node]) -> Taints {
        let mut variables = Taints::default();
        for source in trigger.line.iter().chain(&trigger.lines).chain(&trigger.code) {
            if let Some(taint) = trigger.taint(source, false) {
                variables.0.insert(format!("env.{}", source.to_lowercase()), taint);
            }
        }
        let global = self.layers("variables", 0).into_iter().flat_map(Node::fields);
        for variable in global.chain(layers.iter().flat_map(|layer| layer.fields_at("variables"))) {
            let value =
                variable.node.text_at("value").or(variable.node.as_text()).unwrap_or_default();
            let taints =
                variable_names(value).filter_map(|name| variables.get(&format!("env.{name}")));
            let taint = Taint::worst(taints);
            variables.assign(&format!("env.{}", variable.key), &variable.place, taint);
        }
        variables
    }

    /// The commands of `script`, with those that `!reference [job, key]` brings in.
    fn commands<'n>(&'n self, script: &'n Node, depth: usize, commands: &mut Vec<&'n Node>) {
        if depth > MAX_CALL_DEPTH || !self.reader.spend(script.weight) {
            return self.reader.note_limit_reached();
        }
        if let [job, keys @ ..] = script.items_at("!reference") {
            for layer in self.layers(job.as_text().unwrap_or_default(), 0) {
                if let Some(found) =
                    keys.iter().try_fold(layer, |node, key| node.get(key.as_text()?))
                {
                    self.commands(found, depth + 1, commands);
                }
            }
        } else if script.as_text().is_some() {
            commands.push(script);
        } else if script.fields().is_empty() {
            script.children().for_each(|inner| self.commands(inner, depth + 1, commands));
        }
    }

    /// The files that `include: local` names, perhaps with a `*`.
    fn matching(&self, name: &str) -> Vec<RepoPath> {
        let name = name.trim_start_matches("./").trim_start_matches('/');
        let Some((start, _)) = name.split_once('*') else {
            return Vec::from_iter(RepoPath::new(name).ok());
        };
        let end = name.rsplit('*').next().unwrap_or_default();
        let paths = self.reader.files.under(start).into_iter();
        paths
            .filter(|path| {
                path.as_str().ends_with(end) && matches!(path.extension(), Some("yml" | "yaml"))
            })
            .cloned()
            .collect()
    }
}

/// The value of `key` in the strongest of a job's `layers` that has it.
fn setting<'n>(layers: &[&'n Node], key: &str) -> Option<&'n Node> {
    layers.iter().rev().find_map(|layer| layer.get(key))
}

/// The name in each `$NAME` and `${NAME}` of `value`.
fn variable_names(value: &str) -> impl Iterator<Item = &str> {
    value.split('$').skip(1).filter_map(|after| {
        let after = after.trim_start_matches('{');
        after.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next()
    })
}
