//! The file that `import` reads: one JSON object, with a note or a picture on each line.

use std::{collections::BTreeSet, io::Write};

use anyhow::Result;
use base64::prelude::*;

use super::{
    export::{ExportedNote, PictureSource, Writer},
    file::{FORMAT, SharedNote, VERSION},
};
use crate::model::{PictureId, is_unsafe_to_print};

pub struct Json<W> {
    out: W,
    pictures: PictureSource,
    named: BTreeSet<PictureId>,
    list_is_empty: bool,
}

impl<W: Write> Json<W> {
    pub fn start(mut out: W, pictures: PictureSource) -> Result<Self> {
        write!(out, r#"{{"format":"{FORMAT}","version":{VERSION},"notes":["#)?;
        Ok(Self { out, pictures, named: BTreeSet::new(), list_is_empty: true })
    }

    fn next_item(&mut self) -> std::io::Result<()> {
        self.out.write_all(if std::mem::take(&mut self.list_is_empty) { b"\n" } else { b",\n" })
    }
}

impl<W: Write> Writer for Json<W> {
    fn note(&mut self, exported: ExportedNote) -> Result<()> {
        self.named.extend(exported.note.pictures().cloned());
        self.next_item()?;
        let mut note = SharedNote::of(exported.note, &exported.title);
        note.revision = note.revision.filter(|_| exported.is_sent);
        // JSON allows C1 and bidi controls as they are, but a terminal would obey them.
        for part in serde_json::to_string(&note)?.split_inclusive(is_unsafe_to_print) {
            match part.chars().next_back().filter(|&last| is_unsafe_to_print(last)) {
                Some(c) => write!(self.out, "{}\\u{:04x}", part.trim_end_matches(c), u32::from(c))?,
                None => write!(self.out, "{part}")?,
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        write!(self.out, "\n],\"pictures\":[")?;
        self.list_is_empty = true;
        for id in std::mem::take(&mut self.named) {
            if let Some(bytes) = self.pictures.bytes(&id)? {
                self.next_item()?;
                let base64 = BASE64_STANDARD.encode(bytes);
                write!(self.out, r#"{{"id":"{id}","base64":"{base64}"}}"#)?;
            }
        }
        writeln!(self.out, "\n]}}")?;
        Ok(self.out.flush()?)
    }
}
