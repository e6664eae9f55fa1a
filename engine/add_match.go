package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/project"
)

// additionPlan says what becomes of each report of a later export, which is known by its first row.
type additionPlan struct {
	Addition
	fingerprint string
	merger      intake.Merger

	unchanged map[int]bool
	replaced  map[int]Key
	before    map[Key]project.Listing // of those that are replaced
	reworded  []Key                   // those of them whose text changes

	older, blank, nearly int // for the notices
}

// prepare makes a record fit to be stored. An amended report keeps a patient or date that the later export lacks.
func (plan *additionPlan) prepare(r intake.Record) intake.Record {
	old := plan.before[plan.replaced[r.Row]]
	r.Patient, r.Date = cmp.Or(r.Patient, old.Patient), cmp.Or(r.Date, old.Date)
	return plan.merger.Rearrange(r)
}

// history is every version of a report that a project has held.
type history struct {
	versions    map[wording][]project.Version
	listed      map[string][]project.Listing // by ID
	plainIDs    map[string]bool
	present     map[Key]bool // listed reports that the later export has too, in some version
	preliminary map[Key]bool // by their status column, if the later export has one too
}

// wording is a text under an ID. With no ID, it is under a patient.
type wording struct {
	id, patient string
	text        intake.Key
}

func wordingOf(id, patient string, text intake.Key) wording {
	if id != "" {
		patient = ""
	}
	return wording{id, fold(patient), text}
}

func plainID(id string) string { return strings.TrimLeft(fold(id), "0") }

func newHistory(versions []project.Version) history {
	h := history{map[wording][]project.Version{}, map[string][]project.Listing{}, map[string]bool{}, map[Key]bool{}, map[Key]bool{}}
	for _, v := range versions {
		w := wordingOf(v.ID, v.Patient, v.TextKey)
		if h.versions[w] = append(h.versions[w], v); v.Key == v.Current && v.ID != "" {
			h.listed[v.ID], h.plainIDs[plainID(v.ID)] = append(h.listed[v.ID], v.Listing), true
		}
	}
	return h
}

// recognise finds the version that a record repeats, a listed one of its stage if it can. One with no ID stands for only one record.
func (h history) recognise(r intake.Record, stage intake.Stage) (project.Version, bool) {
	const perfect = 3
	w, preliminary := wordingOf(r.ID, r.Patient, intake.KeyOf(r.Text)), stage == intake.Preliminary
	versions, best, fit := h.versions[w], -1, -1
	for i := 0; i < len(versions) && fit < perfect; i++ {
		v := versions[i]
		switch score := 2*zeroOrOne(v.Key == v.Current) + zeroOrOne(h.preliminary[v.Key] == preliminary); {
		case r.Patient != "" && fold(r.Patient) != fold(v.Patient):
		case r.Date != "" && v.Date != "" && intake.Day(r.Date) != intake.Day(v.Date):
		case r.ID != "" && h.preliminary[v.Key] && !preliminary: // it has been signed as it stood
		case score > fit:
			best, fit = i, score
		}
	}
	if best < 0 {
		return project.Version{}, false
	}
	v := versions[best]
	if h.present[v.Current] = true; r.ID == "" {
		versions[best] = versions[0]
		h.versions[w] = versions[1:]
	}
	return v, true
}

// readStatus notes which reports a column of the project calls preliminary.
func (h history) readStatus(ctx context.Context, p *Project, column int) error {
	s, columns, err := p.cellColumns(ctx)
	if err != nil || column < 0 || column >= len(columns) {
		return err
	}
	preliminary := make([]bool, len(columns[column].values))
	for i, status := range columns[column].values {
		preliminary[i] = intake.StageFor(status, "") == intake.Preliminary
	}
	for place, code := range columns[column].codes {
		h.preliminary[s.listings[place].Key] = preliminary[code]
	}
	return nil
}

// revision is a report that may amend another of its ID, or be amended.
type revision struct {
	row   int
	text  string
	stage intake.Stage
}

