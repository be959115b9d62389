//! GitHub Actions: the steps of one job, and of the local actions that it uses.

use super::expressions::Contexts;
use super::github::{Run, assign_all, with_env};
use super::shell::{Script, Write};
use super::shell_syntax::Store;
use super::{Exposure, Flow, JobContext, Sink, Taint, Taints, platforms};
use crate::node::{Field, Node};
use crate::place::{Place, TrailStep};

/// A fork's code in the workspace.
struct Checkout {
    flow: Flow,
    /// Empty for the workspace itself.
    folder: String,
    job_context: JobContext,
}

/// The machine that a job runs on.
pub(super) struct Runner<'a> {
    run: &'a Run<'a>,
    checkouts: Vec<Checkout>,
    /// Artifacts that were unpacked in the workspace. They matter only if a build follows.
    unpacked: Vec<Checkout>,
    /// Where artifacts were unpacked; empty for the workspace itself.
    artifact_folders: Vec<String>,
    /// What is left open by the steps so far, one of which may check who started the run.
    exposure: Exposure,
}

impl<'a> Runner<'a> {
    pub(super) fn new(run: &'a Run<'a>) -> Self {
        Self {
            run,
            checkouts: Vec::new(),
            unpacked: Vec::new(),
            artifact_folders: Vec::new(),
            exposure: Exposure::Open,
        }
    }

    /// Walks a job's `steps`, and returns what they leave open to the jobs that need it.
    pub(super) fn job(
        mut self,
        steps: &[Node],
        contexts: &mut Contexts,
        job_context: &JobContext,
    ) -> Exposure {
        self.steps(steps, contexts, job_context);
        for Checkout { flow, job_context, .. } in self.checkouts {
            flow.report(self.run.reader, &job_context);
        }
        job_context.exposure.min(self.exposure)
    }

    fn steps(&mut self, steps: &[Node], contexts: &mut Contexts, job_context: &JobContext) {
        for step in steps {
            let folders = self.checkouts.len() + self.artifact_folders.len();
            if !self.run.reader.spend(step.weight * (1 + folders) + contexts.taints.0.len()) {
                return;
            }
            let exposure = job_context.exposure.min(self.exposure).min(self.run.guards.of(step));
            if exposure != Exposure::Never {
                self.step(step, contexts, &JobContext { exposure, ..job_context.clone() });
            }
            let known = platforms();
            if exposure == Exposure::Open
                && step.has_text(&|text| known.guards.permission_check.is_match(text))
            {
                self.exposure = Exposure::Conditional;
            }
            if contexts.trigger.artifacts
                && step.has_text(&|text| known.shell.downloads_artifact.is_match(text))
            {
                self.download(step, &JobContext { exposure, ..job_context.clone() });
            }
        }
    }

    fn step(&mut self, step: &Node, job: &mut Contexts, job_context: &JobContext) {
        let mut contexts = with_env(job, step);
        let outputs = format!("steps.{}.outputs", step.text_at("id").unwrap_or_default());
        for setting in step.fields_at("env").iter().chain(step.fields_at("with")) {
            let chooser = setting.node.as_text().and_then(|text| contexts.secret_chooser(text));
            if let Some(taint) = chooser.filter(|taint| taint.is_text) {
                Flow { sink: Sink::SecretName, place: setting.place.clone(), taint }
                    .report(self.run.reader, job_context);
            }
        }
        if !self.checkouts.is_empty() && may_build(step) {
            for checkout in &mut self.checkouts {
                checkout.flow.sink = Sink::PossibleBuild;
            }
        }
        if let Some(setting) = step.field("run") {
            for write in self.script(step, setting, &mut contexts, job_context) {
                self.store(write, &outputs, &mut job.taints, job_context);
            }
        }
        let Some(uses) = step.text_at("uses") else { return };
        if uses.starts_with("./") {
            self.build(&step.place, job_context, |folder| uses.contains(folder));
            return self.local_action(uses, step, &contexts, &outputs, job, job_context);
        }
        let action = uses.split('@').next().unwrap_or(uses).to_lowercase();
        self.remote_action(&action, step, &contexts, job_context);
        if !self.artifact_folders.is_empty() && !action.starts_with("actions/") {
            // What an action does cannot be seen, and it may give out what it reads in the artifact.
            let taint = Taint { is_code: true, is_filtered: true, ..Taint::artifact() };
            job.taints.assign(&format!("{outputs}.*"), &step.place, Some(taint));
        }
    }

