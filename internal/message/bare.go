package message

import (
	"regexp"
	"strings"
	"sync"
)

var (
	ticket = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[?[A-Z][A-Z0-9]+-[0-9]+\]?:? +`) })
	aside  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\[(skip ci|ci skip|no ci)\]|(from|by|per) @[\w-]+|^\[pre-commit\.ci\] auto fixes.*`)
	})
	// idioms are phrases whose words, taken one by one, would say something.
	idioms = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("go fmt", "fmt", "cargo fmt", "fmt", "cargo clippy", "lint", "npm run", "run", "after rebase", "")
	})
)

// CutTicket parts a leading ticket key, such as ABC-12, from the rest of a subject.
func CutTicket(subject string) (key, rest string) {
	prefix := ticket().FindString(subject)
	return strings.Trim(prefix, "[]: "), subject[len(prefix):]
}

// bare returns a subject in lower case, without what tools and teams put around any subject.
func bare(subject string) (text string, hadTicket bool) {
	key, text := CutTicket(subject)
	text = aside().ReplaceAllString(strings.ToLower(text), "")
	return strings.TrimSpace(idioms().Replace(text)), key != ""
}
