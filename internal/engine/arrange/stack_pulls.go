package arrange

import (
	"cmp"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// retirePulls tells of the pull requests that lose their branches. It returns what puts them on record
// for `pr --stack`, which closes them.
func retirePulls(t *txn.Txn, snapshot *stack.Snapshot, lines []listLine) (changes []git.ConfigChange) {
	lowest, config := "", t.Repo.Config
	if i := slices.IndexFunc(lines, func(l listLine) bool { return l.verb == pickBranch }); i >= 0 {
		lowest = lines[i].branch
	}
	added, picked := map[string][]stack.Retired{}, ""
	for _, line := range lines {
		if line.verb == pickBranch {
			picked = line.branch
			continue
		}
		b, folds := snapshot.Branch(line.branch), line.verb == foldBranch
		heir, fate := cmp.Or(picked, lowest), "dropped"
		if folds {
			fate = "folded into " + heir
		}
		for _, earlier := range stack.RetiredWith(config, b.Name) {
			earlier.Folded = earlier.Folded && folds
			added[heir] = append(added[heir], earlier)
		}
		number := b.Record.PullRequest
		if number == 0 {
			continue
		}
		added[heir] = append(added[heir],
			stack.Retired{Branch: b.Name, PullRequest: number, Tip: lastPublished(snapshot, b), Folded: folds})
		const text = "%s is %s, but its pull request, number %d, is still open"
		staysOpen := advice.PullStaysOpen.Noticef(text, b.Name, fate, number)
		t.User.Notify(staysOpen.With(closeHint(t, snapshot, b, heir)))
	}
	for _, line := range lines {
		if more := added[line.branch]; len(more) > 0 {
			all := append(stack.RetiredWith(config, line.branch), more...)
			changes = append(changes, stack.RetiredChange(config, line.branch, all))
		}
	}
	return changes
}

// lastPublished returns the tip of the branch's remote copy if the branch has had that commit, and else its own.
func lastPublished(snapshot *stack.Snapshot, b *stack.Branch) object.ID {
	tip := b.Remote.Tip
	wasTip := func(e git.ReflogEntry) bool { return e.ID == tip }
	if tip != "" && (snapshot.Has(b.Tip, tip) ||
		slices.ContainsFunc(snapshot.Reflog(git.BranchPrefix+b.Name), wasTip)) {
		return tip
	}
	return b.Tip
}

// closeHint names `pr --stack` if a stack is left. Otherwise the way to close a pull request is to delete its
// branch on the server. A forge would close those into the branch too, so it may have none.
func closeHint(t *txn.Txn, snapshot *stack.Snapshot, b *stack.Branch, heir string) advice.Hint {
	remote := b.Remote
	switch {
	case t.DryRun || snapshot.Merges():
		return advice.Remark("close it once the others are updated")
	case heir != "":
		return advice.Next("to update the others and close it", advice.Zerg("pr", "--stack"))
	case len(b.Children) > 0 || lastPublished(snapshot, b) != remote.Tip:
		return advice.Remark("close it once the others are updated")
	}
	lease := "--force-with-lease=" + remote.Name + ":" + remote.Tip.Short()
	return advice.Next("to close it", advice.Git("push", lease, remote.Remote, "--delete", remote.Name))
}

// afterEditing returns the way to update the pull requests of the branches that have moved.
func afterEditing(t *txn.Txn, snapshot *stack.Snapshot, results []report.BranchResult) []advice.Hint {
	var moved []*stack.Branch
	for _, result := range results {
		if b := snapshot.Branch(result.Name); b != nil && result.State == report.BranchMoved {
			moved = append(moved, b)
		}
	}
	return restack.AfterRearranging(t, snapshot, moved)
}
