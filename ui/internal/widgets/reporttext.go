package widgets

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
)

const (
	reportLineHeight = 22
	sectionMargin    = 122 // wide enough for RECOMMENDATION; a narrow view has less

	// Shares of the strongest word's weight: below the first a word is left plain, and from the second it is underlined.
	faintestShare    = 0.06
	underlinedShare  = 0.5
	faintestStrength = 0.2 // the opacity of the faintest highlight
)

var (
	reading     = Body
	sectionName = Style{Size: 10.5, Color: theme.Muted, Bold: true}
)

// ReportText shows a report with its sections' names in the margin and a category's attention behind its words.
// Only the lines in view are drawn.
type ReportText struct {
	widget.BaseWidget
	// OnMenu is called for a right click, with the place in the text and the place in the window. It may be nil.
	OnMenu func(offset int, at fyne.Position)
	// OnTap is the same for a left click.
	OnTap func(offset int, at fyne.Position)

	report     report.Report
	prediction report.Prediction
	strongest  report.Highlight
	selected   report.Span
	hits       []report.Span

	lines  []line
	width  float32 // what lines were broken for
	page   *fyne.Container
	scroll *container.Scroll
}

// NewReportText returns an empty view.
func NewReportText() *ReportText {
	t := &ReportText{}
	t.page = container.New(pageLayout{t})
	t.scroll = container.NewVScroll(newPaper(t))
	t.scroll.OnScrolled = func(fyne.Position) { t.drawPage() }
	t.ExtendBaseWidget(t)
	return t
}

// SetReport shows a report from its start, with no highlights.
func (t *ReportText) SetReport(r report.Report) {
	t.report, t.prediction, t.selected = r, report.Prediction{}, report.Span{}
	t.hits = nil
	t.breakLines()
	t.scrollTo(0)
}

// SetSections shows the same report with other sections, and stays where it is.
func (t *ReportText) SetSections(sections []report.Section) {
	t.report.Sections = sections
	t.breakLines()
	t.scrollTo(t.scroll.Offset.Y)
}

// SetPrediction highlights the words behind a prediction, and brings the strongest into view if the answer is yes.
func (t *ReportText) SetPrediction(p report.Prediction) {
	t.prediction = p
	if len(p.Attention) > 0 {
		t.strongest = slices.MaxFunc(p.Attention, func(a, b report.Highlight) int { return cmp.Compare(a.Weight, b.Weight) })
		if p.Label {
			t.reveal(t.strongest.Start)
		}
	}
	t.drawPage()
}

// SetHits outlines the words that a search found, which are in order, and brings the first into view.
func (t *ReportText) SetHits(hits []report.Span) {
	if t.hits = hits; len(hits) > 0 {
		t.reveal(hits[0].Start)
	}
	t.drawPage()
}

// reveal scrolls to a place in the text, unless it is in view.
func (t *ReportText) reveal(offset int) {
	if i := sort.Search(len(t.lines), func(i int) bool { return t.lines[i].End > offset }); i < len(t.lines) {
		top, height := t.lines[i].top*reportLineHeight, t.Size().Height
		if top < t.scroll.Offset.Y || top+reportLineHeight > t.scroll.Offset.Y+height {
			t.scrollTo(top - height/2)
		}
	}
}

// TurnPage scrolls down by one view, or from the end back to the start.
func (t *ReportText) TurnPage() {
	if t.scroll.Offset.Y+t.Size().Height >= t.height()-1 {
		t.scrollTo(0)
		return
	}
	t.scrollTo(t.scroll.Offset.Y + t.Size().Height - reportLineHeight)
}

// Resize implements fyne.CanvasObject.
func (t *ReportText) Resize(size fyne.Size) {
	if size == t.Size() {
		return
	}
	t.BaseWidget.Resize(size)
	if size.Width != t.width {
		t.breakLines()
	}
	t.scrollTo(t.scroll.Offset.Y)
}

// CreateRenderer implements fyne.Widget.
func (t *ReportText) CreateRenderer() fyne.WidgetRenderer {
	return &drawing{owner: t, minSize: fixedSize(2.5*sectionMargin, 3*reportLineHeight), draw: func(size fyne.Size) []fyne.CanvasObject {
		t.scroll.Resize(size)
		t.drawPage()
		return []fyne.CanvasObject{t.scroll}
	}}
}

