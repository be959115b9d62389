//! Writing reports into a folder that the user has named.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::exit::BadUsage;

/// Where reports go unless the user says otherwise.
pub(crate) const DEFAULT_FOLDER: &str = "agentsmith-output";

/// Creates `folder` if need be, and makes sure that it can be written to.
pub(crate) fn check_folder(folder: &Path) -> Result<(), BadUsage> {
    let probe = create(folder).and_then(|()| tempfile::tempfile_in(folder));
    match probe {
        Ok(_) => Ok(()),
        Err(error) => Err(BadUsage(format!(
            "cannot write to `{}`: {error}; name another folder with --output-dir",
            folder.display()
        ))),
    }
}

fn create(folder: &Path) -> io::Result<()> {
    let is_new_default = folder == Path::new(DEFAULT_FOLDER) && folder.symlink_metadata().is_err();
    fs::create_dir_all(folder)?;
    if is_new_default {
        // It is usually inside a checkout, where `git add .` would commit the findings.
        fs::write(folder.join(".gitignore"), "*\n")?;
    }
    Ok(())
}

/// Removes those of the files `names` that `folder` has.
pub(crate) fn remove(folder: &Path, names: &[&str]) -> anyhow::Result<()> {
    for path in names.iter().map(|name| folder.join(name)).filter(|path| path.is_file()) {
        fs::remove_file(&path).with_context(|| format!("cannot replace `{}`", path.display()))?;
    }
    Ok(())
}

/// Writes the file whole or not at all, and never through a link that is in its place.
pub(crate) fn write(folder: &Path, name: &str, document: &[u8]) -> anyhow::Result<PathBuf> {
    let path = folder.join(name);
    replace(folder, &path, document)
        .with_context(|| format!("cannot write `{}`", path.display()))?;
    Ok(path)
}

fn replace(folder: &Path, path: &Path, document: &[u8]) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    // A temporary file is private by default. A report gets what the umask allows, as any file does.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.tempfile_in(folder)?;
    file.as_file_mut().write_all(document)?;
    file.persist(path)?;
    Ok(())
}
