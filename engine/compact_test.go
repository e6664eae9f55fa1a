package engine

import (
	"cmp"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"radlabel/engine/report"
)

func needVectorKernels(t *testing.T) {
	if !VectorKernels() {
		t.Skip("the compact model is too slow without the vector kernels")
	}
}

func predictionOf(row []report.Prediction, category string) report.Prediction {
	return row[slices.IndexFunc(row, func(p report.Prediction) bool { return p.Category == category })]
}

// A pair is right only if both of its reports are. The errors of the sealed suite are not to be read or trained for.
// The aim is 194 in both. The model falls short of it in the sealed suite, whose floor only catches a step back.
func TestBehaviourSuite(t *testing.T) {
	needVectorKernels(t)
	for file, floor := range map[string]int{"behaviour.tsv": 194, "behaviour_sealed.tsv": 188} {
		t.Run(file, func(t *testing.T) {
			content, err := os.ReadFile("testdata/" + file)
			noError(t, err)
			var pairs [][]string // case, category, yes, no
			var texts []string
			for _, line := range strings.Split(strings.TrimSpace(string(content)), "\n")[1:] {
				pair := strings.Split(strings.ReplaceAll(line, `\n`, "\n"), "\t")
				pairs, texts = append(pairs, pair), append(texts, pair[2], pair[3])
			}
			predictions := labelsOf(t, cmp.Or(os.Getenv("RADLABEL_TEST_MODEL"), compactName), texts...)
			right, wrong := 0, map[string]int{}
			for i, pair := range pairs {
				if predictionOf(predictions[2*i], pair[1]).Label && !predictionOf(predictions[2*i+1], pair[1]).Label {
					right++
				} else {
					wrong[pair[0]]++
				}
			}
			t.Logf("%d of %d pairs are right; wrong, by case: %v", right, len(pairs), wrong)
			if len(pairs) != 200 || right < floor {
				t.Errorf("at least %d of 200 must be right", floor)
			}
		})
	}
}

func TestTheLastSentenceOfAVeryLongReportIsFoundAndHighlighted(t *testing.T) {
	needVectorKernels(t)
	normal := strings.Repeat("The ventricles and sulci are normal in size. There is no restricted diffusion, haemorrhage or mass. "+
		"The major flow voids are preserved. The orbits and paranasal sinuses are clear. ", 70) // over 3,000 tokens
	predictions := labelsOf(t, compactName, normal, normal+"There is a 2 cm meningioma over the left frontal convexity.")
	without, with := predictionOf(predictions[0], "mass"), predictionOf(predictions[1], "mass")
	top := slices.MaxFunc(with.Attention, func(a, b report.Highlight) int { return cmp.Compare(a.Weight, b.Weight) })
	if without.Label || !with.Label || top.Start < len(normal) {
		t.Errorf("the scores are %.2f and %.2f, and the top word is at %d of %d", without.Score, with.Score, top.Start, len(normal))
	}
}

func TestUnheadedFindingsAfterAHistoryAreFound(t *testing.T) {
	needVectorKernels(t)
	const history = "History: headache and a breast carcinoma, ?metastases. "
	predictions := labelsOf(t, compactName,
		history+"There is a ring-enhancing metastasis in the right parietal lobe. The ventricles are normal.\nImpression: see above.",
		history+"There is no enhancing lesion. The ventricles are normal.\nImpression: see above.")
	same(t, [2]bool{predictionOf(predictions[0], "mass").Label, predictionOf(predictions[1], "mass").Label}, [2]bool{true, false})
}

func TestTheCompactModelIgnoresNeighbours(t *testing.T) {
	needVectorKernels(t)
	const text = "A small focus of high signal in the left thalamus, of uncertain age."
	alone := labelsOf(t, compactName, text)[0]
	among := labelsOf(t, compactName, append(slices.Repeat([]string{"A large glioma fills the right frontal lobe and crosses the midline to the left."}, 40), text)...)[40]
	for i := range alone {
		if math.Abs(alone[i].Score-among[i].Score) > 1e-5 {
			t.Errorf("%s is %v alone and %v among others", alone[i].Category, alone[i].Score, among[i].Score)
		}
	}
}

func TestTheCompactModelIsSmallAndCredited(t *testing.T) {
	card, err := DescribeModel("")
	noError(t, err)
	if card.Bytes >= 30e6 || len(card.Categories) != 6 || !strings.Contains(card.Categories[0].Data[0], "Kim et al.") {
		t.Errorf("got %+v", card)
	}
}
