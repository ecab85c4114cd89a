//! Writes an export to a file, without destroying what that file holds.

use std::{
    fs::File,
    io::{BufWriter, Read},
    path::Path,
};

use anyhow::Result;

use super::{Export, Format};
use crate::{
    protocol::{Failure, FailureCode},
    replace::replace,
};

/// Enough of a file to recognize an export.
const START_BYTES: u64 = 512;

impl Export<'_> {
    /// Gives how many notes it wrote. Unless `force` is set, it replaces only an earlier export, and
    /// never with one that has lost notes. After any failure the earlier file is still there.
    pub fn save(&self, format: Format, path: &Path, force: bool) -> Result<usize> {
        let write = |file: &File| self.write(format, BufWriter::new(file));
        let save = || {
            // A pipe or a device cannot be replaced.
            if !path.is_file() {
                return write(&File::create(path)?);
            }
            let old = if force { String::new() } else { start_of(path)? };
            if old.is_empty() {
                return replace(path, write);
            }
            if !format.recognizes(&old) {
                return Err(refusal("It is not an earlier export in this format."));
            }
            replace(path, |file| {
                let count = write(file)?;
                // Damage may only come to light while the notes are read.
                if let Some(warning) = self.store.warning() {
                    return Err(refusal(&warning));
                }
                // Only JSON can bring notes back.
                if count == 0 && format == Format::Json && old.contains(r#""id""#) {
                    return Err(refusal("It holds notes, and none matched this time."));
                }
                Ok(count)
            })
        };
        save().map_err(|error| {
            let name = path.display();
            let context = if error.is::<Failure>() {
                format!("{name} is left as it is")
            } else {
                format!(
                    "Cannot write {name}. Check that its folder exists, and that both are writable"
                )
            };
            error.context(context)
        })
    }
}

fn refusal(cause: &str) -> anyhow::Error {
    FailureCode::Conflict.because(format!("{cause} Choose another name, or add --force.")).into()
}

fn start_of(path: &Path) -> Result<String> {
    let mut start = Vec::new();
    File::open(path)?.take(START_BYTES).read_to_end(&mut start)?;
    Ok(String::from_utf8_lossy(&start).into_owned())
}
