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

const sampleTitle = "Try the sample"

// openScreen invites the user to choose a file, and then shows how it would be read.
type openScreen struct {
	w       *window
	box     *fyne.Container
	welcome fyne.CanvasObject
	page    *previewPage // nil while the welcome shows
	adding  *openProject // that the file in view is to be added to; nil if it is to make a new one

	opening           *notice
	current           *notice
	add               *widget.Button
	recent, recentBox *fyne.Container
	notices           *widgets.Text
	cancel            context.CancelFunc // of the latest preview
}

func newOpenScreen(w *window) screen {
	s := &openScreen{
		w: w, opening: newNotice(theme.AccentTint), current: newNotice(theme.AccentTint), cancel: func() {},
		notices: widgets.NewParagraph("", widgets.Caption.Aligned(fyne.TextAlignCenter)),
	}
	s.add = widget.NewButton(addTitle, w.chooseExport)
	s.current.box = widgets.Banner(theme.AccentTint, widgets.Row(theme.Gap, widgets.Grow(s.current.text), container.NewCenter(widgets.Row(theme.Gap, s.add, s.current.button))))
	s.current.set("")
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
	sample := widget.NewButton(sampleTitle, s.trySample)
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

func (s *openScreen) trySample() {
	s.addTo(nil, engine.InputOptions{Path: "Sample reports.xlsx", Data: resources.Sample})
}

func (s *openScreen) content() fyne.CanvasObject { return s.box }

func (s *openScreen) update() {
	if m := s.w.model; m != nil && m.err == nil && engine.VectorKernels() { // without them, the notices head every screen
		s.notices.SetText(strings.Join(m.labeller.Notices(), "\n"))
	}
	if p := s.w.project; p != nil {
		setVisible(s.add, p.takesExports())
		name := p.info.Source
		if n := len(p.info.Added); n > 0 {
			name += " and " + counted(n, "later export")
		}
		s.current.offer("Now open: "+name+"\n"+receiptLine(p.info.Receipt), "Show reports", func() { s.w.show(reportsTab) })
	}
	s.showRecent()
	s.box.Refresh()
}

// preview reads the top of a file, or of the file in view with another guess. If that fails, the screen stays as it was.
func (s *openScreen) preview(o engine.InputOptions) {
	s.cancel()
	s.opening.set("Reading " + filepath.Base(o.Path) + "…")
	adding := s.adding
	s.cancel = s.w.jobs.start(func(ctx context.Context) func() {
		reading, preview, err := previewFor(adding, o)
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
			if s.page == nil || s.page.asked.Path != o.Path || s.page.adding != adding {
				s.goBack()
				s.adding = adding
				s.page = newPreviewPage(s, o.Path, place)
				s.box.Objects = []fyne.CanvasObject{s.page.box}
			}
			s.page.show(o, reading, preview)
			s.box.Refresh()
		}
	})
}

// previewFor also returns o with the columns that follow from the project that the file is for, which may be nil.
func previewFor(adding *openProject, o engine.InputOptions) (_ engine.InputOptions, preview engine.Preview, err error) {
	if adding != nil {
		o, err = adding.ReadingFor(o)
	}
	if err == nil {
		preview, err = engine.PreviewInput(o)
	}
	return o, preview, err
}

func (s *openScreen) refuse(o engine.InputOptions, err error) {
	adding := s.adding
	if s.adding = nil; s.page != nil {
		s.adding, s.page.proceed = s.page.adding, false
		s.page.form.show(s.page.preview) // takes back the choice that failed
	}
	if !errors.Is(err, engine.ErrPassword) {
		s.w.showError(err)
		return
	}
	s.w.askPassword(o.Path, o.Password != "", func(password string) {
		o.Password = password
		s.addTo(adding, o)
	})
}

// goBack lets go of the file in view, and shows the welcome.
func (s *openScreen) goBack() {
	s.cancel()
	s.opening.set("")
	if s.page != nil {
		s.page.release()
	}
	s.page, s.adding, s.box.Objects = nil, nil, []fyne.CanvasObject{s.welcome}
	s.box.Refresh()
}
