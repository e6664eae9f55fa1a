// Package native holds what differs between systems before the window opens. It needs neither cgo nor OpenGL.
package native

const title = "RadLabel"
