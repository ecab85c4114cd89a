//! Keeps the pin numbers of a page distinct. A browser picks a number without knowing those that
//! were imported, or used while it had no host.

use anyhow::Result;
use rusqlite::params;

use super::{StoredNote, Transaction, columns::project_text};

/// The sessions whose pins can be shown together with those of page ?1 in project ?2.
const SAME_PAGE: &str = "url = ?1 AND (?2 = '' OR sessions.project IN ('', ?2) OR shown_in = ?2)";

impl Transaction<'_> {
    /// Gives `stored` a new number if another note of its page has the same. The new one is above
    /// `reserved`, which is the highest among the notes that arrive with it.
    pub(super) fn ensure_own_number(&self, stored: &mut StoredNote, reserved: u32) -> Result<()> {
        let note = &mut stored.note;
        let project = project_text(note.project.as_ref());
        let values = params![&*note.url, project, note.draft.number, note.draft.id];
        let mut taken = self.db.prepare_cached(&format!(
            "SELECT 1 FROM sessions CROSS JOIN notes ON session = sessions.id
             WHERE {SAME_PAGE} AND entry ->> '$.note.number' = ?3 AND notes.id <> ?4"
        ))?;
        if !taken.exists(values)? {
            return Ok(());
        }
        let sql = format!("SELECT max(last_number) FROM sessions WHERE {SAME_PAGE}");
        let last: u32 = self.db.prepare_cached(&sql)?.query_one(&values[..2], |row| row.get(0))?;
        note.renumber(last.max(reserved).saturating_add(1));
        // `stored` may be only an outline, which must not replace the whole draft.
        let sql = "UPDATE drafts SET draft = json_set(draft, '$.number', ?) WHERE note = ?";
        self.db.prepare_cached(sql)?.execute(params![note.draft.number, stored.sequence])?;
        Ok(())
    }
}
