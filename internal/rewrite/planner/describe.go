package planner

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// describe returns a subject in conventional form: as it is if it has that form,
// and otherwise with a type and scope inferred from its words and its paths.
func describe(subject string, changes []object.Change) message.Conventional {
	if c, ok := message.ParseConventional(subject); ok {
		return c
	}
	if reverted, ok := (message.Message{Subject: subject}).Reverts(); ok {
		return message.Conventional{Type: message.Revert, Description: reverted.Subject}
	}
	c := message.Conventional{Scope: soleArea(changes), Description: subject}
	if key, rest := message.CutTicket(subject); key != "" && rest != "" {
		c = describe(rest, changes)
		c.Description += " (" + key + ")"
		return c
	}
	withSpace := strings.Replace(subject, ":", ": ", 1)
	if unspaced, ok := message.ParseConventional(withSpace); ok && !strings.Contains(subject, "::") {
		return unspaced
	}
	if area, rest, ok := strings.Cut(subject, ": "); ok && !strings.ContainsAny(area, " ()") && rest != "" {
		c.Description = rest
		if c.Type = typeOfVerb(area); c.Type == "" {
			c.Scope = strings.ToLower(area)
		}
	}
	c.Description = lowerFirst(strings.TrimSpace(c.Description))
	if !strings.HasSuffix(c.Description, "..") {
		c.Description = strings.TrimSuffix(c.Description, ".")
	}
	c.Type = cmp.Or(typeOfPaths(changes), c.Type, typeOfWords(c.Description), typeOfShape(changes))
	if verb, rest, _ := strings.Cut(c.Description, " "); verb == string(c.Type) && rest != "" {
		c.Description = rest
	}
	if c.Type == message.CI || c.Scope == string(c.Type) || typeOfPath(c.Scope+"/x") == c.Type {
		c.Scope = ""
	}
	return c
}

// lowerFirst lowers a capital that only starts the sentence, not one of a name like API or GitHub.
func lowerFirst(text string) string {
	word, _, _ := strings.Cut(text, " ")
	first, size := utf8.DecodeRuneInString(word)
	if !unicode.IsUpper(first) || size == len(word) || strings.ContainsFunc(word[size:], unicode.IsUpper) {
		return text
	}
	return string(unicode.ToLower(first)) + text[size:]
}

// typeOfWords goes by the first verb that tells, except that any word of speed
// or of a fault outweighs a verb as weak as "improve" or "update".
func typeOfWords(description string) message.Type {
	words := strings.FieldsFunc(strings.ToLower(description), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) > 0 && typeOfVerb(words[0]) != "" {
		return typeOfVerb(words[0])
	}
	for _, word := range words {
		switch {
		case phrase.IsOneOf(word, "faster performance perf latency allocations speed"):
			return message.Perf
		case phrase.IsOneOf(word, "fix fixes bug crash crashes panic leak race regression "+
			"deadlock overflow broken wrong incorrect"):
			return message.Fix
		}
	}
	return ""
}

func typeOfVerb(verb string) message.Type {
	verbs := map[message.Type]string{
		message.Feat: "add implement introduce support create allow enable expose provide feature",
		message.Fix:  "fix bugfix hotfix correct repair resolve prevent avoid handle guard don stop ensure",
		message.Perf: "speed optimize optimise accelerate",
		message.Refactor: "refactor rename move extract simplify restructure reorganize reorganise " +
			"inline split clean replace rework",
		message.Test:  "test cover",
		message.Docs:  "document doc explain describe clarify",
		message.Build: "bump upgrade pin",
		message.Style: "format reformat",
		message.Chore: "remove delete drop release",
	}
	verb = strings.ToLower(verb)
	for _, ending := range []string{"", "s", "es", "d", "ed", "ing"} {
		stem, ok := strings.CutSuffix(verb, ending)
		if !ok {
			continue
		}
		for _, kind := range message.Types() {
			if phrase.IsOneOf(stem, verbs[kind]) || ending == "ing" && phrase.IsOneOf(stem+"e", verbs[kind]) {
				return kind
			}
		}
	}
	return ""
}

// typeOfPaths returns the type that every path has, if there is one.
func typeOfPaths(changes []object.Change) message.Type {
	var kind message.Type
	for i, c := range changes {
		if i > 0 && typeOfPath(c.Path) != kind {
			return ""
		}
		kind = typeOfPath(c.Path)
	}
	return kind
}

func typeOfPath(file string) message.Type {
	switch classify.KindOf(file) {
	case classify.CI:
		return message.CI
	case classify.Test:
		return message.Test
	case classify.Build, classify.Lock:
		return message.Build
	case classify.Docs:
		return message.Docs
	}
	return ""
}

// typeOfShape is the last resort: new code is a feature, and anything else a chore.
func typeOfShape(changes []object.Change) message.Type {
	if slices.ContainsFunc(changes, func(c object.Change) bool { return !c.Old.Exists() && typeOfPath(c.Path) == "" }) {
		return message.Feat
	}
	return message.Chore
}

// areas counts a commit's files by area. Tests and docs follow the code that they come with.
func areas(changes []object.Change) map[string]int {
	code := slices.DeleteFunc(slices.Clone(changes), func(c object.Change) bool { return typeOfPath(c.Path) != "" })
	if len(code) == 0 {
		code = changes
	}
	counts := map[string]int{}
	for _, c := range code {
		counts[classify.AreaOf(c.Path).Name]++
	}
	return counts
}

func mainArea(changes []object.Change) string {
	counts, best, most := areas(changes), "", 0
	for area, n := range counts {
		if n > most || n == most && area < best {
			best, most = area, n
		}
	}
	return best
}

func soleArea(changes []object.Change) string {
	if area := mainArea(changes); len(areas(changes)) == 1 && !strings.ContainsAny(area, "():\n") {
		return area
	}
	return ""
}
