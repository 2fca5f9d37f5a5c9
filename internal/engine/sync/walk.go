package sync

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Walk plans a switch to another branch of the stack. Branches that only a remote has are passed over.
func Walk(ctx context.Context, t *txn.Txn, req request.Walk) (txn.Plan, error) {
	snapshot, err := stack.Read(ctx, t.Repo, t.Refs, stack.Query{Branch: t.Repo.Branch})
	if err != nil {
		return txn.Plan{}, err
	}
	ways, err := waysFrom(snapshot, req.Way)
	switch {
	case err != nil || len(ways) == 0:
		return txn.Plan{}, err
	case len(ways) > 1:
		return txn.Plan{}, whichWay(t.Repo.Branch, ways)
	}
	to := ways[0]
	if err := checkFree(ctx, t, to); err != nil {
		return txn.Plan{}, err
	}
	p := restack.Plan{Snapshot: snapshot, SwitchTo: to}
	if t.Refs[git.BranchPrefix+to].ID == "" {
		p.Entries = []restack.Entry{{Name: to, End: restack.At{Commit: snapshot.Subject.Trunk.Tip}}}
	}
	out, err := restack.Execute(ctx, t, p)
	out.Change.Summary, out.Change.Reason = "to "+to, reflog.CreatedReason(snapshot.Subject.Trunk.Label())
	return txn.Plan{Change: out.Change}, err
}

// waysFrom names the branches that a walk could end on. There are none at the end of the stack.
func waysFrom(snapshot *stack.Snapshot, way report.Command) ([]string, error) {
	b := snapshot.Subject
	lower := slices.DeleteFunc(b.Lower(), func(b *stack.Branch) bool { return b.RemoteOnly })
	above, onTrunk := nextAbove(b.Children), snapshot.Branch(b.Name) == nil
	if onTrunk {
		above = nextAbove(slices.DeleteFunc(slices.Clone(snapshot.Branches), func(bottom *stack.Branch) bool {
			return bottom.Parent != nil || bottom.Trunk.Name != b.Name || !snapshot.ReachesTrunk(bottom)
		}))
	}
	switch {
	case way == report.CommandUp, way == report.CommandBottom && onTrunk:
		return stack.Names(above), nil
	case way == report.CommandTop:
		return stack.Names(topsOf(above)), nil
	case way == report.CommandBottom && b.Bottom() != b:
		return []string{b.Bottom().Name}, nil
	case way == report.CommandBottom:
		return nil, nil
	case way != report.CommandDown:
		return nil, failure.Usage.Errorf("%q is no way to walk", way).Hint("the ways are up, down, top and bottom")
	case len(lower) > 0:
		return []string{lower[len(lower)-1].Name}, nil
	case onTrunk || b.Trunk.Ref == "":
		return nil, nil
	}
	return []string{b.Trunk.Name}, nil
}

// nextAbove returns some branches, each that is not local replaced by those that stand on it.
func nextAbove(branches []*stack.Branch) (local []*stack.Branch) {
	for _, b := range branches {
		if b.RemoteOnly {
			local = append(local, nextAbove(b.Children)...)
		} else {
			local = append(local, b)
		}
	}
	return local
}

func topsOf(branches []*stack.Branch) (tops []*stack.Branch) {
	for _, b := range branches {
		if above := nextAbove(b.Children); len(above) > 0 {
			tops = append(tops, topsOf(above)...)
		} else {
			tops = append(tops, b)
		}
	}
	return tops
}

// whichWay is the error at a fork.
func whichWay(from string, ways []string) error {
	const most = 8
	err := failure.Usage.Errorf("the stack forks above %s, and there are %d ways: %s",
		from, len(ways), phrase.Some(ways))
	if len(ways) > most {
		return err.Next("to see them all", advice.Zerg("stack")).Next("to go on", advice.Git("switch").Needing("NAME"))
	}
	for _, name := range ways {
		err = err.Next("to go to "+name, advice.Git("switch", name))
	}
	return err
}

// checkFree fails if a branch cannot be checked out here.
func checkFree(ctx context.Context, t *txn.Txn, branch string) error {
	if !t.Repo.HasLinkedWorkTrees() {
		return nil
	}
	busy, err := t.Repo.BusyBranches(ctx)
	if err != nil || !busy[git.BranchPrefix+branch] {
		return cmp.Or(err, t.Repo.RefusePaused("", branch))
	}
	tops, err := t.WorkTrees().Tops(ctx)
	if err != nil {
		return err
	}
	if tops[branch] == "" {
		return failure.Failed.Errorf("another work tree is rebasing %s", branch).
			Next("to see which", advice.Git("worktree", "list"))
	}
	return failure.Failed.Errorf("%s is checked out in %s", branch, tops[branch]).Hint("work on it there")
}
