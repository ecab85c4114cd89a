//! Where everything is kept.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

/// The variable that moves everything to one directory.
pub const HOME_VARIABLE: &str = "ANNOTATION_OVERLAY_HOME";

/// That of the files in the store's directory which running servers keep locked.
pub(crate) const RUNNING_EXTENSION: &str = "running";

/// The directories of one installation.
#[derive(Debug, Clone)]
pub struct Home {
    data: PathBuf,
    config: PathBuf,
    moved: bool,
}

impl Home {
    /// The directory in `ANNOTATION_OVERLAY_HOME`, else the platform's usual ones.
    pub fn locate() -> Result<Self> {
        if let Some(directory) = std::env::var_os(HOME_VARIABLE).filter(|value| !value.is_empty()) {
            return Self::at(directory);
        }
        let base = directories::BaseDirs::new()
            .with_context(|| format!("There is no home directory. Set {HOME_VARIABLE}."))?;
        // Agents and browsers strip different variables and must still meet, so XDG_* is not read.
        let (data, config) = if cfg!(any(target_os = "macos", windows)) {
            (base.data_local_dir().to_owned(), base.config_local_dir().to_owned())
        } else {
            (base.home_dir().join(".local/share"), base.home_dir().join(".config"))
        };
        let name = env!("CARGO_PKG_NAME");
        Ok(Self { data: data.join(name), config: config.join(name), moved: false })
    }

    /// Everything in `directory`.
    pub fn at(directory: impl AsRef<Path>) -> Result<Self> {
        let data = std::path::absolute(directory)?;
        Ok(Self { config: data.clone(), data, moved: true })
    }

    /// The value of `ANNOTATION_OVERLAY_HOME` that leads another process here, if one is needed.
    pub fn variable(&self) -> Option<&Path> {
        self.moved.then_some(&self.data)
    }

    /// The directory that holds all but the settings.
    pub fn data(&self) -> &Path {
        &self.data
    }

    /// The notes: the SQLite file and the pictures.
    pub fn store(&self) -> PathBuf {
        self.data.join("store")
    }

    pub fn pictures(&self) -> PathBuf {
        self.store().join("pictures")
    }

    /// The servers' records and sockets.
    pub fn run(&self) -> PathBuf {
        self.data.join("run")
    }

    /// The unpacked extension.
    pub fn extension(&self) -> PathBuf {
        self.data.join("extension")
    }

    pub fn settings(&self) -> PathBuf {
        self.config.join("settings.toml")
    }
}

/// Refuses a folder that we would one day empty, if somebody else has filled it.
pub(crate) fn ensure_unclaimed(folder: &Path, is_ours: impl Fn(&Path) -> bool) -> Result<()> {
    ensure!(
        folder.read_dir().into_iter().flatten().flatten().all(|entry| is_ours(&entry.path())),
        "{} is not part of an installation. Move it away, or set {HOME_VARIABLE} to an empty folder.",
        folder.display()
    );
    Ok(())
}

/// Makes a directory, with its parents, that only this user can enter.
pub(crate) fn create_private_dir(path: &Path) -> Result<()> {
    create_private(path).with_context(|| {
        format!("Cannot create {}. Make it writable, or set {HOME_VARIABLE}", path.display())
    })
}

#[cfg(unix)]
fn create_private(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, PermissionsExt};

    fs::DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    if fs::metadata(path)?.permissions().mode() & 0o077 != 0 {
        fs::set_permissions(path, fs::Permissions::from_mode(0o700))?;
    }
    Ok(())
}

/// A user's local data directory is private on Windows, and what is made in it inherits that.
#[cfg(windows)]
fn create_private(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}
