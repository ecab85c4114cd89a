//! Who has which note. Taking is one transaction, so two agents never get the same one.

use std::collections::HashSet;

use anyhow::Result;
use rusqlite::{Connection, params};
use serde::Serialize;

use super::{
    Depth, Entry, Filter, Outlast, Store,
    events::log,
    query::{self, Unheld},
};
use crate::model::*;

const MINUTE: Millis = 60_000;
/// How long a note waits for the agent that took it to acknowledge it.
pub(super) const UNACKNOWLEDGED_HOLD: Millis = 10 * MINUTE;
/// No process stands for a command's agent, so its work on a note must lapse too.
const COMMAND_WORK_HOLD: Millis = 60 * MINUTE;
/// More notes than one result can carry.
const CANDIDATES: usize = 200;

/// A note that the person deleted after an agent took it.
#[derive(Debug, Clone, Serialize)]
pub struct Withdrawal {
    pub id: NoteId,
    pub number: u32,
}

/// What a watch would find.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Waiting {
    Nothing,
    /// Only notes from the live switch, the first sent at this time.
    Live(Millis),
    Work,
}

/// What a watch took.
#[derive(Debug, Default)]
pub struct Taken {
    pub entries: Vec<Entry>,
    pub withdrawals: Vec<Withdrawal>,
    /// Whether more is waiting for this agent than fitted.
    pub more: bool,
}

impl Entry {
    fn hold(&mut self, agent: &Holder) {
        if !self.is_held_by(&agent.id) {
            self.note.holder = Some(agent.clone());
            self.delivered = false;
        }
        self.extend_hold();
    }

    pub(super) fn extend_hold(&mut self) {
        let by_command = self.note.holder.as_ref().is_some_and(|holder| holder.id.is_command());
        let at_work = self.note.status == Status::Acknowledged || self.note.awaits_answer();
        self.hold_until = match (at_work, by_command) {
            (false, _) => Some(now() + UNACKNOWLEDGED_HOLD),
            (true, true) => Some(now() + COMMAND_WORK_HOLD),
            (true, false) => None,
        };
    }

    pub(super) fn release(&mut self, db: &Connection) -> Result<()> {
        let holder = self.note.holder.take();
        self.note.status = Status::Pending;
        self.hold_until = None;
        self.delivered = false;
        log(db, EventKind::Released, &self.note, holder.as_ref())?;
        self.save(db)
    }
}

/// What is new to `agent`: its own undelivered notes from any project, then unheld ones.
fn candidates(db: &Connection, agent: &AgentId, filter: &Filter) -> Result<Vec<i64>> {
    let mut own = db.prepare_cached(
        "SELECT sequence FROM notes WHERE holder = ?1 AND delivered = 0
         AND (?2 IS NULL OR session = ?2) ORDER BY sequence LIMIT ?3",
    )?;
    let own = own.query_map(params![agent, filter.session, CANDIDATES as u32], |row| row.get(0))?;
    let mut sequences: Vec<i64> = own.collect::<Result<_, _>>()?;
    sequences.extend(query::sequences(db, filter, Unheld::Only, 0, CANDIDATES)?);
    Ok(sequences)
}

fn take_withdrawals(db: &Connection, agent: &AgentId) -> Result<Vec<Withdrawal>> {
    let sql = "DELETE FROM withdrawals WHERE holder = ? RETURNING note, number";
    let mut delete = db.prepare_cached(sql)?;
    let rows =
        delete.query_map([agent], |row| Ok(Withdrawal { id: row.get(0)?, number: row.get(1)? }));
    Ok(rows?.collect::<Result<_, _>>()?)
}

pub(super) fn has_withdrawals(db: &Connection, agent: &AgentId) -> Result<bool> {
    Ok(db.prepare_cached("SELECT 1 FROM withdrawals WHERE holder = ?")?.exists([agent])?)
}

impl Store {
    /// Looks without taking, and so without a write lock.
    pub fn waiting(&self, agent: &AgentId, filter: &Filter) -> Result<Waiting> {
        self.read(|db| {
            if has_withdrawals(db, agent)? {
                return Ok(Waiting::Work);
            }
            let mut waiting = Waiting::Nothing;
            for sequence in candidates(db, agent, filter)? {
                let entry = Entry::at(db, sequence, Depth::Outline)?;
                if !entry.live {
                    return Ok(Waiting::Work);
                } else if waiting == Waiting::Nothing {
                    waiting = Waiting::Live(entry.note.created_at);
                }
            }
            Ok(waiting)
        })
    }

