// Package engine does RadLabel's work for the window and the command line alike. It is synchronous:
// a long job takes a context to stop it, and a function to tell of its progress.
//
// OpenInput reads a spreadsheet. Input.Export labels it straight into a file, while a Project keeps its
// reports and labels, so that they can be resumed, searched and exported later.
package engine
