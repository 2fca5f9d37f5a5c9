package classify

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
)

// cancelInverses pairs each commit with the nearest later one that exactly undoes
// it. It starts at the tip, so that a revert of a revert leaves the first commit.
func cancelInverses(commits []Commit, messages []message.Message, verdicts []Verdict, opts Options) {
	seed := maphash.MakeSeed()
	undoers := map[uint64][]int{} // by the fingerprint of what they undo, nearest last
	for i, c := range slices.Backward(commits) {
		if verdicts[i].Role != Real || len(c.Changes) == 0 {
			continue
		}
		does, undoes := fingerprints(seed, c.Changes)
		if waiting := undoers[does]; len(waiting) > 0 {
			later := waiting[len(waiting)-1]
			undoers[does] = waiting[:len(waiting)-1]
			verdicts[i], verdicts[later] = Verdict{Role: Cancelled, Target: later}, Verdict{Role: Cancelled, Target: i}
		} else if _, reverts := messages[i].Reverts(); does != undoes && (reverts || !opts.NoFollowUps) {
			undoers[undoes] = append(undoers[undoes], i)
		}
	}
}

// fingerprints hashes changes and their inverse. Line numbers are left out, since
// the commits between two inverses shift them. So a commit that only moves lines
// has the same two fingerprints, and is never taken for an inverse.
func fingerprints(seed maphash.Seed, changes []Change) (does, undoes uint64) {
	type side struct {
		absent   bool
		contents uint64
	}
	type change struct {
		path     string
		from, to side
	}
	for _, c := range changes {
		from, to := side{absent: c.Old == ""}, side{absent: c.New == ""}
		if len(c.Hunks) == 0 {
			from.contents, to.contents = maphash.String(seed, string(c.Old)), maphash.String(seed, string(c.New))
		}
		for _, h := range c.Hunks {
			from.contents += sumLines(seed, h.Removed)
			to.contents += sumLines(seed, h.Added)
		}
		does += maphash.Comparable(seed, change{c.Path, from, to})
		undoes += maphash.Comparable(seed, change{c.Path, to, from})
	}
	return does, undoes
}

func sumLines(seed maphash.Seed, lines []string) (sum uint64) {
	for _, line := range lines {
		sum += maphash.String(seed, strings.TrimSuffix(line, "\n"))
	}
	return sum
}
