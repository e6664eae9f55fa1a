package ui

import (
	"radlabel/engine"
)

// togglePatient lists every report of the patient in view, the earliest first. Then it goes back to the list before.
func (s *reportsScreen) togglePatient() {
	e := s.detail.entry
	switch {
	case s.project.filter.Patient != "":
		s.leavePatient()
	case s.detail.key == noReport:
	case e.Patient == "":
		s.say("This report has no patient ID.")
	default:
		s.before, s.beforeKey = s.project.filter, e.Key
		s.setFilter(engine.Filter{Patient: e.Patient, Order: engine.ByDate}, e.Key)
	}
}

func (s *reportsScreen) leavePatient() { s.setFilter(s.before, s.beforeKey) }

// setFilter replaces the whole filter, and starts the list at a report if that is in it.
func (s *reportsScreen) setFilter(f engine.Filter, at engine.Key) {
	s.project.filter, s.wanted, s.search.Text = f, at, f.Search
	s.search.Refresh()
	s.subset.Selected = ""
	for _, subset := range s.subsets {
		same := f
		if subset.applyTo(&same); same == f {
			s.subset.Selected = subset.title
		}
	}
	s.showCategories() // which drops one that has gone meanwhile
	s.showSections()
	s.sort(f.Order, s.project.filter.SortBy)
	s.focus()
}

// showAdded lists what an export has just brought.
func (s *reportsScreen) showAdded(a engine.Addition) {
	s.added = ": " + number(a.New) + " new, " + number(a.Amended) + " amended"
	s.setFilter(engine.Filter{Added: true}, noReport)
}
