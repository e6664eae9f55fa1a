package ui

import (
	"context"

	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

func (s *mapScreen) askDrawing() {
	m := s.w.model
	if m == nil || m.err != nil {
		s.w.tell("There is no model to draw with", "Wait for it to load, or choose one under Models.")
		return
	}
	categories, last := m.labeller.Model().Categories, ""
	if s.drawn != nil {
		last = s.drawn.Category
	}
	by := optionalChoice("Everything", titlesOf(categories), indexOf(categories, last))
	listed := widget.NewCheck("Only the reports now listed under Reports", nil)
	setEnabled(listed, isFiltered(s.project.filter))
	form := widgets.Column(theme.Gap,
		titled("Arrange it by", by.Select, widgets.NewParagraph("A category spreads out its own kinds: Mass parts meningiomas from gliomas.", widgets.Caption)),
		listed, paragraph("The model reads the reports again, which takes about as long as labelling them. The map is then kept in the project."))
	s.w.showForm("Draw the map", form, nil, primaryButton("Draw", func() {
		var filter engine.Filter
		if listed.Checked {
			filter = s.project.filter
		}
		category := append([]report.Category{{}}, categories...)[by.SelectedIndex()].Name
		s.draw(filter, engine.MapOptions{Model: m.options, Category: category})
	}))
}

func (s *mapScreen) draw(filter engine.Filter, o engine.MapOptions) {
	w, project, earlier := s.w, s.project, s.drawn
	started := w.startTask("Drawing the map", func(ctx context.Context, progress engine.ProgressFunc) func() {
		m, err := project.DrawMap(ctx, filter, o, progress, func(points []engine.MapPoint) {
			w.jobs.tell(ctx, func() { s.showPoints(points) })
		})
		return func() {
			if w.showError(err); err != nil {
				m = earlier
			}
			s.drawing = false
			s.showMap(m)
			s.detail.highlight(o.Category)
		}
	})
	if started {
		s.drawing = true
		s.showMap(nil)
		s.about.SetText("The dots will appear once the model has read the reports.")
	}
}

func (s *mapScreen) askPicture() {
	project, path := s.project, s.w.besideProject(" map.png")
	form := widgets.Column(theme.Gap, paragraph("The picture shows what is in view. The clusters' names are words from your reports, so read them before you share it."), path.box)
	s.w.showForm("Save the map as a picture", form, nil, primaryButton("Save", func() {
		path, picture := path.path(".png"), s.scatter.Picture()
		s.w.confirmReplacing(path, func() {
			s.w.write(path, "", func(context.Context) error { return project.SavePicture(path, picture) })
		})
	}))
}
