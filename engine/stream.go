package engine

import (
	"context"
	"errors"
	"iter"
	"maps"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/project"
)

func (in *Input) export(ctx context.Context, a *analyser, o ExportOptions, progress ProgressFunc) (Exported, error) {
	m, err := newMatcher(o.Filter, a.run.Categories, in.table.Layout)
	if err == nil && o.Filter.SimilarTo != 0 {
		err = errors.New("similar reports can only be found in a project")
	}
	if err == nil && (o.Per != PerReport || o.Pseudonyms || o.Filter.Added) {
		err = errors.New("one row per accession or per patient, pseudonyms and later exports need a project")
	}
	if err == nil {
		err = m.checkSection(a.run.Sections)
	}
	if err != nil {
		return Exported{}, err
	}
	source := exportSource{layout: in.table.Layout, files: map[int64]string{0: in.path()}, run: a.run, keep: []string{in.path()}, categories: a.run.Categories}
	stage := "Labelling"
	if a.label == nil {
		stage = "Sectioning"
	}
	s := stream{analyser: a, left: maps.Clone(in.survey.Repeats), known: map[intake.Key]project.Result{}, spans: o.needsSpans()}
	return source.export(o, func(yield func(project.Entry, error) bool) {
		meter, done := startMeter(progress, stage, 0, in.survey.Reports), 0
		for e, err := range s.entries(ctx, in.records(ctx)) {
			r := e.Record
			chosen := err != nil || m.matchesEntry(e)
			if chosen && !yield(e, err) {
				return
			}
			if r.Text != "" {
				done++
				meter.set(done)
			}
		}
	})
}

// stream analyses records as they pass. It analyses each text once, and remembers the result only
// until the text's last repeat.
type stream struct {
	*analyser
	left  map[intake.Key]int // occurrences to come, of the texts that repeat
	known map[intake.Key]project.Result
	spans bool // sections and attention are wanted
}

const (
	maxWaitingRecords = 8 * lastBatch
	maxWaitingBytes   = 16 << 20
)

// errEnough ends a stream whose reader wants no more.
var errEnough = errors.New("no more entries are wanted")

func (s *stream) entries(ctx context.Context, records iter.Seq2[intake.Record, error]) iter.Seq2[project.Entry, error] {
	return func(yield func(project.Entry, error) bool) {
		if err := s.pass(ctx, records, yield); err != nil && !errors.Is(err, errEnough) {
			yield(project.Entry{}, err)
		}
	}
}

func (s *stream) pass(ctx context.Context, records iter.Seq2[intake.Record, error], yield func(project.Entry, error) bool) error {
	q := s.queue(ctx)
	defer q.close()
	send := func(b batch) error {
		return q.add(b.texts, func(results []project.Result) error { return s.finish(b, results, yield) })
	}
	var b batch
	for r, err := range records {
		if err != nil {
			return err
		}
		s.add(&b, r)
		if len(b.texts) >= q.size || len(b.records) >= maxWaitingRecords || b.bytes >= maxWaitingBytes {
			if err = send(b); err != nil {
				return err
			}
			b = batch{}
		}
	}
	if err := send(b); err != nil {
		return err
	}
	return q.finish()
}

// batch holds records that wait for their results.
type batch struct {
	records  []intake.Record
	keys     []intake.Key // of each record
	texts    []string     // that are new
	textKeys []intake.Key
	bytes    int
}

func (s *stream) add(b *batch, r intake.Record) {
	key := intake.KeyOf(r.Text)
	b.records, b.keys, b.bytes = append(b.records, r), append(b.keys, key), b.bytes+len(r.Text)
	if _, ok := s.known[key]; !ok && r.Text != "" {
		s.known[key] = project.Result{}
		b.texts, b.textKeys = append(b.texts, r.Text), append(b.textKeys, key)
	}
}

func (s *stream) finish(b batch, results []project.Result, yield func(project.Entry, error) bool) error {
	for i, r := range results {
		if !s.spans {
			r = withoutSpans(r)
		}
		s.known[b.textKeys[i]] = r
	}
	for i, key := range b.keys {
		if !yield(project.Entry{Record: b.records[i], Result: s.known[key]}, nil) {
			return errEnough
		}
		if s.left[key]--; s.left[key] <= 0 {
			delete(s.left, key)
			delete(s.known, key)
		}
	}
	return nil
}
