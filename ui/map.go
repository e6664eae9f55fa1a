package ui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/ui/internal/plot"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// mapScreen shows every report as a dot, beside the ones that are selected.
type mapScreen struct {
	*selection
	box *fyne.Container

	drawn   *engine.Map  // nil until there is one, and while one is being drawn
	dots    []engine.Key // of drawn's points, which is in their order
	drawing bool
	hovered engine.Key
	peeker  repeater

	scatter        *widgets.Scatter
	paint          *mapPaint
	search         *widget.Entry
	tools          []*widget.Button // in the order of widgets.Tool's values
	save           *widget.Button
	about, snippet *widgets.Text
	peek, welcome  *fyne.Container
	stage, toolbar *fyne.Container
}

func newMapScreen(w *window) screen {
	s := &mapScreen{
		selection: newSelection(w), scatter: widgets.NewScatter(), hovered: noReport,
		about: widgets.NewLine("", widgets.Caption), snippet: paragraph(""),
	}
	s.peeker, s.paint = repeater{jobs: s.project.jobs, prepare: s.readHovered}, newMapPaint(s)
	s.onChanged, s.onShown = s.markSelection, s.markCurrent
	s.scatter.OnLasso, s.scatter.OnName, s.scatter.OnGroup, s.scatter.OnHover = s.onLasso, s.onName, s.paint.isolate, s.onHover
	s.scatter.OnDot = s.onDot
	s.onLetter['+'], s.onLetter['='], s.onLetter['-'], s.onLetter['0'] = s.zoomIn, s.zoomIn, s.zoomOut, s.fit

	s.search = newSearch(s.browser, func(string) { s.paint.painter.request() })
	s.search.OnSubmitted = func(words string) { s.selectFound(engine.Filter{Search: words}, 0) }
	s.save = widget.NewButton("Save…", s.askPicture)
	s.peek = widgets.Banner(theme.AccentTint, s.snippet)
	s.peek.Hide()
	s.welcome = widgets.Centred(380, widgets.Column(theme.Gap*1.5,
		heading("See every report at once", "Reports that describe the same thing gather in a cluster. Draw round a cluster to label it all at once, even with a category that the model does not have."),
		widgets.Row(0, primaryButton("Draw the map…", s.askDrawing))))
	s.toolbar = s.newTools()
	s.stage = widgets.OverFoot(container.NewStack(s.scatter, s.welcome), s.peek)
	card := widgets.Card(theme.Gap, widgets.Column(theme.Gap/2, s.toolbar, widgets.Grow(s.stage), s.about))
	top := widgets.Row(theme.Gap, widgets.GrowBy(2, s.search), widgets.Grow(widgets.AtLeast(140, 0, s.paint.choice.Select)), widget.NewButton("Draw…", s.askDrawing), s.save)
	s.box = widgets.Row(theme.Gap*1.5, widgets.GrowBy(3, widgets.Column(theme.Gap, top, widgets.Grow(card))), widgets.Grow(s.panel))
	s.showMap(nil)
	s.load()
	return s
}

func (s *mapScreen) newTools() *fyne.Container {
	row := widgets.Row(2)
	for i, title := range []string{"Lasso", "Add", "Subtract", "Move"} {
		s.tools = append(s.tools, widget.NewButton(title, func() { s.take(widgets.Tool(i)) }))
		row.Add(s.tools[i])
	}
	s.take(widgets.Lasso)
	quiet := func(icon fyne.Resource, onTapped func()) *widget.Button {
		return &widget.Button{Icon: icon, OnTapped: onTapped, Importance: widget.LowImportance}
	}
	row.Objects = append(row.Objects, widgets.Grow(&fyne.Container{}),
		quiet(fynetheme.ZoomOutIcon(), s.zoomOut), quiet(fynetheme.ZoomInIcon(), s.zoomIn), quiet(fynetheme.ZoomFitIcon(), s.fit))
	return row
}

func (s *mapScreen) take(tool widgets.Tool) {
	s.scatter.Tool = tool
	markChosen(s.tools, int(tool))
}

func (s *mapScreen) zoomIn()  { s.scatter.Zoom(1.5) }
func (s *mapScreen) zoomOut() { s.scatter.Zoom(1 / 1.5) }

func (s *mapScreen) fit() {
	s.scatter.Plot.Fit()
	s.scatter.Refresh()
}

func (s *mapScreen) content() fyne.CanvasObject { return s.box }

func (s *mapScreen) update() {
	s.selection.update()
	s.paint.update()
}

func (s *mapScreen) load() {
	project := s.project
	s.welcome.Hide()
	project.jobs.start(func(context.Context) func() {
		m, err := project.Map()
		return func() {
			if s.w.showError(err); !s.drawing {
				s.showMap(m)
			}
		}
	})
}

