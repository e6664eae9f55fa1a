package engine

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"radlabel/engine/report"
)

// personOf reads who a report is truly about, whatever its IDs say.
func personOf(text string) string {
	_, after, _ := strings.Cut(text, "Person ")
	person, _, _ := strings.Cut(after, ",")
	return person
}

// hospitalExport has some of 80 reports on 40 people. Their wording and the case of their patient IDs change from one export to the next.
func hospitalExport(random *rand.Rand, quarter int) string {
	rows := "Accession,Patient ID,Report\n"
	for _, i := range random.Perm(80)[:30] {
		rows += fmt.Sprintf("A%d,%s%d,\"A brain with %s. Person %d, study %d, version %d.\"\n",
			i, []string{"P", "p"}[random.IntN(2)], i/2, []string{"a mass", "nothing amiss"}[i%2], i/2, i, quarter*random.IntN(2))
	}
	return rows
}

func TestNoOrderOfWorkPutsATestPatientIntoTraining(t *testing.T) {
	bothSides := 0
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 1))
		p := reviewProject(t, hospitalExport(random, 0))
		taught, tested := map[string]bool{}, map[string]bool{}
		some := func(n int) []Key {
			keys, err := p.Find(Filter{})
			noError(t, err)
			random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
			return keys[:n]
		}
		for step := range 30 {
			noError(t, []func() error{
				func() error { return p.Toggle("mass", some(1)...) },
				func() error { return p.Accept(some(1)...) },
				func() error { _, err := p.LabelGroup("mass", true, some(4)...); return err },
				func() error { _, err := p.Undo(); return err },
				func() error { _, err := p.Redo(); return err },
				func() error {
					addRows(t, p, hospitalExport(random, step+1))
					return p.label(t.Context(), wordSpotter("abnormal", "mass"), nil)
				},
				func() error {
					if err := p.DrawSample(t.Context(), SampleOptions{Category: "mass", Margin: 0.5, Seed: seed}); err != nil {
						errorMentions(t, err, "nobody left")
						return nil
					}
					texts, err := p.sampleTexts(p.check())
					for _, text := range texts {
						tested[personOf(text)] = true
					}
					return err
				},
				func() error {
					err := p.Close()
					p, _ = reopened(t, p.path)
					return err
				},
			}[random.IntN(8)]())
			for _, text := range trainingTexts(t, p) {
				taught[personOf(text)] = true
			}
			for person := range tested {
				if taught[person] {
					t.Fatalf("with seed %d, person %s is both tested and taught on after step %d", seed, person, step)
				}
			}
		}
		bothSides += zeroOrOne(len(taught) > 0 && len(tested) > 0)
	}
	same(t, bothSides >= 6, true)
}

// trainingTexts returns what a lesson would be given now.
func trainingTexts(t *testing.T, p *Project) (texts []string) {
	sectioner, err := p.Sectioner()
	noError(t, err)
	teacher := Teacher{project: p, question: Question{Category: report.Category{Name: "mass"}}, sectioner: sectioner, reports: map[Key]report.Report{}}
	decisions, err := teacher.decisions(t.Context())
	noError(t, err)
	for _, d := range decisions {
		texts = append(texts, d.Text)
	}
	return texts
}

func TestATestPatientStaysOutUnderEveryLaterID(t *testing.T) {
	const header = "Accession,Patient ID,Report\n"
	p := reviewProject(t, header+"A1,P1,A mass in the brain.\n")
	noError(t, p.DrawSample(t.Context(), massSample))
	for _, rows := range []string{"A2,P1,A second brain study.\n", "A2,P2,A second brain study.\n", "A2,P3,A second brain study.\n",
		"A3,P2,A third brain study.\nA4,P3,A fourth brain study.\nA5,P9,The brain of somebody else.\n"} {
		addRows(t, p, header+rows)
	}
	keys, err := p.Find(Filter{})
	noError(t, err)
	noError(t, p.Decide("mass", true, keys...))
	same(t, trainingTexts(t, p), []string{"The brain of somebody else."})
}
