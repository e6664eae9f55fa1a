-- A file that was read. Its rows and reports are kept, so the project serves after the file is gone.
CREATE TABLE imports (
    id          INTEGER PRIMARY KEY,
    path        TEXT NOT NULL,
    fingerprint TEXT NOT NULL UNIQUE, -- of the file's bytes and of how they were read
    layout      TEXT NOT NULL,        -- JSON: the sheet, the header row, the columns and their roles
    counts      TEXT NOT NULL,        -- JSON: rows, reports, empty, duplicates, joined
    imported_at TEXT NOT NULL         -- every time is UTC, in RFC 3339
) STRICT;

-- Each different report text, once. It never changes: an amended report has another text.
CREATE TABLE texts (
    id   INTEGER PRIMARY KEY,
    key  BLOB NOT NULL UNIQUE, -- the first 16 bytes of the body's SHA-256
    body TEXT NOT NULL
) STRICT;

-- In the order of their first rows.
CREATE TABLE reports (
    id         INTEGER PRIMARY KEY,
    import     INTEGER NOT NULL REFERENCES imports,
    first_row  INTEGER NOT NULL,
    identifier TEXT NOT NULL,
    patient    TEXT NOT NULL,
    date       TEXT NOT NULL,           -- of the exam, in ISO 8601; empty if not known
    text       INTEGER REFERENCES texts -- NULL for a row with no report
) STRICT;

CREATE TABLE rows (
    id     INTEGER PRIMARY KEY,
    report INTEGER NOT NULL REFERENCES reports,
    number INTEGER NOT NULL,
    cells  BLOB NOT NULL -- for each cell: its kind, its value and its number format
) STRICT;
CREATE INDEX rows_by_report ON rows (report);

-- One way of labelling: a model, and the settings that can change what it answers.
CREATE TABLE runs (
    id         INTEGER PRIMARY KEY,
    model_hash TEXT NOT NULL,
    model_name TEXT NOT NULL,
    settings   TEXT NOT NULL,
    sections   TEXT NOT NULL, -- JSON: the names that its sectioner can give
    started_at TEXT NOT NULL,
    turn       INTEGER NOT NULL, -- the run with the highest is the one that is shown and exported
    UNIQUE (model_hash, settings)
) STRICT;

CREATE TABLE categories (
    run       INTEGER NOT NULL REFERENCES runs,
    position  INTEGER NOT NULL,
    name      TEXT NOT NULL,
    title     TEXT NOT NULL,
    criteria  TEXT NOT NULL,
    threshold REAL NOT NULL,
    implies   TEXT NOT NULL, -- JSON: names of categories
    PRIMARY KEY (run, position),
    UNIQUE (run, name)
) STRICT;

-- What a run found in a text. Its scores are written in the same transaction.
CREATE TABLE results (
    run       INTEGER NOT NULL REFERENCES runs,
    text      INTEGER NOT NULL REFERENCES texts,
    flags     TEXT NOT NULL, -- reasons for review that the text itself gives, joined by "; "
    spans     BLOB NOT NULL, -- the sections, the unread lines, and each category's attention
    PRIMARY KEY (run, text)
) STRICT;

CREATE TABLE scores (
    run      INTEGER NOT NULL,
    text     INTEGER NOT NULL,
    category INTEGER NOT NULL, -- its position
    score    REAL NOT NULL,
    label    INTEGER NOT NULL,
    PRIMARY KEY (run, text, category),
    FOREIGN KEY (run, text) REFERENCES results,
    FOREIGN KEY (run, category) REFERENCES categories
) STRICT, WITHOUT ROWID;

-- What people decided. Of the entries on one question, the latest counts; undoing adds an entry.
CREATE TABLE decisions (
    id       INTEGER PRIMARY KEY,
    step     INTEGER NOT NULL,             -- entries made by one action share a step, and are undone together
    report   INTEGER NOT NULL REFERENCES reports,
    text     INTEGER REFERENCES texts,     -- what was being read
    kind     TEXT NOT NULL,                -- what was decided, such as a label, an exclusion or a section
    subject  TEXT NOT NULL,                -- such as a category's name, which outlives any model
    value    TEXT,                         -- NULL withdraws the earlier answer
    source   TEXT NOT NULL,                -- how, such as by a person, a lasso or a column of the file
    reviewer TEXT NOT NULL,
    made_at  TEXT NOT NULL,
    undoes   INTEGER REFERENCES decisions
) STRICT;
CREATE INDEX decisions_by_report ON decisions (report);

CREATE TRIGGER decisions_are_not_changed BEFORE UPDATE ON decisions
BEGIN SELECT RAISE(ABORT, 'decisions can only be added to'); END;

CREATE TRIGGER decisions_are_not_deleted BEFORE DELETE ON decisions
BEGIN SELECT RAISE(ABORT, 'decisions can only be added to'); END;

-- The user's own sectioner, if they have one. Its sections are shown in place of those in results.
CREATE TABLE sectioner (
    id       INTEGER PRIMARY KEY CHECK (id = 1),
    file     BLOB NOT NULL, -- as in a .radsections file
    saved_at TEXT NOT NULL
) STRICT;
