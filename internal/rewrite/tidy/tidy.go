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
	// Failures counts, by commit, how often the user's command has failed on what a tidy made of it.
	// After the first failure the commit gets only a coarser fold, and after the last none.
	Failures map[object.ID]int
}

// LastFailure is the count of [Options.Failures] at which a commit is left as its author wrote it.
const LastFailure = 2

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
		return reportOnly(p, groups, opts)
	}
	if t.Draft, err = p.NewDraft(line); err != nil {
		return err
	}
	t.advise, t.layer = adviser{t.Draft}, p.Layers(line...)
	if err := t.run(ctx); err != nil {
		return err
	}
	if !opts.NoFollowUps {
		if err := t.reportRest(); err != nil {
			return err
		}
	}
	for _, slot := range slices.Sorted(maps.Keys(t.left)) {
		for _, left := range t.left[slot] {
			if !t.Gone[slot] {
				left.Next = t.advise.update(slot, left.Next)
				p.Left = append(p.Left, left)
			}
		}
	}
	return t.Finish(ctx)
}

type tidier struct {
	*planner.Planner
	*draft.Draft
	advise adviser
	opts   Options
	messy  []int               // the slots whose message is a mark, a revert or noise
	layer  []int               // by slot: which of the stacked branches it belongs to
	left   map[int][]plan.Left // why a slot stays

	heldBack   bool            // a move was put off until it could be advisory
	stuck      map[attempt]int // the revision at which each attempt failed
	stuckSince int             // the count of moves when stuck was last emptied

	noise    map[int]bool             // see isNoiseSlot
	verdicts map[int]classify.Verdict // see judge

	// These are worked out once for each pass of foldNoise.
	real    []bool // by slot
	folders draft.Folders
}

func (t *tidier) messageAsksForWork(c *object.Commit) bool {
	_, marked := t.Marks()[c]
	m := message.Parse(c.Text())
	_, reverts := m.Reverts()
	return !c.IsMerge() && (marked || reverts || t.Noise.Match(m))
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
	t.forgetStuck()
	release := t.KeepToStretches()
	if err := t.settle(ctx, t.byMessage()); err != nil {
		return err
	}
	release()
	if t.Advisory = true; t.heldBack || len(t.Stretches) > 1 {
		t.forgetStuck()
	}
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
	if t.hasVagueSubjects() { // which may have turned out to be real work, and able to take noise
		t.forgetStuck()
	}
	passes := []pass{
		{reversed(slots), t.cancelInverse},
		{slots, t.foldFollowUp},
		{reversed(t.messy), t.foldNoise},
		{slots, t.dropEmpty},
	}
	for _, p := range passes {
		if moved, err := t.take(ctx, p); moved || err != nil {
			return err
		}
	}
	return nil
}

func (t *tidier) stay(slot int, paths []string, reason string, next plan.Command) {
	t.left[slot] = []plan.Left{{Commit: t.Lead(slot), Paths: paths, Reason: reason, Next: next}}
}
