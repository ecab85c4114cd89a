//! The notes of one result, kept as JSON too, since that is both measured and sent.

use std::{ops::Deref, vec};

use anyhow::Result;
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use super::Annotation;

/// Codex cuts a result at about 10,000 tokens, and Claude Code refuses one over 25,000.
pub(super) const RESULT_BYTES: usize = 30_000;

/// Use it as a list of [`Annotation`].
#[derive(Debug, Default)]
pub struct Annotations {
    list: Vec<Annotation>,
    json: Vec<Box<RawValue>>,
    bytes: usize,
}

impl Annotations {
    /// Adds one, unless others are here and it would take them past `room` bytes.
    pub(super) fn add_within(&mut self, room: usize, annotation: Annotation) -> Result<bool> {
        let json = to_raw_value(&annotation)?;
        let fits = self.is_empty() || self.bytes + json.get().len() <= room;
        if fits {
            self.bytes += json.get().len();
            self.list.push(annotation);
            self.json.push(json);
        }
        Ok(fits)
    }
}

impl Deref for Annotations {
    type Target = [Annotation];

    fn deref(&self) -> &[Annotation] {
        &self.list
    }
}

impl IntoIterator for Annotations {
    type Item = Annotation;
    type IntoIter = vec::IntoIter<Annotation>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}

impl<'a> IntoIterator for &'a Annotations {
    type Item = &'a Annotation;
    type IntoIter = std::slice::Iter<'a, Annotation>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.iter()
    }
}

impl Serialize for Annotations {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json.serialize(serializer)
    }
}
