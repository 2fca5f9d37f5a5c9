package planner

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// foldNoise sends each part of a noise commit to the real commit that it belongs to.
func (t *tidier) foldNoise(slot int) (err error) {
	if !t.isNoiseSlot(slot) {
		return nil
	}
	j := judge{t.draft, func(slot int) bool { return !t.gone[slot] && !t.isNoiseSlot(slot) }}
	subject := t.groups[slot].Lead.Subject()
	unfinished, topical := message.Unfinished(subject), message.Topical(subject)
	t.left[slot], err = t.shareOut(slot, func(p *timeline.Part) (verdict, error) { return t.weigh(j, p, unfinished, topical) })
	return err
}

// foldAmongNoise is the last resort: noise that works on the lines of earlier
// noise, which has to stay, joins it.
func (t *tidier) foldAmongNoise(slot int) error {
	if !t.isNoiseSlot(slot) {
		return nil
	}
	j := judge{t.draft, t.isNoiseSlot}
	_, err := t.shareOut(slot, j.byOwner) // foldNoise has the better reasons for what stays
	return err
}

// witness gives one kind of evidence on where a part belongs.
type witness func(*timeline.Part) (verdict, error)

// weigh hears the evidence from the strongest down. A repair belongs first to
// the lines that it repairs, and unfinished work to the commit that finishes it.
func (t *tidier) weigh(j judge, p *timeline.Part, unfinished, topical bool) (verdict, error) {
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
	v := t.folders.byFolder(p)
	if topical && v.to != timeline.None && j.says(p.Slot).shared(j.says(v.to)) == 0 {
		return stays("only the folder links it to " + t.groups[v.to].Lead.Label() + ", and it names other work"), nil
	}
	return v, nil
}

// shareOut moves the parts of a slot that have a verdict, and says why the others stay.
func (t *tidier) shareOut(slot int, decide witness) ([]plan.Left, error) {
	parts, err := t.Parts(slot)
	if err != nil {
		return nil, err
	}
	c := t.groups[slot].Lead
	if len(parts) == 0 {
		v := stays("it is empty, so nothing says where it belongs", t.beside(slot)...)
		return []plan.Left{{Commit: c, Reason: v.reason, Next: t.advice(slot, v)}}, nil
	}
	var moves []timeline.Move
	var left []plan.Left
	reasons := map[int]string{} // by target
	for _, part := range parts {
		v, err := decide(part)
		if err == nil && v.to != timeline.None {
			v, err = t.check(part, v)
		}
		switch {
		case err != nil:
			return nil, err
		case v.to == timeline.None:
			left = addLeft(left, plan.Left{Commit: c, Paths: []string{part.Path()}, Reason: v.reason, Next: t.advice(slot, v)})
		case len(moves) > 0 && (v.to < slot) != (moves[0].To < slot):
			// It goes the other way, and waits for the next round.
		default:
			moves = append(moves, timeline.Move{Part: part, To: v.to})
			reasons[v.to] = cmp.Or(reasons[v.to], v.reason)
		}
	}
	if len(moves) == 0 {
		return left, nil
	}
	if err := t.move(moves); err != nil {
		return nil, err
	}
	t.creditShares(slot, reasons)
	return left, nil
}

// creditShares records where a slot's parts went, and drops any target that they cancel.
func (t *tidier) creditShares(slot int, reasons map[int]string) {
	c := t.groups[slot].Lead
	t.gone[slot] = len(t.Paths(slot)) == 0
	partial := len(reasons) > 1 || !t.gone[slot] || t.shared[slot]
	for _, to := range slices.Sorted(maps.Keys(reasons)) {
		keep := plan.KeepBody
		if message.Consequential(c.Subject(), t.groups[to].Lead.Text()) {
			keep = plan.KeepAll
		}
		t.credit(slot, to, plan.Fold{Commit: c, Keep: keep, Partial: partial, Reason: reasons[to]})
		if len(t.Paths(to)) == 0 && t.gone[slot] {
			t.drop(to, "undone by "+c.ID.Short())
		}
	}
	t.shared[slot] = true
}

// check turns a verdict down if the part cannot get there.
func (t *tidier) check(part *timeline.Part, v verdict) (verdict, error) {
	if ok, err := t.Reaches(part, v.to); !ok {
		return stays("folding it into "+t.groups[v.to].Lead.Label()+" would conflict", v.to), err
	}
	if t.layer[part.Slot] < t.layer[v.to] {
		return stays("it is part of a branch that this one is stacked on"), nil
	}
	return v, nil
}

// advice is what to run for a commit that stays.
func (t *tidier) advice(slot int, v verdict) plan.Command {
	if v.beyondMerge {
		return t.flatten()
	}
	c := t.groups[slot].Lead
	if len(v.candidates) == 0 {
		return advise("reword", c)
	}
	nearest := slices.MinFunc(v.candidates, func(a, b int) int { return max(a-slot, slot-a) - max(b-slot, slot-b) })
	return advise("squash", t.groups[nearest].Lead, c)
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
