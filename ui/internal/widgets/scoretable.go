package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
)

const (
	tableRowHeight = 28
	leastIDWidth   = 90
	leastScoreCell = 44
	mostScoreCell  = 80
	flagSide       = 14
)

// ScoreRow is one report in a ScoreTable.
type ScoreRow struct {
	ID       string
	Answers  []Answer // in the order of the table's categories
	Note     string   // shown in their place when there are none
	Flagged  bool     // it needs review
	Reviewed bool
}

// ScoreTable lists reports with their scores. It asks only for the rows in view.
type ScoreTable struct {
	widget.List
	// OnChosen is called when a row is chosen, with the mouse or with the arrow, page, Home and End keys.
	OnChosen func(row int)
	// OnKey is called with every other key.
	OnKey func(fyne.KeyName)
	// OnRune is called with each character that is typed.
	OnRune func(rune)
	// OnScore is called for a click on a score, after its row has been chosen, and OnTitle for one on a column's title.
	OnScore, OnTitle func(category string)

	categories []report.Category
	chosen     int
	sorted     string  // the category whose title is marked
	idWidth    float32 // that the longest ID seen so far would like
	header     *tableHeader
	isTicked   func(row int) bool // nil unless the rows have tick boxes
	onTicked   func(row int)
}

// NewScoreTable returns a table of length() rows, each of which comes from row.
func NewScoreTable(length func() int, row func(int) ScoreRow) *ScoreTable {
	t := &ScoreTable{chosen: -1}
	t.Length = length
	t.HideSeparators = true
	t.CreateItem = func() fyne.CanvasObject {
		r := &tableRow{table: t}
		r.ExtendBaseWidget(r)
		return r
	}
	t.UpdateItem = func(i widget.ListItemID, item fyne.CanvasObject) {
		r := item.(*tableRow)
		r.index, r.ScoreRow = i, row(i)
		r.Refresh()
	}
	t.OnSelected = func(i widget.ListItemID) {
		t.chosen = i
		t.OnChosen(i)
	}
	t.header = &tableHeader{table: t}
	t.header.ExtendBaseWidget(t.header)
	t.ExtendBaseWidget(t)
	return t
}

// WithHeader returns the table under its row of titles.
func (t *ScoreTable) WithHeader() fyne.CanvasObject {
	return container.NewBorder(t.header, nil, nil, nil, t)
}

// SetCategories names the columns of scores.
func (t *ScoreTable) SetCategories(categories []report.Category) {
	t.categories = categories
	t.header.Refresh()
	t.Refresh()
}

// SetTicks gives each row a tick box and its note, in place of scores and their titles.
func (t *ScoreTable) SetTicks(isTicked func(row int) bool, onTicked func(row int)) {
	t.isTicked, t.onTicked = isTicked, onTicked
	t.header.Hide()
}

// MakeRoomFor widens the first column for an ID, as far as the scores allow. It shows at the next Refresh.
func (t *ScoreTable) MakeRoomFor(id string) {
	if width := gridText.width(id) + flagSide + 2*theme.Gap; width > t.idWidth {
		t.idWidth = width
		t.header.Refresh()
	}
}

// MarkSorted marks the title of the category that the rows are sorted by, or none for "".
func (t *ScoreTable) MarkSorted(category string) {
	t.sorted = category
	t.header.Refresh()
}

// Mark shows a row as the chosen one, or none for -1, without scrolling to it or calling OnChosen.
func (t *ScoreTable) Mark(row int) {
	if row == t.chosen {
		return
	}
	t.chosen = row
	onSelected, offset := t.OnSelected, t.GetScrollOffset()
	t.OnSelected = nil
	t.UnselectAll()
	t.Select(row)
	t.ScrollToOffset(offset)
	t.OnSelected = onSelected
}

// FocusGained implements fyne.Focusable. The chosen row is the cursor here, so the list's own is never shown.
func (t *ScoreTable) FocusGained() {
	t.header.focused = true
	t.header.Refresh()
}

// FocusLost implements fyne.Focusable.
func (t *ScoreTable) FocusLost() {
	t.header.focused = false
	t.header.Refresh()
}

