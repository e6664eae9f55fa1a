-- The user's own sectioner, if they have one. Its sections are shown in place of those in results.
CREATE TABLE sectioner (
    id       INTEGER PRIMARY KEY CHECK (id = 1),
    file     BLOB NOT NULL, -- as in a .radsections file
    saved_at TEXT NOT NULL
) STRICT;
