package tidy

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/rewrite/draft"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// foldNoise sends each part of a noise commit to the real commit that it belongs to.
func (t *tidier) foldNoise(slot int) (err error) {
	if !t.isNoiseSlot(slot) {
		return nil
	}
	j := draft.Judge{Draft: t.Draft, Takes: func(slot int) bool { return !t.Gone[slot] && !t.isNoiseSlot(slot) }}
	subject := t.Groups[slot].Lead.Subject()
	unfinished, topical := message.Unfinished(subject), message.Topical(subject)
	t.left[slot], err = t.shareOut(slot, func(p *timeline.Part) (draft.Verdict, error) { return t.weigh(j, p, unfinished, topical) })
	return err
}

// foldAmongNoise is the last resort: noise that works on the lines of earlier
// noise, which has to stay, joins it.
func (t *tidier) foldAmongNoise(slot int) error {
	if !t.isNoiseSlot(slot) {
		return nil
	}
	j := draft.Judge{Draft: t.Draft, Takes: t.isNoiseSlot}
	_, err := t.shareOut(slot, j.ByOwner) // foldNoise has the better reasons for what stays
	return err
}

// witness gives one kind of evidence on where a part belongs.
type witness func(*timeline.Part) (draft.Verdict, error)

// weigh hears the evidence from the strongest down. A repair belongs first to
// the lines that it repairs, and unfinished work to the commit that finishes it.
func (t *tidier) weigh(j draft.Judge, p *timeline.Part, unfinished, topical bool) (draft.Verdict, error) {
	neighbours := func(dirs ...timeline.Direction) witness {
		return func(p *timeline.Part) (draft.Verdict, error) { return j.ByNeighbours(p, dirs...) }
	}
	witnesses := []witness{j.ByOwner, j.ByEmptyCommit, neighbours(timeline.Back), j.ByLaterOwner}
	if unfinished {
		witnesses = []witness{j.ByLaterOwner, j.ByOwner, j.ByEmptyCommit, neighbours(timeline.Back, timeline.Ahead)}
	}
	for _, witness := range witnesses {
		if v, err := witness(p); err != nil || v.Final() {
			return v, err
		}
	}
	if t.beyond.touches(p.Path(), t.stretch) {
		return draft.Stays("commits beyond a merge touch the file"), nil
	}
	if v := j.ByFile(p); v.Final() {
		return v, nil
	}
	if t.beyond.touches(path.Dir(p.Path())+"/", t.stretch) {
		return draft.Stays("commits beyond a merge touch the folder"), nil
	}
	if t.folders == nil {
		t.folders = j.Folders(len(t.Groups))
	}
	v := t.folders.ByFolder(p)
	if topical && v.To != timeline.None && !j.ShareWords(p.Slot, v.To) {
		return draft.Stays("only the folder links it to " + t.Groups[v.To].Lead.Label() + ", and it names other work"), nil
	}
	return v, nil
}

// shareOut moves the parts of a slot that have a verdict, and says why the others stay.
func (t *tidier) shareOut(slot int, decide witness) ([]plan.Left, error) {
	parts, err := t.Parts(slot)
	if err != nil {
		return nil, err
	}
	c := t.Groups[slot].Lead
	if len(parts) == 0 {
		v := draft.Stays("it is empty, so nothing says where it belongs", t.beside(slot)...)
		return []plan.Left{{Commit: c, Reason: v.Reason, Next: t.advice(slot, v)}}, nil
	}
	var moves []timeline.Move
	var left []plan.Left
	reasons := map[int]string{} // by target
	for _, part := range parts {
		v, err := decide(part)
		if err == nil && v.To != timeline.None {
			v, err = t.check(part, v)
		}
		switch {
		case err != nil:
			return nil, err
		case v.To == timeline.None:
			left = plan.AddLeft(left, plan.Left{Commit: c, Paths: []string{part.Path()}, Reason: v.Reason, Next: t.advice(slot, v)})
		case len(moves) > 0 && (v.To < slot) != (moves[0].To < slot):
			// It goes the other way, and waits for the next round.
		default:
			moves = append(moves, timeline.Move{Part: part, To: v.To})
			reasons[v.To] = cmp.Or(reasons[v.To], v.Reason)
		}
	}
	if len(moves) == 0 {
		return left, nil
	}
	if err := t.Apply(moves); err != nil {
		return nil, err
	}
	t.creditShares(slot, reasons)
	return left, nil
}

