package project

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"strings"

	"radlabel/engine/internal/triage"
	"radlabel/engine/report"
)

//go:embed migrations/*.sql
var migrations embed.FS

// migrate brings a project to the newest format version, which is the number of migrations.
func (db *DB) migrate() error {
	steps, err := migrations.ReadDir("migrations")
	if err != nil {
		return err
	}
	var id, version, tables int
	err = db.sql.QueryRow(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&id, &version, &tables)
	switch {
	case err != nil:
		return err
	case id != applicationID && (tables > 0 || id != 0), version < 0:
		return errNotProject
	case version > len(steps):
		return errors.New("the project was made by a newer release of RadLabel; open it with that release or a later one")
	case version == len(steps):
		return nil
	}
	var script strings.Builder
	for _, step := range steps[version:] {
		content, err := migrations.ReadFile("migrations/" + step.Name())
		if err != nil {
			return err
		}
		script.Write(content)
	}
	if version > 0 && db.ReadOnly() { // Later versions only add tables, so empty ones in memory can stand in.
		_, err = db.sql.Exec(strings.ReplaceAll(script.String(), "CREATE TABLE", "CREATE TEMP TABLE"))
		return err
	}
	return db.write(context.Background(), func(tx *sql.Tx) error {
		_, err := tx.Exec(fmt.Sprintf("%s; PRAGMA application_id = %d; PRAGMA user_version = %d", &script, applicationID, len(steps)))
		if err == nil && version == 1 {
			err = addFlags(tx)
		}
		return err
	})
}

// addFlags gives the results of version 1 the reasons for review that it did not know.
func addFlags(tx *sql.Tx) error {
	rows, err := tx.Query(`SELECT x.run, x.text, x.flags, t.body, (SELECT coalesce(group_concat(name, ' '), '') FROM categories c WHERE c.run = x.run)
		FROM results x JOIN texts t ON t.id = x.text`)
	if err != nil {
		return err
	}
	defer rows.Close()
	changed := map[[2]int64]string{}
	for rows.Next() {
		var result [2]int64
		var flags, body, categories string
		if rows.Scan(&result[0], &result[1], &flags, &body, &categories) != nil {
			return errDamaged
		}
		if more := triage.For(strings.Fields(categories), report.Report{Text: body}); len(more) > 0 {
			changed[result] = strings.Join(append(splitFlags(flags), more...), flagSeparator)
		}
	}
	err = rows.Err()
	for result, flags := range changed {
		if err == nil {
			_, err = tx.Exec(`UPDATE results SET flags = ? WHERE run = ? AND text = ?`, flags, result[0], result[1])
		}
	}
	return err
}
