//! Where an agent's turn stands, and which notes it has yet to be told of.

use std::{collections::BTreeSet, path::PathBuf};

use crate::{
    model::{Millis, NoteId},
    protocol::{HookEvent, TurnState},
};

/// A note, at one revision.
pub type Change = (NoteId, u32);

#[derive(Debug, Default)]
pub struct Turn {
    pub state: TurnState,
    pub used_at: Millis,
    pub editing: Option<PathBuf>,
    /// The notes for which we started this turn.
    pub woken_for: Vec<NoteId>,
    pub was_interrupted: bool,
    /// The turn that we have asked for has yet to report its start.
    is_starting: bool,
    waiting: BTreeSet<Change>,
    /// An agent is told of each change once, so one that ignores it is not woken again.
    told: BTreeSet<Change>,
}

impl Turn {
    pub fn apply(&mut self, event: HookEvent, now: Millis) {
        match event {
            HookEvent::Opened => {
                self.used_at = now;
                self.end();
            }
            HookEvent::Reconnected { used_at } => self.used_at = self.used_at.max(used_at),
            HookEvent::TurnStarted => {
                // Our own wake-up must not change which session the person used last.
                if !std::mem::take(&mut self.is_starting) {
                    self.used_at = now;
                }
                (self.state, self.editing, self.was_interrupted) = (TurnState::Busy, None, false);
            }
            HookEvent::Editing(file) => self.editing = Some(file),
            HookEvent::ApprovalAsked => self.state = TurnState::NeedsApproval,
            // A background task's tools also finish while the agent is idle.
            HookEvent::ToolFinished if self.state == TurnState::Idle => {}
            HookEvent::ToolFinished => self.state = TurnState::Busy,
            HookEvent::TurnEnded => self.end(),
            HookEvent::Interrupted => {
                self.was_interrupted = true;
                self.end();
            }
            HookEvent::Compacted => {}
        }
    }

    pub fn end(&mut self) {
        (self.state, self.editing, self.is_starting) = (TurnState::Idle, None, false);
        self.woken_for.clear();
    }

    /// Sets the changes that the agent has not fetched.
    pub fn set_waiting(&mut self, waiting: BTreeSet<Change>) {
        self.told.retain(|change| waiting.contains(change));
        self.waiting = waiting;
    }

    pub fn untold(&self) -> Vec<NoteId> {
        self.waiting.difference(&self.told).map(|(id, _)| id.clone()).collect()
    }

    /// Records that the agent has been told of all that waits.
    pub fn wake(&mut self) {
        (self.woken_for, self.told) = (self.untold(), self.waiting.clone());
        (self.state, self.is_starting) = (TurnState::Busy, true);
    }
}

#[cfg(test)]
mod tests {
    use super::{HookEvent::*, *};

    #[test]
    fn an_agent_is_told_of_each_revision_once() {
        let (mut turn, id) = (Turn::default(), NoteId::random());
        turn.set_waiting([(id.clone(), 1)].into());
        assert_eq!(turn.untold(), std::slice::from_ref(&id));
        turn.wake();
        turn.apply(TurnEnded, 0);
        turn.set_waiting([(id.clone(), 1)].into());
        assert_eq!(turn.untold(), []);
        turn.set_waiting([(id.clone(), 2)].into());
        assert_eq!(turn.untold(), [id]);
    }

    #[test]
    fn only_the_persons_prompts_count_as_use() {
        let mut turn = Turn::default();
        turn.apply(Opened, 1);
        turn.wake();
        turn.apply(TurnStarted, 2);
        turn.apply(Compacted, 3);
        assert_eq!((turn.used_at, turn.state), (1, TurnState::Busy));
        turn.apply(TurnStarted, 4);
        assert_eq!(turn.used_at, 4);
    }

    #[test]
    fn a_finished_tool_ends_the_wait_for_approval_and_starts_no_turn() {
        let mut turn = Turn::default();
        turn.apply(ToolFinished, 0);
        assert_eq!(turn.state, TurnState::Idle);
        turn.apply(ApprovalAsked, 0);
        // Hooks that run in the background can overtake each other.
        turn.apply(Editing("a.css".into()), 0);
        assert_eq!(turn.state, TurnState::NeedsApproval);
        turn.apply(ToolFinished, 0);
        assert_eq!(turn.state, TurnState::Busy);
    }
}
