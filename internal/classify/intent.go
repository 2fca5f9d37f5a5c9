package classify

import (
	"regexp"
	"strings"
	"sync"

	"github.com/git-zerg/git-zerg/internal/git/message"
)

// intent is what a subject says that its commit does.
type intent int

const (
	unstated intent = iota
	answersReview
	repairs
	adds
	docsOrTests
	releases
)

type intentPattern struct {
	intent  intent
	pattern *regexp.Regexp
}

var intents = sync.OnceValue(func() []intentPattern {
	const area, scope = `^(\S+: )?`, `(\(.*\))?: `
	return []intentPattern{
		{answersReview, regexp.MustCompile(`\b(address|appl[yi]|incorporat|fix|per |from |after ).*` +
			`\b(review|feedback|suggestions?)\b|` +
			`^review:|\b(review|pr) (comments?|notes|feedback|fixes|changes)\b`)},
		{releases, regexp.MustCompile(`^(chore\(release\)|\[\S*release\S*\])|` + area +
			`((prepare|bump) .*\b(release|version)\b|release v?\d|v?\d+\.\d+\S*$)`)},
		{adds, regexp.MustCompile(area + `(add|adds|added|implement|introduce|support)\b|^feat\b`)},
		{repairs, regexp.MustCompile(area + `(fix|correct|address)|^(fix|style|chore)` + scope)},
		{docsOrTests, regexp.MustCompile(`^(docs|test)` + scope)},
	}
})

// AnswersReview recognises a subject such as "Address review comments".
func AnswersReview(subject string) bool { return intentOf(subject, false) == answersReview }

func intentOf(subject string, noise bool) intent {
	_, subject = message.CutTicket(subject)
	subject = strings.ToLower(subject)
	for _, candidate := range intents() {
		if candidate.pattern.MatchString(subject) {
			return candidate.intent
		}
	}
	if noise {
		return repairs
	}
	return unstated
}
