//! Which configuration a command runs under.

use std::path::{Path, PathBuf};

use smith_config::{Config, DISCOVERED_PATHS, Environment, Lookup, Policy, Trust};
use smith_finding::RepoPath;
use smith_git::Repository;
use smith_policy::{Layer, Policies};
use smith_project::ProjectFiles;

use crate::exit::{BadUsage, OrBadUsage};
use crate::flags::Global;
use crate::terminal;

/// The configuration of a command that scans nothing.
pub(crate) fn load(global: &Global) -> Result<Config, BadUsage> {
    for_scan(global, None, None)
}

/// The configuration for scanning `tree`. Against a baseline, a file that the repository itself
/// supplies is read as the baseline has it.
pub(crate) fn for_scan(
    global: &Global,
    tree: Option<&Path>,
    baseline: Option<&str>,
) -> Result<Config, BadUsage> {
    let scanned_tree = tree.map(Path::to_owned);
    let lookup = Lookup { explicit: global.config.clone(), scanned_tree, ..Lookup::default() };
    let environment = lookup.environment.clone();
    let in_baseline = tree.zip(baseline).filter(|_| global.config.is_none());
    let config = match in_baseline.and_then(|(tree, baseline)| baseline_file(tree, baseline)) {
        Some((path, text)) => Config::parse(text, path, Trust::ScannedTree, &lookup.environment),
        None if baseline.is_some() && matches!(lookup.find(), Some((_, Trust::ScannedTree))) => {
            terminal::warning(
                "the baseline has no configuration file, so the branch's is not obeyed",
            );
            // Looking from outside the checkout finds the user's own file, if there is one.
            let folder = lookup.environment.home().unwrap_or_else(root);
            Config::load(&Lookup { folder, ..lookup })
        }
        None => Config::load(&lookup),
    };
    let mut config = config.or_bad_usage()?;
    if global.config.is_none() {
        config.home_policy = home_policy(&config, environment)?;
    }
    terminal::warnings(&config.warnings);
    Ok(config)
}

/// The policy under which `folder` is scanned when there is no baseline.
pub(crate) fn policies(config: &Config, folder: &Path) -> Result<Policies, BadUsage> {
    let mut policies = Policies::read(&smith_policy::files_of(config)).or_bad_usage()?;
    if let Some(file) = ProjectFiles::open(folder).or_bad_usage()?.policy().or_bad_usage()? {
        let own = Policy::parse_own(file.path, &file.text).or_bad_usage()?;
        policies.layers.push(Layer::new(file.path, own).or_bad_usage()?);
    }
    Ok(policies)
}

/// The policy of the home folder's file, if another was discovered in its place.
fn home_policy(discovered: &Config, environment: Environment) -> Result<Policy, BadUsage> {
    let at_home = environment.home().map(|home| home.join(DISCOVERED_PATHS[0]));
    let (Some(at_home), Some(other)) = (at_home.filter(|path| path.is_file()), &discovered.path)
    else {
        return Ok(Policy::default());
    };
    if at_home.canonicalize().ok() == other.canonicalize().ok() {
        return Ok(Policy::default());
    }
    let lookup = Lookup { explicit: Some(at_home), environment, ..Lookup::default() };
    Ok(Config::load(&lookup).or_bad_usage()?.policy)
}

fn root() -> PathBuf {
    std::path::MAIN_SEPARATOR_STR.into()
}

/// The file that would be discovered in the current folder, if that is part of the scanned checkout.
fn baseline_file(tree: &Path, baseline: &str) -> Option<(&'static str, String)> {
    let (here, tree) = (Path::new(".").canonicalize().ok()?, tree.canonicalize().ok()?);
    if !here.starts_with(&tree) && !tree.starts_with(&here) {
        return None;
    }
    let repository = Repository::discover(here).ok()??;
    let tip = repository.resolve(baseline).ok()?;
    for path in DISCOVERED_PATHS {
        if let Ok(Some(text)) = repository.read_text(&tip, &RepoPath::new(path).ok()?) {
            return Some((path, text));
        }
    }
    None
}
