package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"radlabel/engine/report"
)

func labelWith(t *testing.T, p *Project, model string) []Entry {
	t.Helper()
	l, err := OpenLabeller(t.Context(), ModelOptions{Model: model, Device: "cpu"})
	noError(t, err)
	defer l.Close()
	s, err := p.Sectioner()
	noError(t, err)
	noError(t, p.Label(t.Context(), Pipeline{Sectioner: s, Labeller: l}, nil))
	keys, err := p.Find(Filter{})
	noError(t, err)
	entries, err := p.Reports(keys...)
	noError(t, err)
	return entries
}

func TestATaughtCategoryLeavesTheOthersAsTheyWere(t *testing.T) {
	t.Setenv("RADLABEL_MODELS", t.TempDir())
	var file strings.Builder
	file.WriteString("ID,Report\n")
	for i := range 80 {
		finding := map[bool]string{true: "There is hydrocephalus with dilated ventricles", false: "Normal brain. No hydrocephalus"}[i%4 == 3]
		fmt.Fprintf(&file, "R%d,%s. Study %d.\n", i, finding, i)
	}
	p := importedProject(t, openedInput(t, InputOptions{Path: "in.csv", Data: []byte(file.String())}))
	o := ModelOptions{Model: "testdata/tiny.radmodel", Device: "cpu"}
	labelWith(t, p, o.Model)
	noError(t, p.SetThreshold("mass", 1e-9)) // which makes every report a yes
	before := labelWith(t, p, o.Model)
	name, err := p.AddCategory(report.Category{Title: "Hydrocephalus"}, "")
	noError(t, err)
	teacher, err := p.OpenTeacher(t.Context(), o, name)
	noError(t, err)
	defer teacher.Close()
	_, err = teacher.Learn(t.Context(), nil)
	same(t, errors.Is(err, ErrTooFew), true)

	first, err := teacher.Suggest(t.Context(), nil, 50, nil)
	noError(t, err)
	same(t, first[0]%4, Key(0)) // it affirms the word
	for _, key := range first {
		noError(t, p.Decide(name, key%4 == 0, key))
	}
	noError(t, p.Exclude("a test", first[1]))
	lesson, err := teacher.Learn(t.Context(), nil)
	noError(t, err)
	same(t, []any{lesson.Trained + lesson.New.Positives + lesson.New.Negatives, lesson.Old == nil}, []any{49, true})
	next, err := teacher.Suggest(t.Context(), lesson, 10, nil)
	noError(t, err)
	same(t, []any{len(next), slices.ContainsFunc(next, func(key Key) bool { return slices.Contains(first, key) })}, []any{10, false})

	for _, want := range []string{"hydrocephalus-1", "hydrocephalus-2"} {
		card, err := lesson.Save()
		noError(t, err)
		same(t, card.Name, want)
	}
	for i, e := range labelWith(t, p, "hydrocephalus-1") {
		same(t, e.Predictions[:6], before[i].Predictions)
		same(t, e.Predictions[6].Label, e.Key%4 == 0)
	}
}
