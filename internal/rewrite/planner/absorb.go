package planner

import (
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/draft"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// Absorb folds staged hunks into the commits that own their lines. The final tree gains them.
func (p *Planner) Absorb(ctx context.Context, staged []object.Change) error {
	if len(staged) == 0 {
		return nil
	}
	if len(p.OwnStretches()) == 0 {
		p.leave(nil, "the branch has no commit of its own", plan.Command{Command: advice.Git("commit")})
		return nil
	}
	a, err := p.newAbsorber(ctx, staged)
	if err != nil {
		return err
	}
	verdicts := make([]draft.Verdict, len(a.parts))
	for i, part := range a.parts {
		if verdicts[i], err = a.place(part); err != nil {
			return err
		}
	}
	together, err := keepSound(a.Draft, a.parts, verdicts)
	if err != nil {
		return err
	}
	var moves []timeline.Move
	for i, v := range verdicts {
		if v.To != timeline.None {
			moves = append(moves, timeline.Move{Part: a.parts[i], To: v.To})
			a.take(v.To, a.parts[i].Path(), v.Reason)
		}
	}
	if err := a.finish(ctx, moves); err != nil {
		return err
	}
	for i, v := range verdicts {
		if part := a.parts[i]; v.To == timeline.None {
			next := a.advice(part, v, together)
			p.Left = plan.AddLeft(p.Left, plan.Left{Paths: []string{part.Path()}, Reason: v.Reason, Next: next})
		}
	}
	return nil
}

// AbsorbInto folds all that is staged into one commit.
func (p *Planner) AbsorbInto(ctx context.Context, staged []object.Change, c *object.Commit) error {
	const reason = "named with --into"
	if s := p.StretchOf(c.ID); !s.Own || s.Fixed {
		return failure.Usage.Errorf("%s is a merge, or came in with one", c.Label()).
			Hint("name one of the branch's own commits, or add --linear")
	}
	if len(staged) == 0 {
		return nil
	}
	a, err := p.newAbsorber(ctx, staged)
	if err != nil {
		return err
	}
	to, _ := a.Slot(c)
	var moves []timeline.Move
	for _, part := range a.parts {
		if reaches, err := a.Reaches(part, to); err != nil {
			return err
		} else if reaches {
			moves = append(moves, timeline.Move{Part: part, To: to})
		}
		a.take(to, part.Path(), reason)
	}
	if len(moves) == len(a.parts) {
		return a.finish(ctx, moves)
	}
	// A later commit is in the way, so it takes a merge, which may conflict.
	line := p.OwnLine()
	tip := line[len(line)-1]
	helper := plan.Helper{From: tip.Tree, Author: c, Text: "fixup! " + c.Subject() + "\n"}
	if helper.To, err = p.Store.Edit(tip.Tree, staged); err != nil {
		return err
	}
	for _, s := range line[slices.Index(line, p.StretchOf(c.ID)):] {
		s.Tree = ""
	}
	tip.Tree, a.Groups[to].Picks = helper.To, []*object.Commit{c, helper.Put(p.Store)}
	return nil
}

// absorber is a draft whose last slot is what is staged.
type absorber struct {
	*draft.Draft
	staged []object.Change
	parts  []*timeline.Part
}

func (p *Planner) newAbsorber(ctx context.Context, staged []object.Change) (a absorber, err error) {
	a.staged = staged
	if a.Draft, err = p.NewDraft(p.OwnLine(), staged); err != nil {
		return a, err
	}
	if err := a.Prepare(ctx, []int{len(a.Groups)}); err != nil {
		return a, err
	}
	a.parts, err = a.Parts(len(a.Groups))
	return a, err
}

func (a absorber) place(part *timeline.Part) (draft.Verdict, error) {
	j := draft.Judge{Draft: a.Draft, Takes: func(slot int) bool { return !a.IsMerge(slot) }}
	v, err := j.ByEarlierLines(part)
	if err != nil || !v.Final() || v.To == timeline.None && len(v.Candidates) == 1 {
		return draft.Stays("no commit of the branch owns these lines"), err
	}
	if v.To == timeline.None {
		return v, nil
	}
	if reaches, err := a.Reaches(part, v.To); !reaches {
		return draft.Stays("a merge lies between it and the commit that owns these lines"), err
	}
	return v, nil
}

// advice is the command for a part that stays. It names the commit that can take all the rest together, if
// that matters, or the last that the part may belong to, or that changes its file, or else the last of all.
func (a absorber) advice(part *timeline.Part, v draft.Verdict, together int) plan.Command {
	all := make([]int, len(a.Groups))
	for slot := range all {
		all[slot] = slot
	}
	ranked := slices.Concat(all, a.Touchers(part.Path()), v.Candidates)
	if together != timeline.None {
		ranked = append(all, together)
	}
	ranked = slices.DeleteFunc(ranked, func(slot int) bool {
		return slot == part.Slot || a.IsMerge(slot) || a.IsEmptied(slot)
	})
	if len(ranked) == 0 {
		return plan.Command{Command: advice.Git("commit")}
	}
	into := plan.Rewrite("absorb", a.Groups[ranked[len(ranked)-1]].Lead)
	into.LastFlag = "--into"
	return into
}

func (a absorber) take(slot int, path, reason string) {
	g := a.Groups[slot]
	g.Absorbed, g.Reason = slices.Compact(append(g.Absorbed, path)), reason
}

// finish makes the moves. The tree to end on is the staged one, less what stays staged.
func (a absorber) finish(ctx context.Context, moves []timeline.Move) (err error) {
	if len(moves) == 0 {
		return nil
	}
	if err := a.Apply(moves); err != nil {
		return err
	}
	placed := map[string]object.Change{}
	for _, c := range a.staged {
		placed[c.Path] = c
	}
	for _, c := range a.Changes(len(a.Groups)) {
		placed[c.Path] = object.Change{Path: c.Path, New: c.Old}
	}
	tip := a.Stretch(len(a.Groups) - 1)
	if tip.Tree, err = a.Store.Edit(tip.Tree, slices.Collect(maps.Values(placed))); err != nil {
		return err
	}
	return a.Finish(ctx)
}
