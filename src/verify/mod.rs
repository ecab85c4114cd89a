//! Judges a fix: what the page shows now, against what the note recorded.

mod changes;
mod pictures;
mod report;
mod summary;

pub use report::report;

use crate::{model::*, protocol::FailureCode, store::Store};

/// A proof, and the new pictures that it names.
pub struct Judged {
    pub proof: Proof,
    pub pictures: Vec<(PictureId, Vec<u8>)>,
}

/// Judges what the browser saw of a whole `note`, and stores that as its proof.
pub fn prove(store: &Store, note: &Note, inspection: Inspection) -> anyhow::Result<Proof> {
    let files = store.pictures();
    let crop = note.draft.marks.first().and_then(|mark| mark.crop.as_ref());
    let before = crop.and_then(|crop| files.read(&crop.picture).ok());
    let Judged { proof, pictures } = judge(note, before.as_deref(), inspection)?;
    pictures.iter().try_for_each(|(id, bytes)| files.keep(id, bytes).map(drop))?;
    store.attach_proof(&note.draft.id, proof.clone()).map(|()| proof)
}

/// `before_crop` is the picture of the first mark's crop.
pub fn judge(
    note: &Note,
    before_crop: Option<&[u8]>,
    inspection: Inspection,
) -> anyhow::Result<Judged> {
    let draft = &note.draft;
    let pairs: Vec<_> = draft.marks.iter().zip(&inspection.findings).collect();
    let Some(&(mark, finding)) = pairs.first() else {
        let message = "The browser said nothing of this note's marks. Reload the extension.";
        return Err(FailureCode::Invalid.because(message).into());
    };
    let changes = changes::between(mark, finding);
    let compared = pictures::compare(draft, before_crop, &inspection)?;
    let verdict = verdict_on(finding, changes.as_deref(), compared.share);
    let is_described = changes.is_some();
    let verdict_on_other = |&(mark, finding): &(&Mark, &Finding)| {
        verdict_on(finding, changes::between(mark, finding).as_deref(), None)
    };
    let others: Vec<_> = pairs[1..]
        .iter()
        .filter(|(mark, _)| mark.element.is_some())
        .map(verdict_on_other)
        .collect();

    let mut unmet_tweaks: Vec<_> =
        pairs.iter().flat_map(|(_, found)| found.unmet.clone()).collect();
    unmet_tweaks.sort_by(|one, other| one.cmp(other));
    unmet_tweaks.dedup();
    let mut tweaked = pairs.iter().filter(|(mark, _)| !mark.tweaks.is_empty()).peekable();
    let can_tell =
        tweaked.peek().is_some() && tweaked.all(|(_, found)| found.presence == Presence::Shown);

    let is_new = |line: &&PageLine| !draft.console.contains(line);
    let mut proof = Proof {
        verdict,
        summary: String::new(),
        caveats: summary::caveats(note, &inspection),
        selector: finding.selector.clone(),
        confidence: finding.confidence,
        changes: changes.unwrap_or_default(),
        changed_pixels: compared.share,
        tweaks_hold: can_tell.then_some(unmet_tweaks.is_empty()),
        unmet_tweaks,
        new_errors: inspection.console.iter().filter(is_new).cloned().collect(),
        steps: if verdict == Verdict::NotShown { draft.steps.clone() } else { Vec::new() },
        before: compared.before,
        after: compared.after,
        difference: compared.difference,
        at: now(),
        is_provisional: inspection.is_provisional.filter(|is| *is),
    };
    proof.summary = summary::summary(&proof, is_described, &others);
    Ok(Judged { proof, pictures: compared.files })
}

fn verdict_on(finding: &Finding, changes: Option<&[Change]>, pixels: Option<f64>) -> Verdict {
    let changed =
        changes.is_some_and(|all| !all.is_empty()) || pixels.is_some_and(|share| share > 0.0);
    match finding.presence {
        Presence::Gone => Verdict::Gone,
        Presence::NotShown => Verdict::NotShown,
        Presence::Shown if changed => Verdict::Changed,
        Presence::Shown if changes.is_none() && pixels.is_none() => Verdict::NotCompared,
        Presence::Shown => Verdict::Unchanged,
    }
}

#[cfg(test)]
mod tests;
