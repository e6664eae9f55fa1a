package project

import (
	"context"
	"database/sql"
	"fmt"

	"radlabel/engine/report"
)

// A correction is a decision of the kind "section". Its subject is a span of the text, in bytes, and
// its value is a section's name.
const spanSubject = "%d-%d"

// latestCorrections selects the decisions on sections that still count, oldest first.
const latestCorrections = `FROM decisions WHERE value IS NOT NULL
	AND id IN (SELECT max(id) FROM decisions WHERE kind = 'section' GROUP BY report, subject)`

// Sectioner returns the user's own sectioner file, or nil.
func (db *DB) Sectioner() (file []byte, err error) {
	err = db.each(`SELECT file FROM sectioner`, nil, []any{&file}, func() error { return nil })
	return file, err
}

// SaveSectioner replaces the user's own sectioner file. Corrections follow their sections to the
// new names in renamed.
func (db *DB) SaveSectioner(file []byte, renamed map[string]string) error {
	return db.write(context.Background(), func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT OR REPLACE INTO sectioner VALUES (1, ?, ?)`, file, now())
		for from, to := range renamed {
			if err == nil {
				_, err = tx.Exec(addDecision+`SELECT `+nextStep+`, report, text, kind, subject, ?, 'rename', ?, ? `+latestCorrections+` AND value = ? ORDER BY id`,
					to, reviewer(), now(), from)
			}
		}
		return err
	})
}

// Correct records the section of a stretch of a report. An empty name withdraws the earlier answer.
func (db *DB) Correct(key int64, s report.Section) error {
	return db.write(context.Background(), func(tx *sql.Tx) error {
		_, err := tx.Exec(addDecision+`SELECT `+nextStep+`, id, text, 'section', ?, nullif(?, ''), 'person', ?, ? FROM reports WHERE id = ?`,
			fmt.Sprintf(spanSubject, s.Start, s.End), s.Name, reviewer(), now(), key)
		return err
	})
}

// Corrections returns the corrections of each report that has any, oldest first.
func (db *DB) Corrections() (map[int64][]report.Section, error) {
	all := map[int64][]report.Section{}
	var key int64
	var subject string
	var s report.Section
	err := db.each(`SELECT report, subject, value `+latestCorrections+` ORDER BY id`, nil, []any{&key, &subject, &s.Name}, func() error {
		if _, err := fmt.Sscanf(subject, spanSubject, &s.Start, &s.End); err != nil {
			return errDamaged
		}
		all[key] = append(all[key], s)
		return nil
	})
	return all, err
}
