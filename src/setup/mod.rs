//! Registers the product with browsers and agents, takes that away again, and checks it.

mod disk;
mod files;

use std::path::PathBuf;

use anyhow::Result;

use crate::{bundle, home::Home, protocol::HOST_NAME};

/// Writes the extension, the host and its manifest for each custom profile.
pub fn install(home: &Home, profiles: &[PathBuf]) -> Result<()> {
    let mut disk = disk::Disk::default();
    files::install(home, &mut disk)?;
    let launcher = serde_json::to_string(files::text(&files::launcher(home))?)?;
    let manifest = include_str!("../../manifests/chromium.json")
        .replace("{extension}", &bundle::chromium_id())
        .replace("\"{launcher}\"", &launcher);
    for profile in profiles {
        disk.write(&profile.join(format!("NativeMessagingHosts/{HOST_NAME}.json")), &manifest)?;
    }
    Ok(())
}
