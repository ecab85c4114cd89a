//! What an agent does to the store.

use std::fmt;

use anyhow::Result;
use rusqlite::Connection;

use super::{Depth, Entry, Outlast, Store, events::log};
use crate::{
    model::*,
    protocol::{Failure, FailureCode, check},
    verify::{Judged, judge},
};

/// An agent's step in a note's life.
#[derive(Debug, Clone, PartialEq)]
pub enum AgentAction {
    Acknowledge,
    Reply { message: String },
    Resolve { summary: String },
    Dismiss { reason: String },
}

impl AgentAction {
    fn message(&self) -> Option<(MessageKind, &str)> {
        match self {
            Self::Acknowledge => None,
            Self::Reply { message } => Some((MessageKind::Reply, message)),
            Self::Resolve { summary } => Some((MessageKind::Resolved, summary)),
            Self::Dismiss { reason } => Some((MessageKind::Dismissed, reason)),
        }
    }

    fn closes(&self) -> bool {
        matches!(self, Self::Resolve { .. } | Self::Dismiss { .. })
    }
}

/// Notes that the person has changed since the agent read them.
#[derive(Debug)]
pub struct Unread(pub Vec<NoteId>);

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("The person has changed a note since you read it, so nothing was closed.")
    }
}

impl std::error::Error for Unread {}

impl Entry {
    /// Whether `agent` knows the person's latest change. That another has read it is no proof.
    fn is_read_by(&self, agent: &AgentId, shown: Option<u32>) -> bool {
        if self.news.is_none() || !self.note.status.is_open() || shown == Some(self.note.revision) {
            return true;
        }
        // A command remembers nothing, so unless it is the holder, any reading must do.
        if self.is_held_by(agent) { self.delivered } else { shown.is_none() && self.note.seen }
    }
}

impl Store {
    /// Applies `action` to all of `notes`, or to none. Each comes with the revision that `agent`
    /// remembers having been shown. Closing fails with [`Unread`] if the person has changed one.
    pub fn apply(
        &self,
        agent: &Holder,
        notes: &[(NoteId, Option<u32>)],
        action: &AgentAction,
    ) -> Result<Vec<Note>> {
        if let Some((kind, text)) = action.message() {
            check::words(text)?;
            if kind != MessageKind::Resolved && text.trim().is_empty() {
                let message = "The text is empty. Write what the person should read in the pin.";
                return Err(FailureCode::Invalid.because(message).into());
            }
        }
        self.write(Outlast::Crash, |db| {
            let (mut applied, mut unread) = (Vec::new(), Vec::new());
            for (id, shown) in notes {
                let entry = Entry::get(db, id, Depth::Outline)?;
                permit(&entry, agent, action)?;
                let has_read = entry.is_read_by(&agent.id, *shown);
                if action.closes() && !has_read {
                    unread.push(id.clone());
                }
                applied.push(apply(db, entry, agent, action, has_read)?);
            }
            if unread.is_empty() { Ok(applied) } else { Err(Unread(unread).into()) }
        })
    }

    /// Resolves each note that is still at the revision shown, unless it awaits an answer or
    /// another agent has it. Gives how many it resolved, and how many it left open.
    pub fn clear(&self, agent: &Holder, shown: &[(NoteId, u32)]) -> Result<(usize, usize)> {
        let resolve = AgentAction::Resolve { summary: String::new() };
        self.write(Outlast::Crash, |db| {
            let (mut cleared, mut kept) = (0, 0);
            for (id, revision) in shown {
                let entry = Entry::find(db, id, Depth::Outline)?;
                let Some(entry) = entry.filter(|entry| entry.note.status.is_open()) else {
                    continue;
                };
                let note = &entry.note;
                let ours = note.holder.is_none() || entry.is_held_by(&agent.id);
                if ours && !entry.is_remote() && note.revision == *revision && !note.awaits_answer()
                {
                    apply(db, entry, agent, &resolve, true)?;
                    cleared += 1;
                } else {
                    kept += 1;
                }
            }
            Ok((cleared, kept))
        })
    }

