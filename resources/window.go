package resources

import _ "embed" // for the files below

//go:generate go run ../packaging/sample sample/reports.txt sample/sample.xlsx

// Sample is a workbook of fictional, model-written head reports. No model is trained on them.
//
//go:embed sample/sample.xlsx
var Sample []byte

// Icon is the program's icon, a PNG drawn from icon.svg.
//
//go:embed icon.png
var Icon []byte
