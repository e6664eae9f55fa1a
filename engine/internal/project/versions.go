package project

import (
	"context"
	"database/sql"

	"radlabel/engine/internal/intake"
)

// listed is true of a report that no other has replaced.
const listed = `reports.id NOT IN (SELECT report FROM amendments)`

// Version is a report that is listed, or once was.
type Version struct {
	Listing
	TextKey intake.Key // that of "" for a row with no report
	Current int64      // the key of the listed report that stands for it, which may be its own
}

// Versions returns every report that was ever imported, oldest first.
func (db *DB) Versions() ([]Version, error) {
	current, err := db.successors()
	if err != nil {
		return nil, err
	}
	var all []Version
	var v Version
	var key sql.RawBytes
	empty := intake.KeyOf("")
	err = db.each(`SELECT r.id, coalesce(r.text, 0), identifier, patient, date, import, coalesce(t.key, ?) FROM reports r LEFT JOIN texts t ON t.id = r.text ORDER BY r.id`,
		[]any{empty[:]}, []any{&v.Key, &v.Text, &v.ID, &v.Patient, &v.Date, &v.Import, &key}, func() error {
			copy(v.TextKey[:], key)
			v.Current = max(v.Key, current[v.Key].Key)
			all = append(all, v)
			return nil
		})
	return all, err
}

// successors returns the key and text of the listed report that stands for each that was replaced.
func (db *DB) successors() (map[int64]Listing, error) {
	current := map[int64]Listing{}
	var old int64
	var next Listing
	err := db.each(`SELECT report, successor, coalesce(text, 0) FROM amendments JOIN reports ON id = successor ORDER BY report DESC`, nil,
		[]any{&old, &next.Key, &next.Text}, func() error {
			if later, ok := current[next.Key]; ok {
				next = later
			}
			current[old] = next
			return nil
		})
	return current, err
}

// countListed counts the project as it stands.
func countListed(tx *sql.Tx) (c intake.Counts, err error) {
	err = tx.QueryRow(`SELECT sum(n), count(text), count(*) - count(text), count(text) - count(DISTINCT text), sum(n > 1 AND text IS NOT NULL)
		FROM (SELECT text, (SELECT count(*) FROM rows WHERE report = reports.id) AS n FROM reports WHERE `+listed+`)`).
		Scan(&c.Rows, &c.Reports, &c.Empty, &c.Duplicates, &c.Joined)
	return c, err
}

// SetDates stores the imports' layouts, and new dates by key.
func (db *DB) SetDates(ctx context.Context, imports []Import, dates map[int64]string) error {
	return db.write(ctx, func(tx *sql.Tx) error {
		set, err := tx.Prepare(`UPDATE reports SET date = ? WHERE id = ?`)
		for key, date := range dates {
			if err == nil {
				_, err = set.Exec(date, key)
			}
		}
		for _, imp := range imports {
			if err == nil {
				_, err = tx.Exec(`UPDATE imports SET layout = ? WHERE id = ?`, toJSON(imp.Layout), imp.ID)
			}
		}
		return err
	})
}
