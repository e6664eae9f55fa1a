package ui

import (
	"context"
	"errors"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/widget"

	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

const dialogWidth = 460

// showDialog shows a message, any fields and a row of buttons, each of which closes the dialog before it acts.
// The keyboard starts in the first field, or else on the last button.
func (w *window) showDialog(title, message string, field *widget.Entry, buttons ...*widget.Button) {
	row := widgets.Row(theme.Gap, widgets.Grow(&fyne.Container{}))
	body := widgets.Column(theme.Gap*1.5, widgets.NewParagraph(title, widgets.Heading), widgets.NewParagraph(message, widgets.Body))
	var first fyne.Focusable = buttons[len(buttons)-1]
	if field != nil {
		body.Add(field)
		first = field
	}
	body.Add(row)
	body.Resize(fyne.NewSize(dialogWidth, 0))
	popUp := widget.NewModalPopUp(widgets.Pad(theme.Margin, theme.Margin, widgets.AtLeast(dialogWidth, 0, body)), w.Canvas())
	for _, button := range buttons {
		act := button.OnTapped
		button.OnTapped = func() {
			if popUp.Hide(); act != nil {
				act()
			}
		}
		row.Add(widgets.AtLeast(88, 0, button))
	}
	popUp.Show()
	w.Canvas().Focus(first)
}

func (w *window) tell(title, message string) {
	w.showDialog(title, message, nil, primaryButton("OK", nil))
}

// showError does nothing for nil, or for work that the user stopped.
func (w *window) showError(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		w.tell("That did not work", sentence(err))
	}
}

func (w *window) confirm(title, question, verb string, onYes func()) {
	w.showDialog(title, question, nil, primaryButton(verb, onYes), widget.NewButton("Cancel", nil))
}

func (w *window) askPassword(path string, again bool, onGiven func(password string)) {
	message := filepath.Base(path) + " is protected. Its password is used to read it, and is not stored."
	if again {
		message = "That password is wrong. Check Caps Lock, and try again."
	}
	entry := widget.NewPasswordEntry()
	open := primaryButton("Open", func() { onGiven(entry.Text) })
	entry.OnSubmitted = func(string) { open.OnTapped() }
	w.showDialog("Enter the workbook's password", message, entry, open, widget.NewButton("Cancel", nil))
}

func (w *window) chooseFile(onChosen func(path string)) {
	chooser := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if w.showError(err); err == nil && file != nil {
			_ = file.Close() // only its path is wanted
			onChosen(filepath.FromSlash(file.URI().Path()))
		}
	}, w)
	chooser.SetTitleText("Choose a spreadsheet or a project")
	w.showChooser(chooser)
}

// chooseFolder stands in for Fyne's save dialog, which empties an existing file as soon as it is chosen.
func (w *window) chooseFolder(start string, onChosen func(path string)) {
	chooser := dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
		if w.showError(err); err == nil && folder != nil {
			onChosen(filepath.FromSlash(folder.Path()))
		}
	}, w)
	if folder, err := storage.ListerForURI(storage.NewFileURI(start)); err == nil {
		chooser.SetLocation(folder)
	}
	chooser.SetTitleText("Choose a folder")
	chooser.SetConfirmText("Choose")
	w.showChooser(chooser)
}

func (w *window) showChooser(chooser *dialog.FileDialog) {
	chooser.SetView(dialog.ListView)
	chooser.Show()
	chooser.Resize(fyne.NewSize(820, 520).Min(w.Canvas().Size()))
}
