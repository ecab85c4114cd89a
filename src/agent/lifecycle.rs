//! Moving notes along: acknowledge, reply, resolve, dismiss, clear and delete.

use std::{collections::HashSet, time::Duration};

use anyhow::Result;
use serde::Serialize;

use super::{Agent, AgentAction, Detail};
use crate::{
    model::*,
    protocol::{Failure, FailureCode},
    relay,
    store::{Depth, Unread},
};

/// The browser takes two pictures a second, so a long list is not proved to its end.
const PROOF_TIME: Duration = Duration::from_secs(10);

/// Any more come with the next refusal.
const UNREAD_SHOWN: usize = 10;

/// Where a note stands.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NoteState {
    pub id: NoteId,
    pub number: u32,
    pub status: Status,
    /// What a check of the open page found after `resolve`.
    pub proof: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct States {
    pub ok: bool,
    pub annotations: Vec<NoteState>,
}

#[derive(Debug, Serialize)]
pub struct Cleared {
    pub ok: bool,
    pub cleared: usize,
    /// Shown before, and left open: edited since, awaiting an answer, or another agent's.
    pub kept: usize,
}

#[derive(Debug, Serialize)]
pub struct Deleted {
    pub ok: bool,
    pub deleted: Vec<NoteId>,
}

impl Agent {
    /// Applies `action` to all of `notes`, or to none. The pins change at once. A resolved note
    /// whose page is open then gets its proof.
    pub async fn apply(&self, notes: &[NoteId], action: &AgentAction) -> Result<States> {
        if notes.is_empty() {
            return Err(FailureCode::Invalid.because("Give the id of at least one note.").into());
        }
        let notes: Vec<_> = {
            let (shown, mut named) = (&self.memory().shown, HashSet::new());
            let once = notes.iter().filter(|id| named.insert(*id));
            once.map(|id| (id.clone(), shown.get(id).copied())).collect()
        };
        self.release_lapsed()?;
        let notes = match self.store.apply(&self.holder(), &notes, action) {
            Ok(notes) => notes,
            Err(error) => return Err(self.show_unread(error.downcast()?).await?.into()),
        };
        relay::ring(&self.home);
        let state = |note: &Note| NoteState {
            id: note.draft.id.clone(),
            number: note.draft.number,
            status: note.status,
            proof: None,
        };
        let mut annotations: Vec<_> = notes.iter().map(state).collect();
        if matches!(action, AgentAction::Resolve { .. }) {
            let prove_all = async {
                for (note, state) in notes.iter().zip(&mut annotations) {
                    state.proof = self.prove_if_open(note).await.map(|proof| proof.summary);
                }
            };
            _ = tokio::time::timeout(PROOF_TIME, prove_all).await;
        }
        Ok(States { ok: true, annotations })
    }

    /// A refusal that shows the notes as they are now, so that the next try passes.
    async fn show_unread(&self, unread: Unread) -> Result<Failure> {
        let mut changed = Vec::new();
        for id in unread.0.iter().take(UNREAD_SHOWN) {
            changed.push(self.present(id, Detail::Brief, true).await?);
        }
        let changed = serde_json::to_string(&changed)?;
        Ok(FailureCode::Conflict
            .because(format!("{unread} Take this into account, then try again: {changed}")))
    }

    /// Resolves the notes that this agent was shown, as they were shown.
    pub fn clear(&self) -> Result<Cleared> {
        let shown: Vec<_> = self.memory().shown.clone().into_iter().collect();
        self.release_lapsed()?;
        let (cleared, kept) = self.store.clear(&self.holder(), &shown)?;
        relay::ring(&self.home);
        Ok(Cleared { ok: true, cleared, kept })
    }

    /// Deletes notes with their pictures, as the person would in the pin.
    pub fn delete(&self, notes: &[NoteId]) -> Result<Deleted> {
        notes.iter().try_for_each(|id| self.store.entry(id, Depth::Outline).map(drop))?;
        let delete = |id| self.store.act(&ActionId::random(), id, &PersonAction::Delete);
        let deleted = notes.iter().try_for_each(delete);
        relay::ring(&self.home);
        deleted.map(|()| Deleted { ok: true, deleted: notes.to_vec() })
    }
}
