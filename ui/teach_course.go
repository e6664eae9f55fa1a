package ui

import (
	"context"
	"errors"
	"time"

	"radlabel/engine"
)

const (
	relearnEvery = 10 // steps, such as decisions
	suggestions  = 50 // enough to go on with while the next lesson is learnt
)

// course teaches one category to one model, in the background, as the decisions come.
type course struct {
	s        *teachScreen
	category string
	model    *model
	learner  repeater
	ctx      context.Context
	end      context.CancelFunc
	teacher  *engine.Teacher // only for the learner's job; nil until that has opened it
	turn     chan struct{}   // holds a token while the teacher is in use

	learnt   int  // the project's revision when the last round started
	learntOf int  // likewise, the row that the user had reached
	next     wish // what the next round does
	stop     context.CancelFunc
	progress engine.Progress

	lesson, thorough  *engine.Lesson // nil until there is one
	problem           error          // why there is no lesson
	curve             []engine.CurvePoint
	suggested, doubts []engine.Key
}

// wish is a round that the user asks for.
type wish int

const (
	quickLesson wish = iota
	thoroughEstimate
	thoroughLesson
)

func newCourse(s *teachScreen, category string, m *model) *course {
	c := &course{s: s, category: category, model: m, learnt: -relearnEvery, turn: make(chan struct{}, 1)}
	c.ctx, c.end = context.WithCancel(s.project.jobs.ctx)
	c.learner = repeater{jobs: s.project.jobs, prepare: c.round}
	context.AfterFunc(c.ctx, func() {
		if c.turn <- struct{}{}; c.teacher != nil {
			c.teacher.Close()
		}
		<-c.turn
	})
	return c
}

func (c *course) isBehind() bool { return c.s.project.info.Revision != c.learnt }

// keepUp starts a round when enough has changed, or when the user has run out of suggestions.
func (c *course) keepUp(runOut bool) {
	if c.s.project.info.Revision-c.learnt >= relearnEvery || c.isBehind() && c.lesson == nil || runOut && (c.isBehind() || c.learntOf != c.s.row) {
		c.ask(quickLesson)
	}
}

func (c *course) ask(w wish) {
	if c.model != nil && c.model.err == nil {
		c.next = max(c.next, w)
		c.learner.request()
	}
}

// tell shows something from the learner's job, unless the course has ended.
func (c *course) tell(ctx context.Context, show func()) {
	c.learner.jobs.tell(ctx, func() {
		show()
		c.s.panel.show()
	})
}

func (c *course) round() work {
	ctx, stop := context.WithCancel(c.ctx)
	project, o, n := c.s.project, c.model.options, suggestions+c.s.skipped()
	isFirst := c.suggested == nil
	do := map[wish]func(context.Context, engine.ProgressFunc) error{
		quickLesson: func(ctx context.Context, progress engine.ProgressFunc) error {
			return c.learn(ctx, n, isFirst, progress)
		},
		thoroughEstimate: c.estimate, thoroughLesson: c.learnThoroughly,
	}[c.next]
	if c.stop = stop; c.next == quickLesson {
		c.learnt, c.learntOf, c.stop = project.info.Revision, c.s.row, nil
	}
	c.next, c.progress = quickLesson, engine.Progress{Stage: "Learning"}
	return func(context.Context) func() {
		c.turn <- struct{}{}
		defer func() { <-c.turn }()
		err := ctx.Err()
		if err == nil && c.teacher == nil {
			c.teacher, err = project.OpenTeacher(ctx, o, c.category)
		}
		if err == nil {
			err = do(ctx, func(p engine.Progress) { c.tell(ctx, func() { c.progress = p }) })
		}
		return func() {
			if stop(); c.ctx.Err() == nil {
				c.progress, c.stop = engine.Progress{}, nil
				c.s.w.showError(err)
				c.s.showCount()
				c.s.panel.show()
			}
		}
	}
}

// learn shows each result as it comes, and first what the user is waiting for.
func (c *course) learn(ctx context.Context, n int, isFirst bool, progress engine.ProgressFunc) error {
	lesson, problem := c.teacher.Learn(ctx, progress)
	if problem != nil && !errors.Is(problem, engine.ErrTooFew) {
		return problem
	}
	c.tell(ctx, func() { c.lesson, c.problem = lesson, problem })
	if lesson != nil && isFirst { // the model's own first choice takes a while, since it must read the candidates
		if err := c.suggest(ctx, nil, n, progress); err != nil {
			return err
		}
	}
	err := c.suggest(ctx, lesson, n, progress)
	if err != nil {
		return err
	}
	var curve []engine.CurvePoint
	var doubts []engine.Key
	if lesson != nil {
		progress(engine.Progress{Stage: "Checking"})
		if curve, err = c.teacher.Curve(ctx); err == nil {
			doubts, err = c.teacher.Doubts(ctx)
		}
	}
	c.tell(ctx, func() { c.curve, c.doubts = curve, doubts })
	return err
}

func (c *course) suggest(ctx context.Context, lesson *engine.Lesson, n int, progress engine.ProgressFunc) error {
	suggested, err := c.teacher.Suggest(ctx, lesson, n, progress)
	if err == nil {
		c.tell(ctx, func() {
			c.suggested = suggested
			c.s.onSuggested(suggested)
		})
	}
	return err
}

func (c *course) estimate(ctx context.Context, progress engine.ProgressFunc) error {
	progress(engine.Progress{Stage: "Timing this computer"})
	length, err := c.teacher.EstimateThorough(ctx)
	if err == nil {
		c.tell(ctx, func() { c.offerThorough(length) })
	}
	return err
}

func (c *course) offerThorough(length time.Duration) {
	c.s.w.confirm("Learn thoroughly?", "On this computer it will take "+roughly(length)+". You can work meanwhile, and stop it, but changing the category ends it. "+
		"It gives the category an encoder of its own, so labelling will be slower. You will see its results before you choose.",
		"Start", func() {
			c.ask(thoroughLesson)
			c.s.panel.show()
		})
}

func (c *course) learnThoroughly(ctx context.Context, progress engine.ProgressFunc) error {
	lesson, err := c.teacher.LearnThoroughly(ctx, progress)
	if err == nil {
		c.tell(ctx, func() { c.thorough = lesson })
	}
	return err
}
