package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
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
		Pad(theme.Gap/2, theme.Gap*1.5, container.NewBorder(nil, nil, image, nil, Pad(2, 0, NewLine(name, Heading)))),
		Column(theme.Gap/2, tabs...),
		layout.NewSpacer(),
		Pad(theme.Gap, theme.Gap/2, NewParagraph(footnote, Caption)))
	return (&backdrop{color: theme.Chrome}).behind(Pad(theme.Gap, theme.Gap/2, Wide(136, column)))
}
