package intake

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"radlabel/engine/internal/sheet"
)

// The orders of a date such as 03/04/05. Project files store them.
const (
	DayFirst   = "dmy"
	MonthFirst = "mdy"
	YearFirst  = "ymd" // never guessed, since a year of four digits shows itself
)

const dateRest = `(?:$|[\sT,:_]+(.*))`

var (
	weekday     = regexp.MustCompile(`(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]*\s+`)
	serialDate  = regexp.MustCompile(`^[2-6]\d{4}(\.\d+)?$`) // from 1954 to 2091
	compactDate = regexp.MustCompile(`^(\d{8})(?:[T ]?(\d\d)(\d\d)(\d\d)?(?:\.\d+)?(?:Z|[+-]\d{4})?$|` + dateRest + `)`)
	numericDate = regexp.MustCompile(`^(\d{1,4})[-/. ] ?(\d\d?)[-/. ] ?(\d{1,4})\.?` + dateRest)
	dayAndMonth = regexp.MustCompile(`^(\d{1,4})(?i:st|nd|rd|th|er)?(?: of)?[-/. ]*(\pL{3,})[-/., ]*(\d{1,4})` + dateRest)
	monthAndDay = regexp.MustCompile(`^(\pL{3,})[-/. ]*(\d\d?)(?i:st|nd|rd|th)?[-/., ]+(\d{2,4})` + dateRest)
	clockTime   = regexp.MustCompile(`(?i)^(?:at |- )?(\d\d?)[:.h]?(\d\d)(?:[:.]?(\d\d))?(?:[.,:]\d+)? ?(?:([ap])\.?m\b)?`)
)

// monthNames holds the months in English, German, French, Spanish, Italian, Dutch and Portuguese.
var monthNames = [12]string{
	"january januar janvier enero gennaio januari janeiro", "february februar février fevrier febrero febbraio februari fevereiro",
	"march märz mrz mars marzo maart mrt março", "april avril abril aprile", "may mai mayo maggio mei maio",
	"june juni juin junio giugno junho", "july juli juillet julio luglio julho", "august août aout agosto augustus",
	"september septembre septiembre settembre setembro", "october oktober octobre octubre ottobre outubro",
	"november novembre noviembre novembro", "december dezember décembre decembre diciembre dicembre dezembro",
}

// monthOf returns the number of the only month whose name starts so, or "".
func monthOf(word string) (month string) {
	for i, names := range monthNames {
		if strings.Contains(" "+names, " "+strings.ToLower(word)) {
			if month != "" {
				return ""
			}
			month = strconv.Itoa(i + 1)
		}
	}
	return month
}

// ReadDate returns a date in ISO 8601, with its time of day if it has one. It returns "" for what is no date, and
// with no order, for one that could be two. A time zone is ignored: the day is the one that is written.
func ReadDate(text, order string) string {
	dayFirst, monthFirst := readings(text, order == YearFirst)
	switch {
	case order == DayFirst, order == "" && monthFirst == "":
		return dayFirst
	case order == MonthFirst, order == "" && dayFirst == "", dayFirst == monthFirst:
		return monthFirst
	}
	return ""
}

// readings returns a text's date if the day comes first, and if the month does.
func readings(text string, yearFirst bool) (dayFirst, monthFirst string) {
	const longest = 64
	if text = identifier(sheet.Cell{Value: text}); text == "" || len(text) > longest {
		return "", ""
	}
	text = weekday.ReplaceAllString(strings.Join(strings.Fields(text), " "), "")
	both := func(date string) (string, string) { return date, date }
	if m := numericDate.FindStringSubmatch(text); m != nil {
		if len(m[1]) == 4 || yearFirst {
			return both(isoDate(m[1], m[2], m[3], m[4]))
		}
		return isoDate(m[3], m[2], m[1], m[4]), isoDate(m[3], m[1], m[2], m[4])
	}
	if serialDate.MatchString(text) {
		date, _, _ := strings.Cut(sheet.Cell{Kind: sheet.Date, Value: text}.String(), ".")
		return both(date)
	}
	if m := compactDate.FindStringSubmatch(text); m != nil {
		digits, clock := m[1], m[2]+m[3]+m[4]+m[5]
		if date := isoDate(digits[:4], digits[4:6], digits[6:], clock); date != "" {
			return both(date)
		}
		return isoDate(digits[4:], digits[2:4], digits[:2], clock), isoDate(digits[4:], digits[:2], digits[2:4], clock)
	}
	if m := dayAndMonth.FindStringSubmatch(text); m != nil {
		if len(m[1]) == 4 || yearFirst {
			m[1], m[3] = m[3], m[1]
		}
		return both(isoDate(m[3], monthOf(m[2]), m[1], m[4]))
	}
	if m := monthAndDay.FindStringSubmatch(text); m != nil {
		return both(isoDate(m[3], monthOf(m[1]), m[2], m[4]))
	}
	return "", ""
}

func atoi(digits string) int {
	n, _ := strconv.Atoi(digits) // 0 for none
	return n
}

// isoDate returns "" for a day that there never was, and for the years that databases use to mean none, such as 1900 and 9999.
func isoDate(year, month, day, clock string) string {
	y, m, d := atoi(year), atoi(month), atoi(day)
	if len(year) == 2 {
		y = 1970 + (y+30)%100
	}
	t := time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.UTC)
	if y <= 1901 || y >= 2099 || int(t.Month()) != m || t.Day() != d {
		return ""
	}
	c := clockTime.FindStringSubmatch(clock)
	if c == nil || atoi(c[1]) > 23 || atoi(c[2]) > 59 || atoi(c[3]) > 59 {
		return t.Format(time.DateOnly)
	}
	hour := atoi(c[1])
	if c[4] != "" {
		if hour %= 12; strings.EqualFold(c[4], "p") {
			hour += 12
		}
	}
	return t.Add(time.Duration(hour*3600+atoi(c[2])*60+atoi(c[3])) * time.Second).Format(time.DateTime)
}

// Day returns a date of ReadDate's without its time.
func Day(date string) string { return date[:min(len(date), len(time.DateOnly))] }
