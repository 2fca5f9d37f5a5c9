// Package tidy plans a tidy: it folds marked commits, noise and follow-ups into
// the commits that they belong to, and drops what cancels out. classify says what
// each commit is, draft where a hunk belongs, and this package in what order to act.
package tidy

import (
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/draft"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
)

// Options adjust a tidy.
type Options struct {
	// NoFollowUps keeps to marks, noise words and reverts.
	NoFollowUps bool
}

// Plan edits a plan so that it tidies the branch's first-parent line.
func Plan(ctx context.Context, p *planner.Planner, opts Options) (err error) {
	t := &tidier{Planner: p, opts: opts, left: map[int][]plan.Left{}}
	line := p.OwnLine()
	groups := plan.Groups(line)
	for slot, g := range groups {
		if t.messageAsksForWork(g.Lead) {
			t.messy = append(t.messy, slot)
		}
	}
	if len(t.messy) == 0 && (opts.NoFollowUps || len(groups) < 2) {
		return nil
	}
	if t.Draft, err = p.NewDraft(line); err != nil {
		return err
	}
	t.layer = t.layers(groups)
	if err := t.run(ctx); err != nil {
		return err
	}
	for _, slot := range slices.Sorted(maps.Keys(t.left)) {
		if !t.Gone[slot] {
			p.Left = append(p.Left, t.left[slot]...)
		}
	}
	return t.Finish(ctx)
}

type tidier struct {
	*planner.Planner
	*draft.Draft
	opts  Options
	messy []int               // the slots whose message is a mark, a revert or noise
	layer []int               // by slot: which of the stacked branches it belongs to
	left  map[int][]plan.Left // why a slot stays

	noise    map[int]bool             // see isNoiseSlot
	verdicts map[int]classify.Verdict // see judge
	folders  draft.Folders            // for one pass
}

func (t *tidier) messageAsksForWork(c *object.Commit) bool {
	_, marked := t.Marks()[c]
	m := message.Parse(c.Text())
	_, reverts := m.Reverts()
	return !c.IsMerge() && (marked || reverts || t.Noise.Match(m))
}

func (t *tidier) layers(groups []*plan.Group) []int {
	layers := make([]int, len(groups))
	for i := 1; i < len(layers); i++ {
		if layers[i] = layers[i-1]; t.Stacked[groups[i-1].Lead.ID] {
			layers[i]++
		}
	}
	return layers
}

// run first does what messages ask for between merges, which is what fails
// --check. All that comes after is advisory. It judges the commits anew until
// nothing moves, which is why a second tidy finds nothing to do.
func (t *tidier) run(ctx context.Context) error {
	if err := t.Prepare(ctx, t.messy); err != nil {
		return err
	}
	if t.hasVagueSubjects() {
		if err := t.judge(ctx); err != nil {
			return err
		}
	}
	release := t.KeepToStretches()
	if err := t.settle(ctx, t.byMessage()); err != nil {
		return err
	}
	release()
	t.Advisory = true
	for moves := -1; moves != t.Moves; {
		if err := t.settle(ctx, t.byMessage()); err != nil {
			return err
		}
		moves = t.Moves
		if t.opts.NoFollowUps && !t.hasVagueSubjects() {
			break
		}
		if err := t.actOnVerdicts(ctx); err != nil {
			return err
		}
	}
	return nil
}

// pass is one step, to be taken for each of some slots.
type pass struct {
	slots []int
	step  func(slot int) error
}

func (t *tidier) byMessage() []pass {
	return []pass{
		{t.messy, t.foldMarked},
		{reversed(t.messy), t.cancelRevert}, // so that a revert of a revert leaves the first commit
		{t.messy, t.foldNoise},
		{reversed(t.messy), t.foldNoise},
		{t.messy, t.foldAmongNoise},
	}
}

// actOnVerdicts judges the commits as they now are, and does the first kind of
// work that this finds. Any move can change the other verdicts.
func (t *tidier) actOnVerdicts(ctx context.Context) error {
	if err := t.judge(ctx); err != nil {
		return err
	}
	var slots []int
	for slot, v := range t.verdicts {
		if v.Role == classify.Cancelled || v.Role == classify.Empty || v.Evidence != "" {
			slots = append(slots, slot)
		}
	}
	slices.Sort(slots)
	if err := t.Prepare(ctx, slots); err != nil {
		return err
	}
	for _, p := range []pass{{reversed(slots), t.cancelInverse}, {slots, t.foldFollowUp}, {t.messy, t.foldNoise}, {slots, t.dropEmpty}} {
		if moved, err := t.take(ctx, p); moved || err != nil {
			return err
		}
	}
	return nil
}

// settle takes passes until nothing moves. After any move it starts again with the
// first, since one fold can clear the way for another.
func (t *tidier) settle(ctx context.Context, passes []pass) error {
	for next := 0; next < len(passes); next++ {
		moved, err := t.take(ctx, passes[next])
		if err != nil {
			return err
		}
		if moved {
			next = -1
		}
	}
	return nil
}

// take takes a pass's step for each slot that is still there.
func (t *tidier) take(ctx context.Context, p pass) (moved bool, err error) {
	before := t.Moves
	t.folders = nil
	for _, slot := range p.slots {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		if t.Gone[slot] {
			continue
		}
		if err := p.step(slot); err != nil {
			return false, err
		}
	}
	return t.Moves > before, nil
}

func reversed(slots []int) []int {
	slots = slices.Clone(slots)
	slices.Reverse(slots)
	return slots
}

func (t *tidier) commit(slot int) *object.Commit { return t.Groups[slot].Lead }

func (t *tidier) stay(slot int, paths []string, reason string, next plan.Command) {
	t.left[slot] = []plan.Left{{Commit: t.commit(slot), Paths: paths, Reason: reason, Next: next}}
}
