package main

import (
	"os"
	"path/filepath"

	"radlabel/app/radlabel/internal/crash"
	"radlabel/app/radlabel/internal/native"
	"radlabel/engine"
)

func crashLog() crash.Log {
	folder, err := os.UserCacheDir()
	if err != nil {
		folder = os.TempDir() // The log holds no report text.
	}
	return crash.Log{Path: filepath.Join(folder, "RadLabel", "crash.log"), Program: "RadLabel " + engine.Version}
}

// watch is all that the watching copy of the program does. It sees that a window never just vanishes.
func watch(log crash.Log) {
	crashed, err := log.Wait(os.Stdin)
	if !crashed {
		return
	}
	message := "RadLabel has stopped because of a fault of its own.\nYour labels and decisions are saved. Start it again to reopen the project."
	if err == nil {
		message += "\n\nA log, with no report text in it, is in\n" + log.Path
	}
	native.Alert(message)
}
