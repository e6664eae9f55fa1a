package validate

import (
	"testing"

	"radlabel/engine/report"
)

func TestMethodsClaimOnlyTheFacts(t *testing.T) {
	v := example()
	mentions(t, Methods(v), true, "locked on 4 March 2026", "3,000 were not eligible", "one per patient", "stratified", "Jeffreys", "kappa",
		"the other 2", "3 were excluded (incomplete: 2; not a head MRI: 1), 1 had not been read and 396 were analysed", "left out of that category")
	mentions(t, Methods(v), false, "Wilson", "independent", "AB")

	v.Strata, v.ByPatient, v.DoubleRead, v.Findings = []report.Stratum{{Population: 9000, Drawn: 399}}, false, 0, v.Findings[:1]
	mentions(t, Methods(v), true, "simple random sample of 399", "Wilson", "independent")
	mentions(t, Methods(v), false, "stratified", "weighted", "per patient", "second reader", "kappa", "not been read", "left out")

	fromFile := Methods(report.Validation{Reports: 10, Analysed: 10, Findings: v.Findings})
	mentions(t, fromFile, true, "supplied with the reports", "10 were analysed")
	mentions(t, fromFile, false, "locked", "random", "reader", "excluded")
}
