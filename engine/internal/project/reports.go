package project

import (
	"database/sql"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/sheet"
	"radlabel/engine/report"
)

// Entry is a report with what a run found in it. Until it is labelled, it has no predictions.
type Entry struct {
	Key     int64
	Record  intake.Record
	Result  Result
	Decided Decided // from a Log
}

// Entries returns reports by their keys, in that order.
func (db *DB) Entries(run Run, keys []int64) ([]Entry, error) {
	entries := make([]Entry, len(keys))
	args := []any{toJSON(keys), run.ID}
	spans, err := db.readReports(entries, args)
	if err != nil {
		return nil, err
	}
	var at, number int
	var cells []byte
	err = db.each(`SELECT k.key, w.number, w.cells FROM json_each(?) k CROSS JOIN rows w ON w.report = k.value`, args[:1],
		[]any{&at, &number, &cells}, func() error {
			decoded, err := decodeCells(cells)
			entries[at].Record.Rows = append(entries[at].Record.Rows, sheet.Row{Number: number, Cells: decoded})
			return err
		})
	if err != nil {
		return nil, err
	}
	var p report.Prediction
	err = db.each(`SELECT k.key, s.category, s.score, s.label FROM json_each(?) k CROSS JOIN reports r ON r.id = k.value
		CROSS JOIN scores s ON s.run = ? AND s.text = r.text`, args, []any{&at, &number, &p.Score, &p.Label}, func() error {
		if spans[at] == nil { // it was labelled since the reports were read
			return nil
		}
		return addPrediction(&entries[at].Result, run, number, p)
	})
	for i := range entries {
		if err == nil && spans[i] != nil {
			err = decodeSpans(spans[i], &entries[i].Result, len(entries[i].Record.Text))
		}
	}
	return entries, err
}

func addPrediction(to *Result, run Run, position int, p report.Prediction) error {
	if position != len(to.Predictions) || position >= len(run.Categories) {
		return errDamaged
	}
	if p.Category = run.Categories[position].Name; to.Predictions == nil {
		to.Predictions = make([]report.Prediction, 0, len(run.Categories))
	}
	to.Predictions = append(to.Predictions, p)
	run.Relabel(to.Predictions)
	return nil
}

// readReports fills in the entries' reports and flags, and returns their encoded spans.
func (db *DB) readReports(entries []Entry, args []any) ([][]byte, error) {
	spans := make([][]byte, len(entries))
	var at int
	var key int64
	var r intake.Record
	var flags string
	var blob []byte
	err := db.each(`SELECT k.key, r.id, r.first_row, r.identifier, r.patient, r.date, coalesce(t.body, ''), coalesce(x.flags, ''), x.spans
		FROM json_each(?) k CROSS JOIN reports r ON r.id = k.value
		LEFT JOIN texts t ON t.id = r.text LEFT JOIN results x ON x.run = ? AND x.text = r.text`, args,
		[]any{&at, &key, &r.Row, &r.ID, &r.Patient, &r.Date, &r.Text, &flags, &blob}, func() error {
			entries[at].Key = key
			entries[at].Record, entries[at].Result.Flags, spans[at] = r, splitFlags(flags), blob
			return nil
		})
	return spans, err
}

// Listing is the little of a report that is needed to find and sort it.
type Listing struct {
	Key         int64
	Text        int64 // 0 for a row with no report
	ID, Patient string
	Date        string
	Import      int64
}

// Listings returns every report that has not been replaced, in the order of their keys.
func (db *DB) Listings() ([]Listing, error) {
	var all []Listing
	var l Listing
	err := db.each(`SELECT id, coalesce(text, 0), identifier, patient, date, import FROM reports WHERE `+listed+` ORDER BY id`, nil,
		[]any{&l.Key, &l.Text, &l.ID, &l.Patient, &l.Date, &l.Import}, func() error {
			all = append(all, l)
			return nil
		})
	return all, err
}

// EachFirstRow calls visit with the first row of each report from one key to another, in order, even if it has been replaced.
func (db *DB) EachFirstRow(from, to int64, visit func(key int64, row sheet.Row)) error {
	var key int64
	var number int
	var cells sql.RawBytes
	return db.each(`SELECT report, number, cells FROM rows WHERE id IN (SELECT min(id) FROM rows WHERE report BETWEEN ? AND ? GROUP BY report) ORDER BY id`,
		[]any{from, to}, []any{&key, &number, &cells}, func() error {
			decoded, err := decodeCells(cells)
			visit(key, sheet.Row{Number: number, Cells: decoded})
			return err
		})
}

// EachScore calls visit with the scores and flags of every text that a run has labelled. The result has
// no spans, and its predictions are overwritten after the call.
func (db *DB) EachScore(run Run, visit func(text int64, r Result)) error {
	var text int64
	var flags string
	flagged := map[int64][]string{}
	err := db.each(`SELECT text, flags FROM results WHERE run = ? AND flags != ''`, []any{run.ID}, []any{&text, &flags}, func() error {
		flagged[text] = splitFlags(flags)
		return nil
	})
	if err != nil {
		return err
	}
	var position int
	var p report.Prediction
	var r Result
	return db.each(`SELECT text, category, score, label FROM scores WHERE run = ? ORDER BY text, category`, []any{run.ID},
		[]any{&text, &position, &p.Score, &p.Label}, func() error {
			err := addPrediction(&r, run, position, p)
			if err == nil && len(r.Predictions) == len(run.Categories) {
				r.Flags = flagged[text]
				visit(text, r)
				r.Predictions = r.Predictions[:0]
			}
			return err
		})
}
