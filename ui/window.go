// Package ui is RadLabel's window: a side bar, a screen for each step of the work, and a status bar.
package ui

import (
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/resources"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

const (
	programName = "RadLabel"
	disclaimer  = "A research tool.\nNot a medical device."
)

var icon = fyne.NewStaticResource("radlabel.png", resources.Icon)

// Options say how the window starts.
type Options struct {
	Model engine.ModelOptions
	File  string // a spreadsheet or project to open; may be empty
	// CrashLog is the log of the last run, if that crashed. The window then offers to reopen the latest project.
	CrashLog string
	Manual   string // the first page of the manual, if that is on this computer
	// WorkArea gives the pixels of the screen that a window can use, or zeros. It is called once the app has started, and may be nil.
	WorkArea func() (width, height int)
}

// Run shows the window until the user closes it. The error is from closing the project.
func Run(app fyne.App, o Options) error {
	w := newWindow(app, o, fyne.Do)
	if o.WorkArea != nil {
		app.Lifecycle().SetOnStarted(func() { w.fit(o.WorkArea()) })
	}
	w.CenterOnScreen()
	w.ShowAndRun()
	return w.shutDown()
}

// fit sizes the window to the screen, so that its foot and its title bar are in reach at any scale.
func (w *window) fit(width, height int) {
	if scale := w.Canvas().Scale(); width > 0 {
		const frame, titleBar = 16, 44
		w.Resize(fyne.NewSize(float32(width)/scale-frame, float32(height)/scale-titleBar).Min(fyne.NewSize(1440, 880)))
		w.CenterOnScreen()
	}
}

// screen is one page of the window.
type screen interface {
	content() fyne.CanvasObject
	// update is called when the screen comes into view, and when the project changes while it is in view.
	update()
}

// entered is a screen that must know coming into view from a change while in view.
type entered interface{ enter() }

// tab is a screen's place in the side bar.
type tab struct {
	title string
	icon  fyne.Resource
	// build makes the screen anew for each project, so that a screen never outlives its project.
	build func(*window) screen
	// lasting is for a screen that needs no project, and so is kept from one to the next.
	lasting bool

	button *widget.Button
	screen screen // nil until it is first shown
}

// The titles of the screens.
const (
	openTab     = "Open"
	reportsTab  = "Reports"
	mapTab      = "Map"
	teachTab    = "Teach"
	checkTab    = "Check"
	sectionsTab = "Sections"
	exportTab   = "Export"
	modelsTab   = "Models"
	helpTab     = "Help"
)

// newTabs lists the screens in the order of the work.
func newTabs() []*tab {
	return []*tab{
		{title: openTab, icon: fynetheme.FolderOpenIcon(), build: newOpenScreen, lasting: true},
		{title: reportsTab, icon: fynetheme.ListIcon(), build: newReportsScreen},
		{title: mapTab, icon: fynetheme.ColorPaletteIcon(), build: newMapScreen},
		{title: teachTab, icon: fynetheme.DocumentCreateIcon(), build: newTeachScreen},
		{title: checkTab, icon: fynetheme.ConfirmIcon(), build: newCheckScreen},
		{title: sectionsTab, icon: fynetheme.DocumentIcon(), build: newSectionsScreen},
		{title: exportTab, icon: fynetheme.DownloadIcon(), build: newExportScreen},
		{title: modelsTab, icon: fynetheme.SettingsIcon(), build: newModelsScreen, lasting: true},
		{title: helpTab, icon: fynetheme.HelpIcon(), build: newHelpScreen, lasting: true},
	}
}

type window struct {
	fyne.Window
	jobs    *jobs
	task    *task        // nil when there is none
	setup   *setupRun    // nil when there is none
	device  string       // as in engine.ModelOptions
	manual  string       // as in Options
	model   *model       // nil until it is loaded
	project *openProject // nil until there is one

	tabs    []*tab
	current *tab
	stage   *fyne.Container // holds the current screen
	warning *notice
	status  *widgets.StatusBar

	dialogKeys map[fyne.CanvasObject]func(fyne.KeyName) // by the dialog that they answer
}

func newWindow(app fyne.App, o Options, post func(func())) *window {
	app.Settings().SetTheme(theme.New())
	app.SetIcon(icon)
	w := &window{
		Window: app.NewWindow(programName), jobs: newJobs(post), tabs: newTabs(), device: o.Model.Device, manual: o.Manual,
		stage: container.NewStack(), warning: newNotice(theme.Notice), status: widgets.NewStatusBar(),
		dialogKeys: map[fyne.CanvasObject]func(fyne.KeyName){},
	}
	var buttons []fyne.CanvasObject
	for _, t := range w.tabs {
		t.button = widgets.NewTab(t.title, t.icon, func() { w.show(t.title) })
		buttons = append(buttons, t.button)
	}
	page := widgets.Pad(theme.Margin, theme.Gap*1.5, widgets.Column(theme.Gap, w.warning.box, widgets.Grow(w.stage)))
	body := widgets.Column(0, widgets.Grow(page), w.status)
	side := widgets.SideBar(icon, programName, disclaimer, buttons...)
	w.SetContent(widgets.Row(0, side, widgets.Grow(body)))
	w.SetPadded(false)
	w.SetMaster()
	w.Resize(fyne.NewSize(1280, 680))
	w.SetOnDropped(w.onDropped)
	w.SetOnClosed(w.markPlace)
	w.bindKeys()

	w.loadModel(o.Model)
	w.show(openTab)
	w.greet(o)
	return w
}

// show brings the screen with that title into view.
func (w *window) show(title string) screen {
	forReader := w.project != nil && w.project.isForReader()
	if forReader && !slices.ContainsFunc(w.tabs, func(t *tab) bool { return t.title == title && t.lasting }) {
		title = checkTab
	}
	for _, t := range w.tabs {
		t.button.Importance = widget.LowImportance
		if t.title == title {
			w.current, t.button.Importance = t, widget.HighImportance
		}
		setEnabled(t.button, t.lasting || w.project != nil && (!forReader || t.title == checkTab))
		t.button.Refresh()
	}
	if w.current.screen == nil {
		w.current.screen = w.current.build(w)
	} else if s, ok := w.current.screen.(entered); ok {
		s.enter()
	}
	w.Canvas().Unfocus()
	w.stage.Objects = []fyne.CanvasObject{w.current.screen.content()}
	w.stage.Refresh()
	w.update()
	return w.current.screen
}

// update shows a change to the project or the model.
func (w *window) update() {
	var warnings []string
	if w.model != nil && w.model.err == nil && !engine.VectorKernels() {
		warnings = w.model.labeller.Notices()
	}
	if w.project != nil && w.project.info.ReadOnly {
		warnings = append(warnings, "This project is read-only: it is open in another window or on another computer, or its file cannot be changed. You can read and export it here.")
	}
	w.warning.set(strings.Join(warnings, "\n"))
	w.showStatus()
	w.current.screen.update()
}

func (w *window) onDropped(_ fyne.Position, files []fyne.URI) {
	switch {
	case w.isAsking():
	case len(files) == 1:
		w.openFile(filepath.FromSlash(files[0].Path()))
	case len(files) > 1:
		w.tell("One file at a time", "Drop a single spreadsheet or project.")
	}
}

func (w *window) chooseInput() { w.chooseFile("Choose a spreadsheet or a project", w.openFile) }

// openFile opens a project, imports a model, or previews a spreadsheet.
func (w *window) openFile(path string) {
	switch {
	case hasExtension(path, engine.ProjectExtension):
		w.openProject(path)
	case hasExtension(path, modelExtension):
		w.show(modelsTab).(*modelsScreen).importModel(path)
	default:
		w.show(openTab).(*openScreen).preview(engine.InputOptions{Path: path})
	}
}

// shutDown stops all work, and closes the project and the model.
func (w *window) shutDown() (err error) {
	w.jobs.stop()
	if w.project != nil {
		err = w.project.close()
	}
	if w.model != nil {
		w.model.close()
	}
	return err
}
