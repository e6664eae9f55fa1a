package sheet

import (
	"regexp"
	"strings"
)

// builtInFormats are the number formats that a workbook names by number alone (ECMA-376, 18.8.30).
var builtInFormats = map[int]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
	14: "mm-dd-yy", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM",
	20: "h:mm", 21: "h:mm:ss", 22: "m/d/yy h:mm", 37: "#,##0 ;(#,##0)", 38: "#,##0 ;[Red](#,##0)",
	39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;[Red](#,##0.00)", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mmss.0",
	48: "##0.0E+0", 49: "@",
}

func builtInFormat(id int) string {
	const shortDate = 14
	if id >= 27 && id <= 36 || id >= 50 && id <= 58 { // the date formats of East Asian Excel
		id = shortDate
	}
	return builtInFormats[id]
}

var (
	formatLiteral = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]`)
	elapsedTime   = regexp.MustCompile(`(?i)\[(h+|m+|s+)\]`)
	digitMask     = regexp.MustCompile(`^(?:0|"[^"]*"|\\.|[- /()])+$`)
	maskPart      = regexp.MustCompile(`"[^"]*"|\\.|.`)
)

// isDateFormat reports whether a format shows a date or a time of day. A duration counts as a number.
func isDateFormat(format string) bool {
	return strings.ContainsAny(formatLiteral.ReplaceAllString(format, ""), "ymdhsYMDHS") && !elapsedTime.MatchString(format)
}

// padDigits shows a whole number through a format such as 00000 or 000\-0000, which is how workbooks
// hold identifiers. Any other format could round, and is ignored.
func padDigits(number, format string) string {
	if !strings.Contains(format, "00") || strings.ContainsAny(number, "-.eE") || !digitMask.MatchString(format) {
		return number
	}
	parts := maskPart.FindAllString(format, -1)
	first := -1
	for i := len(parts) - 1; i >= 0; i-- {
		if parts[i] != "0" {
			parts[i] = strings.Trim(strings.TrimPrefix(parts[i], `\`), `"`)
			continue
		}
		first = i
		if number != "" {
			parts[i], number = number[len(number)-1:], number[:len(number)-1]
		}
	}
	if first < 0 {
		return number
	}
	parts[first] = number + parts[first]
	return strings.Join(parts, "")
}

// padDecimals adds the trailing zeros of a format such as 0.00, and never rounds.
func padDecimals(number, format string) string {
	zeros, ok := strings.CutPrefix(format, "0.")
	whole, decimals, _ := strings.Cut(number, ".")
	if !ok || strings.Trim(zeros, "0") != "" || len(decimals) >= len(zeros) || strings.ContainsAny(number, "eE") {
		return number
	}
	return whole + "." + decimals + zeros[len(decimals):]
}
