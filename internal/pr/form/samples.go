package form

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// sampleLine matches a line that only shows how to close an issue, such as "closes #(another issue)".
var sampleLine = phrase.Pattern(
	`(?i)^(?:[-*+] +)?(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? *#\s?` + bracketed + `\.?$`)

// WithoutSamples returns a template without the sample lines for which the answers have no issue.
func WithoutSamples(template string, a Answers) string {
	f := Parse(template)
	filled := f.fillIssues(a)
	for _, l := range slices.Backward(f.Lines()) {
		used := slices.ContainsFunc(filled, func(answer Filled) bool { return answer.Start == l.Start })
		if !used && !l.code && l.visible == l.Text && sampleLine().MatchString(l.content()) {
			template = template[:l.Start] + template[min(l.End()+1, len(template)):]
		}
	}
	return template
}
