//! Changes to files: atomic, skipped when there is nothing to change, and only recorded in a dry run.

use std::{
    collections::BTreeSet,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use crate::replace::replace;

const RETIRED: &str = "retired";

/// Applies changes to files, and records whether there were any.
#[derive(Debug, Default)]
pub struct FileChanges {
    pub dry_run: bool,
    /// Whether anything differed from what was asked for.
    pub changed: bool,
    /// The files and directories that were not there before, for `uninstall` to remove.
    pub created: BTreeSet<PathBuf>,
}

impl FileChanges {
    /// Records which parts of a path that is about to be written do not exist yet.
    pub fn will_create(&mut self, path: &Path) {
        self.created.extend(path.ancestors().take_while(|part| !part.exists()).map(Path::to_owned));
    }

    /// Records a change. Returns false in a dry run.
    pub fn should_apply(&mut self) -> bool {
        self.changed = true;
        !self.dry_run
    }

    /// Replaces a file in one step. It keeps its permissions, and a link to it stays a link.
    pub fn write(&mut self, path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
        let contents = contents.as_ref();
        if fs::read(path).is_ok_and(|present| present == contents) || !self.should_apply() {
            return Ok(());
        }
        ensure_no_dangling_link(path)?;
        self.will_create(path);
        let write = || {
            parent(path)?;
            replace(path, |mut file| Ok(file.write_all(contents)?))
        };
        write().with_context(|| format!("Cannot write {}", path.display()))
    }

    /// Writes a file that its owner can run.
    pub fn write_script(&mut self, path: &Path, text: &str) -> Result<()> {
        self.write(path, text)?;
        #[cfg(unix)]
        if which::which(path).is_err() && self.should_apply() {
            fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        }
        Ok(())
    }

    /// Puts a program at `to`, even while the one that is there runs.
    pub fn copy_program(&mut self, from: &Path, to: &Path) -> Result<()> {
        if same_contents(from, to) || !self.should_apply() {
            return Ok(());
        }
        let copy = || -> io::Result<()> {
            let staged = staging_path(to)?;
            fs::hard_link(from, &staged).or_else(|_| fs::copy(from, &staged).map(drop))?;
            // Windows lets a running program be renamed, but neither replaced nor removed.
            if cfg!(windows) && to.exists() {
                let beside = parent(to)?.read_dir()?.flatten().map(|file| file.path());
                beside.filter(|path| is_retired(path)).for_each(|path| _ = fs::remove_file(path));
                fs::rename(to, staging_path(to)?.with_extension(RETIRED))?;
            }
            fs::rename(staged, to)
        };
        copy().with_context(|| format!("Cannot copy {} to {}", from.display(), to.display()))
    }

    /// Removes a file or a whole directory, if it is there.
    pub fn remove(&mut self, path: &Path) -> Result<()> {
        let Ok(found) = path.symlink_metadata() else { return Ok(()) };
        if !self.should_apply() {
            return Ok(());
        }
        if found.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
            .with_context(|| format!("Cannot remove {}", path.display()))
    }

    /// Removes what `is_ours` in a folder, and the folder too if nothing else is in it.
    pub fn remove_own(&mut self, folder: &Path, is_ours: impl Fn(&Path) -> bool) -> Result<()> {
        let Ok(entries) = folder.read_dir() else { return Ok(()) };
        let (ours, others): (Vec<_>, Vec<_>) =
            entries.flatten().map(|entry| entry.path()).partition(|path| is_ours(path));
        ours.iter().try_for_each(|path| self.remove(path))?;
        if others.is_empty() { self.remove(folder) } else { Ok(()) }
    }
}

/// The target of a dangling link may only be unmounted or not yet cloned, so the link is kept.
pub fn ensure_no_dangling_link(path: &Path) -> Result<()> {
    ensure!(
        path.exists() || !path.is_symlink(),
        "{} is a link to a file that is not there. Restore that file, or remove the link.",
        path.display()
    );
    Ok(())
}

/// Whether two files exist and hold the same bytes.
pub fn same_contents(a: &Path, b: &Path) -> bool {
    let (Ok(first), Ok(second)) = (a.metadata(), b.metadata()) else { return false };
    first.len() == second.len()
        && (first.modified().ok() == second.modified().ok() || fs::read(a).ok() == fs::read(b).ok())
}

fn staging_path(target: &Path) -> io::Result<PathBuf> {
    Ok(parent(target)?.join(format!(".{}.tmp", uuid::Uuid::new_v4())))
}

/// Whether it is an old program that was still running during an upgrade on Windows.
pub fn is_retired(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == RETIRED)
}

/// The directory that holds `path`, created if need be.
fn parent(path: &Path) -> io::Result<&Path> {
    let parent = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(parent)?;
    Ok(parent)
}
