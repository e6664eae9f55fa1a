package engine

import (
	"context"
	"errors"
	"image"
	"image/png"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"radlabel/engine/internal/atlas"
	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/sheet"
	"radlabel/engine/report"
)

// mappedRow is a report of an input, and which of the different texts it has, or -1 for none.
type mappedRow struct {
	id   string
	text int
}

// ExportMap maps the input's reports, and writes a CSV file with the columns id, x, y and cluster, which are
// empty for a row with no report. It returns how many clusters there are. If it fails, any older file is left whole.
func (in *Input) ExportMap(ctx context.Context, o MapOptions, path string, progress ProgressFunc) (int, error) {
	if !strings.EqualFold(filepath.Ext(path), ".csv") {
		return 0, fileError("write", path, errors.New("a map's name must end in .csv"))
	}
	draft, err := createOutput(path, []string{in.path(), modelPath(o.Model.Model)})
	if err != nil {
		return 0, err
	}
	defer draft.Discard()
	m, err := openMapper(ctx, o)
	if err != nil {
		return 0, err
	}
	defer m.close()
	rows, err := in.embed(ctx, m, progress)
	if err != nil {
		return 0, err
	}
	places, clusters, err := m.layOut(ctx, progress, func([]atlas.Point) {})
	if err != nil {
		return 0, err
	}
	if err = writeMap(draft, rows, places, clusters); err == nil {
		err = draft.Commit()
	}
	return len(atlas.Members(clusters)), fileError("write", path, err)
}

func (in *Input) embed(ctx context.Context, m *mapper, progress ProgressFunc) (rows []mappedRow, err error) {
	var batch []report.Report
	known := map[intake.Key]int{}
	meter := startMeter(progress, "Reading for the map", 0, in.survey.Reports+in.survey.Empty)
	add := func() error {
		inParallel(len(batch), func(i int) { m.sectioner.Split(&batch[i]) })
		err := m.embedder.Add(ctx, batch)
		batch = batch[:0]
		meter.set(len(rows))
		return err
	}
	for r, err := range in.Reports(ctx) {
		if err == nil && len(batch) == mapBatch {
			err = add()
		}
		if err != nil {
			return nil, err
		}
		key := intake.KeyOf(r.Text)
		text, ok := known[key]
		if r.Text == "" {
			text = -1
		} else if !ok {
			text, batch = len(known), append(batch, r)
			known[key] = text
		}
		rows = append(rows, mappedRow{r.ID, text})
	}
	return rows, add()
}

func writeMap(to io.Writer, rows []mappedRow, places []atlas.Point, clusters []int) error {
	coordinate := func(x float32) sheet.Cell {
		return sheet.Cell{Kind: sheet.Number, Value: strconv.FormatFloat(float64(x), 'f', -1, 32)}
	}
	out := sheet.NewCSVWriter(to)
	if err := out.Write(sheet.Strings("id", "x", "y", "cluster")); err != nil {
		return err
	}
	for _, row := range rows {
		cells := sheet.Strings(row.id, "", "", "")
		if row.text >= 0 {
			cells[1], cells[2], cells[3] = coordinate(places[row.text].X), coordinate(places[row.text].Y), sheet.Int(clusters[row.text])
		}
		if err := out.Write(cells); err != nil {
			return err
		}
	}
	return out.Flush()
}

// SavePicture writes a picture of the project, such as its map, as a PNG file. If it fails, any older file is left whole.
func (p *Project) SavePicture(path string, picture image.Image) error {
	draft, err := createOutput(path, []string{p.path})
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err = png.Encode(draft, picture); err == nil {
		err = draft.Commit()
	}
	return fileError("write", path, err)
}
