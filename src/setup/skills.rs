//! The skills that each agent gets. One that the person has edited is theirs, and stays.

use std::{fs, path::Path};

use anyhow::Result;
use include_dir::{Dir, File, include_dir};
use uuid::Uuid;

use super::{changes::FileChanges, state::InstallState};

static SKILLS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/skills");

fn fingerprint(text: &[u8]) -> String {
    Uuid::new_v5(&Uuid::NAMESPACE_OID, text).to_string()
}

/// Whether the installed copy of `file` is exactly what this or an earlier version wrote.
fn is_unedited(folder: &Path, file: &File<'_>, state: &InstallState) -> bool {
    fs::read(folder.join(file.path()))
        .is_ok_and(|text| text == file.contents() || state.skills.contains(&fingerprint(&text)))
}

/// File by file, since the person may keep their own beside ours.
pub fn write(folder: &Path, state: &mut InstallState, changes: &mut FileChanges) -> Result<()> {
    for file in SKILLS.dirs().flat_map(Dir::files) {
        let path = folder.join(file.path());
        if !path.exists() || is_unedited(folder, file, state) {
            changes.write(&path, file.contents())?;
        }
        state.skills.insert(fingerprint(file.contents()));
    }
    Ok(())
}

pub fn remove(folder: &Path, state: &InstallState, changes: &mut FileChanges) -> Result<()> {
    SKILLS.dirs().try_for_each(|skill| {
        changes.remove_own(&folder.join(skill.path()), |path| {
            skill.files().any(|own| path.ends_with(own.path()) && is_unedited(folder, own, state))
        })
    })
}
