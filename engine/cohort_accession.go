package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/project"
	"radlabel/engine/internal/sheet"
)

// AccessionRule says how the reports of one ID become one.
const AccessionRule = "A corrected report outranks a final one, and a final one a preliminary one; of equals, the last counts. " +
	"An addendum that restates the report replaces it. Any other can turn a 0 into a 1, but never a 1 into a 0."

// The lines of the account of an export per accession.
const (
	countSeveral   = "IDs with several reports"
	countConflicts = "IDs whose reports conflict"
	countBlankIDs  = "Reports with no ID, left out"
)

// accession is the reports of one ID.
type accession struct {
	entries  []project.Entry
	stages   []intake.Stage
	standing []int // those that count: the report, and then its addenda
}

// resolve applies AccessionRule. Reports that are set aside count only if all are.
func (c *cohort) resolve(entries []project.Entry) accession {
	a := accession{entries: entries}
	allAside := !slices.ContainsFunc(entries, func(e project.Entry) bool { return !verdictOf(e).setAside() })
	main, addenda := -1, []int(nil)
	for i, e := range entries {
		switch a.stages = append(a.stages, intake.StageOf(e.Record, c.status)); {
		case verdictOf(e).setAside() && !allAside:
		case a.stages[i] == intake.Addendum:
			addenda = append(addenda, i)
		case main < 0 || a.stages[i] >= a.stages[main]:
			main = i
		}
	}
	if main >= 0 {
		a.standing = []int{main}
	}
	for _, i := range addenda {
		if len(a.standing) > 0 && restates(entries[i].Record.Text, entries[a.standing[0]].Record.Text) {
			a.standing[0] = i
		} else {
			a.standing = append(a.standing, i)
		}
	}
	return a
}

func (c *cohort) startAccessions() ([][]project.Listing, rowMaker, error) {
	if c.source.layout.ID < 0 {
		return nil, nil, errors.New("one row per accession needs an ID column, and the project has row numbers for IDs")
	}
	c.addColumn("report_count", "How many reports with text have this ID.", narrowWidth)
	c.addColumn("report_used", "The stages of those that count. The original columns are from the first of them.", 20)
	c.addColumn("conflict", "The categories in which the reports of this ID differ, and \"patient\" if their patients do.", 24)
	c.count(countSeveral, 0)
	c.count(countConflicts, 0)
	c.count(countBlankIDs, 0)
	groups := grouped(c.listings, func(l project.Listing) string { return l.ID })
	return slices.DeleteFunc(groups, c.noneChosen), c.accessionRow, nil
}

func (c *cohort) noneChosen(group []project.Listing) bool {
	return !slices.ContainsFunc(group, func(l project.Listing) bool { return c.chosen[l.Key] })
}

func (c *cohort) accessionRow(entries []project.Entry) (project.Entry, bool) {
	if entries[0].Record.ID == "" {
		c.count(countBlankIDs, 1)
		c.doubt(entries[0], "no ID", "left out")
		return project.Entry{}, false
	}
	a := c.resolve(entries)
	row := c.combined(a)
	f := c.options.Filter
	overruled := f.Answer == No && verdictOf(row).isYes(slices.Index(namesOf(c.source.categories), f.Category), f.Category)
	if overruled || !slices.ContainsFunc(a.standing, func(i int) bool { return c.chosen[entries[i].Key] }) {
		return project.Entry{}, false
	}
	var used []string
	counts := map[int]bool{}
	for _, i := range a.standing {
		used, counts[i] = append(used, a.stages[i].String()), true
	}
	conflicts := c.conflicts(entries)
	c.count(countSeveral, zeroOrOne(len(entries) > 1))
	c.count(countConflicts, zeroOrOne(len(conflicts) > 0))
	for i := 0; len(conflicts) > 0 && i < len(entries); i++ {
		outcome := map[bool]string{true: "counts", false: "does not count"}[counts[i]]
		c.doubt(entries[i], "conflict: "+c.labelsIn(entries[i], conflicts), fmt.Sprintf("this %s report %s", a.stages[i], outcome))
	}
	return c.asRow(row, sheet.Int(len(entries)), sheet.Cell{Value: strings.Join(slices.Compact(used), " + ")}, sheet.Cell{Value: strings.Join(conflicts, "; ")}), true
}

// combined returns the report that counts, with each yes that an addendum adds, and that yes's score and source.
func (c *cohort) combined(a accession) project.Entry {
	e := a.entries[a.standing[0]]
	if len(a.standing) == 1 {
		return e
	}
	decided := project.Decided{}
	maps.Copy(decided, e.Decided)
	e.Decided, e.Result.Predictions = decided, slices.Clone(e.Result.Predictions)
	if !slices.Contains(e.Result.Flags, reasonAddendum) {
		e.Result.Flags = append(slices.Clone(e.Result.Flags), reasonAddendum)
	}
	for _, at := range a.standing[1:] {
		addendum := verdictOf(a.entries[at])
		if addendum.Predictions == nil {
			e.Result.Predictions = nil // until it is labelled, a 0 is not known
		}
		for i, category := range c.source.categories {
			if !addendum.isYes(i, category.Name) || verdictOf(e).isYes(i, category.Name) {
				continue
			}
			if decided[category.Name] = addendum.decision(category.Name); decided[category.Name] == nil {
				delete(decided, category.Name)
			}
			if i < len(e.Result.Predictions) {
				e.Result.Predictions[i] = addendum.Predictions[i]
				e.Result.Predictions[i].Attention = nil // its words are in another text
			}
		}
	}
	return e
}

const conflictPatient = "patient"

func (c *cohort) conflicts(entries []project.Entry) (names []string) {
	patients := map[string]bool{"": true}
	for _, e := range entries {
		patients[fold(e.Record.Patient)] = true
	}
	if len(patients) > 2 {
		names = append(names, conflictPatient)
	}
	for i, category := range c.source.categories {
		var seen [2]bool
		for _, e := range entries {
			if yes, known := verdictOf(e).label(i, category.Name); known {
				seen[zeroOrOne(yes)] = true
			}
		}
		if seen[0] && seen[1] {
			names = append(names, category.Name)
		}
	}
	return names
}

// labelsIn gives a report's side of some conflicts, as in "mass is 1".
func (c *cohort) labelsIn(e project.Entry, conflicts []string) string {
	parts := slices.Clone(conflicts)
	for at, name := range conflicts {
		if i := slices.Index(namesOf(c.source.categories), name); i >= 0 {
			if yes, known := verdictOf(e).label(i, name); known {
				parts[at] = fmt.Sprintf("%s is %d", name, zeroOrOne(yes))
			}
		}
	}
	return strings.Join(parts, "; ")
}
