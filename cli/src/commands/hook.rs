//! `agent-smith hook`.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process;

use anyhow::Context;
use clap::Subcommand;
use smith_finding::Severity;

use crate::exit::{BadUsage, Exit};
use crate::{flags, terminal};

/// How the hook begins, which tells it from one that someone else wrote.
const HEADER: &str = "#!/bin/sh\n# Written by `agent-smith hook install`.\n";

/// History and advisories do not change with a commit's code, and the hook should need no network.
const SCAN: &str = "agent-smith security-scan --staged --offline --checks secrets,patterns,flows";

#[derive(Subcommand)]
pub(super) enum Command {
    /// Have git scan each commit of this checkout before it is made
    Install {
        /// Stop a commit that adds a finding of this severity or worse
        #[arg(long, value_name = "SEVERITY", ignore_case = true, default_value = "high",
            value_parser = flags::severity())]
        fail_on: Severity,
    },
    /// Remove the hook that `hook install` wrote
    Uninstall,
}

pub(super) fn run(command: Command) -> anyhow::Result<Exit> {
    let path = hook_path()?;
    let existing = match fs::read(&path) {
        Ok(script) => Some(script),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error).context(format!("cannot read `{}`", path.display())),
    };
    let is_ours = existing.as_ref().is_some_and(|script| script.starts_with(HEADER.as_bytes()));
    match command {
        Command::Install { fail_on } => {
            let scan = format!("{SCAN} --fail-on {fail_on}");
            if existing.is_some() && !is_ours {
                let path = path.display();
                let advice = format!(
                    "`{path}` is a hook that Agent Smith did not write: add `{scan} || exit` to it"
                );
                return Err(BadUsage(advice).into());
            }
            write(&path, &scan).with_context(|| format!("cannot write `{}`", path.display()))?;
            terminal::say(format_args!("Wrote {}, which runs: {scan}", path.display()))?;
        }
        Command::Uninstall if is_ours => {
            fs::remove_file(&path)
                .with_context(|| format!("cannot remove `{}`", path.display()))?;
            terminal::say(format_args!("Removed {}", path.display()))?;
        }
        Command::Uninstall => terminal::say("This checkout has no hook of Agent Smith's")?,
    }
    Ok(Exit::Done)
}

/// Git is asked, since `core.hooksPath` may be set in any of its configuration files.
fn hook_path() -> anyhow::Result<PathBuf> {
    let mut git = process::Command::new("git");
    let answer = git.args(["rev-parse", "--git-path", "hooks/pre-commit"]).output();
    let answer = answer.context("cannot run git")?;
    if !answer.status.success() {
        let complaint = String::from_utf8_lossy(&answer.stderr);
        return Err(BadUsage(format!("git finds no checkout here: {}", complaint.trim())).into());
    }
    Ok(String::from_utf8(answer.stdout)?.trim_end_matches('\n').into())
}

fn write(path: &Path, scan: &str) -> anyhow::Result<()> {
    // An editor that makes commits may not have the user's PATH.
    let program = std::env::current_exe()?;
    let folder = program.parent().unwrap_or(&program).display().to_string();
    let quoted = folder.replace('\'', r"'\''");
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(path, format!("{HEADER}PATH=\"$PATH\":'{quoted}'\nexec {scan}\n"))?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}
