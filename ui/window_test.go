package ui

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"github.com/xuri/excelize/v2"

	"radlabel/engine"
	"radlabel/ui/internal/widgets"
)

func TestSampleToExportWithTheMouseAlone(t *testing.T) {
	u := newUser(t)
	u.sees("Not a medical device")
	u.click("Try the sample")
	u.sees("60 rows read · 60 reports", "unencrypted", "Left-sided tinnitus")

	u.click("Label 60 reports")
	u.sees("60 reports labelled")
	u.click("00410301")
	u.sees("Patient P1262", "FINDINGS", "Left M2 occlusion.")

	detail := u.w.current.screen.(*reportsScreen).detail
	u.click("Vascular")
	vascular := detail.entry.Predictions[4]
	if detail.category != 4 || vascular.Category != "vascular" || len(vascular.Attention) == 0 {
		t.Fatalf("category %d is chosen, and the fifth is %+v", detail.category, vascular)
	}
	u.sees("“Vascular", widgets.Percent(vascular.Score))

	u.click("Export…", "Export")
	u.sees("Saved 60 reports to Sample reports labelled.xlsx")
	book, err := excelize.OpenFile(u.path("Sample reports labelled.xlsx"))
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	rows, err := book.GetRows(book.GetSheetName(0))
	if err != nil || len(rows) != 61 {
		t.Fatalf("the export has %d rows (%v), want 61", len(rows), err)
	}
	label := map[bool]string{true: "1", false: "0"}[vascular.Label]
	u.wants("the report's ID and label", []string{rows[3][0], rows[3][slices.Index(rows[0], "vascular")]}, "00410301", label)
}

// manyReports is a file of n reports, no two alike.
func manyReports(n int) string {
	var file strings.Builder
	file.WriteString("id,report\n")
	for i := range n {
		fmt.Fprintf(&file, "R%d,There is a mass of %d mm in the left frontal lobe.\n", i, i)
	}
	return file.String()
}

// pausePartWay labels the first few of 300 reports.
func (u *user) pausePartWay() {
	u.Helper()
	u.drop(u.write("many.csv", manyReports(300)))
	u.press("Label 300 reports")
	u.workUntil(func() bool { return u.w.project != nil && u.w.project.info.Labelled > 0 })
	u.sees("of 300")
	u.click("Pause")
	if p := u.w.project; p.unlabelled() == 0 || p.info.Labelled == 0 {
		u.Fatalf("%d of 300 reports were labelled at the pause", p.info.Labelled)
	}
}

func TestAPausedProjectResumesAnotherDayWithoutItsInput(t *testing.T) {
	u := newUser(t)
	u.pausePartWay()
	paused := fmt.Sprintf("Paused · %d of 300 reports labelled", u.w.project.info.Labelled)
	u.sees(paused)
	u.click("Export…")
	u.sees("Labelling has not finished")
	u.quit()
	if err := os.Remove(u.path("many.csv")); err != nil {
		t.Fatal(err)
	}

	u = u.start(Options{Model: engine.ModelOptions{Model: tinyModel}, File: u.path("many.radlabel")})
	u.sees(paused)
	u.click("Resume")
	u.sees("300 reports labelled")
	u.key(fyne.KeyEnd)
	u.sees("a mass of 299 mm")
	u.seesNo("not labelled yet")
}

func TestASecondOpeningIsReadOnlyAndCanExport(t *testing.T) {
	first := newUser(t)
	first.pausePartWay()
	second := first.start(Options{Model: engine.ModelOptions{Model: tinyModel}, File: first.path("many.radlabel")})
	second.sees("This project is read-only", "a mass of 0 mm")
	second.seesNo("Resume")
	second.click("Export…", "CSV (.csv)", "Export")
	if columns, _ := second.readCSV("many labelled.csv"); len(columns["mass"]) != 300 || columns["mass"][0] == "" {
		t.Errorf("exported the labels %q", columns["mass"])
	}
	first.seesNo("read-only")
}

func TestARecentProjectReopensWhereItWasLeft(t *testing.T) {
	u := newUser(t)
	s := u.labelSample()
	u.choose(s.subset, "Abnormal: yes")
	u.choose(s.order, "Least sure first")
	u.fill("the")
	u.w.Canvas().Focus(s.table)
	u.key(fyne.KeyDown, fyne.KeyDown, fyne.KeyRight)
	id := s.detail.entry.ID
	u.w.Close()
	u.quit()
	if kept := preferences().String(recentKey); strings.Contains(kept, `"the"`) || strings.Contains(kept, id) {
		t.Errorf("the preferences hold the search or a report's ID: %s", kept)
	}

	u = u.start(Options{Model: engine.ModelOptions{Model: tinyModel}})
	u.click("Sample reports")
	u.sees("Abnormal: yes", "Least sure first", "“Acute stroke")
	u.wants("the report in view", []string{u.w.current.screen.(*reportsScreen).detail.entry.ID}, id)

	u.drop(u.write("other.csv", manyReports(3)))
	u.click("Label 3 reports", "Open")
	u.sees("Now open: other.csv", "Recent projects Sample reports")
	u.click("Forget")
	u.seesNo("Recent projects")
}

// 960 x 480 is what a 1920 x 1080 screen leaves for a window at 200%.
func TestEveryScreenFitsASmallWindow(t *testing.T) {
	u := newUser(t)
	small := u.resize(fyne.NewSize(940, 476))
	fits := func(screen string) {
		if u.settle(); u.w.Content().MinSize().Max(small) != small {
			t.Errorf("%s needs %v", screen, u.w.Content().MinSize())
		}
	}
	u.click("Try the sample")
	fits("the preview")
	u.click("Label 60 reports")
	for _, tab := range u.w.tabs {
		u.w.show(tab.title)
		fits(tab.title)
	}
}

func TestAFileThatIsNoProjectIsRefusedAndLeftAlone(t *testing.T) {
	u := newUser(t)
	u.labelSample()
	const content = "These are only notes, and no project."
	path := u.write("notes.radlabel", content)
	u.drop(path)
	u.sees("Cannot open")
	u.key(fyne.KeyEscape)
	u.sees("60 reports labelled")
	if now, _ := os.ReadFile(path); !bytes.Equal(now, []byte(content)) {
		t.Errorf("the file now holds %q", now)
	}
}
