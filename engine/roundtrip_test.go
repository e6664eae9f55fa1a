package engine

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"radlabel/engine/internal/sheet"
)

var awkwardTexts = []string{
	"", " ", "00417", "123456789012345678", "1.50", "-3", "1e5", "+44", "1,5", "2021-04-03", "03/04/2021", "TRUE", "NULL",
	"=1+1", "@SUM(A1)", "- mass", "'", "'=a", `"`, `a"b`, ",", ";", "\t", "|", "\n", "\r\n", "\r",
	"é", "’", "😀", "脑", "\u00a0", "<b>", "&amp;", "]]>", `\.br\`, "word", "A sentence of five words.",
}

// Excel would take these for escapes or refuse them, and so would excelize, which writes the test's workbooks.
var awkwardInCSV = []string{"_x000D_", "_x005F_", "\v", "\x7f", "\uffff"}

func randomText(random *rand.Rand, from []string) string {
	var text strings.Builder
	for range 1 + random.IntN(3)*random.IntN(2) {
		text.WriteString(from[random.IntN(len(from))])
	}
	return text.String()
}

// randomTable has a header, and a report in each row. cell gives the other values.
func randomTable(random *rand.Rand, texts []string, cell func() any) [][]any {
	width := 1 + random.IntN(6)
	reportAt := random.IntN(width)
	table := make([][]any, 2+random.IntN(12))
	for r := range table {
		for c := range width {
			switch {
			case r == 0 && c == reportAt:
				table[r] = append(table[r], "Report")
			case r == 0:
				table[r] = append(table[r], []string{"Note", " Age ", "=Sum", "mass", "Größe"}[random.IntN(5)])
			case c == reportAt:
				table[r] = append(table[r], randomText(random, texts)+" There is a small mass. "+randomText(random, texts))
			default:
				table[r] = append(table[r], cell())
			}
		}
	}
	return table
}

func randomCSV(t *testing.T, random *rand.Rand) (_ InputOptions, want [][]string) {
	texts := slices.Concat(awkwardInCSV, awkwardTexts)
	if random.IntN(4) == 0 { // whole columns of numbers and dates, which are given their types
		texts = []string{"7", "0.50", "-", "0", "2021-04-03"}
	}
	var file strings.Builder
	w := csv.NewWriter(&file)
	w.Comma = rune(",;\t|"[random.IntN(4)])
	for _, row := range randomTable(random, texts, func() any { return randomText(random, texts) }) {
		cells := make([]string, len(row))
		for i, value := range row {
			cells[i] = fmt.Sprint(value)
		}
		want = append(want, cells)
	}
	noError(t, w.WriteAll(want))
	o := InputOptions{Path: fileWith(t, "in.csv", file.String())}
	if len(want[0]) == 1 { // it has no separator to guess, and its texts may hold any
		o.Separator = string(w.Comma)
	}
	return o, want
}

func randomWorkbook(t *testing.T, random *rand.Rand) string {
	book := excelize.NewFile()
	defer book.Close()
	styled := func(format string, value any) any {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		noError(t, err)
		return excelize.Cell{StyleID: style, Value: value}
	}
	stream, err := book.NewStreamWriter("Sheet1")
	noError(t, err)
	for r, row := range randomTable(random, awkwardTexts, func() any {
		switch random.IntN(8) {
		case 0:
			return random.NormFloat64() * 1000
		case 1:
			return styled("00000", random.IntN(1000))
		case 2:
			return styled("dd/mm/yyyy hh:mm", time.Unix(random.Int64N(2e9), 0).UTC())
		case 3:
			return random.IntN(2) == 0
		}
		return randomText(random, awkwardTexts)
	}) {
		noError(t, stream.SetRow("A"+strconv.Itoa(r+1), row))
	}
	path := filepath.Join(t.TempDir(), "in.xlsx")
	noError(t, stream.Flush())
	noError(t, book.SaveAs(path))
	return path
}

// exportEitherWay goes straight from the input, or through a project.
func exportEitherWay(t *testing.T, random *rand.Rand, from InputOptions, name string) string {
	from.TextColumns = []string{"Report"}
	in := openedInput(t, from)
	o := ExportOptions{Path: filepath.Join(t.TempDir(), name), BoldEvidence: random.IntN(2) == 0}
	var err error
	if random.IntN(5) > 0 {
		_, err = in.export(t.Context(), wordSpotter("mass"), o, nil)
	} else {
		p := importedProject(t, in)
		noError(t, p.label(t.Context(), wordSpotter("mass"), nil))
		_, err = p.Export(t.Context(), o, nil)
	}
	noError(t, err)
	return o.Path
}

func forSeeds(t *testing.T, check func(*testing.T, *rand.Rand)) {
	for seed := range uint64(100) {
		if !t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { check(t, rand.New(rand.NewPCG(seed, 0))) }) {
			return
		}
	}
}

func TestAnyTextTableSurvivesImportAndExport(t *testing.T) {
	forSeeds(t, func(t *testing.T, random *rand.Rand) {
		o, want := randomCSV(t, random)
		for range 2 {
			o = InputOptions{Path: exportEitherWay(t, random, o, []string{"out.csv", "out.xlsx"}[random.IntN(2)])}
		}
		in := openedInput(t, o)
		got := [][]string{nil}
		for _, c := range in.table.Columns[:len(want[0])] {
			got[0] = append(got[0], c.Header)
		}
		for r, err := range in.Records(t.Context()) {
			noError(t, err)
			got = append(got, r.Cells[:len(want[0])])
		}
		same(t, got, want)
		same(t, len(in.Columns()), len(want[0])+3)
	})
}

// Here excelize reads both workbooks, so that a fault of our reader cannot undo one of our writer.
func TestAnyWorkbookSurvivesImportAndExport(t *testing.T) {
	forSeeds(t, func(t *testing.T, random *rand.Rand) {
		path := randomWorkbook(t, random)
		before, after := openedWorkbook(t, path), openedWorkbook(t, exportEitherWay(t, random, InputOptions{Path: path}, "out.xlsx"))
		rows, err := before.GetRows("Sheet1")
		noError(t, err)
		for r := range rows {
			for c := range rows[0] {
				cell := sheet.ColumnLetter(c) + strconv.Itoa(r+1)
				same(t, describeCell(after, "Reports", cell), describeCell(before, "Sheet1", cell))
			}
		}
	})
}

func describeCell(book *excelize.File, name, cell string) string {
	shown, _ := book.GetCellValue(name, cell)
	raw, _ := book.GetCellValue(name, cell, excelize.Options{RawCellValue: true})
	kind, _ := book.GetCellType(name, cell)
	formula, _ := book.GetCellFormula(name, cell)
	if raw == "" {
		kind = excelize.CellTypeUnset
	}
	return fmt.Sprintf("%s is %q, shown as %q, of kind %d, with the formula %q", cell, raw, shown, kind, formula)
}
