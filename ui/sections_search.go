package ui

import (
	"slices"

	"radlabel/engine"
	"radlabel/engine/report"
)

// showSections lists the places that a search can keep to.
func (s *reportsScreen) showSections() {
	names, places := s.project.info.Sections, []string{"Whole report"}
	for _, name := range names {
		places = append(places, "In "+name)
	}
	s.place.set(places, 1+slices.Index(names, s.project.filter.Section))
}

func (s *reportsScreen) onPlace(i int) {
	if s.project.filter.Section = ""; i > 0 {
		s.project.filter.Section = s.project.info.Sections[i-1]
	}
	s.finder.request()
}

// hitsIn returns where a filter's words stand in the part of a report that it searches.
func hitsIn(r report.Report, filter engine.Filter) []report.Span {
	return slices.DeleteFunc(filter.Hits(r.Text), func(hit report.Span) bool {
		return filter.Section != "" && !slices.ContainsFunc(r.Sections, func(s report.Section) bool {
			return s.Name == filter.Section && s.Start <= hit.Start && hit.End <= s.End
		})
	})
}
