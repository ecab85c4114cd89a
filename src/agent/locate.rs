//! Where notes are in the code.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::Result;
use tokio::task::spawn_blocking;

use crate::{
    model::*,
    project::Scope,
    source,
    store::{Entry, Located, Reading, Store},
};

/// Fills in where each note is in the code, and gives a reading of each for the store to keep.
/// It is worked out when a note is first delivered, so that it never delays a submission.
pub(super) async fn locate(
    store: &Store,
    reader: &AgentId,
    entries: &mut [Entry],
    scope: &Scope,
) -> Result<Vec<Reading>> {
    let mut readings: Vec<_> = entries.iter().map(|entry| Reading::of(entry, reader)).collect();
    let mut missing: BTreeMap<PathBuf, Vec<usize>> = BTreeMap::new();
    for (index, entry) in entries.iter().enumerate() {
        let known = entry.located.as_ref().map(|located| &*located.project);
        if let Some(project) = entry.note.project.as_deref().or(scope.root())
            && known != Some(project)
        {
            missing.entry(project.to_owned()).or_default().push(index);
        }
    }
    for (project, indices) in missing {
        let drafts = store.whole_drafts(indices.iter().map(|&index| &entries[index]))?;
        let unchanged = indices.into_iter().zip(drafts);
        let (indices, drafts): (Vec<_>, Vec<_>) =
            unchanged.filter_map(|(index, draft)| Some((index, draft?))).unzip();
        let found = spawn_blocking(move || locate_all(&project, drafts.iter())).await?;
        for (index, located) in indices.into_iter().zip(found) {
            readings[index].located = Some(located.clone());
            entries[index].located = Some(located);
        }
    }
    Ok(readings)
}

/// Where each draft's marks are in the code of `project`. Blocks while it reads files.
pub(crate) fn locate_all<'a>(
    project: &Path,
    drafts: impl Iterator<Item = &'a Draft> + Clone,
) -> Vec<Located> {
    let marks = drafts.clone().flat_map(|draft| &draft.marks);
    let elements: Vec<_> = marks.filter_map(|mark| mark.element.as_ref()).collect();
    let mut locations = source::locate(project, &elements).into_iter();
    let located = |draft: &Draft| {
        let of = |mark: &Mark| mark.element.as_ref().and_then(|_| locations.next());
        let marks = draft.marks.iter().map(of).map(Option::unwrap_or_default).collect();
        Located { project: project.to_owned(), marks }
    };
    drafts.map(located).collect()
}
