//! Picture files.

use std::{fs, io::Write, path::PathBuf};

use anyhow::{Context, Result};
use base64::prelude::*;
use rusqlite::Connection;

use super::Store;
use crate::{
    home::create_private_dir,
    model::{Picture, PictureId},
    protocol::FailureCode,
    shots,
};

/// The folder of pictures.
#[derive(Debug, Clone)]
pub struct Pictures {
    pub(super) folder: PathBuf,
}

impl Pictures {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// The picture's file, unless it has expired.
    pub fn path(&self, id: &PictureId) -> Option<PathBuf> {
        ["png", "jpg"]
            .into_iter()
            .map(|extension| self.file(id, extension))
            .find(|file| file.exists())
    }

    fn file(&self, id: &PictureId, extension: &str) -> PathBuf {
        self.folder.join([id.as_str(), ".", extension].concat())
    }

    pub fn read(&self, id: &PictureId) -> Result<Vec<u8>> {
        let missing = || FailureCode::NotFound.because(format!("Picture {id} has expired."));
        Ok(fs::read(self.path(id).ok_or_else(missing)?)?)
    }

    /// The picture, ready for the wire.
    pub fn pack(&self, id: &PictureId) -> Result<Picture> {
        Ok(Picture { id: id.clone(), base64: BASE64_STANDARD.encode(self.read(id)?) })
    }

    /// Keeps a picture that can be taken again. Unless a note names it, it lasts for a day.
    pub fn keep(&self, id: &PictureId, bytes: &[u8]) -> Result<PathBuf> {
        self.write(id, bytes, |_| Ok(()))
    }

    /// Keeps a picture of which another copy exists. Gives its file, unless that was here before.
    pub fn unpack(&self, picture: &Picture) -> Result<Option<PathBuf>> {
        self.write_new(picture, |_| Ok(()))
    }

    /// Keeps the person's pictures, so that they survive a power cut. A refusal leaves none.
    pub fn receive(&self, pictures: &[Picture]) -> Result<()> {
        let mut written = Vec::new();
        let result = pictures.iter().try_for_each(|picture| {
            written.extend(self.write_new(picture, fs::File::sync_data)?);
            Ok(())
        });
        if result.is_err() {
            written.iter().for_each(|path| _ = fs::remove_file(path));
        }
        result
    }

    fn write_new(
        &self,
        Picture { id, base64 }: &Picture,
        finish: impl FnOnce(&fs::File) -> std::io::Result<()>,
    ) -> Result<Option<PathBuf>> {
        if self.path(id).is_some() {
            return Ok(None);
        }
        let bytes = BASE64_STANDARD.decode(base64).map_err(|error| {
            FailureCode::Invalid
                .because(format!("Picture {id} is not base64 ({error}). Attach it again."))
        })?;
        self.write(id, &bytes, finish).map(Some)
    }

    fn write(
        &self,
        id: &PictureId,
        bytes: &[u8],
        finish: impl FnOnce(&fs::File) -> std::io::Result<()>,
    ) -> Result<PathBuf> {
        let path = self.file(id, shots::check(bytes)?.extension());
        create_private_dir(&self.folder)?;
        // A fixed name, so that a resend writes over what a killed host left.
        let partial = self.file(id, "partial");
        let written = fs::File::create(&partial).and_then(|mut file| {
            file.write_all(bytes)?;
            finish(&file)?;
            fs::rename(&partial, &path)
        });
        written.inspect_err(|_| _ = fs::remove_file(&partial)).with_context(|| {
            format!("Cannot write {}. Check that its disk has room and is writable", path.display())
        })?;
        Ok(path)
    }
}

pub(super) fn is_named(db: &Connection, id: &str) -> Result<bool> {
    Ok(db.prepare_cached("SELECT 1 FROM pictures WHERE id = ?")?.exists([id])?)
}

impl Store {
    /// Removes those of `pictures` that no note names any more.
    pub(crate) fn discard_unnamed(&self, pictures: &[PictureId]) -> Result<()> {
        if pictures.is_empty() {
            return Ok(());
        }
        let files = self.pictures();
        self.read(|db| {
            for id in pictures {
                if !is_named(db, id.as_str())?
                    && let Some(path) = files.path(id)
                {
                    // Expiry sweeps up a file that cannot be removed now.
                    _ = fs::remove_file(path);
                }
            }
            Ok(())
        })
    }
}
