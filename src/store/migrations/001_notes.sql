-- `project` is '' for none, so that it can be part of a key.

CREATE TABLE sessions (
    id          TEXT PRIMARY KEY,
    url         TEXT NOT NULL,
    origin      TEXT NOT NULL,
    title       TEXT NOT NULL,
    project     TEXT NOT NULL,
    last_number INTEGER NOT NULL,
    updated_at  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX sessions_by_origin ON sessions (origin);
CREATE INDEX sessions_by_time ON sessions (updated_at);

-- `entry` is the truth, as JSON. The other columns repeat parts of it for the indexes.
CREATE TABLE notes (
    sequence   INTEGER PRIMARY KEY AUTOINCREMENT,
    id         TEXT NOT NULL UNIQUE,
    submission TEXT NOT NULL,
    session    TEXT NOT NULL,
    project    TEXT NOT NULL,
    status     TEXT NOT NULL,
    question   INTEGER NOT NULL,
    holder     TEXT,
    hold_until INTEGER,
    delivered  INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    entry      TEXT NOT NULL
) STRICT;
CREATE INDEX notes_by_project ON notes (project, status, sequence, holder, delivered);
CREATE INDEX notes_by_session ON notes (session, status, sequence, holder, delivered);
CREATE INDEX notes_by_submission ON notes (submission);
CREATE INDEX notes_by_holder ON notes (holder, delivered) WHERE holder IS NOT NULL;
CREATE INDEX notes_by_hold_end ON notes (hold_until) WHERE hold_until IS NOT NULL;

-- The whole draft. `entry` leaves out its bulky parts, which a list of notes never needs.
CREATE TABLE drafts (
    note  INTEGER PRIMARY KEY REFERENCES notes ON DELETE CASCADE,
    draft TEXT NOT NULL
) STRICT;

CREATE TABLE pictures (
    note INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
    id   TEXT NOT NULL,
    PRIMARY KEY (note, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX pictures_by_id ON pictures (id);

-- Running counts, so that the badge costs the same with any number of notes.
CREATE TABLE tallies (
    project  TEXT NOT NULL,
    status   TEXT NOT NULL,
    question INTEGER NOT NULL,
    notes    INTEGER NOT NULL,
    PRIMARY KEY (project, status, question)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER tally_insert AFTER INSERT ON notes BEGIN
    INSERT INTO tallies VALUES (new.project, new.status, new.question, 1)
    ON CONFLICT DO UPDATE SET notes = notes + 1;
END;
CREATE TRIGGER tally_delete AFTER DELETE ON notes BEGIN
    UPDATE tallies SET notes = notes - 1
    WHERE (project, status, question) = (old.project, old.status, old.question);
END;
CREATE TRIGGER tally_update AFTER UPDATE ON notes
WHEN (old.project, old.status, old.question) <> (new.project, new.status, new.question) BEGIN
    UPDATE tallies SET notes = notes - 1
    WHERE (project, status, question) = (old.project, old.status, old.question);
    INSERT INTO tallies VALUES (new.project, new.status, new.question, 1)
    ON CONFLICT DO UPDATE SET notes = notes + 1;
END;

-- Submissions and actions already carried out. A resend finds its id here.
CREATE TABLE actions (id TEXT PRIMARY KEY, at INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- Deleted notes whose holder has not been told yet.
CREATE TABLE withdrawals (
    holder TEXT NOT NULL,
    note   TEXT NOT NULL,
    number INTEGER NOT NULL,
    at     INTEGER NOT NULL,
    PRIMARY KEY (holder, note)
) STRICT, WITHOUT ROWID;

CREATE TABLE events (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    at       INTEGER NOT NULL,
    kind     TEXT NOT NULL,
    note     TEXT NOT NULL,
    session  TEXT NOT NULL,
    url      TEXT NOT NULL,
    project  TEXT NOT NULL,
    agent    TEXT
) STRICT;

-- An origin's project, as the person chose it or its source paths showed it, and who served its
-- port at the time.
CREATE TABLE choices (
    origin     TEXT PRIMARY KEY,
    project    TEXT NOT NULL,
    by_person  INTEGER NOT NULL,
    port_owner TEXT
) STRICT, WITHOUT ROWID;

-- The person's actions that webhooks have yet to be made of.
CREATE TABLE announcements (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    occasion TEXT NOT NULL,
    at       INTEGER NOT NULL,
    entries  TEXT NOT NULL
) STRICT;

-- `due` is the time of the next attempt, or the end of a claim, or NULL once it is given up.
CREATE TABLE deliveries (
    id       TEXT NOT NULL UNIQUE,
    url      TEXT NOT NULL,
    at       INTEGER NOT NULL,
    due      INTEGER,
    failures INTEGER NOT NULL DEFAULT 0,
    failure  TEXT,
    body     TEXT NOT NULL
) STRICT;
CREATE INDEX deliveries_by_time ON deliveries (url, due);

-- What other machines have yet to acknowledge, in order. `note` is NULL for a bundle of notes.
CREATE TABLE parcels (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    remote   TEXT NOT NULL,
    note     TEXT,
    parcel   TEXT NOT NULL
) STRICT;
CREATE INDEX parcels_by_remote ON parcels (remote, sequence);
