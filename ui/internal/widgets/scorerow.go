package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"radlabel/ui/internal/theme"
)

// tableRow draws a row of a ScoreTable.
type tableRow struct {
	widget.BaseWidget
	ScoreRow
	table *ScoreTable
	index int
}

func (r *tableRow) Tapped(e *fyne.PointEvent) {
	if r.table.Select(r.index); r.table.onTicked != nil && e.Position.X < tableRowHeight {
		r.table.onTicked(r.index)
	}
	r.table.tapColumn(e.Position.X, r.Size(), r.table.OnScore)
}

func (r *tableRow) CreateRenderer() fyne.WidgetRenderer {
	return &drawing{owner: r, draw: r.draw, minSize: fixedSize(leastIDWidth, tableRowHeight)}
}

func (r *tableRow) drawTicked(size fyne.Size) []fyne.CanvasObject {
	box := area{6, (size.Height - 16) / 2, 16, 16}
	frame := box.fill(theme.Color(theme.Surface), 3)
	frame.StrokeColor, frame.StrokeWidth = theme.Color(theme.Muted), 1
	id := area{tableRowHeight, 0, min(r.table.idWidth-flagSide, size.Width/3), size.Height}
	objects := []fyne.CanvasObject{frame, id.write(r.ID, gridText), area{id.x + id.width, 0, size.Width - id.x - id.width - theme.Gap, size.Height}.write(r.Note, Caption)}
	if r.index < r.table.Length() && r.table.isTicked(r.index) {
		frame.FillColor, frame.StrokeWidth = theme.Color(theme.Accent), 0
		objects = append(objects, box.tick(theme.Color(theme.OnAccent))...)
	}
	return objects
}

func (r *tableRow) draw(size fyne.Size) []fyne.CanvasObject {
	if r.table.isTicked != nil {
		return r.drawTicked(size)
	}
	id, cells := r.table.columns(size)
	var objects []fyne.CanvasObject
	if r.Flagged || r.Reviewed {
		id.width -= flagSide
	}
	switch flag := (area{id.x + min(gridText.width(r.ID)+5, id.width), (size.Height - flagSide) / 2, flagSide, flagSide}); {
	case r.Reviewed:
		objects = flag.tick(theme.Color(theme.Accent))
	case r.Flagged:
		objects = append(objects, flag.fill(theme.Color(theme.Evidence), flagSide/2),
			flag.writeWhole("!", Style{Size: 11, Color: theme.Ink, Bold: true, Align: fyne.TextAlignCenter}))
	}
	objects = append(objects, id.write(r.ID, gridText))
	if len(cells) > 0 && len(r.Answers) != len(cells) {
		rest := area{cells[0].x, 0, size.Width - cells[0].x, size.Height}
		return append(objects, rest.write(r.Note, Caption.Aligned(fyne.TextAlignCenter)))
	}
	for i, cell := range cells {
		objects = append(objects, drawAnswer(r.Answers[i], cell)...)
	}
	return objects
}

// drawAnswer writes a decision as a word, and the model's answer as its score.
func drawAnswer(a Answer, cell area) (objects []fyne.CanvasObject) {
	text, style := "–", Caption.Aligned(fyne.TextAlignCenter)
	if a.Decided {
		text, style.Color, style.Bold = a.word(), theme.Ink, true
	} else if a.Scored {
		text = Percent(a.Score)
	}
	if a.Yes {
		style.Color, style.Bold = theme.OnAccent, true
		pill := cell.inset(max((cell.width-46)/2, 2), 4)
		objects = append(objects, pill.fill(theme.Color(theme.Accent), pill.height/2))
	}
	return append(objects, cell.write(text, style))
}
