//! Replacing a file in one step.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};

/// The file keeps its permissions, and a link to it stays a link: settings are often links into a
/// repository of dotfiles. One that is read-only is refused.
pub fn replace<T>(path: &Path, write: impl FnOnce(&fs::File) -> Result<T>) -> Result<T> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let permissions = fs::metadata(&path).map(|file| file.permissions()).ok();
    ensure!(!permissions.as_ref().is_some_and(fs::Permissions::readonly), "it is read-only");
    let staged = tempfile::NamedTempFile::new_in(path.parent().context("it has no folder")?)?;
    let written = write(staged.as_file())?;
    if let Some(permissions) = permissions {
        staged.as_file().set_permissions(permissions)?;
        // Otherwise a power cut can leave an empty file in place of the person's own.
        staged.as_file().sync_all()?;
    }
    staged.persist(path)?;
    Ok(written)
}
