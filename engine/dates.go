package engine

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/project"
	"radlabel/engine/internal/sheet"
)

// compareByDate puts the earliest first, and those with no date last. Ties keep the file's order.
func compareByDate(a, b project.Listing) int {
	return cmp.Or(zeroOrOne(a.Date == "")-zeroOrOne(b.Date == ""), cmp.Compare(a.Date, b.Date), cmp.Compare(a.Key, b.Key))
}

var bareYear = regexp.MustCompile(`^\d{4}$`)

// boundingDay reads one end of a range: a year, or a date that can be read in one way only. Otherwise it returns "".
func boundingDay(text string, last bool) string {
	if text = strings.TrimSpace(text); !bareYear.MatchString(text) {
		return intake.Day(intake.ReadDate(text, ""))
	} else if last {
		return text + "-12-31"
	}
	return text + "-01-01"
}

// SetDates reads the exam dates afresh from one of the project's columns, or forgets them for NoColumn. The order
// may be empty, and serves for each export whose dates do not show their own. The notices say which stay unknown.
func (p *Project) SetDates(ctx context.Context, column, order string) (notices []string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.setDates(ctx, column, order)
}

// followDates lets the command that made a project be repeated with a date column or order, or by a release that reads more spellings.
func (p *Project) followDates(ctx context.Context, in *Input) error {
	if err := p.loadIndex(); err != nil || len(p.imports) > 1 || p.db.ReadOnly() {
		return err
	}
	now, was := in.table.Layout, p.latest().Layout
	newly := in.options.DateColumn != "" && now.Date != was.Date || in.options.DateOrder != "" && now.DateOrder != was.DateOrder
	if in.options.DateColumn == "" {
		now.Date = was.Date
	}
	if !newly && (p.index.dated > 0 || was.Date < 0) {
		return nil
	}
	_, err := p.setDates(ctx, now.Name(now.Date), in.options.DateOrder)
	return err
}

func (p *Project) setDates(ctx context.Context, name, order string) (notices []string, err error) {
	s, err := p.loadShelf()
	column := -1
	if err == nil && name != NoColumn {
		column, err = findCellColumn(s.layout, name)
	}
	if err = cmp.Or(err, intake.CheckDateOrder(order)); err != nil {
		return nil, err
	}
	imports, dates := slices.Clone(p.imports), map[Key]string{}
	for i := range imports {
		imp := &imports[i]
		survey, err := s.surveyDates(ctx, imp.ID, column, order, dates)
		if err != nil {
			return nil, fileError("read", p.path, err)
		}
		if imp.Layout.Date != column {
			imp.Layout.DateOrder = ""
		}
		if imp.Layout.DateOrder = cmp.Or(survey.Order(), order, imp.Layout.DateOrder); column < len(imp.Layout.Columns) {
			imp.Layout.Date = column
		}
		for _, l := range s.listings {
			if l.Import == imp.ID {
				dates[l.Key] = intake.ReadDate(dates[l.Key], imp.Layout.DateOrder)
			}
		}
		notices = append(notices, survey.Notices(s.layout.Name(column), imp.Layout.DateOrder)...)
	}
	if err = p.db.SetDates(ctx, imports, dates); err == nil {
		p.revision++
		err = p.reload()
	}
	return notices, fileError("save", p.path, err)
}

// surveyDates surveys a column in the reports of one import, and puts their cells in cells.
func (s *shelf) surveyDates(ctx context.Context, imported int64, column int, order string, cells map[Key]string) (survey intake.DateSurvey, err error) {
	listings := slices.DeleteFunc(slices.Clone(s.listings), func(l project.Listing) bool { return l.Import != imported })
	for page := range slices.Chunk(listings, pageSize) {
		err := s.db.EachFirstRow(page[0].Key, page[len(page)-1].Key, func(key Key, row sheet.Row) {
			survey.Add(row.At(column), row.Number, order)
			if _, err := placeOf(page, key); err == nil { // one that was amended keeps its date
				cells[key] = row.At(column).String()
			}
		})
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return survey, err
		}
	}
	return survey, nil
}