    fn remote_action(
        &mut self,
        action: &str,
        step: &Node,
        contexts: &Contexts,
        job_context: &JobContext,
    ) {
        let known = platforms();
        if action == "actions/checkout" {
            return self.check_out(step, contexts, job_context);
        }
        if !self.checkouts.is_empty()
            && known.building_actions.is_match(action)
            && !known.image_builds.is_match(action)
        {
            self.build(&step.place, job_context, |folder| {
                step.has_text(&|text| text.contains(folder))
            });
        }
        let Some(with) = step.get("with") else { return };
        // An action that is told where to work runs a tool there, which reads that folder's settings.
        if let Some(working) =
            with.text_at("working-directory").or(with.text_at("workingDirectory"))
        {
            self.build(&step.place, job_context, |folder| {
                !folder.is_empty() && working.contains(folder)
            });
        }
        let inputs = known.script_inputs.get(action).into_iter().flatten();
        for setting in inputs.filter_map(|input| with.field(input)) {
            let mut interpolations =
                contexts.interpolations(setting.node.as_text().unwrap_or_default());
            // JSON is a safe literal in JavaScript.
            interpolations.retain(|interpolation| {
                !(interpolation.taint.is_json && action == "actions/github-script")
            });
            let script = Script { setting, interpolations, has_artifacts: false };
            script.follow(self.run.reader, job_context, &mut Taints::default());
        }
    }

    fn script(
        &mut self,
        step: &Node,
        setting: &Field,
        contexts: &mut Contexts,
        job_context: &JobContext,
    ) -> Vec<Write> {
        let text = setting.node.as_text().unwrap_or_default();
        // The start of a folder's path may be spelt in several ways, so only its last name is sought.
        let has_artifacts = self.artifact_folders.iter().any(|folder| {
            let name = folder.rsplit('/').next().unwrap_or(folder);
            step.has_text(&|text| text.contains(name))
        });
        let script =
            Script { setting, interpolations: contexts.interpolations(text), has_artifacts };
        let effects = script.follow(self.run.reader, job_context, &mut contexts.taints);
        let mut after_checkout = text;
        if let Some((flow, offset)) = effects.checkout {
            self.checkouts.push(Checkout {
                flow,
                folder: String::new(),
                job_context: job_context.clone(),
            });
            after_checkout = &text[offset..];
        }
        let has_code = !self.checkouts.is_empty() || !self.unpacked.is_empty();
        if has_code && platforms().shell.builds.is_match(after_checkout) {
            let folder_of_step = step.text_at("working-directory").unwrap_or_default();
            self.build(&setting.place, job_context, |folder| {
                folder_of_step.contains(folder) || runs_in(text, folder)
            });
        }
        effects.writes
    }

    fn store(&self, write: Write, outputs: &str, taints: &mut Taints, job_context: &JobContext) {
        let Write { store, name, place, taint } = write;
        if let Some(name) = name {
            let context = if store == Store::Output { outputs } else { "env" };
            taints.assign(&format!("{context}.{name}"), &place, Some(taint.clone()));
        }
        if taint.is_text && matches!(store, Store::Environment | Store::Path) {
            Flow { sink: Sink::Environment, place, taint }.report(self.run.reader, job_context);
        }
    }

    fn check_out(&mut self, step: &Node, contexts: &Contexts, job_context: &JobContext) {
        let Some(with) = step.get("with") else { return self.replace_checkout("") };
        let folder = target_folder(step);
        self.replace_checkout(folder);
        let version = step.text_at("uses").and_then(|uses| Some(uses.split_once('@')?.1));
        if refuses_forks(step, version, &job_context.event) {
            return;
        }
        let named = ["ref", "repository"].into_iter().filter_map(|key| {
            let setting = with.field(key)?;
            // An event that concerns a fork, and a repository that an earlier step has looked up.
            let is_looked_up = key == "repository"
                && !contexts.trigger.code.is_empty()
                && setting.node.has_text(&|text| text.contains(".outputs."));
            let looked_up = is_looked_up.then(|| Taint::text("the output of an earlier step"));
            Some((setting, contexts.taint_of(&setting.node).or(looked_up)?))
        });
        let (settings, taints): (Vec<_>, Vec<_>) = named.unzip();
        let Some(taint) = Taint::worst(taints) else { return };
        // A fork's branch name alone is looked up in this repository, where it may not exist.
        let may_not_exist = !taint.is_code;
        // Nothing checks that the comment beside a pinned commit is true, so it only ranks down.
        let may_be_refused = refuses_forks(step, commented_version(step), &job_context.event);
        let is_filtered = taint.is_filtered || may_not_exist || may_be_refused;
        let taint = Taint { is_filtered, ..taint };
        let flow = Flow { sink: Sink::Checkout, place: settings[0].place.clone(), taint };
        self.checkouts.push(Checkout {
            flow,
            folder: folder.to_owned(),
            job_context: job_context.clone(),
        });
    }

    fn download(&mut self, step: &Node, job_context: &JobContext) {
        let folder = target_folder(step).to_owned();
        self.artifact_folders.push(folder.clone());
        if let Some(uses) = step.field("uses") {
            // Whether the build uses a file that the artifact can replace cannot be seen.
            let taint = Taint { is_filtered: true, ..Taint::artifact() };
            let flow = Flow { sink: Sink::Build, place: uses.place.clone(), taint };
            self.unpacked.push(Checkout { flow, folder, job_context: job_context.clone() });
        }
    }

