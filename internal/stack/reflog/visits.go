package reflog

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
)

// A branch's reflog is deleted with it. HEAD's still has the moves that it made while it was checked out.

// Visit is one stay of HEAD on a branch.
type Visit struct {
	Branch string
	// Moves come oldest first. The first only tells where the branch stood.
	Moves []git.ReflogEntry
}

// Visits splits HEAD's reflog into the stays that have ended, oldest first. A rebase counts as one move.
func Visits(head []git.ReflogEntry) (visits []Visit) {
	var now Visit
	rebasing := false
	for _, move := range slices.Backward(head) {
		names, isSwitch := strings.CutPrefix(move.Message, "checkout: moving from ")
		_, rebased, isReturn := strings.Cut(move.Message, ": returning to "+git.BranchPrefix)
		switch {
		case isSwitch:
			from, to, _ := strings.Cut(names, " to ")
			visits, now, rebasing = append(visits, Visit{from, now.Moves}), Visit{Branch: to}, false
		case isReturn && rebasing:
			if rebasing = false; now.Branch != rebased && now.Branch != "" { // `git rebase BASE BRANCH` switches too
				visits, now = append(visits, now), Visit{Branch: rebased}
			}
		case rebasing || !IsCommit(move) && strings.Contains(move.Message, " (start): checkout "):
			rebasing = true
			continue
		}
		now.Moves = append(now.Moves, move)
	}
	return visits
}
