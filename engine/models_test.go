package engine

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"radlabel/engine/report"
)

func listed(t *testing.T) (names []string) {
	cards, err := ListModels()
	noError(t, err)
	for _, card := range cards {
		if card.Problem != nil {
			card.Name += "!"
		}
		names = append(names, card.Name)
	}
	return names
}

func TestModelsAreImportedListedAndExported(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("RADLABEL_MODELS", dir)
	for range 2 {
		card, err := ImportModel(tinyFile)
		noError(t, err)
		same(t, card.Path, filepath.Join(dir, "tiny.radmodel"))
	}
	noError(t, os.WriteFile(filepath.Join(dir, "cut.radmodel"), []byte("PK"), 0o600))
	same(t, listed(t), []string{"compact", "cut!", "tiny"})

	other := filepath.Join(t.TempDir(), "tiny.radmodel")
	noError(t, ExportModel("compact", other))
	_, err := ImportModel(other)
	errorMentions(t, err, "already has a model called tiny")
	_, err = ImportModel(fileWith(t, "notes.radmodel", "some text"))
	errorMentions(t, err, "not a RadLabel model")
	errorMentions(t, ExportModel("tiny", filepath.Join(dir, "tiny.radmodel")), "would overwrite")
	same(t, labelsOf(t, "tiny", "A glioma."), labelsOf(t, tinyFile, "A glioma."))
}

func TestAModelBesideTheProgramServesUntilTheUserHasOneOfItsName(t *testing.T) {
	own := t.TempDir()
	t.Setenv("RADLABEL_MODELS", own)
	dir, err := packagedModelFolder()
	noError(t, err)
	noError(t, os.Mkdir(dir, 0o777))
	t.Cleanup(func() { os.RemoveAll(dir) })
	packaged := filepath.Join(dir, "ward.radmodel")
	noError(t, ExportModel(tinyFile, packaged))
	same(t, listed(t), []string{"compact", "ward"})
	same(t, labelsOf(t, "ward", "A glioma."), labelsOf(t, tinyFile, "A glioma."))

	other := filepath.Join(t.TempDir(), "ward.radmodel")
	noError(t, ExportModel("compact", other))
	card, err := ImportModel(other)
	noError(t, err)
	same(t, card.Path, filepath.Join(own, "ward.radmodel"))
	same(t, listed(t), []string{"compact", "ward"})
	same(t, labelsOf(t, packaged, "A glioma."), labelsOf(t, tinyFile, "A glioma."))
}

// tiny.radmodel is of format version 1, and is never made again.
func TestAModelOfVersion1GivesItsOldScores(t *testing.T) {
	l, err := OpenLabeller(t.Context(), ModelOptions{Model: tinyFile, Device: "cpu", Precision: "exact"})
	noError(t, err)
	defer l.Close()
	predictions, err := l.Label(t.Context(), []report.Report{{Text: "There is a left frontal meningioma."}})
	noError(t, err)
	var got string
	for _, p := range predictions[0] {
		got += fmt.Sprintf("%s %.2f, ", p.Category, p.Score)
	}
	same(t, got, "abnormal 0.84, acute_stroke 0.00, damage 0.23, mass 0.68, vascular 0.01, fazekas 0.00, ")
}

// serveTinyBERT makes a local hub that has one model, some/tinybert, and refuses any other.
func serveTinyBERT(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/some/tinybert/") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		file := filepath.Join(tinyFolder, path.Base(r.URL.Path))
		content, _ := os.ReadFile(file)
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(content)))
		http.ServeFile(w, r, file)
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("RADLABEL_MODELS", t.TempDir())
}

func TestSetupGoesFromTheHubToAListedModel(t *testing.T) {
	serveTinyBERT(t)
	o := SetupOptions{Base: "some/tinybert", Device: "cpu", Tokens: 1500}
	setup, err := PrepareSetup(t.Context(), o, nil)
	noError(t, err)
	defer setup.Close()
	if setup.Estimate <= 0 || setup.Download {
		t.Errorf("got %+v", setup)
	}
	setup.lesson.data.Validation = setup.lesson.data.Validation[:20]
	card, err := setup.Run(t.Context(), TrainEvents{})
	noError(t, err)
	same(t, listed(t), []string{"compact", "tinybert"})
	if c := card.Categories[0]; len(card.Categories) != 6 || c.Name != "abnormal" || c.Base != "some/tinybert" || !strings.Contains(c.Data[0], "model-written") {
		t.Errorf("got %+v", card)
	}
	_, err = PrepareSetup(t.Context(), o, nil)
	errorMentions(t, err, "already has a model called tinybert")
}

func TestARefusedDownloadSaysWhatToDo(t *testing.T) {
	serveTinyBERT(t)
	_, err := FetchModel(t.Context(), "biobert", "", nil)
	errorMentions(t, err, biobertOnHub+": the hub, or a proxy on the way, refused it (403")
	errorMentions(t, err, "bring the folder")
}

func TestOnlyBioBERTIsCalledBioBERT(t *testing.T) {
	for base, want := range map[string]string{
		"biobert": "biobert", biobertOnHub: "biobert", "/stick/biobert-base-cased-v1.2/": "biobert", "google-bert/bert-base-cased": "bert-base-cased",
	} {
		same(t, setupName(base), want)
	}
}
