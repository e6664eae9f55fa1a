package ui

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

var featureTitles = map[engine.SectionFeatureGroup]string{
	"words":       "The words of each sentence",
	"orthography": "Capitals, punctuation and lists",
	"boundaries":  "Line breaks and blank lines",
	"cosine":      "Likeness to each section's usual wording",
	"headings":    "The headings above and below",
	"position":    "How far into the report it is",
}

// learningPanel teaches the sectioner, chooses what it learns by, and carries it to and from files.
type learningPanel struct {
	s      *sectionsScreen
	box    fyne.CanvasObject
	checks []*widget.Check // in the order of engine.SectionFeatureGroups
}

func newLearningPanel(s *sectionsScreen) *learningPanel {
	p := &learningPanel{s: s}
	checks := widgets.Column(-theme.Gap)
	for _, group := range engine.SectionFeatureGroups() {
		check := widget.NewCheck(featureTitles[group], func(bool) { p.onChecked() })
		p.checks = append(p.checks, check)
		checks.Add(check)
	}
	files := widgets.Row(theme.Gap, widget.NewButton("Save a copy…", p.onSave), widget.NewButton("Use a copy…", p.onOpen))
	reset := widgets.Row(0, widget.NewButton("Go back to the built-in rules", func() { p.use("") }))
	p.box = container.NewVScroll(widgets.Column(theme.Gap*1.5,
		widgets.NewParagraph("“Learn from my reports” studies your corrections, and the reports whose headings are all known. It then splits the others better, even those with no headings.", widgets.Quiet),
		titled("What it goes by (best left all on)", checks), widgets.Rule(),
		titled("For another project, or another computer",
			widgets.Column(theme.Gap, widgets.NewParagraph("A copy holds your rules and what was learnt, but no report and no rare word, which could be a name.", widgets.Quiet), files)),
		widgets.Rule(), reset))
	return p
}

func (p *learningPanel) show() {
	off := p.s.sectioner.Settings().FeaturesOff
	for i, group := range engine.SectionFeatureGroups() {
		p.checks[i].Checked = !slices.Contains(off, group)
		p.checks[i].Refresh()
	}
}

func (p *learningPanel) onChecked() {
	p.s.edit("That takes effect when you next press “Learn from my reports”.", func(s *engine.SectionSettings) error {
		s.FeaturesOff = nil
		for i, group := range engine.SectionFeatureGroups() {
			if !p.checks[i].Checked {
				s.FeaturesOff = append(s.FeaturesOff, group)
			}
		}
		return nil
	})
}

func (p *learningPanel) learn() {
	s, from, wait := p.s, p.s.sectioner, p.s.project.waiter()
	s.w.startTask("Reading your reports", func(ctx context.Context, progress engine.ProgressFunc) func() {
		wait()
		learnt, lesson, err := learnSections(ctx, s.project.Project, from, progress)
		return func() {
			if err == nil { // the rules may have been edited meanwhile
				learnt, err = learnt.WithSettings(s.sectioner.Settings())
			}
			if s.w.showError(err); err == nil {
				s.adopt(learnt, lessonText(lesson))
			}
		}
	})
}

func learnSections(ctx context.Context, project *engine.Project, from *engine.Sectioner, progress engine.ProgressFunc) (*engine.Sectioner, engine.SectionLesson, error) {
	keys, err := project.Find(engine.Filter{})
	o := engine.SectionLearnOptions{Reports: project.Texts(ctx, keys)}
	if err == nil {
		o.Corrections, err = project.SectionCorrections()
	}
	if err != nil {
		return nil, engine.SectionLesson{}, err
	}
	return from.Learn(ctx, o, progress)
}

func lessonText(lesson engine.SectionLesson) string {
	if lesson.Used+lesson.Corrected == 0 {
		return lesson.String() + " Give the new headings their sections, or correct some sentences, and try again."
	}
	return lesson.String()
}

func (p *learningPanel) onSave() {
	w, sectioner, project := p.s.w, p.s.sectioner, p.s.project.info.Path
	w.chooseFolder(filepath.Dir(project), func(folder string) {
		path := filepath.Join(folder, stem(project)+engine.SectionerExtension)
		w.confirmReplacing(path, func() {
			w.startTask("Saving "+filepath.Base(path), func(context.Context, engine.ProgressFunc) func() {
				err := sectioner.Save(path)
				return func() {
					if w.showError(err); err == nil {
						p.s.say(fmt.Sprintf("The copy is %s. In another project, choose “Use a copy…”.", path))
					}
				}
			})
		})
	})
}

func (p *learningPanel) onOpen() {
	p.s.w.chooseFile("Choose a "+engine.SectionerExtension+" file", p.use)
}

// use adopts a saved sectioner, or the built-in one for "".
func (p *learningPanel) use(path string) {
	outcome := "The built-in rules are back, and what was learnt is gone. Your corrections are kept."
	if path != "" {
		outcome = fmt.Sprintf("This project now uses a copy of %s.", filepath.Base(path))
	}
	p.s.w.startTask("Reading the sectioner", func(context.Context, engine.ProgressFunc) func() {
		sectioner, err := engine.OpenSectioner(engine.SectionOptions{Sectioner: path})
		return func() {
			if p.s.w.showError(err); err == nil {
				p.s.adopt(sectioner, outcome)
			}
		}
	})
}
