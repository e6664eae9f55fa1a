-- The map that was drawn last.
CREATE TABLE map (
    id     INTEGER PRIMARY KEY CHECK (id = 1),
    about  TEXT NOT NULL, -- JSON: the model, the category that it is arranged by, and each cluster's words
    points BLOB NOT NULL  -- for each report, little-endian: its id (int64), x and y (float32), and its cluster or -1 (int32)
) STRICT;
