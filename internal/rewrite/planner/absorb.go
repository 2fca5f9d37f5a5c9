package planner

import (
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/draft"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

func commitIt() plan.Command { return plan.Command{Text: "git commit"} }

// Absorb folds staged hunks into the commits, since the last merge, that own
// their lines. It is the one planner that changes the final tree.
func (p *Planner) Absorb(ctx context.Context, staged []object.Change) error {
	if len(staged) == 0 {
		return nil
	}
	if len(p.Stretches) == 0 || p.Stretches[len(p.Stretches)-1].Fixed {
		p.leave(nil, "the branch has no commit since its base or its last merge", commitIt())
		return nil
	}
	s := p.Stretches[len(p.Stretches)-1]
	d, err := p.NewDraft([]*plan.Stretch{s}, staged)
	if err != nil {
		return err
	}
	index := len(s.Commits)
	moves, err := p.place(ctx, d, index)
	if err != nil || len(moves) == 0 {
		return err
	}
	if err := d.Apply(moves); err != nil {
		return err
	}
	// The tree to end on is the staged one, less what stays staged.
	placed := map[string]object.Change{}
	for _, c := range staged {
		placed[c.Path] = c
	}
	for _, c := range d.Changes(index) {
		placed[c.Path] = object.Change{Path: c.Path, New: c.Old}
	}
	if s.Tree, err = p.Store.Edit(s.Tree, slices.Collect(maps.Values(placed))); err != nil {
		return err
	}
	return d.Finish(ctx)
}

// place finds a commit for each staged hunk, which are the parts of slot index.
func (p *Planner) place(ctx context.Context, d *draft.Draft, index int) ([]timeline.Move, error) {
	if err := d.Prepare(ctx, []int{index}); err != nil {
		return nil, err
	}
	parts, err := d.Parts(index)
	if err != nil {
		return nil, err
	}
	j := draft.Judge{Draft: d, Takes: func(int) bool { return true }}
	var moves []timeline.Move
	for _, part := range parts {
		v, err := j.ByOwner(part)
		if err == nil && !v.Final() {
			v, err = j.ByNeighbours(part, timeline.Back)
		}
		if err != nil {
			return nil, err
		}
		if !v.Final() {
			v.Reason = "no commit of the branch owns these lines"
			if len(p.Stretches) > 1 {
				v.Reason = "no commit since the last merge owns these lines"
			}
		}
		if v.To == timeline.None {
			p.Left = plan.AddLeft(p.Left, plan.Left{Paths: []string{part.Path()}, Reason: v.Reason, Next: commitIt()})
			continue
		}
		moves = append(moves, timeline.Move{Part: part, To: v.To})
		g := d.Groups[v.To]
		g.Absorbed, g.Reason = slices.Compact(append(g.Absorbed, part.Path())), v.Reason
	}
	return moves, nil
}
