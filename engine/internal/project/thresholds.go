package project

import (
	"context"
	"database/sql"
	"slices"

	"radlabel/engine/report"
)

// SetThreshold replaces a model's own threshold in a category. With 0, the model's own counts again.
func (db *DB) SetThreshold(modelHash, category string, threshold float64) error {
	return db.write(context.Background(), func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM thresholds WHERE model_hash = ? AND category = ?`, modelHash, category)
		if err == nil && threshold != 0 {
			_, err = tx.Exec(`INSERT INTO thresholds VALUES (?, ?, ?)`, modelHash, category, threshold)
		}
		return err
	})
}

// CopyThresholds gives one model the user's thresholds of another, but for that of one category.
func (db *DB) CopyThresholds(fromHash, toHash, except string) error {
	return db.write(context.Background(), func(tx *sql.Tx) error {
		_, err := tx.Exec(`REPLACE INTO thresholds SELECT ?, category, threshold FROM thresholds WHERE model_hash = ? AND category != ?`, toHash, fromHash, except)
		return err
	})
}

// withThresholds puts the user's thresholds in place of the model's.
func (db *DB) withThresholds(run Run) (Run, error) {
	var category string
	var threshold float64
	run.Categories, run.Adjusted = slices.Clone(run.Categories), nil
	err := db.each(`SELECT category, threshold FROM thresholds WHERE model_hash = ?`, []any{run.ModelHash}, []any{&category, &threshold}, func() error {
		if i := slices.IndexFunc(run.Categories, func(c report.Category) bool { return c.Name == category }); i >= 0 {
			run.Categories[i].Threshold, run.Adjusted = threshold, append(run.Adjusted, category)
		}
		return nil
	})
	return run, err
}

// Relabel changes the model's labels in a whole set of predictions to those that the user's thresholds give.
func (run Run) Relabel(predictions []report.Prediction) {
	if run.Adjusted == nil || len(predictions) != len(run.Categories) {
		return
	}
	for i, c := range run.Categories {
		predictions[i].Label = predictions[i].Score >= c.Threshold
	}
	for changed := true; changed; {
		changed = false
		for i, c := range run.Categories {
			for j, implied := range predictions {
				if predictions[i].Label && !implied.Label && slices.Contains(c.Implies, implied.Category) {
					predictions[j].Label, changed = true, true
				}
			}
		}
	}
}
