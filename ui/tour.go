package ui

import (
	"fmt"
	"os"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

const touredKey = "toured"

type tourStep struct {
	title string
	icon  fyne.Resource
	text  string
}

func tourSteps() []tourStep {
	return []tourStep{
		{"Open a spreadsheet", fynetheme.FolderOpenIcon(),
			"Drop an Excel or CSV file of reports on this window, check the columns that RadLabel has guessed, and press Label. " +
				"Your file is not changed, and nothing leaves this computer."},
		{"Read and correct", fynetheme.ListIcon(),
			"Each report gets a score for each category. Click on a score to mark the words behind it. " +
				"Where you disagree, change the label: your decision is saved at once, and outranks the model."},
		{"Check it on your own reports", fynetheme.ConfirmIcon(),
			"The model makes mistakes. Under Check, you read a sample blind and get the figures for your paper. " +
				"Map finds groups of similar reports, and Teach adds a category of your own."},
		{"Export", fynetheme.DownloadIcon(),
			"You get your spreadsheet back, with a label and a score for each category. Help has this tour, the categories' definitions and the keys."},
	}
}

// greet is what a start with no file begins with: an offer after a crash, or the tour on the first run.
func (w *window) greet(o Options) {
	switch {
	case o.CrashLog != "" && o.File == "":
		w.offerRecovery(o.CrashLog)
	case o.File != "":
		w.openFile(o.File)
	case !preferences().Bool(touredKey):
		preferences().SetBool(touredKey, true)
		w.showTour(0)
	}
}

func (w *window) showTour(at int) {
	steps := tourSteps()
	picture := widgets.Banner(theme.AccentTint, widgets.AtLeast(56, 56, widget.NewIcon(fynetheme.NewPrimaryThemedResource(steps[at].icon))))
	page := widgets.Column(theme.Gap,
		widgets.AtLeast(0, 96, widgets.Row(theme.Margin, container.NewVBox(picture), widgets.Grow(widgets.Column(0, paragraph(steps[at].text))))),
		widgets.NewLine(fmt.Sprintf("A short tour · step %d of %d", at+1, len(steps)), widgets.Caption))
	next, back, leave := primaryButton("Next", func() { w.showTour(at + 1) }), widget.NewButton("Back", func() { w.showTour(at - 1) }), widget.NewButton("Skip", nil)
	if at == len(steps)-1 {
		next, leave.Text = primaryButton(sampleTitle, func() { w.show(openTab).(*openScreen).trySample() }), "Close"
	}
	setEnabled(back, at > 0) // It stays in view, so that Next stays under the pointer.
	w.showDialog(steps[at].title, page, next, back, leave)
}

func (w *window) offerRecovery(log string) {
	const title = "RadLabel stopped unexpectedly last time"
	where := "A log, with no report text in it, is in " + log
	if recent := bookmarks(); len(recent) > 0 {
		if _, err := os.Stat(recent[0].Path); err == nil {
			text := "Your labels and decisions were saved as you went. Reopen " + stem(recent[0].Path) + "?"
			w.showDialog(title, widgets.Column(theme.Gap, paragraph(text), widgets.NewParagraph(where, widgets.Caption)),
				primaryButton("Reopen", func() { w.openProject(recent[0].Path) }), widget.NewButton("Not now", nil))
			return
		}
	}
	w.tell(title, where)
}
