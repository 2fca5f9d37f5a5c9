package arrange

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// row is the branches that `stack edit` lists: each stands on the one before.
// What has landed is no part of it, just as after a sync, and stays below it until then.
type row struct {
	branches []*stack.Branch
	// parts holds the commits of each, by its name.
	parts map[string]restack.Part
	// base names what the bottom stands on, at the commit fork.
	base string
	fork object.ID
	// landed names the branches below that would be in the row if they had not landed.
	landed []string
}

// readRow finds the row of the current branch, and reads its commits.
func readRow(ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot) (r row, err error) {
	r.branches = lineThrough(snapshot.Subject)
	all := r.branches[0].MovableAbove()
	if err := stack.Unclear(all, advice.NewCall("stack", "edit").AsTyped(ctx).With()); err != nil {
		return r, err
	}
	if err := snapshot.FindForks(ctx, t.Store, all); err != nil {
		return r, err
	}
	if err := snapshot.FindLanded(ctx, t.Store, r.branches); err != nil {
		return r, err
	}
	// After a conflict the list has to fit, whatever was fetched meanwhile.
	if trunk := snapshot.Subject.Trunk; strings.HasPrefix(trunk.Ref, git.RemotePrefix) {
		t.Checkpoint.Seen = map[git.Name]object.ID{git.Name(trunk.Ref): trunk.Tip}
	}
	for r.branches[0].Landed.Whole && r.branches[0] != snapshot.Subject {
		r.landed, r.branches = append(r.landed, r.branches[0].Name), r.branches[1:]
	}
	if i := slices.IndexFunc(r.branches, func(b *stack.Branch) bool { return b.Landed.Whole }); i >= 0 {
		return r, failure.Failed.Errorf("%s has landed in %s", r.branches[i].Name, r.branches[i].Trunk.Label()).
			Next("first run", advice.Zerg("sync", "--prune"))
	}
	below := snapshot.Below(r.branches[0])[0]
	r.base, r.fork, r.parts = r.branches[0].ParentName(), below, map[string]restack.Part{}
	for _, b := range r.branches {
		if err := checkStraight(snapshot, b, below); err != nil {
			return r, err
		}
		commits, err := t.Store.Commits(b.Own())
		if err != nil {
			return r, err
		}
		if r.parts[b.Name], err = restack.PartOf(t, b.Name, commits); err != nil {
			return r, err
		}
		below, r.fork = b.Tip, cmp.Or(b.Landed.Through, r.fork)
	}
	return r, nil
}

// lineThrough lists the line of branches through one, bottom first. It ends at a shared branch, and at a fork above.
func lineThrough(subject *stack.Branch) []*stack.Branch {
	line := []*stack.Branch{subject}
	for b := subject; len(b.Children) == 1 && b.Children[0].Movable(); b = b.Children[0] {
		line = append(line, b.Children[0])
	}
	for b := subject; b.Parent != nil && b.Parent.Movable(); b = b.Parent {
		line = slices.Insert(line, 0, b.Parent)
	}
	return line
}

func checkStraight(snapshot *stack.Snapshot, b *stack.Branch, on object.ID) error {
	if snapshot.StandsOn(b, on) {
		return nil
	}
	if err := restack.RefuseKeptMerges(snapshot, b); err != nil {
		return err
	}
	err, repair := failure.Failed.Errorf("%s is not a straight line on %s", b.Name, b.ParentName()), advice.Zerg("sync")
	if !slices.ContainsFunc(b.Commits, snapshot.Graph.IsMerge) {
		repair = repair.With("--restack")
	}
	if snapshot.Merges() {
		return err.Next("if its push may be forced, first run", repair.With("--no-merge"))
	}
	return err.Next("first run", repair)
}
