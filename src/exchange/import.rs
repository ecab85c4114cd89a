//! Brings a file's notes into the store, once the whole file has been validated.

use std::{
    fs,
    io::{BufRead, BufReader, BufWriter, Read, Seek, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{
    file::SharedNote,
    read::{Item, Kind, read},
};
use crate::{
    home::Home,
    model::*,
    relay,
    store::{Depth, Imported, Store},
    webhooks,
};

/// Notes in one transaction. Between two, the person's own submissions get their turn.
const BATCH: usize = 250;

/// Imports an exported file or a submission into `project`, and wakes the waiting agents.
/// Importing it again changes nothing.
pub fn import(home: &Home, input: impl Read, project: Option<&Path>) -> Result<Imported> {
    let store = webhooks::recording(home, &Store::open(home)?);
    let spool = tempfile::tempfile_in(home.data()).with_context(|| {
        format!("Cannot write in {}. Make it writable, and try again", home.data().display())
    })?;
    let mut spool = BufWriter::new(spool);
    let mut written: Vec<(PictureId, PathBuf)> = Vec::new();
    let kind = read(input, |item| {
        match item {
            Item::Note(note) => {
                serde_json::to_writer(&mut spool, &note)?;
                spool.write_all(b"\n")?;
            }
            Item::Picture(picture) => {
                written.extend(store.pictures().unpack(&picture)?.map(|path| (picture.id, path)));
            }
        }
        Ok(())
    });
    let kind = kind.inspect_err(|_| written.iter().for_each(|one| _ = fs::remove_file(&one.1)))?;

    let mut spool = spool.into_inner()?;
    spool.rewind()?;
    let notes = BufReader::new(spool).lines().map(|line| Ok(serde_json::from_str(&line?)?));
    let imported = match kind {
        Kind::Export => merge(&store, notes, project),
        Kind::Submission(header) => submit(&store, header, notes, project),
    };
    relay::notify_change(home);
    store.discard_unnamed(&written.into_iter().map(|(id, _)| id).collect::<Vec<_>>())?;
    imported
}

fn merge(
    store: &Store,
    notes: impl Iterator<Item = Result<SharedNote>>,
    project: Option<&Path>,
) -> Result<Imported> {
    let mut notes = notes.map(|note| note.map(|own| (own.title.clone(), own.into_note(project))));
    let mut imported = Imported::default();
    loop {
        let batch = notes.by_ref().take(BATCH).collect::<Result<Vec<_>>>()?;
        if batch.is_empty() {
            return Ok(imported);
        }
        store.import(batch, &mut imported)?;
    }
}

fn submit(
    store: &Store,
    header: Submission,
    notes: impl Iterator<Item = Result<SharedNote>>,
    project: Option<&Path>,
) -> Result<Imported> {
    let notes = notes.map(|note| Ok(note?.draft)).collect::<Result<Vec<_>>>()?;
    let ids: Vec<_> = notes.iter().map(|draft| draft.id.clone()).collect();
    let revisions = || -> Result<Vec<_>> {
        let revision = |id| store.notes(std::slice::from_ref(id), Depth::Outline);
        ids.iter().map(|id| Ok(revision(id)?.pop().map(|stored| stored.note.revision))).collect()
    };
    let before = revisions()?;
    let destination = Destination { project: project.map(Project::from), agent: None };
    store.submit(Submission { notes: notes.clone(), ..header.clone() }, &destination)?;
    // A browser's resend must not bring a deleted note back, but an import is asked to.
    let deleted = notes.into_iter().zip(revisions()?).filter(|(_, revision)| revision.is_none());
    let notes: Vec<_> = deleted.map(|(draft, _)| draft).collect();
    if !notes.is_empty() {
        store.submit(Submission { id: ActionId::random(), notes, ..header }, &destination)?;
    }
    let mut imported = Imported::default();
    for (before, after) in before.into_iter().zip(revisions()?) {
        *match before {
            _ if before == after => &mut imported.unchanged,
            Some(_) => &mut imported.updated,
            None => &mut imported.added,
        } += 1;
    }
    Ok(imported)
}
