package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// parser reads delimited text. encoding/csv will not do: it either refuses an inch mark or lets an open
// quote swallow the later rows, it does not know lines that end in CR, and it rewrites line ends in cells.
type parser struct {
	in        *bufio.Reader
	separator byte
	row       int
	raw       []byte // the cell being read, as it is in the file
}

func newParser(r io.Reader, separator byte) *parser {
	return &parser{in: bufio.NewReaderSize(r, 64<<10), separator: separator}
}

// next returns the next row, or io.EOF.
func (p *parser) next() (Row, error) {
	p.row++
	if _, err := p.in.Peek(1); err != nil {
		return Row{}, err
	}
	row, size := Row{Number: p.row}, rowSize{row: p.row}
	for {
		value, err := p.cell()
		if err == nil {
			err = size.add(len(row.Cells), value)
		}
		if err != nil {
			return Row{}, err
		}
		row.Cells = append(row.Cells, Cell{Value: value})
		switch end, _ := p.in.ReadByte(); end {
		case p.separator:
			continue
		case '\r':
			p.take('\n')
		}
		return row, nil
	}
}

// cell reads up to the next separator or line end.
func (p *parser) cell() (string, error) {
	p.raw = p.raw[:0]
	p.takeSpaces()
	if p.take('"') {
		value, whole, err := p.quoted()
		if whole || err != nil {
			return value, err
		}
	}
	err := p.readUntil(p.separator, '\r', '\n')
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return string(p.raw), err
}

// quoted reads on from an opening quote. If more text follows the closing quote, the cell only begins
// with a quotation, and is not whole yet.
func (p *parser) quoted() (value string, whole bool, err error) {
	start := len(p.raw)
	for {
		err := p.readUntil('"', '"', '"')
		if errors.Is(err, io.EOF) || len(p.raw) > maxRawCell {
			return "", false, p.openQuote()
		} else if err != nil {
			return "", false, err
		}
		if p.take('"'); !p.take('"') {
			break
		}
	}
	inside := p.raw[start : len(p.raw)-1]
	p.takeSpaces()
	if next, err := p.in.Peek(1); err != nil || next[0] == p.separator || next[0] == '\r' || next[0] == '\n' {
		if err != nil && !errors.Is(err, io.EOF) {
			return "", false, err
		}
		return string(bytes.ReplaceAll(inside, []byte(`""`), []byte(`"`))), true, nil
	}
	if bytes.ContainsAny(inside, "\r\n") {
		return "", false, p.openQuote()
	}
	return "", false, nil
}

func (p *parser) openQuote() error {
	return fmt.Errorf("a quotation mark that opens in row %d is not closed at the end of its cell, and would swallow the rows below; remove it, or export the file as .xlsx", p.row)
}

// maxRawCell allows for a cell of nothing but doubled quotes.
const maxRawCell = 2*MaxCellBytes + 2

// readUntil adds bytes to the cell, and stops before the first of three.
func (p *parser) readUntil(a, b, c byte) error {
	for len(p.raw) <= maxRawCell {
		if _, err := p.in.Peek(1); err != nil {
			return err
		}
		block, _ := p.in.Peek(p.in.Buffered())
		n := 0
		for n < len(block) && block[n] != a && block[n] != b && block[n] != c {
			n++
		}
		p.raw = append(p.raw, block[:n]...)
		_, _ = p.in.Discard(n)
		if n < len(block) {
			return nil
		}
	}
	return cellTooLong(p.row)
}

// take adds the next byte to the cell if it is c.
func (p *parser) take(c byte) bool {
	if next, err := p.in.Peek(1); err != nil || next[0] != c {
		return false
	}
	_, _ = p.in.Discard(1)
	p.raw = append(p.raw, c)
	return true
}

func (p *parser) takeSpaces() {
	for more := true; more; {
		more = len(p.raw) <= maxRawCell && p.take(' ')
	}
}
