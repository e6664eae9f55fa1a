package engine

import (
	"radlabel/engine/internal/validate"
	"radlabel/engine/report"
)

// WriteValidation writes a validation as one HTML page, whole or not at all, and never over a file in keep.
// The page shows each mistake that has an ID or a text.
func WriteValidation(path string, v report.Validation, keep ...string) error {
	d, err := createOutput(path, keep)
	if err != nil {
		return err
	}
	defer d.Discard()
	if err = validate.WriteHTML(d, v); err == nil {
		err = d.Commit()
	}
	return fileError("write", path, err)
}

// ValidationMethods describes a validation in a paragraph for a paper.
func ValidationMethods(v report.Validation) string { return validate.Methods(v) }
