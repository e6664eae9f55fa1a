package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"radlabel/engine/internal/metrics"
	"radlabel/engine/internal/model"
	"radlabel/engine/internal/wholefile"
	"radlabel/engine/report"
)

// ModelCard is what a model's file says of it.
type ModelCard struct {
	Name       string // of a listed model, what ModelOptions.Model takes
	Path       string // empty for the built-in model
	Bytes      int64
	Categories []CategoryCard
	Problem    error // why a listed file cannot be used
}

// CategoryCard says how a category was taught, and how well.
type CategoryCard struct {
	report.Category
	Base   string   // the pretrained encoder that it started from
	Preset string   // "full", "quick" or "paper"
	Data   []string // what it was trained on, in words
	Scores []Scores
}

// Scores are a category's results on reports that it was not trained on. A rate with nothing to count is NaN.
type Scores struct {
	On                                      string // "validation", which also set its threshold, or "test"
	Positives, Negatives                    int
	Accuracy, Sensitivity, Specificity, AUC float64
}

func newScores(on string, c metrics.Confusion, auc float64) Scores {
	return Scores{
		On: on, Positives: c.Positives(), Negatives: c.Negatives(),
		Accuracy: c.Accuracy(), Sensitivity: c.Sensitivity(), Specificity: c.Specificity(), AUC: auc,
	}
}

// DescribeModel returns the card of a model, given as in ModelOptions.
func DescribeModel(name string) (ModelCard, error) {
	card := ModelCard{Name: modelName(cmp.Or(name, compactName)), Path: modelPath(name)}
	file, err := openModel(name)
	if err != nil {
		return card, err
	}
	defer file.Close()
	card.Bytes = file.Size()
	m, err := model.ReadDescription(file, file.Size())
	if err != nil {
		return card, fileError("use the model", name, err)
	}
	for _, c := range m.Categories {
		taught := CategoryCard{Category: c.Category, Base: m.Encoders[c.Head.Encoder].Base, Preset: c.Training.Preset, Data: c.Training.Data}
		for _, s := range c.Training.Scores {
			taught.Scores = append(taught.Scores, newScores(s.On, s.Confusion, s.Area()))
		}
		card.Categories = append(card.Categories, taught)
	}
	return card, nil
}

// ListModels returns the built-in model, then those that have been set up or imported, and then
// those in the folder "models" beside the program. Of two with one name, only the first is listed and used.
func ListModels() ([]ModelCard, error) {
	dir, err := ModelFolder()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fileError("read", dir, err)
	}
	if dir, err = packagedModelFolder(); err == nil {
		packaged, _ := os.ReadDir(dir) // most packages have none
		entries = append(entries, packaged...)
	}
	names := []string{compactName}
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), modelExtension); ok && name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	cards := make([]ModelCard, len(names))
	for i, name := range names {
		cards[i], err = DescribeModel(name)
		cards[i].Problem = err
	}
	return cards, nil
}

// ImportModel checks a model file and copies it into ModelFolder, under the
// file's name. It never replaces a different model of that name.
func ImportModel(path string) (ModelCard, error) {
	path, err := filepath.Abs(path) // and so not the name of a model that is already there
	if err != nil {
		return ModelCard{}, err
	}
	_, info, err := loadModel(path)
	if err != nil {
		return ModelCard{}, err
	}
	name := modelName(path)
	if _, old, err := loadModel(name); err == nil && old.Hash == info.Hash && modelPath(name) != name {
		return DescribeModel(name)
	}
	kept, err := newModelPath(name)
	if err != nil {
		return ModelCard{}, fmt.Errorf("%w; or rename the file that you are importing", err)
	}
	if err = copyModel(path, kept); err != nil {
		return ModelCard{}, err
	}
	return DescribeModel(name)
}

// ExportModel copies a model, given as in ModelOptions, to a file that can be carried to another computer.
func ExportModel(name, path string) error {
	if err := CheckOutput(path, modelPath(name)); err != nil {
		return err
	}
	return copyModel(name, path)
}

func copyModel(name, path string) error {
	file, err := openModel(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return fileError("write", path, wholefile.Write(path, func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return err
	}))
}

// newModelPath returns the place in ModelFolder for a model of a name that is still free.
func newModelPath(name string) (string, error) {
	dir, err := ModelFolder()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, name+modelExtension)
	if name == compactName || name == "" {
		return "", fmt.Errorf("the name %q is that of the built-in model: choose another", name)
	}
	if _, err = os.Stat(path); err == nil {
		return "", fmt.Errorf("this computer already has a model called %s: to replace it, first delete %s", name, path)
	}
	return path, fileError("make", dir, os.MkdirAll(dir, 0o777))
}
