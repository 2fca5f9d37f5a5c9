package edit

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/audit"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/engine/txn/stored"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
)

// graft is what the user has made at a stop, ready to go into the range.
type graft struct {
	at *object.Commit
	// commits take the place of at or, if that is the base, come after it.
	commits []*object.Commit
	// end is the last of them or, if there is none, the commit below.
	end *object.Commit
	// edited are those of them that the user has changed or added.
	edited []*object.Commit
}

// graftOf restates the user's commits on the floor as it is in this run.
func graftOf(t *txn.Txn, r *ranges.Range, at *object.Commit, floor object.ID, edit stored.Edit) (g graft, err error) {
	made, err := t.Store.Commits(edit.Commits)
	if err != nil {
		return g, err
	}
	g.at = at
	if g.end, err = t.Store.Commit(floor); err != nil {
		return g, err
	}
	heir := -1
	if floor != at.ID { // an amend keeps the author's date, and after a reset the first commit stands for it
		heir = max(slices.IndexFunc(made, func(c *object.Commit) bool { return c.Author == at.Author }), 0)
	}
	if len(made) == 0 {
		leaveOut(r, at, "you removed it")
	}
	for i, c := range made {
		if c.ID == edit.At {
			g.commits, g.end = append(g.commits, at), at
			continue
		}
		restated, old := *c, c.ID
		restated.Parents = append([]object.ID{g.end.ID}, c.Parents[1:]...)
		if i == heir {
			if old = at.KnownAs(); len(c.Parents) == len(at.Parents) {
				copy(restated.Parents[1:], at.Parents[1:])
			}
		}
		g.end = standingFor(t, restated, old)
		g.commits, g.edited = append(g.commits, g.end), append(g.edited, g.end)
	}
	return g, nil
}

// into returns the range as it is with the graft.
func (g graft) into(ctx context.Context, t *txn.Txn, r *ranges.Range) (*linear.Line, error) {
	r.Input.Edits = append(r.Input.Edits, audit.Edit{From: g.at.Tree, To: g.end.Tree})
	r.Reasons.Emptied = cmp.Or(r.Reasons.Emptied, "nothing is left of it after your edit")
	if r.HasMerges() {
		return g.intoMerges(ctx, t, r.Planner.Commits)
	}
	return g.intoLine(ctx, t, r)
}

func (g graft) party() merge.Party {
	return merge.Party{Name: "your edit of " + g.at.Label(), Commits: object.IDs(g.commits)}
}

// intoLine merges the edit into the tip, so that a conflict is met once, and restates what is above to end on that.
func (g graft) intoLine(ctx context.Context, t *txn.Txn, r *ranges.Range) (*linear.Line, error) {
	all := r.Planner.Commits
	i := slices.Index(all, g.at)
	below, above := all[:max(i, 0)], all[i+1:]
	sides := merge.Sides{Base: g.at.Tree, Ours: g.at.Tree, Theirs: g.end.Tree}
	if len(above) > 0 {
		sides.Ours = above[len(above)-1].Tree
	}
	later := merge.Party{Name: t.Repo.Branch, Commits: object.IDs(above)}
	final, err := t.Merger.SettleBetween(ctx, sides, t.Repo.Branch, later, g.party())
	if err != nil {
		return nil, err
	}
	line, err := r.Maker().Straighten(ctx, above, g.end, final)
	if err != nil {
		return nil, err
	}
	line.Commits = slices.Concat(below, g.commits, line.Commits)
	for _, c := range below {
		line.Places[c.ID] = c.ID
	}
	line.Places[g.at.ID] = g.end.ID
	return line, nil
}

// intoMerges keeps the shape of the range. Each commit above takes in what its parent has gained.
func (g graft) intoMerges(ctx context.Context, t *txn.Txn, all []*object.Commit) (*linear.Line, error) {
	line := &linear.Line{Places: map[object.ID]object.ID{g.at.ID: g.end.ID}}
	if !slices.Contains(all, g.at) {
		line.Commits = slices.Clone(g.commits)
	}
	for _, c := range all {
		if c == g.at {
			line.Commits, line.Tip, line.Final = append(line.Commits, g.commits...), g.end.ID, g.end.Tree
			continue
		}
		restated := *c
		restated.Parents = nil
		for _, parent := range c.Parents {
			restated.Parents = append(restated.Parents, cmp.Or(line.Places[parent], parent))
		}
		next := c
		if i := firstDifference(c.Parents, restated.Parents); i >= 0 {
			ends, err := t.Store.Commits([]object.ID{c.Parents[i], restated.Parents[i]})
			if err != nil {
				return nil, err
			}
			sides := merge.Sides{Base: ends[0].Tree, Ours: c.Tree, Theirs: ends[1].Tree}
			later := merge.Party{Name: c.Label(), Commits: []object.ID{c.ID}}
			if restated.Tree, err = t.Merger.SettleBetween(ctx, sides, t.Repo.Branch, later, g.party()); err != nil {
				return nil, err
			}
			next = standingFor(t, restated, c.KnownAs())
		}
		line.Commits, line.Tip, line.Final, line.Places[c.ID] = append(line.Commits, next), next.ID, next.Tree, next.ID
	}
	return line, nil
}

func firstDifference(a, b []object.ID) int {
	for i := range a {
		if a[i] != b[i] {
			return i
		}
	}
	return -1
}
