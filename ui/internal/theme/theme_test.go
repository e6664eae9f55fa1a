package theme

import (
	"image/color"
	"math"
	"testing"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"
)

// luminance is WCAG 2's relative luminance.
func luminance(c color.Color) float64 {
	linear := func(channel uint32) float64 {
		v := float64(channel) / 0xffff
		if v <= 0.04045 {
			return v / 12.92
		}
		return math.Pow((v+0.055)/1.055, 2.4)
	}
	r, g, b, _ := c.RGBA()
	return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b)
}

func TestTextMeetsWCAGContrast(t *testing.T) {
	backgrounds := map[fyne.ThemeColorName][]fyne.ThemeColorName{
		Ink:      {Surface, Chrome, AccentTint, Evidence, Glance, Notice, fynetheme.ColorNameButton},
		Muted:    {Surface, Chrome, AccentTint, fynetheme.ColorNameBackground},
		Accent:   {Surface, AccentTint},
		OnAccent: {Accent},
	}
	for _, variant := range []fyne.ThemeVariant{fynetheme.VariantLight, fynetheme.VariantDark} {
		for text, names := range backgrounds {
			for _, background := range names {
				a, b := luminance(New().Color(text, variant)), luminance(New().Color(background, variant))
				if ratio := (max(a, b) + 0.05) / (min(a, b) + 0.05); ratio < 4.5 {
					t.Errorf("%s on %s in variant %d has contrast %.2f, want 4.5", text, background, variant, ratio)
				}
			}
		}
	}
}
