package section

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"radlabel/resources"
)

// label is a section's index in Settings.Sections.
type label int8

// The standard sections, in the order of Settings.Sections.
const (
	demographics label = iota
	history
	comparison
	technique
	findings
	impression
	recommendation
	signoff

	maxSections    = 32
	maxNameLetters = 40

	none label = -1
)

// StandardSections is how many of them there are.
const StandardSections = 8

// isClerical reports whether the section is the header or the sign-off.
func (l label) isClerical() bool { return l == demographics || l == signoff }

// Settings are what a user can change about sectioning.
type Settings struct {
	// Sections starts with the eight standard sections, which may be renamed but not moved or
	// removed: demographics, history, comparison, technique, findings, impression,
	// recommendation and signoff. The user's own follow them.
	Sections []Definition `json:"sections"`
	// FeaturesOff are the groups that the SVM leaves out the next time it learns.
	FeaturesOff []FeatureGroup `json:"features_off,omitempty"`
}

// Definition is a section and the rules that find its headings.
type Definition struct {
	Name string `json:"name"`
	// Phrases match a heading whatever its case and punctuation. A phrase listed under two
	// sections means the earlier one near the top of a report, and the later one below.
	Phrases []string `json:"phrases,omitempty"`
	// Patterns are regular expressions that match a whole heading, whatever its case.
	Patterns []string `json:"patterns,omitempty"`
}

// FeatureGroup is one kind of evidence that the SVM can use.
type FeatureGroup string

const (
	wordFeatures        FeatureGroup = "words"
	orthographyFeatures FeatureGroup = "orthography"
	boundaryFeatures    FeatureGroup = "boundaries"
	cosineFeatures      FeatureGroup = "cosine"
	headingFeatures     FeatureGroup = "headings"
	positionFeatures    FeatureGroup = "position"
)

// FeatureGroups lists every group.
func FeatureGroups() []FeatureGroup {
	return []FeatureGroup{wordFeatures, orthographyFeatures, boundaryFeatures, cosineFeatures, headingFeatures, positionFeatures}
}

// DefaultSettings returns the built-in sections and rules.
func DefaultSettings() (Settings, error) {
	var s Settings
	err := json.Unmarshal(resources.SectionRules, &s)
	return s, err
}

// Assign makes heading a phrase of the named section, and of no other.
func (s *Settings) Assign(heading, section string) error {
	to, err := s.find(section)
	if err != nil {
		return err
	}
	for i := range s.Sections {
		s.Sections[i].Phrases = slices.DeleteFunc(s.Sections[i].Phrases, func(phrase string) bool {
			return normalise(phrase) == normalise(heading)
		})
	}
	s.Sections[to].Phrases = append(s.Sections[to].Phrases, heading)
	return nil
}

// AddPattern gives the named section one more regular expression.
func (s *Settings) AddPattern(pattern, section string) error {
	to, err := s.find(section)
	if err == nil {
		s.Sections[to].Patterns = append(s.Sections[to].Patterns, pattern)
	}
	return err
}

// Rename gives the named section another name.
func (s *Settings) Rename(section, name string) error {
	i, err := s.find(section)
	if err == nil {
		s.Sections[i].Name = name
	}
	return err
}

func (s *Settings) find(name string) (label, error) {
	return label(slices.Index(s.names(), name)), CheckName(name, s.names())
}

// CheckName returns an error that lists the sections, unless name is one of them.
func CheckName(name string, sections []string) error {
	if slices.Contains(sections, name) {
		return nil
	}
	return fmt.Errorf("there is no section called %q: the sections are %s", name, strings.Join(sections, ", "))
}

func (s *Settings) names() []string {
	names := make([]string, len(s.Sections))
	for i, d := range s.Sections {
		names[i] = d.Name
	}
	return names
}

func (s *Settings) clone() Settings {
	c := Settings{Sections: slices.Clone(s.Sections), FeaturesOff: slices.Clone(s.FeaturesOff)}
	for i, d := range c.Sections {
		c.Sections[i] = Definition{Name: d.Name, Phrases: slices.Clone(d.Phrases), Patterns: slices.Clone(d.Patterns)}
	}
	return c
}

// check validates everything but the rules, which compileRules does.
func (s *Settings) check() error {
	if n := len(s.Sections); n < StandardSections || n > maxSections {
		return fmt.Errorf("there are %d sections, but there must be the %d standard ones and at most %d in all", n, StandardSections, maxSections)
	}
	names := s.names()
	for i, name := range names {
		if strings.TrimSpace(name) == "" {
			return fmt.Errorf("section %d has no name", i+1)
		}
		if utf8.RuneCountInString(name) > maxNameLetters {
			return fmt.Errorf("the name of section %d is longer than %d characters", i+1, maxNameLetters)
		}
		if slices.ContainsFunc(names[:i], func(other string) bool { return strings.EqualFold(other, name) }) {
			return fmt.Errorf("two sections are called %q", name)
		}
	}
	for _, group := range s.FeaturesOff {
		if !slices.Contains(FeatureGroups(), group) {
			return fmt.Errorf("there is no feature group called %q: the groups are %v", group, FeatureGroups())
		}
	}
	return nil
}
