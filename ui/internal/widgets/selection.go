package widgets

import (
	"sort"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
)

// Selected returns the text that the user has selected, if any.
func (t *ReportText) Selected() string { return t.report.Text[t.selected.Start:t.selected.End] }

// Select selects a stretch of the report.
func (t *ReportText) Select(s report.Span) { t.selectBetween(s.Start, s.End) }

// SelectAll selects the whole report.
func (t *ReportText) SelectAll() { t.selectBetween(0, len(t.report.Text)) }

func (t *ReportText) selectBetween(a, b int) {
	t.selected = report.Span{Start: min(a, b), End: max(a, b)}
	t.drawPage()
}

// offsetAt returns the place between two characters that is nearest to a point of the page.
func (t *ReportText) offsetAt(p fyne.Position) int {
	i := sort.Search(len(t.lines), func(i int) bool { return (t.lines[i].top+1)*reportLineHeight > p.Y })
	if i == len(t.lines) {
		return len(t.report.Text)
	}
	x := p.X - t.margin()
	for at, r := range t.report.Text[t.lines[i].Start:t.lines[i].End] {
		if reading.width(t.report.Text[t.lines[i].Start:][:at])+reading.width(string(r))/2 > x {
			return t.lines[i].Start + at
		}
	}
	return t.lines[i].End
}

func (t *ReportText) drawSelection(l line, row area) []fyne.CanvasObject {
	if t.selected.Start >= min(l.End, t.selected.End) || t.selected.End <= l.Start {
		return nil
	}
	return []fyne.CanvasObject{t.areaOf(t.selected, l, row).fill(theme.Faded(theme.Accent, 0.3), 0)}
}

// paper lies under a ReportText's page and takes the mouse, which the scroller round it would keep for itself.
type paper struct {
	widget.BaseWidget
	text   *ReportText
	anchor int // where the button went down
}

func newPaper(text *ReportText) *paper {
	p := &paper{text: text}
	p.ExtendBaseWidget(p)
	return p
}

func (p *paper) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(p.text.page) }
func (p *paper) Cursor() desktop.Cursor              { return desktop.TextCursor }
func (p *paper) MouseUp(*desktop.MouseEvent)         {}
func (p *paper) DragEnd()                            {}

func (p *paper) MouseDown(e *desktop.MouseEvent) {
	if e.Button != desktop.MouseButtonPrimary {
		return
	}
	at := p.text.offsetAt(e.Position)
	if e.Modifier&fyne.KeyModifierShift == 0 {
		p.anchor = at
	}
	p.text.selectBetween(min(p.anchor, len(p.text.report.Text)), at)
}

// Dragged scrolls while the pointer is above or below the view.
func (p *paper) Dragged(e *fyne.DragEvent) {
	t := p.text
	// The event's own position ignores any scrolling since the drag began.
	inView := e.AbsolutePosition.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(t))
	if beyond := min(inView.Y, 0) + max(inView.Y-t.Size().Height, 0); beyond != 0 {
		t.scrollTo(t.scroll.Offset.Y + beyond/2)
	}
	t.selectBetween(min(p.anchor, len(t.report.Text)), t.offsetAt(inView.Add(t.scroll.Offset)))
}

func (p *paper) Tapped(e *fyne.PointEvent) {
	if p.text.OnTap != nil {
		p.text.OnTap(p.text.offsetAt(e.Position), e.AbsolutePosition)
	}
}

func (p *paper) TappedSecondary(e *fyne.PointEvent) {
	if p.text.OnMenu != nil {
		p.text.OnMenu(p.text.offsetAt(e.Position), e.AbsolutePosition)
	}
}
