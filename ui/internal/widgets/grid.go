package widgets

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"radlabel/ui/internal/theme"
)

// GridColumn heads a column of a Grid.
type GridColumn struct {
	Name string
	Role string // what the column is used as, if anything
}

// GridRow is a row of a Grid, with its number in the spreadsheet.
type GridRow struct {
	Number int
	Cells  []string
}

// Grid shows the top of a spreadsheet, and marks the columns that are used.
type Grid struct {
	widget.Table
	columns []GridColumn
	rows    []GridRow
}

var gridText = Style{Size: 13, Color: theme.Ink}

// NewGrid returns an empty grid.
func NewGrid() *Grid {
	g := &Grid{}
	g.ShowHeaderRow, g.ShowHeaderColumn = true, true
	g.Length = func() (int, int) { return len(g.rows), len(g.columns) }
	g.CreateCell, g.CreateHeader = newGridCell, newGridCell
	g.UpdateCell, g.UpdateHeader = g.updateCell, g.updateCell
	g.OnSelected = func(widget.TableCellID) { g.UnselectAll() }
	g.ExtendBaseWidget(g)
	g.SetRowHeight(-1, 42)
	return g
}

// Set replaces what the grid shows. Each row has a cell for each column.
func (g *Grid) Set(columns []GridColumn, rows []GridRow) {
	const widest, sampled = 440, 20
	g.columns, g.rows = columns, rows
	for i, c := range columns {
		width := max(Label.width(c.Role), gridText.width(c.Name)*1.1)
		for _, row := range rows[:min(len(rows), sampled)] {
			width = max(width, gridText.width(shorten(row.Cells[i], widest, gridText.width)))
		}
		g.SetColumnWidth(i, min(width, widest)+2*theme.Gap+2)
	}
	g.Refresh()
}

// updateCell serves headers too, whose row or column is -1.
func (g *Grid) updateCell(id widget.TableCellID, object fyne.CanvasObject) {
	cell := object.(*gridCell)
	cell.text, cell.role, cell.style = "", "", gridText
	switch {
	case id.Row >= len(g.rows) || id.Col >= len(g.columns):
	case id.Col < 0 && id.Row >= 0:
		cell.text, cell.style = strconv.Itoa(g.rows[id.Row].Number), Caption.Aligned(fyne.TextAlignTrailing)
	case id.Row < 0 && id.Col >= 0:
		cell.text, cell.role, cell.style.Bold = g.columns[id.Col].Name, g.columns[id.Col].Role, true
	case id.Row >= 0:
		if cell.text = g.rows[id.Row].Cells[id.Col]; g.columns[id.Col].Role == "" {
			cell.style.Color = theme.Muted
		}
	}
	cell.Refresh()
}

type gridCell struct {
	widget.BaseWidget
	text, role string
	style      Style
}

func newGridCell() fyne.CanvasObject {
	c := &gridCell{style: gridText}
	c.ExtendBaseWidget(c)
	return c
}

func (c *gridCell) CreateRenderer() fyne.WidgetRenderer {
	return &drawing{owner: c, minSize: fixedSize(42, 24), draw: func(size fyne.Size) []fyne.CanvasObject {
		inside := whole(size).inset(theme.Gap, 2)
		if c.role == "" {
			return []fyne.CanvasObject{inside.write(c.text, c.style)}
		}
		inside.height /= 2
		below := inside
		below.y += inside.height
		return []fyne.CanvasObject{
			whole(size).fill(theme.Color(theme.AccentTint), 4),
			inside.write(c.text, c.style), below.write(c.role, Style{Size: 11, Color: theme.Accent, Bold: true}),
		}
	}}
}
