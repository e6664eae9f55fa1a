package project

import (
	"cmp"
	"context"
	"database/sql"
	"iter"
	"maps"
	"os/user"
	"slices"
	"time"
)

const (
	addDecision = `INSERT INTO decisions (step, report, text, kind, subject, value, source, reviewer, made_at) `
	// Steps only grow, so the last entry has the highest, and the log need not be read through.
	nextStep = `(coalesce((SELECT step FROM decisions ORDER BY id DESC LIMIT 1), 0) + 1)`
)

// Exclusion is the subject of the decision to leave a report out. No category has this name.
const Exclusion = ""

// The values of a label.
const (
	Yes = "1"
	No  = "0"
)

// The sources of the steps that only move through the others.
const (
	sourceUndo = "undo"
	sourceRedo = "redo"
)

// Step is one action, whose decisions are undone together.
type Step struct {
	Source, Reviewer string
	Time             time.Time
	Decisions        []*Decision
}

// Decision answers one question on one report. It never changes once it is in a Log.
type Decision struct {
	Report  int64
	Subject string // a category's name, or Exclusion
	Value   string // Yes or No; or the reason to exclude, which is empty for a report that is to be kept
	Step    *Step
	Stale   bool // it was made on a text that has been amended since

	id       int64
	replaced *Decision
}

// Decided holds the decisions that count for a report, by subject. It is replaced, never changed.
type Decided map[string]*Decision

// Log is the decisions on labels and exclusions, as they stand. It is not safe for concurrent use.
type Log struct {
	Reviewer string // of the steps to come; if empty, the name that the user is logged in under

	db           *DB
	byReport     map[int64]Decided
	counts       map[[2]string]int // of those that count, by subject and value
	done, undone []*Step
}

// ReadLog plays the stored decisions through, so that they can still be undone on another day. Those on
// a report that has been replaced become decisions on its successor.
func (db *DB) ReadLog() (*Log, error) {
	successors, err := db.successors()
	if err != nil {
		return nil, err
	}
	l := &Log{db: db, byReport: map[int64]Decided{}, counts: map[[2]string]int{}}
	var steps []*Step
	var number, last, text int64
	var d Decision
	var source, reviewer, madeAt string
	err = db.each(`SELECT id, step, report, coalesce(text, 0), subject, coalesce(value, ''), source, reviewer, made_at FROM decisions
		WHERE kind IN ('label', 'exclusion') ORDER BY id`, nil,
		[]any{&d.id, &number, &d.Report, &text, &d.Subject, &d.Value, &source, &reviewer, &madeAt}, func() error {
			if len(steps) == 0 || number != last {
				at, err := time.Parse(time.RFC3339, madeAt)
				if err != nil {
					return errDamaged
				}
				d.Step, last = &Step{Source: source, Reviewer: reviewer, Time: at}, number
				steps = append(steps, d.Step)
			}
			next, replaced := successors[d.Report]
			d.Report, d.Stale = max(d.Report, next.Key), replaced && next.Text != text
			d.Step.Decisions = append(d.Step.Decisions, new(d))
			return nil
		})
	if err != nil {
		return nil, err
	}
	for _, s := range steps {
		if s.Source == sourceUndo && len(l.done) == 0 || s.Source == sourceRedo && len(l.undone) == 0 {
			return nil, errDamaged
		}
		l.play(s)
	}
	return l, nil
}

func (l *Log) play(s *Step) {
	switch s.Source {
	case sourceUndo:
		s, l.done = l.done[len(l.done)-1], l.done[:len(l.done)-1]
		l.undone = append(l.undone, s)
		for _, d := range s.Decisions {
			l.set(d, d.replaced)
		}
		return
	case sourceRedo:
		s, l.undone = l.undone[len(l.undone)-1], l.undone[:len(l.undone)-1]
	default:
		l.undone = nil
	}
	l.done = append(l.done, s)
	for _, d := range s.Decisions {
		d.replaced = l.byReport[d.Report][d.Subject]
		l.set(d, d)
	}
}

