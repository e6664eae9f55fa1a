package project

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/sheet"
	"radlabel/engine/report"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string) *DB {
	t.Helper()
	db, err := Open(path)
	must(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

var sampleRecord = intake.Record{
	Report: report.Report{ID: "00417", Patient: "P1", Row: 2, Text: "Fits. A glioma"},
	Date:   "2021-04-03",
	Rows: []sheet.Row{
		{Number: 2, Cells: []sheet.Cell{{Kind: sheet.Number, Value: "417", Format: "00000"}, {Value: "Fits.\x00"}}},
		{Number: 3, Cells: []sheet.Cell{{}, {Value: "A glioma"}}},
	},
}

func add(t *testing.T, db *DB, fingerprint string, record intake.Record, thenFail error) error {
	return db.AddImport(t.Context(), Import{Fingerprint: fingerprint}, func(yield func(intake.Record, error) bool) {
		if yield(record, nil) && thenFail != nil {
			yield(intake.Record{}, thenFail)
		}
	})
}

// filled returns a project that holds sampleRecord, under a name that an address must escape.
func filled(t *testing.T) (*DB, string) {
	path := filepath.Join(t.TempDir(), "étude 50% #1.radlabel")
	must(t, os.WriteFile(path, nil, 0o600))
	db := open(t, path)
	must(t, add(t, db, "first", sampleRecord, nil))
	return db, path
}

func TestWhatIsSavedIsThereAfterReopening(t *testing.T) {
	db, path := filled(t)
	run, err := db.StartRun(t.Context(), Run{ModelName: "m", ModelHash: "h", Sections: []string{"history"},
		Categories: []report.Category{{Name: "mass", Title: "Mass", Threshold: 0.4, Implies: []string{"damage"}}, {Name: "damage"}}})
	must(t, err)
	texts, err := db.Pending(run.ID, 0, 10)
	must(t, errors.Join(err, db.SaveResults(run.ID, texts, []Result{sampleResult()}), db.Close()))

	db = open(t, path)
	current, err := db.CurrentRun()
	must(t, err)
	entries, err := db.Entries(current, []int64{1})
	must(t, err)
	if texts, _ = db.Pending(run.ID, 0, 10); len(texts) > 0 || !reflect.DeepEqual(current, run) || !reflect.DeepEqual(entries, []Entry{{Key: 1, Record: sampleRecord, Result: sampleResult()}}) {
		t.Errorf("got %+v and %+v, with %d pending", current, entries, len(texts))
	}
}

func TestAFailedImportLeavesNothing(t *testing.T) {
	db, _ := filled(t)
	fault := errors.New("a damaged row")
	err := add(t, db, "second", sampleRecord, fault)
	if listings, _ := db.Listings(); !errors.Is(err, fault) || len(listings) != 1 {
		t.Errorf("got %v, with %d reports", err, len(listings))
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	db, _ := filled(t)
	_, err := db.sql.Exec("PRAGMA max_page_count = 1") // as many as it has now
	must(t, err)
	long := intake.Record{Report: report.Report{Text: strings.Repeat("word ", 50000)}}
	err = add(t, db, "second", long, nil)
	if listings, _ := db.Listings(); err == nil || !strings.Contains(err.Error(), "disk is full") || len(listings) != 1 {
		t.Errorf("got %v, with %d reports", err, len(listings))
	}
}

func TestTheSecondToOpenCanOnlyRead(t *testing.T) {
	first, path := filled(t)
	link := filepath.Join(t.TempDir(), "link")
	if os.Symlink(path, link) != nil {
		link = path
	}
	second := open(t, link)
	if listings, _ := second.Listings(); first.ReadOnly() || !second.ReadOnly() || len(listings) != 1 {
		t.Fatalf("read-only: %v and %v, with %d reports", first.ReadOnly(), second.ReadOnly(), len(listings))
	}
	if err := add(t, second, "second", sampleRecord, nil); !errors.Is(err, ErrReadOnly) {
		t.Errorf("got %v", err)
	}
	if must(t, second.Close()); !open(t, path).ReadOnly() {
		t.Error("closing the reader released the writer's lock")
	}
	if must(t, first.Close()); open(t, path).ReadOnly() {
		t.Error("it is still locked")
	}
}

func TestOtherFilesAreRefusedAndUntouched(t *testing.T) {
	for mention, spoil := range map[string]func(db *DB, path string){
		"newer release":          func(db *DB, _ string) { _, _ = db.sql.Exec("PRAGMA user_version = 999") },
		"not a RadLabel project": func(db *DB, _ string) { _, _ = db.sql.Exec("PRAGMA application_id = 0") },
		"is not a":               func(_ *DB, path string) { _ = os.WriteFile(path, []byte("id,text\n1,Normal.\n"), 0o600) },
		"file is not":            func(_ *DB, path string) { _ = os.WriteFile(path, []byte("x"), 0o600) },
		"damaged":                func(_ *DB, path string) { _ = os.Truncate(path, 5000) },
	} {
		db, path := filled(t)
		spoil(db, path)
		must(t, db.Close())
		before, _ := os.ReadFile(path)
		_, err := Open(path)
		after, _ := os.ReadFile(path)
		if left, _ := os.ReadDir(filepath.Dir(path)); err == nil || !strings.Contains(err.Error(), mention) || string(after) != string(before) || len(left) != 1 {
			t.Errorf("%s: got %v, and %v is left", mention, err, left)
		}
	}
}

func TestDecisionsCanOnlyBeAddedTo(t *testing.T) {
	db, _ := filled(t)
	_, err := db.sql.Exec(`INSERT INTO decisions VALUES (1, 1, 1, 1, 'label', 'mass', '1', 'person', 'A', ?, NULL)`, now())
	must(t, err)
	for _, change := range []string{"UPDATE decisions SET value = '0'", "DELETE FROM decisions"} {
		if _, err := db.sql.Exec(change); err == nil {
			t.Errorf("%s was allowed", change)
		}
	}
}

func TestSQLiteKeepsToTheProjectsFolder(t *testing.T) {
	db, _ := filled(t)
	var store, journal, synchronous string
	must(t, db.sql.QueryRow("SELECT * FROM pragma_temp_store, pragma_journal_mode, pragma_synchronous").Scan(&store, &journal, &synchronous))
	if store != "2" || journal != "delete" || synchronous != "2" {
		t.Errorf("temp_store %s, journal_mode %s, synchronous %s", store, journal, synchronous)
	}
}

func TestAProjectOpensBelowAFolderThatCannotBeListed(t *testing.T) {
	department := filepath.Join(t.TempDir(), "département")
	path := filepath.Join(department, "my studies", "heads.radlabel")
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, nil, 0o666))
	must(t, os.Chmod(department, 0o311))
	t.Cleanup(func() { _ = os.Chmod(department, 0o777) })
	must(t, add(t, open(t, path), "first", sampleRecord, nil))
}