// TypedKey implements fyne.Focusable.
func (t *ScoreTable) TypedKey(event *fyne.KeyEvent) {
	page, all := max(int(t.Size().Height/tableRowHeight)-3, 1), t.Length()
	steps := map[fyne.KeyName]int{
		fyne.KeyDown: 1, fyne.KeyUp: -1, fyne.KeyPageDown: page, fyne.KeyPageUp: -page, fyne.KeyEnd: all, fyne.KeyHome: -all,
	}
	if step, ok := steps[event.Name]; ok {
		t.Select(max(min(t.chosen+step, all-1), 0))
		return
	}
	t.OnKey(event.Name)
}

// TypedRune implements fyne.Focusable.
func (t *ScoreTable) TypedRune(r rune) { t.OnRune(r) }

// tapColumn calls back with the category at x in a row of that size, if there is one.
func (t *ScoreTable) tapColumn(x float32, size fyne.Size, onCategory func(string)) {
	fyne.CurrentApp().Driver().CanvasForObject(t).Focus(t)
	_, cells := t.columns(size)
	if i := slices.IndexFunc(cells, func(a area) bool { return a.x <= x && x < a.x+a.width }); i >= 0 {
		onCategory(t.categories[i].Name)
	}
}

// columns divides a row into the ID's area and one for each category.
func (t *ScoreTable) columns(size fyne.Size) (id area, scores []area) {
	n := float32(len(t.categories))
	width := min(max((size.Width-t.idWidth-theme.Gap)/max(n, 1), leastScoreCell), (size.Width-leastIDWidth-theme.Gap)/max(n, 1), mostScoreCell)
	left := size.Width - theme.Gap - n*width
	for i := range t.categories {
		scores = append(scores, area{left + float32(i)*width, 0, width, size.Height})
	}
	return area{theme.Gap, 0, left - theme.Gap, size.Height}, scores
}

type tableHeader struct {
	widget.BaseWidget
	table   *ScoreTable
	focused bool
}

func (h *tableHeader) CreateRenderer() fyne.WidgetRenderer {
	return &drawing{owner: h, draw: h.draw, minSize: func() fyne.Size {
		return fyne.NewSize(leastIDWidth+float32(min(len(h.table.categories), 6))*leastScoreCell, 40)
	}}
}

func (h *tableHeader) Cursor() desktop.Cursor { return desktop.PointerCursor }

func (h *tableHeader) Tapped(e *fyne.PointEvent) {
	h.table.tapColumn(e.Position.X, h.Size(), h.table.OnTitle)
}

func (h *tableHeader) draw(size fyne.Size) []fyne.CanvasObject {
	rule := area{0, size.Height - 1, size.Width, 1}.fill(theme.Color(theme.Rule), 0)
	if h.focused {
		rule.FillColor = theme.Color(theme.Accent)
	}
	id, cells := h.table.columns(size)
	objects := []fyne.CanvasObject{rule, id.write("Report", Label)}
	for i, cell := range cells {
		category := h.table.categories[i]
		if category.Name == h.table.sorted {
			objects = append(objects, cell.inset(0, 3).fill(theme.Color(theme.AccentTint), 6),
				area{cell.x + 4, size.Height - 3, cell.width - 8, 3}.fill(theme.Color(theme.Accent), 0))
		}
		objects = append(objects, drawColumnTitle(category.Title, cell.inset(0, 5))...)
	}
	return objects
}

// drawColumnTitle uses a second line for a title that does not fit on one and has a space to break at.
func drawColumnTitle(title string, cell area) []fyne.CanvasObject {
	style := Style{Size: 11, Color: theme.Muted, Bold: true, Align: fyne.TextAlignCenter}
	for style.Size > 8 && style.width("Abnormal") > cell.width { // the same for every column
		style.Size--
	}
	lines := wrap(title, cell.width, style.width)
	if len(lines) < 2 || lines[0].End == lines[1].Start {
		return []fyne.CanvasObject{cell.write(title, style)}
	}
	cell.height /= 2
	first := cell.write(title[:lines[0].End], style)
	cell.y += cell.height
	return []fyne.CanvasObject{first, cell.write(title[lines[1].Start:], style)}
}
