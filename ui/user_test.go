package ui

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"radlabel/engine"
	"radlabel/ui/internal/theme"
)

const tinyModel = "../engine/testdata/tiny.radmodel"

// user works a window as a person does: by reading what is drawn, and clicking on it. The test's goroutine
// is the window's, and a job that has something to show waits until the test lets it.
type user struct {
	*testing.T
	w      *window
	home   string
	posted chan func()
	closed bool
}

// newUser opens the window, with the tiny model, on a computer where only its tour has been seen.
func newUser(t *testing.T) *user {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("RADLABEL_MODELS", filepath.Join(home, "models"))
	test.NewTempApp(t)
	preferences().SetBool(touredKey, true)
	return (&user{T: t, home: home}).start(Options{Model: engine.ModelOptions{Model: tinyModel}})
}

// start opens another window on the same computer.
func (u *user) start(o Options) *user {
	next := &user{T: u.T, home: u.home, posted: make(chan func())}
	o.Model.Device = "cpu"
	next.w = newWindow(fyne.CurrentApp(), o, func(f func()) { next.posted <- f })
	u.Cleanup(next.quit)
	next.resize(next.w.Canvas().Size())
	return next
}

func (u *user) quit() {
	if u.closed {
		return
	}
	u.closed = true
	var err error
	if u.collect(func() { err = u.w.shutDown() }); err != nil {
		u.Error(err)
	}
}

// collect returns what the jobs post until wait returns.
func (u *user) collect(wait func()) (posted []func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		wait()
	}()
	for {
		select {
		case f := <-u.posted:
			posted = append(posted, f)
		case <-done:
			return posted
		}
	}
}

// settle lets all work end.
func (u *user) settle() {
	for {
		u.layOut()
		posted := u.collect(func() {
			if u.w.jobs.running.Wait(); u.w.project != nil {
				u.w.project.jobs.running.Wait()
			}
		})
		if len(posted) == 0 {
			return
		}
		for _, f := range posted {
			f()
		}
	}
}

// workUntil lets work go on only until the condition holds.
func (u *user) workUntil(condition func() bool) {
	for !condition() {
		(<-u.posted)()
	}
}

// resize gives the screens a window of this size. The warning of a build without the vector kernels gets room on top of that.
func (u *user) resize(size fyne.Size) fyne.Size {
	if u.settle(); !engine.VectorKernels() {
		size.Height += u.w.warning.box.MinSize().Height + theme.Gap
	}
	u.w.Resize(size)
	u.settle()
	return size
}

// layOut does what the real driver does before each frame, and the test driver never.
func (u *user) layOut() {
	u.walk(func(object fyne.CanvasObject, _ fyne.Position) {
		if c, ok := object.(*fyne.Container); ok && c.Layout != nil {
			c.Layout.Layout(c.Objects, c.Size())
		}
	})
}

// walk visits what is visible, which is only the dialog or menu while there is one.
func (u *user) walk(visit func(object fyne.CanvasObject, at fyne.Position)) {
	var descend func(fyne.CanvasObject, fyne.Position)
	descend = func(object fyne.CanvasObject, at fyne.Position) {
		if !object.Visible() {
			return
		}
		at = at.Add(object.Position())
		visit(object, at)
		var children []fyne.CanvasObject
		switch o := object.(type) {
		case *fyne.Container:
			children = o.Objects
		case fyne.Widget:
			children = test.WidgetRenderer(o).Objects()
		}
		for _, child := range children {
			descend(child, at)
		}
	}
	root := u.w.Canvas().Overlays().Top()
	if root == nil {
		root = u.w.Content()
	}
	descend(root, fyne.Position{})
}

// reading is all the text that is drawn, with spaces for its line breaks.
func (u *user) reading() string {
	var words []string
	u.layOut()
	u.walk(func(object fyne.CanvasObject, _ fyne.Position) {
		if text, ok := object.(*canvas.Text); ok {
			words = append(words, strings.Fields(text.Text)...)
		}
	})
	return strings.Join(words, " ")
}

func (u *user) sees(texts ...string) {
	u.Helper()
	reading := u.reading()
	for _, text := range texts {
		if !strings.Contains(reading, text) {
			u.Fatalf("the window does not show %q. It shows:\n%s", text, reading)
		}
	}
}

func (u *user) seesNo(text string) {
	u.Helper()
	if reading := u.reading(); strings.Contains(reading, text) {
		u.Fatalf("the window shows %q:\n%s", text, reading)
	}
}

