// Package resources holds the files that are embedded in the executables.
package resources
