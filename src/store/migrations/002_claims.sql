-- A note's whole state moves into `entry.note`, whose draft is no longer a field of its own.
-- A holder gets a `kind`, in place of the prefix `cmd-` in its id.

ALTER TABLE notes RENAME COLUMN hold_until TO claim_expires_at;
ALTER TABLE notes ADD COLUMN claim_since INTEGER;
DROP INDEX notes_by_hold_end;
CREATE INDEX notes_by_claim_expiry ON notes (claim_expires_at, claim_since)
    WHERE claim_expires_at IS NOT NULL;

WITH claims AS MATERIALIZED (
    SELECT sequence,
        replace(entry ->> '$.note.holder.id', 'cmd-', '') AS agent,
        instr(entry ->> '$.note.holder.id', 'cmd-') > 0 AS is_command,
        status <> 'pending' OR question AS is_working,
        entry ->> '$.news' AS news
    FROM notes
)
UPDATE notes SET entry = json_object(
    'submission', entry -> '$.submission',
    'located', entry -> '$.located',
    'note', json_patch(json_patch(entry -> '$.note', entry -> '$.note.draft'), json_object(
        'draft', NULL,
        'live', entry -> '$.live',
        'holder', json(iif(agent IS NULL, NULL, json_object(
            'id', agent,
            'kind', iif(is_command, 'command', 'server'),
            'claim', CASE
                WHEN is_working THEN 'working'
                WHEN delivered OR news IS NOT NULL THEN 'delivered'
                ELSE 'reserved' END,
            'since', coalesce(
                claim_expires_at - iif(is_working AND is_command, 3600000, 600000), updated_at),
            'partner', entry -> '$.partner'))),
        'update', json(iif(news IS NULL, NULL, json_object(
            'kind', news,
            'followsReading', json('true'),
            'readBy', json(iif(delivered AND agent IS NOT NULL, json_array(agent), '[]')))))))),
    holder = replace(holder, 'cmd-', ''),
    claim_expires_at = iif(is_working AND NOT is_command, NULL, claim_expires_at)
FROM claims WHERE claims.sequence = notes.sequence;

UPDATE notes SET claim_since = entry ->> '$.note.holder.since' WHERE claim_expires_at IS NOT NULL;
-- An open note of another machine has the holder '', so that no agent here can claim it.
UPDATE notes SET holder = '' WHERE holder IS NOT NULL AND project LIKE 'via %';
UPDATE notes SET question = 1 WHERE status IN ('resolved', 'dismissed')
    AND entry ->> '$.note.thread[#-1].role' = 'agent'
    AND entry ->> '$.note.thread[#-1].kind' = 'reply';

-- The project that the person moved this session's site to. That project's pages show its pins too.
ALTER TABLE sessions ADD COLUMN shown_in TEXT;

-- Whether the person took the note back. If not, they deleted it.
ALTER TABLE withdrawals ADD COLUMN is_taken_back INTEGER NOT NULL DEFAULT 0;

UPDATE withdrawals SET holder = replace(holder, 'cmd-', '');

ALTER TABLE announcements RENAME TO webhook_events;
ALTER TABLE webhook_events RENAME COLUMN entries TO notes;
UPDATE webhook_events SET notes = (
    SELECT json_group_array(json_patch(
        json_patch(value -> '$.note', value -> '$.note.draft'),
        json_object('draft', NULL, 'holder', NULL, 'update', json(iif(value ->> '$.news' IS NULL, NULL,
            json_object('kind', value -> '$.news', 'followsReading', json('true'), 'readBy', json_array()))))))
    FROM json_each(webhook_events.notes));

ALTER TABLE parcels RENAME TO remote_outbox;
ALTER TABLE remote_outbox RENAME COLUMN parcel TO item;
UPDATE remote_outbox SET item = json_object('notes', json_set(item -> '$.hand', '$.notes', json((
    SELECT json_group_array(json(iif(value -> '$.holder' IS NULL, value, json_set(value,
        '$.holder.kind', iif(instr(value ->> '$.holder.id', 'cmd-'), 'command', 'server'),
        '$.holder.id', replace(value ->> '$.holder.id', 'cmd-', ''),
        '$.holder.claim', 'reserved',
        '$.holder.since', 0))))
    FROM json_each(item, '$.hand.notes')))))
WHERE item -> '$.hand' IS NOT NULL;
UPDATE remote_outbox SET item = json_set(item, '$.recall.to', json_object('project', item -> '$.recall.to'))
WHERE item -> '$.recall' IS NOT NULL;

CREATE INDEX events_by_note ON events (note);

-- Notes on the demo page had no project, and so were for every agent.
UPDATE sessions SET project = 'demo' WHERE project = '' AND url LIKE 'file:%/browser/demo.html';
UPDATE notes SET project = 'demo', entry = json_set(entry, '$.note.project', 'demo')
WHERE session IN (SELECT id FROM sessions WHERE project = 'demo');

-- A note's own text is masked whenever it is read. These columns are read as they are.
UPDATE sessions SET url = mask_secrets(url), title = mask_secrets(title);
UPDATE events SET url = mask_secrets(url);
UPDATE deliveries SET body = mask_secrets(body);

UPDATE notes SET entry = repair_marks(entry);
UPDATE drafts SET draft = repair_marks(draft);
UPDATE webhook_events SET notes = repair_marks(notes);
UPDATE remote_outbox SET item = repair_marks(item);

-- A deleted note leaves the webhooks that wait. Those of its submission's other notes are still sent.
CREATE TRIGGER webhooks_forget_note AFTER DELETE ON notes BEGIN
    UPDATE webhook_events SET notes = (
        SELECT json_group_array(json(value)) FROM json_each(webhook_events.notes)
        WHERE value ->> 'id' <> old.id)
    WHERE instr(notes, old.id);
    DELETE FROM webhook_events WHERE notes = '[]';
    DELETE FROM deliveries WHERE instr(body, old.id) AND NOT EXISTS (
        SELECT 1 FROM json_each(body, '$.data.annotations') WHERE value ->> 'id' <> old.id);
    UPDATE deliveries SET body = json_set(body, '$.data.annotations', json((
        SELECT json_group_array(json(value)) FROM json_each(body, '$.data.annotations')
        WHERE value ->> 'id' <> old.id)))
    WHERE instr(body, old.id);
END;

CREATE INDEX notes_by_number ON notes (session, entry ->> '$.note.number');
CREATE INDEX sessions_by_url ON sessions (url);
