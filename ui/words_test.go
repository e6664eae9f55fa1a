package ui

import (
	"testing"
	"time"
)

func TestAnEstimateIsNoMorePreciseThanItCanBe(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0:                            "",
		59 * time.Second:             "under a minute left",
		4*time.Minute + time.Second:  "about 4 min left",
		90 * time.Minute:             "about 1 h 30 min left",
		5*time.Hour + 40*time.Minute: "about 6 hours left",
	} {
		if got := timeLeft(d); got != want {
			t.Errorf("timeLeft(%v) = %q, want %q", d, got, want)
		}
	}
}
