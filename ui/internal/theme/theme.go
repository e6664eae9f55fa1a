// Package theme holds RadLabel's colours and sizes, in light and dark.
//
// Blue means yes and amber marks evidence: the pair stays distinct in every common kind of colour blindness.
package theme

import (
	"image/color"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"
)

// The colours that RadLabel's own widgets draw with.
const (
	Ink        = fynetheme.ColorNameForeground
	Accent     = fynetheme.ColorNamePrimary
	OnAccent   = fynetheme.ColorNameForegroundOnPrimary
	AccentTint = fynetheme.ColorNameSelection
	Hover      = fynetheme.ColorNameHover
	Rule       = fynetheme.ColorNameSeparator

	Muted    fyne.ThemeColorName = "muted"    // secondary text
	Surface  fyne.ThemeColorName = "surface"  // cards, which stand out from the window's background
	Chrome   fyne.ThemeColorName = "chrome"   // the side bar and the status bar
	Evidence fyne.ThemeColorName = "evidence" // behind the words that led to a yes
	Glance   fyne.ThemeColorName = "glance"   // behind the words that the model weighed for a no
	Notice   fyne.ThemeColorName = "notice"   // behind a warning
)

// Text sizes, in Fyne's units.
const (
	Small   float32 = 12
	Body    float32 = 14
	Heading float32 = 17
	Title   float32 = 24
)

// Spacing, in Fyne's units.
const (
	Gap    float32 = 8
	Margin float32 = 16
	Radius float32 = 8
)

// palette gives each colour in light and in dark, as 0xRRGGBBAA.
var palette = map[fyne.ThemeColorName][2]uint32{
	Ink:        {0x16233aff, 0xe9edf4ff},
	Accent:     {0x1660c4ff, 0x6fb0ffff},
	OnAccent:   {0xffffffff, 0x0b1626ff},
	AccentTint: {0xdfebfcff, 0x213a5cff},
	Hover:      {0x16233a10, 0xffffff12},
	Rule:       {0xdce2ebff, 0x323b49ff},
	Muted:      {0x566378ff, 0xa3aebfff},
	Surface:    {0xffffffff, 0x1d242fff},
	Chrome:     {0xe9edf4ff, 0x10141bff},
	Evidence:   {0xffc233ff, 0x8f6100ff},
	Glance:     {0xd0d7e2ff, 0x465163ff},
	Notice:     {0xfff3d4ff, 0x3d3110ff},

	fynetheme.ColorNameBackground:          {0xf5f7faff, 0x161b24ff},
	fynetheme.ColorNameButton:              {0xdde4eeff, 0x2e3847ff},
	fynetheme.ColorNameDisabled:            {0x98a3b3ff, 0x626d7eff},
	fynetheme.ColorNameDisabledButton:      {0xe9edf4ff, 0x222a36ff},
	fynetheme.ColorNameFocus:               {0x4f9bff66, 0x4f9bff66},
	fynetheme.ColorNameHeaderBackground:    {0xf5f7faff, 0x242c39ff},
	fynetheme.ColorNameHyperlink:           {0x1660c4ff, 0x6fb0ffff},
	fynetheme.ColorNameInputBackground:     {0xebeff5ff, 0x29323fff},
	fynetheme.ColorNameInputBorder:         {0x8793a5ff, 0x7d899bff},
	fynetheme.ColorNameMenuBackground:      {0xffffffff, 0x29323fff},
	fynetheme.ColorNameOverlayBackground:   {0xffffffff, 0x1d242fff},
	fynetheme.ColorNamePlaceHolder:         {0x5f6c80ff, 0xa3aebfff},
	fynetheme.ColorNameScrollBar:           {0x56637899, 0xa3aebf99},
	fynetheme.ColorNameScrollBarBackground: {0x00000000, 0x00000000},
	fynetheme.ColorNameShadow:              {0x16233a26, 0x00000066},
}

type radLabel struct{ fyne.Theme }

// New returns RadLabel's theme. It is light or dark as the system is.
func New() fyne.Theme { return radLabel{fynetheme.DefaultTheme()} }

func (t radLabel) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	pair, ok := palette[name]
	if !ok {
		return t.Theme.Color(name, variant)
	}
	c := pair[0]
	if variant == fynetheme.VariantDark {
		c = pair[1]
	}
	return color.NRGBA{R: uint8(c >> 24), G: uint8(c >> 16), B: uint8(c >> 8), A: uint8(c)}
}

func (t radLabel) Size(name fyne.ThemeSizeName) float32 {
	switch name {
	case fynetheme.SizeNameInputRadius, fynetheme.SizeNameSelectionRadius:
		return 6
	case fynetheme.SizeNameScrollBarSmall:
		return 5
	}
	return t.Theme.Size(name)
}

// Color returns the named colour as the running app shows it now.
func Color(name fyne.ThemeColorName) color.Color { return fynetheme.Color(name) }

// Faded is Color with an opacity from 0 to 1.
func Faded(name fyne.ThemeColorName, opacity float64) color.Color {
	c := color.NRGBAModel.Convert(Color(name)).(color.NRGBA)
	c.A = uint8(float64(c.A) * opacity)
	return c
}
