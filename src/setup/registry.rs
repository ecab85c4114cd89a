//! The registry values by which browsers on Windows find a host manifest.

use std::path::PathBuf;

use anyhow::{Context, Result};
use windows_registry::CURRENT_USER;

fn key(vendor: &str) -> String {
    format!(r"Software\{vendor}\NativeMessagingHosts\{}", crate::protocol::HOST_NAME)
}

pub fn get(vendor: &str) -> Option<PathBuf> {
    CURRENT_USER.open(key(vendor)).and_then(|key| key.get_string("")).ok().map(PathBuf::from)
}

pub fn set(vendor: &str, manifest: &str) -> Result<()> {
    let written = CURRENT_USER.create(key(vendor)).and_then(|key| key.set_string("", manifest));
    written.with_context(|| format!(r"Cannot write HKEY_CURRENT_USER\{}", key(vendor)))
}

pub fn remove(vendor: &str) -> Result<()> {
    let removed = CURRENT_USER.remove_tree(key(vendor));
    removed.with_context(|| format!(r"Cannot remove HKEY_CURRENT_USER\{}", key(vendor)))
}
