//! GitHub Actions: workflows and their jobs. A workflow is walked once for each party that can
//! start it.

use std::collections::HashMap;

use smith_finding::RepoPath;

use super::expressions::Contexts;
use super::github_steps::Runner;
use super::guards::{Guards, UNKNOWN_EVENT};
use super::{Exposure, JobContext, Taint, Taints, Trigger, platforms};
use crate::node::{Field, Node};
use crate::reader::ReadContext;
use crate::subject::Subject;

/// One run of a workflow.
pub(super) struct Run<'a> {
    pub(super) reader: &'a ReadContext<'a>,
    /// What precedes `.github/` in paths; empty unless the tree holds several repositories.
    root: &'a str,
    pub(super) guards: Guards<'a>,
}

/// `is_called` says that another workflow of the tree calls this one, and has been walked through it.
pub(crate) fn read_workflow(reader: &ReadContext<'_>, path: &RepoPath, is_called: bool) {
    for workflow in reader.documents(path).iter() {
        reader.judge(Subject::unnamed("github workflow", workflow.clone()));
        for (event, settings) in events(workflow) {
            if event == UNKNOWN_EVENT && is_called {
                continue;
            }
            for trigger in triggers(event) {
                let run = Run::new(reader, path, event, trigger);
                let exposure = trigger.exposure.min(run.filters_of(path, settings));
                run.workflow(workflow, start(trigger, settings), &JobContext::new(event, exposure));
            }
        }
    }
}

pub(crate) fn read_action(reader: &ReadContext<'_>, path: &RepoPath, is_called: bool) {
    for action in reader.documents(path).iter() {
        reader.judge(Subject::unnamed("github action", action.clone()));
        // An action outside `.github` is there for other repositories too.
        if is_called && path.as_str().contains(".github/") {
            continue;
        }
        for trigger in triggers(UNKNOWN_EVENT) {
            let run = Run::new(reader, path, UNKNOWN_EVENT, trigger);
            let steps = action.get("runs").map_or(&[][..], |runs| runs.items_at("steps"));
            let job_context = JobContext::new(UNKNOWN_EVENT, trigger.exposure);
            Runner::new(&run).job(steps, &mut start(trigger, action), &job_context);
        }
    }
}

fn triggers(event: &str) -> impl Iterator<Item = &'static Trigger> {
    platforms().github.iter().filter(move |trigger| {
        trigger.events.iter().any(|listed| listed.eq_ignore_ascii_case(event))
    })
}

/// The events that start `workflow`, each with its settings.
fn events(workflow: &Node) -> Vec<(&str, &Node)> {
    let Some(on) = workflow.get("on") else { return vec![(UNKNOWN_EVENT, workflow)] };
    let listed = on.items().iter().filter_map(|event| Some((event.as_text()?, event)));
    listed.chain(on.fields().iter().map(|event| (&*event.key, &event.node))).collect()
}

/// The contexts of a run that begins with the `inputs` that `settings` declares.
fn start(trigger: &'static Trigger, settings: &Node) -> Contexts {
    let mut taints = Taints::default();
    for input in settings.fields_at("inputs").iter().filter(|_| trigger.inputs) {
        if input.node.text_at("type").is_none_or(|kind| kind == "string") {
            for context in ["inputs", "github.event.inputs"] {
                let name = format!("{context}.{}", input.key.to_lowercase());
                taints.0.insert(name.clone(), Taint::text(&name));
            }
        }
    }
    Contexts { trigger, taints }
}

/// Sets `prefix.KEY` in `into` for each of `fields`, whose expressions see `contexts`.
pub(super) fn assign_all(into: &mut Taints, prefix: &str, fields: &[Field], contexts: &Contexts) {
    for field in fields {
        into.assign(
            &format!("{prefix}.{}", field.key),
            &field.place,
            contexts.taint_of(&field.node),
        );
    }
}

