package main

import (
	"context"
	"fmt"
	"slices"

	"radlabel/engine/internal/teach"
)

// doubts turns some answers over, and counts those that Doubts finds.
func (s *simulation) doubts(ctx context.Context, category string) error {
	const planted = 10
	t, teacher, err := s.begin(category)
	if err != nil {
		return err
	}
	defer teacher.Close()
	var f figures
	for seed := 1; seed <= s.seeds; seed++ {
		decisions, wrong := t.mixed(seed), map[int64]bool{}
		for i := range planted {
			decisions[i].Yes, wrong[decisions[i].Key] = !decisions[i].Yes, true
		}
		doubts, err := teacher.Doubts(ctx, decisions)
		if err != nil {
			return err
		}
		f.add("doubted", float64(len(doubts)))
		f.add(fmt.Sprintf("found, of %d planted", planted), float64(len(slices.DeleteFunc(doubts, func(d teach.Scored) bool { return !wrong[d.Key] }))))
	}
	f.print()
	return nil
}
