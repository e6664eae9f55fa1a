package model

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

// A model file is a zip of two entries, stored without compression, whose
// checksums show any damage. docs/training.md describes them.
const (
	// FormatVersion is the newest version that this release reads, and the one that it writes.
	FormatVersion = 1

	manifestEntry = "model.json"
	weightsEntry  = "weights.safetensors"
)

// ErrNewer says that a model file is of a later format version.
var ErrNewer = errors.New("it was made by a newer RadLabel, so please update this one")

type manifest struct {
	Format int `json:"format"`
	*Model
}

func encoderPrefix(i int) string { return fmt.Sprintf("encoders.%d.", i) }

// HeadPrefix starts the names that AllWeights gives to the head of category i.
func HeadPrefix(i int) string { return fmt.Sprintf("heads.%d.", i) }

// AllWeights returns the model's tensors under the names that its file gives them.
func (m *Model) AllWeights() Weights {
	w := Weights{}
	for i, e := range m.Encoders {
		w.Add(encoderPrefix(i), e.Weights)
	}
	for i, c := range m.Categories {
		w.Add(HeadPrefix(i), c.Head.Weights)
	}
	return w
}

// WithWeights returns a copy of the model that has w, named as by AllWeights, for its tensors.
func (m *Model) WithWeights(w Weights) *Model {
	next := &Model{Name: m.Name}
	for i, e := range m.Encoders {
		e.Weights = w.Under(encoderPrefix(i))
		next.Encoders = append(next.Encoders, e)
	}
	for i, c := range m.Categories {
		c.Head.Weights = w.Under(HeadPrefix(i))
		next.Categories = append(next.Categories, c)
	}
	return next
}

// Write writes the model's file. The same model always gives the same bytes.
func (m *Model) Write(out io.Writer) error {
	if err := m.check(); err != nil {
		return err
	}
	archive := zip.NewWriter(out)
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: manifestEntry})
	if err != nil {
		return err
	}
	if err = json.NewEncoder(entry).Encode(manifest{FormatVersion, m}); err != nil {
		return err
	}
	if entry, err = archive.CreateHeader(&zip.FileHeader{Name: weightsEntry}); err != nil {
		return err
	}
	if err = WriteTensors(entry, m.AllWeights()); err != nil {
		return err
	}
	return archive.Close()
}

// Read reads a model file of the given size.
func Read(file io.ReaderAt, size int64) (*Model, error) {
	m, archive, err := readManifest(file, size)
	if err != nil {
		return nil, err
	}
	content, err := readEntry(archive, weightsEntry, size)
	if err != nil {
		return nil, err
	}
	w, err := ReadTensors(content)
	if err == nil {
		m = m.WithWeights(w)
		err = m.check()
	}
	if err != nil {
		return nil, fmt.Errorf("it is damaged (%w)", err)
	}
	return m, nil
}

// ReadDescription reads all of a model file but its weights.
func ReadDescription(file io.ReaderAt, size int64) (*Model, error) {
	m, _, err := readManifest(file, size)
	return m, err
}

func readManifest(file io.ReaderAt, size int64) (*Model, *zip.Reader, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, nil, errNotAModel
	}
	content, err := readEntry(archive, manifestEntry, size)
	if err != nil {
		return nil, nil, err
	}
	described := manifest{Model: &Model{}}
	err = json.Unmarshal(content, &described)
	astray := func(h Head) bool { return h.Encoder < 0 || h.Encoder >= len(described.Encoders) }
	switch {
	case described.Format > FormatVersion: // A later version's fields need not fit.
		return nil, nil, ErrNewer
	case err != nil || described.Format < 1 || slices.ContainsFunc(described.Heads(), astray):
		return nil, nil, errNotAModel
	}
	return described.Model, archive, nil
}

var errNotAModel = errors.New("it is damaged, or is not a RadLabel model")

// readEntry refuses an entry larger than the whole file, so a small file cannot fill the memory.
func readEntry(archive *zip.Reader, name string, limit int64) ([]byte, error) {
	entry, err := archive.Open(name)
	if err != nil {
		return nil, errNotAModel
	}
	defer entry.Close()
	info, err := entry.Stat()
	if err != nil || info.Size() < 0 || info.Size() > limit {
		return nil, errNotAModel
	}
	content := make([]byte, info.Size())
	if _, err = io.ReadFull(entry, content); err == nil {
		_, err = io.Copy(io.Discard, entry) // The checksum is tested at the end.
	}
	if err != nil {
		return nil, fmt.Errorf("it is damaged (%w)", err)
	}
	return content, nil
}
