package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"radlabel/engine/internal/project"
	"radlabel/engine/report"
)

// Where a label can come from. Each outranks those before it.
const (
	SourceModel  = "model"
	SourceLasso  = "lasso"
	SourceFile   = "file"
	SourcePerson = "person"
)

func rankOf(source string) int {
	return slices.Index([]string{SourceModel, SourceLasso, SourceFile, SourcePerson}, source)
}

// maxNote is the most characters in a reviewer's name, or in a reason for exclusion.
const maxNote = 200

func decisionsOf(decided project.Decided) (decisions map[string]report.Decision) {
	for category, d := range decided {
		if category == project.Exclusion {
			continue
		}
		if decisions == nil {
			decisions = map[string]report.Decision{}
		}
		decisions[category] = report.Decision{Yes: d.Value == project.Yes, Source: d.Step.Source, Reviewer: d.Step.Reviewer, Time: d.Step.Time}
	}
	return decisions
}

// answers are what is being decided about one report: values by subject, as in project.Decision.
type answers map[string]string

func labelValue(yes bool) string {
	if yes {
		return project.Yes
	}
	return project.No
}

// entail adds what follows from the answers: a yes to whatever a yes implies, and a no to whatever implies a no.
func (a answers) entail(categories []report.Category) answers {
	for before := -1; before < len(a); {
		before = len(a)
		for _, c := range categories {
			for _, implied := range c.Implies {
				switch {
				case !slices.ContainsFunc(categories, func(c report.Category) bool { return c.Name == implied }):
				case a[c.Name] == project.Yes && a[implied] == "":
					a[implied] = project.Yes
				case a[implied] == project.No && a[c.Name] == "":
					a[c.Name] = project.No
				}
			}
		}
	}
	return a
}

func entailed(category string, yes bool, categories []report.Category) answers {
	return answers{category: labelValue(yes)}.entail(categories)
}

// step gathers the decisions of one action. It is used with p.mu held.
type step struct {
	p         *Project
	source    string
	decisions []*project.Decision
}

// outranked tells whether one of the answers contradicts a decision from a higher source.
func (s *step) outranked(key Key, a answers) bool {
	for subject, value := range a {
		if old := s.p.log.Of(key)[subject]; old != nil && old.Value != value && rankOf(old.Step.Source) > rankOf(s.source) {
			return true
		}
	}
	return false
}

// add adds those of the answers that change something, or confirm a stale decision. If they are outranked it adds none, and returns false.
func (s *step) add(key Key, a answers) bool {
	if s.outranked(key, a) {
		return false
	}
	decided := s.p.log.Of(key)
	for _, subject := range slices.Sorted(maps.Keys(a)) {
		if old := decided[subject]; old == nil || old.Value != a[subject] || rankOf(old.Step.Source) < rankOf(s.source)+zeroOrOne(old.Stale) {
			s.decisions = append(s.decisions, &project.Decision{Report: key, Subject: subject, Value: a[subject]})
		}
	}
	return true
}

func (s *step) save(ctx context.Context) error {
	s.p.revision++
	return fileError("save", s.p.path, s.p.log.Add(ctx, s.source, s.decisions))
}

// decide gives every report with text the answers that follow from the first one's verdict, as one step.
// A lasso passes over those that are set aside. It returns how many took the answers.
func (p *Project) decide(source string, keys []Key, answer func(verdict, []report.Category) (answers, error)) (n int, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.loadIndex(); err != nil {
		return 0, err
	}
	var a answers
	s, seen := step{p: p, source: source}, map[Key]bool{}
	for i, key := range keys {
		place, err := placeOf(p.index.listings, key)
		if err == nil && i == 0 {
			a, err = answer(p.verdict(p.index.listings[place]), p.categories())
		}
		if err != nil {
			return 0, err
		}
		if l := p.index.listings[place]; l.Text != 0 && !seen[key] && (source != SourceLasso || !p.verdict(l).setAside()) {
			seen[key] = true
			n += zeroOrOne(s.add(key, a))
		}
	}
	return n, s.save(context.Background())
}

