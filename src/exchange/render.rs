//! The overlay's own exports, which hold unsent drafts too and must fit one message.

use std::io::Write;

use anyhow::Result;

use super::{
    export::{Batches, Format, PictureSource, Writer},
    json::Json,
    markdown::Markdown,
};
use crate::{
    model::{limits::MESSAGE_BYTES, *},
    project::Scope,
    protocol::{FailureCode, TextFormat},
    store::{Depth, Store, StoredNote},
};

/// Stored `notes`, and unsent drafts with their pages' projects.
pub fn render(
    store: &Store,
    format: TextFormat,
    drafts: Vec<(Submission, Option<Project>)>,
    notes: &[NoteId],
) -> Result<String> {
    let mut all = Vec::new();
    for stored in store.notes(notes, Depth::Whole)? {
        all.push((store.session(&stored.note.session_id)?.title, stored, true));
    }
    let mut pictures = PictureSource { stored: store.pictures(), unsent: Vec::new() };
    for (mut page, project) in drafts {
        pictures.unsent.append(&mut page.pictures);
        let to = Destination { project, agent: None };
        for draft in &page.notes {
            crate::protocol::check::draft(draft)?;
            all.retain(|(_, stored, _)| stored.note.draft.id != draft.id);
            let note = Note::submitted(draft.clone(), &page, &to, now());
            all.push((page.title.to_string(), StoredNote::new(note, page.id.clone()), false));
        }
    }
    all.sort_by_cached_key(|(_, stored, _)| {
        (stored.note.url.to_string(), stored.note.draft.number)
    });

    let mut text = Bounded(Vec::new());
    let (format, mut writer): (_, Box<dyn Writer>) = match format {
        TextFormat::Json => (Format::Json, Box::new(Json::start(&mut text, pictures)?)),
        TextFormat::Markdown => (Format::Markdown, Box::new(Markdown::start(&mut text, pictures))),
    };
    let mut batches = Batches::new(&mut *writer, format, &Scope::Everything);
    let mut all = all.into_iter();
    let written = all.try_for_each(|(title, stored, is_sent)| batches.add(&title, stored, is_sent));
    let written = written.and_then(|()| batches.finish());
    drop(writer);
    if text.is_full() {
        let message = "These notes and their pictures are too large for the browser to save. \
            Submit the drafts, and run `annotation-overlay export notes.json`.";
        return Err(FailureCode::TooLarge.because(message).into());
    }
    written?;
    Ok(String::from_utf8(text.0)?)
}

/// Text that must fit one message to the extension.
struct Bounded(Vec<u8>);

impl Bounded {
    fn is_full(&self) -> bool {
        self.0.len() > MESSAGE_BYTES * 3 / 4
    }
}

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        if self.is_full() { Ok(0) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
