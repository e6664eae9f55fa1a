package engine

import "time"

// Progress says how far a long job has come.
type Progress struct {
	Stage string        // such as "Reading" or "Labelling"
	Done  int           // rows, reports or steps
	Total int           // 0 if it is not known
	Left  time.Duration // an estimate; 0 until there is one
}

// ProgressFunc is told of progress, on the goroutine that does the job. It may be nil.
type ProgressFunc func(Progress)

// meter reports a stage's progress at most ten times a second, and always at its start and end.
type meter struct {
	tell          ProgressFunc
	stage         string
	first, total  int
	started, told time.Time
}

func startMeter(tell ProgressFunc, stage string, done, total int) *meter {
	m := &meter{tell: tell, stage: stage, first: done, total: total, started: time.Now()}
	m.set(done)
	m.told = time.Time{} // the first results are shown at once
	return m
}

func (m *meter) set(done int) {
	if m.tell == nil || time.Since(m.told) < time.Second/10 && done != m.total {
		return
	}
	m.told = time.Now()
	p := Progress{Stage: m.stage, Done: done, Total: m.total}
	if spent := m.told.Sub(m.started); spent > 2*time.Second && done > m.first && done < m.total {
		p.Left = time.Duration(float64(spent) * float64(m.total-done) / float64(done-m.first))
	}
	m.tell(p)
}
