//! What a script does with untrusted values. It is read a line at a time, for any shell.

use std::collections::HashSet;
use std::ops::Range;

use serde::Deserialize;

use super::shell_syntax::{Line, Store, assigned_name, expansions, lines};
use super::{Flow, Interpolation, JobContext, Sink, Taint, Taints, platforms};
use crate::node::Field;
use crate::place::Place;
use crate::reader::ReadContext;
use crate::rules::Pattern;

/// What commands mean.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ShellPatterns {
    evaluates: Pattern,
    filters: Pattern,
    fetches: Pattern,
    checks_out: Pattern,
    validates: Pattern,
    reads_file: Pattern,
    pub(super) only_reads: Pattern,
    pub(super) downloads_artifact: Pattern,
    pub(super) builds: Pattern,
}

/// An untrusted value that a script leaves for later steps.
pub(super) struct Write {
    pub(super) store: Store,
    pub(super) name: Option<String>,
    pub(super) place: Place,
    pub(super) taint: Taint,
}

#[derive(Default)]
pub(super) struct Effects {
    pub(super) writes: Vec<Write>,
    /// A checkout of a fork's code, and the offset at which the script goes on after it.
    pub(super) checkout: Option<(Flow, usize)>,
}

pub(super) struct Script<'a> {
    /// The key that holds it, or its item in a list of commands.
    pub(super) setting: &'a Field,
    pub(super) interpolations: Vec<Interpolation>,
    /// Whether files in the workspace may come from a fork's run.
    pub(super) has_artifacts: bool,
}

impl Script<'_> {
    fn text(&self) -> &str {
        self.setting.node.as_text().unwrap_or_default()
    }

    /// From the start of its line to the end of `part`.
    fn place_of(&self, part: Range<usize>) -> Place {
        let exact = self.setting.node.place.narrowed(self.text(), part);
        let line = exact.file.line(exact.line());
        let start =
            if self.setting.place.contains(&exact) { self.setting.place.range.start } else { 0 };
        exact.file.place(line.range.start.max(start)..exact.range.end)
    }

    /// Reports where untrusted text is run, and returns what else the script does with it.
    /// `variables` has those of the environment as `env.NAME`, and gains the script's own.
    pub(super) fn follow(
        &self,
        reader: &ReadContext<'_>,
        job_context: &JobContext,
        variables: &mut Taints,
    ) -> Effects {
        let mut effects = Effects::default();
        let has_variables = variables.under("env.").next().is_some();
        if self.interpolations.is_empty() && !has_variables && !self.has_artifacts {
            return effects;
        }
        let mut fetched = None;
        for line in lines(self.text()) {
            let uses = self.uses(&line, variables);
            // Finding a place reads the script from its start.
            let places = uses.len() + usize::from(self.has_artifacts);
            if !reader.spend(1 + places * (1 + self.text().len() / 256)) {
                break;
            }
            for flow in self.injections(&line, &uses) {
                flow.report(reader, job_context);
            }
            if !uses.is_empty() && platforms().shell.validates.is_match(line.text) {
                for (_, name) in expansions(line.text) {
                    variables.clear(&format!("env.{name}"));
                }
            }
            let taint = self.result(&line, uses);
            // In a here-document that goes to a store, `NAME=…` is no assignment.
            if let Some(name) = assigned_name(line.text).filter(|_| line.store.is_none()) {
                self.assign(&line, name, taint, variables);
                continue;
            }
            if effects.checkout.is_none() {
                let code = taint.clone().filter(|taint| taint.is_code);
                effects.checkout =
                    self.checkout(&line, code, &mut fetched).map(|flow| (flow, line.range.end));
            }
            if let (Some(store), Some(taint)) = (line.store, taint) {
                let name = line.stored_as.map(str::to_owned);
                effects.writes.push(Write { store, name, place: self.place_of(line.range), taint });
            }
        }
        effects
    }

    /// Those of a line's `uses` that are run as code, one for each source.
    fn injections(&self, line: &Line<'_>, uses: &[Use]) -> Vec<Flow> {
        let mut evaluated = Vec::new();
        if uses.iter().any(|used| !used.is_interpolated) {
            evaluated.extend(platforms().shell.evaluates.find_all(line.text));
        }
        let mut flows = Vec::new();
        let mut sources = HashSet::new();
        for Use { range, taint, is_interpolated } in uses.iter().filter(|used| used.taint.is_text) {
            let is_run = if *is_interpolated {
                // Only a line break can end a quoted here-document.
                !line.is_literal || taint.is_multiline
            } else {
                evaluated.iter().any(|code| code.contains(&(range.start - line.range.start)))
            };
            if is_run && sources.insert(&taint.source) {
                flows.push(Flow {
                    sink: Sink::Script,
                    place: self.place_of(range.clone()),
                    taint: taint.clone(),
                });
            }
        }
        flows
    }

    /// What is untrusted in the value that a line prints or assigns.
    fn result(&self, line: &Line<'_>, uses: Vec<Use>) -> Option<Taint> {
        let patterns = &platforms().shell;
        let artifact =
            (self.has_artifacts && patterns.reads_file.is_match(line.text)).then(Taint::artifact);
        let mut taint = Taint::worst(uses.into_iter().map(|used| used.taint).chain(artifact))?;
        taint.is_filtered |= patterns.filters.is_match(line.text);
        Some(taint)
    }

    fn assign(&self, line: &Line<'_>, name: &str, taint: Option<Taint>, variables: &mut Taints) {
        let name = format!("env.{name}");
        if taint.is_some() {
            variables.assign(&name, &self.place_of(line.range.clone()), taint);
        } else if !line.text.starts_with([' ', '\t']) {
            // An indented line is in a branch, which may not be taken.
            variables.clear(&name);
        }
    }

    /// The checkout that a line makes of the `code` that it names, or of what was `fetched` before.
    fn checkout(
        &self,
        line: &Line<'_>,
        code: Option<Taint>,
        fetched: &mut Option<Taint>,
    ) -> Option<Flow> {
        let patterns = &platforms().shell;
        if code.is_some() && patterns.fetches.is_match(line.text) {
            fetched.clone_from(&code);
        }
        let taint = code.or(fetched.clone()).filter(|_| patterns.checks_out.is_match(line.text))?;
        Some(Flow { sink: Sink::Checkout, place: self.place_of(line.range.clone()), taint })
    }

    /// The untrusted values on a line.
    fn uses(&self, line: &Line<'_>, variables: &Taints) -> Vec<Use> {
        let first = self
            .interpolations
            .partition_point(|interpolation| interpolation.range.start < line.range.start);
        let interpolations = self.interpolations[first..]
            .iter()
            .take_while(|interpolation| interpolation.range.start < line.range.end);
        let mut uses: Vec<_> = interpolations
            .map(|interpolation| Use {
                range: interpolation.range.clone(),
                taint: interpolation.taint.clone(),
                is_interpolated: true,
            })
            .collect();
        if line.is_literal || line.text.trim_start().starts_with('#') {
            return uses;
        }
        for (offset, name) in expansions(line.text) {
            if let Some(taint) = variables.get(&format!("env.{name}")) {
                let start = line.range.start + offset;
                uses.push(Use { range: start..start + name.len(), taint, is_interpolated: false });
            }
        }
        uses
    }
}

struct Use {
    range: Range<usize>,
    taint: Taint,
    /// The platform writes it into the script. Otherwise the shell expands it, as data.
    is_interpolated: bool,
}
