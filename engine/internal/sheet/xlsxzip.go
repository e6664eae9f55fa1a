package sheet

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"io"
	"regexp"
	"strconv"
)

// standIn marks what must get past excelize unchanged, and zipWriter then puts right. In an escape such
// as _x000B_ it stands for the underscores, since excelize would escape our escape. Before a number, it
// says that the text is a number, since excelize would cut off its digits past the fifteenth.
const standIn = 0x7f

var disguisedNumber = regexp.MustCompile(` t="inlineStr"><is><t>\x7f([-.0-9]+)</t></is>`)

// exactNumber returns the value to give excelize for x. Cut to fifteen digits, 10:00 would be 09:59:59.999994.
func exactNumber(x float64) any {
	if digits := strconv.FormatFloat(x, 'f', -1, 64); len(digits) > 15 {
		return string(rune(standIn)) + digits
	}
	return x
}

// zipWriter packs a workbook straight into its file, where excelize would first pack it in memory.
type zipWriter struct {
	*zip.Writer
	part    io.Writer
	pending []byte // XML after the last whole cell
}

func newZipWriter(w io.Writer) *zipWriter {
	z := zip.NewWriter(w)
	z.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, 3) })
	return &zipWriter{Writer: z, part: io.Discard}
}

func (z *zipWriter) Create(name string) (io.Writer, error) {
	if err := z.pack(len(z.pending)); err != nil {
		return nil, err
	}
	part, err := z.Writer.Create(name)
	if err != nil {
		return nil, err
	}
	z.part = part
	return z, nil
}

// Write adds to the part that was created last.
func (z *zipWriter) Write(p []byte) (int, error) {
	z.pending = append(z.pending, p...)
	return len(p), z.pack(max(0, bytes.LastIndex(z.pending, []byte("</c>"))))
}

// pack passes on the first n bytes that are pending.
func (z *zipWriter) pack(n int) error {
	xml := z.pending[:n]
	if bytes.IndexByte(xml, standIn) >= 0 {
		xml = bytes.ReplaceAll(disguisedNumber.ReplaceAll(xml, []byte("><v>$1</v>")), []byte{standIn}, []byte{'_'})
	}
	_, err := z.part.Write(xml)
	z.pending = append(z.pending[:0], z.pending[n:]...)
	return err
}

func (z *zipWriter) Close() error { return errors.Join(z.pack(len(z.pending)), z.Writer.Close()) }
