package project

import (
	"reflect"
	"testing"

	"radlabel/engine/internal/sheet"
	"radlabel/engine/report"
)

func span(start, end int) report.Span { return report.Span{Start: start, End: end} }

func sampleResult() Result {
	return Result{
		Sections: []report.Section{{Span: span(0, 5), Name: "history"}, {Span: span(6, 14), Name: "findings"}},
		Unread:   []report.Span{span(0, 2)},
		Flags:    []string{"addendum"},
		Predictions: []report.Prediction{
			{Category: "mass", Score: 0.97, Label: true, Attention: []report.Highlight{{Span: span(6, 9), Weight: 0.0312}, {Span: span(9, 14), Weight: 0.9}}},
			{Category: "damage", Score: 0.125},
		},
	}
}

func TestCompactKeepsTheHeaviestWordsInOrder(t *testing.T) {
	var attention []report.Highlight
	for i := range 100 {
		attention = append(attention, report.Highlight{Span: span(4*i, 4*i+3), Weight: float64(i)/5000 + 1e-7})
	}
	kept := Compact(attention)
	if len(kept) != keptWords || kept[0] != (report.Highlight{Span: span(272, 275), Weight: 0.0136}) || kept[keptWords-1].Start != 396 {
		t.Errorf("got %v", kept)
	}
	if size := len(encodeSpans(Result{Predictions: []report.Prediction{{Attention: kept}}})); size > 5*keptWords {
		t.Errorf("%d words take %d bytes", keptWords, size)
	}
	if Compact(nil) != nil {
		t.Error("a head with no attention was given some")
	}
}

func FuzzBlobs(f *testing.F) {
	f.Add(encodeSpans(sampleResult()))
	f.Add(encodeCells([]sheet.Cell{{Value: "a"}, {Kind: sheet.Date, Value: "44289", Format: "d/m/y"}}))
	f.Fuzz(func(t *testing.T, blob []byte) {
		if cells, err := decodeCells(blob); err == nil {
			if again, err := decodeCells(encodeCells(cells)); err != nil || !reflect.DeepEqual(again, cells) {
				t.Fatalf("%v became %v, %v", cells, again, err)
			}
		}
		const textLength = 300
		first, again := Result{Predictions: make([]report.Prediction, 2)}, Result{Predictions: make([]report.Prediction, 2)}
		if decodeSpans(blob, &first, textLength) != nil {
			return
		}
		if err := decodeSpans(encodeSpans(first), &again, textLength); err != nil || !reflect.DeepEqual(again, first) {
			t.Fatalf("%v became %v, %v", first, again, err)
		}
		for _, s := range first.Sections {
			if s.Start > s.End || s.End > textLength {
				t.Fatalf("%v is outside the text", s)
			}
		}
	})
}
