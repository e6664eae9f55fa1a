package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/project"
)

// Addition counts the reports of a later export, rows with no text among them, by how they stand to a project's.
type Addition struct {
	New, Unchanged, Amended int
	Decided                 int // of the amended: those with another text and a decision, which is flagged for review
	Notices                 []string
}

// String gives the counts as one line.
func (a Addition) String() string {
	return fmt.Sprintf("new: %d, unchanged: %d, amended: %d", a.New, a.Unchanged, a.Amended)
}

// ReadingFor returns the options for a later export. Columns that o leaves to be guessed are the project's own, if the file has them.
func (p *Project) ReadingFor(o InputOptions) (InputOptions, error) {
	s, err := p.openShelf()
	if err != nil || len(s.listings) == 0 {
		return o, err
	}
	in, err := openTable(o)
	if err != nil {
		return o, err
	}
	defer in.Close()
	l := s.layout
	lacks := func(name string) bool {
		_, err := in.table.Find(name)
		return err != nil
	}
	if shared := slices.DeleteFunc(l.TextNames(), lacks); len(o.TextColumns) == 0 {
		o.TextColumns = shared
	}
	for name, column := range map[*string]int{&o.IDColumn: l.ID, &o.PatientColumn: l.Patient, &o.LineColumn: l.Line, &o.DateColumn: l.Date} {
		if *name == "" && column >= 0 && !lacks(l.Name(column)) {
			*name = l.Name(column)
		}
	}
	return o, nil
}

// PlanAddition says what AddExport would do, and changes nothing.
func (p *Project) PlanAddition(ctx context.Context, in *Input, progress ProgressFunc) (Addition, error) {
	plan, err := p.planAddition(ctx, in, progress)
	return plan.Addition, err
}

// AddExport matches a later export's reports with the project's by their IDs, and adds all that are new or amended, or
// none. Label then labels only those. An amended report gets a new Key, which takes over the decisions; the old one
// can still be read, but is no longer found. What the project has ever held changes nothing when it comes again.
func (p *Project) AddExport(ctx context.Context, in *Input, progress ProgressFunc) (Addition, error) {
	if !p.labelling.TryLock() {
		return Addition{}, fileError("add to", p.path, errors.New("it is being labelled; wait for that, or pause it"))
	}
	defer p.labelling.Unlock()
	plan, err := p.planAddition(ctx, in, progress)
	if err != nil || plan.New+plan.Amended == 0 {
		return plan.Addition, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	imp := project.Import{Path: in.path(), Fingerprint: plan.fingerprint, Layout: plan.merger.Layout}
	m, done := startMeter(progress, "Adding", 0, in.survey.Rows), 0
	err = p.db.AddLaterImport(ctx, imp, func(yield func(intake.Record, error) bool) {
		for r, err := range in.records(ctx) {
			done += len(r.Rows)
			m.set(done)
			if (err != nil || !plan.unchanged[r.Row]) && !yield(plan.prepare(r), err) {
				return
			}
		}
	}, plan.replaced)
	if err == nil {
		p.revision++
		err = p.reload()
	}
	return plan.Addition, fileError("save", p.path, err)
}

// refuseAddition must be called with p.mu held.
func (p *Project) refuseAddition(later intake.Layout) error {
	switch c := p.check(); {
	case len(p.imports) == 0:
		return errors.New("it holds no reports")
	case c != nil && c.ForReader:
		return errors.New("it is a second reader's file, which holds only its sample")
	case p.latest().Layout.ID < 0:
		return errors.New("its reports have row numbers for IDs, so none can be recognised in another export; open the first export into a new project, with its ID column")
	case later.ID < 0:
		return errors.New("reports are matched by their IDs; choose the export's ID column")
	case c != nil && later.Patient < 0 && p.latest().Layout.Patient >= 0:
		return errors.New("the patients of its test sample must stay out of training; choose the export's patient column")
	}
	return nil
}

func (p *Project) planAddition(ctx context.Context, in *Input, progress ProgressFunc) (plan additionPlan, err error) {
	if plan.fingerprint, err = in.fingerprint(); err != nil {
		return plan, in.explain(err)
	}
	p.mu.Lock()
	var held bool
	if err = p.refuseAddition(in.table.Layout); err == nil {
		plan.merger, held = intake.Merge(p.latest().Layout, in.table.Layout), p.holds(plan.fingerprint)
	}
	p.mu.Unlock()
	if err != nil {
		return plan, fileError("add to", p.path, err)
	}
	if held {
		plan.Unchanged, plan.Notices = in.survey.Reports+in.survey.Empty, []string{"The project already holds this export."}
		return plan, nil
	}
	if err := plan.match(ctx, p, in, progress); err != nil {
		return additionPlan{}, err
	}
	p.mu.Lock()
	for _, key := range plan.reworded {
		plan.Decided += zeroOrOne(p.log.Of(key) != nil)
	}
	p.mu.Unlock()
	plan.describe()
	return plan, nil
}

func (plan *additionPlan) describe() {
	count := func(what string, n int) {
		if n > 0 {
			plan.Notices = append(plan.Notices, fmt.Sprintf("%s: %d.", what, n))
		}
	}
	count("Amended reports whose decisions will be flagged for review", plan.Decided)
	count("Amended reports with the same text, and another patient, date or status", plan.Amended-len(plan.reworded))
	count("Reports that come in a version that was amended already, and keep the later one", plan.older)
	count("New reports with no ID, which can never be told to be amended", plan.blank)
	count("New reports whose ID differs from one in the project only in case or leading zeros, so check how the file was saved", plan.nearly)
	if plan.New+plan.Amended == 0 {
		return
	}
	if len(plan.merger.Added) > 0 {
		plan.Notices = append(plan.Notices, "New columns, which stay empty for the reports already here: "+strings.Join(plan.merger.Added, ", ")+".")
	}
	if len(plan.merger.Missing) > 0 {
		plan.Notices = append(plan.Notices, "Columns that this export lacks, which stay empty for its reports: "+strings.Join(plan.merger.Missing, ", ")+".")
	}
}
