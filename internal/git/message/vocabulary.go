package message

import (
	"slices"
	"strings"
	"sync"

	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// role is what a word adds to a subject.
type role int

const (
	meaningful role = iota // says something about the change
	filler                 // says nothing
	topic                  // says something, unless it is merely being fixed
	vague                  // a bare verb
	repair                 // a bare verb of repair
	noiseWord              // names the kind of noise, as "typo" does
)

// roleOfSubject returns noiseWord or vague for a subject that has no meaningful word.
func roleOfSubject(words []string) role {
	var has [noiseWord + 1]bool
	for _, word := range words {
		has[vocabulary()[word]] = true
	}
	switch {
	case has[meaningful]:
		return meaningful
	case has[noiseWord] && (has[repair] || !has[topic] || !has[vague]):
		return noiseWord
	case has[repair], !has[topic]:
		return vague
	}
	return meaningful
}

// NamesChore reports whether a subject says what kind of small work it is, such as lint or spelling.
func NamesChore(subject string) bool {
	return roleOfSubject(words(strings.ToLower(subject))) == noiseWord
}

// idle words fold nothing, since each can be part of a real subject, but by themselves they tell a reader nothing.
const idle = `debug debugging initial init first second third next step snapshot backup draft experiment
	done finish finished finally working works new upload via add added improve improved improvement
	improvements refactor refactored refactoring modify modified adjust adjustments bug bugs bugfix
	bugfixes hotfix patch v poc wording`

// OnlyIdleWords reports whether a text has no word that says what a change is about.
func OnlyIdleWords(text string) bool {
	all := words(strings.ToLower(text))
	if len(all) > 1 && slices.Contains(all, "tests") ||
		len(all) == 2 && strings.HasPrefix(all[0], "add") && all[1] != "files" {
		return false // "Add tests" is a step of its own
	}
	return !slices.ContainsFunc(all, func(word string) bool {
		return vocabulary()[word] == meaningful && !phrase.IsOneOf(word, idle)
	})
}

var vocabulary = sync.OnceValue(func() map[string]role {
	roles := map[string]role{}
	for r, list := range map[role]string{
		filler: `a an the some more another other few last final one two again also and of from for to per on in up it this that
			my as after by with based small minor little tiny quick misc various further round part remaining out now really
			actually please pr mr code x xx xxx asdf foo blah`,
		topic: `test tests testing ci build import imports warning warnings error errors comment comments issue issues
			file files style check checks failing broken compile compilation`,
		vague: `update updates updated change changes changed tweak tweaks tweaked cleanup cleanups clean cleaning tidy polish
			stuff things work progress save saving commit edit edits try trying retry attempt`,
		repair: `fix fixes fixed fixing fixup fixups correct corrected correction corrections address addresses addressed addressing
			apply applied applying resolve resolved respond responding incorporate incorporated appease satisfy please run ran
			make happy forgot forgotten missed squash amend`,
		noiseWord: `wip tmp temp checkpoint typo typos tpyo spelling oops oopsie whoops doh derp ugh argh lint lints linter linters
			linting delint fmt gofmt goimports rustfmt prettier eslint clippy rubocop ruff flake golangci reformat format formatting
			whitespace nit nits nitpick nitpicks review reviews reviewer reviewers cr feedback suggestion suggestions requested`,
	} {
		for word := range strings.FieldsSeq(list) {
			roles[word] = max(roles[word], r)
		}
	}
	return roles
})
