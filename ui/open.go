package ui

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/resources"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// openScreen invites the user to choose a file, and then shows how it would be read.
type openScreen struct {
	w       *window
	box     *fyne.Container
	welcome fyne.CanvasObject
	page    *previewPage // nil while the welcome shows

	opening           *notice
	current           *notice
	recent, recentBox *fyne.Container
	notices           *widgets.Text
	cancel            context.CancelFunc // of the latest preview
}

func newOpenScreen(w *window) screen {
	s := &openScreen{
		w: w, opening: newNotice(theme.AccentTint), current: newNotice(theme.AccentTint), cancel: func() {},
		notices: widgets.NewParagraph("", widgets.Caption.Aligned(fyne.TextAlignCenter)),
	}
	s.recent = widgets.Column(0)
	s.recentBox = widgets.Card(theme.Gap*1.5, titled("Recent projects", s.recent))
	column := widgets.Column(theme.Gap*1.5, s.invitation(), s.opening.box, s.current.box, s.recentBox, s.notices)
	s.welcome = container.NewVScroll(widgets.Centred(640, column))
	s.box = container.NewStack(s.welcome)
	return s
}

func (s *openScreen) invitation() fyne.CanvasObject {
	logo := canvas.NewImageFromResource(icon)
	logo.FillMode = canvas.ImageFillContain
	logo.SetMinSize(fyne.NewSquareSize(72))
	choose := primaryButton("Choose a file…", s.w.chooseInput)
	sample := widget.NewButton("Try the sample", func() { s.preview(engine.InputOptions{Path: "Sample reports.xlsx", Data: resources.Sample}) })
	centred := func(text string, style widgets.Style) fyne.CanvasObject {
		return widgets.NewParagraph(text, style.Aligned(fyne.TextAlignCenter))
	}
	return widgets.Card(2*theme.Margin, widgets.Column(theme.Margin,
		logo,
		widgets.Column(theme.Gap/2,
			centred("Label a spreadsheet of radiology reports", widgets.Title),
			centred("Drop an Excel or CSV file on this window, or a RadLabel project to carry on with.", widgets.Quiet)),
		container.NewCenter(widgets.Row(theme.Gap, widgets.AtLeast(160, 42, choose), widgets.AtLeast(160, 42, sample))),
		centred("The sample holds 60 fictional head reports.\nYour own reports stay on this computer: nothing is sent anywhere.", widgets.Caption)))
}

func (s *openScreen) content() fyne.CanvasObject { return s.box }

func (s *openScreen) update() {
	if m := s.w.model; m != nil && m.err == nil && engine.VectorKernels() { // without them, the notices head every screen
		s.notices.SetText(strings.Join(m.labeller.Notices(), "\n"))
	}
	if p := s.w.project; p != nil {
		s.current.offer("Now open: "+p.info.Source+"\n"+receiptLine(p.info.Receipt), "Show reports", func() { s.w.show(reportsTab) })
	}
	s.showRecent()
	s.box.Refresh()
}

// preview reads the top of a file, or of the file in view with another guess. If that fails, the screen stays as it was.
func (s *openScreen) preview(o engine.InputOptions) {
	s.cancel()
	s.opening.set("Reading " + filepath.Base(o.Path) + "…")
	s.cancel = s.w.jobs.start(func(ctx context.Context) func() {
		preview, err := engine.PreviewInput(o)
		place := findProjectPlace(o)
		return func() {
			if ctx.Err() != nil {
				return
			}
			s.opening.set("")
			if err != nil {
				s.refuse(o, err)
				return
			}
			if s.page == nil || s.page.asked.Path != o.Path {
				s.goBack()
				s.page = newPreviewPage(s, o.Path, place)
				s.box.Objects = []fyne.CanvasObject{s.page.box}
			}
			s.page.show(o, preview)
			s.box.Refresh()
		}
	})
}

func (s *openScreen) refuse(o engine.InputOptions, err error) {
	if s.page != nil {
		s.page.form.show(s.page.preview) // takes back the choice that failed
	}
	if !errors.Is(err, engine.ErrPassword) {
		s.w.showError(err)
		return
	}
	s.w.askPassword(o.Path, o.Password != "", func(password string) {
		o.Password = password
		s.preview(o)
	})
}

// goBack lets go of the file in view, and shows the welcome.
func (s *openScreen) goBack() {
	s.cancel()
	s.opening.set("")
	if s.page != nil {
		s.page.release()
	}
	s.page, s.box.Objects = nil, []fyne.CanvasObject{s.welcome}
	s.box.Refresh()
}
