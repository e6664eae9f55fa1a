package engine

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"radlabel/engine/internal/model"
	"radlabel/engine/internal/wholefile"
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

// packagedModelFolder returns where a package keeps its models, beside the program. It is only ever read.
func packagedModelFolder() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	if resolved, err := filepath.EvalSymlinks(program); err == nil {
		program = resolved
	}
	return filepath.Join(filepath.Dir(program), "models"), nil
}

// modelPath returns the file of a model that is given by name or by path, or "" for the built-in one.
func modelPath(name string) string {
	if name == "" || name == compactName {
		return ""
	}
	if name != filepath.Base(name) {
		return name
	}
	for _, folder := range []func() (string, error){ModelFolder, packagedModelFolder} {
		if dir, err := folder(); err == nil {
			kept := filepath.Join(dir, name+modelExtension)
			if _, err = os.Stat(kept); err == nil {
				return kept
			}
		}
	}
	return name
}

// modelFile is an open model file.
type modelFile struct {
	*io.SectionReader
	io.Closer
}

func openModel(name string) (modelFile, error) {
	path, open := modelPath(name), func(path string) (fs.File, error) { return os.Open(path) }
	if path == "" {
		path, open = "models/"+compactName+modelExtension, resources.Models.Open
	} else if err := checkModelPath(name, path); err != nil {
		return modelFile{}, err
	}
	file, err := open(path)
	if err != nil {
		return modelFile{}, fileError("read the model", path, err)
	}
	info, err := file.Stat()
	content, ok := file.(io.ReaderAt)
	if err != nil || !ok {
		return modelFile{}, errors.Join(fmt.Errorf("cannot read the model %s", path), err, file.Close())
	}
	return modelFile{io.NewSectionReader(content, 0, info.Size()), file}, nil
}

func checkModelPath(name, path string) error {
	info, err := wholefile.Stat(path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && name == biobertName:
		return errors.New("BioBERT is not set up on this computer: run `radlabel-cli model setup biobert`, " +
			"or bring biobert.radmodel from another computer and run `radlabel-cli model import` on it")
	case missing:
		return fmt.Errorf("there is no model %s: `radlabel-cli model list` shows those on this computer", name)
	case err == nil && info.Size() > maxModelBytes:
		err = errors.New("it is larger than 4 GB")
	}
	return fileError("read the model", path, err)
}

func loadModel(name string) (*model.Model, ModelInfo, error) {
	file, err := openModel(name)
	if err != nil {
		return nil, ModelInfo{}, err
	}
	defer file.Close()
	m, err := model.Read(file, file.Size())
	hash := sha256.New()
	if err == nil {
		_, err = io.Copy(hash, file)
	}
	if err != nil {
		return nil, ModelInfo{}, fileError("use the model", name, err)
	}
	return m, ModelInfo{Name: m.Name, Hash: fmt.Sprintf("%x", hash.Sum(nil)), Categories: m.Definitions()}, nil
}

// modelName is the name of a model that is written to path.
func modelName(path string) string { return strings.TrimSuffix(filepath.Base(path), modelExtension) }

// builtInCategories returns the six categories of ALARM.
func builtInCategories() (categories []report.Category, err error) {
	content, err := resources.Models.ReadFile("models/categories.json")
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(content, &categories)
	return categories, err
}
