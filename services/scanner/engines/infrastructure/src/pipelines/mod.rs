//! Pipelines: who can start a job, and where their text or code goes in it.
//!
//! Each platform's reader walks the steps in order, and keeps the names that hold something
//! untrusted ([`Taints`]). Where such a value is run, it hands the rules a [`Flow`].

pub(crate) mod azure;
mod expressions;
pub(crate) mod github;
mod github_steps;
pub(crate) mod gitlab;
mod guards;
mod shell;
mod shell_syntax;

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use strum::IntoStaticStr;

use crate::node::{Field, Node};
use crate::place::{Place, TrailStep};
use crate::reader::ReadContext;
use crate::rules::{CATALOG, Pattern};
use crate::subject::Subject;

/// How deep actions, workflows and templates may call each other.
const MAX_CALL_DEPTH: usize = 10;
/// A longer trail is shown by its first steps.
const MAX_TRAIL_STEPS: usize = 12;

/// What the catalog knows of the platforms. `catalog/infrastructure/platforms.yaml` explains each key.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Platforms {
    github: Vec<Trigger>,
    gitlab: Vec<Trigger>,
    azure: Vec<Trigger>,
    script_inputs: BTreeMap<String, Vec<String>>,
    building_actions: Pattern,
    image_builds: Pattern,
    guards: guards::GuardPatterns,
    shell: shell::ShellPatterns,
}

fn platforms() -> &'static Platforms {
    &CATALOG.platforms
}

/// Who can bring a value into a job, and to what end. Greater is worse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum Exposure {
    /// The job does not run on this event.
    Never,
    /// Only someone with write access.
    Members,
    /// Anyone, but the job has no secrets.
    Unprivileged,
    /// Anyone, if a maintainer does something or a check lets it through.
    Conditional,
    /// Anyone.
    Open,
}

/// Some events, and the values in them that one party controls.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Trigger {
    events: Vec<String>,
    exposure: Exposure,
    /// What is left of the exposure if only members can start the job.
    #[serde(default)]
    if_started_by_member: Option<Exposure>,
    #[serde(default)]
    line: Vec<String>,
    #[serde(default)]
    lines: Vec<String>,
    #[serde(default)]
    code: Vec<String>,
    #[serde(default)]
    inputs: bool,
    #[serde(default)]
    artifacts: bool,
}

impl Trigger {
    /// What the value called `name` holds, or with `is_whole` anything inside it.
    fn taint(&self, name: &str, is_whole: bool) -> Option<Taint> {
        let is_multiline = is_listed(&self.lines, name, is_whole);
        let is_code = is_listed(&self.code, name, is_whole);
        let is_text = is_multiline || is_listed(&self.line, name, is_whole);
        (is_text || is_code).then(|| Taint { is_text, is_multiline, is_code, ..Taint::text(name) })
    }
}

fn is_listed(list: &[String], name: &str, may_be_parent: bool) -> bool {
    list.iter().any(|listed| is_named(listed, name, may_be_parent))
}

/// Whether the dotted `name` is the `listed` one, in which `*` is any one part.
fn is_named(listed: &str, name: &str, may_be_parent: bool) -> bool {
    let mut listed_parts = listed.split('.');
    let is_start = name.split('.').all(|part| {
        listed_parts.next().is_some_and(|wanted| wanted == "*" || wanted.eq_ignore_ascii_case(part))
    });
    is_start && (may_be_parent || listed_parts.next().is_none())
}

/// An untrusted value.
#[derive(Clone)]
struct Taint {
    /// Such as `github.event.issue.title`.
    source: String,
    /// It may hold any character.
    is_text: bool,
    /// It may hold a line break.
    is_multiline: bool,
    /// It names a commit of a fork.
    is_code: bool,
    /// It is written as JSON.
    is_json: bool,
    /// Something may have made it harmless, such as a program that changed it.
    is_filtered: bool,
    trail: Vec<TrailStep>,
}

impl Taint {
    fn text(source: &str) -> Self {
        Self {
            source: source.to_owned(),
            is_text: true,
            is_multiline: false,
            is_code: false,
            is_json: false,
            is_filtered: false,
            trail: Vec::new(),
        }
    }

    fn artifact() -> Self {
        Self { is_multiline: true, ..Self::text("a downloaded artifact") }
    }

    /// The same value, once it is kept under `name` at `place`.
    fn assigned_to(mut self, name: &str, place: &Place) -> Self {
        if self.trail.len() < MAX_TRAIL_STEPS {
            self.trail.push(TrailStep::new(place, format!("`{name}` takes `{}`", self.source)));
        }
        self
    }

