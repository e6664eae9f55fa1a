package train

import (
	"math"
	"testing"
)

func TestBothFormsOfAdamTakeTheSameSteps(t *testing.T) {
	recipe := must(NewRecipe(Full, Attention, Setting{Hidden: 32}))
	recipe.WeightDecay, recipe.Clip = 5, 0.5 // so that both show
	d, m := processor(t), tinyModel(recipe, tinyBERT(), "a", "b")
	batch := madeUp(m, []int{5, 30, 12, 9})
	loop, byGraph := must(newTrainer(d, m, recipe, nil)), must(newTrainer(d, m, recipe, nil))
	defer loop.close()
	defer byGraph.close()
	byGraph.onProcessor = false
	for step := 1; step <= 3; step++ { // Both get the loop's gradients, since Adam magnifies the noise in one that is nearly 0.
		first, second := must(loop.gradients(batch, step)), must(loop.gradients(batch, step))
		must(loop.descend(first, step, 0.7))
		must(byGraph.descend(second, step, 0.7))
	}
	for name, tensor := range loop.state {
		want := must(byGraph.state[name].Floats())
		for i, got := range must(tensor.Floats()) {
			if !(math.Abs(float64(got-want[i])) <= 1e-8+1e-5*math.Abs(float64(want[i]))) {
				t.Fatalf("%s[%d] is %g by the loop, and %g by the graph", name, i, got, want[i])
			}
		}
	}
}
