//! `agent-smith rules explain`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;
use smith_config::{AcceptedAdvisory, Config, RuleSetting, nearest_name};
use smith_finding::{RepoPath, counted};
use smith_policy::{Decision, Policies, Subject};
use smith_scanner::ListedRule;

use crate::exit::{BadUsage, OrBadUsage};
use crate::rules::Rules;
use crate::terminal;

/// How many of a pattern's examples of each kind are shown.
const EXAMPLES_SHOWN: usize = 5;

#[derive(Args)]
pub(crate) struct Flags {
    /// The rule's id, as any report shows it
    id: String,
    /// Say what policy does to the rule in this file [default: outside any `paths`]
    #[arg(long, value_name = "FILE")]
    path: Option<String>,
    /// The folder whose policy is meant
    #[arg(long, value_name = "PATH", default_value = ".")]
    source_path: PathBuf,
}

pub(super) fn run(flags: &Flags, rules: &Rules, config: &Config) -> anyhow::Result<()> {
    let listed = rules.listed();
    let Some(rule) = listed.iter().find(|rule| rule.id.as_str().eq_ignore_ascii_case(&flags.id))
    else {
        let nearest = nearest_name(&flags.id, listed.iter().map(|rule| rule.id.as_str()));
        let (id, nearest) = (&flags.id, nearest.unwrap_or_default());
        return Err(BadUsage(format!("unknown rule `{id}`; did you mean `{nearest}`?")).into());
    };
    let path = flags.path.as_deref().map(RepoPath::new).transpose().or_bad_usage()?;
    let policies = super::policies(config, &flags.source_path)?;
    let known = rules.known();
    policies.layers.iter().try_for_each(|layer| layer.check(&known)).or_bad_usage()?;

    let mut lines = facts(rule);
    for (heading, is_reported) in [("Reported", true), ("Not reported", false)] {
        section(&mut lines, heading, examples(rule, rules, is_reported));
    }
    section(&mut lines, "Policy", policy(rule, &policies, path.as_ref()));
    Ok(lines.iter().try_for_each(terminal::say)?)
}

fn section(lines: &mut Vec<String>, heading: &str, items: Vec<String>) {
    if !items.is_empty() {
        lines.extend([String::new(), format!("{heading}:")]);
        lines.extend(items.iter().flat_map(|item| item.lines()).map(|line| format!("  {line}")));
    }
}

fn facts(rule: &ListedRule) -> Vec<String> {
    let mut traits = vec![format!("Severity: {}", super::severity(rule))];
    if let Some(severity) = rule.unconfirmed {
        traits[0] += &format!(" ({severity} where only a pattern matches)");
    }
    traits.extend(rule.cwe.map(|cwe| cwe.to_string()));
    traits.push(format!("category {}", rule.category));
    traits.extend(rule.checks.iter().map(|check| format!("check {check}")));
    let mut lines = vec![format!("{}: {}", rule.id, rule.title), traits.join(", "), String::new()];
    lines.extend(rule.description.lines().map(str::to_owned));
    if !rule.advice.is_empty() {
        lines.extend(format!("Fix: {}", rule.advice).lines().map(str::to_owned));
    }
    lines.extend(
        rule.revocation.as_ref().map(|(provider, url)| format!("Revoke at {provider}: {url}")),
    );
    lines
}

/// A flow rule has many examples, so it shows the first of each type of file.
fn examples(rule: &ListedRule, rules: &Rules, is_reported: bool) -> Vec<String> {
    let mut examples = Vec::new();
    let mut extensions = HashSet::new();
    for line in rules.flows.example_lines(rule.id.as_str()) {
        let extension = Path::new(&line.file).extension().map(ToOwned::to_owned);
        if line.is_reported == is_reported && extensions.insert(extension) {
            examples.push(format!("{}: {}", line.file, line.code));
        }
    }
    let by_structure = smith_infrastructure::rules()
        .iter()
        .filter(|own| own.id == rule.id && !rules.patterns.replaces(&own.id));
    for example in by_structure.flat_map(|own| &own.examples) {
        if example.finds.is_some() == is_reported && examples.len() < EXAMPLES_SHOWN {
            let severity =
                example.finds.map(|severity| format!(" ({severity})")).unwrap_or_default();
            let text = example.text.trim_end().replace('\n', "\n  ");
            examples.push(format!("{}{severity}:\n  {text}", example.file));
        }
    }
    if let Some(pattern) = rules.patterns.rules().find(|pattern| pattern.id == rule.id) {
        let (reported, clean) = pattern.examples();
        let wanted = if is_reported { reported } else { clean };
        examples.extend(wanted.iter().take(EXAMPLES_SHOWN).cloned());
    }
    examples
}

fn policy(rule: &ListedRule, policies: &Policies, path: Option<&RepoPath>) -> Vec<String> {
    let mut lines = Vec::new();
    for layer in &policies.layers {
        let settings = layer.settings_of(&rule.id).filter(|setting| {
            setting.checks.is_empty()
                || setting.checks.iter().any(|check| rule.checks.contains(check))
        });
        let is_about_advisories = rule.id.as_str() == "vulnerable-package";
        let accepted = layer.policy().advisories.iter().filter(|_| is_about_advisories);
        for entry in settings.map(setting).chain(accepted.map(acceptance)) {
            lines.push(format!("In {}: {entry}", layer.name));
        }
    }
    let subject = Subject { rule: &rule.id, check: rule.checks.last().copied(), path };
    let Decision { off, severity, .. } = policies.decide(subject);
    let severity = severity.or(rule.severity);
    let mut state = match (&off, severity) {
        (Some(_), _) => "off".to_owned(),
        (None, Some(severity)) => format!("on, at {severity}"),
        (None, None) => "on".to_owned(),
    };
    let deadlines = policies.layers.iter().map(|layer| &layer.policy().deadlines);
    let shortest = deadlines.filter_map(|deadlines| deadlines.days(severity?)).min();
    if off.is_none()
        && let Some(days) = shortest
    {
        state += &format!(", to be fixed within {}", counted(days.into(), "day"));
    }
    lines.push(match path {
        Some(path) => format!("In force in {path}: {state}"),
        None if lines.is_empty() => format!("In force: {state}; no setting names it"),
        None => format!("In force, where no setting's paths apply: {state}"),
    });
    lines
}

fn setting(setting: &RuleSetting) -> String {
    let state = setting.enabled.map(|enabled| if enabled { "on" } else { "off" }.to_owned());
    let effects = [
        state,
        setting.severity.map(|severity| severity.to_string()),
        setting.locked.then(|| "locked".into()),
    ];
    let effects: Vec<_> = effects.into_iter().flatten().collect();
    qualified(
        format!("`{}` is {}", setting.id, effects.join(" and ")),
        &setting.paths,
        &setting.reason,
    )
}

fn acceptance(entry: &AcceptedAdvisory) -> String {
    let package =
        entry.package.as_ref().map(|package| format!(" in {package}")).unwrap_or_default();
    let until = entry.expires.map(|last| format!(" until {last}")).unwrap_or_default();
    qualified(format!("{}{package} is accepted{until}", entry.id), &entry.paths, &entry.reason)
}

fn qualified(mut text: String, paths: &[String], reason: &str) -> String {
    if !paths.is_empty() {
        text += &format!(" under {}", paths.join(", "));
    }
    if !reason.is_empty() {
        text += &format!(" ({})", reason.trim());
    }
    text
}
