package prior

import (
	"strings"
	"testing"
)

func TestOnlyWhatIsSaidOfTheFindingCounts(t *testing.T) {
	for text, want := range map[string]string{
		"History: known meningioma.\nFindings: a 2 cm left frontal mass.": "known",
		"The left frontal\nmass is stable in size.":                       "stable",
		"There is a mass of 1.5 cm. It is unchanged.":                     "unchanged",
		"Recurrent tumour at the resection margin.":                       "recurrent",
		"A frontal mass.\nIMPRESSION: Stable appearances.":                "stable",
		"The mass is again seen, with no significant change.":             "seen before,unchanged",
		"No bleed, known glioma.":                                         "known",

		"Known hypertension, ?mass. There is a new mass.":        "",
		"Recurrent headaches. A left frontal mass.":              "",
		"A left frontal mass. The left ventricle is stable.":     "",
		"A new mass. No recurrent tumour at the old site.":       "",
		"A mass of unknown nature, not previously seen.":         "",
		"A new mass. Stable haematoma, with little mass effect.": "",
		"Known glaucoma. A mass.":                                "",
	} {
		if got := strings.Join(Cues(text, []string{"Mass", "left"}), ","); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
