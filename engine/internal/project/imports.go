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
type Import struct {
	Path        string
	Fingerprint string
	Layout      intake.Layout
	Counts      intake.Counts
}

// Imports returns the project's imports, oldest first.
func (db *DB) Imports() ([]Import, error) {
	var imports []Import
	var path, fingerprint string
	var layout, counts []byte
	err := db.each(`SELECT path, fingerprint, layout, counts FROM imports ORDER BY id`, nil, []any{&path, &fingerprint, &layout, &counts}, func() error {
		imp := Import{Path: path, Fingerprint: fingerprint}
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
		if err := errors.Join(textErr, reportErr, rowErr); err != nil {
			return err
		}
		w := importer{id, addText, addReport, addRow}
		for r, err := range records {
			if err == nil {
				err = w.add(r)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// importer's statements end with their transaction.
type importer struct {
	id                         int64
	addText, addReport, addRow *sql.Stmt
}

func (w importer) add(r intake.Record) error {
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
