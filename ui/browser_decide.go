package ui

import (
	"cmp"
	"errors"
	"fmt"
	"unicode"

	"radlabel/engine"
)

// onRune takes letters as characters, not as keys: a key that opens a dialog would also be typed into it.
func (b *browser) onRune(r rune) {
	switch r = unicode.ToLower(r); {
	case b.onLetter[r] != nil:
		b.onLetter[r]()
	case r >= '1' && r <= '9' && int(r-'1') < len(b.detail.bars) && b.detail.use != selecting:
		b.toggle(b.detail.bars[r-'1'].Category.Name)
	case r == 'x':
		b.askExclusion()
	case r == 'k':
		b.keep()
	case r == 'm':
		b.similar()
	case r == 'i' && b.detail.identical.Visible():
		b.detail.identical.SetChecked(!b.detail.identical.Checked)
	default:
		b.w.onRune(r)
	}
}

// decision is an engine method that decides some reports.
type decision func(p *engine.Project, keys ...engine.Key) error

// decide applies a decision to the target, and to identical reports if that is ticked. The view moves on
// only once it is saved.
func (b *browser) decide(moveOn bool, do decision, onFailed func(error)) {
	key, identical := b.target, b.detail.identical.Checked
	if key == noReport {
		return
	}
	next := b.following()
	if moveOn && next != noReport {
		b.aim(next)
	}
	b.w.change(func(p *engine.Project) (err error) {
		keys := []engine.Key{key}
		if identical {
			if keys, err = p.Identical(key); err != nil {
				return err
			}
		}
		return do(p, keys...)
	}, func(err error) {
		switch {
		case err != nil:
			b.aim(b.detail.key)
			onFailed(err)
		case !moveOn || b.detail.key != key:
			b.say("")
		case next == noReport:
			b.atEnd = true
			b.say("That was the last in this list.")
		default:
			b.show(next)
		}
	})
}

// unlessSetAside refuses a label that would not show, or be exported.
func unlessSetAside(do decision) decision {
	return func(p *engine.Project, keys ...engine.Key) error {
		entries, err := p.Reports(keys[0])
		if err == nil && entries[0].Excluded+entries[0].Proposed != "" {
			err = errors.New("this report is excluded, or proposed for that, so it takes no labels; to label it, first press K or “Keep it”")
		}
		if err != nil {
			return err
		}
		return do(p, keys...)
	}
}

func (b *browser) toggle(category string) {
	b.detail.highlight(category)
	b.decide(false, unlessSetAside(func(p *engine.Project, keys ...engine.Key) error { return p.Toggle(category, keys...) }), b.w.showError)
}

func (b *browser) answer(category string, yes bool) {
	b.decide(true, unlessSetAside(func(p *engine.Project, keys ...engine.Key) error { return p.Decide(category, yes, keys...) }), b.w.showError)
}

func (b *browser) accept() { b.decide(true, (*engine.Project).Accept, b.w.showError) }

func (b *browser) keep() {
	if e := b.detail.entry; e.Key != b.target || e.Excluded+e.Proposed != "" {
		b.decide(false, (*engine.Project).Keep, b.w.showError)
	}
}

func (b *browser) askExclusion() {
	if b.target == noReport {
		return
	}
	reason := b.project.lastExclusion
	if e := b.detail.entry; e.Key == b.target {
		reason = cmp.Or(e.Excluded, e.Proposed, reason)
	}
	b.w.askReason("Its row stays in the export, with empty labels and this reason.", reason, nil, func(reason string, onFailed func(error)) {
		b.decide(true, func(p *engine.Project, keys ...engine.Key) error { return p.Exclude(reason, keys...) }, onFailed)
	})
}

func (b *browser) onUndo() { b.move((*engine.Project).Undo, "undo", "Undone") }
func (b *browser) onRedo() { b.move((*engine.Project).Redo, "redo", "Redone") }

// move undoes or redoes a step, and shows the first report that it was about.
func (b *browser) move(through func(*engine.Project) ([]engine.Key, error), verb, done string) {
	var keys []engine.Key
	b.w.change(func(p *engine.Project) (err error) {
		keys, err = through(p)
		return err
	}, func(err error) {
		if b.w.showError(err); len(keys) == 0 {
			b.say("There is nothing to " + verb + ".")
			return
		}
		b.goTo(keys[0])
		b.say(fmt.Sprintf("%s, in %s.", done, counted(len(keys), "report")))
	})
}
