// Package shell hands files and folders to the desktop.
package shell
