// Command simulate plays a person who teaches RadLabel from reports with known
// answers, and prints the tables of docs/teaching.md. Run it from the repository's root.
//
//	simulate [-seeds 5] [-tuning] [order|correct|doubts|time|thorough] [CATEGORY...]
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/metrics"
	"radlabel/engine/internal/model"
	"radlabel/engine/internal/teach"
	"radlabel/engine/report"
	"radlabel/resources"
)

type simulation struct {
	device *device.Device
	base   *model.Model
	seeds  int
	tuning bool
}

func main() {
	var s simulation
	flag.IntVar(&s.seeds, "seeds", 5, "how many times each experiment is run")
	flag.BoolVar(&s.tuning, "tuning", false, "leave the sealed and unseen reports unread")
	flag.Parse()
	if err := s.run(context.Background(), flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func (s *simulation) run(ctx context.Context, args []string) error {
	file, err := resources.Models.ReadFile("models/compact.radmodel")
	if err != nil {
		return err
	}
	if s.base, err = model.Read(bytes.NewReader(file), int64(len(file))); err != nil {
		return err
	}
	if s.device, err = device.Processor(false); err != nil {
		return err
	}
	defer s.device.Close()
	if len(args) == 0 {
		args = []string{"order"}
	}
	experiment := map[string]func(context.Context, string) error{
		"order": s.order, "correct": s.correct, "doubts": s.doubts, "time": s.time, "thorough": s.thorough,
	}[args[0]]
	if experiment == nil {
		return fmt.Errorf("there is no experiment %q: choose order, correct, doubts, time or thorough", args[0])
	}
	categories := args[1:]
	if len(categories) == 0 && args[0] == "correct" {
		for _, c := range s.base.Categories {
			categories = append(categories, c.Name)
		}
		categories = append(categories, "damage=damage+acute_stroke", "abnormal=vascular")
	} else if len(categories) == 0 {
		categories = []string{"cardiomegaly", "effusion", "pneumothorax", "hydrocephalus"}
	}
	for _, category := range categories {
		fmt.Println(category)
		if err := experiment(ctx, category); err != nil {
			return fmt.Errorf("%s: %w", category, err)
		}
	}
	return nil
}

// begin returns a category's reports and a teacher for it.
func (s *simulation) begin(category string) (task, *teach.Teacher, error) {
	t, err := readTask(category, s.base.Index(category) >= 0, s.tuning)
	if err != nil {
		return t, nil, err
	}
	from := ""
	if s.base.Index(category) >= 0 {
		from = category
	}
	teacher, err := teach.New(s.device, s.base, report.Category{Name: category}, from)
	return t, teacher, err
}

// score tests a lesson from Learn.
func score(ctx context.Context, teacher *teach.Teacher, l *teach.Lesson, answers []teach.Decision) ([]metrics.Case, error) {
	scores, err := teacher.Score(ctx, l, reportsOf(answers))
	cases := make([]metrics.Case, len(scores))
	for i, score := range scores {
		cases[i] = metrics.Case{Score: score, Label: score >= l.Model.Categories[0].Threshold, Truth: answers[i].Yes}
	}
	return cases, err
}

// figures gathers named numbers, one for each seed.
type figures struct {
	names  []string
	values map[string][]float64
}

func (f *figures) add(name string, value float64) {
	if f.values == nil {
		f.values = map[string][]float64{}
	}
	if f.values[name] == nil {
		f.names = append(f.names, name)
	}
	f.values[name] = append(f.values[name], value)
}

func (f *figures) addCases(name string, cases []metrics.Case) {
	k := metrics.Count(cases)
	name = fmt.Sprintf("%s (%d yes of %d)", name, k.Positives(), len(cases))
	f.add(name+", AUC", metrics.AUC(cases))
	f.add(name+", sensitivity", k.Sensitivity())
	f.add(name+", specificity", k.Specificity())
	f.add(name+", errors", float64(k.FalsePositive+k.FalseNegative))
}

func (f *figures) print() {
	for _, name := range f.names {
		var sum float64
		for _, value := range f.values[name] {
			sum += value
		}
		fmt.Printf("  %-76s mean %-7.4g %.3g\n", name, sum/float64(len(f.values[name])), f.values[name])
	}
}
