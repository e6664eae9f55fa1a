package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"radlabel/ui/internal/theme"
)

// NewTab returns a button for the side bar.
func NewTab(title string, icon fyne.Resource, onTapped func()) *widget.Button {
	return &widget.Button{Text: title, Icon: icon, OnTapped: onTapped, Alignment: widget.ButtonAlignLeading, Importance: widget.LowImportance}
}

// SideBar sets the program's logo and name above its tabs, and a footnote below them.
func SideBar(logo fyne.Resource, name, footnote string, tabs ...fyne.CanvasObject) fyne.CanvasObject {
	image := canvas.NewImageFromResource(logo)
	image.FillMode = canvas.ImageFillContain
	image.SetMinSize(fyne.NewSquareSize(30))
	column := Column(theme.Gap/2,
		Pad(theme.Gap/2, theme.Gap*1.5, Row(theme.Gap, image, Grow(NewLine(name, Heading)))),
		Grow(Column(theme.Gap/2, tabs...)),
		Pad(theme.Gap*0.75, theme.Gap/2, NewParagraph(footnote, Caption)))
	return (&backdrop{color: theme.Chrome}).behind(Pad(theme.Gap, theme.Gap/2, AtLeast(136, 0, column)))
}
