package opengl

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"
)

var errNoScreen = errors.New("there is no desktop to show it on")

// GLFW must stay on the main thread.
func init() { runtime.LockOSThread() }

// probe asks for a hidden window with the context that Fyne will ask for.
// It leaves GLFW running, so that the driver is loaded only once.
func probe() (err error) {
	// The bindings panic on the errors that they do not expect, and only log a failure to start.
	defer func() {
		if cause := recover(); cause != nil {
			if err = fmt.Errorf("%v", cause); strings.HasPrefix(err.Error(), "NotInitialized") {
				err = errNoScreen
			}
		}
	}()
	if err := glfw.Init(); err != nil {
		return err
	}
	glfw.WindowHint(glfw.Visible, glfw.False)
	glfw.WindowHint(glfw.ContextVersionMajor, 2)
	if strings.HasPrefix(runtime.GOARCH, "arm") && runtime.GOOS != "darwin" {
		glfw.WindowHint(glfw.ClientAPI, glfw.OpenGLESAPI)
	} else {
		glfw.WindowHint(glfw.ContextVersionMinor, 1)
	}
	window, err := glfw.CreateWindow(1, 1, "", nil, nil)
	if err != nil {
		return err
	}
	if window == nil {
		return errors.New("the graphics driver made no window")
	}
	window.Destroy()
	glfw.DefaultWindowHints()
	return nil
}
