package project

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"time"

	"radlabel/engine/report"
)

// Check is a sample that tests a model. Only Finished and Readings ever change.
type Check struct {
	Token     string `json:"token"`      // shared with its second reader's file
	ForReader bool   `json:"for_reader"` // this is that file: it has only the token, the criteria and the reports' keys

	Locked     time.Time         `json:"locked"`
	Model      string            `json:"model"`
	ModelHash  string            `json:"model_hash"`
	Settings   string            `json:"settings"`
	Categories []report.Category `json:"categories"`

	Reports      int              `json:"reports"`
	Ineligible   map[string]int   `json:"ineligible"`
	ByPatient    bool             `json:"by_patient"`
	StratifiedBy string           `json:"stratified_by"`
	Strata       []report.Stratum `json:"strata"`
	Sample       []Sampled        `json:"sample"`
	ReaderOrder  []int            `json:"reader_order"` // the places in Sample, as the second reader gets them

	ID       int64             `json:"-"`
	Finished bool              `json:"-"`
	Readings [roles][]*Reading `json:"-"` // by role and place; nil where there is none
}

// Sampled is a report of a sample, with the locked model's answers.
type Sampled struct {
	Key     int64     `json:"key"`
	ID      string    `json:"id"`
	Patient string    `json:"patient"`
	Text    int64     `json:"text"`
	Stratum int       `json:"stratum"`
	Scores  []float64 `json:"scores"`
	Labels  []bool    `json:"labels"`
}

// Role is whose reading something is.
type Role int

// The roles.
const (
	First Role = iota
	Second
	Consensus
	roles
)

// Reading is an answer in each of a check's categories, or else a reason to exclude the report.
type Reading struct {
	Yes      []bool    `json:"yes"`
	Excluded string    `json:"excluded"`
	Reviewer string    `json:"reviewer"`
	Time     time.Time `json:"time"`
}

// Signed returns a reading as made now, by the log's reviewer.
func (l *Log) Signed(r Reading) *Reading {
	r.Reviewer, r.Time = cmp.Or(l.Reviewer, reviewer()), time.Now().UTC().Truncate(time.Second)
	return &r
}

// AddCheck stores a check that has no readings yet.
func (db *DB) AddCheck(ctx context.Context, c Check) error {
	about, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return db.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT INTO checks (about) VALUES (?)`, string(about))
		return err
	})
}

// Checks returns every check, oldest first.
func (db *DB) Checks() (checks []*Check, err error) {
	var id int64
	var content []byte
	var finished bool
	err = db.each(`SELECT id, about, finished FROM checks ORDER BY id`, nil, []any{&id, &content, &finished}, func() error {
		c := &Check{ID: id, Finished: finished}
		if json.Unmarshal(content, c) != nil || !c.isSound() {
			return errDamaged
		}
		for role := range c.Readings {
			c.Readings[role] = make([]*Reading, len(c.Sample))
		}
		checks = append(checks, c)
		return nil
	})
	if err != nil {
		return nil, err
	}
	var place, role uint
	return checks, db.each(`SELECT sample, place, role, reading FROM readings ORDER BY id`, nil, []any{&id, &place, &role, &content}, func() error {
		i, r := slices.IndexFunc(checks, func(c *Check) bool { return c.ID == id }), &Reading{}
		if i < 0 || role >= uint(roles) || place >= uint(len(checks[i].Sample)) || json.Unmarshal(content, r) != nil ||
			r.Excluded == "" && len(r.Yes) != len(checks[i].Categories) {
			return errDamaged
		}
		checks[i].Readings[role][place] = r
		return nil
	})
}

func (c *Check) isSound() bool {
	n := len(c.Categories)
	return c.ForReader || len(c.ReaderOrder) == len(c.Sample) &&
		!slices.ContainsFunc(c.ReaderOrder, func(place int) bool { return place < 0 || place >= len(c.Sample) }) &&
		!slices.ContainsFunc(c.Sample, func(s Sampled) bool {
			return len(s.Scores) != n || len(s.Labels) != n || s.Stratum < 0 || s.Stratum >= len(c.Strata)
		})
}

// AddReadings stores readings by their places, all or none, and then puts them in the check.
func (db *DB) AddReadings(c *Check, role Role, readings map[int]*Reading) error {
	err := db.write(context.Background(), func(tx *sql.Tx) error {
		for place, r := range readings {
			if _, err := tx.Exec(`INSERT INTO readings (sample, place, role, reading) VALUES (?, ?, ?, ?)`, c.ID, place, role, toJSON(r)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for place, r := range readings {
		c.Readings[role][place] = r
	}
	return nil
}

// Finish makes a check's first reading final.
func (db *DB) Finish(c *Check) error {
	err := db.write(context.Background(), func(tx *sql.Tx) error {
		_, err := tx.Exec(`UPDATE checks SET finished = 1 WHERE id = ?`, c.ID)
		return err
	})
	c.Finished = c.Finished || err == nil
	return err
}

// EverDecided returns the reports that ever had a label or an exclusion, even one that was undone: a model may have learnt from it.
func (db *DB) EverDecided() ([]Sampled, error) {
	return db.identities(`SELECT report FROM decisions WHERE kind IN ('label', 'exclusion')`)
}

// Amended returns every version of the reports that a later export changed.
func (db *DB) Amended() ([]Sampled, error) {
	return db.identities(`SELECT report FROM amendments UNION SELECT successor FROM amendments`)
}

// identities returns the keys, IDs, patients and texts of the reports that a query chooses.
func (db *DB) identities(which string) (all []Sampled, err error) {
	var s Sampled
	err = db.each(`SELECT id, identifier, patient, coalesce(text, 0) FROM reports WHERE id IN (`+which+`)`,
		nil, []any{&s.Key, &s.ID, &s.Patient, &s.Text}, func() error {
			all = append(all, s)
			return nil
		})
	return all, err
}
