package ui

import (
	"fmt"

	fynetheme "fyne.io/fyne/v2/theme"

	"radlabel/engine"
	"radlabel/ui/internal/widgets"
)

func (w *window) showStatus() { w.status.Set(w.currentStatus()) }

func (w *window) currentStatus() widgets.Status {
	switch {
	case w.task != nil:
		s := progressStatus(w.task.progress)
		s.Action, s.Icon, s.OnAction = "Stop", fynetheme.MediaStopIcon(), w.task.stop
		return s
	case w.setup != nil && (w.current.title == modelsTab || w.project == nil || w.project.unlabelled() == 0):
		return w.setupStatus()
	case w.project != nil:
		return w.projectStatus()
	case w.model == nil:
		return widgets.Status{Text: "Loading the model…"}
	case w.model.err != nil:
		return widgets.Status{Text: "No model is loaded. Choose one under Models."}
	}
	return widgets.Status{Text: dotted("Ready", "model: "+w.model.labeller.Model().Name, "runs on "+w.model.labeller.Device())}
}

func (w *window) projectStatus() widgets.Status {
	p := w.project
	progress := engine.Progress{Stage: "Labelling", Done: p.info.Labelled, Total: p.info.Receipt.Reports}
	switch {
	case p.isForReader():
		return widgets.Status{Text: "Your answers are saved as you go, in " + p.info.Path}
	case p.run != nil && p.run.cancel == nil:
		return widgets.Status{Text: "Loading the model…"}
	case p.run != nil && p.run.pausing:
		return widgets.Status{Text: "Pausing…", Progress: progressStatus(progress).Progress}
	case p.run != nil:
		progress.Left = p.run.progress.Left
		s := progressStatus(progress)
		s.Text = dotted(s.Text, "on "+w.model.labeller.Device())
		s.Action, s.Icon, s.OnAction = "Pause", fynetheme.MediaPauseIcon(), w.pauseLabelling
		return s
	case p.unlabelled() == 0:
		return widgets.Status{Text: dotted(counted(p.info.Labelled, "report")+" labelled", "model: "+p.info.Model, "saved in "+p.info.Path)}
	}
	s := progressStatus(progress)
	s.Text = fmt.Sprintf("%s of %s labelled", number(progress.Done), counted(progress.Total, "report"))
	if !p.info.ReadOnly {
		s.Text = dotted("Paused", s.Text, "all saved")
		s.Action, s.Icon, s.OnAction = "Resume", fynetheme.MediaPlayIcon(), w.startLabelling
	}
	return s
}

func progressStatus(p engine.Progress) widgets.Status {
	if p.Total == 0 {
		return widgets.Status{Text: p.Stage + "…"}
	}
	return widgets.Status{
		Text:     dotted(fmt.Sprintf("%s %s of %s", p.Stage, number(p.Done), number(p.Total)), timeLeft(p.Left)),
		Progress: float64(p.Done) / float64(p.Total),
	}
}
