package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// textBook is a file of delimited text.
type textBook struct {
	file      *io.SectionReader
	encoding  encoding.Encoding
	separator byte
	hint      int // bytes of a first line such as "sep=;", which Excel does not show as a row
}

const sampleBytes = 256 << 10

func openText(file *io.SectionReader, o Options) (Book, error) {
	if o.Encoding == "" {
		o.Encoding = detectEncoding(file)
	}
	enc, err := htmlindex.Get(o.Encoding)
	if err != nil {
		return nil, fmt.Errorf("the text encoding %q is not known; choose one such as utf-8, utf-16le or windows-1252", o.Encoding)
	}
	b := &textBook{file: file, encoding: enc}
	// An error within the sample is met again, with its row, when the rows are read.
	sample, err := io.ReadAll(io.LimitReader(b.decoded(), sampleBytes))
	if err := refuseBinary(sample); err != nil {
		return nil, err
	}
	if len(sample) < sampleBytes && err == nil && len(bytes.Trim(sample, ",;| \t\r\n")) == 0 {
		return nil, errEmpty
	}
	if b.separator, b.hint = guessSeparator(sample); o.Separator != "" {
		if b.separator, err = parseSeparator(o.Separator); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// detectEncoding shows the detector, which looks at 1,024 bytes only, the file's first bytes that are not ASCII.
func detectEncoding(file *io.SectionReader) string {
	var telling []byte
	for in := bufio.NewReaderSize(fromStart(file), sampleBytes); len(telling) < 1024; {
		c, err := in.ReadByte()
		if err != nil || c < utf8.RuneSelf && telling != nil {
			break
		}
		if c >= utf8.RuneSelf {
			telling = append(telling, c)
		}
	}
	if telling == nil {
		return "utf-8"
	}
	_, name, _ := charset.DetermineEncoding(append(telling, '\n'), "")
	return name
}

func refuseBinary(sample []byte) error {
	nuls, controls := 0, 0
	for i, c := range sample {
		switch {
		case c == 0 && i > 0 && sample[i-1] != 0:
			nuls++
		case c > 0 && c < '\t', c > '\r' && c < '\x1a':
			controls++
		}
	}
	switch {
	case controls > len(sample)/50:
		return errors.New("the file is neither an Excel workbook nor text")
	case nuls > len(sample)/3:
		return errors.New("the file seems to be UTF-16 text without its usual opening mark; choose the encoding utf-16le or utf-16be")
	}
	return nil
}

func (b *textBook) Sheets() []Sheet { return []Sheet{{}} }

func (b *textBook) Encoding() string {
	name, _ := htmlindex.Name(b.encoding)
	return name
}

func (b *textBook) Separator() string { return separatorName(b.separator) }

func (b *textBook) decoded() io.Reader {
	if b.encoding == unicode.UTF8 { // its decoder would replace bad bytes in silence
		return transform.NewReader(fromStart(b.file), transform.Chain(encoding.UTF8Validator, unicode.UTF8BOM.NewDecoder()))
	}
	return transform.NewReader(fromStart(b.file), unicode.BOMOverride(b.encoding.NewDecoder()))
}

func (b *textBook) Rows(int) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		p := newParser(b.decoded(), b.separator)
		_, _ = p.in.Discard(b.hint)
		for {
			row, err := p.next()
			if errors.Is(err, encoding.ErrInvalidUTF8) {
				err = fmt.Errorf("row %d is not valid UTF-8, so the file has another encoding or a mixture; choose one, such as windows-1252", p.row)
			}
			if errors.Is(err, io.EOF) || !yield(row, err) || err != nil {
				return
			}
		}
	}
}
