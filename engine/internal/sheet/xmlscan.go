package sheet

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// scanner reads a part's XML in bounded memory, however long its tokens or deep its nesting.
type scanner struct {
	decoder *xml.Decoder
	budget  io.LimitedReader
	open    []xml.Name
}

const (
	maxDepth      = 64
	maxTokenBytes = 8 * MaxCellBytes // an escape such as _x000D_ takes seven bytes
)

var errTooLong = errors.New("text is too long")

func scan(part *zip.File) (*scanner, error) {
	if part == nil {
		return nil, errDamaged
	}
	r, err := part.Open() // holds nothing that needs closing
	if err != nil {
		return nil, errDamaged
	}
	s := &scanner{budget: io.LimitedReader{R: r}}
	s.decoder = xml.NewDecoder(&s.budget)
	return s, nil
}

// Token returns the next token, and io.EOF only after a whole document with a good checksum.
func (s *scanner) Token() (xml.Token, error) {
	s.budget.N = maxTokenBytes
	token, err := s.decoder.RawToken()
	switch {
	case s.budget.N == 0:
		return nil, errTooLong
	case errors.Is(err, io.EOF) && len(s.open) == 0 && s.decoder.InputOffset() > 0:
		return nil, io.EOF
	case err != nil:
		return nil, errDamaged
	}
	switch t := token.(type) {
	case xml.StartElement:
		if s.open = append(s.open, t.Name); len(s.open) > maxDepth {
			return nil, errDamaged
		}
	case xml.EndElement:
		if len(s.open) == 0 || s.open[len(s.open)-1] != t.Name {
			return nil, errDamaged
		}
		s.open = s.open[:len(s.open)-1]
	}
	return token, nil
}

// find moves to the next element of a name.
func (s *scanner) find(name string) (xml.StartElement, error) {
	for {
		token, err := s.Token()
		if err != nil {
			return xml.StartElement{}, err
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == name {
			return start, nil
		}
	}
}

// children calls visit at the start of each child of the element that has just been opened.
func (s *scanner) children(visit func(xml.StartElement) error) error {
	for depth := len(s.open); len(s.open) >= depth; {
		token, err := s.Token()
		if start, ok := token.(xml.StartElement); ok && len(s.open) == depth+1 {
			err = visit(start)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// text returns the characters within the element that has just been opened.
func (s *scanner) text() (string, error) {
	var text strings.Builder
	for depth := len(s.open); len(s.open) >= depth; {
		token, err := s.Token()
		if err != nil {
			return "", err
		}
		if data, ok := token.(xml.CharData); ok {
			if text.Write(data); text.Len() > maxTokenBytes {
				return "", errTooLong
			}
		}
	}
	return unescapeUnits(text.String()), nil
}

// richText returns the string that has just been opened, without its fonts and phonetic guides.
func (s *scanner) richText() (string, error) {
	var whole strings.Builder
	var visit func(xml.StartElement) error
	visit = func(child xml.StartElement) error {
		switch child.Name.Local {
		case "r":
			return s.children(visit)
		case "t":
			text, err := s.text()
			if whole.WriteString(text); whole.Len() > MaxCellBytes {
				return errTooLong
			}
			return err
		}
		return nil
	}
	err := s.children(visit)
	return whole.String(), err
}

var escapedUnits = regexp.MustCompile(`(?:_x[0-9A-Fa-f]{4}_)+`)

// unescapeUnits undoes the escapes, such as _x000D_, in which workbooks hold what XML cannot.
func unescapeUnits(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedUnits.ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for ; run != ""; run = run[len("_x000D_"):] {
			unit, _ := strconv.ParseUint(run[2:6], 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
