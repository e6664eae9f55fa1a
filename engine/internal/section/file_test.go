package section

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestSavingChangesNothing(t *testing.T) {
	reports := siteReports(t)
	learnt, _ := learn(t, withSiteHeadings(t), reports[:60])
	s, err := Read(bytes.NewReader(saved(t, learnt)))
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range reports {
		for _, method := range methods {
			if !reflect.DeepEqual(s.Sentences(r.text, method), learnt.Sentences(r.text, method)) {
				t.Fatalf("%s splits %q differently", method, r.text)
			}
		}
	}
}

// The file holds hashed features, so this also fails if the way any of them is made changes.
func TestAVersion1FileStillGivesItsScores(t *testing.T) {
	file, err := os.ReadFile("testdata/version1.radsections")
	if err != nil {
		t.Fatal(err)
	}
	s, err := Read(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	const text = "Name: A Cole\nBackstory: Fall on 3/4/2021, ?bleed.\nCT of the head was performed. There is a small old infarct. No mass is seen.\n\n" +
		"1. Small old infarct.\nFollow-up is recommended.\nBilling: Code 12."
	var got []string
	for _, sentence := range s.Sentences(text, SVM) {
		got = append(got, sentence.Name)
	}
	const want = "demographics demographics history history technique findings findings impression recommendation billing billing"
	if strings.Join(got, " ") != want {
		t.Errorf("got %v", got)
	}
	var total float64
	for _, score := range s.model.scores(s.rules.parse(text)).cells {
		total += float64(score * score)
	}
	if math.Abs(total-193.322) > 0.01 {
		t.Errorf("the squares of its scores add up to %.3f", total)
	}
}

func packed(t *testing.T, content []byte) []byte {
	t.Helper()
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	if _, err := w.Write(content); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestABadFileGetsAMessage(t *testing.T) {
	good, err := os.ReadFile("testdata/version1.radsections")
	if err != nil {
		t.Fatal(err)
	}
	changed := func(change func(*file)) []byte {
		f, err := readFile(bytes.NewReader(good))
		if err != nil {
			t.Fatal(err)
		}
		change(f)
		content, err := json.Marshal(f)
		if err != nil {
			t.Fatal(err)
		}
		return packed(t, content)
	}
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"empty":        {nil, "damaged"},
		"text":         {[]byte("id,text\n"), "damaged"},
		"cut short":    {good[:len(good)-4], "damaged"},
		"other JSON":   {packed(t, []byte(`{"a":1}`)), "damaged"},
		"huge":         {packed(t, make([]byte, maxFileBytes+1)), "more than 64 MB"},
		"newer":        {packed(t, []byte(`{"format":"radlabel-sectioner","version":2,"weights":"new"}`)), "newer RadLabel"},
		"cells lost":   {changed(func(f *file) { f.Weights.Cells = f.Weights.Cells[1:] }), "damaged"},
		"key repeated": {changed(func(f *file) { f.Bigrams.Keys[1] = f.Bigrams.Keys[0] }), "damaged"},
		"section lost": {changed(func(f *file) { f.Settings.Sections = f.Settings.Sections[:StandardSections] }), "damaged"},
		"bad pattern":  {changed(func(f *file) { f.Settings.Sections[0].Patterns = []string{"("} }), "missing closing )"},
	} {
		if _, err := Read(bytes.NewReader(c.file)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	s := builtin(b)
	for b.Loop() {
		b.SetBytes(int64(len(saved(b, s))))
	}
}
