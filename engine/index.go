package engine

import (
	"cmp"
	"fmt"
	"slices"

	"radlabel/engine/internal/project"
)

// index holds in memory what filters need, since SQLite would take a second over each for a large project.
type index struct {
	listings []project.Listing
	texts    map[int64]*indexedText // by ID; 0 stands for no report
	labelled int                    // reports
	dated    int                    // likewise
}

type indexedText struct {
	reports int
	result  project.Result // its scores and flags only
}

// loadIndex must be called with p.mu held.
func (p *Project) loadIndex() error {
	if p.index != nil {
		return nil
	}
	listings, err := p.db.Listings()
	if err != nil {
		return fileError("read", p.path, err)
	}
	x := &index{listings: listings, texts: make(map[int64]*indexedText, len(listings))}
	for _, l := range listings {
		if x.texts[l.Text] == nil {
			x.texts[l.Text] = &indexedText{}
		}
		x.texts[l.Text].reports++
		x.dated += zeroOrOne(l.Text != 0 && l.Date != "")
	}
	if err := p.db.EachScore(p.run, x.set); err != nil {
		return fileError("read", p.path, err)
	}
	p.index = x
	return nil
}

// set records a text's result.
func (x *index) set(text int64, r project.Result) {
	t := x.texts[text]
	if t == nil || t.result.Predictions != nil {
		return
	}
	t.result = withoutSpans(r)
	x.labelled += t.reports
}

// withoutSpans returns a copy of a result's scores and flags.
func withoutSpans(r project.Result) project.Result {
	r = project.Result{Flags: r.Flags, Predictions: slices.Clone(r.Predictions)}
	for i := range r.Predictions {
		r.Predictions[i].Attention = nil
	}
	return r
}

// placeOf returns where a report stands among the listings.
func placeOf(listings []project.Listing, key Key) (int, error) {
	i, found := slices.BinarySearchFunc(listings, key, func(l project.Listing, key Key) int { return cmp.Compare(l.Key, key) })
	if !found {
		return 0, fmt.Errorf("there is no report with the key %d", key)
	}
	return i, nil
}

// verdict must be called with p.mu held, after loadIndex.
func (p *Project) verdict(l project.Listing) verdict {
	v := verdict{decided: p.log.Of(l.Key)}
	if t := p.index.texts[l.Text]; t != nil { // or it has been amended since it was listed
		v.Result = t.result
	}
	return v
}
