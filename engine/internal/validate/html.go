package validate

import (
	"html/template"
	"io"

	"radlabel/engine/report"
)

// WriteHTML writes a validation as one page that needs no other file.
func WriteHTML(w io.Writer, v report.Validation) error {
	return template.Must(template.New("").Parse(`<!DOCTYPE html><meta charset="utf-8"><p>{{.}}</p>`)).Execute(w, Methods(v))
}
