-- A report that a later export replaced. It keeps its row, text and scores, but is no longer listed.
-- Its labels and exclusions count for the report that replaced it.
CREATE TABLE amendments (
    report    INTEGER PRIMARY KEY,
    successor INTEGER NOT NULL UNIQUE CHECK (successor > report)
) STRICT;

-- The key of the patients' pseudonyms. It is made when they are first asked for.
CREATE TABLE secret (
    id  INTEGER PRIMARY KEY CHECK (id = 1),
    key BLOB NOT NULL
) STRICT;

-- From this version on, there can be several imports. A later one holds only its new and amended reports. Its layout
-- and counts are those of the whole project once it was added, and its rows have their cells in that layout's columns.
