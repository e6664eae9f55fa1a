package project

import (
	"context"
	"database/sql"
	"encoding/json"

	"radlabel/engine/report"
)

// OwnCategory is a category that the user defined. It has no threshold.
type OwnCategory struct {
	report.Category
	CopyOf string
}

// OwnCategories returns the user's categories, oldest first.
func (db *DB) OwnCategories() ([]OwnCategory, error) {
	var all []OwnCategory
	var c OwnCategory
	var implies []byte
	err := db.each(`SELECT name, title, criteria, implies, copy_of FROM own_categories ORDER BY id`, nil,
		[]any{&c.Name, &c.Title, &c.Criteria, &implies, &c.CopyOf}, func() error {
			all = append(all, c)
			return json.Unmarshal(implies, &all[len(all)-1].Implies)
		})
	return all, err
}

// SaveCategory adds a category of the user's, or replaces the one of that name.
func (db *DB) SaveCategory(c OwnCategory) error {
	return db.write(context.Background(), func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT INTO own_categories (name, title, criteria, implies, copy_of) VALUES (?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET title = excluded.title, criteria = excluded.criteria, implies = excluded.implies, copy_of = excluded.copy_of`,
			c.Name, c.Title, c.Criteria, toJSON(c.Implies), c.CopyOf)
		return err
	})
}

// RemoveCategory removes a category of the user's.
func (db *DB) RemoveCategory(name string) error {
	return db.write(context.Background(), func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM own_categories WHERE name = ?`, name)
		return err
	})
}

// PastCategories returns the categories of every run, the latest run's first.
func (db *DB) PastCategories() ([]report.Category, error) {
	return db.categories(`JOIN runs ON runs.id = run ORDER BY turn DESC, position`)
}

func (db *DB) categories(which string, args ...any) ([]report.Category, error) {
	var all []report.Category
	var c report.Category
	var implies []byte
	err := db.each(`SELECT name, title, criteria, threshold, implies FROM categories `+which, args,
		[]any{&c.Name, &c.Title, &c.Criteria, &c.Threshold, &implies}, func() error {
			all = append(all, c)
			return json.Unmarshal(implies, &all[len(all)-1].Implies)
		})
	return all, err
}
