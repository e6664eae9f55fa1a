package ui

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

const modelExtension = ".radmodel"

// modelsScreen lists the models on this computer, shows the card of one, and sets up new ones.
type modelsScreen struct {
	w      *window
	box    *fyne.Container
	lister repeater

	cards  []engine.ModelCard
	chosen string // the path of the model in view, which is empty for the built-in one
	listed *model // the model in use when the list was last asked for

	list, card *fyne.Container
	name       *widgets.Text
	use, save  *widget.Button
	state      *notice
	setup      *setupPanel
}

func newModelsScreen(w *window) screen {
	s := &modelsScreen{
		w: w, list: widgets.Column(theme.Gap / 2), card: container.NewStack(),
		name: widgets.NewLine("", widgets.Title), state: newNotice(theme.AccentTint),
	}
	s.lister = repeater{jobs: w.jobs, prepare: s.read}
	s.setup = newSetupPanel(w, s.reveal)
	s.use = primaryButton("Use this model", func() { w.useModel(s.chosen, w.update) })
	s.save = widget.NewButton("Save a copy…", s.onSave)
	importer := widget.NewButtonWithIcon("Import a model…", fynetheme.ContentAddIcon(), func() {
		w.chooseFile("Choose a "+modelExtension+" file", s.importModel)
	})
	list := widgets.Card(theme.Gap, widgets.Column(theme.Gap, widgets.Grow(container.NewVScroll(s.list)), importer))
	card := widgets.Column(theme.Gap*1.5, widgets.Row(theme.Gap, widgets.Grow(s.name), s.save, s.use), s.state.box, s.card)
	s.box = widgets.Column(theme.Gap,
		heading("Models", "A model reads the reports and answers each category. Each is one file, which can be carried to another computer."),
		widgets.Grow(widgets.Row(theme.Gap, widgets.AtLeast(210, 0, list), scrollingCard(card))), s.setup.box)
	s.lister.request()
	return s
}

func (s *modelsScreen) content() fyne.CanvasObject { return s.box }

func (s *modelsScreen) update() {
	if m := s.w.model; m != nil && m != s.listed {
		s.listed = m
		s.reveal(m.card)
	}
	s.showState()
}

func (s *modelsScreen) enter() { s.lister.request() }

// reveal lists the models afresh, and shows that one.
func (s *modelsScreen) reveal(card engine.ModelCard) {
	s.chosen = card.Path
	s.lister.request()
}

func (s *modelsScreen) read() work {
	return func(context.Context) func() {
		cards, err := engine.ListModels()
		return func() {
			if s.lister.again { // this list may lack the model that has been chosen since
				return
			}
			s.w.showError(err)
			s.cards = cards
			if m := s.w.model; m != nil && m.err == nil && s.find(m.card.Path) < 0 { // named on the command line
				s.cards = append(s.cards, m.card)
			}
			s.choose(s.chosen)
		}
	}
}

func (s *modelsScreen) find(path string) int {
	return slices.IndexFunc(s.cards, func(c engine.ModelCard) bool { return c.Path == path })
}

func (s *modelsScreen) inUse(path string) bool {
	return s.w.model != nil && s.w.model.err == nil && s.w.model.card.Path == path
}

func (s *modelsScreen) choose(path string) {
	if len(s.cards) == 0 {
		return
	}
	card := s.cards[max(s.find(path), 0)]
	s.chosen, s.name.Text, s.card.Objects = card.Path, card.Name, []fyne.CanvasObject{describeModel(card)}
	s.list.Objects = nil
	for _, c := range s.cards {
		title, icon := shortened(c.Name, 14), fynetheme.FileIcon()
		if s.inUse(c.Path) {
			title, icon = title+" (in use)", fynetheme.ConfirmIcon()
		} else if c.Problem != nil {
			icon = fynetheme.WarningIcon()
		}
		button := widgets.NewTab(title, icon, func() { s.choose(c.Path) })
		if c.Path == s.chosen {
			button.Importance = widget.MediumImportance
		}
		s.list.Add(button)
	}
	s.setup.hasBioBERT = slices.ContainsFunc(s.cards, func(c engine.ModelCard) bool { return c.Name == biobert })
	s.showState()
}

// showState says what the model in view is used for, and offers the next step.
func (s *modelsScreen) showState() {
	i, p := s.find(s.chosen), s.w.project
	sound, labelling := i >= 0 && s.cards[i].Problem == nil, p != nil && p.run != nil
	setVisible(s.save, sound)
	setVisible(s.use, sound && !s.inUse(s.chosen))
	setEnabled(s.use, s.w.model != nil && !labelling)
	switch {
	case s.use.Visible() && labelling:
		s.state.set("To change the model, first press Pause at the foot of the window.")
	case !s.inUse(s.chosen):
		s.state.set("")
	case p == nil || p.info.ReadOnly || p.isForReader():
		s.state.set("In use: this model will label the next file that you open.")
	case labelling || p.info.ModelHash == s.w.model.labeller.Model().Hash:
		s.state.set("In use: this model labels the open project.")
	default:
		s.state.offer("In use for new files. The open project was not labelled with it.", "Label the project with it", s.w.startLabelling)
	}
	s.setup.show()
	s.box.Refresh()
}

func (s *modelsScreen) importModel(path string) {
	s.w.startTask("Importing "+filepath.Base(path), func(context.Context, engine.ProgressFunc) func() {
		card, err := engine.ImportModel(path)
		return func() {
			if s.w.showError(err); err == nil {
				s.reveal(card)
			}
		}
	})
}

func (s *modelsScreen) onSave() {
	card := s.cards[s.find(s.chosen)]
	home, _ := os.UserHomeDir() // without one, the chooser starts where it likes
	s.w.chooseFolder(home, func(folder string) {
		path := filepath.Join(folder, card.Name+modelExtension)
		s.w.confirmReplacing(path, func() { s.saveCopy(card, path) })
	})
}

func (s *modelsScreen) saveCopy(card engine.ModelCard, path string) {
	s.w.startTask("Copying "+card.Name, func(context.Context, engine.ProgressFunc) func() {
		err := engine.ExportModel(card.Path, path)
		return func() {
			if s.w.showError(err); err == nil {
				s.w.tell("The copy is saved", fmt.Sprintf("It is %s. On another computer, choose “Import a model…”.", path))
			}
		}
	})
}
