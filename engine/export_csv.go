package engine

import (
	"io"

	"radlabel/engine/internal/project"
	"radlabel/engine/internal/sheet"
)

type csvWriter struct {
	out     *sheet.CSVWriter
	columns []column
}

func newCSVWriter(to io.Writer, columns []column) (csvWriter, error) {
	w := csvWriter{sheet.NewCSVWriter(to), columns}
	header := make([]sheet.Cell, len(columns))
	for i, c := range columns {
		header[i].Value = c.header
	}
	return w, w.out.Write(header)
}

func (w csvWriter) write(e project.Entry) error {
	for _, row := range e.Record.Rows {
		if err := w.out.Write(cellsOf(w.columns, e, row)); err != nil {
			return err
		}
	}
	return nil
}

func (w csvWriter) finish(*tally) ([]string, error) { return nil, w.out.Flush() }

func (csvWriter) close() {}

func cellsOf(columns []column, e project.Entry, row sheet.Row) []sheet.Cell {
	cells := make([]sheet.Cell, len(columns))
	for i, c := range columns {
		cells[i] = c.cell(e, row)
	}
	return cells
}
