package teach

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"radlabel/engine/internal/model"
	"radlabel/engine/report"
)

const (
	cacheBytes = 400 << 20
	readAtOnce = 128 // reports
)

// cache keeps what the frozen encoder made of each text, and forgets the least recently used.
type cache struct {
	splitter *model.Splitter
	runner   *model.Runner

	entries     map[textKey]*entry
	size, limit int // bytes
	clock       int
}

type textKey [sha256.Size]byte

type entry struct {
	states *model.States
	used   int
}

func keyOf(r report.Report) textKey {
	return sha256.Sum256(fmt.Append(nil, r.Unread, r.Text))
}

func sizeOf(s *model.States) int { return cap(s.Values) + 8*s.Len() }

// read returns each report's states.
func (c *cache) read(ctx context.Context, reports []report.Report, progress meter) ([]*model.States, error) {
	c.clock++
	all := make([]*model.States, len(reports))
	var missing []int
	for i, r := range reports {
		if e := c.entries[keyOf(r)]; e != nil {
			all[i], e.used = e.states, c.clock
		} else {
			missing = append(missing, i)
		}
	}
	done := 0
	for chunk := range slices.Chunk(missing, readAtOnce) {
		windows := make([][]model.Window, len(chunk))
		for j, i := range chunk {
			_, windows[j] = c.splitter.Split(reports[i])
		}
		states, err := c.runner.States(ctx, windows)
		if err != nil {
			return nil, err
		}
		for j, i := range chunk {
			all[i] = states[j]
			c.put(keyOf(reports[i]), states[j])
		}
		done += len(chunk)
		progress.set(float64(done) / float64(len(missing)))
	}
	progress.set(1)
	return all, ctx.Err()
}

func (c *cache) put(key textKey, s *model.States) {
	if c.entries[key] != nil {
		return
	}
	c.entries[key], c.size = &entry{s, c.clock}, c.size+sizeOf(s)
	if c.size <= c.limit {
		return
	}
	keys := slices.SortedFunc(maps.Keys(c.entries), func(a, b textKey) int { return c.entries[a].used - c.entries[b].used })
	for _, old := range keys {
		if c.size <= c.limit-c.limit/16 { // Some room, or every text would cost a sort.
			break
		}
		c.size -= sizeOf(c.entries[old].states)
		delete(c.entries, old)
	}
}
