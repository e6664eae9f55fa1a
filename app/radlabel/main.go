// Command radlabel opens RadLabel's window.
package main

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"radlabel/app/radlabel/internal/opengl"
	"radlabel/engine"
	"radlabel/ui"
)

func main() {
	flags, command := parseFlags()
	opengl.Require() // first, since it may hand over to a second copy of the program

	// Only `fyne package` reads FyneApp.toml, so what the program needs of it is repeated here.
	app.SetMetadata(fyne.AppMetadata{ID: "org.radlabel.RadLabel", Name: "RadLabel", Migrations: map[string]bool{"fyneDo": true}})
	command.FatalIfErrorf(ui.Run(app.New(), ui.Options{
		File:     flags.File,
		WorkArea: workArea,
		Model:    engine.ModelOptions{Model: flags.Model, Device: flags.Device},
	}))
}
