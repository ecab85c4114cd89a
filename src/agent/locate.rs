//! Where notes are in the code.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::Agent;
use crate::{
    model::*,
    project::Scope,
    source,
    store::{Depth, Entry, Located},
};

impl Agent {
    /// Fills in where each note is in the code. It is worked out when a note is first delivered,
    /// so that it never delays a submission, and kept.
    pub(crate) async fn locate(&self, entries: &mut [Entry], scope: &Scope) -> Result<()> {
        let mut missing: BTreeMap<PathBuf, Vec<NoteId>> = BTreeMap::new();
        for entry in entries.iter() {
            let known = entry.located.as_ref().map(|located| &*located.project);
            if let Some(project) = entry.note.project.as_deref().or(scope.root())
                && known != Some(project)
            {
                missing.entry(project.to_owned()).or_default().push(entry.note.draft.id.clone());
            }
        }
        for (project, ids) in missing {
            let whole = self.store.entries(&ids, Depth::Whole)?;
            let find = move || {
                let places = locate_all(&project, whole.iter().map(|entry| &entry.note.draft));
                whole.into_iter().map(|entry| entry.note).zip(places).collect::<Vec<_>>()
            };
            let found = tokio::task::spawn_blocking(find).await?;
            if let Err(error) = self.store.keep_locations(&found) {
                tracing::warn!("Source lines will be looked up again: {error:#}");
            }
            for (note, located) in found {
                let same = |entry: &&mut Entry| {
                    (&entry.note.draft.id, entry.note.revision) == (&note.draft.id, note.revision)
                };
                if let Some(entry) = entries.iter_mut().find(same) {
                    entry.located = Some(located);
                }
            }
        }
        Ok(())
    }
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