func answering(category string, yes bool) func(verdict, []report.Category) (answers, error) {
	return func(_ verdict, categories []report.Category) (answers, error) {
		if names := namesOf(categories); !slices.Contains(names, category) {
			return nil, unknownCategory(category, names)
		}
		return entailed(category, yes, categories), nil
	}
}

// Decide records a person's answer in a category, and what follows from it in others. Like each method
// that decides, it makes one step for Undo, which is on the disk when it returns. Rows with no text are passed over.
func (p *Project) Decide(category string, yes bool, keys ...Key) error {
	_, err := p.decide(SourcePerson, keys, answering(category, yes))
	return err
}

// Toggle is Decide with the opposite of the first report's label, or yes if it has none.
func (p *Project) Toggle(category string, keys ...Key) error {
	_, err := p.decide(SourcePerson, keys, func(v verdict, categories []report.Category) (answers, error) {
		i := slices.Index(namesOf(categories), category)
		return answering(category, i < 0 || !v.isYes(i, category))(v, categories)
	})
	return err
}

// Accept records that a person agrees with the first report as it stands: with each label that it has, or
// with the proposal to exclude it.
func (p *Project) Accept(keys ...Key) error {
	_, err := p.decide(SourcePerson, keys, func(v verdict, categories []report.Category) (answers, error) {
		if v.setAside() {
			return answers{project.Exclusion: v.exclusion() + v.proposal()}, nil
		}
		a := answers{}
		for i, c := range categories {
			if yes, known := v.label(i, c.Name); known {
				a[c.Name] = labelValue(yes)
			}
		}
		if v.decided[project.Exclusion] != nil { // so that identical reports are kept too
			a[project.Exclusion] = ""
		}
		return a, nil
	})
	return err
}

// Exclude leaves reports out of the study: they are exported with empty labels, and never taught from.
func (p *Project) Exclude(reason string, keys ...Key) error {
	if reason = strings.Join(strings.Fields(reason), " "); reason == "" || utf8.RuneCountInString(reason) > maxNote {
		return fmt.Errorf("give a reason for the exclusion, of at most %d characters", maxNote)
	}
	return p.setExclusion(reason, keys)
}

// Keep takes back an exclusion, or turns down the proposal of one.
func (p *Project) Keep(keys ...Key) error { return p.setExclusion("", keys) }

func (p *Project) setExclusion(reason string, keys []Key) error {
	_, err := p.decide(SourcePerson, keys, func(verdict, []report.Category) (answers, error) { return answers{project.Exclusion: reason}, nil })
	return err
}

// Undo takes back the last step, even one of an earlier day, and returns the reports that it was about, if there was one.
func (p *Project) Undo() ([]Key, error) { return p.move((*project.Log).Undo) }

// Redo is the reverse of Undo. It is possible until something else is decided.
func (p *Project) Redo() ([]Key, error) { return p.move((*project.Log).Redo) }

func (p *Project) move(through func(*project.Log) (*project.Step, error)) (keys []Key, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s, err := through(p.log)
	if s == nil || err != nil {
		return nil, fileError("save", p.path, err)
	}
	p.revision++
	for _, d := range s.Decisions {
		keys = append(keys, d.Report)
	}
	return slices.Compact(keys), nil
}

// SetReviewer names who makes the decisions to come. With no name, it is the one that the user is logged in under.
func (p *Project) SetReviewer(name string) error {
	if name = strings.Join(strings.Fields(name), " "); utf8.RuneCountInString(name) > maxNote {
		return errors.New("that name is too long")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.log.Reviewer = name
	return nil
}

// Identical returns a report's key, and then those of the others that have exactly its text.
func (p *Project) Identical(key Key) ([]Key, error) {
	s, err := p.openShelf()
	if err != nil {
		return nil, err
	}
	place, err := placeOf(s.listings, key)
	if err != nil {
		return nil, err
	}
	keys, text := []Key{key}, s.listings[place].Text
	for _, l := range s.listings {
		if l.Text == text && text != 0 && l.Key != key {
			keys = append(keys, l.Key)
		}
	}
	return keys, nil
}
