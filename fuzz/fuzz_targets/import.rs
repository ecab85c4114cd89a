//! `cargo +nightly fuzz run import fuzz/corpus/import tests/exchange`: no file may panic `import`.

#![no_main]

use std::path::Path;

use annotation_overlay::exchange::read::{Item, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = read(bytes, |item| {
        if let Item::Note(note) = item {
            let note = note.into_note(Some(Path::new("/srv/shop")));
            assert!(!note.draft.marks.is_empty());
        }
        Ok(())
    });
});
