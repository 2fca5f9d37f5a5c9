package restack

import (
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// RefuseKeptMerges fails for a branch that has to be a straight line, and that no sync would make one.
func RefuseKeptMerges(snapshot *stack.Snapshot, b *stack.Branch) error {
	if merges, _ := snapshot.KeptMerges(b); len(merges) == 0 {
		return nil
	}
	run := []advice.Command{advice.Zerg("rewrite", "--linear")}
	if b != snapshot.Subject {
		run = []advice.Command{advice.Git("switch", b.Name), run[0], advice.Git("switch", snapshot.Subject.Name)}
	}
	return failure.Failed.Errorf("%s is not a straight line, since it has merged another history", b.Name).
		Next("to put copies of those commits in place of the merge", run...)
}