    /// A checkout cleans the folder that it goes to.
    fn replace_checkout(&mut self, folder: &str) {
        for replaced in self.checkouts.extract_if(.., |checkout| checkout.folder == folder) {
            replaced.flow.report(self.run.reader, &replaced.job_context);
        }
    }

    /// The step at `place` runs the code in each folder that it `enters`.
    fn build(&mut self, place: &Place, job_context: &JobContext, enters: impl Fn(&str) -> bool) {
        let entered = self.checkouts.extract_if(.., |checkout| enters(&checkout.folder));
        let unpacked = self.unpacked.extract_if(.., |artifact| enters(&artifact.folder));
        for Checkout { flow, job_context: mut at_checkout, .. } in entered.chain(unpacked) {
            at_checkout.exposure = at_checkout.exposure.min(job_context.exposure);
            let mut taint = flow.taint;
            taint.trail.push(TrailStep::new(place, "this step runs what is checked out"));
            Flow { sink: Sink::Build, place: flow.place, taint }
                .report(self.run.reader, &at_checkout);
        }
    }

    fn local_action(
        &mut self,
        folder: &str,
        step: &Node,
        caller: &Contexts,
        outputs: &str,
        job: &mut Contexts,
        job_context: &JobContext,
    ) {
        let action = ["yml", "yaml"]
            .iter()
            .find_map(|extension| self.run.local(&format!("{folder}/action.{extension}")));
        let Some(action) = action else { return };
        let Some(job_context) =
            job_context.in_call(self.run.reader, &step.place, "the step uses the action")
        else {
            return;
        };
        let mut contexts = caller.clone();
        contexts.taints.0.retain(|name, _| name.starts_with("env."));
        for input in action.fields_at("inputs") {
            let default = input.node.get("default").and_then(|default| caller.taint_of(default));
            contexts.taints.assign(&format!("inputs.{}", input.key), &input.place, default);
        }
        assign_all(&mut contexts.taints, "inputs", step.fields_at("with"), caller);
        self.steps(
            action.get("runs").map_or(&[], |runs| runs.items_at("steps")),
            &mut contexts,
            &job_context,
        );
        assign_all(&mut job.taints, outputs, action.fields_at("outputs"), &contexts);
        // What the action wrote to `GITHUB_ENV` outlives it. The step's own `env` does not.
        for (name, taint) in contexts.taints.0 {
            if name.starts_with("env.") && caller.taints.get(&name).is_none() {
                job.taints.0.insert(name, taint);
            }
        }
    }
}

/// From version 7, `actions/checkout` fails on a fork's code in these events unless it is told not to.
fn refuses_forks(step: &Node, version: Option<&str>, event: &str) -> bool {
    let major =
        version.and_then(|tag| tag.strip_prefix('v')?.split('.').next()?.parse::<u32>().ok());
    let consent = step.get("with").and_then(|with| with.get("allow-unsafe-pr-checkout"));
    major >= Some(7)
        && matches!(event, "pull_request_target" | "workflow_run")
        && consent.is_none_or(|consent| consent.as_bool() == Some(false))
}

/// The tag that pinning tools write after a commit, as in `uses: actions/checkout@… # v7.0.0`.
fn commented_version(step: &Node) -> Option<&str> {
    let uses = step.get("uses")?;
    let (_, reference) = uses.as_text()?.split_once('@')?;
    if reference.len() != 40 || !reference.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    let rest_of_line = uses.place.file.text[uses.place.range.end..].lines().next()?;
    let (_, comment) = rest_of_line.split_once('#')?;
    comment.split([' ', '\t', '=', '@']).find(|word| word.starts_with('v'))
}

/// Where a checkout or a download goes; empty for the workspace itself.
fn target_folder(step: &Node) -> &str {
    let path = step.get("with").and_then(|with| with.text_at("path")).unwrap_or_default();
    if path == "." { "" } else { path.trim_start_matches("./").trim_end_matches('/') }
}

/// Whether `script` enters `folder`, or runs a file in it.
fn runs_in(script: &str, folder: &str) -> bool {
    const LEADS: [&str; 11] = [
        "cd", "pushd", "-C", "--prefix", "bash", "sh", "source", "python", "python3", "node", "&&",
    ];
    script.lines().any(|line| {
        let words = line.split_whitespace();
        // A command's first word is run, as one after `&&` is.
        let previous_words = std::iter::once("&&").chain(words.clone());
        previous_words.zip(words).any(|(previous, word)| {
            let path = word.trim_matches(['"', '\'']).trim_start_matches("./");
            LEADS.contains(&previous)
                && path
                    .strip_prefix(folder)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        })
    })
}

/// Whether `step` builds an image, or has a command that is not known to leave the workspace unrun.
fn may_build(step: &Node) -> bool {
    let known = platforms();
    match step.text_at("run") {
        Some(script) => script.lines().any(|line| !known.shell.only_reads.is_match(line)),
        None => step.text_at("uses").is_some_and(|uses| known.image_builds.is_match(uses)),
    }
}
