package ui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

const (
	biobert = "biobert"
	// unfinishedSetupKey keeps the base of a set-up that was started, so that it can be resumed another day.
	unfinishedSetupKey = "unfinished set-up"
)

// setupRun is a set-up in progress. It takes too long to be a task, which would hold up all other work.
type setupRun struct {
	name     string
	progress engine.Progress
	cancel   context.CancelFunc
	stopping bool
}

func (r *setupRun) status() widgets.Status {
	if r.stopping {
		return widgets.Status{Text: "Stopping the set-up, and saving its work…"}
	}
	s := progressStatus(r.progress)
	if r.progress.Total > 0 {
		stage, _, _ := strings.Cut(r.progress.Stage, " (") // the unit goes, with the count
		s.Text = fmt.Sprintf("%s %d%%", stage, int(100*s.Progress))
	}
	s.Text = dotted("Setting up "+r.name, s.Text, timeLeft(r.progress.Left))
	return s
}

// setupPanel makes a model from BioBERT, or from another encoder in a folder.
type setupPanel struct {
	w          *window
	box        *fyne.Container
	onDone     func(engine.ModelCard)
	options    engine.SetupOptions
	hasBioBERT bool
	preparing  bool

	title, text           *widgets.Text
	folder, start, resume *widget.Button
}

func newSetupPanel(w *window, onDone func(engine.ModelCard)) *setupPanel {
	p := &setupPanel{
		w: w, onDone: onDone, options: engine.SetupOptions{Device: w.device},
		title: widgets.NewLine("", widgets.Strong), text: widgets.NewParagraph("", widgets.Caption),
	}
	home, _ := os.UserHomeDir() // without one, the chooser starts where it likes
	p.folder = widget.NewButton("From a folder…", func() { w.chooseFolder(home, p.prepare) })
	p.start = widget.NewButton("Set up BioBERT…", func() { p.prepare(biobert) })
	p.resume = primaryButton("Resume set-up…", func() { p.prepare(preferences().String(unfinishedSetupKey)) })
	p.box = widgets.Card(theme.Gap*1.5, widgets.Row(theme.Margin,
		widgets.Grow(widgets.Column(0, p.title, p.text)), container.NewCenter(widgets.Row(theme.Gap, p.folder, p.start, p.resume))))
	return p
}

func (p *setupPanel) show() {
	running, unfinished := p.w.setup != nil || p.preparing, preferences().String(unfinishedSetupKey)
	switch {
	case p.preparing:
		p.title.Text = "Measuring this computer's speed…"
		p.text.Text = "A few trial steps show how long the set-up would take. You will be asked before it starts."
	case running:
		p.title.Text = "Setting up " + p.w.setup.name
		p.text.Text = "You can go on working meanwhile. If you stop it, or close RadLabel, it can be resumed from here."
	case unfinished != "":
		p.title.Text = "A set-up is unfinished"
		p.text.Text = "The work done on " + modelTitle(unfinished) + " is kept, and Resume goes on from there."
	case p.hasBioBERT:
		p.title.Text = "BioBERT is set up"
		p.text.Text = "You can also make a model from another BERT encoder, in a Hugging Face folder."
	default:
		p.title.Text = "BioBERT: the published network at full size"
		p.text.Text = "Larger and slower than the built-in model. It is downloaded, or read from a folder that you carry in, " +
			"and trained once on RadLabel's fictional reports. You will see how long that takes before it starts."
	}
	setVisible(p.folder, !running)
	setVisible(p.start, !running && !p.hasBioBERT && unfinished != biobert)
	setVisible(p.resume, !running && unfinished != "")
}

// prepare measures how long a set-up would take, and asks. Nothing is downloaded before the answer.
func (p *setupPanel) prepare(base string) {
	o := p.options
	o.Base = base
	p.preparing = p.w.startTask("Preparing the set-up", func(ctx context.Context, progress engine.ProgressFunc) func() {
		setup, err := engine.PrepareSetup(ctx, o, progress)
		return func() {
			p.preparing = false
			defer p.w.update()
			if p.w.showError(err); err != nil {
				p.forgetIfHopeless(base, err)
				return
			}
			// The question comes after a wait, so no stray Enter may answer it.
			p.w.showDialog("Set up "+modelTitle(setup.Name)+"?", describeSetup(setup),
				widget.NewButton(startVerb(setup), func() { p.run(setup, base) }), widget.NewButton("Cancel", setup.Close))
		}
	})
	p.w.update()
}

// forgetIfHopeless stops offering to resume a set-up that cannot even be prepared, as when its folder has gone.
func (p *setupPanel) forgetIfHopeless(base string, err error) {
	if base == preferences().String(unfinishedSetupKey) && !errors.Is(err, context.Canceled) {
		preferences().RemoveValue(unfinishedSetupKey)
	}
}

func startVerb(setup *engine.Setup) string {
	if setup.Download {
		return "Download and start"
	}
	return "Start"
}

func modelTitle(name string) string {
	if name == biobert {
		return "BioBERT"
	}
	return name
}

func describeSetup(setup *engine.Setup) fyne.CanvasObject {
	text := widgets.Column(theme.Gap,
		paragraph(fmt.Sprintf("The whole training will take %s on %s. You can stop it and resume later.", roughly(setup.Estimate), setup.Device)))
	if setup.Download {
		text.Add(paragraph("First, BioBERT is downloaded from huggingface.co (about 440 MB). None of your reports is sent."))
	}
	for _, notice := range setup.Notices {
		text.Add(widgets.NewParagraph(notice, widgets.Caption))
	}
	return text
}

func (p *setupPanel) run(setup *engine.Setup, base string) {
	w, r := p.w, &setupRun{name: modelTitle(setup.Name), progress: engine.Progress{Stage: "Starting"}}
	preferences().SetString(unfinishedSetupKey, base)
	w.setup = r
	r.cancel = w.jobs.start(func(ctx context.Context) func() {
		defer setup.Close()
		card, err := setup.Run(ctx, engine.TrainEvents{Progress: func(progress engine.Progress) {
			w.jobs.tell(ctx, func() {
				r.progress = progress
				w.showStatus()
			})
		}})
		return func() {
			if w.setup = nil; err == nil {
				preferences().RemoveValue(unfinishedSetupKey)
				p.onDone(card)
				w.tell(r.name+" is ready", "To label with it, press “Use this model” on the Models screen.")
			}
			w.showError(err)
			w.update()
		}
	})
	w.update()
}

func (w *window) setupStatus() widgets.Status {
	r := w.setup
	s := r.status()
	if !r.stopping {
		s.Action, s.Icon, s.OnAction = "Stop", fynetheme.MediaStopIcon(), func() {
			r.stopping = true
			r.cancel()
			w.showStatus()
		}
	}
	return s
}
