package report

import "time"

// Estimate is a figure with its 95% interval. All three are NaN where there is nothing to count.
type Estimate struct{ Value, Low, High float64 }

// Stratum is a part of a population, from which some were drawn at random.
type Stratum struct {
	Name              string // such as "scores from 20% to 50%"
	Population, Drawn int
}

// Performance is how one rater's answers in a category compare with the reference. The counts are of the
// sample; the rest is weighted to the population.
type Performance struct {
	TruePositive, FalsePositive, TrueNegative, FalseNegative int

	Sensitivity, Specificity, PPV, NPV, F1, AUC Estimate

	ROC         []CurvePoint // sensitivity against one less specificity, from (0, 0) to (1, 1); nil without both answers
	Calibration []CurvePoint // the share of yeses against the mean score, in each band of scores that has reports
}

// CurvePoint is a point of a plot.
type CurvePoint struct{ X, Y float64 }

// Mistake is a report on which the model and the reference differ.
type Mistake struct {
	ID, Text string
	Score    float64
	Truth    bool
}

// Finding is what a validation found in one category.
type Finding struct {
	Category Category // with the threshold that was tested
	Model    Performance
	Mistakes []Mistake

	// With a second reader: each of the two against the consensus, with no AUC or curves, and their agreement before it.
	Readers []Performance
	Kappa   Estimate
}

// Validation is a test of a model against people's answers, with the facts that a paper's methods need.
type Validation struct {
	Program          string // with its version
	Model, ModelHash string
	Source           string    // the name of the file that the reports came from
	Made             time.Time // when these results were worked out
	Findings         []Finding

	Reports  int            // in the project or the file, with text
	Analysed int            // that have a reference answer
	Excluded map[string]int // from the sample or the file, by reason

	// The rest is zero for a file that came with its own labels.
	Locked       time.Time      // when the model and thresholds were, and the sample was drawn
	Ineligible   map[string]int // reports that could not be drawn, by reason
	ByPatient    bool           // patients were known, and one report of each could be drawn
	Strata       []Stratum      // one, for a simple random sample
	StratifiedBy string         // a category's title, or empty
	Readers      []string       // the first, and any second
	DoubleRead   int            // reports that both read
	Disagreed    int            // of those
	Unsettled    int            // of those; the first reader's answer stands for them
}
