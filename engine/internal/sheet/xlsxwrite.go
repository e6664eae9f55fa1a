package sheet

import (
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/xuri/excelize/v2"

	"radlabel/engine/report"
)

// Column describes a column of a workbook's table.
type Column struct {
	Header string
	Width  float64 // in characters
	Shaded bool    // it holds scores from 0 to 1
}

// WorkbookWriter writes a table, over as many sheets as it needs, and then small sheets of notes.
type WorkbookWriter struct {
	file    *excelize.File
	name    string
	columns []Column
	styles  map[string]int // by number format
	header  int            // style

	stream      *excelize.StreamWriter
	sheets      int
	rows, bytes int // in the current sheet
	maxRows     int
}

// maxSheetBytes of text keeps a sheet's XML under the 4 GB at which its zip entry would change form.
const maxSheetBytes = 1 << 30

// NewWorkbookWriter starts a workbook whose table has a name. Until Save, rows wait in the folder scratch.
func NewWorkbookWriter(scratch, name string, columns []Column) (*WorkbookWriter, error) {
	w := &WorkbookWriter{
		file: excelize.NewFile(excelize.Options{TmpDir: scratch}),
		name: name, columns: columns, styles: map[string]int{"": 0}, maxRows: excelize.TotalRows,
	}
	var err error
	w.header, err = w.file.NewStyle(&excelize.Style{
		Font: &excelize.Font{Bold: true, Color: "FFFFFF", Family: "Calibri", Size: 11},
		Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"1F4E79"}},
	})
	err = errors.Join(err, w.file.SetSheetName("Sheet1", name), w.file.SetDocProps(&excelize.DocProperties{Creator: "RadLabel"}))
	if err != nil {
		return nil, err
	}
	return w, w.startSheet()
}

// Sheets counts the sheets that the table has taken.
func (w *WorkbookWriter) Sheets() int { return w.sheets }

func (w *WorkbookWriter) startSheet() (err error) {
	name := w.name
	if w.sheets++; w.sheets > 1 {
		name += " " + strconv.Itoa(w.sheets)
	}
	header, widths := make([]any, len(w.columns)), make([]float64, len(w.columns))
	for i, c := range w.columns {
		header[i] = excelize.Cell{StyleID: w.header, Value: escapeUnits(Pieces(c.Header)[0])}
		widths[i] = c.Width
	}
	if w.stream, err = w.newStream(name, widths); err != nil {
		return err
	}
	w.rows, w.bytes = 1, 0
	frozen := &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	return errors.Join(w.stream.SetPanes(frozen), w.stream.SetRow("A1", header))
}

func (w *WorkbookWriter) newStream(name string, widths []float64) (*excelize.StreamWriter, error) {
	_, err := w.file.NewSheet(name)
	// The sheet would claim to be the one cell A1, and some programs believe it.
	if err := errors.Join(err, w.file.SetSheetDimension(name, "")); err != nil {
		return nil, err
	}
	stream, err := w.file.NewStreamWriter(name)
	for i := len(widths); i > 0 && err == nil; i-- { // excelize puts each first, and Excel writes them in order
		err = stream.SetColWidth(i, i, widths[i-1])
	}
	return stream, err
}

func (w *WorkbookWriter) endSheet() error {
	name, last := w.stream.Sheet, max(w.rows, 2)
	err := w.file.AutoFilter(name, fmt.Sprintf("A1:%s%d", ColumnLetter(len(w.columns)-1), last), nil)
	for i, c := range w.columns {
		if c.Shaded {
			cells := fmt.Sprintf("%[1]s2:%[1]s%d", ColumnLetter(i), last)
			err = errors.Join(err, w.file.SetConditionalFormat(name, cells, []excelize.ConditionalFormatOptions{{
				Type: "2_color_scale", Criteria: "=", MinType: "num", MinValue: "0", MinColor: "#FFFFFF",
				MaxType: "num", MaxValue: "1", MaxColor: "#F5B041",
			}}))
		}
	}
	return errors.Join(err, w.stream.Flush())
}

// Write adds a row, each of whose texts is one of Pieces. bold holds spans of cells' values, by column.
func (w *WorkbookWriter) Write(cells []Cell, bold map[int][]report.Span) error {
	if w.rows == w.maxRows || w.bytes > maxSheetBytes {
		if err := errors.Join(w.endSheet(), w.startSheet()); err != nil {
			return err
		}
	}
	values := make([]any, len(cells))
	for i, c := range cells {
		value, err := w.value(c)
		if err != nil {
			return err
		}
		if len(bold[i]) > 0 && c.Kind == Text {
			value = boldRuns(c.Value, bold[i])
		}
		values[i] = value
		w.bytes += len(c.Value) + len(`<c r="AA1000000" t="inlineStr"><is><t></t></is></c>`)
	}
	w.rows++
	return w.stream.SetRow("A"+strconv.Itoa(w.rows), values)
}

func (w *WorkbookWriter) value(c Cell) (any, error) {
	switch c.Kind {
	case Bool:
		return c.Value == "TRUE", nil
	case Number, Date:
		x, err := strconv.ParseFloat(c.Value, 64)
		style, styleErr := w.style(c.Format)
		return excelize.Cell{StyleID: style, Value: exactNumber(x)}, errors.Join(err, styleErr)
	default:
		if c.Value == "" {
			return excelize.Cell{}, nil
		}
		if len(Pieces(c.Value)) > 1 { // excelize would cut it in silence
			return nil, errors.New("a text is too long for a workbook's cell; export as .csv")
		}
		return escapeUnits(c.Value), nil
	}
}

func (w *WorkbookWriter) style(format string) (id int, err error) {
	id, ok := w.styles[format]
	if ok {
		return id, nil
	}
	style := &excelize.Style{CustomNumFmt: &format}
	for number, code := range builtInFormats {
		if code == format { // by number, a date follows the conventions of whoever opens the workbook
			style = &excelize.Style{NumFmt: number}
		}
	}
	w.styles[format], err = w.file.NewStyle(style)
	return w.styles[format], err
}

// Notes is a small sheet, whose first row is its header.
type Notes struct {
	Name   string
	Widths []float64
	Rows   [][]Cell
}

func (w *WorkbookWriter) addNotes(n Notes) error {
	stream, err := w.newStream(n.Name, n.Widths)
	if err != nil {
		return err
	}
	wrapped, err := w.file.NewStyle(&excelize.Style{Alignment: &excelize.Alignment{WrapText: true, Vertical: "top"}})
	for r, row := range n.Rows {
		values := make([]any, len(row))
		for i, c := range row {
			value, valueErr := w.value(c)
			if r == 0 {
				value = excelize.Cell{StyleID: w.header, Value: value}
			} else if text, ok := value.(string); ok {
				value = excelize.Cell{StyleID: wrapped, Value: text}
			}
			values[i], err = value, errors.Join(err, valueErr)
		}
		err = errors.Join(err, stream.SetRow("A"+strconv.Itoa(r+1), values))
	}
	return errors.Join(err, stream.Flush())
}

// Save ends the table, adds the notes, and writes the workbook.
func (w *WorkbookWriter) Save(out io.Writer, notes ...Notes) error {
	if err := w.endSheet(); err != nil {
		return err
	}
	for _, n := range notes {
		if err := w.addNotes(n); err != nil {
			return err
		}
	}
	w.file.SetZipWriter(func(io.Writer) excelize.ZipWriter { return newZipWriter(out) })
	return w.file.Write(io.Discard)
}

// Close removes the files in the scratch folder.
func (w *WorkbookWriter) Close() error { return w.file.Close() }
