package main

import "github.com/go-gl/glfw/v3.3/glfw"

// workArea measures the main screen without its task bar, which Fyne cannot.
func workArea() (width, height int) {
	if monitor := glfw.GetPrimaryMonitor(); monitor != nil {
		_, _, width, height = monitor.GetWorkarea()
	}
	return width, height
}
