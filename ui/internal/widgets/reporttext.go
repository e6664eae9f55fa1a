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
	reportLineHeight = 24
	sectionMargin    = 118 // wide enough for RECOMMENDATION

	// Shares of the strongest word's weight: below the first a word is left plain, and from the second it is underlined.
	faintestShare    = 0.06
	underlinedShare  = 0.5
	faintestStrength = 0.2 // the opacity of the faintest highlight
)

var (
	reading     = Style{Size: theme.Reading, Color: theme.Ink}
	sectionName = Style{Size: 10.5, Color: theme.Muted, Bold: true}
)

// ReportText shows a report with its sections' names in the margin and a category's attention behind its words.
// Only the lines in view are drawn.
type ReportText struct {
	widget.BaseWidget

	report     report.Report
	prediction report.Prediction
	strongest  report.Highlight

	lines  []line
	width  float32 // what lines were broken for
	page   *fyne.Container
	scroll *container.Scroll
}

// NewReportText returns an empty view.
func NewReportText() *ReportText {
	t := &ReportText{}
	t.page = container.New(pageLayout{t})
	t.scroll = container.NewVScroll(t.page)
	t.scroll.OnScrolled = func(fyne.Position) { t.drawPage() }
	t.ExtendBaseWidget(t)
	return t
}

// SetReport shows a report from its start, with no highlights.
func (t *ReportText) SetReport(r report.Report) {
	t.report, t.prediction = r, report.Prediction{}
	t.breakLines()
	t.scrollTo(0)
}

// SetPrediction highlights the words behind a prediction, and brings the strongest into view if the answer is yes.
func (t *ReportText) SetPrediction(p report.Prediction) {
	t.prediction = p
	offset := t.scroll.Offset.Y
	if len(p.Attention) > 0 {
		t.strongest = slices.MaxFunc(p.Attention, func(a, b report.Highlight) int { return cmp.Compare(a.Weight, b.Weight) })
		i := sort.Search(len(t.lines), func(i int) bool { return t.lines[i].End > t.strongest.Start })
		if p.Label && i < len(t.lines) {
			top, height := t.lines[i].top*reportLineHeight, t.Size().Height
			if top < offset || top+reportLineHeight > offset+height {
				offset = top - height/2
			}
		}
	}
	t.scrollTo(offset)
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
	return sectionMargin
}

func (t *ReportText) height() float32 {
	if len(t.lines) == 0 {
		return 0
	}
	return (t.lines[len(t.lines)-1].top + 1) * reportLineHeight
}

func (t *ReportText) scrollTo(offset float32) {
	t.page.Resize(fyne.NewSize(t.width, max(t.height(), t.Size().Height)))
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
	objects := append(t.drawHighlights(l, row), row.writeWhole(t.report.Text[l.Start:l.End], style))
	if l.section != "" {
		margin := area{0, row.y + 1, sectionMargin - theme.Gap, reportLineHeight}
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
		left := reading.width(t.report.Text[l.Start:max(h.Start, l.Start)])
		right := reading.width(t.report.Text[l.Start:min(h.End, l.End)])
		word := area{row.x + left, row.y, right - left, row.height}
		objects = append(objects, word.inset(-1.5, 1).fill(theme.Faded(color, faintestStrength+(1-faintestStrength)*share), 3))
		if t.prediction.Label && share >= underlinedShare {
			objects = append(objects, area{word.x, word.y + word.height - 3, word.width, 1.5}.fill(theme.Color(theme.Ink), 0))
		}
	}
	return objects
}

// pageLayout makes the page as tall as the whole report, though it holds only the lines in view.
type pageLayout struct{ text *ReportText }

func (pageLayout) Layout([]fyne.CanvasObject, fyne.Size) {}

func (p pageLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, p.text.height()) }
