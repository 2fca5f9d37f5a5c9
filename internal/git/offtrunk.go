package git

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// MoveOffTrunk is the hint for commits that were made on the current branch, a trunk, and that its
// remote copy lacks. A new branch alone would leave them on the trunk too.
func MoveOffTrunk(trunk, remoteCopy string) advice.Hint {
	return advice.Next("to give your commits a branch of their own", startBranch(),
		advice.Git("branch", "-f", trunk, remoteCopy))
}

// wayOffBase is the hint for someone who is on the base branch, which is at tip.
func (r *Repo) wayOffBase(ctx context.Context, branch string, tip object.ID) advice.Hint {
	for _, remote := range r.Config.BaseRemotes() {
		remoteCopy := remote + "/" + branch
		theirs, _ := r.ResolveCommit(ctx, RemotePrefix+remoteCopy)
		if theirs == "" {
			continue
		}
		if pushed, err := r.Contains(ctx, []object.ID{theirs}, tip); !pushed && err == nil {
			return MoveOffTrunk(branch, remoteCopy)
		}
		break
	}
	return advice.Next("to start a branch", startBranch())
}

func startBranch() advice.Command { return advice.Git("switch", "-c").Needing("NAME") }