func (t *ReportText) breakLines() {
	t.width, t.lines = t.Size().Width, nil
	if room := t.width - t.margin() - theme.Margin; room > 0 {
		t.lines = typeset(&t.report, room, reading.width)
	}
}

func (t *ReportText) margin() float32 {
	if len(t.report.Sections) == 0 {
		return 0
	}
	return min(sectionMargin, max(t.width/4.5, 90)) // which holds IMPRESSION
}

func (t *ReportText) height() float32 {
	if len(t.lines) == 0 {
		return 0
	}
	return (t.lines[len(t.lines)-1].top + 1) * reportLineHeight
}

func (t *ReportText) scrollTo(offset float32) {
	t.scroll.Content.Resize(fyne.NewSize(t.width, max(t.height(), t.Size().Height)))
	t.scroll.Offset.Y = max(min(offset, t.height()-t.Size().Height), 0)
	t.scroll.Refresh()
	t.drawPage()
}

func (t *ReportText) drawPage() {
	top := t.scroll.Offset.Y/reportLineHeight - 1
	bottom := (t.scroll.Offset.Y + t.Size().Height) / reportLineHeight
	first := sort.Search(len(t.lines), func(i int) bool { return t.lines[i].top >= top })
	var objects []fyne.CanvasObject
	for _, l := range t.lines[first:] {
		if l.top > bottom {
			break
		}
		objects = append(objects, t.drawLine(l)...)
	}
	t.page.Objects = objects
	t.page.Refresh()
}

func (t *ReportText) drawLine(l line) []fyne.CanvasObject {
	row := area{t.margin(), l.top * reportLineHeight, t.width - t.margin(), reportLineHeight}
	style := reading
	if l.unread {
		style.Color = theme.Muted
	}
	objects := append(slices.Concat(t.drawHighlights(l, row), t.drawHits(l, row), t.drawSelection(l, row)), row.writeWhole(t.report.Text[l.Start:l.End], style))
	if l.section != "" {
		margin := area{0, row.y + 1, t.margin() - theme.Gap, reportLineHeight}
		objects = append(objects, margin.write(strings.ToUpper(l.section), sectionName))
	}
	return objects
}

func (t *ReportText) drawHighlights(l line, row area) []fyne.CanvasObject {
	color := theme.Glance
	if t.prediction.Label {
		color = theme.Evidence
	}
	attention := t.prediction.Attention
	first := sort.Search(len(attention), func(i int) bool { return attention[i].End > l.Start })
	var objects []fyne.CanvasObject
	for _, h := range attention[first:] {
		if h.Start >= l.End {
			break
		}
		if h.Weight <= faintestShare*t.strongest.Weight {
			continue
		}
		share := h.Weight / t.strongest.Weight
		word := t.areaOf(h.Span, l, row)
		objects = append(objects, word.inset(-1.5, 1).fill(theme.Faded(color, faintestStrength+(1-faintestStrength)*share), 3))
		if t.prediction.Label && share >= underlinedShare {
			objects = append(objects, area{word.x, word.y + word.height - 3, word.width, 1.5}.fill(theme.Color(theme.Ink), 0))
		}
	}
	return objects
}

func (t *ReportText) drawHits(l line, row area) (objects []fyne.CanvasObject) {
	first := sort.Search(len(t.hits), func(i int) bool { return t.hits[i].End > l.Start })
	for _, hit := range t.hits[first:] {
		if hit.Start >= l.End {
			break
		}
		outline := t.areaOf(hit, l, row).inset(-2, 0).fill(theme.Faded(theme.Accent, 0.08), 4)
		outline.StrokeColor, outline.StrokeWidth = theme.Color(theme.Accent), 1.5
		objects = append(objects, outline)
	}
	return objects
}

// areaOf returns the part of a line's row that a span covers. The two must overlap.
func (t *ReportText) areaOf(s report.Span, l line, row area) area {
	left := reading.width(t.report.Text[l.Start:max(s.Start, l.Start)])
	right := reading.width(t.report.Text[l.Start:min(s.End, l.End)])
	return area{row.x + left, row.y, right - left, row.height}
}

// pageLayout makes the page as tall as the whole report, though it holds only the lines in view.
type pageLayout struct{ text *ReportText }

func (pageLayout) Layout([]fyne.CanvasObject, fyne.Size) {}

func (p pageLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, p.text.height()) }
