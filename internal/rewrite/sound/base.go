package sound

import (
	"strings"

	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// Replay follows one file while a branch's commits are made again on a new base.
type Replay struct {
	base, final lineCounts
	// own is what the commits so far have added, less what they have removed, as their authors wrote them.
	own lineCounts
	// known are the lines that those commits found there.
	known lineCounts
}

type lineCounts map[string]int

// NewReplay starts with the file as the new base has it, and as the branch must end.
func NewReplay(base, final linediff.Text) *Replay {
	return &Replay{base: countLines(base), final: countLines(final), own: lineCounts{}, known: lineCounts{}}
}

// Add records what the next commit did to the file where it was written.
func (r *Replay) Add(before, after linediff.Text) {
	for line, n := range countLines(before) {
		r.known[line] = max(r.known[line], n-r.own[line])
		r.own[line] -= n
	}
	for line, n := range countLines(after) {
		r.own[line] += n
	}
}

// TakesBack reports whether a version undoes work of the base that the branch keeps in the end: it lacks
// a line that no commit so far has removed, or has one that the base removed and no commit has added.
func (r *Replay) TakesBack(version linediff.Text) bool {
	made := countLines(version)
	for line, n := range r.base {
		// A line that is new in the base is not one that a commit can have meant to remove.
		if made[line] < min(n-min(max(-r.own[line], 0), r.known[line]), r.final[line]) {
			return true
		}
	}
	for line, n := range made {
		if r.known[line] > r.base[line] && n > max(r.base[line]+max(r.own[line], 0), r.final[line]) {
			return true
		}
	}
	return false
}

// countLines goes by a line's text alone, since a resolution may indent it anew.
func countLines(text linediff.Text) lineCounts {
	counts := make(lineCounts, len(text))
	for _, line := range text {
		if trimmed := strings.TrimSpace(line.Text); strings.Trim(trimmed, "(){}[],;") != "" {
			counts[trimmed]++
		}
	}
	return counts
}
