package engine

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/project"
	"radlabel/engine/internal/sheet"
	"radlabel/engine/internal/terms"
)

// shelfPage is how many reports a shelf reads at a time. A report that the user asks for waits for one such read at most.
const shelfPage = 128

// shelf holds in memory what searches need of the texts and rows, which never change. Each part is read
// when it is first wanted, without the project's lock.
type shelf struct {
	db       *project.DB
	layout   intake.Layout
	listings []project.Listing

	folded  lazy[map[int64]string] // by text
	columns lazy[[]cellColumn]     // in the layout's order
	terms   lazy[termIndex]
}

// lazy is a value that is made once, or again after a failure.
type lazy[T any] struct {
	mu    sync.Mutex
	value T
	made  bool
}

func (l *lazy[T]) get(build func() (T, error)) (_ T, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.made {
		l.value, err = build()
		l.made = err == nil
	}
	return l.value, err
}

// loadShelf must be called with p.mu held. It loads the index too.
func (p *Project) loadShelf() (*shelf, error) {
	if err := p.loadIndex(); err != nil {
		return nil, err
	}
	if p.shelf == nil {
		if p.shelf = (&shelf{db: p.db, listings: p.index.listings}); len(p.imports) > 0 {
			p.shelf.layout = p.latest().Layout
		}
	}
	return p.shelf, nil
}

func (p *Project) openShelf() (*shelf, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.loadShelf()
}

// Prepare reads ahead what searches and filters need, so that even the first is quick. Other work can go on meanwhile.
func (p *Project) Prepare(ctx context.Context) error {
	s, err := p.openShelf()
	if err == nil {
		_, err = s.foldedTexts(ctx)
	}
	if err == nil {
		_, err = s.cellColumns(ctx)
	}
	if err == nil {
		err = p.prepareSections(ctx, s)
	}
	return fileError("read", p.path, err)
}

func (s *shelf) eachText(ctx context.Context, visit func(project.Text)) error {
	for after := int64(0); ctx.Err() == nil; {
		texts, err := s.db.Pending(0, after, shelfPage)
		if err != nil || len(texts) == 0 {
			return err
		}
		for _, t := range texts {
			visit(t)
			after = t.ID
		}
	}
	return ctx.Err()
}

func (s *shelf) foldedTexts(ctx context.Context) (map[int64]string, error) {
	return s.folded.get(func() (map[int64]string, error) {
		folded := make(map[int64]string, len(s.listings))
		return folded, s.eachText(ctx, func(t project.Text) { folded[t.ID] = fold(t.Body) })
	})
}

// containing keeps the hits that have the search's words anywhere.
func (s *shelf) containing(ctx context.Context, hits []hit, m matcher) ([]hit, error) {
	folded, err := s.foldedTexts(ctx)
	if err != nil {
		return nil, err
	}
	pages := slices.Collect(slices.Chunk(hits, pageSize))
	inParallel(len(pages), func(i int) {
		pages[i] = slices.DeleteFunc(pages[i], func(h hit) bool {
			l := s.listings[h.place]
			return !m.matchesWords(folded[l.Text], l.ID, l.Patient)
		})
	})
	return slices.Concat(pages...), nil
}

// cellColumn holds a column's cells in each report's first row. That of a report's own text is empty.
type cellColumn struct {
	values []string // each once
	codes  []int32  // by listing: its place in values
}

func (c *cellColumn) at(place int) string { return c.values[c.codes[place]] }

func cellText(row sheet.Row, column int) string { return sheet.PlainText(row.At(column).String()) }

func (s *shelf) cellColumns(ctx context.Context) ([]cellColumn, error) {
	return s.columns.get(func() ([]cellColumn, error) {
		columns, known := make([]cellColumn, len(s.layout.Columns)), map[int]map[string]int32{}
		for i, c := range s.layout.Columns {
			if c.Used && !slices.Contains(s.layout.Text, i) {
				known[i] = map[string]int32{}
			}
		}
		for page := range slices.Chunk(s.listings, shelfPage) {
			err := s.db.EachFirstRow(page[0].Key, page[len(page)-1].Key, func(key Key, row sheet.Row) {
				if _, err := placeOf(page, key); err != nil { // it has been amended
					return
				}
				for i, codes := range known {
					columns[i].add(cellText(row, i), codes)
				}
			})
			if err != nil || ctx.Err() != nil {
				return nil, cmp.Or(err, ctx.Err())
			}
		}
		return columns, nil
	})
}

func (c *cellColumn) add(value string, codes map[string]int32) {
	code, ok := codes[value]
	if !ok {
		code = int32(len(c.values))
		codes[value], c.values = code, append(c.values, value)
	}
	c.codes = append(c.codes, code)
}

// passing keeps the hits whose cell passes the filter's test.
func (s *shelf) passing(ctx context.Context, hits []hit, m matcher) ([]hit, error) {
	columns, err := s.cellColumns(ctx)
	if err != nil {
		return nil, err
	}
	column := columns[m.column]
	if m.dates {
		return slices.DeleteFunc(hits, func(h hit) bool { return !m.passes(column.at(h.place), s.listings[h.place].Date) }), nil
	}
	passes := make([]bool, len(column.values))
	for i, value := range column.values {
		passes[i] = m.test(value)
	}
	return slices.DeleteFunc(hits, func(h hit) bool { return !passes[column.codes[h.place]] }), nil
}

// termIndex holds the words that each text affirms.
type termIndex struct {
	*terms.Index
	places map[int64]int // by text
}

func (s *shelf) termIndex(ctx context.Context) (termIndex, error) {
	return s.terms.get(func() (termIndex, error) {
		texts, places := []string{""}, map[int64]int{0: 0} // the first stands for no report
		err := s.eachText(ctx, func(t project.Text) { places[t.ID], texts = len(texts), append(texts, t.Body) })
		if err != nil {
			return termIndex{}, err
		}
		return termIndex{terms.NewIndex(texts), places}, nil
	})
}

// resembling keeps the hits that share words with the filter's report, and ranks them by that.
func (s *shelf) resembling(ctx context.Context, hits []hit, f Filter) ([]hit, error) {
	place, err := placeOf(s.listings, f.SimilarTo)
	if err != nil {
		return nil, err
	}
	x, err := s.termIndex(ctx)
	if err != nil {
		return nil, err
	}
	likeness := x.Similar(x.places[s.listings[place].Text], []string{f.Stress})
	for i, h := range hits {
		if hits[i].rank = -float64(likeness[x.places[s.listings[h.place].Text]]); h.place == place {
			hits[i].rank = math.Inf(-1)
		}
	}
	return slices.DeleteFunc(hits, func(h hit) bool { return h.rank == 0 }), nil
}
