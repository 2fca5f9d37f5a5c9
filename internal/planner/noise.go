package planner

import (
	"path"
	"slices"

	"github.com/git-zerg/git-zerg/internal/message"
	"github.com/git-zerg/git-zerg/internal/plan"
	"github.com/git-zerg/git-zerg/internal/timeline"
)

// foldNoise sends each part of a noise commit to the real commit that it belongs to.
func (t *tidier) foldNoise(slot int) error {
	if !t.isNoiseSlot(slot) {
		return nil
	}
	j := judge{t.draft, func(slot int) bool { return !t.gone[slot] && !t.isNoiseSlot(slot) }}
	unfinished := message.Unfinished(t.groups[slot].Lead.Subject())
	return t.shareOut(slot, true, func(p *timeline.Part) (verdict, error) { return t.weigh(j, p, unfinished) })
}

// foldAmongNoise is the last resort: noise that works on the lines of earlier
// noise, which has to stay, joins it.
func (t *tidier) foldAmongNoise(slot int) error {
	if !t.isNoiseSlot(slot) {
		return nil
	}
	j := judge{t.draft, t.isNoiseSlot}
	return t.shareOut(slot, false, j.byOwner)
}

// weigh hears the evidence from the strongest down. A repair belongs first to
// the lines that it repairs, and unfinished work to the commit that finishes it.
func (t *tidier) weigh(j judge, p *timeline.Part, unfinished bool) (verdict, error) {
	type witness = func(*timeline.Part) (verdict, error)
	neighbours := func(dirs ...timeline.Direction) witness {
		return func(p *timeline.Part) (verdict, error) { return j.byNeighbours(p, dirs...) }
	}
	witnesses := []witness{j.byOwner, j.byPromise, neighbours(timeline.Back), j.byHeir}
	if unfinished {
		witnesses = []witness{j.byHeir, j.byOwner, j.byPromise, neighbours(timeline.Back, timeline.Ahead)}
	}
	for _, witness := range witnesses {
		if v, err := witness(p); err != nil || v.decisive() {
			return v, err
		}
	}
	if t.beyond.touches(p.Path(), t.stretch) {
		return verdict{to: timeline.None, reason: "commits beyond a merge touch the file", beyondMerge: true}, nil
	}
	if v := j.byFile(p); v.decisive() {
		return v, nil
	}
	if t.beyond.touches(path.Dir(p.Path())+"/", t.stretch) {
		return verdict{to: timeline.None, reason: "commits beyond a merge touch the folder", beyondMerge: true}, nil
	}
	if t.folders == nil {
		t.folders = j.folders(len(t.groups))
	}
	return t.folders.byFolder(p), nil
}

// shareOut moves the parts of a slot that have a verdict. With explain, it
// records why the others stay.
func (t *tidier) shareOut(slot int, explain bool, decide func(*timeline.Part) (verdict, error)) error {
	parts, err := t.Parts(slot)
	if err != nil {
		return err
	}
	c := t.groups[slot].Lead
	var moves []timeline.Move
	var left []plan.Left
	reasons := map[int]string{}
	for _, part := range parts {
		v, err := decide(part)
		if err == nil && v.to != timeline.None {
			v, err = t.check(part, v)
		}
		switch {
		case err != nil:
			return err
		case v.to == timeline.None:
			left = addLeft(left, plan.Left{Commit: c, Paths: []string{part.Path()}, Reason: v.reason, Next: t.advice(slot, v)})
		case len(moves) == 0 || v.to < slot == (moves[0].To < slot): // the other way waits for the next round
			if moves = append(moves, timeline.Move{Part: part, To: v.to}); reasons[v.to] == "" {
				reasons[v.to] = v.reason
			}
		}
	}
	if explain {
		if t.left[slot] = left; len(parts) == 0 {
			t.stay(slot, nil, "it is empty, so nothing says where it belongs", t.advice(slot, stays("", t.beside(slot)...)))
		}
	}
	if len(moves) == 0 {
		return nil
	}
	if err := t.move(moves); err != nil {
		return err
	}
	t.gone[slot] = len(t.Paths(slot)) == 0
	for to, reason := range reasons {
		partial := len(reasons) > 1 || !t.gone[slot] || t.shared[slot]
		t.credit(slot, to, plan.Fold{Commit: c, Keep: plan.KeepBody, Partial: partial, Reason: reason})
		if len(t.Paths(to)) == 0 && t.gone[slot] {
			t.drop(to, "undone by "+c.ID.Short())
		}
	}
	t.shared[slot] = true
	return nil
}

// check turns a verdict down if the part cannot get there.
func (t *tidier) check(part *timeline.Part, v verdict) (verdict, error) {
	if ok, err := t.Reaches(part, v.to); !ok {
		return stays("folding it into "+t.groups[v.to].Lead.Label()+" would conflict", v.to), err
	}
	for slot := part.Slot; slot < v.to; slot++ {
		if t.Stacked[t.groups[slot].Lead.ID] {
			return stays("it is part of a branch that this one is stacked on"), nil
		}
	}
	return v, nil
}

func (t *tidier) advice(slot int, v verdict) plan.Command {
	if v.beyondMerge {
		return t.flatten()
	}
	c := t.groups[slot].Lead
	if len(v.candidates) == 0 {
		return run("reword", c)
	}
	nearest := slices.MinFunc(v.candidates, func(a, b int) int { return max(a-slot, slot-a) - max(b-slot, slot-b) })
	return run("squash", t.groups[nearest].Lead, c)
}

// beside returns the nearest slots on either side that stay.
func (t *tidier) beside(slot int) (slots []int) {
	for _, step := range []int{-1, 1} {
		next := slot + step
		for t.gone[next] {
			next += step
		}
		if next >= 0 && next < len(t.groups) {
			slots = append(slots, next)
		}
	}
	return slots
}

// addLeft lists paths that stay for the same reason together.
func addLeft(list []plan.Left, left plan.Left) []plan.Left {
	i := slices.IndexFunc(list, func(l plan.Left) bool { return l.Reason == left.Reason })
	if i < 0 {
		return append(list, left)
	}
	if paths := list[i].Paths; paths[len(paths)-1] != left.Paths[0] {
		list[i].Paths = append(paths, left.Paths...)
	}
	return list
}
