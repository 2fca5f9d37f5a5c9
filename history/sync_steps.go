package history

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/catchup"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// dropReasons says why the branch no longer has a commit: it has landed, or the remote copy was rewritten.
func dropReasons(move *catchup.Move, trunk stack.Trunk, parent string) map[object.ID]string {
	reasons := map[object.ID]string{}
	for _, c := range move.Replaced {
		if !slices.ContainsFunc(move.Taken, c.IsVersionOf) {
			reasons[c.ID] = "rewritten away on " + move.From
		}
	}
	for _, l := range move.Landed {
		reasons[l.Commit.ID] = "landed in " + trunk.Label() + " as " + l.By.Short()
		if l.By == "" {
			reasons[l.Commit.ID] = parent + " has its change"
		}
	}
	return reasons
}

// takenSteps lists the commits that came from the remote. holders gives the new commit that holds each.
func takenSteps(move *catchup.Move, holders map[object.ID]object.ID, reasons restateReasons) (steps []Step) {
	for _, c := range move.Taken {
		author, _, _ := strings.Cut(c.AuthorText(), " <")
		step := newStep(ActionTake, c, "from "+move.From+", by "+author)
		switch step.Result = string(holders[c.ID]); {
		case reasons.named[c.ID] != "":
			step.Action, step.Reason = ActionDrop, reasons.named[c.ID]
		case c.IsMerge():
			continue
		case move.Amended[c.ID]:
			step.Reason = "changed on " + move.From + ", and that change is taken in"
		}
		steps = append(steps, step)
	}
	return steps
}
