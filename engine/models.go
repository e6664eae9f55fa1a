package engine

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"radlabel/engine/internal/model"
	"radlabel/engine/report"
	"radlabel/resources"
)

const (
	compactName    = "compact"
	biobertName    = "biobert"
	modelExtension = ".radmodel"
	maxModelBytes  = 4 << 30
)

// ModelInfo says which model made a score.
type ModelInfo struct {
	Name       string
	Hash       string // the SHA-256 of its file
	Categories []report.Category
}

// ModelFolder returns where models are kept once they are set up or imported.
// The variable RADLABEL_MODELS chooses another place.
func ModelFolder() (string, error) {
	if dir := os.Getenv("RADLABEL_MODELS"); dir != "" {
		return dir, nil
	}
	userDir := os.UserConfigDir
	if runtime.GOOS == "windows" { // Models are too large for a roaming profile.
		userDir = os.UserCacheDir
	}
	dir, err := userDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder to keep models in (%w): set RADLABEL_MODELS to one", err)
	}
	return filepath.Join(dir, "RadLabel", "models"), nil
}

// modelPath returns the file of a model that is given by name or by path, or "" for the built-in one.
func modelPath(name string) string {
	if name == "" || name == compactName {
		return ""
	}
	if dir, err := ModelFolder(); err == nil && name == filepath.Base(name) {
		kept := filepath.Join(dir, name+modelExtension)
		if _, err = os.Stat(kept); err == nil {
			return kept
		}
	}
	return name
}

func readModelFile(name string) ([]byte, error) {
	path := modelPath(name)
	if path == "" {
		return resources.Models.ReadFile("models/" + compactName + modelExtension)
	}
	info, err := os.Stat(path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && name == biobertName:
		return nil, errors.New("BioBERT is not set up on this computer: run `radlabel-cli model setup biobert`, " +
			"or bring biobert.radmodel from another computer and run `radlabel-cli model import` on it")
	case missing:
		return nil, fmt.Errorf("there is no model %s: `radlabel-cli model list` shows those on this computer", name)
	case err != nil:
		return nil, fmt.Errorf("the model cannot be read: %w", err)
	case !info.Mode().IsRegular() || info.Size() > maxModelBytes:
		return nil, fmt.Errorf("%s is not a model: a model is one %s file of at most 4 GB", name, modelExtension)
	}
	return os.ReadFile(path)
}

func loadModel(name string) (*model.Model, ModelInfo, error) {
	content, err := readModelFile(name)
	if err != nil {
		return nil, ModelInfo{}, err
	}
	m, err := model.Read(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, ModelInfo{}, fmt.Errorf("the model %s cannot be used: %w", name, err)
	}
	info := ModelInfo{Name: m.Name, Hash: fmt.Sprintf("%x", sha256.Sum256(content))}
	for _, c := range m.Categories {
		info.Categories = append(info.Categories, c.Category)
	}
	return m, info, nil
}

// modelName is the name of a model that is written to path.
func modelName(path string) string { return strings.TrimSuffix(filepath.Base(path), modelExtension) }

// builtInCategories returns the six categories of ALARM.
func builtInCategories() (categories []report.Category, err error) {
	content, err := resources.Models.ReadFile("models/categories.json")
	if err != nil {
		return nil, err
	}
	return categories, json.Unmarshal(content, &categories)
}