/// `contexts` with the `env` of a workflow, a job or a step.
pub(super) fn with_env(contexts: &Contexts, owner: &Node) -> Contexts {
    let mut inner = contexts.clone();
    assign_all(&mut inner.taints, "env", owner.fields_at("env"), contexts);
    inner
}

/// What a finished job leaves to those that need it.
struct FinishedJob {
    exposure: Exposure,
    outputs: Taints,
}

impl<'a> Run<'a> {
    fn new(
        reader: &'a ReadContext<'a>,
        path: &'a RepoPath,
        event: &'a str,
        trigger: &'a Trigger,
    ) -> Self {
        let root = path.as_str().rsplit_once(".github/").map_or("", |(root, _)| root);
        Self { reader, root, guards: Guards { event, trigger } }
    }

    /// The first document of the file that `uses: ./relative` names.
    pub(super) fn local(&self, relative: &str) -> Option<Node> {
        let path = RepoPath::new(&format!("{}{relative}", self.root)).ok()?;
        let document = self.reader.documents(&path).first()?.clone();
        self.reader.note_call(&path);
        Some(document)
    }

    /// What the `settings` of the event leave open, in the workflow at `path`.
    fn filters_of(&self, path: &RepoPath, settings: &Node) -> Exposure {
        let types = settings.items_at("types");
        if !types.is_empty() && types.iter().all(needs_triage_rights) {
            return Exposure::Conditional;
        }
        if self.guards.event != "workflow_run" {
            return Exposure::Open;
        }
        // It follows other workflows, so a fork reaches it only through one of those.
        let followed = settings.items_at("workflows");
        let mut exposure = None;
        for other in self.reader.files.under(&format!("{}/", path.folder())) {
            if !matches!(other.extension(), Some("yml" | "yaml")) {
                continue;
            }
            for workflow in self.reader.documents(other).iter() {
                if followed.iter().any(|name| name.as_text() == workflow.text_at("name")) {
                    exposure = exposure.max(Some(exposure_to_forks(workflow)));
                }
            }
        }
        // A workflow that is not in the tree may run for anyone.
        exposure.unwrap_or(Exposure::Open)
    }

    /// Walks each job after those that it needs, and returns the outputs of all as `jobs.ID.outputs.NAME`.
    fn workflow(&self, workflow: &Node, contexts: Contexts, job_context: &JobContext) -> Taints {
        let contexts = with_env(&contexts, workflow);
        let mut finished: HashMap<&str, FinishedJob> = HashMap::new();
        let mut waiting: Vec<_> = workflow.fields_at("jobs").iter().collect();
        while !waiting.is_empty() {
            // A job that needs an unknown job is never ready, and is still walked.
            let ready = waiting
                .iter()
                .position(|job| needs(&job.node).all(|needed| finished.contains_key(needed)));
            if !self.reader.spend(ready.map_or(waiting.len(), |skipped| skipped + 1)) {
                break;
            }
            let job = waiting.remove(ready.unwrap_or(0));
            let mut contexts = contexts.clone();
            let mut job_context = job_context.in_job(&job.key);
            let ignores_needs = job.node.text_at("if").is_some_and(|condition| {
                condition.contains("always()") || condition.contains("cancelled()")
            });
            for (name, needed) in
                needs(&job.node).filter_map(|name| Some((name, finished.get(name)?)))
            {
                if !ignores_needs {
                    job_context.exposure = job_context.exposure.min(needed.exposure);
                }
                for (output, taint) in needed.outputs.under("outputs.") {
                    contexts.taints.0.insert(
                        format!("needs.{}.outputs.{output}", name.to_lowercase()),
                        taint.clone(),
                    );
                }
            }
            job_context.has_secrets = has_secrets(workflow, &job.node);
            finished.insert(&job.key, self.job(&job.node, contexts, job_context));
        }
        let mut outputs = Taints::default();
        for (name, job) in finished {
            for (output, taint) in job.outputs.0 {
                outputs.0.insert(format!("jobs.{}.{output}", name.to_lowercase()), taint);
            }
        }
        outputs
    }

