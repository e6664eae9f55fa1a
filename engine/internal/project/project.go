// Package project keeps reports, their rows and their scores in one SQLite file.
package project

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// applicationID marks a SQLite file as a project. It spells "RadL".
const applicationID = 0x5261644c

var (
	errNotProject = errors.New("the file is not a RadLabel project")
	errDamaged    = errors.New("the project is damaged; restore a copy, or open the spreadsheet into a new project")
	// ErrReadOnly means that something tried to change a project that is open for reading only.
	ErrReadOnly = errors.New("the project is read-only, because it is open elsewhere or cannot be written to; close it there, or work on a copy")
)

// DB is an open project. It is safe for concurrent use.
type DB struct {
	sql  *sql.DB
	lock *flock.Flock // nil if read-only
}

// Open opens a project file, and makes an empty file into a project. While it is open, it is read-only to others.
func Open(path string) (*DB, error) {
	// On Windows this lists every folder on the way, which a share often forbids even where the file may be used.
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.Size() == 1 { // SQLite would take it for an empty database
		return nil, errNotProject
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	db := &DB{lock: tryLock(path)}
	if db.sql, err = sql.Open("sqlite", address(path, db.ReadOnly())); err == nil {
		db.sql.SetMaxOpenConns(1) // so that our own reads wait their turn, and never find the file locked
		err = explain(db.migrate())
	}
	if err != nil {
		_ = db.Close()
		return nil, err
	}
	return db, nil
}

// tryLock locks a sibling, since on Windows a lock on the file itself would shut SQLite out.
func tryLock(path string) *flock.Flock {
	lock := flock.New(path+"-lock", flock.SetPermissions(0o666))
	if locked, _ := lock.TryLock(); !locked {
		return nil
	}
	if file, err := os.OpenFile(path, os.O_RDWR, 0); err != nil || file.Close() != nil {
		_ = release(lock)
		return nil
	}
	return lock
}

// release removes a lock's file, which Unix must do while the lock is held, and Windows can only do afterwards.
func release(lock *flock.Flock) error {
	removed := os.Remove(lock.Path()) == nil
	err := lock.Unlock()
	if !removed {
		_ = os.Remove(lock.Path())
	}
	return err
}

func address(path string, readOnly bool) string {
	query := url.Values{"_txlock": {"immediate"}, "mode": {"rw"}, "_pragma": {
		"busy_timeout(30000)",
		"foreign_keys(1)",
		"synchronous(FULL)",
		"temp_store(MEMORY)", // or sorts would put report text in the system's temporary folder
		"cache_size(-32000)", // KiB
		"trusted_schema(0)",
	}}
	if readOnly {
		query.Set("mode", "ro")
	}
	// The empty host keeps a share's //server/name in the path.
	slashed := filepath.ToSlash(path)
	if !strings.HasPrefix(slashed, "/") {
		slashed = "/" + slashed
	}
	return "file://" + (&url.URL{Path: slashed}).EscapedPath() + "?" + query.Encode()
}

// ReadOnly reports whether the project is open elsewhere, or cannot be written to.
func (db *DB) ReadOnly() bool { return db.lock == nil }

// Close closes the project, and lets others write to it.
func (db *DB) Close() error {
	var err error
	if db.sql != nil {
		err = db.sql.Close()
	}
	if db.lock != nil && db.lock.Locked() {
		err = errors.Join(err, release(db.lock))
	}
	return err
}

// write runs change in one transaction, which is on the disk when it returns.
func (db *DB) write(ctx context.Context, change func(*sql.Tx) error) error {
	if db.ReadOnly() {
		return ErrReadOnly
	}
	tx, err := db.sql.Begin()
	if err != nil {
		return explain(err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(tx); err != nil {
		return explain(err)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return explain(tx.Commit())
}

// each runs a query, scans each of its rows into fields, and calls visit.
func (db *DB) each(query string, args, fields []any, visit func() error) error {
	rows, err := db.sql.Query(query, args...)
	if err != nil {
		return explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return errDamaged // the error would quote the value
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return explain(rows.Err())
}

// explain turns SQLite's errors into sentences that say what to do.
func explain(err error) error {
	var cause *sqlite.Error
	if !errors.As(err, &cause) {
		return err
	}
	switch cause.Code() & 0xff { // without the extended code
	case codes.SQLITE_NOTADB:
		return errNotProject
	case codes.SQLITE_CORRUPT:
		return errDamaged
	case codes.SQLITE_FULL:
		return errors.New("the project's disk is full; free some space and go on, since all that was saved is safe")
	case codes.SQLITE_BUSY, codes.SQLITE_LOCKED:
		return errors.New("another program is busy with the project; wait for it, and try again")
	case codes.SQLITE_READONLY:
		return ErrReadOnly
	case codes.SQLITE_IOERR, codes.SQLITE_CANTOPEN:
		return errors.New("the project cannot be read or written; check that its drive is connected and has space, and open it again")
	}
	return fmt.Errorf("the project cannot be used: %w", err)
}

func now() string { return time.Now().UTC().Format(time.RFC3339) }
