//! The paths of pictures, for a list of notes. Asking the disk for each takes a tenth of a read.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, SystemTime},
};

use super::{Pictures, Store};
use crate::model::PictureId;

/// The coarsest file times. Within this of one change, another may leave the folder's time as it is.
const TIME_GRAIN: Duration = Duration::from_secs(2);
/// About 700 KB.
const MOST_KNOWN: usize = 14_000;

/// Use it for one result, since it does not notice a picture that goes meanwhile.
#[derive(Clone)]
pub struct PicturePaths {
    pictures: Pictures,
    /// The folder's time, if a later change is sure to alter it.
    as_of: Option<SystemTime>,
    extensions: Arc<Mutex<HashMap<PictureId, &'static str>>>,
}

impl PicturePaths {
    /// As [`Pictures::path`].
    pub fn of(&self, id: &PictureId) -> Option<PathBuf> {
        let mut known = self.extensions.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(extension) = known.get(id) {
            return Some(self.pictures.file(id, extension));
        }
        let extension = self.pictures.extension(id)?;
        if known.len() < MOST_KNOWN {
            known.insert(id.clone(), extension);
        }
        Some(self.pictures.file(id, extension))
    }
}

impl Store {
    /// What was found before holds for as long as no picture has come or gone.
    pub fn picture_paths(&self) -> PicturePaths {
        let pictures = self.pictures();
        let changed = pictures.folder.metadata().and_then(|folder| folder.modified()).ok();
        let as_of = changed.filter(|time| time.elapsed().is_ok_and(|age| age > TIME_GRAIN));
        let mut last = self.picture_paths.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|last| as_of.is_none() || last.as_of != as_of);
        last.get_or_insert_with(|| PicturePaths { pictures, as_of, extensions: Arc::default() })
            .clone()
    }
}
