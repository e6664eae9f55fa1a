package ui

import (
	"os"
	"testing"

	"fyne.io/fyne/v2"
	"github.com/xuri/excelize/v2"
)

func (u *user) form() *readingForm { return u.w.current.screen.(*openScreen).page.form }

// workbook saves sheets of rows, with any password.
func (u *user) workbook(name, password string, sheets map[string][][]any) string {
	u.Helper()
	book := excelize.NewFile()
	defer book.Close()
	check := func(err error) {
		if err != nil {
			u.Fatal(err)
		}
	}
	for sheet, rows := range sheets {
		_, err := book.NewSheet(sheet)
		check(err)
		for i, row := range rows {
			cell, _ := excelize.CoordinatesToCellName(1, i+1)
			check(book.SetSheetRow(sheet, cell, &row))
		}
	}
	check(book.SaveAs(u.path(name), excelize.Options{Password: password}))
	return u.path(name)
}

func TestEveryGuessCanBeChanged(t *testing.T) {
	u := newUser(t)
	u.drop(u.workbook("two.xlsx", "", map[string][][]any{
		"Old": {{"Accession", "Report"}, {"A1", "The brain is normal, and so are the ventricles and the flow voids."}, {"A2", "A small meningioma lies on the falx."}, {"A3", "Normal study of the head."}},
		"New": {{"Audit", "of", "the", "year", "2024"}, {"Key", "Person", "Accession", "Body", "Ending"}, {"K1", "P7", "B1", "A large cyst.", "It is benign."}},
	}))
	u.sees("3 reports", "as it will be read: A1")

	u.choose(u.form().sheet, "New")
	u.choose(u.form().header, "(no row")
	u.sees("Column A")
	u.choose(u.form().header, "Row 2")
	u.choose(u.form().texts[0], "Body")
	u.choose(u.form().texts[1], "Ending")
	u.choose(u.form().id, "Key")
	u.choose(u.form().patient, "Person")
	u.sees("1 row read", "as it will be read: K1")

	u.fill(u.path("my audit"))
	u.click("Label 1 report")
	u.sees("K1", "Patient P7", "A large cyst.", "It is benign.")
	if _, err := os.Stat(u.path("my audit.radlabel")); err != nil {
		t.Error(err)
	}
}

func TestTheEncodingCanBeChanged(t *testing.T) {
	u := newUser(t)
	u.drop(u.write("mac.csv", "id,report\n1,Known Sj\x9agren syndrome. The brain is normal for her age.\n"))
	u.choose(u.form().encoding, "macintosh")
	u.click("Label 1 report")
	u.sees("Sjögren")
}

func TestJoiningRowsIsOffered(t *testing.T) {
	u := newUser(t)
	u.drop(u.write("lines.csv", `ORDER_ID,LINE,NARRATIVE
00417,1,There is an enhancing nodule
00417,2,in the right internal auditory meatus.
00417,3,It is a vestibular schwannoma.
00418,1,There is no restricted diffusion.
00418,2,The study is normal for age.
`))
	u.sees("5 reports", "0 joined")
	u.click("Join the rows")
	u.sees("5 rows read · 2 reports", "2 joined")
	u.seesNo("Join the rows")
	u.click("Label 2 reports")
	u.sees("nodule", "schwannoma")
}

func TestTheReceiptCountsEmptyAndDuplicateReports(t *testing.T) {
	u := newUser(t)
	u.drop(u.write("mixed.csv", "id,report\nA,The brain is normal for age.\nB,\nC,The brain is normal for age.\n"))
	u.sees("3 rows read · 2 reports · 1 empty · 1 duplicate")
	u.click("Label 2 reports", "B")
	u.sees("This row has no report text")
}

func TestAPasswordIsAskedForUntilItIsRight(t *testing.T) {
	u := newUser(t)
	path := u.workbook("locked.xlsx", "sesame", map[string][][]any{"Sheet1": {{"id", "report"}, {"A1", "The brain is normal for age."}}})
	u.drop(path)
	u.key(fyne.KeyEscape)
	u.sees("Try the sample")

	u.drop(path)
	u.sees("locked.xlsx is protected")
	u.fill("barley")
	u.key(fyne.KeyReturn)
	u.sees("That password is wrong")
	u.fill("sesame")
	u.click("Open", "Label 1 report")
	u.sees("The brain is normal for age.")
}

func TestABadFileIsExplained(t *testing.T) {
	u := newUser(t)
	for path, want := range map[string]string{
		u.path("missing.csv"):    "no such file",
		u.write("empty.csv", ""): "the file is empty",
		u.write("picture.csv", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"): "is a picture",
	} {
		u.drop(path)
		u.sees(want)
		u.click("OK")
		u.sees("Try the sample")
	}
}

func TestAFaultFarDownTheFileShowsBeforeLabel(t *testing.T) {
	u := newUser(t)
	u.drop(u.write("cut.csv", manyReports(5000)+`R5000,"The export ends in the middle`))
	u.sees("cannot be labelled as it is", "row 5002")
	u.click("Label")
	if u.w.project != nil {
		t.Error("a project was made")
	}
}

func TestAnExistingProjectIsNeverOverwritten(t *testing.T) {
	u := newUser(t)
	u.labelSample()
	u.click("Open", "Try the sample")
	u.sees("Sample reports 2.radlabel", "Open its earlier project")
	u.fill(u.write("taken.radlabel", "mine"))
	u.click("Label 60 reports")
	u.sees("already a file of that name")
	u.click("OK")
	u.fill(u.path("free.radlabel"))
	u.click("Label 60 reports")
	u.sees("60 reports labelled")
	kept, _ := os.ReadFile(u.path("taken.radlabel"))
	u.wants("the older file and the project", []string{string(kept), u.w.project.info.Path}, "mine", u.path("free.radlabel"))
}
