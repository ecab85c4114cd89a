//! The one picture that an agent is shown of a check.

use anyhow::Result;

use crate::{model::*, shots, store::Store};

/// The picture and its caption. There is none when nothing changed.
pub fn comparison(store: &Store, proof: &Proof) -> Result<Option<(PictureId, String)>> {
    let Some(after) = proof.after.as_ref().filter(|_| proof.verdict != Verdict::Unchanged) else {
        return Ok(None);
    };
    let Some(before) = &proof.before else { return Ok(Some((after.clone(), "After".into()))) };
    // Without a listed change, only the difference says where to look.
    let is_subtle = proof.verdict == Verdict::Changed && proof.changes.is_empty();
    let difference = proof.difference.as_ref().filter(|_| is_subtle);
    let files = store.pictures();
    let parts = [before, after].into_iter().chain(difference).map(|id| files.read(id));
    let joined = shots::side_by_side(&parts.collect::<Result<Vec<_>, _>>()?)?;
    let picture = PictureId::random();
    files.keep(&picture, &joined.png)?;
    let names = if difference.is_some() { "Before, after, difference" } else { "Before, after" };
    let order = if joined.is_stacked { "top to bottom" } else { "left to right" };
    Ok(Some((picture, format!("{names}, from {order}"))))
}
