package resources

import "embed"

// SectionRules is the built-in sections and their heading rules, as JSON.
//
//go:embed sections/rules.json
var SectionRules []byte

// ClericalWords lists the words that a header or sign-off line may hold and still go unread.
//
//go:embed sections/clerical.txt
var ClericalWords string

// Sectioner is the built-in sectioner file.
//
//go:embed sections/default.radsections
var Sectioner []byte

// SectionCorpus holds, under sections/train, tagged reports of the rest of the body.
//
//go:embed sections/train
var SectionCorpus embed.FS

// WordClasses lists words that do the same job in a report. Each class starts with its name and a colon.
//
//go:embed sections/classes.txt
var WordClasses string
