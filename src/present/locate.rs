//! Where notes are in the code.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::{
    model::*,
    project::Scope,
    source,
    store::{Depth, Located, Store, StoredNote},
};

/// Fills in where each note is in the code of its project, or else of `scope`. Says whether it had
/// to look. This runs when a note is first read, so that it never delays a submission.
pub fn locate(store: &Store, notes: &mut [StoredNote], scope: &Scope) -> Result<bool> {
    let mut unlocated: BTreeMap<Project, Vec<&mut StoredNote>> = BTreeMap::new();
    for stored in notes {
        let known = stored.located.as_ref().map(|located| &located.project);
        if let Some(project) = stored.note.project.clone().or_else(|| scope.project())
            && known != Some(&project)
        {
            unlocated.entry(project).or_default().push(stored);
        }
    }
    let had_to_look = !unlocated.is_empty();
    for (project, mut outlines) in unlocated {
        let ids: Vec<_> = outlines.iter().map(|stored| stored.note.draft.id.clone()).collect();
        let whole = store.notes(&ids, Depth::Whole)?;
        let found = locate_all(&project, whole.iter().map(|stored| &stored.note.draft));
        for (StoredNote { note, sequence, .. }, located) in whole.iter().zip(found) {
            // The person may have edited or deleted one meanwhile.
            let key = (*sequence, note.revision);
            if let Some(same) = outlines.iter_mut().find(|s| (s.sequence, s.note.revision) == key) {
                same.located = Some(located);
            }
        }
    }
    Ok(had_to_look)
}

/// Where each draft's marks are in the code of `project`. Blocks while it reads files.
pub fn locate_all<'a>(
    project: &Project,
    drafts: impl Iterator<Item = &'a Draft> + Clone,
) -> Vec<Located> {
    let marks = drafts.clone().flat_map(|draft| &draft.marks);
    let elements: Vec<_> = marks.filter_map(|mark| mark.element.as_ref()).collect();
    let found = project.local_path().map(|root| source::locate(root, &elements));
    let mut locations = found.into_iter().flatten();
    let located = |draft: &Draft| {
        let of = |mark: &Mark| mark.element.as_ref().and_then(|_| locations.next());
        let marks = draft.marks.iter().map(of).map(Option::unwrap_or_default).collect();
        Located { project: project.clone(), marks }
    };
    drafts.map(located).collect()
}
