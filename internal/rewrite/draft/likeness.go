package draft

import (
	"slices"
	"strings"
	"unicode"

	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// terms is the set of words in some code or prose.
type terms map[string]bool

// maxTermLines is how much of a long hunk is read for its words.
const maxTermLines = 40

var commonWords = []string{
	"the", "and", "for", "with", "that", "this", "from", "not", "are", "add", "use", "new", "fix",
}

func termsOf(text string) terms {
	found := terms{}
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isSeparator) {
		if len(word) >= 3 && !slices.Contains(commonWords, word) {
			found[word] = true
		}
	}
	return found
}

func termsOfLines(lines linediff.Text) terms {
	return termsOf(string(lines[:min(len(lines), maxTermLines)].Bytes()))
}

func (t terms) shared(other terms) int {
	if len(other) < len(t) {
		t, other = other, t
	}
	n := 0
	for word := range t {
		if other[word] {
			n++
		}
	}
	return n
}

// likeness is the greatest share of words that t has in common with one of the lines.
func (t terms) likeness(lines linediff.Text) float64 {
	best := 0.0
	for _, line := range lines[:min(len(lines), maxTermLines)] {
		other := termsOf(line.Text)
		best = max(best, 2*float64(t.shared(other))/float64(max(len(t)+len(other), 1)))
	}
	return best
}

// best keeps the candidates with the highest score.
func best[T any](candidates []T, score func(T) int) []T {
	var kept []T
	top := 0
	for i, c := range candidates {
		if s := score(c); i == 0 || s > top {
			kept, top = []T{c}, s
		} else if s == top {
			kept = append(kept, c)
		}
	}
	return kept
}

func point(earned bool) int {
	if earned {
		return 1
	}
	return 0
}

// closest returns the slots of the neighbours with the best claim to added
// lines. Each test only breaks the ties of the one before.
func (j Judge) closest(added linediff.Text, neighbours []timeline.Neighbour) []int {
	if len(neighbours) == 1 {
		return []int{neighbours[0].Slot}
	}
	words := termsOfLines(added)
	for _, claim := range []func(timeline.Neighbour) int{
		// It took out lines like these, and put none in their place.
		func(n timeline.Neighbour) int {
			was := words.likeness(n.Far)
			return point(was >= 0.5 && was > words.likeness(n.Near))
		},
		func(n timeline.Neighbour) int { return words.shared(j.says(n.Slot)) },
		func(n timeline.Neighbour) int { return point(joins(added, n)) },
		func(n timeline.Neighbour) int { return point(0 < n.Above && n.Above < len(n.Near)) },
		func(n timeline.Neighbour) int { return words.shared(termsOfLines(around(n))) },
	} {
		neighbours = best(neighbours, claim)
	}
	var slots []int
	for _, n := range neighbours {
		slots = append(slots, n.Slot)
	}
	slices.Sort(slots)
	return slices.Compact(slots)
}

// around returns the neighbour's lines that are nearest to the part.
func around(n timeline.Neighbour) linediff.Text {
	return n.Near[max(n.Above-maxTermLines/2, 0):min(n.Above+maxTermLines/2, len(n.Near))]
}

// joins reports whether no blank line separates added lines from a neighbour's.
func joins(added linediff.Text, n timeline.Neighbour) bool {
	if len(n.Near) == 0 || len(added) == 0 {
		return len(n.Far) > 0
	}
	return n.Above > 0 && !n.Near[n.Above-1].IsBlank() && !added[0].IsBlank() ||
		n.Above < len(n.Near) && !n.Near[n.Above].IsBlank() && !added[len(added)-1].IsBlank()
}
