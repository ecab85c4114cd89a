//! Turns the changes that pages saw into `alsoChanged`: one entry for each place in the code.

use anyhow::Result;

use crate::{
    model::*,
    project::Scope,
    source::{Code, Subject},
    store::{Depth, Filter, Store},
};

/// Of one page's notes. Only their whole drafts say where their elements stood, and those are large.
const NOTES_READ: usize = 500;
const NOTES_COMPARED: usize = 30;

/// `groups` are from the note's page, and then from the site's other pages.
pub fn also_changed(store: &Store, note: &Note, groups: &[SideEffect]) -> Result<Vec<AlsoChanged>> {
    let mut all: Vec<AlsoChanged> = Vec::new();
    if groups.is_empty() {
        return Ok(all);
    }
    let subjects: Vec<_> = groups.iter().map(|group| Subject::of(&group.element)).collect();
    let code = note.project.as_ref().and_then(Project::local_path).and_then(Code::of);
    let mut locations =
        code.map(|code| code.locate(&Vec::from_iter(&subjects))).unwrap_or_default();
    locations.resize(groups.len(), Location::default());
    let mut pages: Vec<_> = groups.iter().map(|it| it.url.as_ref().unwrap_or(&note.url)).collect();
    pages.dedup();
    let others = pages.into_iter().map(|page| other_notes(store, note, page));
    let others = others.collect::<Result<Vec<_>>>()?.concat();

    for (group, location) in groups.iter().zip(locations) {
        let page = group.url.as_ref().unwrap_or(&note.url);
        let owner = others.iter().find(|other| other.url == *page && marks(other, &group.element));
        // That note's own fix explains the change, and its pin shows it.
        if group.count == 1 && owner.is_some_and(|owner| !owner.status.is_open()) {
            continue;
        }
        let entry = AlsoChanged {
            url: group.url.clone(),
            selector: group.element.name.selector.clone(),
            text: group.element.name.element_text.clone(),
            count: group.count,
            source: location
                .source
                .and_then(|at| Some(SourceLine { line: at.line?, file: at.file })),
            note: owner.map(|owner| owner.draft.number),
            changes: group.changes.clone(),
        };
        match all.iter_mut().find(|known| is_same_place(known, &entry)) {
            Some(known) => known.count = known.count.saturating_add(entry.count),
            None => all.push(entry),
        }
    }
    Ok(all)
}

fn is_same_place(one: &AlsoChanged, other: &AlsoChanged) -> bool {
    one.source.is_some()
        && (&one.source, &one.url, one.note) == (&other.source, &other.url, other.note)
}

/// The other notes on a page that are open, or were resolved after `note` was made.
fn other_notes(store: &Store, note: &Note, page: &PageUrl) -> Result<Vec<Note>> {
    let filter = Filter {
        scope: Scope::Everything,
        session: Some(SessionId::of(page, note.project.as_ref())),
        statuses: vec![Status::Pending, Status::Acknowledged, Status::Resolved, Status::Accepted],
    };
    let is_resolved_since = |other: &Note| {
        let mut thread = other.thread.iter();
        thread.any(|message| message.kind == MessageKind::Resolved && message.at > note.created_at)
    };
    let outlines = store.batch(&filter, None, 0, NOTES_READ, Depth::Outline)?.notes;
    let ids: Vec<_> = outlines
        .into_iter()
        .rev()
        .map(|stored| stored.note)
        .filter(|other| other.draft.id != note.draft.id)
        .filter(|other| other.status.is_open() || is_resolved_since(other))
        .map(|other| other.draft.id)
        .take(NOTES_COMPARED)
        .collect();
    Ok(store.notes(&ids, Depth::Whole)?.into_iter().map(|stored| stored.note).collect())
}

/// Whether the element stood within one of the note's marks.
fn marks(note: &Note, element: &MarkedElement) -> bool {
    let mut places =
        note.draft.marks.iter().filter_map(|mark| mark.element.as_ref()?.snapshot.as_ref()?.place);
    places.any(|place| place.grown(1.0).contains(element.rect))
}
