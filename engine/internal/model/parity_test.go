package model

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"radlabel/engine/internal/device"
	"radlabel/engine/report"
)

// packaging/reference/parity.py writes the reference for any BERT folder.
var (
	bertFolder    = flag.String("bert", "testdata/tinybert", "a Hugging Face BERT folder")
	referenceFile = flag.String("reference", "testdata/tinybert.json", "PyTorch's outputs for it")
)

type reference struct {
	Text   string
	IDs    []int32
	States map[int][]float32
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func processor(t testing.TB, exact bool) *device.Device {
	t.Helper()
	d := must(device.Processor(exact))
	t.Cleanup(d.Close)
	return d
}

func references(t *testing.T) (cases []reference) {
	t.Helper()
	if err := json.Unmarshal(must(os.ReadFile(*referenceFile)), &cases); err != nil || len(cases) != 20 {
		t.Fatalf("%d cases: %v", len(cases), err)
	}
	return cases
}

func TestTokenIDsAreHuggingFaces(t *testing.T) {
	splitter := must(NewSplitter(must(ReadBERT(*bertFolder, "test"))))
	defer splitter.Close()
	for i, c := range references(t) {
		if _, windows := splitter.Split(report.Report{Text: c.Text}); !slices.Equal(windows[0].IDs, c.IDs) {
			t.Errorf("report %d: got %v, want %v", i, windows[0].IDs, c.IDs)
		}
	}
}

func TestEncoderMatchesPyTorch(t *testing.T) {
	e, d, cases := must(ReadBERT(*bertFolder, "test")), processor(t, true), references(t)
	weights := must(upload(d, e.Weights, func(string) bool { return false }))
	for _, path := range []string{"labelling", "training"} {
		encode := d.Func(func(g *device.Graph, in []*graph.Node) []*graph.Node {
			tokens := Tokens{IDs: in[0], Positions: graph.Iota(in[0].Graph(), in[0].Shape(), 1), Segments: in[2]}
			if path == "labelling" {
				tokens.Lengths = in[1]
			}
			n := Network{Graph: g, Training: path == "training"}
			return n.Encode(e, weights.params(g), tokens, e.Size.Layers)[e.Size.Layers:]
		})
		for _, padding := range []int{0, 37} {
			var worst float64
			for _, c := range cases {
				n := min(len(c.IDs)+padding, e.Window)
				ids, segments := make([]int32, n), make([]int32, n)
				copy(ids, c.IDs)
				copy(segments, slices.Repeat([]int32{1}, len(c.IDs)))
				got := must(encode.Floats(device.NewArray(ids, 1, n), device.NewArray([]int32{int32(len(c.IDs))}, 1), device.NewArray(segments, 1, n)))[0]
				for token, want := range c.States {
					for i, x := range want {
						worst = max(worst, math.Abs(float64(x-got[token*e.Size.Hidden+i])))
					}
				}
			}
			t.Logf("%s, padded by %d: largest difference %.1e", path, padding, worst)
			if !(worst < 1e-3) {
				t.Fail()
			}
		}
	}
}

func tinyFolder(t *testing.T, names ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(dir, name), must(os.ReadFile("testdata/tinybert/"+name)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestOldPyTorchCheckpointReadsLikeSafetensors(t *testing.T) {
	want := must(ReadBERT("testdata/tinybert", "test"))
	got := must(ReadBERT(tinyFolder(t, "config.json", "vocab.txt", "pytorch_model.bin"), "test"))
	if got.Lowercase || !slices.Equal(got.Weights.Names(), want.Weights.Names()) {
		t.Fatalf("lowercase %t, tensors %v", got.Lowercase, got.Weights.Names())
	}
	for name, tensor := range want.Weights {
		if !slices.Equal(got.Weights[name].Float, tensor.Float) {
			t.Errorf("%s differs", name)
		}
	}
}

func TestBadFoldersAreRefusedByCause(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"config.json", "", "no config.json"},
		{"config.json", "{", "config.json is damaged"},
		{"config.json", `{"model_type": "roberta"}`, "holds a roberta"},
		{"config.json", `{"vocab_size": 9999, "max_position_embeddings": 512, "hidden_size": 32}`, "words has shape"},
		{"pytorch_model.bin", "", "neither model.safetensors nor pytorch_model.bin"},
		{"pytorch_model.bin", "<html>Blocked by the proxy</html>", "pytorch_model.bin is damaged"},
		{"model.safetensors", "version https://git-lfs", "model.safetensors is damaged"},
	} {
		dir := tinyFolder(t, "config.json", "vocab.txt", "pytorch_model.bin")
		err := os.WriteFile(filepath.Join(dir, c.file), []byte(c.content), 0o600)
		if c.content == "" {
			err = os.Remove(filepath.Join(dir, c.file))
		}
		if err != nil {
			t.Fatal(err)
		}
		_, err = ReadBERT(dir, "test")
		wantError(t, err, c.want)
	}
}
