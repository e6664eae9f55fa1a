package model

import "context"

// Reading is what one head makes of one report, short of scoring it.
type Reading struct {
	Vector    []float32 // the tokens' states, weighed by the attention: the paper's c
	Attention []float32 // as in Result
}

// Read returns, for each report's windows, a reading for each head.
func (r *Runner) Read(ctx context.Context, reports [][]Window) ([][]Reading, error) {
	byReport, err := r.inBatches(ctx, reports, r.runPool)
	if err != nil {
		return nil, err
	}
	readings := make([][]Reading, len(reports))
	for i, windows := range byReport {
		for head := range r.heads {
			vector := make([]float32, r.encoder.Size.Hidden)
			readings[i] = append(readings[i], Reading{vector, join(windows, head, vector)})
		}
	}
	return readings, nil
}
