package project

import (
	"context"
	"crypto/rand"
	"database/sql"
)

const secretBytes = 32

// Secret returns the project's random key, and makes it if there is none yet.
func (db *DB) Secret(ctx context.Context) (key []byte, err error) {
	err = db.each(`SELECT key FROM secret`, nil, []any{&key}, func() error {
		if len(key) != secretBytes {
			return errDamaged
		}
		return nil
	})
	if err != nil || key != nil {
		return key, err
	}
	key = make([]byte, secretBytes)
	rand.Read(key)
	return key, db.write(ctx, func(tx *sql.Tx) error {
		return tx.QueryRow(`INSERT INTO secret VALUES (1, ?) ON CONFLICT DO UPDATE SET key = key RETURNING key`, key).Scan(&key)
	})
}
