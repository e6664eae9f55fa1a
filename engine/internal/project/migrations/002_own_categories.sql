-- A category that the user defined. It can be decided and exported before any model knows it.
CREATE TABLE own_categories (
    id       INTEGER PRIMARY KEY,
    name     TEXT NOT NULL UNIQUE,
    title    TEXT NOT NULL,
    criteria TEXT NOT NULL,
    implies  TEXT NOT NULL, -- JSON: names of categories
    copy_of  TEXT NOT NULL  -- the category that it redefines, or empty
) STRICT;

-- From this version on, decisions also holds these kinds:
--   label      subject is a category's name, and value is 1 or 0
--   exclusion  subject is empty, and value is the reason, or empty for a report that is to be kept
-- Their source is person, file or lasso. An entry whose source is undo or redo has the value that counts
-- again, and names in undoes the entry that it takes back or restores.
