//! Checking a fix against the live page.

use std::time::Duration;

use anyhow::{Result, anyhow};
use serde::Serialize;
use tokio::time::{Instant, timeout_at};

use super::{Agent, Illustration};
use crate::{model::*, project::origin_of, protocol::*, relay, shots, store::Depth, verify};

/// For all the requests of one check, within the clients' own 60 s.
const CHECK_TIME: Duration = Duration::from_secs(50);

/// The check of a fix.
#[derive(Debug, Serialize)]
pub struct Verification {
    #[serde(flatten)]
    pub report: serde_json::Value,
    #[serde(skip)]
    pub proof: Proof,
    #[serde(skip)]
    pub illustration: Option<Illustration>,
}

impl Agent {
    /// Finds a note's element again at the note's width, and says what has changed. The pin shows
    /// that. With another `width`, the picture is from there.
    pub async fn verify(
        &self,
        id: &NoteId,
        reload: bool,
        width: Option<u32>,
    ) -> Result<Verification> {
        width.map(check::width).transpose()?;
        let deadline = Instant::now() + CHECK_TIME;
        let note = self.whole_note(id).await?;
        let mut proof = self.prove(&note, reload, deadline).await?;
        let width = width.filter(|width| *width != note.draft.viewport.width);
        if let Some(width) = width {
            proof = self.look_at_width(&note, proof, width, deadline).await?;
        }
        self.blocking(move |agent| {
            let comparison = verify::comparison(&agent.store, &proof)?;
            let path_of = |picture: &PictureId| agent.store.pictures().path(picture);
            let picture = comparison.as_ref().map(|(picture, _)| picture);
            let report = serde_json::to_value(verify::report(&proof, width, picture, path_of))?;
            let illustration = comparison.map(|(picture, caption)| {
                let caption = width.map_or(caption, |width| format!("The page at {width} px"));
                Illustration { caption, picture }
            });
            Ok(Verification { report, proof, illustration })
        })
        .await
    }

    /// Never asks the person for a tab, because resolving does not need a proof.
    pub(super) async fn prove_if_open(&self, note: &Note) -> Option<Proof> {
        let browsers = self.browsers().await.ok()?;
        let mut tabs = browsers.iter().flat_map(|browser| &browser.tabs);
        tabs.find(|one| origin_of(&one.tab.url) == origin_of(&note.url))?;
        let note = self.whole_note(&note.draft.id).await.ok()?;
        self.prove(&note, false, Instant::now() + CHECK_TIME).await.ok()
    }

    async fn whole_note(&self, id: &NoteId) -> Result<Note> {
        let id = id.clone();
        Ok(self.blocking(move |agent| agent.store.note(&id, Depth::Whole)).await?.note)
    }

    async fn prove(&self, note: &Note, reload: bool, deadline: Instant) -> Result<Proof> {
        let edit = verify::last_edit(note).await;
        let action = BrowserRequest::Inspect { note: Box::new(note.clone()), reload, edit };
        let mut inspection = self.ask_about(note, action).await?;
        if timeout_at(deadline, self.survey_other_pages(note, &mut inspection)).await.is_err() {
            inspection.caveats.push("There was no time left to compare the other pages.".into());
        }
        let note = note.clone();
        let proof =
            self.blocking(move |agent| verify::prove(&agent.store, &note, inspection)).await?;
        relay::notify_change(&self.home);
        Ok(proof)
    }

    async fn look_at_width(
        &self,
        note: &Note,
        proof: Proof,
        width: u32,
        deadline: Instant,
    ) -> Result<Proof> {
        let widths = (note.draft.viewport.width, width);
        let action =
            BrowserRequest::Inspect { note: Box::new(note.clone()), reload: false, edit: None };
        let asking = timeout_at(deadline, self.ask_at_size(note, width, None, action));
        let late = |_| Err(anyhow!("There was no time left to check at {width} px. Try again."));
        let seen: Inspection = match asking.await.unwrap_or_else(late) {
            Ok(seen) => seen,
            Err(error) => return Ok(verify::at_width(proof, widths, Err(error.to_string()))),
        };
        self.blocking(move |agent| {
            let keep = |photo: &Tile| -> Result<PictureId> {
                let picture = PictureId::random();
                agent.store.pictures().keep(&picture, &shots::bytes_of(photo)?)?;
                Ok(picture)
            };
            let picture = seen.photo.as_ref().map(keep).transpose()?;
            Ok(verify::at_width(proof, widths, Ok((&seen, picture))))
        })
        .await
    }
}
