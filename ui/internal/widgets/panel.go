package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"radlabel/ui/internal/theme"
)

// backdrop is a rectangle whose colours follow the theme.
type backdrop struct {
	widget.BaseWidget
	color    fyne.ThemeColorName
	radius   float32
	outlined bool
}

func (b *backdrop) CreateRenderer() fyne.WidgetRenderer {
	return &drawing{owner: b, minSize: fixedSize(0, 0), draw: func(size fyne.Size) []fyne.CanvasObject {
		rectangle := whole(size).fill(theme.Color(b.color), b.radius)
		if b.outlined {
			rectangle.StrokeColor, rectangle.StrokeWidth = theme.Color(theme.Rule), 1
		}
		return []fyne.CanvasObject{rectangle}
	}}
}

func (b *backdrop) behind(content fyne.CanvasObject) *fyne.Container {
	b.ExtendBaseWidget(b)
	return container.NewStack(b, content)
}

// Card sets content on an outlined surface, with padding round it.
func Card(padding float32, content fyne.CanvasObject) *fyne.Container {
	return (&backdrop{color: theme.Surface, radius: theme.Radius, outlined: true}).behind(Pad(padding, padding, content))
}

// Banner sets content on a strip of the given colour.
func Banner(color fyne.ThemeColorName, content fyne.CanvasObject) *fyne.Container {
	return (&backdrop{color: color, radius: theme.Radius}).behind(Pad(theme.Gap*1.5, theme.Gap*0.75, content))
}

// Pad leaves dx to the left and right of content, and dy above and below it.
func Pad(dx, dy float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(dy, dy, dx, dx), content)
}

// Column stacks objects with a gap between them.
func Column(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedVBoxLayout(gap), objects...)
}

// Row sets objects side by side with a gap between them.
func Row(objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedHBoxLayout(theme.Gap), objects...)
}

// Wide gives content a width of at least width.
func Wide(width float32, content fyne.CanvasObject) *fyne.Container {
	return container.NewStack(container.NewGridWrap(fyne.NewSize(width, 0), layout.NewSpacer()), content)
}

// Centred keeps content in the middle of its space, no wider than width and no taller than it needs.
func Centred(width float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(centred{width}, content)
}

type centred struct{ width float32 }

func (c centred) MinSize(objects []fyne.CanvasObject) fyne.Size { return objects[0].MinSize() }

func (c centred) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	width := min(c.width, size.Width)
	objects[0].Resize(fyne.NewSize(width, size.Height)) // a paragraph knows its height only once it has its width
	height := objects[0].MinSize().Height
	area{(size.Width - width) / 2, max(size.Height-height, 0) / 2, width, height}.place(objects[0])
}
