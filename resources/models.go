package resources

import "embed"

// Models holds the compact model, models/compact.radmodel, and the definitions
// of its categories, models/categories.json.
//
//go:embed models
var Models embed.FS
