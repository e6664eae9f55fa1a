-- A threshold that the user chose for a model's category. Labels are then read from the scores by it.
CREATE TABLE thresholds (
    model_hash TEXT NOT NULL,
    category   TEXT NOT NULL,
    threshold  REAL NOT NULL,
    PRIMARY KEY (model_hash, category)
) STRICT;

-- A sample that was drawn to test a model. The latest is the one in view; the patients of all stay out of training.
CREATE TABLE checks (
    id       INTEGER PRIMARY KEY,
    about    TEXT NOT NULL, -- JSON: how it was drawn, the locked model and thresholds, and each report with its scores
    finished INTEGER NOT NULL DEFAULT 0 -- the first reading is final, and results may be shown
) STRICT;

-- Blind answers on a sample's reports, apart from the decisions. Of those in one place and role, the latest counts.
CREATE TABLE readings (
    id      INTEGER PRIMARY KEY,
    sample  INTEGER NOT NULL, -- the check's id
    place   INTEGER NOT NULL, -- in its sample, from 0
    role    INTEGER NOT NULL, -- 0 for the first reader, 1 for the second, and 2 for their consensus
    reading TEXT NOT NULL     -- JSON: an answer for each category or the reason to exclude, who gave it, and when
) STRICT;
