package restack

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// pushesDue returns a push for each stack in which the plan leaves a branch ahead of its remote copy.
func (x *executor) pushesDue() (hints []advice.Hint) {
	// Where a team never forces, only what a sync leaves can be pushed.
	if x.t.DryRun || x.t.Options.WillPush || x.snapshot.Merges() && x.t.Command != report.CommandSync {
		return nil
	}
	ahead := slices.DeleteFunc(slices.Clone(x.snapshot.Branches), func(b *stack.Branch) bool {
		e := x.ended[b.Name]
		goesOn := e.State == report.BranchMoved || e.State == report.BranchUnchanged
		return !goesOn || b.Remote.Tip == "" || b.Remote.Tip == e.tip() || b.Theirs.Namesake
	})
	const why = "to push, and open or update the pull request"
	current := x.snapshot.Branch(x.t.Repo.Branch)
	told := map[*stack.Branch]bool{}
	for i, b := range ahead {
		hasCompany := slices.ContainsFunc(ahead[i+1:], func(other *stack.Branch) bool {
			return other.Bottom() == b.Bottom()
		})
		switch push := advice.Zerg("pr", "--stack"); {
		case told[b.Bottom()]:
		case b == current && !hasCompany:
			hints = append(hints, advice.Next(why, advice.Zerg("pr")))
		case current != nil && b.Bottom() == current.Bottom():
			hints = append(hints, advice.Next(why+"s", push))
		default:
			hints = append(hints, advice.Next(why+"s", x.checkouts.On(b.Name, push)...))
		}
		told[b.Bottom()] = true
	}
	return hints
}
