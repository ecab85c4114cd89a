//! Brings a file's notes into the store, once the whole file has been validated.

use std::{
    collections::BTreeSet,
    fs,
    io::{BufRead, BufReader, BufWriter, Read, Seek, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use super::{
    OriginMap,
    file::SharedNote,
    read::{Item, Kind, read},
};
use crate::{
    home::Home,
    model::*,
    project::origin_of,
    relay,
    store::{Imported, Incoming, Store},
    webhooks,
};

/// Notes in one transaction. Between two, the person's own submissions get their turn.
const BATCH: usize = 250;

/// Imports an exported file or a submission into `project`, and wakes the waiting agents.
/// Importing it again changes nothing.
pub fn import(
    home: &Home,
    input: impl Read,
    project: Option<&Path>,
    maps: &[OriginMap],
) -> Result<Imported> {
    let store = webhooks::recording(home, &Store::open(home)?);
    let spool = tempfile::tempfile_in(home.data()).with_context(|| {
        format!("Cannot write in {}. Make it writable, and try again", home.data().display())
    })?;
    let mut spool = BufWriter::new(spool);
    let mut written: Vec<(PictureId, PathBuf)> = Vec::new();
    let mut origins = BTreeSet::new();
    let kind = read(input, |item| {
        match item {
            Item::Note(note) => {
                origins.extend(note.url.as_deref().map(origin_of));
                serde_json::to_writer(&mut spool, &note)?;
                spool.write_all(b"\n")?;
            }
            Item::Picture(picture) => {
                written.extend(store.pictures().unpack(&picture)?.map(|path| (picture.id, path)));
            }
        }
        Ok(())
    });
    let kind = kind.and_then(|kind| {
        if let Kind::Submission(header) = &kind {
            origins = BTreeSet::from([origin_of(&header.url)]);
        }
        ensure_all_apply(maps, &origins).map(|()| kind)
    });
    let kind = kind.inspect_err(|_| written.iter().for_each(|one| _ = fs::remove_file(&one.1)))?;

    let mut spool = spool.into_inner()?;
    spool.rewind()?;
    let submission = match kind {
        Kind::Export => None,
        Kind::Submission(header) => Some(header),
    };
    let notes = BufReader::new(spool).lines().map(|line| {
        let note: SharedNote = serde_json::from_str(&line?)?;
        let note = match &submission {
            Some(header) => SharedNote::drafted(note.draft, header),
            None => note,
        };
        Ok(note.into_incoming(project, maps))
    });
    let imported = store_all(&store, notes, submission.as_ref().map(|header| &header.id));
    relay::notify_change(home);
    store.discard_unnamed(&written.into_iter().map(|(id, _)| id).collect::<Vec<_>>())?;
    imported
}

/// A mistyped origin would otherwise leave the notes where no page shows them.
fn ensure_all_apply(maps: &[OriginMap], origins: &BTreeSet<String>) -> Result<()> {
    let Some(unused) = maps.iter().find(|map| !origins.contains(&map.from)) else { return Ok(()) };
    let found = PageLine::from(Vec::from_iter(origins.iter().cloned()).join(", "));
    bail!("No note is on {}. Give --map-origin one of the file's origins: {found}", unused.from)
}

fn store_all(
    store: &Store,
    mut notes: impl Iterator<Item = Result<Incoming>>,
    submission: Option<&ActionId>,
) -> Result<Imported> {
    // A submission is one action, with one webhook.
    let size = if submission.is_some() { usize::MAX } else { BATCH };
    let mut imported = Imported::default();
    loop {
        let batch = notes.by_ref().take(size).collect::<Result<Vec<_>>>()?;
        if batch.is_empty() {
            return Ok(imported);
        }
        store.import(batch, submission, &mut imported)?;
    }
}
