//! The notes of one result. They are kept as JSON, since that is what is measured and sent.

use std::{fmt, ops::Deref, sync::OnceLock, vec};

use anyhow::Result;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::Annotation;

/// Codex cuts a result at about 10,000 tokens, and Claude Code refuses one over 25,000.
pub(super) const RESULT_BYTES: usize = 30_000;

/// Use it as a list of [`Annotation`].
#[derive(Default)]
pub struct Annotations {
    /// With a comma between them.
    json: Vec<u8>,
    count: usize,
    list: OnceLock<Vec<Annotation>>,
}

impl Annotations {
    /// Adds one, unless others are here and it would take them past `room` bytes.
    pub(super) fn add_within(&mut self, room: usize, annotation: &Annotation) -> Result<bool> {
        let before = self.json.len();
        self.json.reserve(RESULT_BYTES.saturating_sub(before));
        self.json.extend((before > 0).then_some(b','));
        let written = serde_json::to_writer(&mut self.json, annotation);
        let fits = written.is_ok() && (before == 0 || self.json.len() <= room);
        if fits {
            self.count += 1;
        } else {
            self.json.truncate(before);
        }
        Ok(written.map(|()| fits)?)
    }

    /// How many notes of this size a result holds.
    pub(super) fn room_for(&self) -> usize {
        self.count * RESULT_BYTES / self.json.len().max(1)
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    fn array(&self) -> Box<RawValue> {
        let array = String::from_utf8([b"[", &*self.json, b"]"].concat()).expect("JSON is UTF-8");
        // SAFETY: serde_json wrote each item. `from_string` would parse them all again.
        unsafe { RawValue::from_string_unchecked(array) }
    }

    fn parse(&self) -> Vec<Annotation> {
        serde_json::from_str(self.array().get()).expect("an annotation reads what it writes")
    }
}

impl fmt::Debug for Annotations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

impl Deref for Annotations {
    type Target = [Annotation];

    fn deref(&self) -> &[Annotation] {
        self.list.get_or_init(|| self.parse())
    }
}

impl IntoIterator for Annotations {
    type Item = Annotation;
    type IntoIter = vec::IntoIter<Annotation>;

    fn into_iter(mut self) -> Self::IntoIter {
        self.list.take().unwrap_or_else(|| self.parse()).into_iter()
    }
}

impl<'a> IntoIterator for &'a Annotations {
    type Item = &'a Annotation;
    type IntoIter = std::slice::Iter<'a, Annotation>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Serialize for Annotations {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.array().serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use crate::{agent::*, model::Status};

    #[tokio::test]
    async fn the_list_has_all_that_the_json_was_made_of() {
        let shelf = samples::Shelf::new();
        let agent = &shelf.agent;
        for &detail in Detail::value_variants() {
            let mut compared = 0;
            for &status in Status::value_variants() {
                let query = ReadQuery { status: Some(status), detail, ..ReadQuery::default() };
                for note in &agent.read(&query).await.unwrap().annotations {
                    assert_eq!(*note, agent.show(&note.id, detail).await.unwrap());
                    compared += 1;
                }
            }
            assert_eq!(compared, shelf.notes);
        }
    }
}
