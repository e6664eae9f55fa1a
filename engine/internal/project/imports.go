package project

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"iter"

	"radlabel/engine/internal/intake"
)

// Import describes a file that was read into the project.
// The layout and counts of the latest are those of the whole project.
type Import struct {
	ID          int64
	Path        string
	Fingerprint string
	Layout      intake.Layout
	Counts      intake.Counts
}

// Imports returns the project's imports, oldest first.
func (db *DB) Imports() ([]Import, error) {
	var imports []Import
	var id int64
	var path, fingerprint string
	var layout, counts []byte
	err := db.each(`SELECT id, path, fingerprint, layout, counts FROM imports ORDER BY id`, nil, []any{&id, &path, &fingerprint, &layout, &counts}, func() error {
		imp := Import{ID: id, Path: path, Fingerprint: fingerprint}
		if json.Unmarshal(layout, &imp.Layout) != nil || json.Unmarshal(counts, &imp.Counts) != nil {
			return errDamaged
		}
		imports = append(imports, imp)
		return nil
	})
	return imports, err
}

// AddImport stores all of a file's records, or none.
func (db *DB) AddImport(ctx context.Context, imp Import, records iter.Seq2[intake.Record, error]) error {
	return db.AddLaterImport(ctx, imp, records, nil)
}

// AddLaterImport is AddImport for records of which some replace reports. It has their keys by the records' first rows.
// Unless that map is nil, the import's counts are taken from the project.
func (db *DB) AddLaterImport(ctx context.Context, imp Import, records iter.Seq2[intake.Record, error], replaced map[int]int64) error {
	return db.write(ctx, func(tx *sql.Tx) error {
		var id int64
		err := tx.QueryRow(`INSERT INTO imports (path, fingerprint, layout, counts, imported_at) VALUES (?, ?, ?, ?, ?) RETURNING id`,
			imp.Path, imp.Fingerprint, toJSON(imp.Layout), toJSON(imp.Counts), now()).Scan(&id)
		if err != nil {
			return err
		}
		addText, textErr := tx.Prepare(`INSERT INTO texts (key, body) VALUES (?, ?) ON CONFLICT DO NOTHING`)
		addReport, reportErr := tx.Prepare(`INSERT INTO reports (import, first_row, identifier, patient, date, text)
			VALUES (?, ?, ?, ?, ?, (SELECT id FROM texts WHERE key = ?))`)
		addRow, rowErr := tx.Prepare(`INSERT INTO rows (report, number, cells) VALUES (?, ?, ?)`)
		amend, amendErr := tx.Prepare(`INSERT INTO amendments VALUES (?, ?)`)
		if err := errors.Join(textErr, reportErr, rowErr, amendErr); err != nil {
			return err
		}
		w := importer{id, addText, addReport, addRow, amend}
		for r, err := range records {
			if err == nil {
				err = w.add(r, replaced[r.Row])
			}
			if err != nil {
				return err
			}
		}
		if replaced == nil {
			return nil
		}
		if imp.Counts, err = countListed(tx); err == nil {
			_, err = tx.Exec(`UPDATE imports SET counts = ? WHERE id = ?`, toJSON(imp.Counts), id)
		}
		return err
	})
}

// importer's statements end with their transaction.
type importer struct {
	id                                int64
	addText, addReport, addRow, amend *sql.Stmt
}

func (w importer) add(r intake.Record, replaces int64) error {
	key := intake.KeyOf(r.Text)
	if r.Text != "" {
		if _, err := w.addText.Exec(key[:], r.Text); err != nil {
			return err
		}
	}
	added, err := w.addReport.Exec(w.id, r.Row, r.ID, r.Patient, r.Date, key[:])
	if err != nil {
		return err
	}
	id, err := added.LastInsertId()
	if err == nil && replaces != 0 {
		_, err = w.amend.Exec(replaces, id)
	}
	for _, row := range r.Rows {
		if err == nil {
			_, err = w.addRow.Exec(id, row.Number, encodeCells(row.Cells))
		}
	}
	return err
}

// toJSON encodes a value that is made of strings, whole numbers and lists, which cannot fail.
func toJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
