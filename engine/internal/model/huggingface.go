package model

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"radlabel/engine/internal/tokenize"
)

// bertNames turns the names of a Hugging Face checkpoint into ours. Longer matches come first.
func bertNames() *strings.Replacer {
	return strings.NewReplacer(
		"bert.", "",
		"embeddings.word_embeddings.weight", "words",
		"embeddings.position_embeddings.weight", "positions",
		"embeddings.token_type_embeddings.weight", "types",
		"embeddings.LayerNorm.weight", "norm.gain",
		"embeddings.LayerNorm", "norm",
		"encoder.layer", "layer",
		"attention.self.", "",
		"attention.output.dense", "mix",
		"attention.output.LayerNorm.weight", "mix_norm.gain",
		"attention.output.LayerNorm", "mix_norm",
		"intermediate.dense", "up",
		"output.dense", "down",
		"output.LayerNorm.weight", "down_norm.gain",
		"output.LayerNorm", "down_norm",
		"gamma", "gain", // Checkpoints converted from TensorFlow.
		"beta", "bias",
	)
}

// ReadBERT reads the encoder in a Hugging Face BERT folder, and gives it a name.
func ReadBERT(dir, name string) (Encoder, error) {
	e, err := readBERT(dir)
	if err != nil {
		return Encoder{}, fmt.Errorf("%s cannot be used as a BERT folder: %w", dir, err)
	}
	e.Base = name
	return e, nil
}

func readBERT(dir string) (Encoder, error) {
	size, err := readBERTConfig(filepath.Join(dir, "config.json"))
	if err != nil {
		return Encoder{}, err
	}
	words, err := tokenize.ReadFolder(dir)
	if err != nil {
		return Encoder{}, err
	}
	checkpoint, hash, err := readCheckpoint(dir)
	if err != nil {
		return Encoder{}, err
	}
	e := Encoder{
		Kind: BERT, BaseHash: hash, Size: size, Window: min(size.Positions, 512), Weights: Weights{},
		Vocabulary: words.Vocabulary, Lowercase: words.Lowercase, StripAccents: words.StripAccents,
	}
	names := bertNames()
	for name, t := range checkpoint {
		e.Weights[names.Replace(name)] = t
	}
	if err = e.check(); err != nil {
		return Encoder{}, err
	}
	types := e.Weights["types"]
	if types == nil || len(types.Float) < size.Hidden {
		return Encoder{}, errors.New("its token type embeddings are missing")
	}
	// Every token is of type 0, so that one vector is added to the positions once and for all.
	positions := &Tensor{Dims: e.Weights["positions"].Dims, Float: slices.Clone(e.Weights["positions"].Floats())}
	for i := range positions.Float {
		positions.Float[i] += types.Float[i%size.Hidden]
	}
	e.Weights["positions"] = positions
	wanted := e.shapes()
	maps.DeleteFunc(e.Weights, func(name string, _ *Tensor) bool { return wanted[name] == nil })
	return e, nil
}

func readBERTConfig(path string) (Size, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Size{}, errors.New("it has no config.json")
	} else if err != nil {
		return Size{}, err
	}
	config := struct { // Old configs leave out what BERT has by default.
		Size
		Type       string `json:"model_type"`
		Activation string `json:"hidden_act"`
		Positions  string `json:"position_embedding_type"`
	}{Size{Epsilon: 1e-12}, "bert", "gelu", "absolute"}
	if err = json.Unmarshal(content, &config); err != nil {
		return Size{}, fmt.Errorf("its config.json is damaged (%w)", err)
	}
	if config.Type != "bert" || config.Activation != "gelu" || config.Positions != "absolute" {
		return Size{}, fmt.Errorf("it holds a %s with %s activations and %s positions, where a bert with gelu and absolute ones is needed",
			config.Type, config.Activation, config.Positions)
	}
	return config.Size, nil
}

// readCheckpoint returns the tensors and the SHA-256 of their file.
func readCheckpoint(dir string) (Weights, string, error) {
	for _, name := range []string{"model.safetensors", "pytorch_model.bin"} {
		path := filepath.Join(dir, name)
		content, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, "", err
		}
		var w Weights
		hash := fmt.Sprintf("%x", sha256.Sum256(content))
		if filepath.Ext(name) == ".bin" {
			w, err = readPickle(path)
		} else {
			w, err = ReadTensors(content)
		}
		if err != nil {
			return nil, "", fmt.Errorf("its %s is damaged (%w)", name, err)
		}
		return w, hash, nil
	}
	return nil, "", errors.New("it has neither model.safetensors nor pytorch_model.bin")
}
