package section

import "maps"

// grid is a matrix with one column per section.
type grid struct {
	width int
	cells []float32
}

func newGrid(rows, width int) grid { return grid{width, make([]float32, rows*width)} }

func (g grid) at(row int) []float32 { return g.cells[row*g.width : (row+1)*g.width] }

// table is a grid whose rows are found by key.
type table struct {
	grid
	rows map[key]int32
}

func newTable(width int) table { return table{grid{width: width}, map[key]int32{}} }

// find returns k's row, or nil.
func (t *table) find(k key) []float32 {
	if row, ok := t.rows[k]; ok {
		return t.at(int(row))
	}
	return nil
}

// ensure returns the number of k's row, adding one of zeros if need be.
func (t *table) ensure(k key) int {
	row, ok := t.rows[k]
	if !ok {
		row = int32(len(t.rows))
		t.rows[k] = row
		t.cells = append(t.cells, make([]float32, t.width)...)
	}
	return int(row)
}

// widened returns a copy with width columns, the new ones zero.
func (t *table) widened(width int) table {
	wide := table{newGrid(len(t.rows), width), maps.Clone(t.rows)}
	for row := range len(t.rows) {
		copy(wide.at(row), t.at(row))
	}
	return wide
}

func addScaled(sum, values []float32, scale float32) {
	for i := range min(len(sum), len(values)) {
		sum[i] += values[i] * scale
	}
}