// placesOf returns where exactly that text is drawn, or else where text that starts so is.
func (u *user) placesOf(text string) []fyne.Position {
	u.Helper()
	var exact, starting []fyne.Position
	u.layOut()
	u.walk(func(object fyne.CanvasObject, at fyne.Position) {
		if drawn, ok := object.(*canvas.Text); ok && strings.HasPrefix(drawn.Text, text) {
			if starting = append(starting, at.AddXY(4, drawn.Size().Height/2)); drawn.Text == text {
				exact = append(exact, starting[len(starting)-1])
			}
		}
	})
	if len(starting) == 0 {
		u.Fatalf("there is no %q to click on. The window shows:\n%s", text, u.reading())
	}
	if len(exact) > 0 {
		return exact
	}
	return starting
}

// press clicks on a text. Of several, it takes the last.
func (u *user) press(text string) {
	u.Helper()
	places := u.placesOf(text)
	test.TapCanvas(u.w.Canvas(), places[len(places)-1])
}

// click presses on each text in turn, and waits for what follows.
func (u *user) click(texts ...string) {
	u.Helper()
	for _, text := range texts {
		u.press(text)
		u.settle()
	}
}

// choose opens a drop-down list with the mouse, and clicks on an option.
func (u *user) choose(list *choice, option string) {
	u.Helper()
	test.Tap(list.Select)
	u.click(option)
}

// fill replaces the text of the last field on the screen.
func (u *user) fill(text string) {
	u.Helper()
	type typable interface {
		fyne.Focusable
		SetText(string)
		SelectedText() string
	}
	var field typable
	u.walk(func(object fyne.CanvasObject, _ fyne.Position) {
		if entry, ok := object.(typable); ok {
			field = entry
		}
	})
	if field == nil {
		u.Fatalf("there is no field to type in. The window shows:\n%s", u.reading())
	}
	field.SetText(text)
	u.settle()
}

// key presses keys on whatever has the keyboard.
func (u *user) key(names ...fyne.KeyName) {
	u.Helper()
	for _, name := range names {
		typed := u.w.Canvas().OnTypedKey()
		if focused := u.w.Canvas().Focused(); focused != nil {
			typed = focused.TypedKey
		}
		typed(&fyne.KeyEvent{Name: name})
		u.settle()
	}
}

// drop drops a file on the window.
func (u *user) drop(path string) {
	u.w.openFile(path)
	u.settle()
}

func (u *user) path(name string) string { return filepath.Join(u.home, name) }

// write makes a file in the user's folder, and returns its path.
func (u *user) write(name, content string) string {
	u.Helper()
	if err := os.WriteFile(u.path(name), []byte(content), 0o600); err != nil {
		u.Fatal(err)
	}
	return u.path(name)
}

// readCSV returns the columns of an export by name, and its header.
func (u *user) readCSV(name string) (columns map[string][]string, header []string) {
	u.Helper()
	content, err := os.ReadFile(u.path(name))
	if err != nil {
		u.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(content, []byte("\ufeff")))).ReadAll()
	if err != nil {
		u.Fatal(err)
	}
	columns = map[string][]string{}
	for _, row := range rows[1:] {
		for i, name := range rows[0] {
			columns[name] = append(columns[name], row[i])
		}
	}
	return columns, rows[0]
}

// labelSample leaves the user on the Reports screen, with the sample labelled.
func (u *user) labelSample() *reportsScreen {
	u.Helper()
	u.click("Try the sample", "Label 60 reports")
	return u.w.current.screen.(*reportsScreen)
}

func (u *user) wants(what string, got []string, want ...string) {
	u.Helper()
	if !slices.Equal(got, want) {
		u.Fatalf("%s: got %q, want %q", what, got, want)
	}
}

// hit types characters without waiting for what follows. A newline is Enter.
func (u *user) hit(keys string) {
	for _, r := range keys {
		if u.w.Canvas().Focused() == nil { // a real key sends this before its character
			u.w.onKey(&fyne.KeyEvent{Name: fyne.KeyUnknown})
		}
		typedKey, typedRune := u.w.Canvas().OnTypedKey(), u.w.Canvas().OnTypedRune()
		if focused := u.w.Canvas().Focused(); focused != nil {
			typedKey, typedRune = focused.TypedKey, focused.TypedRune
		}
		if r == '\n' {
			typedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
		} else {
			typedRune(r)
		}
	}
}

// types waits after each character.
func (u *user) types(keys string) {
	for _, r := range keys {
		u.hit(string(r))
		u.settle()
	}
}

// pick chooses from a list that is too long to show all its options.
func (u *user) pick(list *choice, option string) {
	u.Helper()
	if list.SetSelected(option); list.Selected != option {
		u.Fatalf("%q is not among %q", option, list.Options)
	}
	u.settle()
}

// export writes a CSV file of a new name, and reads it.
func (u *user) export(name string) map[string][]string {
	u.Helper()
	u.click("Export", "CSV (.csv)")
	u.fill(name)
	u.click("Export")
	columns, _ := u.readCSV(name)
	return columns
}
