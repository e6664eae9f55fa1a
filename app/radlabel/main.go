// Command radlabel opens RadLabel's window.
package main

import (
	"os"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"radlabel/app/radlabel/internal/crash"
	"radlabel/app/radlabel/internal/native"
	"radlabel/app/radlabel/internal/opengl"
	"radlabel/engine"
	"radlabel/ui"
)

func main() {
	log := crashLog()
	if crash.IsWatcher() {
		watch(log)
		return
	}
	flags, command := parseFlags()
	opengl.Require() // first, since it may hand over to a second copy of the program
	done, err := crash.Watch()
	if err != nil { // Where a policy forbids a second copy, the program works without its log.
		done = func() {}
	}

	// Only `fyne package` reads FyneApp.toml, so what the program needs of it is repeated here.
	app.SetMetadata(fyne.AppMetadata{ID: "org.radlabel.RadLabel", Name: "RadLabel", Migrations: map[string]bool{"fyneDo": true}})
	err = ui.Run(app.New(), ui.Options{
		File:     flags.File,
		CrashLog: log.Unseen(),
		Manual:   manual(),
		WorkArea: workArea,
		Model:    engine.ModelOptions{Model: flags.Model, Device: flags.Device},
	})
	done()
	command.FatalIfErrorf(err)
}

// manual finds the first page of the manual that a package puts beside the program.
func manual() string {
	page := filepath.Join(filepath.Dir(native.Program()), "manual", "index.html")
	if _, err := os.Stat(page); err != nil {
		return ""
	}
	return page
}
