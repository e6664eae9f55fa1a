package engine

import (
	"fmt"
	"slices"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/project"
	"radlabel/engine/internal/sheet"
	"radlabel/engine/internal/wholefile"
	"radlabel/engine/report"
)

type workbookWriter struct {
	out     *sheet.WorkbookWriter
	draft   *wholefile.Draft
	source  exportSource
	options ExportOptions
	columns []column
	more    []int // by column: where the columns that continue it begin
	width   int   // with those
	long    int   // texts that had to be continued
}

func newWorkbookWriter(d *wholefile.Draft, s exportSource, o ExportOptions, columns []column) (_ *workbookWriter, err error) {
	w := &workbookWriter{draft: d, source: s, options: o, columns: columns}
	var layout, continuations []sheet.Column
	for _, c := range columns {
		const filterButton = 4
		width := max(c.width, float64(min(len(c.name)+filterButton, textWidth)))
		layout = append(layout, sheet.Column{Header: c.header, Width: width, Shaded: c.score})
		w.more = append(w.more, len(columns)+len(continuations))
		for piece := 2; piece <= c.pieces; piece++ {
			continuations = append(continuations, sheet.Column{Header: intake.Continuation(c.name, piece), Width: width})
		}
	}
	w.width = len(columns) + len(continuations)
	w.out, err = sheet.NewWorkbookWriter(d.Folder(), "Reports", append(layout, continuations...))
	return w, err
}

func (w *workbookWriter) write(e project.Entry) error {
	for _, row := range e.Record.Rows {
		cells := append(cellsOf(w.columns, e, row), make([]sheet.Cell, w.width-len(w.columns))...)
		bold := map[int][]report.Span{}
		for i, c := range w.columns {
			pieces := sheet.Pieces(cells[i].Value)
			if len(pieces) > 1 && len(pieces) <= c.pieces {
				cells[i].Value = pieces[0]
				copy(cells[w.more[i]:], sheet.Strings(pieces[1:]...))
				w.long++
			} else if w.options.BoldEvidence && slices.Contains(w.source.layout.Text, c.original) {
				bold[i] = evidenceInCell(e, cells[i].Value)
			}
		}
		if err := w.out.Write(cells, bold); err != nil {
			return fmt.Errorf("at row %d, %w", row.Number, err)
		}
	}
	return nil
}

func (w *workbookWriter) finish(t *tally) ([]string, error) {
	var notices []string
	if w.long > 0 {
		notices = append(notices, fmt.Sprintf(`Texts too long for one Excel cell go on in the last columns, which are marked "continued": %d.`, w.long))
	}
	if n := w.out.Sheets(); n > 1 {
		notices = append(notices, fmt.Sprintf("The rows are too many for one Excel sheet, and take %d sheets.", n))
	}
	notes := []sheet.Notes{w.summary(t), w.about(notices)}
	if c := w.source.cohort; c != nil {
		notes = append(notes, c.list())
	}
	return notices, w.out.Save(w.draft, notes...)
}

func (w *workbookWriter) close() { _ = w.out.Close() } // the draft's folder is removed in any case
