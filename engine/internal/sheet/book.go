package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/gabriel-vasile/mimetype"
)

// Limits on what is read. Each is far above any real export.
const (
	MaxFileBytes = 8 << 30
	MaxCellBytes = 1 << 20
	MaxColumns   = 2000
	maxRowBytes  = 16 << 20
)

// ErrPassword means that a workbook is protected, and that its password is missing or wrong.
var ErrPassword = errors.New("the workbook is protected by a password")

var errEmpty = errors.New("the file is empty")

// Options says how to open a file.
type Options struct {
	Encoding  string // of a text file; empty to guess
	Separator string // likewise: one of Separators, or a punctuation mark
	Password  string // of a workbook
}

// Book is an open file of tables. Text has one sheet, with no name.
type Book interface {
	Sheets() []Sheet
	// Encoding names the encoding of a text file, and is empty for a workbook.
	Encoding() string
	// Separator names what stands between the cells of a text file, and is empty for a workbook.
	Separator() string
	// Rows goes through a sheet from its top, and may be called again. An error ends the rows.
	Rows(sheet int) iter.Seq2[Row, error]
}

// Sheet is one table of a book.
type Sheet struct {
	Name   string
	Hidden bool
}

// Open judges a file by its content, and never by its name.
func Open(file *io.SectionReader, o Options) (Book, error) {
	if file.Size() == 0 {
		return nil, errEmpty
	}
	if file.Size() > MaxFileBytes {
		return nil, fmt.Errorf("the file is larger than the limit of %d GB; split it into smaller exports", MaxFileBytes>>30)
	}
	head := make([]byte, min(file.Size(), 8<<10))
	if _, err := io.ReadFull(fromStart(file), head); err != nil {
		return nil, err
	}
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return openWorkbook(file)
	case bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")):
		return openCompound(file, o.Password)
	}
	if err := refuseOtherFormats(head); err != nil {
		return nil, err
	}
	return openText(file, o)
}

func fromStart(file *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(file, 0, file.Size())
}

const resave = "open it in Excel, choose File > Save As, and pick Excel Workbook (.xlsx)"

func refuseOtherFormats(head []byte) error {
	kind := mimetype.Detect(head)
	opening := bytes.TrimLeft(head, "\ufeff \t\r\n")
	binary := bytes.IndexByte(head, 0) >= 0 // a header such as "BMI" or "ID3" begins like a picture or a sound
	switch family, _, _ := strings.Cut(kind.String(), "/"); {
	case bytes.HasPrefix(opening, []byte("<")) && (kind.Is("text/html") || kind.Is("text/xml") || kind.Is("application/xhtml+xml")):
		return errors.New("the file is a web page or XML, whatever its name says; " + resave)
	case binary && family == "image":
		return errors.New("the file is a picture, not a spreadsheet")
	case kind.Is("application/pdf") && bytes.HasPrefix(opening, []byte("%PDF")), kind.Is("text/rtf"),
		kind.Is("application/json"), kind.Is("application/x-ndjson"),
		binary && family != "text" && kind.Extension() != "":
		return fmt.Errorf("the file is a %s file, not an Excel workbook or a CSV", kind.Extension())
	}
	return nil
}

// rowSize holds a row to the limits as its cells are read.
type rowSize struct{ row, bytes int }

func (s *rowSize) add(column int, value string) error {
	s.bytes += len(value)
	switch {
	case column >= MaxColumns:
		return fmt.Errorf("row %d has more than the limit of %d columns", s.row, MaxColumns)
	case len(value) > MaxCellBytes:
		return cellTooLong(s.row)
	case s.bytes > maxRowBytes:
		return fmt.Errorf("row %d is longer than the limit of %d MB", s.row, maxRowBytes>>20)
	}
	return nil
}

func cellTooLong(row int) error {
	return fmt.Errorf("a cell in row %d is longer than the limit of %d MB", row, MaxCellBytes>>20)
}
