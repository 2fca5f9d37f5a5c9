package stack

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
)

// Base is what one branch is compared with. Its Tips include Fork.
type Base struct {
	git.Base
	// Recorded is set if the name came from the branch's record.
	Recorded bool
	// Fork is the newest commit of a parent that the branch has. It is empty for a
	// branch that stands on the trunk, or on a revision that is no branch.
	Fork object.ID
	// Stale is set if the parent no longer has Fork, as after it was rewritten or squashed into the trunk.
	Stale bool
}

// BaseOf is the one rule for a branch's base: the named one, $ZERG_BASE, the
// recorded parent, zerg.base, a remote's default branch, main, master.
func BaseOf(ctx context.Context, repo *git.Repo, refs git.Refs, branch, named string) (Base, error) {
	record := Recorded(repo.Config, branch)
	named = cmp.Or(named, os.Getenv("ZERG_BASE"))
	trunk, trunkErr := repo.ResolveBase(ctx, refs, "")
	q := baseQuery{repo, refs, refs[git.BranchPrefix+branch].ID, trunk}
	if named != "" {
		base, err := repo.ResolveBase(ctx, refs, named)
		if err != nil || base.Branch == "" || base.Branch == branch || base.Branch == trunk.Branch {
			return Base{Base: base}, err
		}
		if base.Branch != record.Base() {
			record = Record{}
		}
		return q.onParent(ctx, base, record)
	}
	if record.Base() == "" || record.Base() == branch {
		return Base{Base: trunk}, trunkErr
	}
	parent, err := repo.ResolveBase(ctx, refs, record.Base())
	if err != nil { // it was merged and deleted, or folded into this branch
		if trunkErr != nil {
			return Base{}, trunkErr
		}
		return q.afterParent(ctx, record.Fork)
	}
	if q.tip != record.Fork && parent.Branch != trunk.Branch && !slices.Contains(parent.Tips, q.tip) {
		// The user has put the parent above the branch, and the graph wins.
		if above, err := repo.Contains(ctx, parent.Tips[:1], q.tip); q.tip != "" && (above || err != nil) && trunkErr == nil {
			return Base{Base: trunk}, err
		}
	}
	base, err := q.onParent(ctx, parent, record)
	base.Recorded = true
	return base, err
}

type baseQuery struct {
	repo  *git.Repo
	refs  git.Refs
	tip   object.ID // empty if the branch is only on a remote
	trunk git.Base
}

// onParent finds the fork among the commits that the parent has or once had.
func (q baseQuery) onParent(ctx context.Context, parent git.Base, record Record) (Base, error) {
	base, ref := Base{Base: parent}, git.BranchPrefix+parent.Branch
	if q.tip == "" || len(q.trunk.Tips) == 0 {
		return base, nil
	}
	moves := git.Go(func() (map[string][]git.Move, error) {
		if q.refs[ref].ID == "" || parent.Branch == q.trunk.Branch {
			return nil, nil
		}
		return q.repo.Moves(ctx, []string{ref})
	})
	graph, err := q.repo.ReadGraph(ctx, append(slices.Clone(parent.Tips), q.tip), q.trunk.Tips)
	logs, movesErr := moves()
	if err := cmp.Or(err, movesErr); err != nil {
		return base, err
	}
	has, parentHas := graph.Reach(q.tip), graph.Reach(parent.Tips[0])
	forks := slices.DeleteFunc(ownTips(parent.Branch, logs[ref], graph), func(id object.ID) bool { return id == q.tip })
	for id := range graph.Reach(parent.Tips...) {
		forks = append(forks, id)
	}
	forks = slices.DeleteFunc(append(forks, record.Fork), func(id object.ID) bool { return !has[id] })
	if len(forks) > 0 {
		base.Fork = slices.MaxFunc(forks, graph.Compare)
		base.Stale = !parentHas[base.Fork]
		base.add(base.Fork)
	}
	// The branch may have merged the trunk, or been moved onto it since it was recorded.
	if record.Base() != "" && !IsLongLived(q.repo.Config, parent.Branch) {
		base.add(q.trunk.Tips...)
	}
	return base, nil
}

// afterParent gives the base of a branch whose parent is gone. The parent's
// commits are now the branch's own, unless they have landed.
func (q baseQuery) afterParent(ctx context.Context, fork object.ID) (Base, error) {
	base := Base{Base: q.trunk}
	if fork == "" || q.tip == "" {
		return base, nil
	}
	graph, err := q.repo.ReadGraph(ctx, []object.ID{q.tip}, q.trunk.Tips)
	if err != nil || !graph.Has(fork) {
		return base, err
	}
	store, done := odb.NewForReading(ctx, q.repo)
	defer done()
	theirs := graph.Between(fork)
	landed, err := NewInspector(q.repo, store, graph).Landed(ctx, theirs, trunkOf(q.repo, q.refs, q.trunk).Tip)
	if err == nil && landed.By[fork] != "" {
		base.Fork, base.Stale = fork, true
		base.add(fork)
	}
	return base, err
}

func (b *Base) add(tips ...object.ID) {
	for _, id := range tips {
		if !slices.Contains(b.Tips, id) {
			b.Tips = append(slices.Clip(b.Tips), id)
		}
	}
}
