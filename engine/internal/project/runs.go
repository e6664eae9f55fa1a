package project

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"

	"radlabel/engine/report"
)

// Run is one way of labelling. Two runs with the same model hash and settings are the same run.
type Run struct {
	ID         int64 // 0 if the project has no run
	ModelName  string
	ModelHash  string
	Settings   string
	Sections   []string // the names that its sectioner can give
	Categories []report.Category
	Adjusted   []string // the categories whose thresholds are the user's
}

// Result is what a run found in a text.
type Result struct {
	Sections    []report.Section
	Unread      []report.Span
	Flags       []string            // reasons for review that the text itself gives
	Predictions []report.Prediction // one for each of the run's categories
}

// Text is one of the project's different texts.
type Text struct {
	ID   int64
	Body string
}

const flagSeparator = "; "

// StartRun makes a run the current one, and returns it with its ID. The results that it has are kept.
func (db *DB) StartRun(ctx context.Context, run Run) (Run, error) {
	err := db.write(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRow(`INSERT INTO runs (model_hash, model_name, settings, sections, started_at, turn)
			VALUES (?, ?, ?, ?, ?, (SELECT coalesce(max(turn), 0) + 1 FROM runs))
			ON CONFLICT DO UPDATE SET turn = excluded.turn RETURNING id`,
			run.ModelHash, run.ModelName, run.Settings, toJSON(run.Sections), now()).Scan(&run.ID)
		for i, c := range run.Categories {
			if err == nil {
				_, err = tx.Exec(`INSERT INTO categories VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
					run.ID, i, c.Name, c.Title, c.Criteria, c.Threshold, toJSON(c.Implies))
			}
		}
		return err
	})
	if err != nil {
		return run, err
	}
	return db.withThresholds(run)
}

// CurrentRun returns the run that was started last.
func (db *DB) CurrentRun() (Run, error) {
	var run Run
	var list []byte
	err := db.each(`SELECT id, model_name, model_hash, settings, sections FROM runs ORDER BY turn DESC LIMIT 1`, nil,
		[]any{&run.ID, &run.ModelName, &run.ModelHash, &run.Settings, &list},
		func() error { return json.Unmarshal(list, &run.Sections) })
	if err != nil {
		return Run{}, err
	}
	if run.Categories, err = db.categories(`WHERE run = ? ORDER BY position`, run.ID); err != nil {
		return Run{}, err
	}
	return db.withThresholds(run)
}

// Pending returns up to limit texts, with IDs above after, for which a run has no result. Run 0 has none.
func (db *DB) Pending(run, after int64, limit int) ([]Text, error) {
	var texts []Text
	var t Text
	err := db.each(`SELECT id, body FROM texts WHERE id > ? AND NOT EXISTS (SELECT 1 FROM results WHERE run = ? AND text = texts.id)
		ORDER BY id LIMIT ?`, []any{after, run, limit}, []any{&t.ID, &t.Body}, func() error {
		texts = append(texts, t)
		return nil
	})
	return texts, err
}

// SaveResults stores the result of each text, or none of them.
func (db *DB) SaveResults(run int64, texts []Text, results []Result) error {
	return db.write(context.Background(), func(tx *sql.Tx) error {
		addResult, resultErr := tx.Prepare(`INSERT INTO results VALUES (?, ?, ?, ?)`)
		addScore, scoreErr := tx.Prepare(`INSERT INTO scores VALUES (?, ?, ?, ?, ?)`)
		if err := errors.Join(resultErr, scoreErr); err != nil {
			return err
		}
		for i, r := range results {
			if _, err := addResult.Exec(run, texts[i].ID, strings.Join(r.Flags, flagSeparator), encodeSpans(r)); err != nil {
				return err
			}
			for position, p := range r.Predictions {
				if _, err := addScore.Exec(run, texts[i].ID, position, p.Score, p.Label); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func splitFlags(flags string) []string {
	if flags == "" {
		return nil
	}
	return strings.Split(flags, flagSeparator)
}