    /// Greater is more dangerous.
    fn danger(&self) -> impl Ord + use<> {
        (self.is_text, !self.is_filtered, self.is_multiline)
    }

    /// Of several values that end up in one, the most dangerous.
    fn worst(taints: impl IntoIterator<Item = Self>) -> Option<Self> {
        taints.into_iter().reduce(|one, other| {
            // Whichever is kept, the result still names a fork's commit if either did.
            let is_code = one.is_code || other.is_code;
            let worse = if other.danger() > one.danger() { other } else { one };
            Self { is_code, ..worse }
        })
    }
}

/// The names that hold something untrusted, in lower case, such as `env.title`.
#[derive(Clone, Default)]
struct Taints(BTreeMap<String, Taint>);

impl Taints {
    fn get(&self, name: &str) -> Option<Taint> {
        self.0.get(&name.to_lowercase()).cloned()
    }

    /// Gives `name` a new value at `place`, which clears it if that is trusted.
    fn assign(&mut self, name: &str, place: &Place, taint: Option<Taint>) {
        match taint {
            Some(taint) => _ = self.0.insert(name.to_lowercase(), taint.assigned_to(name, place)),
            None => self.clear(name),
        }
    }

    fn clear(&mut self, name: &str) {
        self.0.remove(&name.to_lowercase());
    }

    /// The names that start with `prefix`, without it.
    fn under<'t>(&'t self, prefix: &'t str) -> impl Iterator<Item = (&'t str, &'t Taint)> {
        let from_prefix = self.0.range(prefix.to_owned()..);
        from_prefix.map_while(move |(name, taint)| Some((name.strip_prefix(prefix)?, taint)))
    }
}

/// An untrusted value that the platform writes into a script before the script is run.
struct Interpolation {
    range: Range<usize>,
    taint: Taint,
}

/// What an untrusted value reaches.
#[derive(Clone, Copy, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
enum Sink {
    Script,
    /// The file that sets the variables of later steps.
    Environment,
    /// The name of a secret.
    SecretName,
    /// A checkout that no later step seems to run.
    Checkout,
    /// A checkout that a later step may run: by a command that is not known, or inside an image's build.
    PossibleBuild,
    /// A checkout that a later step runs.
    Build,
}

/// Where in a pipeline the walk is.
#[derive(Clone)]
struct JobContext {
    /// The job's name, after those of the jobs that call it.
    name: String,
    event: String,
    exposure: Exposure,
    /// The calls of local actions, workflows and templates that lead here.
    calls: Vec<TrailStep>,
    /// Whether the job has a secret or a token that can write.
    has_secrets: bool,
}

impl JobContext {
    fn new(event: &str, exposure: Exposure) -> Self {
        Self {
            name: String::new(),
            event: event.to_owned(),
            exposure,
            calls: Vec::new(),
            has_secrets: true,
        }
    }

    fn in_job(&self, job: &str) -> Self {
        Self { name: format!("{} {job}", self.name).trim().to_owned(), ..self.clone() }
    }

    /// The position inside what is called at `place`; `None` past the limit.
    fn in_call(&self, reader: &ReadContext<'_>, place: &Place, note: &str) -> Option<Self> {
        if self.calls.len() >= MAX_CALL_DEPTH {
            reader.note_limit_reached();
            return None;
        }
        let mut inside = self.clone();
        inside.calls.push(TrailStep::new(place, note));
        Some(inside)
    }
}

/// An untrusted value at a sink.
struct Flow {
    sink: Sink,
    place: Place,
    taint: Taint,
}

impl Flow {
    fn report(self, reader: &ReadContext<'_>, job_context: &JobContext) {
        let Self { sink, place, taint } = self;
        let limit = if taint.is_filtered { Exposure::Conditional } else { Exposure::Open };
        let exposure = job_context.exposure.min(limit);
        if exposure == Exposure::Never {
            return;
        }
        let fields = [
            Field::text("sink", &place, sink.into()),
            Field::text("exposure", &place, exposure.into()),
            Field::text("untrusted", &place, &taint.source),
            Field::text("line_breaks", &place, &taint.is_multiline.to_string()),
            Field::text("secrets", &place, &job_context.has_secrets.to_string()),
        ];
        // A call that passes the value on is on its trail already.
        let calls = job_context
            .calls
            .iter()
            .filter(|call| !taint.trail.iter().any(|step| call.place.contains(&step.place)));
        reader.judge(Subject {
            trail: calls.chain(&taint.trail).cloned().collect(),
            remark: Some(format!("The value is `{}`, on `{}`.", taint.source, job_context.event)),
            ..Subject::new("pipeline flow", &job_context.name, Node::map(fields, &place))
        });
    }
}