func (plan *additionPlan) match(ctx context.Context, p *Project, in *Input, progress ProgressFunc) error {
	versions, err := p.db.Versions()
	if err != nil {
		return fileError("read", p.path, err)
	}
	h, revisions, status := newHistory(versions), map[string][]revision{}, in.table.StatusColumn()
	if status >= 0 {
		if err := h.readStatus(ctx, p, plan.merger.StatusColumn()); err != nil {
			return err
		}
	}
	plan.unchanged, plan.replaced, plan.before = map[int]bool{}, map[int]Key{}, map[Key]project.Listing{}
	m, done := startMeter(progress, "Comparing", 0, in.survey.Reports+in.survey.Empty), 0
	for r, err := range in.records(ctx) {
		if err != nil {
			return err
		}
		stage := intake.StageOf(r, status)
		switch v, known := h.recognise(r, stage); {
		case known, r.Text == "" && h.listed[r.ID] != nil: // an empty cell never takes a report away
			plan.unchanged[r.Row] = true
			plan.older += zeroOrOne(v.Key != v.Current)
		case h.listed[r.ID] != nil:
			revisions[r.ID] = append(revisions[r.ID], revision{r.Row, r.Text, stage})
		case r.ID == "":
			plan.blank += zeroOrOne(r.Text != "")
		default:
			plan.nearly += zeroOrOne(h.plainIDs[plainID(r.ID)])
		}
		done++
		m.set(done)
	}
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(revisions)), pageSize) {
		if err := cmp.Or(plan.amend(p.db, h, ids, revisions), ctx.Err()); err != nil {
			return fileError("read", p.path, err)
		}
	}
	plan.Unchanged, plan.Amended = len(plan.unchanged), len(plan.replaced)
	plan.New = done - plan.Unchanged - plan.Amended
	return nil
}

// amend pairs the revisions of some IDs with the listed reports that the later export no longer has.
func (plan *additionPlan) amend(db *project.DB, h history, ids []string, revisions map[string][]revision) error {
	var keys []Key
	for _, id := range ids {
		h.listed[id] = slices.DeleteFunc(h.listed[id], func(l project.Listing) bool { return h.present[l.Key] })
		keys = append(keys, keysOf(h.listed[id])...)
	}
	entries, err := db.Entries(project.Run{}, keys)
	if err != nil {
		return err
	}
	status := plan.merger.StatusColumn()
	for _, id := range ids {
		earlier := make([]revision, len(h.listed[id]))
		for i := range earlier {
			earlier[i], entries = revision{text: entries[0].Record.Text, stage: intake.StageOf(entries[0].Record, status)}, entries[1:]
		}
		for _, pair := range pairRevisions(earlier, revisions[id]) {
			l, r := h.listed[id][pair.earlier], revisions[id][pair.later]
			if plan.replaced[r.row], plan.before[l.Key] = l.Key, l; r.text != earlier[pair.earlier].text {
				plan.reworded = append(plan.reworded, l.Key)
			}
		}
	}
	return nil
}

func keysOf(listings []project.Listing) []Key {
	keys := make([]Key, len(listings))
	for i, l := range listings {
		keys[i] = l.Key
	}
	return keys
}

type revisionPair struct {
	earlier, later int
	likeness       float64
}

// pairRevisions pairs the most alike first. Each is compared only with a few near its own place, in case an ID has thousands.
func pairRevisions(earlier, later []revision) (pairs []revisionPair) {
	const reach = 8
	var all []revisionPair
	for j, r := range later {
		for i := max(j-reach, 0); i < min(j+reach, len(earlier)); i++ {
			if r.canAmend(earlier[i]) {
				all = append(all, revisionPair{earlier: i, later: j})
			}
		}
	}
	for i := 0; len(all) > 1 && i < len(all); i++ {
		old, r := earlier[all[i].earlier], later[all[i].later]
		all[i].likeness = sharedWords(old.text, r.text) + float64(2*zeroOrOne(old.text == r.text)+zeroOrOne(old.stage == r.stage))
	}
	slices.SortStableFunc(all, func(a, b revisionPair) int { return cmp.Or(cmp.Compare(b.likeness, a.likeness), b.earlier-a.earlier) })
	replaced, placed := map[int]bool{}, map[int]bool{}
	for _, pair := range all {
		if !replaced[pair.earlier] && !placed[pair.later] {
			replaced[pair.earlier], placed[pair.later], pairs = true, true, append(pairs, pair)
		}
	}
	return pairs
}

// canAmend is false where the later row would take findings away that it was never meant to replace. It is then a new row of its ID.
func (r revision) canAmend(old revision) bool {
	switch {
	case old.text == "", old.text == r.text:
		return true
	case r.stage == intake.Addendum, old.stage == intake.Addendum:
		return restates(r.text, old.text)
	}
	return r.stage != intake.Preliminary || old.stage == intake.Preliminary
}

// restates tells whether a text holds nearly all the words of another, as a report with its addendum does.
func restates(text, other string) bool {
	const nearlyAll = 0.9
	words, others := wordSet(text), wordSet(other)
	return float64(countShared(words, others)) >= nearlyAll*float64(len(others))
}

// sharedWords is from 0 to 1.
func sharedWords(a, b string) float64 {
	first, second := wordSet(a), wordSet(b)
	shared := countShared(first, second)
	return float64(shared) / float64(max(len(first)+len(second)-shared, 1))
}

func wordSet(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		set[word] = true
	}
	return set
}

func countShared(a, b map[string]bool) (n int) {
	for word := range a {
		n += zeroOrOne(b[word])
	}
	return n
}
