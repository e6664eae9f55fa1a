package intake

import (
	"regexp"
	"strings"
	"unicode"
)

var wordBreak = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// nameWords splits a name such as "ReportText" or "PAT_MRN_ID" into words in lower case.
func nameWords(name string) []string {
	name = strings.ToLower(wordBreak.ReplaceAllString(name, "$1 $2"))
	return strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// namePattern matches the words of a column's name, joined by single spaces.
type namePattern struct{ *regexp.Regexp }

func pattern(expression string) namePattern { return namePattern{regexp.MustCompile(expression)} }

func (p namePattern) matches(name string) bool {
	return p.MatchString(strings.Join(nameWords(name), " "))
}

// What hospital systems call their columns.
var (
	wholeReportName = pattern(`(report|narrative|text|txt|\bbody|\bbefund|compte rendu|informe|referto|verslag|\bresults?)( ?(text|txt|body|content|value))?( ?\d+)?$`)
	reportPartName  = pattern(`(findings?|impressions?|conclusions?|opinion|addend(um|a))( ?(text|txt))?( ?\d+)?$`)
	requestName     = pattern(`history|indication|reason|question|request|referr|comment|remark|details|\bbody (part|region)`)
	patientName     = pattern(`\b(mrn|chi|pid|empi)\b|\b(patient|pat|pt|subject|participant|person|nhs|hospital|hosp|medical record) ?(id|no|nr|num|number|key|code|identifier)\b|^(patient|subject)$`)
	lineName        = pattern(`^((report|text|note|obx) ?)?(line|seq|sequence|set) ?(id|no|nr|num|number)?$`)
	examDateName    = pattern(`(exam|study|event|scan|proc|perform|service)\w* ?(date|dt|time)|^date( of (exam|study|scan)\w*)?$`)
	otherDateName   = pattern(`date|\b(dt|dttm|dos|fecha|data|performed|examined)\b|datum`)
	notExamDateName = pattern(`birth|\bdob\b|death|died|geb|naiss|naci|nascita|update|export|extract|print|admi|discharge|referr|request|order|surgery|diagnos`)

	// idNames goes from the surest name to the least sure.
	idNames = []namePattern{
		pattern(`accession( ?(id|no|nr|num|number))?$|\bacc( ?(id|no|nr|num|number))?$`),
		pattern(`\b(report|exam|examination|study|order|order proc|event|scan|case|note|request|record) ?(id|no|nr|num|number|key|uid)\b`),
		pattern(`^(id|identifier|uid|key)$`),
	}
)

// familiarity rates a column's name: 2 for that of a report, 1 for another that is known, else 0.
func familiarity(name string) int {
	if wholeReportName.matches(name) || reportPartName.matches(name) {
		return 2
	}
	for _, p := range append([]namePattern{patientName, lineName, examDateName}, idNames...) {
		if p.matches(name) {
			return 1
		}
	}
	return 0
}
