package ui

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/widget"

	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

const dialogWidth = 480

// showDialog shows content above a row of buttons, each of which closes the dialog before it acts.
// Enter presses the first button if it is a primary one, Escape the last, and Y or N any Yes or No.
func (w *window) showDialog(title string, content fyne.CanvasObject, buttons ...*widget.Button) {
	row := widgets.Row(theme.Gap, widgets.Grow(&fyne.Container{}))
	const surround = 140 // the title, the buttons and the margins
	content.Resize(fyne.NewSize(dialogWidth, 0))
	if room := w.Canvas().Size().Height - surround; content.MinSize().Height > room {
		content = widgets.AtLeast(0, room, container.NewVScroll(content))
	}
	body := widgets.Column(theme.Gap*1.5, widgets.NewParagraph(title, widgets.Heading), content, row)
	body.Resize(fyne.NewSize(dialogWidth, 0))
	popUp := widget.NewModalPopUp(widgets.Pad(theme.Margin, theme.Margin, widgets.AtLeast(dialogWidth, 0, body)), w.Canvas())
	for _, button := range buttons {
		act := button.OnTapped
		button.OnTapped = func() {
			delete(w.dialogKeys, popUp)
			if popUp.Hide(); act != nil {
				act()
			}
		}
		row.Add(widgets.AtLeast(88, 0, button))
	}
	w.dialogKeys[popUp] = func(key fyne.KeyName) {
		switch key {
		case fyne.KeyReturn, fyne.KeyEnter:
			if buttons[0].Importance == widget.HighImportance && !buttons[0].Disabled() {
				buttons[0].OnTapped()
			}
		case fyne.KeyEscape:
			buttons[len(buttons)-1].OnTapped()
		default:
			title := map[fyne.KeyName]string{fyne.KeyY: "Yes", fyne.KeyN: "No"}[key]
			if i := slices.IndexFunc(buttons, func(b *widget.Button) bool { return b.Text == title }); i >= 0 {
				buttons[i].OnTapped()
			}
		}
	}
	popUp.Show()
}

// showForm is a dialog with a Cancel button. A form that was refused is shown again with the problem above it.
func (w *window) showForm(title string, form fyne.CanvasObject, problem error, buttons ...*widget.Button) {
	if problem != nil {
		form = widgets.Column(theme.Gap, widgets.Banner(theme.Notice, paragraph(sentence(problem))), form)
	}
	w.showDialog(title, form, append(buttons, widget.NewButton("Cancel", nil))...)
}

func paragraph(text string) *widgets.Text { return widgets.NewParagraph(text, widgets.Body) }

func (w *window) tell(title, message string) {
	w.showDialog(title, paragraph(message), primaryButton("OK", nil))
}

// showError does nothing for nil, or for work that the user stopped.
func (w *window) showError(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		w.tell("That did not work", sentence(err))
	}
}

func (w *window) confirm(title, question, verb string, onYes func()) {
	w.showDialog(title, paragraph(question), primaryButton(verb, onYes), widget.NewButton("Cancel", nil))
}

// confirmReplacing calls write at once if there is no such file, and otherwise asks.
func (w *window) confirmReplacing(path string, write func()) {
	if _, err := os.Stat(path); err != nil {
		write()
		return
	}
	w.confirm("Replace the file?", filepath.Base(path)+" already exists in that folder.", "Replace", write)
}

// dialogEntry leaves Escape to its dialog, and Enter too unless it has several lines.
type dialogEntry struct {
	widget.Entry
	w *window
}

func (w *window) newDialogEntry(text string) *dialogEntry {
	e := &dialogEntry{w: w}
	e.Wrapping = fyne.TextWrap(fyne.TextTruncateClip) // as widget.NewEntry does, so that long text scrolls
	e.ExtendBaseWidget(e)
	e.SetText(text)
	e.CursorColumn = utf8.RuneCountInString(text)
	return e
}

func (e *dialogEntry) AcceptsTab() bool { return false }

func (e *dialogEntry) TypedKey(event *fyne.KeyEvent) {
	if e.Entry.TypedKey(event); !e.MultiLine || event.Name == fyne.KeyEscape {
		e.w.onKey(event)
	}
}

func (w *window) askPassword(path string, again bool, onGiven func(password string)) {
	message := filepath.Base(path) + " is protected. Its password is used to read it, and is not stored."
	if again {
		message = "That password is wrong. Check Caps Lock, and try again."
	}
	entry := w.newDialogEntry("")
	entry.Password = true
	open := primaryButton("Open", func() { onGiven(entry.Text) })
	w.showDialog("Enter the workbook's password", widgets.Column(theme.Gap, paragraph(message), entry), open, widget.NewButton("Cancel", nil))
	w.Canvas().Focus(entry)
}

func (w *window) chooseFile(title string, onChosen func(path string)) {
	chooser := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if w.showError(err); err == nil && file != nil {
			_ = file.Close() // only its path is wanted
			onChosen(filepath.FromSlash(file.URI().Path()))
		}
	}, w)
	chooser.SetTitleText(title)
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
	overlay := w.Canvas().Overlays().Top()
	chooser.SetOnClosed(func() { delete(w.dialogKeys, overlay) })
	w.dialogKeys[overlay] = func(key fyne.KeyName) {
		if key == fyne.KeyEscape {
			chooser.Hide()
		}
	}
	chooser.Resize(fyne.NewSize(820, 520).Min(w.Canvas().Size()))
}
