package validate

import (
	"fmt"

	"radlabel/engine/report"
)

// Methods is a paragraph for a paper, filled from the facts.
func Methods(v report.Validation) string {
	return fmt.Sprintf("Reports were labelled by the model %s in %s, and %d were compared with a reference.", v.Model, v.Program, v.Analysed)
}
