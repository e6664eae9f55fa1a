package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"radlabel/engine/internal/project"
	"radlabel/engine/report"
)

// Question is a category of a project, whether or not its model answers it.
type Question struct {
	report.Category
	Scored  bool   // the model answers it
	Own     bool   // it was defined in this project
	CopyOf  string // the category that it redefines, if any
	Yes, No int    // decisions
}

// Limits on a category of the user's, in characters.
const (
	maxTitle    = 60
	maxCriteria = 4000
)

func namesOf(categories []report.Category) []string {
	names := make([]string, len(categories))
	for i, c := range categories {
		names[i] = c.Name
	}
	return names
}

// nameFrom makes a title fit for the name of a column or a file.
func nameFrom(title string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "_")
}

func unknownCategory(name string, names []string) error {
	return fmt.Errorf("there is no category named %q; the categories are %s", name, strings.Join(names, ", "))
}

// readCategories must be called with p.mu held.
func (p *Project) readCategories() error {
	own, ownErr := p.db.OwnCategories()
	past, pastErr := p.db.PastCategories()
	if err := errors.Join(ownErr, pastErr); err != nil {
		return fileError("read", p.path, err)
	}
	p.own, p.past = own, past
	p.revision++
	return nil
}

// questions lists the model's categories, the user's own, and those of earlier models in which something
// was decided. It must be called with p.mu held.
func (p *Project) questions() []Question {
	var all []Question
	add := func(c report.Category) *Question {
		i := slices.IndexFunc(all, func(q Question) bool { return q.Name == c.Name })
		if i < 0 {
			i, all = len(all), append(all, Question{Category: c, Yes: p.log.Count(c.Name, project.Yes), No: p.log.Count(c.Name, project.No)})
		}
		return &all[i]
	}
	for _, c := range p.run.Categories {
		add(c).Scored = true
	}
	for _, c := range p.own {
		q := add(c.Category)
		q.Own, q.CopyOf, q.Title, q.Criteria, q.Implies = true, c.CopyOf, c.Title, c.Criteria, c.Implies
	}
	for _, c := range p.past {
		if p.log.Count(c.Name, project.Yes)+p.log.Count(c.Name, project.No) > 0 {
			add(c)
		}
	}
	return all
}

// categories is questions, as plain categories.
func (p *Project) categories() (categories []report.Category) {
	for _, q := range p.questions() {
		categories = append(categories, q.Category)
	}
	return categories
}

// question must be called with p.mu held.
func (p *Project) question(name string) (Question, error) {
	for _, q := range p.questions() {
		if q.Name == name {
			return q, nil
		}
	}
	return Question{}, unknownCategory(name, namesOf(p.categories()))
}

// AddCategory defines a category by its title, criteria and what it implies, and returns the name that it
// gets from its title. If it redefines another, named by copyOf, teaching starts from what the model knows of that.
func (p *Project) AddCategory(c report.Category, copyOf string) (name string, err error) {
	c.Name = nameFrom(c.Title)
	p.mu.Lock()
	defer p.mu.Unlock()
	if q, err := p.question(c.Name); err == nil {
		return "", fmt.Errorf("there is already a category %q: choose another name", q.Title)
	}
	if _, err := p.question(copyOf); err != nil && copyOf != "" {
		return "", err
	}
	return c.Name, p.saveCategory(project.OwnCategory{Category: c, CopyOf: copyOf})
}

// EditCategory changes the title, the criteria and the implications of the user's category of that name.
func (p *Project) EditCategory(c report.Category) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	q, err := p.ownQuestion(c.Name)
	if err != nil {
		return err
	}
	if q.Yes+q.No > 0 && !slices.Equal(q.Implies, c.Implies) {
		return fmt.Errorf("what %q implies cannot change once reports have been decided by it: make a copy of the category instead", q.Title)
	}
	return p.saveCategory(project.OwnCategory{Category: c, CopyOf: q.CopyOf})
}

// RemoveCategory removes a category of the user's in which nothing has been decided.
func (p *Project) RemoveCategory(name string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	q, err := p.ownQuestion(name)
	if err != nil {
		return err
	}
	if p.log.Mentions(name) {
		return fmt.Errorf("%q has decisions, or undone ones that could be redone, so it stays in the project", q.Title)
	}
	if err := p.db.RemoveCategory(name); err != nil {
		return fileError("save", p.path, err)
	}
	return p.readCategories()
}

func (p *Project) ownQuestion(name string) (Question, error) {
	q, err := p.question(name)
	if err == nil && !q.Own {
		err = fmt.Errorf("%q is the model's category: to redefine it, make a copy", q.Title)
	}
	return q, err
}

func (p *Project) saveCategory(c project.OwnCategory) error {
	c.Title, c.Criteria = strings.Join(strings.Fields(c.Title), " "), strings.TrimSpace(c.Criteria)
	switch {
	case c.Name == "" || c.Title == "":
		return errors.New("give the category a name, such as Hydrocephalus")
	case utf8.RuneCountInString(c.Title) > maxTitle:
		return fmt.Errorf("a category's name can have at most %d characters", maxTitle)
	case utf8.RuneCountInString(c.Criteria) > maxCriteria:
		return fmt.Errorf("a category's criteria can have at most %d characters", maxCriteria)
	}
	others := slices.DeleteFunc(p.categories(), func(other report.Category) bool { return other.Name == c.Name })
	if slices.ContainsFunc(others, func(other report.Category) bool { return strings.EqualFold(other.Title, c.Title) }) {
		return fmt.Errorf("there is already a category %q: choose another name", c.Title)
	}
	for _, implied := range c.Implies {
		if names := namesOf(others); !slices.Contains(names, implied) {
			return unknownCategory(implied, names)
		}
	}
	if err := p.db.SaveCategory(c); err != nil {
		return fileError("save", p.path, err)
	}
	return p.readCategories()
}
