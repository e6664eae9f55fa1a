package engine

import (
	"slices"

	"radlabel/engine/internal/sheet"
	"radlabel/engine/report"
)

// Preview shows how a spreadsheet would be read, from its first rows.
type Preview struct {
	// Options has every guess filled in; TextColumns is empty if no column looks like reports. To change
	// a guess, change that field and clear the later ones, which depend on it.
	Options InputOptions

	Sheets              []string // to choose from; nil for a text file
	Encodings           []string // to choose from; nil for a workbook
	Separators          []string // likewise
	Columns             []string // to choose from
	SuggestedLineColumn string   // set if each report seems to take several rows

	Rows    []PreviewRow    // the first that are not blank, with any title and the header
	Reports []report.Report // the first, as they would be read
	Notices []string
}

// PreviewRow is a row's cells as text, in the order of Preview.Columns.
type PreviewRow struct {
	Number int
	Cells  []string
}

// PreviewInput is quick for a file of any size. Faults further down are found by OpenInput.
func PreviewInput(o InputOptions) (Preview, error) {
	in, err := openTable(o)
	if err != nil {
		return Preview{}, err
	}
	defer in.Close()
	t := in.table
	p := Preview{Options: in.Options(), Columns: in.Columns(), Notices: in.Notices()}
	if t.Encoding != "" {
		p.Encodings = including(t.Encoding, []string{"utf-8", "windows-1252", "utf-16le", "utf-16be", "windows-1250", "windows-1251", "macintosh"})
		p.Separators = including(t.Separator, sheet.Separators())
	} else {
		for _, s := range in.book.Sheets() {
			p.Sheets = append(p.Sheets, s.Name)
		}
	}
	if t.SuggestedLine >= 0 {
		p.SuggestedLineColumn = t.Name(t.SuggestedLine)
	}
	for _, row := range t.Top {
		p.Rows = append(p.Rows, PreviewRow{row.Number, cellTexts(t.Layout, row)})
	}
	records, err := t.Sample()
	for _, r := range records {
		p.Reports = append(p.Reports, r.Report)
	}
	return p, in.explain(err)
}

func including(chosen string, usual []string) []string {
	if slices.Contains(usual, chosen) {
		return usual
	}
	return append(usual, chosen)
}
