package sheet

import (
	"html"
	"regexp"
	"strings"
)

var (
	// A tag's attributes must have values, so that "signal <b and >a" in a report stays text.
	htmlTag = regexp.MustCompile(`(?i)<!--|<![a-z\[][^<>]*>|<\?xml[^<>]*>|</?([a-z][a-z0-9]*(?::[a-z]+)?)` +
		`(?:\s+(?:[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+)|nowrap|noshade))*\s*/?>`)
	htmlEntity = regexp.MustCompile(`&(?:[a-zA-Z]{2,8}\d{0,2}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});`)
	blankLines = regexp.MustCompile(` *\n\s*`)
)

// htmlBreaks holds the elements that are known, and what stands for each in plain text. Others, such
// as the <NAME> that a de-identifier leaves, are part of the report.
var htmlBreaks = func() map[string]string {
	breaks := map[string]string{"td": " ", "th": " "}
	for name := range strings.FieldsSeq("p br div li tr hr h1 h2 h3 h4 h5 h6 ul ol dl dt dd pre table caption blockquote center section article") {
		breaks[name] = "\n"
	}
	for name := range strings.FieldsSeq("html head body meta link title style script a b i u s em strong span font sub sup small big tt mark img tbody thead tfoot col colgroup o:p") {
		breaks[name] = ""
	}
	return breaks
}()

func htmlText(source string) string {
	if !strings.Contains(source, "<") {
		return unescapeEntities(source)
	}
	var out strings.Builder
	marked := false
	for rest := source; rest != ""; {
		m := htmlTag.FindStringSubmatchIndex(rest)
		if m == nil {
			out.WriteString(unescapeEntities(rest))
			break
		}
		out.WriteString(unescapeEntities(rest[:m[0]]))
		tag, name := rest[m[0]:m[1]], ""
		if m[2] >= 0 {
			name = strings.ToLower(rest[m[2]:m[3]])
		}
		rest = rest[m[1]:]
		replacement, known := htmlBreaks[name]
		if closer := hiddenUntil(tag, name); closer != nil {
			end := closer.FindStringIndex(rest)
			if end == nil { // never closed: better to read it than to lose a finding
				out.WriteString(unescapeEntities(rest))
				break
			}
			rest = rest[end[1]:]
		} else if !known && name != "" {
			out.WriteString(tag)
			continue
		}
		marked = true
		out.WriteString(replacement)
	}
	if marked {
		return blankLines.ReplaceAllString(out.String(), "\n")
	}
	return out.String()
}

var htmlClosers = map[string]*regexp.Regexp{
	"<!--":   regexp.MustCompile(`-->`),
	"style":  regexp.MustCompile(`(?i)</style\s*>`),
	"script": regexp.MustCompile(`(?i)</script\s*>`),
	"title":  regexp.MustCompile(`(?i)</title\s*>`),
}

// hiddenUntil returns what ends the content of a tag, if browsers do not show that content.
func hiddenUntil(tag, name string) *regexp.Regexp {
	if name == "" {
		return htmlClosers[tag]
	}
	if strings.HasPrefix(tag, "</") || strings.HasSuffix(tag, "/>") {
		return nil
	}
	return htmlClosers[name]
}

// unescapeEntities asks for the semicolon, which browsers do not: "T1&micro" is no entity.
func unescapeEntities(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return htmlEntity.ReplaceAllStringFunc(text, html.UnescapeString)
}
