-- A store of format 1 with webhooks and notes still queued, as that release wrote it.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE sessions (
    id          TEXT PRIMARY KEY,
    url         TEXT NOT NULL,
    origin      TEXT NOT NULL,
    title       TEXT NOT NULL,
    project     TEXT NOT NULL,
    last_number INTEGER NOT NULL,
    updated_at  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO sessions VALUES('0345be34133b','https://shop.test/','https://shop.test','Shop','via ./far:/srv/shop',3,1798909343783);
INSERT INTO sessions VALUES('d6b08afdb763','https://blog.test/','https://blog.test','Shop','via ./far:/srv/shop',4,1798909343833);
INSERT INTO sessions VALUES('e701da8af283','https://docs.test/','https://docs.test','Shop','',2,1798909343622);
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
INSERT INTO notes VALUES(1,'d32aa4eac4a8','9e82c8c4de49','e701da8af283','','acknowledged',0,'cmd-f38c0603e262',1798912943581,1,1798909343581,'{"note":{"draft":{"id":"d32aa4eac4a8","number":1,"comment":"Held by a command","marks":[{"type":"select","color":"#e94560","position":{"x":40.0,"y":80.0,"w":96.0,"h":32.0},"element":{"selector":"#buy","fallbackSelectors":[{"type":"id","value":"#buy"},{"type":"cssPath","value":"body > main > button:nth-child(2)"},{"type":"contentHash","value":"Buy-b87f015"}],"tagName":"button","classes":["primary"],"elementText":"Buy","contentHash":"Buy-b87f015","rect":{"x":40.0,"y":80.0,"w":96.0,"h":32.0}},"encloses":[],"tweaks":[]}],"viewport":{"width":1280,"height":720,"scrollX":0.0,"scrollY":0.0,"pixelRatio":1.0,"colorScheme":"light"},"references":[],"steps":[],"console":[]},"url":"https://docs.test/","sessionId":"e701da8af283","status":"acknowledged","revision":1,"seen":true,"holder":{"id":"cmd-f38c0603e262","name":"Agent"},"thread":[],"createdAt":1798909343506,"updatedAt":1798909343581},"submission":"9e82c8c4de49","live":false,"holdUntil":1798912943581,"delivered":true}');
INSERT INTO notes VALUES(2,'b2c0cb2e3045','dfe2cb6404e4','e701da8af283','','resolved',0,NULL,NULL,1,1798909343750,'{"note":{"draft":{"id":"b2c0cb2e3045","number":2,"comment":"Resolved, with a question","marks":[{"type":"select","color":"#e94560","position":{"x":40.0,"y":80.0,"w":96.0,"h":32.0},"element":{"selector":"#buy","fallbackSelectors":[{"type":"id","value":"#buy"},{"type":"cssPath","value":"body > main > button:nth-child(2)"},{"type":"contentHash","value":"Buy-b87f015"}],"tagName":"button","classes":["primary"],"elementText":"Buy","contentHash":"Buy-b87f015","rect":{"x":40.0,"y":80.0,"w":96.0,"h":32.0}},"encloses":[],"tweaks":[]}],"viewport":{"width":1280,"height":720,"scrollX":0.0,"scrollY":0.0,"pixelRatio":1.0,"colorScheme":"light"},"references":[],"steps":[],"console":[]},"url":"https://docs.test/","sessionId":"e701da8af283","status":"resolved","revision":1,"seen":true,"holder":{"id":"cmd-f38c0603e262","name":"Agent"},"thread":[{"role":"agent","kind":"resolved","by":"Agent","text":"","at":1798909343692},{"role":"agent","kind":"reply","by":"Agent","text":"The footer too?","at":1798909343750}],"createdAt":1798909343622,"updatedAt":1798909343750},"submission":"dfe2cb6404e4","live":false,"holdUntil":1798909943692,"delivered":true}');
INSERT INTO notes VALUES(3,'5819bf9c4dec','4f3444652573','0345be34133b','via ./far:/srv/shop','pending',0,'cmd-f55a1bda255b',NULL,0,1798909343805,'{"note":{"draft":{"id":"5819bf9c4dec","number":3,"comment":"For the other machine","marks":[{"type":"select","color":"#e94560","position":{"x":40.0,"y":80.0,"w":96.0,"h":32.0},"element":{"selector":"#buy","fallbackSelectors":[{"type":"id","value":"#buy"},{"type":"cssPath","value":"body > main > button:nth-child(2)"},{"type":"contentHash","value":"Buy-b87f015"}],"tagName":"button","classes":["primary"],"elementText":"Buy","contentHash":"Buy-b87f015","rect":{"x":40.0,"y":80.0,"w":96.0,"h":32.0}},"encloses":[],"tweaks":[]}],"viewport":{"width":1280,"height":720,"scrollX":0.0,"scrollY":0.0,"pixelRatio":1.0,"colorScheme":"light"},"references":[],"steps":[],"console":[]},"url":"https://shop.test/","sessionId":"0345be34133b","project":"via ./far:/srv/shop","status":"pending","revision":2,"seen":false,"thread":[{"role":"person","kind":"reply","text":"And bold","at":1798909343805}],"createdAt":1798909343783,"updatedAt":1798909343805},"submission":"4f3444652573","live":false,"delivered":false,"news":"answered"}');
INSERT INTO notes VALUES(4,'f17cb7023e74','b2de4ebe65f9','d6b08afdb763','via ./far:/srv/shop','pending',0,'cmd-f55a1bda255b',NULL,0,1798909343833,'{"note":{"draft":{"id":"f17cb7023e74","number":4,"comment":"Recalled","marks":[{"type":"select","color":"#e94560","position":{"x":40.0,"y":80.0,"w":96.0,"h":32.0},"element":{"selector":"#buy","fallbackSelectors":[{"type":"id","value":"#buy"},{"type":"cssPath","value":"body > main > button:nth-child(2)"},{"type":"contentHash","value":"Buy-b87f015"}],"tagName":"button","classes":["primary"],"elementText":"Buy","contentHash":"Buy-b87f015","rect":{"x":40.0,"y":80.0,"w":96.0,"h":32.0}},"encloses":[],"tweaks":[]}],"viewport":{"width":1280,"height":720,"scrollX":0.0,"scrollY":0.0,"pixelRatio":1.0,"colorScheme":"light"},"references":[],"steps":[],"console":[]},"url":"https://blog.test/","sessionId":"d6b08afdb763","project":"via ./far:/srv/shop","status":"pending","revision":1,"seen":false,"thread":[],"createdAt":1798909343833,"updatedAt":1798909343833},"submission":"b2de4ebe65f9","live":false,"delivered":false}');
CREATE TABLE drafts (
    note  INTEGER PRIMARY KEY REFERENCES notes ON DELETE CASCADE,
    draft TEXT NOT NULL
) STRICT;
INSERT INTO drafts VALUES(1,'{"id":"d32aa4eac4a8","number":1,"comment":"Held by a command","marks":[{"type":"select","color":"#e94560","position":{"x":40.0,"y":80.0,"w":96.0,"h":32.0},"element":{"selector":"#buy","fallbackSelectors":[{"type":"id","value":"#buy"},{"type":"cssPath","value":"body > main > button:nth-child(2)"},{"type":"contentHash","value":"Buy-b87f015"}],"tagName":"button","classes":["primary"],"elementText":"Buy","contentHash":"Buy-b87f015","rect":{"x":40.0,"y":80.0,"w":96.0,"h":32.0}},"encloses":[],"tweaks":[]}],"viewport":{"width":1280,"height":720,"scrollX":0.0,"scrollY":0.0,"pixelRatio":1.0,"colorScheme":"light"},"references":[],"steps":[],"console":[]}');
INSERT INTO drafts VALUES(2,'{"id":"b2c0cb2e3045","number":2,"comment":"Resolved, with a question","marks":[{"type":"select","color":"#e94560","position":{"x":40.0,"y":80.0,"w":96.0,"h":32.0},"element":{"selector":"#buy","fallbackSelectors":[{"type":"id","value":"#buy"},{"type":"cssPath","value":"body > main > button:nth-child(2)"},{"type":"contentHash","value":"Buy-b87f015"}],"tagName":"button","classes":["primary"],"elementText":"Buy","contentHash":"Buy-b87f015","rect":{"x":40.0,"y":80.0,"w":96.0,"h":32.0}},"encloses":[],"tweaks":[]}],"viewport":{"width":1280,"height":720,"scrollX":0.0,"scrollY":0.0,"pixelRatio":1.0,"colorScheme":"light"},"references":[],"steps":[],"console":[]}');
INSERT INTO drafts VALUES(3,'{"id":"5819bf9c4dec","number":3,"comment":"For the other machine","marks":[{"type":"select","color":"#e94560","position":{"x":40.0,"y":80.0,"w":96.0,"h":32.0},"element":{"selector":"#buy","fallbackSelectors":[{"type":"id","value":"#buy"},{"type":"cssPath","value":"body > main > button:nth-child(2)"},{"type":"contentHash","value":"Buy-b87f015"}],"tagName":"button","classes":["primary"],"elementText":"Buy","contentHash":"Buy-b87f015","rect":{"x":40.0,"y":80.0,"w":96.0,"h":32.0}},"encloses":[],"tweaks":[]}],"viewport":{"width":1280,"height":720,"scrollX":0.0,"scrollY":0.0,"pixelRatio":1.0,"colorScheme":"light"},"references":[],"steps":[],"console":[]}');
INSERT INTO drafts VALUES(4,'{"id":"f17cb7023e74","number":4,"comment":"Recalled","marks":[{"type":"select","color":"#e94560","position":{"x":40.0,"y":80.0,"w":96.0,"h":32.0},"element":{"selector":"#buy","fallbackSelectors":[{"type":"id","value":"#buy"},{"type":"cssPath","value":"body > main > button:nth-child(2)"},{"type":"contentHash","value":"Buy-b87f015"}],"tagName":"button","classes":["primary"],"elementText":"Buy","contentHash":"Buy-b87f015","rect":{"x":40.0,"y":80.0,"w":96.0,"h":32.0}},"encloses":[],"tweaks":[]}],"viewport":{"width":1280,"height":720,"scrollX":0.0,"scrollY":0.0,"pixelRatio":1.0,"colorScheme":"light"},"references":[],"steps":[],"console":[]}');
CREATE TABLE pictures (
    note INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
    id   TEXT NOT NULL,
    PRIMARY KEY (note, id)
) STRICT, WITHOUT ROWID;
CREATE TABLE tallies (
    project  TEXT NOT NULL,
    status   TEXT NOT NULL,
    question INTEGER NOT NULL,
    notes    INTEGER NOT NULL,
    PRIMARY KEY (project, status, question)
) STRICT, WITHOUT ROWID;
INSERT INTO tallies VALUES('','acknowledged',0,1);
INSERT INTO tallies VALUES('','pending',0,0);
INSERT INTO tallies VALUES('','resolved',0,1);
INSERT INTO tallies VALUES('via ./far:/srv/shop','pending',0,2);
CREATE TABLE actions (id TEXT PRIMARY KEY, at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO actions VALUES('0a39bde8f0f1',1798909343805);
INSERT INTO actions VALUES('4f3444652573',1798909343783);
INSERT INTO actions VALUES('9e82c8c4de49',1798909343506);
INSERT INTO actions VALUES('b2de4ebe65f9',1798909343833);
INSERT INTO actions VALUES('dfe2cb6404e4',1798909343622);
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
INSERT INTO events VALUES(1,1798909343508,'submitted','d32aa4eac4a8','e701da8af283','https://docs.test/','',NULL);
INSERT INTO events VALUES(2,1798909343581,'acknowledged','d32aa4eac4a8','e701da8af283','https://docs.test/','','Agent');
INSERT INTO events VALUES(3,1798909343622,'submitted','b2c0cb2e3045','e701da8af283','https://docs.test/','',NULL);
INSERT INTO events VALUES(4,1798909343692,'resolved','b2c0cb2e3045','e701da8af283','https://docs.test/','','Agent');
INSERT INTO events VALUES(5,1798909343750,'replied','b2c0cb2e3045','e701da8af283','https://docs.test/','','Agent');
INSERT INTO events VALUES(6,1798909343783,'submitted','5819bf9c4dec','0345be34133b','https://shop.test/','via ./far:/srv/shop',NULL);
INSERT INTO events VALUES(7,1798909343805,'answered','5819bf9c4dec','0345be34133b','https://shop.test/','via ./far:/srv/shop',NULL);
INSERT INTO events VALUES(8,1798909343833,'submitted','f17cb7023e74','d6b08afdb763','https://blog.test/','via ./far:/srv/shop',NULL);
CREATE TABLE choices (
    origin     TEXT PRIMARY KEY,
    project    TEXT NOT NULL,
    by_person  INTEGER NOT NULL,
    port_owner TEXT
) STRICT, WITHOUT ROWID;
INSERT INTO choices VALUES('https://shop.test','via ./far:/srv/shop',1,NULL);
CREATE TABLE announcements (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    occasion TEXT NOT NULL,
    at       INTEGER NOT NULL,
    entries  TEXT NOT NULL
) STRICT;
INSERT INTO announcements VALUES(1,'"submitted"',1798909343784,'[{"note":{"draft":{"id":"5819bf9c4dec","number":3,"comment":"For the other machine","marks":[{"type":"select","color":"#e94560","position":{"x":40.0,"y":80.0,"w":96.0,"h":32.0},"element":{"selector":"#buy","fallbackSelectors":[{"type":"id","value":"#buy"},{"type":"cssPath","value":"body > main > button:nth-child(2)"},{"type":"contentHash","value":"Buy-b87f015"}],"tagName":"button","classes":["primary"],"elementText":"Buy","contentHash":"Buy-b87f015","rect":{"x":40.0,"y":80.0,"w":96.0,"h":32.0}},"encloses":[],"tweaks":[]}],"viewport":{"width":1280,"height":720,"scrollX":0.0,"scrollY":0.0,"pixelRatio":1.0,"colorScheme":"light"},"references":[],"steps":[],"console":[]},"url":"https://shop.test/","sessionId":"0345be34133b","project":"via ./far:/srv/shop","status":"pending","revision":1,"seen":false,"thread":[],"createdAt":1798909343783,"updatedAt":1798909343783},"submission":"4f3444652573","live":false,"delivered":false}]');
INSERT INTO announcements VALUES(2,'"answered"',1798909343806,'[{"note":{"draft":{"id":"5819bf9c4dec","number":3,"comment":"For the other machine","marks":[{"type":"select","color":"#e94560","position":{"x":40.0,"y":80.0,"w":96.0,"h":32.0},"element":{"selector":"#buy","fallbackSelectors":[{"type":"id","value":"#buy"},{"type":"cssPath","value":"body > main > button:nth-child(2)"},{"type":"contentHash","value":"Buy-b87f015"}],"tagName":"button","classes":["primary"],"elementText":"Buy","contentHash":"Buy-b87f015","rect":{"x":40.0,"y":80.0,"w":96.0,"h":32.0}},"encloses":[],"tweaks":[]}],"viewport":{"width":1280,"height":720,"scrollX":0.0,"scrollY":0.0,"pixelRatio":1.0,"colorScheme":"light"},"references":[],"steps":[],"console":[]},"url":"https://shop.test/","sessionId":"0345be34133b","project":"via ./far:/srv/shop","status":"pending","revision":2,"seen":false,"thread":[{"role":"person","kind":"reply","text":"And bold","at":1798909343805}],"createdAt":1798909343783,"updatedAt":1798909343805},"submission":"4f3444652573","live":false,"delivered":false,"news":"answered"}]');
INSERT INTO announcements VALUES(3,'"submitted"',1798909343834,'[{"note":{"draft":{"id":"f17cb7023e74","number":4,"comment":"Recalled","marks":[{"type":"select","color":"#e94560","position":{"x":40.0,"y":80.0,"w":96.0,"h":32.0},"element":{"selector":"#buy","fallbackSelectors":[{"type":"id","value":"#buy"},{"type":"cssPath","value":"body > main > button:nth-child(2)"},{"type":"contentHash","value":"Buy-b87f015"}],"tagName":"button","classes":["primary"],"elementText":"Buy","contentHash":"Buy-b87f015","rect":{"x":40.0,"y":80.0,"w":96.0,"h":32.0}},"encloses":[],"tweaks":[]}],"viewport":{"width":1280,"height":720,"scrollX":0.0,"scrollY":0.0,"pixelRatio":1.0,"colorScheme":"light"},"references":[],"steps":[],"console":[]},"url":"https://blog.test/","sessionId":"d6b08afdb763","project":"via ./far:/srv/shop","status":"pending","revision":1,"seen":false,"thread":[],"createdAt":1798909343833,"updatedAt":1798909343833},"submission":"b2de4ebe65f9","live":false,"delivered":false}]');
CREATE TABLE deliveries (
    id       TEXT NOT NULL UNIQUE,
    url      TEXT NOT NULL,
    at       INTEGER NOT NULL,
    due      INTEGER,
    failures INTEGER NOT NULL DEFAULT 0,
    failure  TEXT,
    body     TEXT NOT NULL
) STRICT;
CREATE TABLE parcels (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    remote   TEXT NOT NULL,
    note     TEXT,
    parcel   TEXT NOT NULL
) STRICT;
INSERT INTO parcels VALUES(1,'via ./far:',NULL,'{"hand":{"id":"1a8e3b39d781","title":"Shop","live":false,"notes":[{"id":"5819bf9c4dec","number":3,"comment":"For the other machine","marks":[{"type":"select","color":"#e94560","position":{"x":40.0,"y":80.0,"w":96.0,"h":32.0},"element":{"selector":"#buy","fallbackSelectors":[{"type":"id","value":"#buy"},{"type":"cssPath","value":"body > main > button:nth-child(2)"},{"type":"contentHash","value":"Buy-b87f015"}],"tagName":"button","classes":["primary"],"elementText":"Buy","contentHash":"Buy-b87f015","rect":{"x":40.0,"y":80.0,"w":96.0,"h":32.0}},"encloses":[],"tweaks":[]}],"viewport":{"width":1280,"height":720,"scrollX":0.0,"scrollY":0.0,"pixelRatio":1.0,"colorScheme":"light"},"references":[],"steps":[],"console":[],"url":"https://shop.test/","sessionId":"0345be34133b","project":"via ./far:/srv/shop","status":"pending","revision":1,"seen":false,"thread":[],"createdAt":1798909343783,"updatedAt":1798909343783}]}}');
INSERT INTO parcels VALUES(2,'via ./far:','5819bf9c4dec','{"act":{"id":"97e87298990c","note":"5819bf9c4dec","action":{"kind":"answer","text":"And bold"}}}');
INSERT INTO parcels VALUES(3,'via ./far:',NULL,'{"hand":{"id":"f4b585dd966b","title":"Shop","live":false,"notes":[{"id":"f17cb7023e74","number":4,"comment":"Recalled","marks":[{"type":"select","color":"#e94560","position":{"x":40.0,"y":80.0,"w":96.0,"h":32.0},"element":{"selector":"#buy","fallbackSelectors":[{"type":"id","value":"#buy"},{"type":"cssPath","value":"body > main > button:nth-child(2)"},{"type":"contentHash","value":"Buy-b87f015"}],"tagName":"button","classes":["primary"],"elementText":"Buy","contentHash":"Buy-b87f015","rect":{"x":40.0,"y":80.0,"w":96.0,"h":32.0}},"encloses":[],"tweaks":[]}],"viewport":{"width":1280,"height":720,"scrollX":0.0,"scrollY":0.0,"pixelRatio":1.0,"colorScheme":"light"},"references":[],"steps":[],"console":[],"url":"https://blog.test/","sessionId":"d6b08afdb763","project":"via ./far:/srv/shop","status":"pending","revision":1,"seen":false,"thread":[],"createdAt":1798909343833,"updatedAt":1798909343833}]}}');
INSERT INTO parcels VALUES(4,'via ./far:','f17cb7023e74','{"recall":{"note":"f17cb7023e74","to":null}}');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('events',8);
INSERT INTO sqlite_sequence VALUES('notes',4);
INSERT INTO sqlite_sequence VALUES('parcels',4);
INSERT INTO sqlite_sequence VALUES('announcements',3);
CREATE INDEX sessions_by_origin ON sessions (origin);
CREATE INDEX sessions_by_time ON sessions (updated_at);
CREATE INDEX notes_by_project ON notes (project, status, sequence, holder, delivered);
CREATE INDEX notes_by_session ON notes (session, status, sequence, holder, delivered);
CREATE INDEX notes_by_submission ON notes (submission);
CREATE INDEX notes_by_holder ON notes (holder, delivered) WHERE holder IS NOT NULL;
CREATE INDEX notes_by_hold_end ON notes (hold_until) WHERE hold_until IS NOT NULL;
CREATE INDEX pictures_by_id ON pictures (id);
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
CREATE INDEX deliveries_by_time ON deliveries (url, due);
CREATE INDEX parcels_by_remote ON parcels (remote, sequence);
COMMIT;
PRAGMA user_version = 1;