// set makes answer, which may be nil, the one that counts for question's report and subject.
func (l *Log) set(question, answer *Decision) {
	decided := Decided{}
	maps.Copy(decided, l.byReport[question.Report])
	if old := decided[question.Subject]; old != nil {
		l.counts[[2]string{old.Subject, old.Value}]--
		delete(decided, old.Subject)
	}
	if answer != nil {
		l.counts[[2]string{answer.Subject, answer.Value}]++
		decided[answer.Subject] = answer
	}
	if l.byReport[question.Report] = decided; len(decided) == 0 {
		delete(l.byReport, question.Report)
	}
}

// Of returns the decisions that count for a report.
func (l *Log) Of(report int64) Decided { return l.byReport[report] }

// Any tells whether any decision counts.
func (l *Log) Any() bool { return len(l.byReport) > 0 }

// Count returns how many reports have that answer.
func (l *Log) Count(subject, value string) int { return l.counts[[2]string{subject, value}] }

// Mentions tells whether a step that can be undone or redone is about a subject.
func (l *Log) Mentions(subject string) bool {
	return slices.ContainsFunc(slices.Concat(l.done, l.undone), func(s *Step) bool {
		return slices.ContainsFunc(s.Decisions, func(d *Decision) bool { return d.Subject == subject })
	})
}

// On goes through the decisions that count for a subject, oldest first, but for stale ones.
func (l *Log) On(subject string) iter.Seq[*Decision] {
	return func(yield func(*Decision) bool) {
		for _, s := range l.done {
			for _, d := range s.Decisions {
				if d.Subject == subject && !d.Stale && l.byReport[d.Report][subject] == d && !yield(d) {
					return
				}
			}
		}
	}
}

// Depth returns how many steps can be undone, and how many redone.
func (l *Log) Depth() (undo, redo int) { return len(l.done), len(l.undone) }

// Add stores decisions as one step, all or none. No two may answer the same question.
func (l *Log) Add(ctx context.Context, source string, decisions []*Decision) error {
	if len(decisions) == 0 {
		return nil
	}
	return l.store(ctx, source, decisions)
}

// Undo takes back the last step and returns it, or nil if there is none.
func (l *Log) Undo() (*Step, error) { return l.move(sourceUndo, l.done) }

// Redo restores the step that was undone last and returns it, or nil if there is none.
func (l *Log) Redo() (*Step, error) { return l.move(sourceRedo, l.undone) }

func (l *Log) move(source string, from []*Step) (*Step, error) {
	if len(from) == 0 {
		return nil, nil
	}
	s := from[len(from)-1]
	return s, l.store(context.Background(), source, s.Decisions)
}

// store writes a step, and plays it only once it is on the disk.
func (l *Log) store(ctx context.Context, source string, decisions []*Decision) error {
	s := &Step{Source: source, Reviewer: cmp.Or(l.Reviewer, reviewer()), Time: time.Now().UTC().Truncate(time.Second), Decisions: decisions}
	err := l.db.write(ctx, func(tx *sql.Tx) error {
		var number int64
		err := tx.QueryRow(`SELECT ` + nextStep).Scan(&number)
		if err != nil {
			return err
		}
		add, err := tx.Prepare(`INSERT INTO decisions (step, report, text, kind, subject, value, source, reviewer, made_at, undoes)
			VALUES (?1, ?2, (SELECT text FROM reports WHERE id = ?2), iif(?3 = '', 'exclusion', 'label'), ?3, ?4, ?5, ?6, ?7, ?8)`)
		for i := 0; err == nil && i < len(decisions); i++ {
			err = cmp.Or(ctx.Err(), s.insert(add, number, decisions[i]))
		}
		return err
	})
	if err == nil {
		l.play(s)
	}
	return err
}

func (s *Step) insert(add *sql.Stmt, number int64, d *Decision) error {
	value, undoes := any(d.Value), any(nil)
	if s.Source == sourceUndo || s.Source == sourceRedo {
		undoes = d.id
	}
	if s.Source == sourceUndo {
		if value = nil; d.replaced != nil {
			value = d.replaced.Value
		}
	}
	added, err := add.Exec(number, d.Report, d.Subject, value, s.Source, s.Reviewer, s.Time.Format(time.RFC3339), undoes)
	if err == nil && undoes == nil {
		d.Step = s
		d.id, err = added.LastInsertId()
	}
	return err
}

// reviewer is the name that the user is logged in under, if the system gives it.
func reviewer() string {
	if u, err := user.Current(); err == nil {
		return u.Username
	}
	return ""
}
