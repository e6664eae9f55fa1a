package widgets

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"radlabel/engine/report"
)

func TestDraggingSelectsWholeCharactersInEitherDirection(t *testing.T) {
	view := newReportText(t)
	view.SetReport(report.Report{Text: "Known Sjögren’s.\nA 9 × 6 mm focus."})
	sheet := view.scroll.Content.(*paper)
	origin := fyne.CurrentApp().Driver().AbsolutePositionForObject(view)
	drag := func(from, to fyne.Position) string {
		sheet.MouseDown(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: from}, Button: desktop.MouseButtonPrimary})
		sheet.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{AbsolutePosition: origin.Add(to)}})
		return view.Selected()
	}
	first := fyne.NewPos(reading.width("Known Sjö")+1, 0.5*reportLineHeight)
	second := fyne.NewPos(reading.width("A 9 ×")-1, 1.5*reportLineHeight)
	for _, c := range []struct{ got, want string }{
		{drag(first, second), "gren’s.\nA 9 ×"},
		{drag(second, first), "gren’s.\nA 9 ×"},
		{drag(first, fyne.NewPos(-50, -50)), "Known Sjö"},
		{drag(second, fyne.NewPos(0, 5000)), " 6 mm focus."},
	} {
		if c.got != c.want {
			t.Errorf("selected %q, want %q", c.got, c.want)
		}
	}
	if view.SetReport(report.Report{Text: "Normal."}); view.Selected() != "" {
		t.Errorf("the next report has %q selected", view.Selected())
	}
}

func TestASearchHitIsBroughtIntoViewAndOutlined(t *testing.T) {
	view := newReportText(t)
	r, prediction := longReport(20_000)
	view.SetReport(r)
	view.SetHits([]report.Span{prediction.Attention[1].Span})
	if _, marks := drawn(view); len(marks) != 1 || marks[0].StrokeWidth == 0 {
		t.Errorf("drew %d marks, want one outline", len(marks))
	}
}