    fn job(&self, job: &Node, mut contexts: Contexts, mut job_context: JobContext) -> FinishedJob {
        job_context.exposure = job_context.exposure.min(self.guards.of(job));
        if job.get("environment").is_some() {
            // An environment may ask for a reviewer, which only the repository's settings show.
            job_context.exposure = job_context.exposure.min(Exposure::Conditional);
        }
        let mut outputs = Taints::default();
        if job_context.exposure == Exposure::Never
            || !self.reader.spend(job.weight + contexts.taints.0.len())
        {
            return FinishedJob { exposure: job_context.exposure, outputs };
        }
        if let Some(matrix) = job.get("strategy").and_then(|strategy| strategy.field("matrix")) {
            let outer = contexts.clone();
            assign_all(&mut contexts.taints, "matrix", matrix.node.fields(), &outer);
            let computed =
                matrix.node.get("include").or(matrix.node.as_text().map(|_| &matrix.node));
            let taint = computed.and_then(|computed| outer.taint_of(computed));
            contexts.taints.assign(
                "matrix.*",
                &matrix.place,
                taint.map(|taint| Taint { is_filtered: true, ..taint }),
            );
        }
        if let Some(called) = job.text_at("uses").filter(|uses| uses.starts_with("./")) {
            let outputs = self.call(called, job, &contexts, &job_context).unwrap_or_default();
            return FinishedJob { exposure: job_context.exposure, outputs };
        }
        let mut contexts = with_env(&contexts, job);
        let exposure = Runner::new(self).job(job.items_at("steps"), &mut contexts, &job_context);
        assign_all(&mut outputs, "outputs", job.fields_at("outputs"), &contexts);
        FinishedJob { exposure, outputs }
    }

    /// Walks the reusable workflow that `job` calls, and returns its outputs.
    fn call(
        &self,
        called: &str,
        job: &Node,
        caller: &Contexts,
        job_context: &JobContext,
    ) -> Option<Taints> {
        let workflow = self.local(called)?;
        let job_context =
            job_context.in_call(self.reader, &job.place, "the job calls the workflow")?;
        let mut contexts = Contexts { taints: Taints::default(), ..*caller };
        assign_all(&mut contexts.taints, "inputs", job.fields_at("with"), caller);
        let finished =
            Contexts { taints: self.workflow(&workflow, contexts, &job_context), ..*caller };
        let mut outputs = Taints::default();
        assign_all(
            &mut outputs,
            "outputs",
            workflow.get("on")?.get("workflow_call")?.fields_at("outputs"),
            &finished,
        );
        Some(outputs)
    }
}

fn needs(job: &Node) -> impl Iterator<Item = &str> {
    job.items_at("needs").iter().filter_map(Node::as_text)
}

/// Whether `job` is given a secret, or a token that may write. With no `permissions`, it may.
fn has_secrets(workflow: &Node, job: &Node) -> bool {
    let permissions = job.get("permissions").or(workflow.get("permissions"));

    permissions.is_none_or(|granted| granted.has_text(&|text| text.starts_with("write")))
        || job.has_text(&names_secret)
        || workflow.get("env").is_some_and(|env| env.has_text(&names_secret))
}

/// The job's own token does not count, as `permissions` says what that can do.
fn names_secret(text: &str) -> bool {
    text.replace("secrets.GITHUB_TOKEN", "").contains("secrets")
}

/// Whether only someone with rights in the repository can cause this type of event.
fn needs_triage_rights(activity: &Node) -> bool {
    matches!(activity.as_text(), Some("labeled" | "unlabeled" | "assigned" | "milestoned"))
}

fn exposure_to_forks(workflow: &Node) -> Exposure {
    let runs_for_forks = events(workflow).iter().any(|(event, _)| {
        event.starts_with("pull_request") || matches!(*event, "workflow_run" | "issue_comment")
    });
    if runs_for_forks { Exposure::Open } else { Exposure::Members }
}
