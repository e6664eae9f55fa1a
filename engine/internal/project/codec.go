package project

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"radlabel/engine/internal/sheet"
	"radlabel/engine/report"
)

// Blobs are made of unsigned varints. A string is its length and its bytes; a list is its length and its
// items; a span is its distance from the end of the span before, and its length.

type encoder []byte

func (e *encoder) int(n int) { *e = binary.AppendUvarint(*e, uint64(n)) }

func (e *encoder) string(s string) {
	e.int(len(s))
	*e = append(*e, s...)
}

func (e *encoder) span(s report.Span, end *int) {
	start := max(s.Start, *end)
	e.int(start - *end)
	*end = max(s.End, start)
	e.int(*end - start)
}

type decoder struct {
	rest []byte
	err  error
}

// int reads a number, which must not be above most.
func (d *decoder) int(most int) int {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 || n > uint64(most) {
		d.rest, d.err = nil, errDamaged
		return 0
	}
	d.rest = d.rest[size:]
	return int(n)
}

// count reads the length of a list or a string, each of whose items takes a byte at least.
func (d *decoder) count() int {
	n := d.int(math.MaxInt32)
	if n > len(d.rest) {
		d.rest, d.err = nil, errDamaged
		return 0
	}
	return n
}

func (d *decoder) string() string {
	n := d.count()
	s := string(d.rest[:n])
	d.rest = d.rest[n:]
	return s
}

func (d *decoder) span(end *int, textLength int) report.Span {
	start := *end + d.int(textLength-*end)
	*end = start + d.int(textLength-start)
	return report.Span{Start: start, End: *end}
}

func encodeCells(cells []sheet.Cell) []byte {
	var e encoder
	e.int(len(cells))
	for _, c := range cells {
		e.int(int(c.Kind))
		e.string(c.Value)
		e.string(c.Format)
	}
	return e
}

func decodeCells(blob []byte) ([]sheet.Cell, error) {
	d := decoder{rest: blob}
	cells := make([]sheet.Cell, d.count())
	for i := range cells {
		cells[i] = sheet.Cell{Kind: sheet.Kind(d.int(int(sheet.Bool))), Value: d.string(), Format: d.string()}
	}
	return cells, d.err
}

const (
	keptWords   = 32
	weightSteps = 10000
)

// Compact returns attention as a project keeps it: the heaviest words only, weighed to four decimal places.
func Compact(attention []report.Highlight) []report.Highlight {
	if attention == nil {
		return nil
	}
	kept := slices.Clone(attention)
	slices.SortStableFunc(kept, func(a, b report.Highlight) int { return cmp.Compare(b.Weight, a.Weight) })
	n := 0
	for ; n < min(len(kept), keptWords) && kept[n].Weight*weightSteps >= 1; n++ {
		kept[n].Weight = math.Round(min(kept[n].Weight, 1)*weightSteps) / weightSteps
	}
	kept = append([]report.Highlight{}, kept[:n]...)
	slices.SortFunc(kept, func(a, b report.Highlight) int { return cmp.Compare(a.Start, b.Start) })
	return kept
}

func encodeSpans(r Result) []byte {
	var e encoder
	e.int(len(r.Sections))
	end := 0
	for _, s := range r.Sections {
		e.span(s.Span, &end)
		e.string(s.Name)
	}
	e.int(len(r.Unread))
	end = 0
	for _, s := range r.Unread {
		e.span(s, &end)
	}
	for _, p := range r.Predictions {
		if p.Attention == nil {
			e.int(0)
			continue
		}
		e.int(1)
		e.int(len(p.Attention))
		end = 0
		for _, h := range p.Attention {
			e.span(h.Span, &end)
			e.int(int(math.Round(h.Weight * weightSteps)))
		}
	}
	return e
}

// decodeSpans completes a result that has its predictions' scores.
func decodeSpans(blob []byte, r *Result, textLength int) error {
	d := decoder{rest: blob}
	end := 0
	for range d.count() {
		r.Sections = append(r.Sections, report.Section{Span: d.span(&end, textLength), Name: d.string()})
	}
	end = 0
	for range d.count() {
		r.Unread = append(r.Unread, d.span(&end, textLength))
	}
	for i := range r.Predictions {
		if d.int(1) == 0 {
			continue
		}
		attention := make([]report.Highlight, d.count())
		end = 0
		for j := range attention {
			attention[j] = report.Highlight{Span: d.span(&end, textLength), Weight: float64(d.int(weightSteps)) / weightSteps}
		}
		r.Predictions[i].Attention = attention
	}
	return d.err
}
