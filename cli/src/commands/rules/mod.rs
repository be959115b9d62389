//! `agent-smith rules`.

mod explain;
mod reference;

use std::path::Path;

use clap::Subcommand;
use smith_config::Config;
use smith_finding::{counted, error_chain};
use smith_policy::Policies;
use smith_scanner::ListedRule;

use crate::exit::{BadUsage, Exit};
use crate::flags::Global;
use crate::rules::Rules;
use crate::{configuration, project, terminal};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Print each rule that a scan would use: id, category, severity, weakness and title
    List,
    /// Show a rule with its examples, and the policy in force for it
    Explain(explain::Flags),
    /// Compile each rule and run its examples, and check the policy
    Check,
    /// Print a Markdown page that describes every rule
    Reference,
}

pub(super) async fn run(command: Command, global: &Global) -> anyhow::Result<Exit> {
    let config = configuration::load(global)?;
    let rules = Rules::load(&config, false).await?;
    match command {
        Command::List => list(&rules.listed())?,
        Command::Explain(flags) => explain::run(&flags, &rules, &config)?,
        Command::Check => return check(&rules, &config),
        Command::Reference => {
            reference::page(&rules.listed()).lines().try_for_each(terminal::say)?
        }
    }
    Ok(Exit::Done)
}

/// The policy of the checkout that `path` is in, or of that folder alone if it is in none.
fn policies(config: &Config, path: &Path) -> Result<Policies, BadUsage> {
    configuration::policies(config, &project::folder(path).unwrap_or_else(|_| path.to_owned()))
}

fn severity(rule: &ListedRule) -> String {
    rule.severity.map_or("varies".to_owned(), |severity| severity.to_string())
}

fn list(rules: &[ListedRule]) -> std::io::Result<()> {
    let width = rules.iter().map(|rule| rule.id.as_str().len()).max().unwrap_or_default();
    for rule @ ListedRule { id, category, cwe, title, .. } in rules {
        let (severity, cwe) = (severity(rule), cwe.map(|cwe| cwe.to_string()).unwrap_or_default());
        terminal::say(format_args!("{id:width$}  {category:12}  {severity:8}  {cwe:8}  {title}"))?;
    }
    Ok(())
}

fn check(rules: &Rules, config: &Config) -> anyhow::Result<Exit> {
    let mut failures: Vec<_> = rules.patterns.check().iter().map(ToString::to_string).collect();
    failures.extend(rules.flows.check().iter().map(ToString::to_string));
    failures.extend(smith_infrastructure::check_rules());
    match policies(config, Path::new(".")) {
        Ok(Policies { layers }) => {
            let known = rules.known();
            let errors = layers.iter().filter_map(|layer| layer.check(&known).err());
            failures.extend(errors.map(|error| error_chain(&error)));
        }
        Err(BadUsage(problem)) => failures.push(problem),
    }
    failures.iter().for_each(|failure| terminal::error(failure));
    let checked = counted(rules.listed().len(), "rule");
    terminal::say(format_args!("Checked {checked}: {}", counted(failures.len(), "problem")))?;
    Ok(if failures.is_empty() { Exit::Done } else { Exit::Failed })
}
