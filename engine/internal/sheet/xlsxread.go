package sheet

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

func (w *workbook) Rows(sheet int) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		s, err := scan(w.parts[w.paths[sheet]])
		r := sheetReader{book: w, xml: s}
		for err == nil {
			var row Row
			if row, err = r.next(); err == nil && !yield(row, nil) {
				return
			}
		}
		switch {
		case errors.Is(err, io.EOF):
		case errors.Is(err, errTooLong):
			yield(Row{}, cellTooLong(max(r.row, 1)))
		case errors.Is(err, errDamaged):
			yield(Row{}, fmt.Errorf("at row %d of the sheet %q, %w", max(r.row, 1), w.sheets[sheet].Name, err))
		default:
			yield(Row{}, err)
		}
	}
}

type sheetReader struct {
	book  *workbook
	xml   *scanner
	row   int
	bytes int64 // of text so far: a shared string counts each time that it is used
}

func (r *sheetReader) next() (Row, error) {
	start, err := r.xml.find("row")
	if errors.Is(err, io.EOF) {
		err = r.book.strings.verify()
	}
	if err != nil {
		return Row{}, err
	}
	r.row++
	if number, err := strconv.Atoi(attribute(start, "r")); err == nil && number > r.row && number < math.MaxInt32 {
		r.row = number
	}
	row, size, column := Row{Number: r.row}, rowSize{row: r.row}, -1
	err = r.xml.children(func(c xml.StartElement) error {
		if c.Name.Local != "c" {
			return nil
		}
		if column = columnOf(attribute(c, "r"), column+1); column < 0 || row.At(column) != (Cell{}) {
			return errDamaged
		}
		cell, err := r.cell(c)
		if err != nil || cell.Value == "" {
			return err
		}
		if err := size.add(column, cell.Value); err != nil {
			return err
		}
		row.Cells = append(row.Cells, make([]Cell, max(0, column+1-len(row.Cells)))...)
		row.Cells[column] = cell
		return nil
	})
	if r.bytes += int64(size.bytes); r.bytes > maxUnpackedBytes {
		return Row{}, fmt.Errorf("the sheet unpacks to more than the limit of %d GB of text", maxUnpackedBytes>>30)
	}
	return row, err
}

// columnOf returns the column, from 0, of a reference such as "C7", or -1.
func columnOf(reference string, otherwise int) int {
	if reference == "" {
		return otherwise
	}
	number, err := excelize.ColumnNameToNumber(strings.TrimRight(reference, "0123456789"))
	if err != nil {
		return -1
	}
	return number - 1
}

// ColumnLetter names a column, counted from 0, as a spreadsheet does.
func ColumnLetter(column int) string {
	name, _ := excelize.ColumnNumberToName(column + 1)
	return name
}

func (r *sheetReader) cell(c xml.StartElement) (Cell, error) {
	var value, formula string
	err := r.xml.children(func(child xml.StartElement) (err error) {
		switch child.Name.Local {
		case "v":
			value, err = r.xml.text()
		case "is":
			value, err = r.xml.richText()
		case "f":
			formula, err = r.xml.text()
		}
		return err
	})
	kind := attribute(c, "t")
	if err != nil || value == "" {
		if formula != "" && kind != "str" { // never calculated: scripts store any text that starts with = like this
			return Cell{Value: "=" + formula}, err
		}
		return Cell{}, err
	}
	switch kind {
	case "s":
		value, err = r.book.strings.at(value)
		return Cell{Value: value}, err
	case "b":
		return Cell{Kind: Bool, Value: strings.ToUpper(strconv.FormatBool(value == "1" || value == "true"))}, nil
	case "d":
		return isoCell(value), nil
	case "", "n":
		style, _ := strconv.Atoi(attribute(c, "s"))
		return r.book.number(strings.TrimSpace(value), style), nil
	}
	return Cell{Value: value}, nil
}

func isoCell(value string) Cell {
	if t, err := time.Parse("2006-01-02T15:04:05", strings.TrimSuffix(value, "Z")); err == nil && t.Nanosecond() == 0 {
		value = strings.TrimSuffix(t.Format(time.DateTime), " 00:00:00")
	}
	return Typed(value)
}

func (w *workbook) number(value string, styleIndex int) Cell {
	const exactDigits, days1900To1904 = 15, 1462
	x, err := strconv.ParseFloat(value, 64)
	longID := len(value) > exactDigits && strings.Trim(value, "0123456789") == "" // Excel would round it
	if err != nil || longID || math.IsNaN(x) || math.IsInf(x, 0) {
		return Cell{Value: value}
	}
	var style numberStyle
	if styleIndex >= 0 && styleIndex < len(w.styles) {
		style = w.styles[styleIndex]
	}
	cell := Cell{Kind: Number, Format: style.format}
	if style.date && x >= 0 && x < lastDay+1 {
		cell.Kind = Date
		if w.from1904 && x >= 1 {
			x += days1900To1904
		}
	}
	notation := byte('f')
	if size := math.Abs(x); size >= 1e21 || size < 1e-9 {
		notation = 'g'
	}
	cell.Value = strconv.FormatFloat(x, notation, -1, 64)
	return cell
}

// sharedStrings is the workbook's table of texts, read only as far as the rows have needed it.
type sharedStrings struct {
	part   *zip.File
	xml    *scanner
	values []string
	err    error
}

func (s *sharedStrings) at(index string) (string, error) {
	i, err := strconv.Atoi(strings.TrimSpace(index))
	if err != nil || i < 0 {
		return "", errDamaged
	}
	for i >= len(s.values) {
		if s.err == nil {
			s.err = s.readOne()
		}
		if errors.Is(s.err, io.EOF) {
			return "", errDamaged
		} else if s.err != nil {
			return "", s.err
		}
	}
	return s.values[i], nil
}

func (s *sharedStrings) readOne() (err error) {
	if s.xml == nil {
		if s.xml, err = scan(s.part); err != nil {
			return err
		}
	}
	if _, err := s.xml.find("si"); err != nil {
		return err
	}
	text, err := s.xml.richText()
	if err == nil {
		s.values = append(s.values, text)
	}
	return err
}

// verify reads the rest of the table, since only its checksum shows a changed letter. It returns
// io.EOF if all is well.
func (s *sharedStrings) verify() error {
	for s.xml != nil && s.err == nil {
		s.err = s.readOne()
	}
	if s.err == nil {
		return io.EOF
	}
	return s.err
}
