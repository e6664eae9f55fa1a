package ui

import (
	"fmt"
	"image/png"
	"math"
	"os"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"radlabel/engine"
)

// mapOf labels a file and draws its map.
func (u *user) mapOf(file string, n int) *mapScreen {
	u.Helper()
	u.drop(u.write("map.csv", file))
	u.click("Label "+counted(n, "report"), "Map", "Draw the map…", "Draw")
	u.paint()
	return u.w.current.screen.(*mapScreen)
}

// paint does for pictures what the real driver does.
func (u *user) paint() {
	u.layOut()
	u.walk(func(object fyne.CanvasObject, _ fyne.Position) {
		if r, ok := object.(*canvas.Raster); ok {
			r.Generator(int(r.Size().Width), int(r.Size().Height))
		}
	})
}

// lasso drags round every step-th dot from the first.
func (u *user) lasso(s *mapScreen, first, step int, held fyne.KeyModifier) {
	low, high := fyne.NewPos(math.MaxFloat32, math.MaxFloat32), fyne.Position{}
	for dot := first; dot < len(s.dots); dot += step {
		at := s.scatter.Plot.Where(dot)
		low, high = fyne.NewPos(min(low.X, at.X-0.5), min(low.Y, at.Y-0.5)), fyne.NewPos(max(high.X, at.X+0.5), max(high.Y, at.Y+0.5))
	}
	s.scatter.MouseDown(&desktop.MouseEvent{Modifier: held})
	for _, at := range []fyne.Position{low, {X: high.X, Y: low.Y}, high, {X: low.X, Y: high.Y}} {
		s.scatter.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: at}})
	}
	s.scatter.DragEnd()
	u.settle()
}

func twoDiseases() string {
	var file strings.Builder
	file.WriteString("id,site,report\n")
	for i := range 40 {
		fmt.Fprintf(&file, "R%d,%s,There is %s of %d mm in the brain.\n", i, []string{"North", "South"}[i/30], []string{"a meningioma", "an aneurysm"}[i%2], i)
	}
	return file.String()
}

func TestALassoLabelsAClusterAndTheLabelsLast(t *testing.T) {
	u := newUser(t)
	s := u.mapOf(twoDiseases(), 40)
	u.sees("40 reports · arranged by everything", "Nothing selected")
	u.lasso(s, 0, 2, 0)
	u.sees("20 reports meningioma")
	u.lasso(s, 1, 2, fyne.KeyModifierShift)
	u.sees("Label them…", "40 reports")
	u.click("Subtract")
	u.lasso(s, 1, 2, 0)
	u.types("u")
	u.sees("19 of 20 reports")

	u.click("Label them…", "Read 10 first")
	u.types("Meningioma\n")
	u.sees("Meningioma?", "1 of 10")
	u.key(fyne.KeyN)
	for range 9 {
		u.key(fyne.KeyY)
	}
	u.sees("9 of 10 fit “Meningioma: yes”", "about 90% of the 19 reports")
	u.click("Label 18 reports")
	u.sees("Labelled 18 reports")
	u.click("Undo")
	if u.sees("Undone, in 18 reports"); s.project.question("meningioma").Yes != 0 {
		t.Fatal("the labels outlast Undo")
	}
	s.onRedo()
	u.settle()
	u.click("Teach")
	u.sees("18 yes · 0 no")
	u.quit()

	u = u.start(Options{Model: engine.ModelOptions{Model: tinyModel}, File: u.path("map.radlabel")})
	u.click("Map")
	u.sees("40 reports · arranged by everything")
	got, lassoed := u.export("out.csv"), 0
	for i, source := range got["meningioma_source"] {
		if source == "lasso" && got["meningioma"][i] == "1" && i%2 == 0 {
			lassoed++
		} else if source != "" {
			t.Errorf("R%d has a label from %q", i, source)
		}
	}
	if lassoed != 18 || got["meningioma"][0] != "" {
		t.Errorf("the export has %q", got["meningioma"])
	}
}

func TestTheMapCanBeReadColouredSearchedAndSaved(t *testing.T) {
	u := newUser(t)
	s := u.mapOf(twoDiseases(), 40)
	s.scatter.Plot.Names = nil // so that none covers the dot
	u.pick(s.paint.choice, "Column: site")
	u.wants("the legend", s.scatter.Plot.Legend, "", "North (30)", "South (10)")
	u.paint()
	at := fyne.Position(s.scatter.Plot.Where(3))
	s.scatter.MouseMoved(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: at}})
	u.settle()
	u.sees("North · There is an aneurysm")
	test.TapAt(s.scatter, at)
	u.settle()
	u.click("Similar")
	u.sees("aneurysm")
	if len(s.keys) < 20 || s.keys[1]%2 != 0 { // keys count from 1
		t.Errorf("Similar selects %v", s.keys)
	}

	s.search.SetText("meningioma")
	u.settle()
	u.wants("what is lit", []string{fmt.Sprint(s.scatter.Plot.Lit[:3])}, "[true false true]")
	s.search.OnSubmitted(s.search.Text)
	u.settle()
	u.sees("20 reports meningioma")

	u.click("Save…", "Save")
	file, err := os.Open(u.path("map map.png"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if picture, err := png.DecodeConfig(file); err != nil || picture.Width != 2400 {
		t.Errorf("the picture is %+v (%v)", picture, err)
	}
}

func TestMapsOfNoneOneTwoAndAThousandIdenticalReports(t *testing.T) {
	for _, n := range []int{1, 2, 1000} {
		u := newUser(t)
		s := u.mapOf("id,report\n"+strings.Repeat("A,MRI brain. There is a small left frontal meningioma.\n", n), n)
		u.lasso(s, 0, 1, 0)
		u.click("Label them…")
		u.sees("Label " + counted(n, "report"))
		u.click("Cancel", "Reports")
		u.fill("xylophone")
		u.click("Map", "Draw…", "Only the reports now listed", "Draw")
		u.paint()
		u.sees("There was no report to map")
		u.quit()
	}
}
