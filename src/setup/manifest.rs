//! The host manifest, which tells a browser what to start and for which extension.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

#[cfg(windows)]
use super::registry;
use super::{
    browsers::{Browser, Family, ManifestLocation},
    changes::FileChanges,
    files,
};
use crate::{bundle, home::Home, protocol::HOST_NAME};

/// The manifest's file for this browser.
pub fn path(home: &Home, browser: &Browser) -> PathBuf {
    match &browser.location {
        ManifestLocation::Directory(directory) => directory.join(format!("{HOST_NAME}.json")),
        ManifestLocation::Registry(_) => {
            files::launcher(home).with_file_name(format!("{}.json", browser.family.folder()))
        }
    }
}

pub fn register(home: &Home, browser: &Browser, changes: &mut FileChanges) -> Result<()> {
    let path = path(home, browser);
    changes.write(&path, render(home, browser.family)?)?;
    #[cfg(windows)]
    if let ManifestLocation::Registry(vendor) = browser.location
        && registry::get(vendor).as_ref() != Some(&path)
        && changes.should_apply()
    {
        registry::set(vendor, files::text(&path)?)?;
    }
    Ok(())
}

/// Removes the manifest, unless it is another installation's.
pub fn unregister(home: &Home, browser: &Browser, changes: &mut FileChanges) -> Result<()> {
    let path = path(home, browser);
    #[cfg(windows)]
    if let ManifestLocation::Registry(vendor) = browser.location
        && registry::get(vendor).as_ref() == Some(&path)
        && changes.should_apply()
    {
        registry::remove(vendor)?;
    }
    let host = read(&path).ok().and_then(|manifest| manifest["path"].as_str().map(PathBuf::from));
    if host.is_some_and(|host| host != files::launcher(home) && host.exists()) {
        return Ok(());
    }
    changes.remove(&path)
}

/// The manifest's path, or the reason why this browser would not start this installation's host.
pub fn check(home: &Home, browser: &Browser) -> Result<PathBuf> {
    let path = path(home, browser);
    let file = path.display();
    #[cfg(windows)]
    if let ManifestLocation::Registry(vendor) = browser.location {
        let named = registry::get(vendor).context("The registry names no host manifest")?;
        ensure!(named == path, "The registry names another installation's {}", named.display());
    }
    let (present, wanted) =
        (read(&path)?, serde_json::from_str::<Value>(&render(home, browser.family)?)?);
    let host = Path::new(present["path"].as_str().unwrap_or_default());
    if present["path"] != wanted["path"] {
        let why = if host.exists() { "another installation's" } else { "missing" };
        anyhow::bail!("{file} starts {}, which is {why}", host.display());
    }
    for key in ["allowed_origins", "allowed_extensions"] {
        let id = &wanted[key][0];
        let allowed = present[key].as_array().is_some_and(|ids| ids.contains(id));
        ensure!(id.is_null() || allowed, "{file} does not allow the extension {id}");
    }
    for key in ["name", "type"] {
        ensure!(present[key] == wanted[key], "{file} has the wrong {key:?}");
    }
    Ok(path)
}

fn read(path: &Path) -> Result<Value> {
    let json = fs::read(path).with_context(|| format!("Cannot read {}", path.display()))?;
    serde_json::from_slice(&json).with_context(|| format!("{} is not JSON", path.display()))
}

fn render(home: &Home, family: Family) -> Result<String> {
    let (template, id) = match family {
        Family::Chromium => (include_str!("../../manifests/chromium.json"), bundle::chromium_id()),
        Family::Firefox => (include_str!("../../manifests/firefox.json"), bundle::firefox_id()),
    };
    let launcher = serde_json::to_string(files::text(&files::launcher(home))?)?;
    Ok(template.replace("{extension}", &id).replace("\"{launcher}\"", &launcher))
}