// creditShares records where a slot's parts went, and drops any target that they cancel.
func (t *tidier) creditShares(slot int, reasons map[int]string) {
	c := t.Groups[slot].Lead
	t.Gone[slot] = len(t.Paths(slot)) == 0
	partial := len(reasons) > 1 || !t.Gone[slot] || t.Shared[slot]
	for _, to := range slices.Sorted(maps.Keys(reasons)) {
		keep := plan.KeepBody
		if message.Consequential(c.Subject(), t.Groups[to].Lead.Text()) {
			keep = plan.KeepAll
		}
		t.Credit(slot, to, plan.Fold{Commit: c, Keep: keep, Partial: partial, Reason: reasons[to]})
		if len(t.Paths(to)) == 0 && t.Gone[slot] {
			t.Drop(to, "undone by "+c.ID.Short())
		}
	}
	t.Shared[slot] = true
}

// check turns a verdict down if the part cannot get there.
func (t *tidier) check(part *timeline.Part, v draft.Verdict) (draft.Verdict, error) {
	if ok, err := t.Reaches(part, v.To); !ok {
		return draft.Stays("folding it into "+t.Groups[v.To].Lead.Label()+" would conflict", v.To), err
	}
	if t.layer[part.Slot] < t.layer[v.To] {
		return draft.Stays("it is part of a branch that this one is stacked on"), nil
	}
	return v, nil
}

// advice is what to run for a commit that stays.
func (t *tidier) advice(slot int, v draft.Verdict) plan.Command {
	if strings.HasPrefix(v.Reason, "commits beyond a merge") {
		return plan.Rewrite("--linear")
	}
	c := t.Groups[slot].Lead
	if len(v.Candidates) == 0 {
		return plan.Rewrite("reword", c)
	}
	nearest := slices.MinFunc(v.Candidates, func(a, b int) int { return max(a-slot, slot-a) - max(b-slot, slot-b) })
	return plan.Rewrite("squash", t.Groups[nearest].Lead, c)
}

// beside returns the nearest slots on either side that stay.
func (t *tidier) beside(slot int) (slots []int) {
	for _, step := range []int{-1, 1} {
		next := slot + step
		for t.Gone[next] {
			next += step
		}
		if next >= 0 && next < len(t.Groups) {
			slots = append(slots, next)
		}
	}
	return slots
}

// territory holds the stretches that change each file, and each folder, named
// with a final slash. A timeline sees one stretch, and would take a commit for
// the only one in a file that the branch also works on beyond a merge.
type territory map[string][]*plan.Stretch

func findTerritory(p *planner.Planner) (territory, error) {
	t, stretches := territory{}, p.OwnStretches()
	if len(stretches) < 2 {
		return t, nil
	}
	for _, s := range stretches {
		before, err := p.Store.ParentTree(s.Commits[0])
		if err != nil {
			return nil, err
		}
		changes, err := p.Store.Diff(before, s.Tree)
		if err != nil {
			return nil, err
		}
		for _, c := range changes {
			t[c.Path] = append(t[c.Path], s)
			for dir := path.Dir(c.Path); dir != "."; dir = path.Dir(dir) {
				t[dir+"/"] = append(t[dir+"/"], s)
			}
		}
	}
	return t, nil
}

// touches reports whether any stretch but one changes a file or folder.
func (t territory) touches(name string, but *plan.Stretch) bool {
	return slices.ContainsFunc(t[name], func(s *plan.Stretch) bool { return s != but })
}