    /// Takes what is new to `agent`, for as long as `fits` says that there is room for it.
    /// The rest of a submission that does not fit is held for this agent's next watch.
    pub fn take(
        &self,
        agent: &Holder,
        filter: &Filter,
        depth: Depth,
        mut fits: impl FnMut(&Entry) -> bool,
    ) -> Result<Taken> {
        self.write(Outlast::Crash, |db| {
            let mut taken =
                Taken { withdrawals: take_withdrawals(db, &agent.id)?, ..Taken::default() };
            let mut submissions = HashSet::new();
            for sequence in candidates(db, &agent.id, filter)? {
                let mut shown = Entry::at(db, sequence, depth)?;
                if !fits(&shown) && !taken.entries.is_empty() {
                    taken.more = true;
                    break;
                }
                let mut entry = Entry::at(db, sequence, Depth::Outline)?;
                if entry.note.holder.is_none() {
                    submissions.insert(entry.submission.clone());
                }
                entry.hold(agent);
                entry.delivered = true;
                entry.note.seen = true;
                log(db, EventKind::Taken, &entry.note, Some(agent))?;
                entry.save(db)?;
                shown.note.holder = entry.note.holder;
                taken.entries.push(shown);
            }
            let rest = "SELECT sequence FROM notes
                        WHERE submission = ? AND status = 'pending' AND holder IS NULL";
            for submission in submissions {
                for mut entry in Entry::select(db, rest, [submission], Depth::Outline)? {
                    if filter.scope.covers(entry.note.project.as_deref()) {
                        entry.hold(agent);
                        entry.save(db)?;
                        taken.more = true;
                    }
                }
            }
            Ok(taken)
        })
    }

    /// Hands over the deletions that `agent` has missed.
    pub fn withdrawals(&self, agent: &AgentId) -> Result<Vec<Withdrawal>> {
        if !self.read(|db| has_withdrawals(db, agent))? {
            return Ok(Vec::new());
        }
        self.write(Outlast::Crash, |db| take_withdrawals(db, agent))
    }

    /// Undoes a watch whose result never reached the agent.
    pub fn give_back(&self, agent: &AgentId, notes: &[NoteId], lost: &[Withdrawal]) -> Result<()> {
        self.write(Outlast::Crash, |db| {
            let rest = "SELECT sequence FROM notes WHERE holder = ? AND submission = ?
                        AND delivered = 0 AND status = 'pending'";
            for id in notes {
                let Some(mut entry) = Entry::find(db, id, Depth::Outline)? else { continue };
                if !entry.is_held_by(agent) || !entry.note.status.is_open() {
                    continue;
                }
                entry.delivered = false;
                entry.note.seen = false;
                entry.save(db)?;
                for mut entry in
                    Entry::select(db, rest, params![agent, entry.submission], Depth::Outline)?
                {
                    // An answer stays with the agent that asked.
                    if entry.news.is_none() {
                        entry.release(db)?;
                    }
                }
            }
            let mut restore = db.prepare_cached("REPLACE INTO withdrawals VALUES (?, ?, ?, ?)")?;
            for Withdrawal { id, number } in lost {
                restore.execute(params![agent, id, number, now()])?;
            }
            Ok(())
        })
    }

    /// Ends the holds that have run out, and those of servers that `is_running` denies.
    /// Says whether there were any.
    pub fn release_lapsed(&self, is_running: impl Fn(&AgentId) -> bool) -> Result<bool> {
        let lapsed = |db: &Connection| -> Result<Vec<Entry>> {
            let run_out = "SELECT sequence FROM notes WHERE hold_until <= ?";
            let mut entries = Entry::select(db, run_out, [now()], Depth::Outline)?;
            let mut holders =
                db.prepare_cached("SELECT DISTINCT holder FROM notes WHERE holder IS NOT NULL")?;
            for holder in holders.query_map([], |row| row.get::<_, AgentId>(0))? {
                let holder = holder?;
                if !holder.is_command() && !is_running(&holder) {
                    let held = "SELECT sequence FROM notes WHERE holder = ?";
                    entries.extend(Entry::select(db, held, [holder], Depth::Outline)?);
                }
            }
            entries.sort_by_key(|entry| entry.sequence);
            entries.dedup_by_key(|entry| entry.sequence);
            Ok(entries)
        };
        if self.read(lapsed)?.is_empty() {
            return Ok(false);
        }
        self.write(Outlast::Crash, |db| {
            lapsed(db)?.iter_mut().try_for_each(|entry| entry.release(db)).map(|()| true)
        })
    }

    /// When the next hold runs out.
    pub fn next_lapse(&self) -> Result<Option<Millis>> {
        self.read(|db| {
            let sql = "SELECT min(hold_until) FROM notes WHERE hold_until IS NOT NULL";
            Ok(db.prepare_cached(sql)?.query_one([], |row| row.get(0))?)
        })
    }
}
