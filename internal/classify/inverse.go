package classify

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
)

// cancelInverses pairs each commit with the nearest later one that exactly undoes
// it. It starts at the tip, so that a revert of a revert leaves the first commit.
// A commit that says that it reverts may also undo one together with its fixups.
func cancelInverses(commits []Commit, messages []message.Message, verdicts []Verdict, opts Options) {
	seed := maphash.MakeSeed()
	effects := make([]effect, len(commits))
	undoers := map[uint64][]int{} // by the sum that they undo, nearest last
	fixups := map[int][]int{}     // by target
	reverts := func(i int) bool { _, says := messages[i].Reverts(); return says }
	cancel := func(sum uint64, fits func(undoer int) bool, undone ...int) bool {
		waiting := undoers[sum]
		if len(waiting) == 0 || !fits(waiting[len(waiting)-1]) {
			return false
		}
		undoer := waiting[len(waiting)-1]
		undoers[sum] = waiting[:len(waiting)-1]
		for _, i := range undone {
			verdicts[i] = Verdict{Role: Cancelled, Target: undoer}
			verdicts[undoer] = Verdict{Role: Cancelled, Target: i}
		}
		return true
	}
	for i, c := range slices.Backward(commits) {
		effects[i] = effectOf(seed, c.Changes)
		withFixups := effects[i].sum
		for _, fixup := range fixups[i] {
			withFixups += effects[fixup].sum
		}
		undoes := func(undoer int) bool { return reverts(undoer) || effects[undoer].lines == effects[i].lines }
		switch v := verdicts[i]; {
		case c.Merge:
		case len(fixups[i]) > 0 && cancel(withFixups, reverts, append(fixups[i], i)...):
		case cancel(effects[i].sum, undoes, i):
		case v.Role == Marked:
			fixups[v.Target] = append(fixups[v.Target], i)
		case effects[i].sum != 0 && (reverts(i) || !opts.NoFollowUps):
			undoers[-effects[i].sum] = append(undoers[-effects[i].sum], i)
		}
	}
}

// effect stands for what some changes do. Its sum adds a hash for each line and
// file that they bring, and takes one away for each that they remove. So the sums
// of two inverses add up to zero, however the commits between them shift the lines.
type effect struct {
	sum   uint64
	lines int // added and removed
}

func effectOf(seed maphash.Seed, changes []Change) (e effect) {
	for _, c := range changes {
		hash := func(text string) uint64 {
			return maphash.Comparable(seed, [2]string{c.Path, strings.TrimSuffix(text, "\n")})
		}
		const exists = "\x00"
		switch {
		case len(c.Hunks) == 0:
			e.sum += hash(string(c.New)) - hash(string(c.Old))
		case c.Old == "":
			e.sum += hash(exists)
		case c.New == "":
			e.sum -= hash(exists)
		}
		for _, h := range c.Hunks {
			e.lines += len(h.Added) + len(h.Removed)
			for _, line := range h.Added {
				e.sum += hash(line)
			}
			for _, line := range h.Removed {
				e.sum -= hash(line)
			}
		}
	}
	return e
}
