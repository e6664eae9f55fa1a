package section

// echo is how much of a sentence is said elsewhere, in quarters of its longer words. An impression
// repeats what came earlier, and findings are repeated later. The very next sentence does not
// count, since it often goes on with the same subject.
type echo struct {
	earlier, later int
	onward         int // like earlier, for the sentence and the next two together
	toEnd          int // like earlier, in eighths, for the sentence and all that follow
	pairs          int // how many pairs of neighbouring words came earlier, in either order; up to 3
}

func echoesOf(d *document) []echo {
	stems, echoes := reachOfStems(d), make([]echo, len(d.words))
	var long, earlier [3]int // of the sentence and the next two
	var allLong, allEarlier int
	for i := len(d.words) - 1; i >= 0; i-- {
		long, earlier = [3]int{0, long[0], long[1]}, [3]int{0, earlier[0], earlier[1]}
		later := 0
		for _, w := range d.words[i] {
			if w.long {
				r := stems[w.stem]
				long[0]++
				earlier[0] += flag(r.first < i-1)
				later += flag(r.last > i+1)
			}
		}
		allLong, allEarlier = allLong+long[0], allEarlier+earlier[0]
		echoes[i] = echo{
			earlier: quarters(earlier[0], long[0]), later: quarters(later, long[0]),
			onward: quarters(earlier[0]+earlier[1]+earlier[2], long[0]+long[1]+long[2]),
			toEnd:  quarters(2*allEarlier, allLong),
		}
	}
	countPairs(d, echoes)
	return echoes
}

// reach is the first and last sentence that have a word.
type reach struct{ first, last int }

func reachOfStems(d *document) map[key]reach {
	stems := make(map[key]reach, len(d.text)/16)
	for i, words := range d.words {
		for _, w := range words {
			if !w.long {
				continue
			}
			r, met := stems[w.stem]
			if !met {
				r.first = i
			}
			stems[w.stem] = reach{r.first, i}
		}
	}
	return stems
}

func countPairs(d *document, echoes []echo) {
	firstMet := make(map[key]int, len(d.text)/16)
	for i, words := range d.words {
		previous := edgeWord
		for _, w := range words {
			if !w.long {
				continue
			}
			pair := min(previous, w.stem).and(max(previous, w.stem))
			if first, met := firstMet[pair]; !met {
				firstMet[pair] = i
			} else if first < i-1 && previous != edgeWord {
				echoes[i].pairs = min(echoes[i].pairs+1, 3)
			}
			previous = w.stem
		}
	}
}

func quarters(part, whole int) int { return 4 * part / (whole + 1) }
