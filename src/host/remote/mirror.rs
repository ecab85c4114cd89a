//! Our copies of the notes that other machines' agents work on. A machine says how the work on its
//! own notes stands. It cannot touch another note, or the person's words.

use anyhow::Result;

use crate::{
    model::*,
    protocol::RemoteState,
    store::{Depth, OutboxItem, Queued, Store, StoredNote, Survive, Transaction},
};

/// How a machine answered an outbox item.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reception {
    Done,
    /// An agent has taken the note that was to be recalled.
    Kept,
    /// It does not have the note.
    Missing,
}

/// The notes on `machine` that pins can show.
pub fn notes_on(store: &Store, machine: &Machine) -> Result<Vec<NoteId>> {
    let projects = store.projects(|_| true)?.into_iter().filter(|own| machine.has(Some(own)));
    let notes = projects.map(|project| store.unaccepted_notes(&project));
    Ok(notes.collect::<Result<Vec<_>>>()?.concat())
}

/// Follows what `machine` says of its notes, whose ids and pictures must be ours already.
/// Gives false, and does nothing, if it has yet to hear of something that the person did.
pub fn follow(
    store: &Store,
    machine: &Machine,
    report: Vec<(NoteId, RemoteState)>,
) -> Result<bool> {
    store.write(Survive::Crash, |tx| {
        if tx.has_outbox_items(machine)? {
            return Ok(false);
        }
        for (id, state) in report {
            let Some(mut ours) = find_on(tx, machine, &id)? else { continue };
            match state {
                RemoteState::Here(theirs) => {
                    tx.apply(&mut ours, &Action::Merge(theirs, CopySource::AgentsMachine))?;
                }
                RemoteState::Unknown => send_again(tx, ours)?,
                RemoteState::Removed if ours.note.status == Status::Accepted => {}
                RemoteState::Removed => tx.remove(&ours, EventKind::Deleted)?,
            }
        }
        Ok(true)
    })
}

/// Takes an item out of the outbox, and acts on the machine's answer.
pub fn settle(store: &Store, machine: &Machine, queued: &Queued, how: Reception) -> Result<()> {
    store.write(Survive::PowerCut, |tx| match (tx.remove_outbox_item(queued)?, &queued.item, how) {
        (true, OutboxItem::Act { note, .. }, Reception::Missing) => {
            find_on(tx, machine, note)?.map_or(Ok(()), |ours| send_again(tx, ours))
        }
        (true, OutboxItem::Recall { note, to }, Reception::Done) => find_on(tx, machine, note)?
            .map_or(Ok(()), |mut ours| tx.move_remote(&mut ours, to.clone())),
        _ => Ok(()),
    })
}

/// Takes back the notes of every machine that is not among `kept`. Says whether it had to.
pub fn forget_other_machines(store: &Store, kept: &[Machine]) -> Result<bool> {
    let mut forgotten = store.known_projects()?;
    forgotten.retain(|project| project.machine().is_some_and(|own| !kept.contains(own)));
    for project in &forgotten {
        store.write(Survive::PowerCut, |tx| {
            let mut notes = tx.forget_remote_project(project)?;
            notes
                .iter_mut()
                .try_for_each(|one| tx.apply(one, &Action::Move(Destination::default())))
        })?;
    }
    Ok(!forgotten.is_empty())
}

fn find_on(tx: &Transaction, machine: &Machine, id: &NoteId) -> Result<Option<StoredNote>> {
    Ok(tx.find(id, Depth::Outline)?.filter(|ours| ours.note.machine() == Some(machine)))
}

/// Sends an open note again to a machine that has lost it.
fn send_again(tx: &mut Transaction, mut ours: StoredNote) -> Result<()> {
    let to = Destination { project: ours.note.project.clone(), agent: None };
    if ours.note.status.is_open() { tx.move_remote(&mut ours, to) } else { Ok(()) }
}
