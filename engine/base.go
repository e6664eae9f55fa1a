package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"radlabel/engine/internal/hub"
	"radlabel/engine/internal/model"
)

const biobertOnHub = "dmis-lab/biobert-base-cased-v1.2"

// FetchModel downloads a pretrained encoder from Hugging Face, by its name
// there or as "biobert", and returns its folder, which can be carried to a
// computer that is offline. An empty dir stands for a folder in ModelFolder.
// A download that was stopped goes on from where it was.
func FetchModel(ctx context.Context, name, dir string, progress ProgressFunc) (string, error) {
	if name == biobertName {
		name = biobertOnHub
	}
	if !hub.IsName(name) {
		return "", fmt.Errorf("%s is neither biobert nor a name on Hugging Face, which reads OWNER/MODEL", name)
	}
	if dir == "" {
		models, err := ModelFolder()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(models, "bases", filepath.FromSlash(name))
	}
	var m *meter
	err := hub.New().Fetch(ctx, name, dir, func(done, total int64) {
		const megabyte = 1e6
		if m == nil {
			m = startMeter(progress, "Downloading (MB)", int(done/megabyte), int(total/megabyte))
		}
		m.set(int(done / megabyte))
	})
	if err != nil {
		if err = cmp.Or(ctx.Err(), fileError("download", name, err)); !errors.Is(err, context.Canceled) {
			err = fmt.Errorf("%w. If this computer is kept offline, run `radlabel-cli model fetch` on another, and bring the folder", err)
		}
		return "", err
	}
	return dir, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// isOnHub does not take a slip in a local path for a wish to go online.
func isOnHub(name string) bool {
	owner, _, _ := strings.Cut(name, "/")
	return hub.IsName(name) && !isFolder(owner) && !strings.HasSuffix(name, modelExtension)
}

// readPretrained reads the encoder in a folder, or downloads the one of that name.
func readPretrained(ctx context.Context, name string, progress ProgressFunc) (model.Encoder, error) {
	if isFolder(name) {
		dir, err := filepath.Abs(name)
		if err != nil {
			return model.Encoder{}, err
		}
		return model.ReadBERT(dir, filepath.Base(dir))
	}
	if !isOnHub(name) {
		return model.Encoder{}, fmt.Errorf("there is no folder %s", name)
	}
	dir, err := FetchModel(ctx, name, "", progress)
	if err != nil {
		return model.Encoder{}, err
	}
	return model.ReadBERT(dir, name)
}

// base is where a training starts.
type base struct {
	encoder model.Encoder
	model   *model.Model // the model that the encoder is from; nil for a pretrained one
}

func openBase(ctx context.Context, name string, progress ProgressFunc) (b base, err error) {
	if modelPath(name) == name && (isFolder(name) || isOnHub(name)) {
		b.encoder, err = readPretrained(ctx, name, progress)
		return b, err
	}
	if b.model, _, err = loadModel(name); err != nil {
		return b, err
	}
	for _, b.encoder = range b.model.Encoders {
		if b.encoder.Kind == model.BERT {
			return b, nil
		}
	}
	return b, fmt.Errorf("the model %s has no BERT to start from", name)
}