func (s *mapScreen) showPoints(points []engine.MapPoint) {
	dots := make([]plot.Point, len(points))
	for i, p := range points {
		dots[i] = plot.Point{X: p.X, Y: p.Y}
	}
	s.scatter.Plot.SetDots(dots)
	s.scatter.Refresh()
}

// showMap shows a finished map, or none for nil.
func (s *mapScreen) showMap(m *engine.Map) {
	s.drawn, s.dots, s.about.Text = m, nil, ""
	if s.showPoints(nil); m != nil {
		for _, p := range m.Points {
			s.dots = append(s.dots, p.Key)
		}
		s.showPoints(m.Points)
		s.scatter.Plot.Names, s.about.Text = clusterNames(m), s.describe(m)
	}
	setVisible(s.welcome, m == nil && !s.drawing)
	setVisible(s.toolbar, m != nil)
	setEnabled(s.save, len(s.dots) > 0)
	s.markSelection()
	s.paint.painter.request()
	s.box.Refresh()
}

func (s *mapScreen) describe(m *engine.Map) string {
	if len(m.Points) == 0 {
		return "There was no report to map. Change the filter under Reports, and draw again."
	}
	count, by := counted(s.project.info.Receipt.Reports, "report"), "everything"
	if len(m.Points) < s.project.info.Receipt.Reports {
		count = number(len(m.Points)) + " of " + count
	}
	if m.Category != "" {
		by = cmp.Or(s.project.question(m.Category).Title, m.Category)
	}
	return dotted(count, "arranged by "+by, "draw round a cluster, or click on its name")
}

// clusterNames puts each cluster's words at the median of its points.
func clusterNames(m *engine.Map) []plot.Name {
	xs, ys, names := make([][]float32, len(m.Clusters)), make([][]float32, len(m.Clusters)), make([]plot.Name, len(m.Clusters))
	for _, p := range m.Points {
		if p.Cluster >= 0 {
			xs[p.Cluster], ys[p.Cluster] = append(xs[p.Cluster], p.X), append(ys[p.Cluster], p.Y)
		}
	}
	for i, words := range m.Clusters {
		if n := len(xs[i]); n > 0 {
			slices.Sort(xs[i])
			slices.Sort(ys[i])
			names[i] = plot.Name{Text: cmp.Or(strings.Join(words[:min(len(words), 2)], ", "), noCommonWords), At: plot.Point{X: xs[i][n/2], Y: ys[i][n/2]}}
		}
	}
	return names
}

// marks returns which dots are among the keys.
func marks(dots, keys []engine.Key) []bool {
	marked := make([]bool, len(dots))
	for _, key := range keys {
		if i, ok := slices.BinarySearch(dots, key); ok {
			marked[i] = true
		}
	}
	return marked
}

func (s *mapScreen) markSelection() {
	if s.drawn != nil {
		s.scatter.Plot.Selected = marks(s.dots, s.ticked())
		s.markCurrent(s.detail.key)
	}
}

func (s *mapScreen) markCurrent(key engine.Key) {
	s.scatter.Plot.Current = slices.Index(s.dots, key)
	s.scatter.Refresh()
}

func (s *mapScreen) onLasso(dots []int, how widgets.Tool) {
	if s.drawn == nil {
		return
	}
	keys := make([]engine.Key, len(dots))
	for i, dot := range dots {
		keys[i] = s.dots[dot]
	}
	s.combine(keys, how)
}

func (s *mapScreen) onName(cluster int, how widgets.Tool) {
	var dots []int
	for i, p := range s.drawn.Points {
		if int(p.Cluster) == cluster {
			dots = append(dots, i)
		}
	}
	s.onLasso(dots, how)
}

func (s *mapScreen) onDot(dot int) {
	if s.drawn != nil {
		s.goTo(s.dots[dot])
		s.focus()
	}
}

func (s *mapScreen) onHover(dot int) {
	if s.hovered = noReport; dot >= 0 && s.drawn != nil {
		s.hovered = s.dots[dot]
		s.peeker.request()
		return
	}
	s.peek.Hide()
}

func (s *mapScreen) readHovered() work {
	project, key := s.project, s.hovered
	return func(context.Context) func() {
		entries, err := project.Reports(key) // any error will show on a click
		return func() {
			if err == nil && key == s.hovered {
				s.snippet.SetText(dotted(shortened(entries[0].ID, 30), s.paint.groupOf(key), gist(entries[0].Report, 200)))
				s.peek.Show()
				s.stage.Refresh()
			}
		}
	}
}
