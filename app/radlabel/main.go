// Command radlabel opens RadLabel's window.
package main

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"github.com/alecthomas/kong"

	"radlabel/engine"
	"radlabel/ui"
)

func main() {
	var flags struct {
		File   string `arg:"" optional:"" type:"path" help:"A spreadsheet or a .radlabel project to open."`
		Model  string `placeholder:"NAME" help:"compact (the default), a model that has been set up, or a .radmodel file."`
		Device string `enum:"auto,cpu,cuda" default:"auto" help:"Where to label: auto, cpu or cuda."`
	}
	command := kong.Parse(&flags, kong.Name("radlabel"), kong.Description("Label radiology reports for research. Not a medical device."))

	// Only `fyne package` reads FyneApp.toml, so what the program needs of it is repeated here.
	app.SetMetadata(fyne.AppMetadata{ID: "org.radlabel.RadLabel", Name: "RadLabel", Migrations: map[string]bool{"fyneDo": true}})
	command.FatalIfErrorf(ui.Run(app.New(), ui.Options{
		File:     flags.File,
		WorkArea: workArea,
		Model:    engine.ModelOptions{Model: flags.Model, Device: flags.Device},
	}))
}
