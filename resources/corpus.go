package resources

import "embed"

// Corpus holds the tagged, model-written reports that models are trained on
// (corpus/train) and calibrated on (corpus/validation).
//
//go:embed corpus/train corpus/validation
var Corpus embed.FS
