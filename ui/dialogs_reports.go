package ui

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

var usualExclusions = []string{"Abandoned or not diagnostic", "Reported elsewhere", "Wrong examination", "Duplicate", "Outside the study's criteria"}

// askReason asks why a report is excluded. If exclude calls onFailed, it asks again.
func (w *window) askReason(effect, reason string, problem error, exclude func(reason string, onFailed func(error))) {
	entry := w.newDialogEntry(cmp.Or(reason, usualExclusions[0]))
	usual := widget.NewRadioGroup(usualExclusions, nil)
	usual.SetSelected(entry.Text)
	usual.OnChanged = func(reason string) {
		entry.SetText(reason)
		w.Canvas().Focus(entry)
	}
	w.showForm("Exclude this report", widgets.Column(theme.Gap, paragraph(effect), usual, titled("Reason", entry)), problem, primaryButton("Exclude", func() {
		w.project.lastExclusion = entry.Text
		exclude(entry.Text, func(err error) { w.askReason(effect, entry.Text, err, exclude) })
	}))
	w.Canvas().Focus(entry)
	entry.TypedShortcut(&fyne.ShortcutSelectAll{})
}

// showReport is a dialog round a report, in which Space reads on.
func (w *window) showReport(title, about string, r report.Report, buttons ...*widget.Button) *widgets.ReportText {
	text := widgets.NewReportText()
	page := widgets.Card(theme.Gap, widgets.AtLeast(0, min(w.Canvas().Size().Height-200, 400), text))
	w.showDialog(title, widgets.Column(theme.Gap/2, widgets.NewLine(about, widgets.Caption), page), buttons...)
	overlay := w.Canvas().Overlays().Top()
	others := w.dialogKeys[overlay]
	w.dialogKeys[overlay] = func(key fyne.KeyName) {
		if others(key); key == fyne.KeySpace {
			text.TurnPage()
		}
	}
	text.SetReport(r)
	return text
}
