package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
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

// Rule is a thin line between rows.
func Rule() *fyne.Container {
	return (&backdrop{color: theme.Rule}).behind(AtLeast(0, 1, &fyne.Container{}))
}
