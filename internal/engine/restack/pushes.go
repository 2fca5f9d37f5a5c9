package restack

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// pushesDue returns a push for each stack in which the plan leaves a branch ahead of its remote copy.
func pushesDue(
	snapshot *stack.Snapshot, ended endings, head string, where advice.Whereabouts, pr advice.Command,
) (hints []advice.Hint) {
	ahead := slices.DeleteFunc(slices.Clone(snapshot.Branches), func(b *stack.Branch) bool {
		e := ended[b.Name]
		goesOn := e.State == report.BranchMoved || e.State == report.BranchUnchanged
		return !goesOn || b.Remote.Tip == "" || b.Remote.Tip == e.tip() || b.Theirs.Namesake
	})
	const why = "to push, and open or update the pull request"
	current := snapshot.Branch(head)
	told := map[*stack.Branch]bool{}
	for i, b := range ahead {
		hasCompany := slices.ContainsFunc(ahead[i+1:], func(other *stack.Branch) bool {
			return other.Bottom() == b.Bottom()
		})
		switch push := pr.With("--stack"); {
		case told[b.Bottom()]:
		case b == current && !hasCompany:
			hints = append(hints, advice.Next(why, pr))
		case current != nil && b.Bottom() == current.Bottom():
			hints = append(hints, advice.Next(why+"s", push))
		default:
			hints = append(hints, advice.Next(why+"s", where.On(b.Name, push)...))
		}
		told[b.Bottom()] = true
	}
	return hints
}

// AfterRearranging returns what to run once some branches have new parents. It warns if that push will be refused.
func AfterRearranging(t *txn.Txn, snapshot *stack.Snapshot, branches []*stack.Branch) []advice.Hint {
	i := slices.IndexFunc(branches, func(b *stack.Branch) bool { return b.Remote.Tip != "" })
	switch {
	case i < 0:
		return nil
	case snapshot.Merges():
		const text = "this rewrites %s, which is pushed, though zerg.sync is merge"
		t.User.Notify(advice.RewritesPushed.Noticef(text, branches[i].Name).
			With(advice.Remark("its next push would have to be forced")))
		return nil
	case t.DryRun:
		return nil
	}
	return []advice.Hint{advice.Next("to push, and have the pull requests follow", advice.Zerg("pr", "--stack"))}
}
