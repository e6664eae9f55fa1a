package section

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
)

const (
	fileFormat  = "radlabel-sectioner"
	fileVersion = 1
	// maxFileBytes bounds a file once unpacked; the built-in one is under a tenth of it.
	maxFileBytes = 64 << 20
	// weightScale turns weights into the whole numbers that are stored.
	weightScale = 256
)

var errDamaged = errors.New("it is damaged, or is not a sectioner file")

// file is a sectioner as stored: JSON in gzip.
type file struct {
	Format        string         `json:"format"`
	Version       int            `json:"version"`
	Settings      Settings       `json:"settings"`
	Learnt        int            `json:"learnt_sections"` // how many of the sections the tables have columns for
	LearntWithout []FeatureGroup `json:"learnt_without,omitempty"`
	Bigrams       storedTable    `json:"bigrams"`
	Weights       storedTable    `json:"weights"`
}

type storedTable struct {
	Keys  []key   `json:"keys"`
	Cells []int32 `json:"cells"` // row after row
}

func storedWeight(w float32) int32 { return int32(math.Round(float64(w) * weightScale)) }

// Write stores the sectioner's settings and all that it has learnt.
func (s *Sectioner) Write(w io.Writer) error {
	packed, err := gzip.NewWriterLevel(w, gzip.BestSpeed) // the window saves as rules are typed
	if err != nil {
		return err
	}
	err = json.NewEncoder(packed).Encode(file{
		Format: fileFormat, Version: fileVersion, Settings: s.settings, Learnt: s.model.sections(), LearntWithout: s.model.off,
		Bigrams: store(&s.model.centroids.counts, func(count float32) int32 { return int32(count) }),
		Weights: store(&s.model.weights, storedWeight),
	})
	return errors.Join(err, packed.Close())
}

func store(t *table, whole func(float32) int32) storedTable {
	var stored storedTable
	row := make([]int32, t.width)
	for _, k := range slices.Sorted(maps.Keys(t.rows)) {
		for i, cell := range t.find(k) {
			row[i] = whole(cell)
		}
		stored.Keys, stored.Cells = append(stored.Keys, k), append(stored.Cells, row...)
	}
	return stored
}

// Read opens what Write stored.
func Read(r io.Reader) (*Sectioner, error) {
	f, err := readFile(r)
	if err != nil {
		return nil, err
	}
	m, err := f.model()
	if err != nil {
		return nil, err
	}
	return newSectioner(f.Settings, m)
}

func readFile(r io.Reader) (*file, error) {
	packed, err := gzip.NewReader(r)
	if err != nil {
		return nil, errDamaged
	}
	data, err := io.ReadAll(io.LimitReader(packed, maxFileBytes+1))
	if err != nil {
		return nil, errDamaged
	}
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("it unpacks to more than %d MB, which no sectioner does", maxFileBytes>>20)
	}
	var f file
	err = json.Unmarshal(data, &f) // on a field of another type it goes on, so a later version is still told
	switch {
	case f.Format == fileFormat && f.Version > fileVersion:
		return nil, fmt.Errorf("it was saved by a newer RadLabel (format %d), so update this one", f.Version)
	case err != nil, f.Format != fileFormat, f.Version < 1:
		return nil, errDamaged
	}
	return &f, nil
}

func (f *file) model() (*model, error) {
	if f.Learnt < StandardSections || f.Learnt > len(f.Settings.Sections) || slices.ContainsFunc(f.Bigrams.Cells, func(count int32) bool { return count < 0 }) {
		return nil, errDamaged
	}
	counts, err := f.Bigrams.load(f.Learnt, 1)
	if err != nil {
		return nil, err
	}
	weights, err := f.Weights.load(f.Learnt*roles, weightScale)
	if err != nil {
		return nil, err
	}
	return &model{centroids: newCentroids(counts), weights: weights, off: f.LearntWithout}, nil
}

func (s storedTable) load(width int, scale float32) (table, error) {
	if len(s.Cells) != len(s.Keys)*width {
		return table{}, errDamaged
	}
	t := table{newGrid(len(s.Keys), width), make(map[key]int32, len(s.Keys))}
	for row, k := range s.Keys {
		t.rows[k] = int32(row)
	}
	if len(t.rows) != len(s.Keys) {
		return table{}, errDamaged
	}
	for i, cell := range s.Cells {
		t.cells[i] = float32(cell) / scale
	}
	return t, nil
}