    /// Judges what the browser saw of a whole `note`, and attaches that in place of its last proof.
    pub fn prove(&self, note: &Note, inspection: Inspection) -> Result<Proof> {
        let files = self.pictures();
        let crop = note.draft.marks.first().and_then(|mark| mark.crop.as_ref());
        let before = crop.and_then(|crop| files.read(&crop.picture).ok());
        let Judged { proof, pictures } = judge(note, before.as_deref(), inspection)?;
        pictures.iter().try_for_each(|(id, bytes)| files.keep(id, bytes).map(drop))?;
        let replaced = self.write(Outlast::Crash, |db| {
            let mut entry = Entry::get(db, &note.draft.id, Depth::Outline)?;
            let before = entry.picture_ids();
            entry.note.proof = Some(proof.clone());
            log(db, EventKind::Verified, &entry.note, None)?;
            entry.save(db)?;
            entry.save_pictures(db)?;
            Ok(before)
        })?;
        self.discard_unnamed(&replaced).map(|()| proof)
    }
}

fn permit(entry: &Entry, agent: &Holder, action: &AgentAction) -> Result<(), Failure> {
    let note = &entry.note;
    let refuse =
        |why: String| Err(FailureCode::Conflict.because(format!("Note {} {why}", note.draft.id)));
    if entry.is_remote() {
        return refuse("is for an agent on another machine. Leave it to that agent.".into());
    }
    let too_late = match note.status {
        Status::Pending | Status::Acknowledged => false,
        Status::Resolved => *action == AgentAction::Acknowledge,
        Status::Accepted | Status::Dismissed => !matches!(action, AgentAction::Reply { .. }),
    };
    if too_late {
        return refuse(format!("is {} already. Only the person can reopen it.", note.status));
    }
    let other =
        note.holder.as_ref().filter(|holder| note.status.is_open() && holder.id != agent.id);
    let Some(other) = other else { return Ok(()) };
    // One agent may wait in a shell and answer through MCP, and a person at the shell may close
    // any note. So a command and a server share a hold, though only one can claim the work.
    let shared = match action {
        AgentAction::Acknowledge => {
            let unclaimed =
                note.status == Status::Pending || entry.partner.as_ref() == Some(&agent.id);
            other.id.is_command() && !agent.id.is_command() && unclaimed
        }
        _ => other.id.is_command() || agent.id.is_command(),
    };
    if shared {
        Ok(())
    } else {
        refuse(format!("is taken by {}. Leave it to that agent.", other.name))
    }
}

fn apply(
    db: &Connection,
    mut entry: Entry,
    agent: &Holder,
    action: &AgentAction,
    has_read: bool,
) -> Result<Note> {
    let was_open = entry.note.status.is_open();
    let (status, event) = match action {
        AgentAction::Acknowledge => (Status::Acknowledged, EventKind::Acknowledged),
        AgentAction::Reply { .. } => (entry.note.status, EventKind::Replied),
        AgentAction::Resolve { .. } => (Status::Resolved, EventKind::Resolved),
        AgentAction::Dismiss { .. } => (Status::Dismissed, EventKind::Dismissed),
    };
    let note = &mut entry.note;
    note.status = status;
    note.updated_at = now();
    if let Some((kind, text)) = action.message() {
        let (by, text) = (Some(agent.name.clone()), text.to_owned());
        note.thread.push(ThreadMessage { role: Role::Agent, kind, by, text, at: now() });
    }
    if was_open {
        note.seen |= has_read;
        if note.holder.as_ref().is_none_or(|holder| holder.id == agent.id) {
            note.holder = Some(agent.clone());
            // A change that it has not read must still wake its next watch.
            entry.delivered = has_read;
        } else if *action == AgentAction::Acknowledge {
            entry.partner = Some(agent.id.clone());
        }
        entry.extend_hold();
    }
    log(db, event, &entry.note, Some(agent))?;
    entry.save(db)?;
    Ok(entry.note)
}
