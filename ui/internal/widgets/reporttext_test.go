package widgets

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
)

// longReport has size bytes of normal sentences, and then a finding that holds nearly all the attention.
func longReport(size int) (report.Report, report.Prediction) {
	const sentence = "The ventricles are normal in size. "
	text := strings.Repeat(sentence, size/len(sentence)) + "Small meningioma"
	return report.Report{Text: text}, report.Prediction{Label: true, Attention: []report.Highlight{
		{Span: report.Span{Start: 4, End: 14}, Weight: 0.01},
		{Span: report.Span{Start: len(text) - len("meningioma"), End: len(text)}, Weight: 0.99},
	}}
}

func newReportText(tb testing.TB) *ReportText {
	test.NewTempApp(tb).Settings().SetTheme(theme.New())
	view := NewReportText()
	test.NewTempWindow(tb, view).Resize(fyne.NewSize(600, 400))
	return view
}

func drawn(view *ReportText) (lines []*canvas.Text, marks []*canvas.Rectangle) {
	for _, object := range view.page.Objects {
		switch o := object.(type) {
		case *canvas.Text:
			lines = append(lines, o)
		case *canvas.Rectangle:
			marks = append(marks, o)
		}
	}
	return lines, marks
}

func TestEvidenceAtTheEndOfALongReportIsBroughtIntoView(t *testing.T) {
	view := newReportText(t)
	r, prediction := longReport(100_000)
	view.SetReport(r)
	view.SetPrediction(prediction)

	lines, marks := drawn(view)
	if len(lines) > 20 || len(marks) != 2 {
		t.Fatalf("drew %d lines and %d marks, want only the lines in view, one highlight and its underline", len(lines), len(marks))
	}
	last, underline := lines[len(lines)-1], marks[1]
	textEnd := last.Position().X + reading.width(last.Text)
	markEnd := underline.Position().X + underline.Size().Width
	if !strings.HasSuffix(last.Text, "meningioma") || max(textEnd-markEnd, markEnd-textEnd) > 0.5 {
		t.Errorf("the last line %q ends at %v and the underline at %v", last.Text, textEnd, markEnd)
	}

	view.TurnPage()
	if lines, marks = drawn(view); lines[0].Position().Y != 0 || len(marks) != 0 {
		t.Errorf("turning the last page gave a line at %v and %d marks, want the start, with its faint word plain", lines[0].Position(), len(marks))
	}
}

func TestPercentNeverClaimsCertainty(t *testing.T) {
	for score, want := range map[float64]string{0: "<1%", 0.006: "1%", 0.5: "50%", 0.994: "99%", 0.996: ">99%", 1: ">99%"} {
		if got := Percent(score); got != want {
			t.Errorf("Percent(%v) = %s, want %s", score, got, want)
		}
	}
}

func BenchmarkShowMegabyteReport(b *testing.B) {
	view := newReportText(b)
	r, prediction := longReport(1 << 20)
	for b.Loop() {
		view.SetReport(r)
		view.SetPrediction(prediction)
	}
}
