package engine

import (
	"iter"

	"radlabel/engine/internal/section"
	"radlabel/engine/report"
)

type (
	// SectionSettings are the sections, their heading rules, and the feature groups that are off.
	// Its methods are Assign and AddPattern, which give a section one more rule, and Rename.
	SectionSettings = section.Settings
	// SectionDefinition is a section's name, and the phrases and regular expressions that find its headings.
	SectionDefinition = section.Definition
	// SectionFeatureGroup is one kind of evidence that the SVM can use.
	SectionFeatureGroup = section.FeatureGroup
	// UnknownHeading looks like a heading, but no rule matches it.
	UnknownHeading = section.UnknownHeading
)

// StandardSections is how many sections every sectioner starts with. They can be renamed, but not removed.
const StandardSections = section.StandardSections

// SectionFeatureGroups lists every group.
func SectionFeatureGroups() []SectionFeatureGroup { return section.FeatureGroups() }

// Settings returns a copy of the sectioner's settings, to be edited and given to WithSettings.
func (s *Sectioner) Settings() SectionSettings { return s.inner.Settings() }

// WithSettings returns a sectioner that follows other rules, and is quick enough for a live preview.
// It keeps what s has learnt, unless a section that it has learnt is removed.
// Feature groups take effect at the next Learn.
func (s *Sectioner) WithSettings(settings SectionSettings) (*Sectioner, error) {
	inner, err := s.inner.WithSettings(settings)
	if err != nil {
		return nil, err
	}
	return &Sectioner{inner, s.method}, nil
}

// UnknownHeadings lists the headings of reports that were met but not understood, commonest first.
// They are the reports' own text.
func (s *Sectioner) UnknownHeadings(reports iter.Seq2[report.Report, error]) ([]UnknownHeading, error) {
	return s.inner.UnknownHeadings(reports)
}
