package section

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestTheBuiltInSectionerHasTheBuiltInRules(t *testing.T) {
	want, err := DefaultSettings()
	if err != nil || !reflect.DeepEqual(builtin(t).Settings(), want) {
		t.Errorf("rules.json has changed since the sectioner was rebuilt (error: %v)", err)
	}
}

func TestBadSettingsGetAMessage(t *testing.T) {
	pattern := func(source string) func(*Settings) {
		return func(s *Settings) { s.Sections[impression].Patterns = []string{source} }
	}
	for _, c := range []struct {
		edit func(*Settings)
		want string
	}{
		{pattern("verdict("), `“verdict(” of impression cannot be used: missing closing )`},
		{pattern("a)(b"), "unexpected )"},
		{pattern("*"), "missing argument to repetition operator"},
		{pattern(`(?<=a)b`), "cannot be used"},
		{pattern(`\Qa`), "cannot be used"},
		{pattern("((a{999}){999}){999}"), "invalid repeat count"},
		{pattern(strings.Repeat("a?", 2000)), "longer than 500 characters"},
		{func(s *Settings) { s.Sections[history].Phrases = []string{"::"} }, `"::" of history must have a letter`},
		{func(s *Settings) { s.Sections[history].Name = " " }, "section 2 has no name"},
		{func(s *Settings) { s.Sections[history].Name = strings.Repeat("é", 41) }, "longer than 40 characters"},
		{func(s *Settings) { s.Sections[history].Name = "Findings" }, `two sections are called "findings"`},
		{func(s *Settings) { s.Sections = s.Sections[:3] }, "there are 3 sections"},
		{func(s *Settings) { s.Sections = slices.Repeat(s.Sections, 5) }, "at most 32"},
		{func(s *Settings) { s.FeaturesOff = []FeatureGroup{"colour"} }, `no feature group called "colour"`},
	} {
		settings := builtin(t).Settings()
		c.edit(&settings)
		if _, err := builtin(t).WithSettings(settings); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestNewRulesHoldAtOnce(t *testing.T) {
	const text = "Findings: No mass.\nComment: The scan is normal.\nScore 12: Repeat in a year.\nReported by Dr A Cole"
	s := edited(t, builtin(t), func(s *Settings) {
		s.Sections[impression].Name = "verdict"
		s.Sections = append(s.Sections, Definition{Name: "score", Patterns: []string{`score \d+`}})
	})
	for _, method := range methods {
		for part, want := range map[string]string{"The scan is normal": "verdict", "Repeat in a year": "score", "Reported by": "signoff"} {
			if got := sectionOf(s, method, text, part); got != want && (method == SVM || want != "signoff") {
				t.Errorf("%s: %q is %s, want %s", method, part, got, want)
			}
		}
	}
}

func TestAssigningAHeadingTakesItFromItsOldSection(t *testing.T) {
	s := edited(t, builtin(t), func(s *Settings) {
		if err := s.Assign("COMMENT", "findings"); err != nil {
			t.Fatal(err)
		}
	})
	if got := sectionOf(s, Rules, "History: A fall last week, and headache since then.\nComment: No bleed.", "No bleed"); got != "findings" {
		t.Errorf("got %s", got)
	}
	if got := sectionOf(builtin(t), Rules, "History: A fall.\nComment: No bleed.", "No bleed"); got != "impression" {
		t.Errorf("the built-in sectioner changed too: got %s", got)
	}
}
